"""Amounts, counts and weights: how much each row stands for."""

import numpy as np

from metrics_core.errors import InputError, Question
from metrics_core.formats import counted, plain
from metrics_core.ingest import conventions, roles
from metrics_core.ingest.cells.text import quoted, some
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.options import CHOICES
from metrics_core.predictions import Floats

_LARGEST = 1e15  # whole numbers are exact up to here, and sums of them stay finite


def _may_be_amounts(frame: Frame, *taken: str) -> list[str]:
    """A column can be the amount and a segment too."""
    names = [*roles.free_columns(frame), *(frame.options.segment or ())]
    return [name for name in names if name not in taken]


def likely_amount(frame: Frame, actual: str) -> str | None:
    names = conventions.ranked(_may_be_amounts(frame, actual), "amount")
    return next((name for name in names if frame.profile(name).is_numeric), None)


def point_at_amounts(frame: Frame, taken: list[str]) -> None:
    if frame.options.amount is not None:
        return
    named = [name for name in _may_be_amounts(frame, *taken) if conventions.says_money(name)]
    profiles = map(frame.profile, named[:20])
    if likely := [p.name for p in profiles if p.is_numeric and p.distinct > 2 and not p.is_share]:
        frame.note(
            f"No amount is in use. If the money at stake in each case is in {some(likely, 3)}, "
            "name the column with --amount."
        )


def note_multipliers(frame: Frame, count: Floats | None, weight: Floats | None) -> None:
    o, rows = frame.options, counted(int(frame.used.sum()), "row", "rows")
    if o.count and count is not None:
        cases = counted(int(frame.in_use(count).sum()), "case", "cases")
        frame.note(f"Each row counts as many times as {quoted(o.count)} says: {cases} in {rows}.")
    if o.weight and weight is not None:
        total = frame.in_use(weight) * (1 if count is None else frame.in_use(count))
        frame.note(
            f"Weighted by {quoted(o.weight)}, which totals {plain(float(f'{total.sum():.9g}'))} "
            f"over {rows}. Counts, rates and costs are weighted."
        )


def read_multiplier(frame: Frame, name: str, role: str) -> Floats:
    values = frame.numbers(name).values
    frame.require(name, values)
    known = np.where(frame.used, values, 1)
    wrong = (known < 0) | (known > _LARGEST)
    if role == "count":
        wrong |= known % 1 != 0
    if wrong.any():
        rule = "zero or more" if role == "weight" else "a whole number, zero or more"
        other = ", or name it with --weight instead" * (role == "count")
        raise InputError(
            f"A {role} must be {rule}, but {quoted(name)} is {known[wrong][0]:g} at "
            f"{frame.where(np.flatnonzero(wrong)[:1])}. Correct the file{other}."
        )
    frame.drop(known == 0, f"{quoted(name)} is zero")
    return values


def point_at_multipliers(frame: Frame, taken: list[str]) -> None:
    if frame.options.count or frame.options.weight:
        return
    names = roles.free_columns(frame, *taken)
    for name in conventions.ranked(names, "count")[:1]:
        if frame.profile(name).is_numeric and not frame.profile(name).is_fractional:
            frame.note(
                f"Each row was counted once. If {quoted(name)} says how many cases a row stands "
                "for, name it with --count.",
                warn=len(names) <= 2,
            )
    for name in conventions.ranked(names, "weight")[:1]:
        if frame.profile(name).is_numeric:
            frame.note(
                f"Rows were not weighted. If {quoted(name)} is a sampling weight, name it with "
                "--weight."
            )


def read_amount(frame: Frame, name: str) -> Floats | None:
    """None where a column that was only detected has gaps: a report may not need it."""
    o = frame.options
    detected = o.amount is None
    try:
        parsed = frame.parsed(name)
    except Question as question:
        if not detected:
            raise
        frame.note(f"Did not use {quoted(name)} as the amount. {question}")
        return None
    if detected and not o.missing_amount:
        gaps = np.flatnonzero(~np.isfinite(parsed.values) & frame.used)
        if len(gaps):
            frame.note(
                f"Did not use {quoted(name)} as the amount, as it has no number at "
                f"{frame.where(gaps)}. To use it, name it with --amount."
            )
            return None
    values = frame.numbers(name, parsed).values
    gaps = np.flatnonzero(~np.isfinite(values) & frame.used)
    if len(gaps) == frame.used.sum():
        raise InputError(f"{quoted(name)} holds no amounts. Choose another column with --amount.")
    if len(gaps):
        if not o.missing_amount:
            raise Question(
                f"{quoted(name)} has no amount at {frame.where(gaps)}. Should those rows be left "
                "out, given the median amount, or given zero?",
                "missing_amount",
                CHOICES["missing_amount"],
            )
        if o.missing_amount == "leave-out":
            frame.require(name, values)
        else:
            known = values[np.isfinite(values) & frame.used]
            filler = float(np.median(known)) if o.missing_amount == "median" else 0.0
            values = np.where(np.isfinite(values), values, filler)
            frame.note(
                f"Used {plain(filler)} for the missing {quoted(name)} at {frame.where(gaps)}."
            )
    if detected:
        frame.note(f"Took {quoted(name)} to be the money at stake in each case.")
    negative = np.flatnonzero((values < 0) & frame.used)
    if len(negative):
        frame.note(
            f"{quoted(name)} is negative in {counted(len(negative), 'row', 'rows')} "
            f"({frame.where(negative, total=False)}). A cost per amount counts those as gains.",
            warn=True,
        )
    return values
