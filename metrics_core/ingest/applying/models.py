"""A model's values, worked out from the file as its Origin says."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from metrics_core.decimals import complement, hundredth
from metrics_core.errors import InputError
from metrics_core.formats import plain
from metrics_core.ingest.cells.labels import Labels, key, number_of
from metrics_core.ingest.cells.text import quoted, some
from metrics_core.ingest.frame import Frame
from metrics_core.notes import Remedy
from metrics_core.predictions import Floats, Model
from metrics_core.reading import Origin, Output, Reading

Codes = NDArray[np.int32]


def read_model(frame: Frame, reading: Reading, output: Output) -> Model:
    """For every row. Whether a score is a probability is settled once the rows are."""
    name, origin, each = output.name, output.origin or Origin(output.name), output.class_origins
    if output.kind == "probabilities":
        values: NDArray[Any] = np.zeros((len(frame.used), len(each)))
        for code, one in enumerate(each):
            if one:
                values[:, code] = read_score(frame, one)
    elif output.kind != "class":
        values = read_score(frame, origin, reading.classes)
    elif each:
        values = _classes(frame, name, each, reading.classes)
    else:
        values = _known(frame, name, flags_of(frame, name, origin, reading.classes)) == 1
    shares = output.kind in ("score", "probabilities") and not origin.minus
    return Model(name, output.kind, values, shares, output.origin, each)


def read_score(frame: Frame, origin: Origin, classes: Sequence[str] = ()) -> Floats:
    if origin in frame.columns.scores:
        return frame.columns.scores[origin]
    if origin.largest_of:
        return reduce(np.maximum, (read_score(frame, part) for part in origin.largest_of))
    name, divided = origin.column, False
    if origin.element is None:
        values, divided = frame.numbers(name).values, frame.columns.numbers(name).percent
    elif origin.element in (vector := frame.columns.vector(name, origin.labels_in)):
        values = vector[origin.element]
    else:
        raise InputError(f"The lists in {quoted(name)} have no entry {quoted(origin.element)}.")
    frame.require(name, values)
    for code in frame.options.no_score or ():
        if (number := number_of(code.strip())) is None:
            cause = f"A code for no score is a number, and {quoted(code)} is not."
            raise InputError(cause, Remedy("Give one such as -1", "no_score"))
        frame.drop(values == number, f"{quoted(name)} is {plain(number)}, meaning no score")
        values = np.where(values == number, np.nan, values)
    if origin.divisor != 1 and not divided:
        values = hundredth(values)
    if origin.predicted_column or origin.complement or origin.minus:
        if not origin.minus and (((values < 0) | (values > 1)) & frame.used).any():
            raise other_scale(name)
        values = np.where(np.abs(values) < (np.inf if origin.minus else 2), values, np.nan)
    if said := origin.predicted_column:
        flags = _known(frame, said, flags_of(frame, said, origin, classes))
        values = np.select([flags == 1, flags == 0], [values, complement(values)], np.nan)
    if origin.minus:
        other = Origin(origin.minus, origin.minus_element, labels_in=origin.labels_in)
        values = _difference(values, read_score(frame, other))
        frame.require(name, values)
    return complement(values) if origin.complement else values


def _difference(a: Floats, b: Floats) -> Floats:
    """0.4 - 0.1 and 0.5 - 0.2 are a tie, which plain subtraction splits."""
    with np.errstate(all="ignore"):
        short = (a.round(12) == a) & (b.round(12) == b) & (np.abs(a - b) < 1e3)
        return np.where(short, (a - b).round(12), a - b)


def other_scale(name: str) -> InputError:
    return InputError(
        f"{quoted(name)} is not on the scale that it had in the earlier file, so a threshold may "
        "not mean the same.",
        Remedy("If this file is right, name its score", "score"),
    )


def answers(frame: Frame, name: str, classes: Sequence[str]) -> Labels:
    """A predicted class, in which a label that is left out is a gap unless it is an outcome too."""
    said = frame.labels(name)
    gaps = set(map(key, frame.options.leave_out or ())) - set(map(key, classes))
    if any(reason.code == "total" for reason, _ in frame.dropped):
        last = said.codes[-1]  # a row of totals may have its own text here too
        if last >= 0 and np.count_nonzero(said.codes == last) == 1:
            gaps.add(said.keys[last])
    return said.only([code for code, label in enumerate(said.keys) if label not in gaps])


def flags_of(frame: Frame, name: str, origin: Origin, classes: Sequence[str]) -> Codes:
    """1 where the predicted class is the positive one, 0 where it is another, -1 for none."""
    said, flagged = answers(frame, name, classes), set(map(key, origin.positive_spellings))
    table = [int(not flagged.isdisjoint(map(key, written))) for written in said.spellings]
    if len(table) > 1 and not any(table) and set(said.keys).isdisjoint(map(key, classes)):
        raise InputError(
            f"{quoted(name)} has {some(said.names, 4)}, and not {some(origin.positive_spellings)}.",
            Remedy("Say which of them flags a case", "predicted_positive"),
        )
    return said.recoded(table)


def _classes(
    frame: Frame, name: str, each: Sequence[Origin | None], classes: Sequence[str]
) -> Codes:
    said = answers(frame, name, classes)
    place = {key(s): code for code, one in enumerate(each) if one for s in one.positive_spellings}
    codes = _known(frame, name, said.recoded([place.get(label, -2) for label in said.keys]))
    if (unknown := (codes == -2) & frame.used).any():
        label = said.names[said.codes[unknown.argmax()]]
        raise InputError(f"{quoted(name)} has {quoted(label)}, which is not one of the classes.")
    return codes


def _known(frame: Frame, name: str, codes: Codes) -> Codes:
    if (gaps := codes == -1).any():
        said = frame.labels(name)
        for code in np.unique(said.codes[gaps]):
            why = "missing" if code < 0 else quoted(said.names[code])
            frame.drop(said.codes == code, f"{quoted(name)} is {why}")
    return codes
