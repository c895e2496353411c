"""Errors reduced to a size that can be drawn, however many rows there are."""

from dataclasses import dataclass

import numpy as np

from metrics_core.analysis.ranking.ordering import Indices
from metrics_core.analysis.ranking.pooled import FEWEST
from metrics_core.analysis.residuals.errors import Errors
from metrics_core.predictions import Floats

_CELLS = 110
_BARS = 40
_MOST_RUNS = 1000


@dataclass(frozen=True, eq=False)
class Cloud:
    """One dot for each occupied cell of a grid, at the mean of its cases. No outlier is lost."""

    actual: Floats
    predicted: Floats
    cases: Floats


@dataclass(frozen=True, eq=False)
class Spread:
    """The share of the cases in each range of error, and beyond the ends."""

    edges: Floats
    shares: Floats
    below: float
    above: float


def _cell(values: Floats) -> Indices:
    low, width = values.min(), np.ptp(values) or 1.0
    return np.minimum((values - low) / width * _CELLS, _CELLS - 1).astype(np.intp)


def cloud(errors: Errors) -> Cloud:
    cells = _cell(errors.actual) * _CELLS + _cell(errors.predicted)
    mass, actual, predicted = (
        errors.cases.sums(values, cells, _CELLS**2)
        for values in (1.0, errors.actual, errors.predicted)
    )
    used = mass > 0
    return Cloud(actual[used] / mass[used], predicted[used] / mass[used], mass[used])


def pooled_cloud(errors: Errors) -> Cloud:
    """A dot for each run of `FEWEST` rows or more in the order of their predictions."""
    rows = len(errors.predicted)
    runs = min(_MOST_RUNS, rows // FEWEST) or 1
    run_of = np.empty(rows, np.intp)
    run_of[np.argsort(errors.predicted, kind="stable")] = np.arange(rows) * runs // rows
    mass, actual, predicted = (
        errors.cases.sums(values, run_of, runs) for values in (1.0, errors.actual, errors.predicted)
    )
    return Cloud(actual / mass, predicted / mass, mass)


def spread(errors: Errors) -> Spread:
    """Bars of a round width, with an edge at zero. Far outliers would squash them into one."""
    first, third = (-errors.shortfalls.quantile(share) for share in (0.75, 0.25))
    fence = 4 * (third - first) or np.inf
    low, high = max(first - fence, errors.values.min()), min(third + fence, errors.values.max())
    rough = max(high - low, 1e-9 * abs(high)) / _BARS or 1.0
    power = 10.0 ** np.floor(np.log10(rough))
    width = next(step * power for step in (1, 2, 5, 10) if step * power >= rough * 0.8)
    edges = np.arange(np.floor(low / width), np.floor(high / width) + 2) * width
    bars = np.searchsorted(edges, errors.values, "right")
    shares = errors.cases.sums(1.0, bars, len(edges) + 1) / errors.cases.sum()
    return Spread(edges, shares[1:-1], float(shares[0]), float(shares[-1]))
