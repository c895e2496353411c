"""The areas under the two curves, from the corners alone."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from metrics_core.analysis.totals import Totals

if TYPE_CHECKING:
    from metrics_core.analysis.sweep import Sweep


def roc_auc(curve: Sweep) -> float:
    positive, negative = curve.positive, curve.negative
    ends, ahead, through = curve.corners
    caught = np.diff(positive.mass_upto(ends), prepend=0.0)
    outranked = (negative.mass_upto(ahead) + negative.mass_upto(through)) / 2
    wins = (caught * (negative.total - outranked)).sum()
    return min(1.0, float(wins / (positive.total * negative.total)))


def average_precision(curve: Sweep) -> float:
    ends, _, through = curve.corners
    totals = Totals(curve, ends, through)
    gains = np.diff(totals.tp, prepend=0.0)
    return min(1.0, float((gains * totals.tp / totals.flagged).sum() / curve.positives))
