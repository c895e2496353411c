"""A file of quantities that lacks its forecast, where asking about other columns would mislead."""

from collections.abc import Sequence
from itertools import permutations

from metrics_core.errors import InputError, Question
from metrics_core.ingest import conventions, roles
from metrics_core.ingest.cells.text import quoted, some
from metrics_core.ingest.frame import Frame

_PAIRED = 30  # columns that are tried against each other


def refuse_if_missing(frame: Frame, names: Sequence[str]) -> None:
    """For a file that names no outcome. Two columns that are close may be it and its forecast."""
    outputs = {*conventions.ranked(frame.columns, "score")}
    outputs |= {*roles.named_predictions(frame, frame.columns)}
    if any(frame.profile(name).distinct for name in outputs) or len(names) > _PAIRED:
        return
    seen = [frame.profile(name) for name in names if frame.profile(name).kind != "date"]
    numbers = [p for p in seen if p.is_numeric and not p.is_two_way]
    sizes = [p.name for p in numbers if not p.is_share]
    named = [name for name in sizes if conventions.says_quantity(name)]
    could_be_scored = any(p.is_two_way for p in seen) and (len(sizes) < len(numbers) or not named)
    if could_be_scored and frame.options.task is None:
        return
    if not sizes or frame.options.task not in (None, "regression") or any(p.vector for p in seen):
        return
    classes = [p.name for p in seen if p.is_classes and not p.is_two_way]
    if any(roles.comparable(frame, *pair) for pair in permutations(classes, 2)):
        return
    pairs = (pair for pair in permutations(sizes, 2) if pair[1] in (named or sizes))
    if near := {name for pair in pairs if roles.is_near(frame, *pair) for name in pair}:
        choices = [p.name for p in seen if p.name in near or p.is_two_way]
        raise Question("Which column says what really happened?", "actual", choices)
    if named or (len(sizes) == len(numbers) and frame.options.positive is None):
        raise missing(frame, *(named or sizes))


def missing(frame: Frame, *actuals: str) -> InputError:
    others = roles.free_columns(frame, *actuals[: len(actuals) == 1])[: roles.UNNAMED_LOOKED_AT]
    for name in conventions.ranked(others, "predicted")[:1]:
        if not frame.profile(name).is_numeric:
            return InputError(
                f"{quoted(name)} holds no numbers, so there is no forecast to judge. Export the "
                "file again with it filled in, or name another column with --predicted."
            )
    cause = (
        f"The forecast seems to be missing from {quoted(frame.table.name)}: no column is named "
        f"like one or is close to {some(actuals, 3)}."
    )
    profiles = map(frame.profile, others)
    if choices := [p.name for p in profiles if p.kind == "number" and not p.is_two_way]:
        return Question(
            f"{cause} Add it to the file. Or, if it is there, which column is it?",
            "predicted",
            choices,
        )
    return InputError(
        f"{cause} It has {some(frame.columns)}. Add the model's predictions as a column, or name "
        "the columns with --actual and --predicted."
    )
