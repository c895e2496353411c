"""Which rows are not independent of each other: those of one day, and those of one customer."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from metrics_core.lazy import remembered
from metrics_core.predictions import Predictions

if TYPE_CHECKING:
    import pandas as pd

# Beyond this many, clusters are merged. A union of independent clusters is still a cluster, and
# this many measure a variance to about 2%.
MOST_CLUSTERS = 4096


@dataclass(frozen=True, eq=False)
class Clustering:
    """The rows divided by one column."""

    column: str
    codes: NDArray[np.int16]  # for each row: from 0 to `size` - 1, or `size` if it has no value
    size: int
    distinct: int  # the column's days or ids, which is `size` unless some were merged
    is_time: bool  # the codes are days, in order

    def take(self, rows: Any) -> Clustering:
        return replace(self, codes=self.codes[rows])


Clusterings = tuple[Clustering, ...]


def day_codes(dates: pd.Series) -> tuple[NDArray[np.intp], NDArray[np.datetime64]]:
    """Each row's position among the distinct days (-1 for no date), and those days in order."""
    days = dates.dt.tz_localize(None).to_numpy().astype("datetime64[D]")
    dated = ~np.isnat(days)
    if not dated.any():
        return np.full(len(days), -1), days[:0]
    numbers = days.view(np.int64)
    first = numbers.min(where=dated, initial=numbers.max())
    offsets = np.where(dated, numbers - (first - 1), 0)
    occurs = np.bincount(offsets)[1:] > 0
    positions = np.r_[0, np.cumsum(occurs)] - 1
    return positions[offsets], (np.flatnonzero(occurs) + first).astype("datetime64[D]")


def days_of(predictions: Predictions) -> tuple[NDArray[np.intp], NDArray[np.datetime64]]:
    """`day_codes` of the date column."""
    return remembered(predictions, _days)


def _days(predictions: Predictions) -> tuple[NDArray[np.intp], NDArray[np.datetime64]]:
    return day_codes(predictions.kept[predictions.columns["date"]])


def _clustering(column: str, codes: Any, merged: Any, is_time: bool) -> Clustering:
    """`merged` gives the cluster of each distinct value, and `codes` the value of each row."""
    size = int(merged.max(initial=-1)) + 1
    return Clustering(
        column, np.r_[merged, size].astype(np.int16)[codes], size, len(merged), is_time
    )


def _by_day(predictions: Predictions) -> Clustering:
    codes, days = days_of(predictions)
    merged = np.arange(len(days)) * min(len(days), MOST_CLUSTERS) // max(1, len(days))
    return _clustering(predictions.columns["date"], codes, merged, is_time=True)


def _by_group(predictions: Predictions) -> Clustering:
    import pandas as pd

    column = predictions.columns["group"]
    codes, ids = predictions.kept[column].factorize()
    # Numbered by a hash of the id, so that the order of the rows changes nothing.
    hashes = pd.util.hash_array(np.asarray(ids), categorize=False)
    ranks = np.argsort(np.argsort(hashes))
    return _clustering(column, codes, ranks % MOST_CLUSTERS, is_time=False)


def _clusterings(predictions: Predictions) -> Clusterings:
    makers = {"date": _by_day, "group": _by_group}
    found = (make(predictions) for role, make in makers.items() if predictions.columns.get(role))
    return tuple(clustering for clustering in found if clustering.size)


def clusterings_of(predictions: Predictions) -> Clusterings:
    """By the date column and by the group column, where the file has them."""
    return remembered(predictions, _clusterings)
