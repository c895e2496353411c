"""The cheapest buffer of each kind, what it saves on new cases, and which kind to recommend.

A row is covered once the buffer's value reaches its shortfall over its size. Below that point its
cost falls by size × under for each unit of the value, and above it rises by size × over. So the
total is least at a weighted quantile of those points.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from metrics_core.analysis.ranking.ordering import Indices, canonical_order
from metrics_core.analysis.residuals.unit_costs import UnitCosts
from metrics_core.analysis.uncertainty.cross_validation import (
    Fit,
    Mask,
    Predict,
    cross_val_predict,
    cross_validation,
    fold_clustering,
)
from metrics_core.analysis.uncertainty.sample import Sample
from metrics_core.analysis.uncertainty.significance import paired_gain
from metrics_core.lazy import remembered
from metrics_core.measures import measure_of
from metrics_core.policy import Buffer, Score
from metrics_core.policy.buffer import BufferKind, sizes_of
from metrics_core.predictions import Floats, Predictions

_NEARLY_ZERO = 1e-60  # a smaller size gets no buffer to speak of, and dividing by it could overflow
# One fitted number is optimistic by about one case's cost, which among so many is negligible.
_NEGLIGIBLE_FROM = 100_000


@dataclass(frozen=True, eq=False)
class Breakpoints:
    """The value that just covers each row that has a size, in ascending order."""

    rows: Indices
    values: Floats
    weights: Floats  # each row's size times its count and weight

    def quantiles(self, shares: Any) -> Floats:
        if not len(self.values):
            return np.zeros(np.shape(shares))
        upto = np.cumsum(self.weights)
        return self.values[np.searchsorted(upto, np.multiply(shares, upto[-1]))]


def breakpoints(predictions: Predictions, kind: BufferKind) -> Breakpoints:
    forecasts = predictions.model.values
    sizes = sizes_of(kind, forecasts)
    rows = np.flatnonzero(sizes > _NEARLY_ZERO)
    weights = (sizes if predictions.mass is None else sizes * predictions.mass)[rows]
    order, values = canonical_order((predictions.actual - forecasts)[rows] / sizes[rows], [])
    return Breakpoints(rows[order], values, weights[order])


class _Search:
    """One kind's breakpoints with their slopes, to fit on any subset of the rows."""

    def __init__(self, predictions: Predictions, kind: BufferKind, costs: UnitCosts) -> None:
        self.predictions, self.points = predictions, remembered(predictions, breakpoints, kind)
        under, over = (
            self.points.weights * (own[self.points.rows] if np.ndim(own) else own)
            for own in costs.for_rows(predictions)
        )
        self.falling, self.turning = under, under + over

    def cheapest(self, train: Mask | None = None) -> float:
        """Among equally cheap values, the one nearest to zero."""
        used = self.turning > 0
        if train is not None:
            used &= train[self.points.rows]
        if not used.any():
            return 0.0
        # The slope before the first breakpoint, and then after each.
        slopes = np.r_[0.0, np.cumsum(self.turning[used])] - self.falling[used].sum()
        tolerance = 1e-12 * (slopes[-1] - slopes[0])
        ends = np.r_[-np.inf, self.points.values[used], np.inf]
        low, high = ends[np.searchsorted(slopes, [-tolerance, tolerance])]
        # Rounding drops what subtraction added, as in 12.099999999999994.
        return float(f"{np.clip(0.0, low, high):.12g}") + 0.0


def no_buffer(predictions: Predictions) -> Buffer:
    stops_at_zero = bool(predictions.actual.min() >= 0)
    return Buffer(Score.of(predictions), "flat", 0.0, stops_at_zero)


def cheapest_buffer(predictions: Predictions, kind: BufferKind, costs: UnitCosts) -> Buffer:
    value = _Search(predictions, kind, costs).cheapest()
    return replace(no_buffer(predictions), kind=kind, value=value)


def fit_buffer(like: Buffer, costs: UnitCosts) -> Fit:
    """The cheapest buffer of one kind, as a rule that gives buffered forecasts."""
    searches: dict[Predictions, _Search] = {}

    def fit(predictions: Predictions, train: Mask) -> Predict:
        if predictions not in searches:
            searches[predictions] = _Search(predictions, like.kind, costs)
        buffer = replace(like, value=searches[predictions].cheapest(train))
        return lambda test_idx: buffer.buffered(predictions.model.values[test_idx])

    return fit


def _optimism_is_negligible(predictions: Predictions) -> bool:
    return (
        predictions.cases >= _NEGLIGIBLE_FROM
        and fold_clustering(predictions) is None
        and Sample.of(predictions).totals(1.0).effective_size >= _NEGLIGIBLE_FROM
    )


class HeldOut:
    """Prices buffers on rows that they were not fitted to, nor to those rows' clusters."""

    def __init__(self, predictions: Predictions, costs: UnitCosts) -> None:
        self._costs, self._cv = costs, None
        if not _optimism_is_negligible(predictions):
            self._cv = cross_validation(predictions, map(measure_of, costs.columns))
        self.rows = self._cv.predictions if self._cv else predictions
        self.sample = Sample.of(self.rows)

    def costs(self, buffer: Buffer, *, refit: bool, model: int = 0) -> Floats:
        """For each of `rows`. `model` is a position among the file's, which share the folds."""
        rows = replace(self.rows, models=(self.rows.models[model],)) if model else self.rows
        if not (refit and self._cv):
            return self._costs.each(rows, buffer.buffered(rows.model.values))
        cv = replace(self._cv, predictions=rows)
        repeats = cross_val_predict(fit_buffer(buffer, self._costs), cv)
        return np.mean([self._costs.each(rows, forecasts) for forecasts in repeats], axis=0)


def simplest(sample: Sample, held_out: Sequence[Floats]) -> int:
    """The position of the first kind that the cheapest one does not clearly beat."""
    best = min(held_out, key=sample.sum)
    gains = (paired_gain(sample, own - best) for own in held_out)
    return next(n for n, gain in enumerate(gains) if gain is None or gain.interval[0] <= 0)
