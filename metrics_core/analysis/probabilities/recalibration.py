"""How much recalibrating would help. A diagnosis only: rules always use the file's own score."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from metrics_core.analysis.probabilities.calibration import losses, probabilities
from metrics_core.analysis.ranking.side import Side
from metrics_core.analysis.ranking.sweep import Sweep, sweep_of
from metrics_core.analysis.uncertainty.cross_validation import (
    Folds,
    folds_by_class,
    has_enough,
)
from metrics_core.predictions import Floats, Predictions

_FOLDS = 5  # each is two of the usual ten
_RANKS = 8192  # a class with more than twice as many rows is cut at about so many
_LOG_ODDS = np.arange(-21, 21, 0.01)


@dataclass(frozen=True)
class Recalibrated:
    method: str
    brier: float
    log_loss: float


def _sigmoid(p: Floats, y: Floats, weight: Floats, new: Floats) -> Floats:
    from scipy.special import logit
    from sklearn.linear_model import LogisticRegression

    known, unknown = (logit(np.clip(values, 1e-9, 1 - 1e-9))[:, None] for values in (p, new))
    # Heavier cases weaken the penalty as C=100 would; scikit-learn is retiring that argument.
    model = LogisticRegression().fit(known, y, sample_weight=100 * weight)
    return model.predict_proba(unknown)[:, 1]


def _isotonic(p: Floats, y: Floats, weight: Floats, new: Floats) -> Floats:
    from sklearn.isotonic import IsotonicRegression

    # Never quite 0 or 1, since one held-out error would then dominate the log loss.
    margin = 0.5 / weight.sum()
    model = IsotonicRegression(y_min=margin, y_max=1 - margin, out_of_bounds="clip")
    return model.fit(p, y, sample_weight=weight).predict(new)


def _edges(sweep: Sweep) -> Floats:
    """The keys that begin the cells. In a small file each distinct score has a cell to itself.

    In a large one, a cell holds at most 1/8192 of either class, ties apart, and 1% of the odds.
    """
    sides, grid = (sweep.positive, sweep.negative), 1 / (1 + np.exp(_LOG_ODDS))
    ranks = [side.keys[:: max(1, len(side) // _RANKS)] for side in sides]
    return np.unique(np.concatenate([*ranks, 1 - grid if sweep.lower_is_positive else -grid]))


def _pooled(sweep: Sweep, side: Side, edges: Floats, folds: Folds) -> tuple[Floats, Floats]:
    """One class's mass by cell and fold, and its sum of probabilities by cell."""
    sizes = np.diff(np.searchsorted(side.keys, edges), append=len(side))
    cell = np.repeat(np.arange(len(edges)), sizes)
    sums: Any = np.bincount(cell, side.weighted(probabilities(sweep, side)), len(edges))
    cell *= _FOLDS
    cell += folds % _FOLDS
    mass = np.bincount(cell, side.mass, len(edges) * _FOLDS)
    return mass.reshape(-1, _FOLDS).astype(float), sums


def recalibrated(predictions: Predictions) -> list[Recalibrated]:
    """Each method's losses on cases that it was not fitted to."""
    sweep = sweep_of(predictions)
    if not has_enough(sweep):
        return []
    edges, (divided, folds) = _edges(sweep), folds_by_class(predictions)
    hits, of_hits = _pooled(sweep, divided.positive, edges, folds[0])
    misses, of_misses = _pooled(sweep, divided.negative, edges, folds[1])
    mass = (hits + misses).sum(axis=1)
    used = mass > 0
    p = np.tile((of_hits + of_misses)[used] / mass[used], 2)
    y = np.repeat([1.0, 0.0], used.sum())
    weights = np.concatenate([hits[used], misses[used]])
    weights *= (sweep.positive.cases + sweep.negative.cases) / weights.sum()

    results = []
    for method, fit in (("Sigmoid (Platt)", _sigmoid), ("Isotonic", _isotonic)):
        totals = np.zeros(2)
        for fold in range(_FOLDS):
            held_out, rest = weights[:, fold], np.delete(weights, fold, axis=1).sum(axis=1)
            test, train = held_out > 0, rest > 0
            if not test.any() or len(set(y[train])) < 2:  # one cluster holds a whole class
                return []
            fitted = fit(p[train], y[train], rest[train], p[test])
            right = np.where(y[test] == 1, fitted, 1 - fitted)
            totals += [(loss * held_out[test]).sum() for loss in losses(right, True)]
        results.append(Recalibrated(method, *(totals / weights.sum()).tolist()))
    return results
