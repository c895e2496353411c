"""The areas under the two curves, from the corners alone."""

from __future__ import annotations

import numpy as np

from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.ranking.merged import Merged


def roc_auc(curve: Merged) -> float:
    positive, negative = curve.positive, curve.negative
    ends, ahead, through = curve.corners
    caught = np.diff(positive.mass_upto(ends), prepend=0.0)
    outranked = (negative.mass_upto(ahead) + negative.mass_upto(through)) / 2
    wins = (caught * (negative.total - outranked)).sum()
    return min(1.0, float(wins / (positive.total * negative.total)))


def average_precision(at_corners: Ledger, positives: float) -> float:
    gains = np.diff(at_corners.tp, prepend=0.0)
    return min(1.0, float((gains * at_corners.tp / at_corners.flagged).sum() / positives))
