"""Several classes, from predicted labels or a probability for each; and predicted numbers."""

from dataclasses import replace

import numpy as np

from metrics_core.errors import InputError
from metrics_core.ingest.applying.models import read_score
from metrics_core.ingest.applying.outcomes import read_quantities
from metrics_core.ingest.cells.labels import Labels, abstains, key, number_of, order
from metrics_core.ingest.cells.text import quoted, some
from metrics_core.ingest.conventions import rank, says
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.guessing import candidates, class_columns, incomplete, scale
from metrics_core.ingest.guessing.class_columns import ClassSet
from metrics_core.ingest.guessing.positive import as_classes, spellings_of
from metrics_core.ingest.guessing.task import check_class_count, numbered_predictions
from metrics_core.notes import Remedy
from metrics_core.reading import Origin, Output, Reading


def read_multiclass(frame: Frame, actual: str, truth: Labels) -> Reading:
    o, chances = frame.options, _probabilities(frame, actual, truth)
    likely = candidates.predicted_classes(frame, actual) or numbered_predictions(
        frame, actual, truth
    )
    predicted = list(o.predicted or ())
    if o.predicted is None and not o.score:
        own = [name for name in likely if name not in candidates.of_rival(frame)]
        if not own and not chances and len(own := candidates.unnamed_classes(frame, actual)) != 1:
            raise candidates.ask_for_prediction(frame, actual, own)
        if predicted := own[:1]:
            candidates.note_rivals(frame, actual, own, "predicted")
    if not predicted and not chances:
        raise candidates.ask_for_prediction(frame, actual, likely)
    predicted = predicted and candidates.with_rivals(frame, predicted, likely)
    said = {name: as_classes(frame, name, truth) for name in predicted}
    for name, labels in said.items():
        frame.drop(labels.codes < 0, f"{quoted(name)} is missing")
        if silent := [
            n for n in labels.names if key(n) not in truth.keys and abstains(key(n), True)
        ]:
            frame.note(
                f"{quoted(name)} has {some(silent)}, which was counted as a class and as wrong.",
                Remedy("If it is no answer, leave those rows out", "leave_out", silent[0]),
                warn=not o.task,
            )
    if chances:
        shown = next(iter(said.values()), None)
        if (
            not shown
            and not chances.named
            and likely
            and candidates.comparable(frame, likely[0], actual)
        ):
            shown = frame.labels(likely[0])
        chances = _scaled(frame, class_columns.in_order(frame, chances, truth, shown))
    names = {key(label): label for label in (chances.labels if chances else ())}
    for labels in (*said.values(), truth):
        present = np.flatnonzero(np.bincount(frame.in_use(labels.codes)))
        names |= {key(labels.names[code]): labels.names[code] for code in present}
    classes = tuple(sorted(names.values(), key=order))
    check_class_count(frame, (predicted or [actual])[0], len(classes))
    outputs = [
        Output(
            n,
            "class",
            Origin(n),
            tuple(Origin(n, positive_spellings=spellings_of(own, c)) for c in classes),
        )
        for n, own in said.items()
    ]
    if chances:
        name = chances.columns[0] if len(chances.columns) == 1 else "probabilities"
        by_key = dict(zip(map(key, chances.labels), chances.origins, strict=True))
        outputs.append(
            Output(name, "probabilities", None, tuple(by_key.get(key(c)) for c in classes))
        )
        frame.note(f"Read a probability for each class from {some(chances.columns)}.")
    if not o.task and all(number_of(label) is not None for label in classes):
        frame.note(
            f"The numbers in {quoted(actual)} were read as {len(classes)} classes.",
            Remedy("If they are quantities, say so", "task", "regression"),
        )
    columns = tuple(chances.columns if chances else ())
    frame.settle(task="multiclass", predicted=tuple(predicted), score=columns, positive=None)
    return Reading(frame.options, tuple(outputs), classes, truth.names)


def _probabilities(frame: Frame, actual: str, truth: Labels) -> ClassSet | None:
    given = frame.options.score
    names = candidates.outputs_for(frame, actual) if given is None else list(given)
    for name in candidates.scores(frame, actual)[:1] if given is None else given[:1]:
        if frame.profile(name).vector:
            return class_columns.list_set(frame, name, truth)
    if (sets := class_columns.class_sets(frame, names, truth.names, actual)) or not given:
        return next(iter(sets), None)
    matches = {name: class_columns.class_in_name(name, truth.names, actual) for name in given}
    found = {match[0]: name for name, match in matches.items() if match}
    if len(given) == len(truth.names) and len(found) in (0, len(given)):
        return ClassSet.of(found or dict(zip(truth.names, given, strict=True)), bool(found))
    raise InputError(
        f"{quoted(actual)} has {len(truth.names)} classes ({some(truth.names)}), and each needs "
        f"a probability column named for it, which {some(given)} do not provide.",
        Remedy("Name one column for each class", "score"),
        Remedy("Or name only the predicted class", "predicted"),
    )


def _scaled(frame: Frame, chances: ClassSet) -> ClassSet:
    plain = [origin.column for origin in chances.origins if origin.element is None]
    frame.columns.fetch(dict.fromkeys(plain, "number"))
    origins = [scale.as_written(frame, origin) for origin in chances.origins]
    every = [read_score(frame, origin) for origin in origins]
    values = np.array([frame.in_use(each)[:10_000] for each in every])
    if values.min() >= 0 and np.abs(values.clip(0, 1e3).sum(axis=0) - 100).max() < 5:
        origins = [replace(origin, divisor=100.0) for origin in origins]
        frame.note("The probabilities are percentages, and were divided by 100.")
    return replace(chances, origins=tuple(origins))


def read_regression(frame: Frame, actual: str) -> Reading:
    o, likely = frame.options, candidates.predicted_numbers(frame, actual)
    if not (names := list(dict.fromkeys([*(o.predicted or ()), *(o.score or ())]))):
        if not (own := [name for name in likely if name not in candidates.of_rival(frame)]):
            raise incomplete.no_forecast(frame, actual)
        candidates.note_rivals(frame, actual, own, "predicted")
        names = own[:1]
        named = candidates.named_predictions(frame, frame.names)
        if not says(names[0], "output") and names[0] not in named:
            numbers = [n for n in candidates.unnamed_scores(frame, actual) if not says(n, "bound")]
            among_others = bool(set(numbers) - set(names))
            if among_others and rank(actual, "actual") != 0:  # it may be just another feature
                raise candidates.ask_for_prediction(frame, actual, own)
            frame.note(
                f"Took {quoted(names[0])} to be the prediction, being close to {quoted(actual)}.",
                Remedy("Change it", "predicted"),
                warn=among_others,
            )
    names = candidates.with_rivals(frame, names, likely)
    frame.columns.fetch(dict.fromkeys([actual, *names], "number"))
    if not o.task:
        frame.note(
            f"{quoted(actual)} was read as a quantity (regression).",
            Remedy("If its values are classes, say so", "task"),
        )
    scale.ask_about_codes(frame, actual, read_quantities(frame, actual), any_value=False)
    for name in names:
        scale.ask_about_codes(frame, name, read_score(frame, Origin(name)), any_value=False)
    frame.settle(task="regression", predicted=tuple(names), score=None)
    return Reading(frame.options, tuple(Output(name, "number", Origin(name)) for name in names))
