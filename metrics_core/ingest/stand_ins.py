"""Cells that stand for something else: a blank for no, -1 for no score, a code for a class."""

import csv
import io
import re
from dataclasses import replace

import numpy as np

from metrics_core.errors import InputError, Question
from metrics_core.formats import counted, listed, plain
from metrics_core.ingest import conventions, roles
from metrics_core.ingest.cells.labels import UNDECIDED, Labels, by_meaning, leaning, number_of
from metrics_core.ingest.cells.text import quoted, some
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.options import CHOICES
from metrics_core.ingest.positive import with_other_class
from metrics_core.predictions import Floats

_USUAL_CODE = re.compile(r"-1|-9|-?9+[89]|-?9{2,}\d{2}")


def fill_blanks(frame: Frame, actual: str, labels: Labels) -> Labels:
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
            CHOICES["blank_outcome"],
        )
    event = by_meaning(*labels.names) if len(labels.names) == 2 else None
    if len(labels.names) == 1:
        labels, event = with_other_class(labels, None, []), int(not ticked)
    if event is None:
        raise InputError(
            f"A blank in {quoted(actual)} cannot be read as no, since it is unclear which of "
            f"{some(labels.names)} means that. Fill in the blanks, or change --blank-outcome."
        )
    frame.note(f"Read a blank in {quoted(actual)} as {quoted(labels.names[1 - event])} ({rows}).")
    return replace(labels, codes=np.where(blank, np.int32(1 - event), labels.codes))


def drop_no_score(frame: Frame, name: str, values: Floats) -> None:
    for code in frame.options.no_score or ():
        if (number := number_of(code.strip())) is None:
            raise InputError(f"--no-score takes a number, such as -1, and not {quoted(code)}.")
        frame.drop(values == number, f"{quoted(name)} is {plain(number)}, meaning no score")


def warn_of_codes(frame: Frame, name: str, values: Floats, *, any_value: bool) -> None:
    """A whole number far from all the others. Without `any_value`, only the likes of -1 or 999."""
    values = frame.in_use(values)
    found: dict[float, int] = {}
    while len(found) < 4 and (code := _outlying(values, any_value)) is not None:
        rest = values[values != code]
        found[code], values = len(values) - len(rest), rest
    if found:
        codes = listed([f"{c:.0f} in {counted(n, 'row', 'rows')}" for c, n in found.items()])
        frame.note(
            f"{quoted(name)} is {codes}, while its other values run from {values.min():g} to "
            f"{values.max():g}. Those rows were used as written. If that is a code for no score, "
            "leave them out by giving it with --no-score.",
            warn=True,
        )


def _outlying(values: Floats, any_value: bool) -> float | None:
    ends = [end for end in (float(values.min()), float(values.max())) if end.is_integer()]
    sample = values[:: len(values) // 2000 + 1]
    for end in sorted(ends, key=abs, reverse=True):
        few = np.unique(sample[sample != end])
        # The sample clears an ordinary column without a pass over all its rows.
        if len(few) > 10 and _stands_apart(end, few, True, any_value):
            rest = values[values != end]
            if _stands_apart(end, rest, len(values) - len(rest) > 2, any_value):
                return end
    return None


def _stands_apart(end: float, rest: Floats, repeated: bool, any_value: bool) -> bool:
    low, high = float(rest.min()), float(rest.max())
    gap, span = max(low - end, end - high), high - low
    if _USUAL_CODE.fullmatch(f"{end:.0f}"):
        only_negative = repeated and end < 0 <= low and span > 20
        return only_negative or gap > span / (10 if repeated else 1)
    shares = min(end, low) >= 0 and max(end, high) <= 1
    return any_value and repeated and gap > span / 2 and not shares


def decode_classes(frame: Frame, actual: str, truth: Labels) -> None:
    """Name the predicted classes where they are numbered and the actual ones are not."""
    o, size = frame.options, len(truth.names)
    if len(set(truth.keys) - UNDECIDED) < 3 or any(number_of(k) is not None for k in truth.keys):
        return
    names = o.predicted
    if names is None:
        free = roles.free_columns(frame, actual)
        names = tuple(conventions.ranked(free, "predicted")[:1])
        if roles.predicted_classes(frame, actual):
            return
    for name in names:
        seen = frame.profile(name)
        if not (seen.is_numeric and seen.is_classes and 2 < seen.distinct <= size):
            continue
        said = frame.labels(name)
        numbers = [number_of(label) for label in said.keys]
        first = int(numbers[0] != 0 and numbers[-1] == size)
        places = [
            int(n) - first for n in numbers if n is not None and n in range(first, first + size)
        ]
        if len(places) < len(numbers):
            continue
        order = _class_order(frame, name, truth, said.recoded(places), first)
        frame.rename_classes(name, tuple(order[place] for place in places))
        meanings = [f"{first + place} as {quoted(label)}" for place, label in enumerate(order)]
        frame.note(f"In {quoted(name)}, read {listed(meanings[:12])}{', and so on' * (size > 12)}.")
        frame.options = replace(o, predicted=names)


def _class_order(frame: Frame, name: str, truth: Labels, said: np.ndarray, first: int) -> list[str]:
    size = len(truth.names)
    if given := frame.options.class_order:
        typed = next(csv.reader([" ".join(given.splitlines())], skipinitialspace=True), [])
        codes = [code for label in typed if (code := truth.find(label)) is not None]
        if len(typed) == len(set(codes)) == size:
            return [truth.names[code] for code in codes]
    known = frame.used & (said >= 0)
    agree = np.bincount(said[known] * size + truth.codes[known], minlength=size**2)
    agree, best = agree.reshape(size, size), [""] * size
    for _ in range(size):
        place, code = divmod(int(agree.argmax()), size)
        best[place] = truth.names[code]
        agree[place, :] = agree[:, code] = -1
    orders = []
    for order in dict.fromkeys([tuple(best), truth.names]):
        line = io.StringIO()
        csv.writer(line, lineterminator="").writerow(order)
        orders.append(line.getvalue())
    raise Question(
        f"The {size} actual classes have names, but {quoted(name)} numbers them from {first}. In "
        "what order does it number them? The first one offered agrees best with the outcomes.",
        "class_order",
        orders,
    )
