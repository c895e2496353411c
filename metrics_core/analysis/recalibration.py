"""How much recalibrating would help. A diagnosis only: rules always use the file's own score."""

from dataclasses import dataclass

import numpy as np

from metrics_core.analysis.calibration import losses, probabilities
from metrics_core.analysis.expected import FEWEST_CASES
from metrics_core.analysis.folds import SEED, deck_of
from metrics_core.analysis.sweep import Sweep
from metrics_core.predictions import Floats

_FOLDS = 5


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

    # Never quite 0 or 1, or one surprise among the held-out cases would swamp the log loss.
    margin = 0.5 / weight.sum()
    model = IsotonicRegression(y_min=margin, y_max=1 - margin, out_of_bounds="clip")
    return model.fit(p, y, sample_weight=weight).predict(new)


def recalibrated(sweep: Sweep) -> list[Recalibrated]:
    """Each method's losses on cases that it was not fitted to."""
    if min(sweep.positive.cases, sweep.negative.cases) < FEWEST_CASES:
        return []
    rng = np.random.default_rng(SEED)
    parts = []
    for side in (sweep.positive, sweep.negative):
        deck = deck_of(side, _FOLDS, by_amount=False)
        dealt, held = deck.deal(rng)
        mass = np.ones(deck.size) if held is None else held
        mass = mass if side.weight is None else mass * deck.take(side.weight)
        outcome = np.full(deck.size, float(side is sweep.positive))
        parts.append((deck.take(probabilities(sweep, side)), outcome, mass, dealt))
    p, y, weight, fold = (np.concatenate(column) for column in zip(*parts, strict=True))
    weight *= (sweep.positive.cases + sweep.negative.cases) / weight.sum()

    results = []
    for method, fit in (("Sigmoid (Platt)", _sigmoid), ("Isotonic", _isotonic)):
        fitted = np.empty(len(p))
        for held_out in range(_FOLDS):
            test = fold == held_out
            fitted[test] = fit(p[~test], y[~test], weight[~test], p[test])
        right = np.where(y == 1, fitted, 1 - fitted)
        brier, log_loss = (float(np.average(loss, weights=weight)) for loss in losses(right, True))
        results.append(Recalibrated(method, brier, log_loss))
    return results
