"""What a score's numbers mean: percentages, confidence, the other class, a code for no score."""

import re
from dataclasses import replace

import numpy as np

from metrics_core.errors import InputError, Question
from metrics_core.formats import counted
from metrics_core.ingest.applying.models import Codes, other_scale, read_score
from metrics_core.ingest.cells.text import quoted
from metrics_core.ingest.conventions import rank, says
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.guessing.cuts import separates
from metrics_core.ingest.guessing.evidence import some_rows
from metrics_core.notes import Remedy
from metrics_core.predictions import Floats
from metrics_core.reading import Origin

USUAL_CODE = re.compile(r"-1|-9|-100|-?9+[89]|-?9{2,}\d{2}")
_CHANGE = Remedy("Change that", "score_is")


def as_written(frame: Frame, origin: Origin) -> Origin:
    """A column that is written with percent signs is always read as percentages."""
    signed = origin.element is None and frame.columns.numbers(origin.column).percent
    return replace(origin, divisor=100.0) if signed else origin


def with_divisor(frame: Frame, origin: Origin, reading: str | None, known: bool) -> Origin:
    """`known` says that the column is one of several that add up to 100."""
    origin = as_written(frame, origin)
    values = frame.in_use(every := read_score(frame, origin))
    low, high = values.min(), values.max()
    if low < 0 or high > 1:
        ask_about_codes(frame, origin.column, every, any_value=True)
    named = low >= 0 and 1.5 < high <= 100 and says(origin.column, "probability")
    percent = (reading == "percent" and high > 1) or ((named or known) and reading != "as-written")
    if origin.divisor == 1 and percent:
        frame.note(f"{quoted(origin.column)} was read as percentages (50 is 0.5).", _CHANGE)
        return replace(origin, divisor=100.0)
    return origin


def check_same(frame: Frame, origin: Origin) -> None:
    """A score that is to be taken as an earlier file's was must be on that file's scale."""
    if origin.element is not None:
        return
    now = as_written(frame, Origin(origin.column))
    if now.divisor > origin.divisor or (
        now.divisor < origin.divisor and not (read_score(frame, now) > 1).any()
    ):
        raise other_scale(origin.column)


def less_other_logit(frame: Frame, own: Origin, other: Origin) -> Origin:
    """Subtracts the other class's raw logit. (Log) probabilities and margins stay as they are."""
    both = [read_score(frame, origin) for origin in (own, other)]
    a, b = (values[some_rows(frame)].clip(-500, 500) for values in both)
    whole = np.ptp(a + b) < 0.05 or np.allclose(np.exp(a) + np.exp(b), 1, atol=0.02)
    raw = not whole and (min(a.min(), b.min()) < 0 or says(own.column, "logit"))
    if not raw and frame.options.score_is != "difference":
        return own
    frame.note("Each class has a raw logit, so the score is their difference.", _CHANGE)
    if own.element is None:
        frame.settle(score_is="difference")
    return replace(own, minus=other.column, minus_element=other.element)


def is_confidence(name: str, values: Floats, flags: Codes) -> bool:
    if separates(values, flags) or separates(-values, flags):
        named = rank(name, "confidence") is not None or name == "Score"
        return bool(named and values.min() >= 0.5)
    return separates(np.where(flags == 1, values, 1 - values), flags)


def not_confidence(name: str) -> InputError:
    return InputError(
        f"To be read as confidence, {quoted(name)} must run from 0 to 1 and have a predicted class "
        "beside it.",
        Remedy("Name that", "predicted"),
        Remedy("Or read the score another way", "score_is"),
    )


def ask_about_codes(frame: Frame, name: str, values: Floats, *, any_value: bool) -> None:
    """A whole number far from all the others. Without `any_value`, only the likes of -1 or 999."""
    option, what = (
        ("leave_out", "outcome") if name == frame.options.actual else ("no_score", "score")
    )
    values = frame.in_use(values)
    if getattr(frame.options, option) == () or (code := _outlying(values, any_value)) is None:
        return
    rest = values[values != code]
    question = (
        f"{quoted(name)} is {code:.0f} in {counted(len(values) - len(rest), 'row', 'rows')}, while "
        f"its other values run from {rest.min():,.15g} to {rest.max():,.15g}. Is that a code for "
        f"no {what}, so that those rows should be left out?"
    )
    if getattr(frame.options, option):  # the user has listed the codes, and this is not one
        frame.note(question, Remedy("If so, add it", option, f"{code:.0f}"), warn=True)
    else:
        raise Question(question, option, [f"{code:.0f}", ""])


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
    if USUAL_CODE.fullmatch(f"{end:.0f}"):
        only_negative = repeated and end < 0 <= low and span > 20
        return only_negative or gap > span / (10 if repeated else 1)
    shares = min(end, low) >= 0 and max(end, high) <= 1
    return any_value and repeated and gap > span / 2 and not shares
