"""Amounts, counts and weights: how much each row stands for."""

import numpy as np

from metrics_core.errors import InputError, Question
from metrics_core.formats import counted, plain
from metrics_core.ingest.cells.numbers import ask_for_mark
from metrics_core.ingest.cells.text import quoted
from metrics_core.ingest.frame import Frame
from metrics_core.notes import Remedy
from metrics_core.options import OPTIONS
from metrics_core.predictions import Floats

_LARGEST = 1e15  # whole numbers are exact up to here, and sums of them stay finite


def read_multipliers(frame: Frame) -> list[Floats | None]:
    named = {"count": frame.options.count, "weight": frame.options.weight}
    return [_multiplier(frame, name, role) if name else None for role, name in named.items()]


def _multiplier(frame: Frame, name: str, role: str) -> Floats:
    frame.require(name, values := frame.numbers(name).values)
    known = np.where(frame.used, values, 1)
    wrong = (known < 0) | (known > _LARGEST) | ((known % 1 != 0) & (role == "count"))
    if wrong.any():
        if unsure := frame.columns.numbers(name).unsure:
            raise ask_for_mark(unsure)
        rule = "zero or more" if role == "weight" else "a whole number, zero or more"
        raise InputError(
            f"A {role} must be {rule}, but {quoted(name)} is {known[wrong][0]:,.15g} at "
            f"{frame.columns.where(np.flatnonzero(wrong)[:1])}. Correct the file.",
            *([Remedy("Or name it as a weight", "weight")] if role == "count" else []),
        )
    frame.drop(known == 0, f"{quoted(name)} is zero", "no_cases")
    return values


def note_multipliers(frame: Frame, count: Floats | None, weight: Floats | None) -> None:
    o, rows = frame.options, counted(int(np.count_nonzero(frame.used)), "row", "rows")
    if count is not None:
        cases = counted(int(frame.in_use(count).sum()), "case", "cases")
        frame.note(f"Each row counts as many times as {quoted(o.count)} says: {cases} in {rows}.")
    if weight is not None:
        total = frame.in_use(weight) * (1 if count is None else frame.in_use(count))
        frame.note(
            f"Weighted by {quoted(o.weight)}, which totals {plain(float(f'{total.sum():.9g}'))} "
            f"over {rows}. Counts, rates and costs are weighted."
        )


def read_amount(frame: Frame, name: str) -> Floats:
    if unsure := frame.columns.numbers(name).unsure:  # money seldom has three decimals
        raise ask_for_mark(unsure)
    values, answer = frame.numbers(name).values, frame.options.missing_amount
    if len(gaps := np.flatnonzero(~np.isfinite(values) & frame.used)):
        if len(gaps) == frame.used.sum():
            another = Remedy("Choose another column", "amount")
            raise InputError(f"{quoted(name)} holds no amounts.", another)
        rows = frame.columns.where(gaps)
        if not answer:
            raise Question(
                f"{quoted(name)} has no amount at {rows}. Should those rows be left out, given "
                "the median amount, or given zero?",
                "missing_amount",
                list(OPTIONS["missing_amount"].choices),
            )
        if answer == "leave-out":
            frame.require(name, values)
        else:
            known = values[np.isfinite(values) & frame.used]
            filler = float(np.median(known)) if answer == "median" else 0.0
            values = np.where(np.isfinite(values), values, filler)
            frame.note(f"Used {plain(filler)} for the missing {quoted(name)} at {rows}.")
    if len(negative := np.flatnonzero((values < 0) & frame.used)):
        frame.note(
            f"{quoted(name)} is negative in {counted(len(negative), 'row', 'rows')} "
            f"({frame.columns.where(negative)}). A cost per amount counts those as gains.",
            warn=True,
        )
    return values
