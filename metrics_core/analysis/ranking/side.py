"""The rows of one class, sorted from the first that is flagged to the last."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from metrics_core.analysis.clusters import Clusterings
from metrics_core.analysis.ranking.ordering import (
    Indices,
    canonical_order,
    canonical_pairs,
    chosen,
    running,
)
from metrics_core.lazy import lazy, remembered
from metrics_core.measures import CASES
from metrics_core.predictions import Floats


class Side:
    """One class. Its keys are the scores, turned so that a row is flagged when `key <= cut`.

    Any threshold flags the first so many rows, so each total is one look-up in a running sum.
    Columns are sorted and summed only when asked for: most costs never need the negatives' amounts.
    """

    def __init__(
        self,
        member: NDArray[np.bool_],
        scores: Floats,
        lower_is_positive: bool,
        columns: dict[str, Floats],  # weight, count and measures. Their order breaks ties
        clusterings: Clusterings = (),
    ) -> None:
        self._clusterings = clusterings
        self._member = member
        self._scores = scores
        self._lower = lower_is_positive
        self._columns = columns
        self.uniform = "weight" not in columns and "count" not in columns
        if clusterings:  # their variances will need each row's place
            self._order, self.keys = self._sort()
        elif self.uniform:
            self.keys = self._unsorted_keys()
            self.keys.sort()
        elif len(columns) == 1:
            self.keys, self._only_column = self._sort_pairs()
        else:
            self._order, self.keys = self._sort()

    def __len__(self) -> int:
        return len(self.keys)

    def _unsorted_keys(self) -> Floats:
        keys = chosen(self._scores, self._member)
        return np.add(keys, 0.0, out=keys) if self._lower else np.subtract(0.0, keys, out=keys)

    def release_inputs(self) -> None:
        """For a class with no other column, whose keys are then all that it will need."""
        del self._member, self._scores

    def _sort(self) -> tuple[Indices, Floats]:
        tie_breaks = [chosen(column, self._member) for column in self._columns.values()]
        return canonical_order(self._unsorted_keys(), tie_breaks)

    def _sort_pairs(self) -> tuple[Floats, Floats]:
        (column,) = self._columns.values()
        return canonical_pairs(self._unsorted_keys(), chosen(column, self._member))

    @lazy
    def _only_column(self) -> Floats:
        return self._sort_pairs()[1]

    @lazy
    def _order(self) -> Indices:
        return self._sort()[0]

    @lazy
    def positions(self) -> Indices:
        """Where in the file each row is, in the order of `keys`."""
        return np.flatnonzero(self._member).take(self._order)

    @lazy
    def clusterings(self) -> Clusterings:
        """In the order of `keys`."""
        return tuple(clustering.take(self.positions) for clustering in self._clusterings)

    def column(self, name: str) -> Floats:
        """A measure, the counts or the weights, in the order of `keys`."""
        if len(self._columns) == 1 and not self._clusterings:
            return self._only_column
        return remembered(self, _sorted, name)

    @property
    def count(self) -> Floats | None:
        return self.column("count") if "count" in self._columns else None

    @property
    def weight(self) -> Floats | None:
        return self.column("weight") if "weight" in self._columns else None

    @lazy
    def mass(self) -> Floats | None:
        """What each row adds to a total. None where that is 1."""
        if self.count is None or self.weight is None:
            return self.weight if self.count is None else self.count
        return self.count * self.weight

    def weighted(self, values: Floats) -> Floats:
        return values if self.mass is None else values * self.mass

    def sum(self, values: Floats) -> float:
        """The total of a value for each row, honouring counts and weights."""
        return float(self.weighted(values).sum())

    @lazy
    def cases(self) -> int:
        """How much evidence there is: counts add to it, weights do not."""
        return len(self) if self.count is None else int(self.count.sum())

    @lazy
    def total(self) -> float:
        return float(self.mass_upto(len(self)))

    @lazy
    def _mass_sums(self) -> Floats | None:
        return None if self.mass is None else running(self.mass)

    @lazy
    def _square_sums(self) -> Floats | None:
        return self._mass_sums if self.weight is None else running(self.weighted(self.weight))

    # Each of these takes a number of rows, or an array of them.

    def mass_upto(self, rows: Any) -> Any:
        return rows * 1.0 if self._mass_sums is None else self._mass_sums[rows]

    def cases_upto(self, rows: Any) -> Any:
        return rows if self.count is None else remembered(self, _counts)[rows]

    def squares_upto(self, rows: Any) -> Any:
        """The sum of each case's squared weight, from which the sampling error follows."""
        return rows * 1.0 if self._square_sums is None else self._square_sums[rows]

    def upto(self, measure: str, rows: Any) -> Any:
        return self.mass_upto(rows) if measure == CASES else remembered(self, _sums, measure)[rows]

    def size_upto(self, measure: str, rows: Any) -> Any:
        """As `upto`, with refunds counted upwards too, so that it never falls."""
        return self.mass_upto(rows) if measure == CASES else remembered(self, _sizes, measure)[rows]


class SideSubset:
    """Some rows of a class, such as a training set, with the look-ups that a search needs.

    Rows are still numbered as in the whole class, so nothing has to be sorted again.
    """

    def __init__(self, side: Side, member: NDArray[np.bool_]) -> None:
        self._side = side
        self._rows = np.flatnonzero(member[side.positions])
        self._sums: dict[str, Floats] = {}
        self.keys = side.keys
        self.total = float(self.upto(CASES, len(side)))

    def __len__(self) -> int:
        return len(self._side)

    def _weighted_upto(self, column: str | None, rows: Any) -> Any:
        side, taken = self._side, np.searchsorted(self._rows, rows)
        if column is None and side.mass is None:
            return taken * 1.0
        if (key := column or CASES) not in self._sums:
            values = 1.0 if column is None else side.column(column)[self._rows]
            mass = 1.0 if side.mass is None else side.mass[self._rows]
            self._sums[key] = running(np.multiply(values, mass))
        return self._sums[key][taken]

    def upto(self, measure: str, rows: Any) -> Any:
        return self._weighted_upto(None if measure == CASES else measure, rows)

    def squares_upto(self, rows: Any) -> Any:
        return self._weighted_upto(None if self._side.weight is None else "weight", rows)

    def size_upto(self, measure: str, rows: Any) -> Any:
        return self._side.size_upto(measure, rows)  # of the whole class, which still bounds it


def _sorted(side: Side, name: str) -> Floats:
    return side._columns[name].take(side.positions)


def _counts(side: Side) -> Floats:
    return running(side.column("count"))


def _sums(side: Side, measure: str) -> Floats:
    return running(side.weighted(side.column(measure)))


def _sizes(side: Side, measure: str) -> Floats:
    if ((values := side.column(measure)) >= 0).all():
        return remembered(side, _sums, measure)
    return running(side.weighted(np.abs(values)))
