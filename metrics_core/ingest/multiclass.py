"""Several classes, from predicted labels or from one probability for each class."""

from dataclasses import replace

import numpy as np

from metrics_core.errors import InputError
from metrics_core.ingest import roles
from metrics_core.ingest.cells.labels import Labels, key, number_of, order
from metrics_core.ingest.cells.numbers import hundredth
from metrics_core.ingest.cells.text import quoted, some
from metrics_core.ingest.cells.vectors import Vector, parse_vector
from metrics_core.ingest.class_columns import class_in_name, class_sets
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.outcome import Outcome
from metrics_core.ingest.tasks import check_class_count
from metrics_core.predictions import Floats, Model, Origin


def read_multiclass(frame: Frame, actual: str, truth: Labels, rivals: list[str]) -> Outcome:
    o = frame.options
    sources = probability_sources(frame, actual, truth)
    likely = roles.predicted_classes(frame, actual)
    predicted = list(o.predicted or ())
    if o.predicted is None and not o.score:
        own = [name for name in likely if name not in rivals]
        if not own and not sources:
            own = roles.unnamed_classes(frame, actual)
            if len(own) != 1:
                raise roles.ask_for_prediction(frame, actual, "predicted", own)
        predicted = own[:1]
        if own:
            roles.note_rivals(frame, predicted, own, "--predicted")
    if not predicted and not sources:
        raise roles.ask_for_prediction(frame, actual, "predicted", likely)
    if predicted:
        predicted = roles.with_rival(frame, predicted, likely, rivals)

    said = {name: _predicted(frame, name, truth) for name in predicted}
    probabilities = _probabilities(frame, sources)
    names = {key(label): label for label in sources}
    for labels in (*said.values(), truth):
        present = np.unique(labels.codes[frame.used])
        names |= {key(labels.names[code]): labels.names[code] for code in present}
    classes = sorted(names.values(), key=order)
    check_class_count(frame, (predicted or [actual])[0], len(classes))
    position = {key(label): index for index, label in enumerate(classes)}

    def codes(labels: Labels) -> np.ndarray:
        return labels.recoded([position.get(label, -1) for label in labels.keys])

    models = [
        Model(name, "class", codes(own), False, Origin(name), _class_origins(name, own, classes))
        for name, own in said.items()
    ]
    columns = list(dict.fromkeys(origin.column for origin in sources.values()))
    if sources:
        matrix = np.zeros((len(frame.used), len(classes)))
        for label, values in probabilities.items():
            matrix[:, position[key(label)]] = values
        used = frame.in_use(matrix)
        origins = {key(label): origin for label, origin in sources.items()}
        if used.min() >= 0 and np.abs(used.clip(0, 1e3).sum(axis=1) - 100).max() < 5:
            matrix, used = hundredth(matrix), hundredth(used)
            origins = {label: replace(one, divisor=100.0) for label, one in origins.items()}
            frame.note("The probabilities are percentages, and were divided by 100.")
        shares = bool(used.min() >= 0 and used.max() <= 1)
        name = columns[0] if len(columns) == 1 else "probabilities"
        each = tuple(origins.get(key(label)) for label in classes)
        models.append(Model(name, "probabilities", matrix, shares, class_origins=each))
        frame.note(f"Read a probability for each class from {some(columns)}.")
    if not o.task and all(number_of(label) is not None for label in classes):
        frame.note(
            f"The numbers in {quoted(actual)} were read as {len(classes)} classes. If they are "
            "quantities, choose regression with --task."
        )
    choices = {"predicted": tuple(predicted), "score": tuple(columns), "positive": None}
    actuals = codes(truth)
    return Outcome("multiclass", actuals, models, tuple(classes), None, choices, actuals >= 0)


def _class_origins(name: str, said: Labels, classes: list[str]) -> tuple[Origin, ...]:
    written = dict(zip(said.keys, said.spellings, strict=True))
    spellings = (dict.fromkeys(written.get(key(label), [label])) for label in classes)
    return tuple(Origin(name, positive_spellings=tuple(each)) for each in spellings)


def _predicted(frame: Frame, name: str, truth: Labels) -> Labels:
    labels = frame.labels(name)
    frame.drop(labels.codes < 0, f"{quoted(name)} is missing")
    if set(labels.keys).isdisjoint(truth.keys):
        raise InputError(
            f"{quoted(name)} has {some(labels.names, 4)} but the actual classes are "
            f"{some(truth.names, 4)}. Write the classes the same way in both columns, or choose "
            "another with --predicted."
        )
    return labels


def probability_sources(frame: Frame, actual: str, truth: Labels) -> dict[str, Origin]:
    """Where each class's probability is, by label. Empty if the file has none."""
    given = frame.options.score
    names = roles.free_columns(frame, actual) if given is None else list(given)
    for name in roles.scores(frame, actual)[:1] if given is None else given[:1]:
        if vector := frame.profile(name).vector:
            return vector_sources(frame, name, vector, truth)
    if sets := class_sets(frame, names, truth.names, actual):
        return {label: Origin(name) for label, name in sets[0].items()}
    if not given:
        return {}
    found = {match[0]: n for n in given if (match := class_in_name(n, truth.names, actual))}
    if len(found) == len(given) == len(truth.names):
        return {label: Origin(name) for label, name in found.items()}
    if len(given) == len(truth.names) and not found:
        frame.note(f"Took {some(given)} to be for the classes {some(truth.names)}, in that order.")
        return {label: Origin(name) for label, name in zip(truth.names, given, strict=True)}
    raise InputError(
        f"{quoted(actual)} has {len(truth.names)} classes ({some(truth.names)}), and each needs "
        f"a probability column named for it, which {some(given)} do not provide. Name one column "
        "for each class with --score, or only the predicted class with --predicted."
    )


def vector_sources(frame: Frame, name: str, vector: Vector, truth: Labels) -> dict[str, Origin]:
    elements = list(vector)
    if isinstance(elements[0], str):
        codes = [truth.find(element) for element in elements]
        labels = [
            str(element) if code is None else truth.names[code]
            for element, code in zip(elements, codes, strict=True)
        ]
    elif set(truth.keys) <= {str(element) for element in elements}:
        labels = [str(element) for element in elements]
    elif len(elements) == len(truth.names):
        labels = list(truth.names)
        frame.note(f"Took the lists in {quoted(name)} to be in the order {some(labels)}.")
    else:
        raise InputError(
            f"Each cell of {quoted(name)} has {len(elements)} numbers, but the classes are "
            f"{some(truth.names)}. Save each class's probability in a column named for it."
        )
    return {label: Origin(name, element) for label, element in zip(labels, elements, strict=True)}


def _probabilities(frame: Frame, sources: dict[str, Origin]) -> dict[str, Floats]:
    """Also marks the sources that are written as percentages."""
    columns = {origin.column: origin.element is None for origin in sources.values()}
    frame.fetch({name: "number" if plain else "text" for name, plain in columns.items()})
    vectors = {n: parse_vector(frame.cells(n, "text"), n) for n in columns if not columns[n]}
    values = {}
    for label, origin in sources.items():
        if origin.element is None:
            numbers = frame.numbers(origin.column)
            values[label] = numbers.values
            sources[label] = replace(origin, divisor=100.0 if numbers.percent else 1.0)
        else:
            values[label] = vectors[origin.column][origin.element]
        frame.require(origin.column, values[label])
    return values
