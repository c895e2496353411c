"""Two models' areas on the same cases: DeLong's paired test, and its like for average precision."""

from dataclasses import dataclass

import numpy as np

from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.ranking.ordering import running, stable_order
from metrics_core.analysis.ranking.sweep import Sweep, sweep_of
from metrics_core.analysis.uncertainty.tally import Cases, Gain
from metrics_core.predictions import Floats, Predictions


@dataclass(frozen=True)
class AreaGains:
    roc_auc: Gain
    average_precision: Gain


def _pulls(curve: Sweep, scores: Floats, positive: bool) -> Floats:
    """How far one unit of weight at each score moves ROC AUC (row 0) and average precision (1)."""
    ends, ahead, through = curve.corners
    order, keys = stable_order(curve.turned(scores))  # searching in order is several times quicker
    corner_keys = curve.positive.keys[ends - 1]
    corner = np.searchsorted(corner_keys, keys)  # the first at which the case is flagged
    at = Ledger(curve, ends, through)
    step = np.diff(at.tp, prepend=0.0) / curve.positives / at.flagged**2
    pulls = np.empty((2, len(keys)))
    if positive:
        outranked = (curve.negative.mass_upto(ahead) + curve.negative.mass_upto(through)) / 2
        roc = 1 - outranked[corner] / curve.negative.total
        lift = running((step * at.fp)[::-1])[:0:-1]
        pulls[0, order] = roc / curve.positive.total
        pulls[1, order] = (at.tp / at.flagged / curve.positives + lift)[corner] * curve.scales[0]
    else:
        caught = curve.positive.mass_upto(np.r_[0, ends]) / curve.positive.total
        roc = (caught[corner] + caught[np.searchsorted(corner_keys, keys, "right")]) / 2
        pulls[0, order] = roc / curve.negative.total
        pulls[1, order] = -running((step * at.tp)[::-1])[::-1][corner] * curve.scales[1]
    return pulls


def area_gains(
    predictions: Predictions, rival: Predictions, prevalence: float | None = None
) -> AreaGains | None:
    """The rival's areas less the main model's. None without two cases of each class."""
    both = (predictions, rival)
    main, other = curves = [sweep_of(one).scaled(None, prevalence) for one in both]
    if min(main.positive.cases, main.negative.cases) < 2:
        return None
    variances = np.zeros(2)
    for positive in (True, False):
        rows = np.flatnonzero(predictions.actual == positive)
        ours, theirs = (
            _pulls(curve, one.model.values[rows].astype(float), positive)
            for curve, one in zip(curves, both, strict=True)
        )
        cases = Cases.of(predictions).take(rows)
        variances += [cases.tally(gap).variance for gap in theirs - ours]
    gaps = [
        (getattr(other, key) or 0.0) - (getattr(main, key) or 0.0)
        for key in ("roc_auc", "average_precision")
    ]
    return AreaGains(*(Gain.of(gap, float(v)) for gap, v in zip(gaps, variances, strict=True)))
