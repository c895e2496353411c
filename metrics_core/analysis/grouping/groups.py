"""Dividing rows by a column: its values, ranges of a number, or periods. All tasks use this."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from metrics_core import formats
from metrics_core.analysis.clusters import day_codes
from metrics_core.analysis.ranking.ordering import Indices
from metrics_core.errors import InputError
from metrics_core.lazy import lazy
from metrics_core.predictions import Floats

if TYPE_CHECKING:
    import pandas as pd

ALL_SHOWN = 12  # so few values are neither pooled nor binned
MOST_VALUES = 30
MOST_GROUPS = 200
RARE = 20  # cases
BINS = 5
MOST_PERIODS = 160
MISSING = "(missing)"
_CODE_NAME = re.compile(
    r"(?:.* )?(?:id|code|key|no|nr|number|store|shop|branch|site|region|district|zip|zipcode"
    r"|postcode|sku|product|category|type|dept|department|agent|team|merchant|mcc|cluster|segment)"
)

# unit: (pandas frequency, the most for it to be chosen unasked)
_UNITS = {
    "day": ("D", 14),
    "week": ("W", 14),
    "month": ("M", 60),
    "quarter": ("Q", 60),
    "year": ("Y", MOST_PERIODS),
}


@dataclass(frozen=True, eq=False)
class Groups:
    """Each row's group. No group is empty."""

    column: str
    labels: tuple[str, ...]
    codes: NDArray[np.int16]
    unit: str = ""  # for periods: week, month...
    units: tuple[str, ...] = ()  # and all those that give few enough periods
    pooled: int = 0  # how many rare values share a group
    has_missing: bool = False  # the last group is then the rows with no value

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def dated(self) -> int:
        """The number of periods, without the group of the rows that have no date."""
        return len(self) - 1 if self.has_missing else len(self)

    @lazy
    def rows(self) -> list[Indices]:
        """The positions of each group's rows."""
        order = np.argsort(self.codes, kind="stable")
        return np.split(order, np.cumsum(np.bincount(self.codes))[:-1])


def _groups(column: str, labels: list[str], codes: NDArray[np.integer]) -> Groups:
    """Code -1 is a missing value. Empty groups are dropped."""
    codes = np.where(codes < 0, len(labels), codes)
    used = np.bincount(codes, minlength=len(labels) + 1) > 0
    names = tuple(name for name, filled in zip([*labels, MISSING], used, strict=True) if filled)
    renumbered = (np.cumsum(used) - 1).astype(np.int16)[codes]
    return Groups(column, names, renumbered, has_missing=bool(used[-1]))


def _names_codes(name: str) -> bool:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())
    return "per" not in words and _CODE_NAME.fullmatch(" ".join(words)) is not None


def by_value(column: pd.Series, count: Floats | None = None, *, quantity: bool = False) -> Groups:
    """A group for each value. Quantities with many values are binned, and rare values pooled."""
    import pandas as pd

    name = str(column.name)
    if column.dtype.kind == "M":
        return by_period(column)
    numeric = column.dtype.kind in "iuf"
    if column.dtype.kind == "f":
        column = column.where(np.isfinite(column))
    codes, values = pd.factorize(column, sort=True)
    sizes = np.bincount(codes + 1, count, len(values) + 1)[1:].astype(float)
    write = _whole if numeric and _names_codes(name) else _number if numeric else str
    whole = numeric and not quantity and not (np.asarray(values, float) % 1).any()
    if len(values) <= (MOST_VALUES if whole else ALL_SHOWN):
        return _groups(name, [write(value) for value in values], codes)
    if numeric and not (whole and _names_codes(name)):
        return _binned(name, np.asarray(values, float), sizes, codes)
    commonest = np.argsort(-sizes, kind="stable")[: MOST_GROUPS - 1]
    own = np.sort(commonest[sizes[commonest] >= RARE])
    if len(own) == len(values) - 1:  # a pool of one would only hide its name
        own = np.arange(len(values))
    pooled = len(values) - len(own)
    place = np.r_[np.full(len(values), len(own)), -1]
    place[own] = np.arange(len(own))
    labels = [*(write(value) for value in values[own]), f"({pooled:,} other values)"]
    return replace(_groups(name, labels, place[codes]), pooled=pooled)


def _whole(value: float) -> str:
    """A code is written without thousands separators."""
    return _number(value) if value % 1 else str(int(value))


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


def _units(days: pd.DatetimeIndex, name: str) -> tuple[list[str], str]:
    """The units that divide these dates into few enough periods, and the one that suits best."""
    if not len(days):
        raise InputError(f"'{name}' has no date in the rows used. Choose another column.")
    # A stray date far from the rest adds one period, not all those in between.
    filled = {unit: days.to_period(code).nunique() for unit, (code, _) in _UNITS.items()}
    possible = [unit for unit in _UNITS if filled[unit] <= MOST_PERIODS]
    if not possible:
        raise InputError(
            f"The dates in '{name}' fall in {filled['year']:,} different years, too many "
            "to follow. Check that this is the right column."
        )
    usual = next((u for u in possible if filled[u] <= _UNITS[u][1]), possible[-1])
    # Monthly figures are often dated by one day each: call those periods months.
    same = [unit for unit in possible[:3] if filled[unit] == filled[usual] > 1]
    return possible, same[-1] if usual in same else usual


def by_period(dates: pd.Series, unit: str | None = None) -> Groups:
    """Calendar periods in order, under names that sort the same way. Weeks start on Monday."""
    import pandas as pd

    positions, distinct = day_codes(dates)
    days = pd.DatetimeIndex(distinct.astype("datetime64[s]"))
    possible, usual = _units(days, str(dates.name))
    unit = unit if unit in possible else usual
    codes, periods = pd.factorize(days.to_period(_UNITS[unit][0]), sort=True)
    labels = [str(period).partition("/")[0].replace("Q", " Q") for period in periods]
    groups = _groups(str(dates.name), labels, np.r_[codes, -1][positions])
    return replace(groups, unit=unit, units=tuple(possible))
