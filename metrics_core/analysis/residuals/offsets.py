"""What errors cost when too low and too high differ, and the cheapest amount to add."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from metrics_core.analysis.ranking.ordering import running
from metrics_core.analysis.residuals.errors import Errors
from metrics_core.analysis.uncertainty.cross_validation import (
    Fit,
    Mask,
    Predict,
    cross_val_predict,
    cross_validation,
    fold_clustering,
)
from metrics_core.predictions import Floats, Predictions
from metrics_core.scenario import Cost


@dataclass(frozen=True)
class UnitCosts:
    """The cost of each unit by which a prediction is too low, and too high."""

    under: float
    over: float

    @classmethod
    def of(cls, costs: Iterable[Cost]) -> UnitCosts:
        lines = list(costs)
        return cls(*(sum(c.each for c in lines if c.on == on) for on in ("under", "over")))

    def __bool__(self) -> bool:
        return bool(self.under or self.over)

    @property
    def level(self) -> float:
        """At the cheapest adjustment, this share of the predictions is high enough."""
        return self.under / (self.under + self.over)

    def each(self, errors: Floats) -> Floats:
        return np.maximum(errors * self.over, errors * -self.under)


def best_offset(errors: Errors, costs: UnitCosts) -> float:
    """Among equally cheap adjustments, the smallest."""
    low, high = errors.shortfalls.span(costs.level)
    # Where one direction is free, going further that way costs no more.
    return (
        float(np.clip(0.0, low if costs.under else -np.inf, high if costs.over else np.inf)) + 0.0
    )


def fit_offset(costs: UnitCosts) -> Fit:
    """The cheapest adjustment, as a rule that gives adjusted forecasts."""

    def fit(predictions: Predictions, train: Mask) -> Predict:
        offset = best_offset(Errors(predictions.take(np.flatnonzero(train))), costs)
        return lambda test_idx: predictions.model.values[test_idx] + offset

    return fit


def held_out_costs(predictions: Predictions, errors: Errors, costs: UnitCosts) -> Floats:
    """Each row's cost under an adjustment that was chosen without it, and without its cluster."""
    if fold_clustering(predictions) is None:
        return _leave_one_out(errors, costs)
    repeats = cross_val_predict(fit_offset(costs), cross_validation(predictions))
    return np.mean([costs.each(adjusted - predictions.actual) for adjusted in repeats], axis=0)


def _leave_one_out(errors: Errors, costs: UnitCosts) -> Floats:
    """Exact, since leaving out one case moves a quantile to a neighbouring value at most."""
    ranked, weight = errors.shortfalls, errors.cases.weight
    own: Any = 1.0 if weight is None else weight[ranked.order]
    needed = costs.level * (ranked.total - own)
    below, above = ranked.reaching(needed), ranked.reaching(needed + own)
    offsets = ranked.values[np.where(ranked.values[below] < ranked.values, below, above)]
    each = np.empty(len(offsets))
    each[ranked.order] = costs.each(offsets - ranked.values)
    return each


def units_off(errors: Errors, offsets: Floats) -> tuple[Floats, Floats]:
    """After each adjustment, the units by which predictions are too low, and too high, in all."""
    ranked = errors.shortfalls
    covered = np.searchsorted(ranked.values, offsets)
    mass = np.r_[0.0, ranked.upto][covered]
    sums = running(ranked.values * np.diff(ranked.upto, prepend=0.0))
    lacking = sums[-1] - sums[covered] - offsets * (ranked.total - mass)
    return lacking, offsets * mass - sums[covered]


def cost_curve(errors: Errors, costs: UnitCosts, points: int = 120) -> tuple[Floats, Floats]:
    """The total cost at adjustments on both sides of none and of the best."""
    best = best_offset(errors, costs)
    margin = max(abs(best) * 0.6, errors.fit.median_error or errors.fit.mae) or 1.0
    grid = np.linspace(min(0.0, best) - margin, max(0.0, best) + margin, points)
    offsets = np.unique(np.r_[grid, 0.0, best])
    lacking, surplus = units_off(errors, offsets)
    return offsets, costs.over * surplus + costs.under * lacking
