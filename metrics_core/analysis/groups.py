"""Dividing rows by a column: its values, ranges of a number, or periods. All tasks use this."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from metrics_core import formats
from metrics_core.analysis.ordering import Indices
from metrics_core.errors import InputError
from metrics_core.lazy import lazy
from metrics_core.predictions import Floats

if TYPE_CHECKING:
    import pandas as pd

ALL_SHOWN = 12  # so few values are neither pooled nor binned
MOST_VALUES = 30
RARE = 20  # cases
BINS = 5
MOST_PERIODS = 160
MISSING = "(missing)"

# unit: (pandas frequency, days, the most for it to be chosen unasked)
_UNITS = {
    "day": ("D", 1.0, 14),
    "week": ("W", 7.0, 13),
    "month": ("M", 30.44, 60),
    "quarter": ("Q", 91.31, 60),
    "year": ("Y", 365.25, MOST_PERIODS),
}


@dataclass(frozen=True, eq=False)
class Groups:
    """Each row's group. No group is empty."""

    column: str
    labels: tuple[str, ...]
    codes: NDArray[np.int16]
    unit: str = ""  # for periods: week, month...
    pooled: int = 0  # how many rare values share a group
    has_missing: bool = False  # the last group is then the rows with no value

    def __len__(self) -> int:
        return len(self.labels)

    @lazy
    def rows(self) -> list[Indices]:
        """The positions of each group's rows."""
        order = np.argsort(self.codes, kind="stable")
        return np.split(order, np.cumsum(np.bincount(self.codes))[:-1])


def _groups(
    column: str, labels: list[str], codes: NDArray[np.integer], unit: str = "", pooled: int = 0
) -> Groups:
    """Code -1 is a missing value. Empty groups are dropped."""
    codes = np.where(codes < 0, len(labels), codes)
    used = np.bincount(codes, minlength=len(labels) + 1) > 0
    names = tuple(name for name, filled in zip([*labels, MISSING], used, strict=True) if filled)
    renumbered = (np.cumsum(used) - 1).astype(np.int16)[codes]
    return Groups(column, names, renumbered, unit, pooled, bool(used[-1]))


def by_value(column: pd.Series, count: Floats | None = None) -> Groups:
    """A group for each value. Numbers with many values are binned, and rare values pooled."""
    import pandas as pd

    name = str(column.name)
    if column.dtype.kind == "M":
        return by_period(column)
    numeric = column.dtype.kind in "iuf"
    if column.dtype.kind == "f":
        column = column.where(np.isfinite(column))
    codes, values = pd.factorize(column, sort=True)
    sizes = np.bincount(codes + 1, count, len(values) + 1)[1:].astype(float)
    if len(values) <= ALL_SHOWN:
        return _groups(name, [_number(v) if numeric else str(v) for v in values], codes)
    if numeric:
        return _binned(name, np.asarray(values, float), sizes, codes)
    commonest = np.argsort(-sizes, kind="stable")[: MOST_VALUES - 1]
    own = np.sort(commonest[sizes[commonest] >= RARE])
    if len(own) == len(values) - 1:  # a pool of one would only hide its name
        own = np.arange(len(values))
    pooled = len(values) - len(own)
    place = np.r_[np.full(len(values), len(own)), -1]
    place[own] = np.arange(len(own))
    labels = [*(str(value) for value in values[own]), f"({pooled:,} rarer values)"]
    return _groups(name, labels, place[codes], pooled=pooled)


def _number(value: float) -> str:
    return formats.plain(value) if value == 0 or 1e-9 < abs(value) < 1e16 else repr(float(value))


def _binned(name: str, values: Floats, sizes: Floats, codes: Indices) -> Groups:
    """Ranges with about as many cases each, and round edges. A common value is never split."""
    upto = np.cumsum(sizes)
    starts: list[int] = [0]
    for left in range(BINS, 1, -1):
        done = upto[starts[-1] - 1] if starts[-1] else 0.0
        start = int(np.searchsorted(upto, done + (upto[-1] - done) / left)) + 1
        if start >= len(values):  # the last value alone fills what is left
            starts += [len(values) - 1] if starts[-1] < len(values) - 1 else []
            break
        starts.append(start)
    marks = [*values[starts].tolist(), float(values[-1])]
    edges = sorted(
        {
            _round(edge, min(edge - below, above - edge) / 8)
            for below, edge, above in zip(marks, marks[1:], marks[2:], strict=False)
        }
    )
    text = [_number(edge) for edge in edges]
    middle = [f"{low} to under {high}" for low, high in pairwise(text)]
    place = np.r_[np.searchsorted(edges, values, "right"), -1]
    return _groups(name, [f"under {text[0]}", *middle, f"{text[-1]} or more"], place[codes])


def _round(value: float, leeway: float) -> float:
    """The shortest decimal within `leeway` of the value."""
    shorter = (float(f"{value:.{digits}g}") for digits in range(1, 17))
    return next((near for near in shorter if abs(near - value) <= leeway), value)


def period_units(dates: pd.Series) -> tuple[list[str], str]:
    """The units that divide these dates into few enough periods, and the one that suits best."""
    if not dates.notna().any():
        raise InputError(f"'{dates.name}' has no date in the rows used. Choose another column.")
    first, last = dates.min(), dates.max()
    days = (last.date() - first.date()).days + 1
    spans = {unit: math.ceil(days / length) for unit, (_, length, _) in _UNITS.items()}
    # A stray date far from the rest adds one period, not all those in between.
    distinct = dates.dropna().dt.tz_localize(None).dt.normalize().drop_duplicates()
    filled = {unit: distinct.dt.to_period(code).nunique() for unit, (code, *_) in _UNITS.items()}
    possible = [unit for unit in _UNITS if filled[unit] <= MOST_PERIODS]
    if not possible:
        raise InputError(
            f"The dates in '{dates.name}' run from {first.year} to {last.year}, which is too long "
            "to follow. Check that this is the right column."
        )
    sizes = filled | {unit: spans[unit] for unit in ("day", "week")}
    return possible, next((u for u in possible if sizes[u] <= _UNITS[u][2]), possible[-1])


def by_period(dates: pd.Series, unit: str | None = None) -> Groups:
    """Calendar periods in order, under names that sort the same way. Weeks start on Monday."""
    import pandas as pd

    possible, usual = period_units(dates)
    unit = unit if unit in possible else usual
    day_codes, days = pd.factorize(dates.dt.tz_localize(None).dt.normalize())
    codes, periods = pd.factorize(days.to_period(_UNITS[unit][0]), sort=True)
    labels = [str(period).partition("/")[0].replace("Q", " Q") for period in periods]
    return _groups(str(dates.name), labels, np.r_[codes, -1][day_codes], unit)
