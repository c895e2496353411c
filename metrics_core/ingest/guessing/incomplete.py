"""Files that cannot be scored, where a question about columns would mislead."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from metrics_core.errors import InputError, Question
from metrics_core.ingest.cells.text import quoted, some
from metrics_core.ingest.conventions import rank, ranked, says, words
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.guessing import candidates
from metrics_core.notes import Remedy

_PAIRED = 30  # columns that are tried against each other
_BANDS = 101


def refuse_summary(frame: Frame, predicts_number: bool) -> None:
    """A gains table has a row for each band, and tallies that add up or give its rates."""
    seen = [p for p in map(frame.profile, frame.table.columns[:_PAIRED]) if p.is_numeric]
    whole = [p for p in seen if not p.is_fractional and p.finite.min() >= 0 and p.finite.max() > 2]
    found = [p.name for p in whole if says(p.name, "tally") and p.distinct > 2]
    found += [n for n in frame.names if found and (words(n) == "total" or rank(n, "count") == 0)]
    if len(found) < 2 and seen and 4 <= len(seen[0].cells) <= _BANDS:
        found, tallies = [], [p for p in whole if not p.is_row_counter][:12]
        for part, total in permutations(tallies, 2):
            a, n = part.numbers.values, total.numbers.values
            if part.distinct < 3 or not (a <= n).all() or n.min() < 2:
                continue
            rest = [p.numbers.values for p in seen if p not in (part, total)]
            forms = [(n - a, 0), (a / n, 0.006), (100 * a / n, 0.06), (np.cumsum(a), 0)]
            follows = any(np.allclose(v, form, 0, off) for v in rest for form, off in forms)
            # Equal bands, with fewer and fewer positives.
            even = (
                np.ptp(n) <= 0.02 * n.max() + 1
                and abs(np.corrcoef(a, np.arange(len(a)))[0, 1]) > 0.6
            )
            if follows or (even and len(a) <= 25 and any(p.is_row_counter for p in seen)):
                found = found or [part.name, total.name]
    if len(found) > 1 and not predicts_number:
        raise InputError(
            f"{quoted(frame.table.name)} looks like a summary, with the cases of each band counted "
            f"in {some(found)}. Give a row for each case, with its outcome and score. Or give each "
            "band two rows, one for each outcome, under the headings score, actual and n.",
            Remedy("Then name n", "count"),
        )


def refuse_without_forecast(frame: Frame, names: Sequence[str]) -> None:
    """For a file that names no outcome. Two columns that are close may be it and its forecast."""
    outputs = {*ranked(frame.names, "score"), *candidates.named_predictions(frame, frame.names)}
    if any(frame.profile(name).distinct for name in outputs) or len(names) > _PAIRED:
        return
    seen = [frame.profile(name) for name in names if frame.profile(name).kind != "date"]
    numbers = [p for p in seen if p.is_numeric and not p.is_two_way]
    sizes = [p.name for p in numbers if not p.is_share]
    named = [name for name in sizes if says(name, "quantity")]
    could_be_scored = any(p.is_two_way for p in seen) and (len(sizes) < len(numbers) or not named)
    if could_be_scored and frame.options.task is None:
        return
    if not sizes or frame.options.task not in (None, "regression") or any(p.vector for p in seen):
        return
    classes = [p.name for p in seen if p.is_classes and not p.is_two_way]
    if any(candidates.comparable(frame, *pair) for pair in permutations(classes, 2)):
        return
    pairs = (pair for pair in permutations(sizes, 2) if pair[1] in (named or sizes))
    if near := {name for pair in pairs if candidates.is_near(frame, *pair) for name in pair}:
        choices = [p.name for p in seen if p.is_numeric or p.is_two_way]
        choices.sort(key=lambda name: name not in near)
        raise Question("Which column says what really happened?", "actual", choices)
    if named or (len(sizes) == len(numbers) and frame.options.positive is None):
        raise no_forecast(frame, *(named or sizes))


def no_forecast(frame: Frame, *actuals: str) -> InputError:
    taken = actuals if len(actuals) == 1 else ()  # of several, one may be the forecast
    others = candidates.free_columns(frame, *taken)[: candidates.LOOKED_AT]
    for name in ranked(others, "predicted")[:1]:
        if not frame.profile(name).is_numeric:
            return InputError(
                f"{quoted(name)} holds no numbers, so there is no forecast to judge. Export the "
                "file again with it filled in.",
                Remedy("Or name another column", "predicted"),
            )
    cause = (
        f"The forecast seems to be missing from {quoted(frame.table.name)}: no column is named "
        f"like one or is close to {some(actuals, 3)}."
    )
    profiles = map(frame.profile, others)
    if choices := [p.name for p in profiles if p.kind == "number" and not p.is_two_way]:
        question = f"{cause} Add it to the file. Or, if it is there, which column is it?"
        return Question(question, "predicted", choices)
    return InputError(
        f"{cause} It has {some(frame.names)}. Add the model's predictions as a column.",
        Remedy("Or name what happened", "actual"),
        Remedy("Then name the forecast", "predicted"),
    )
