"""Whether a column gives the outcome away, and so cannot be known when the decision is made."""

import numpy as np
from numpy.typing import NDArray

from metrics_core.analysis.ranking.ordering import Indices
from metrics_core.analysis.ranking.sweep import sweep
from metrics_core.analysis.uncertainty.sample import Sample
from metrics_core.measures import values_of
from metrics_core.predictions import Predictions

_FEWEST = 5
_MOST_ROWS = 50_000  # of each class, to judge by
_SEPARATE = 0.98


def _evenly_spaced(actual: NDArray[np.bool_]) -> list[Indices]:
    """Some positives and some negatives, without listing all of the negatives."""
    positives = np.flatnonzero(actual)
    negatives = len(actual) - len(positives)
    nth = np.arange(0, negatives, 1 + negatives // _MOST_ROWS)
    passed = np.searchsorted(positives - np.arange(len(positives)), nth, "right")
    return [positives[:: 1 + len(positives) // _MOST_ROWS], nth + passed]


def gives_outcome_away(predictions: Predictions, measure: str) -> bool:
    """One value fills a class and not the other, or the column all but separates the two."""
    values, actual = values_of(predictions, measure), predictions.actual
    rows = _evenly_spaced(actual)
    cases = [Sample(predictions.rows, predictions.count).take(own).counts for own in rows]
    if min(own.sum() for own in cases) < 2:
        return False
    for full, other in ((0, 1), (1, 0)):
        usual = np.median(values[rows[full]])
        rare, often = (cases[n][values[rows[n]] != usual].sum() for n in (full, other))
        share = often / cases[other].sum()
        # The few exceptions must be far rarer than in the other class, and not so by chance.
        due = share * cases[full].sum()
        if often >= _FEWEST and share >= 0.02 and due >= 2 * _FEWEST and rare <= due / 50:
            return True
        # Where it marks nearly all of one class, fewer cases will do, and more exceptions.
        if share >= 0.8 and due >= 4 * _FEWEST and rare <= due / (10 if often >= _FEWEST else 50):
            return True
    both = np.concatenate(rows)
    area = sweep(actual[both], values[both], count=np.concatenate(cases)).roc_auc or 0.5
    return min(own.sum() for own in cases) >= 2 * _FEWEST and max(area, 1 - area) >= _SEPARATE
