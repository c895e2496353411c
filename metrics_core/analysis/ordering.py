"""Sorting rows into an order that does not depend on the order they came in."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from metrics_core.predictions import Floats

Indices = NDArray[np.intp]


def stable_order(values: Floats) -> tuple[Indices, Floats]:
    """A stable argsort and the sorted values, in about a third of np.argsort's time.

    np.sort is much faster than np.argsort, so each row's position rides in the low bits of its
    value. The few rows that differ only in those bits are put right afterwards.
    """
    low_bits = (1 << len(values).bit_length()) - 1
    packed = (values + 0.0).view(np.int64)  # adding zero copies, and turns -0.0 into 0.0
    np.bitwise_xor(packed, np.iinfo(np.int64).max, out=packed, where=packed < 0)
    packed &= ~low_bits
    packed |= np.arange(len(values))
    packed.sort()
    packed &= low_bits
    ordered = values.take(packed)
    if (ordered[1:] < ordered[:-1]).any():
        fix = np.argsort(ordered, kind="stable")  # quick on values that are nearly in order
        return packed.take(fix), ordered.take(fix)
    return packed, ordered


def canonical_order(keys: Floats, tie_breaks: Sequence[Floats]) -> tuple[Indices, Floats]:
    """Order by key, then by each tie-break. Running sums then match to the last digit."""
    order, ordered = stable_order(keys)
    same = ordered[1:] == ordered[:-1]
    if tie_breaks and same.any():
        tied = np.flatnonzero(np.r_[same, False] | np.r_[False, same])
        rows = order[tied]
        for column in (*reversed(tie_breaks), keys):
            rows = rows[stable_order(column[rows])[0]]
        order[tied] = rows
    return order, ordered


def run_ends(ordered: Floats) -> Indices:
    """For each run of equal values, the position just after it."""
    if not len(ordered):
        return np.zeros(0, np.intp)
    return np.flatnonzero(np.r_[ordered[1:] != ordered[:-1], True]) + 1


def running(values: Floats) -> Floats:
    """Totals of the first 0, 1, 2, ... values."""
    totals = np.empty(len(values) + 1)
    totals[0] = 0.0
    np.cumsum(values, out=totals[1:])
    return totals
