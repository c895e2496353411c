"""How far off predicted numbers are. An error is the prediction minus the actual value."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from metrics_core.analysis.metrics import divide
from metrics_core.analysis.ranking.ordering import Indices, canonical_order
from metrics_core.analysis.uncertainty.sample import Sample
from metrics_core.lazy import lazy
from metrics_core.predictions import Floats, Predictions

WORST = 20
_NEARLY_ZERO = 1e-150  # dividing by less would overflow


class Ranked:
    """Values in order, with the mass at or below each."""

    def __init__(self, values: Floats, cases: Sample) -> None:
        sizes = [column for column in (cases.weight, cases.count) if column is not None]
        self.order, self.values = canonical_order(values, sizes)
        self.upto = np.cumsum(cases.mass[self.order])
        self.total = float(self.upto[-1])

    def reaching(self, mass: Any, leniency: float) -> Any:
        """The position of the first value with this much mass at or below it."""
        found = np.searchsorted(self.upto, mass + leniency * self.total)
        return np.minimum(found, len(self.upto) - 1)

    def span(self, share: float) -> tuple[float, float]:
        """The least and the greatest value that divides the mass at this share."""
        low, high = (self.values[self.reaching(share * self.total, e)] for e in (-1e-12, 1e-12))
        return float(low), float(high)

    def quantile(self, share: float) -> float:
        return sum(self.span(share)) / 2


@dataclass(frozen=True)
class Fit:
    """The measures of one set of predictions. What is undefined is None."""

    mae: float
    rmse: float
    mape: float | None
    r2: float | None
    bias: float
    median_error: float  # of the sizes of the errors
    wape: float | None
    mape_nonzero: float | None  # for the cases whose actual value is not zero
    zero_actuals: int


def fit(actual: Floats, predicted: Floats | float, cases: Sample) -> Fit:
    error = predicted - actual
    size, scale, mass = np.abs(error), np.abs(actual), cases.sum()
    absolute, squared = cases.sum(size), cases.sum(error * error)
    spread = cases.sum((actual - cases.sum(actual) / mass) ** 2)
    nonzero = scale > _NEARLY_ZERO
    relative = np.divide(size, scale, out=np.zeros(len(size)), where=nonzero)
    mape = divide(cases.sum(relative), cases.sum(nonzero))
    return Fit(
        mae=absolute / mass,
        rmse=math.sqrt(squared / mass),
        mape=mape if nonzero.all() else None,
        r2=1 - squared / spread if spread and actual.min() < actual.max() else None,
        bias=cases.sum(error) / mass,
        median_error=Ranked(size, cases).quantile(0.5),
        wape=divide(absolute, cases.sum(scale)),
        mape_nonzero=mape,
        zero_actuals=int(cases.counts[~nonzero].sum()),
    )


def baselines(predictions: Predictions) -> tuple[Fit, Fit]:
    """Always predicting the median, which is best for MAE, and the mean, which is best for RMSE."""
    actual, cases = predictions.actual, Sample.of(predictions)
    median, mean = Ranked(actual, cases).quantile(0.5), cases.sum(actual) / cases.sum()
    return fit(actual, median, cases), fit(actual, mean, cases)


@dataclass(frozen=True, eq=False)
class Worst:
    """The cases that add most to the squared error, and the measures without them."""

    cases: int
    positions: Indices
    shares: Floats  # of the squared error, for each row
    without: Fit | None

    @property
    def share(self) -> float:
        return min(1.0, float(self.shares.sum()))


class Errors:
    """One model's errors."""

    def __init__(self, predictions: Predictions) -> None:
        self.actual: Floats = predictions.actual
        self.predicted: Floats = predictions.model.values
        self.cases = Sample.of(predictions)
        self.values = self.predicted - self.actual

    @lazy
    def fit(self) -> Fit:
        return fit(self.actual, self.predicted, self.cases)

    @lazy
    def shortfalls(self) -> Ranked:
        """What would have to be added to each prediction to make it right."""
        return Ranked(-self.values, self.cases)

    @lazy
    def worst(self) -> Worst | None:
        """The worst twenty cases, or the worst twentieth of a small file."""
        return self._worst(min(WORST, max(1, int(self.cases.counts.sum()) // 20)))

    @lazy
    def worst_thousandth(self) -> Worst | None:
        size = int(self.cases.counts.sum()) // 1000
        return self._worst(size) if size > WORST else None

    def _worst(self, size: int) -> Worst | None:
        counts, weight = self.cases.counts, self.cases.weight
        squared = self.cases.sum(self.values**2)
        if not squared:
            return None
        each = self.values**2 if weight is None else self.values**2 * weight
        kth = max(0, len(each) - size)
        rows = np.flatnonzero((each >= np.partition(each, kth)[kth]) & (each > 0))
        rows = rows[np.lexsort((self.predicted[rows], self.actual[rows], -each[rows]))]
        # A counted row gives only as many cases as there is room for.
        taken = np.diff(np.minimum(np.cumsum(counts[rows]), size), prepend=0.0)
        rows, taken = rows[taken > 0], taken[taken > 0]
        left = counts.copy()
        left[rows] -= taken
        rest = np.flatnonzero(left)
        others = Sample(len(rest), left, weight).take(rest)
        without = fit(self.actual[rest], self.predicted[rest], others) if len(rest) else None
        return Worst(int(taken.sum()), rows, each[rows] * taken / squared, without)
