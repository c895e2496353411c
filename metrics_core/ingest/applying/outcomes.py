"""What really happened in each row."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from metrics_core.errors import InputError, Question
from metrics_core.formats import counted
from metrics_core.ingest.applying.answers import wrong_answers
from metrics_core.ingest.cells.labels import (
    Labels,
    by_meaning,
    leaning,
    number_of,
    with_other_class,
)
from metrics_core.ingest.cells.text import as_text, equal_to, quoted, some
from metrics_core.ingest.frame import Frame
from metrics_core.notes import Remedy
from metrics_core.options import OPTIONS, SECOND_FILES
from metrics_core.predictions import Floats
from metrics_core.reading import Reading


def drop_unmatched(frame: Frame) -> None:
    o, columns = frame.options, frame.columns
    for role, part in columns.joined.items():
        if role == "labels" and o.unlisted == "negative":
            frame.drop(
                equal_to(columns.cells(o.id or "", "text"), ""), f"{quoted(o.id)} is missing"
            )
        elif role in SECOND_FILES:
            reason = f"{quoted(o.id)} has no match in {quoted(part.table.name)}"
            frame.drop(part.lacking, reason, "no_outcome" if role == "labels" else "")
        elif any(
            columns.places[name].part is part for name in (*(o.score or ()), *(o.predicted or ()))
        ):
            frame.drop(part.lacking, f"the case has no row with {quoted(role)}")
            for name, place in columns.places.items():
                if place.part is part and place.name == o.actual:
                    own, other = (as_text(columns.cells(n, "text")) for n in (o.actual, name))
                    if not own.filter(frame.used).equals(other.filter(frame.used)):
                        raise InputError(
                            f"The rows with {quoted(role)} do not pair off with the first model's: "
                            "their outcomes differ.",
                            Remedy("Name the column that identifies a case", "id"),
                        )


def read_outcomes(frame: Frame, reading: Reading) -> NDArray[Any]:
    """Numbers, or codes into the reading's labels with -1 for none."""
    if not (actual := frame.options.actual):
        return np.zeros(len(frame.used), np.int32)
    if frame.options.task == "regression":
        return read_quantities(frame, actual)
    labels = read_classes(frame, actual)
    if frame.options.task == "automate":
        return wrong_answers(frame, reading, labels)
    # A later file may write yes for 1.
    found = {label: labels.find(label) for label in (*reading.labels, *reading.classes)}
    others = [name for code, name in enumerate(labels.names) if code not in found.values()]
    if frame.options.task == "binary" and found[reading.labels[1]] is None and len(others) > 1:
        lacks = f"{quoted(actual)} has no class {quoted(reading.labels[1])}."
        raise Question(f"{lacks} Which class is to be flagged?", "positive", labels.names)
    if others and reading.classes:
        raise Question(
            f"{quoted(actual)} has {some(others)}, but the classes are {some(reading.classes)}. "
            "Which label's rows should be left out?",
            "leave_out",
            others,
        )
    place = {found[label]: code for code, label in enumerate(reading.labels)}
    return labels.recoded([place.get(code, 0) for code in range(len(labels.names))])


def read_quantities(frame: Frame, actual: str) -> Floats:
    frame.require(actual, values := frame.numbers(actual).values)
    for code in frame.options.leave_out or ():
        if (number := number_of(code.strip())) is not None:
            frame.drop(values == number, f"{quoted(actual)} is {quoted(code)}", "no_outcome")
    return values


def read_classes(frame: Frame, actual: str) -> Labels:
    """The actual column, without its gaps and the labels that the user leaves out."""
    labels = _any_event(frame, actual) if frame.options.any_event else frame.labels(actual)
    _skip_summary(frame, labels)
    labels = _fill_blanks(frame, actual, labels)
    frame.drop(labels.codes < 0, f"{quoted(actual)} is missing", "no_outcome")
    for label in frame.options.leave_out or ():
        if (code := labels.find(label)) is not None:
            reason = f"{quoted(actual)} is {quoted(labels.names[code])}"
            frame.drop(labels.codes == code, reason, "no_outcome")
    return labels.only(np.unique(labels.codes[frame.used]).tolist()) if frame.dropped else labels


def _any_event(frame: Frame, actual: str) -> Labels:
    counts = frame.numbers(actual).values
    codes = np.select([counts == 0, counts > 0], [0, 1], -1).astype(np.int32)
    frame.note(
        f"{quoted(actual)} counts events, and was read as 'no' for none and 'yes' for any.",
        Remedy("If the model predicts how many, say so", "task", "regression"),
    )
    return Labels(codes, ("no", "yes"), (("no",), ("yes",)))


def _fill_blanks(frame: Frame, actual: str, labels: Labels) -> Labels:
    """A column that is ticked only where the event happened has blanks for its other class."""
    answer = frame.options.blank_outcome
    ticked = len(labels.names) == 1 and leaning(labels.names[0]) >= 0
    if answer == "leave-out" or not (answer or ticked):
        return labels
    blank = (labels.codes < 0) & frame.used
    if not blank.any() or not labels.names:
        return labels
    rows = counted(int(blank.sum()), "row", "rows")
    if not answer:
        raise Question(
            f"{quoted(actual)} is either {quoted(labels.names[0])} or blank ({rows}). Does a blank "
            "mean no, or is the outcome unknown, so that the row should be left out?",
            "blank_outcome",
            list(OPTIONS["blank_outcome"].choices),
        )
    event = by_meaning(*labels.names) if len(labels.names) == 2 else None
    if len(labels.names) == 1:
        labels, event = with_other_class(labels, None, []), int(not ticked)
    if event is None:
        raise InputError(
            f"A blank in {quoted(actual)} cannot be read as no, since it is unclear which of "
            f"{some(labels.names)} means that. Fill in the blanks.",
            Remedy("Or leave those rows out", "blank_outcome", "leave-out"),
        )
    frame.note(f"Read a blank in {quoted(actual)} as {quoted(labels.names[1 - event])} ({rows}).")
    return replace(labels, codes=np.where(blank, np.int32(1 - event), labels.codes))


def _skip_last(frame: Frame) -> None:
    last = np.arange(len(frame.used)) == len(frame.used) - 1
    frame.drop(last, "the total of the rows above it", "total")


def _skip_summary(frame: Frame, labels: Labels) -> None:
    """A last cell that is in no other row may count the ones, or say "30 of 40 right"."""
    last = labels.codes[-1]
    if last < 0 or not 3 <= len(labels.names) <= 50 or np.count_nonzero(labels.codes == last) > 1:
        return
    label, others = labels.keys[last], labels.keys[:last] + labels.keys[last + 1 :]
    sizes = np.delete(np.bincount(labels.codes[labels.codes >= 0]), last)
    counts_ones = others == ["0", "1"] and label == str(sizes[1]) and sizes[1] > 2
    has_figure = [bool(re.search(r"\d", one)) and number_of(one) is None for one in labels.keys]
    if counts_ones or (has_figure[last] and sum(has_figure) == 1 and sizes.min() >= 5):
        _skip_last(frame)


def skip_sum(frame: Frame, columns: list[Floats]) -> None:
    """A last row that is the sum of the rest is a total, even with no word to say so."""
    if frame.used[-1] and frame.used.sum() >= 5:
        with np.errstate(over="ignore", invalid="ignore"):
            sums = [values[:-1].sum(where=np.isfinite(values[:-1])) for values in columns]
            if all(sums) and np.allclose(sums, [v[-1] for v in columns], rtol=1e-4, atol=0):
                _skip_last(frame)
