"""Sorting rows into an order that does not depend on the order they came in."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from metrics_core.predictions import Floats

Indices = NDArray[np.intp]
T = TypeVar("T")
R = TypeVar("R")

_BLOCK = 1 << 14  # this many rows stay in the processor's cache, and their runs count in 16 bits
_SEARCHED = 1 << 12
_WORTH_TWO_CORES = 500_000
_FEW_RUNS = 512  # up to this many in a block, sorting each by itself is quickest


def stable_order(values: Floats) -> tuple[Indices, Floats]:
    """A stable argsort and the sorted values, in about a third of np.argsort's time.

    np.sort is much faster than np.argsort, so each row's position rides in the low bits of its
    value. The few rows that differ only in those bits are put right afterwards.
    """
    low_bits = (1 << len(values).bit_length()) - 1
    packed = np.empty(len(values), np.int64)
    for start in range(0, len(values), _BLOCK):
        block = packed[start : start + _BLOCK]
        np.add(values[start : start + _BLOCK], 0.0, out=block.view(np.float64))  # -0.0 becomes 0.0
        block ^= (block >> 63) & np.iinfo(np.int64).max  # negative floats count downwards
        block &= ~low_bits
        block |= np.arange(start, start + len(block))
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
    for block in _blocks(ordered) if tie_breaks else ():
        _break_ties(order[block], ordered[block], tie_breaks)
    return order, ordered


def canonical_pairs(keys: Floats, column: Floats) -> tuple[Floats, Floats]:
    """The keys and one tie-break in canonical order. Quicker, since no row has to be followed."""
    order, ordered = stable_order(keys)
    values = column.take(order)
    for block in _blocks(ordered):
        part, ends = values[block], run_ends(ordered[block])
        if len(ends) <= _FEW_RUNS:
            for start, stop in pairwise([0, *ends.tolist()]):
                part[start:stop].sort()
        elif len(ends) < len(part):
            moves = np.arange(len(part))
            _break_ties(moves, ordered[block], [part])
            part[:] = part.take(moves)
    return ordered, values


def _blocks(ordered: Floats) -> Iterator[slice]:
    """Consecutive stretches of rows, each lengthened to the end of its last run."""
    start = 0
    while start < len(ordered):
        last = ordered[min(start + _BLOCK, len(ordered)) - 1]
        stop = int(np.searchsorted(ordered, last, "right"))
        yield slice(start, stop)
        start = stop


def _break_ties(order: Indices, keys: Floats, tie_breaks: Sequence[Floats]) -> None:
    """Reorder a block in place: by each tie-break, the last first, and then back into its runs."""
    same = keys[1:] == keys[:-1]
    if not (ties := np.count_nonzero(same)):
        return
    tied: Indices | slice = slice(None)
    if ties < len(keys) // 4:
        tied = np.flatnonzero(np.r_[same, False] | np.r_[False, same])
    rows = order[tied]
    run = None
    if keys[0] != keys[-1]:
        run = np.zeros(len(keys), np.uint16)  # NumPy sorts 16 bits by counting
        np.cumsum(~same, out=run[1:])
        run = run[tied]
    for column in reversed(tie_breaks):
        values = column.take(rows)
        if (values[1:] < values[:-1]).any():
            moves = stable_order(values)[0]
            rows, run = rows.take(moves), None if run is None else run.take(moves)
    order[tied] = rows if run is None else rows.take(np.argsort(run, kind="stable"))


def chosen(values: Floats, member: NDArray[np.bool_]) -> Floats:
    """values[member], which is slow when the processor cannot guess which rows are members."""
    size = np.count_nonzero(member)
    if size > 0.95 * len(values):
        return values[member]
    out, filled = np.empty(size, values.dtype), 0
    for start in range(0, len(values), 4 * _BLOCK):
        block = slice(start, start + 4 * _BLOCK)
        rows = member[block].nonzero()[0]
        values[block].take(rows, out=out[filled : filled + len(rows)], mode="clip")
        filled += len(rows)
    return out


def places(ordered: Floats, keys: Floats) -> tuple[Indices, Indices]:
    """np.searchsorted from the left and from the right, for keys that are in order too.

    Each block of keys searches only its own stretch of `ordered`, which stays in the cache.
    """
    left = np.zeros(len(keys), np.intp)
    starts = range(0, len(keys) if len(ordered) else 0, _SEARCHED)
    bounds = [*np.searchsorted(ordered, keys[::_SEARCHED]).tolist(), len(ordered)]
    blocks = list(zip(starts, pairwise(bounds), strict=False))

    def search(some: list[tuple[int, tuple[int, int]]]) -> list[Indices]:
        """Fills in `left`, and returns the positions of the keys that `ordered` holds."""
        tied = []
        for start, (low, high) in some:
            block = slice(start, start + _SEARCHED)
            found = np.add(ordered[low:high].searchsorted(keys[block]), low, out=left[block])
            if (same := ordered.take(found, mode="clip") == keys[block]).any():
                tied.append(np.flatnonzero(same) + start)
        return tied

    halves = blocks[: len(blocks) // 2], blocks[len(blocks) // 2 :]
    ties = [rows for half in on_two_cores(search, halves, len(keys)) for rows in half]
    if not ties:
        return left, left
    right, tied = left.copy(), np.concatenate(ties)
    right[tied] = ordered.searchsorted(keys[tied], "right")
    return left, right


def on_two_cores(work: Callable[[T], R], pair: tuple[T, T], rows: int) -> list[R]:
    """For NumPy's sorts and searches, which release the GIL. A small job is not worth a thread."""
    if rows < _WORTH_TWO_CORES:
        return list(map(work, pair))
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(work, pair))


def run_ends(ordered: Floats) -> Indices:
    """For each run of equal values, the position just after it."""
    if not len(ordered):
        return np.zeros(0, np.intp)
    return np.flatnonzero(np.r_[False, ordered[1:] != ordered[:-1], True])


def running(values: Floats) -> Floats:
    """Totals of the first 0, 1, 2, ... values."""
    totals = np.empty(len(values) + 1)
    totals[0] = 0.0
    np.cumsum(values, out=totals[1:])
    return totals
