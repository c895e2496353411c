"""A binary model within groups. Each is sorted once, so moving the threshold touches no row."""

import math
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from metrics_core.analysis.grouping.groups import Groups
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.ranking.ordering import Indices
from metrics_core.analysis.ranking.side import Side
from metrics_core.analysis.ranking.sweep import Sweep, columns_of, sweep_with
from metrics_core.analysis.uncertainty.areas import average_precision_interval, roc_auc_interval
from metrics_core.analysis.uncertainty.from_sweep import form_totals
from metrics_core.analysis.uncertainty.significance import FEWEST_CASES
from metrics_core.analysis.uncertainty.totals import Totals
from metrics_core.analysis.uncertainty.variance import Z
from metrics_core.measures import AMOUNT
from metrics_core.predictions import Floats, Predictions

# rate: (the outcomes that count, the others below the line)
RATES = {
    "recall": (["tp"], ["fn"]),
    "precision": (["tp"], ["fp"]),
    "false_alarm_rate": (["fp"], ["tn"]),
    "flagged_share": (["tp", "fp"], ["fn", "tn"]),
}
_ENDS: tuple[Literal["left", "right"], ...] = ("left", "right")


def sweep_rows(predictions: Predictions, rows: Indices, clustered: bool = True) -> Sweep:
    """For how well some rows are ranked, so without any amounts."""
    columns = {name: own for name, own in columns_of(predictions).items() if name != AMOUNT}
    return sweep_with(predictions, columns, rows=rows, clustered=clustered)


def group_sweeps(
    predictions: Predictions, groups: Groups, measures: Sequence[str], scores: Any = None
) -> list[Sweep]:
    columns = columns_of(predictions, measures)
    return [sweep_with(predictions, columns, scores, rows) for rows in groups.rows]


def sweep_by_rank(predictions: Predictions, periods: list[Indices]) -> Sweep:
    """Several periods as one, each score replaced by its place among its own period's negatives.

    Scores that shift from one period to the next would otherwise look like a worse ranking.
    """
    places = np.zeros(predictions.rows)
    for rows in periods:
        curve = sweep_rows(predictions, rows, clustered=False)
        keys, negative = curve.turned(predictions.model.values[rows]), curve.negative
        ahead = (negative.mass_upto(np.searchsorted(negative.keys, keys, end)) for end in _ENDS)
        places[rows] = -sum(ahead) / (negative.total or 1.0)
    columns = {name: own for name, own in columns_of(predictions).items() if name != AMOUNT}
    return sweep_with(predictions, columns, places, np.concatenate(periods))


def totals_at(at: Ledger, prices: LinearForm | None) -> dict[str, Totals]:
    found = {
        key: form_totals(
            at,
            LinearForm.counting(**dict.fromkeys(hits, 1)),
            LinearForm.counting(**dict.fromkeys(hits + rest, 1)),
        )
        for key, (hits, rest) in RATES.items()
    }
    if prices:
        found["cost"] = form_totals(at, prices)
    return found


def _effective_size(side: Side) -> float:
    return side.total**2 / float(side.squares_upto(len(side)))


def _fall(curves: list[Sweep], areas: Floats, errors: Floats) -> float:
    """A small sample can understate its variance, so each stretch gets the larger one per case."""
    sizes = np.array(
        [sum(1 / _effective_size(s) for s in (c.positive, c.negative)) for c in curves]
    )
    errors = np.maximum(errors, errors[::-1] * np.sqrt(sizes / sizes[::-1]))
    return float(areas[0] - areas[1]) / math.hypot(*errors, 1e-12)


def ranking_fall(before: Sweep, after: Sweep) -> float:
    """By how many standard errors the later cases are ranked worse, at one positive rate.

    Either area may show it: average precision sees the top of the ranking, ROC AUC the whole.
    """
    sides = [(_effective_size(c.positive), _effective_size(c.negative)) for c in (before, after)]
    if np.min(sides) < FEWEST_CASES - 1e-9:
        return 0.0
    # The higher of the two rates: standing a few negatives for many would inflate precision.
    rate = max(positives / (positives + negatives) for positives, negatives in sides)
    curves = [curve.scaled(None, rate) for curve in (before, after)]
    areas, errors = np.stack([area_estimates(curve) for curve in curves], axis=-1)
    return max(_fall(curves, *pair) for pair in zip(areas, errors, strict=True))


def area_estimates(curve: Sweep) -> Floats:
    """ROC AUC and average precision at a fixed rate, and then the standard error of each."""
    areas = np.array([curve.roc_auc, curve.average_precision], float)
    ends = np.array([roc_auc_interval(curve), average_precision_interval(curve, True)], float)
    return np.array([areas, np.abs(ends - areas[:, None]).max(axis=1) / Z])


def is_dominated(better: Sweep, worse: Sweep) -> bool:
    """For predicted classes: the second catches no more, and raises no fewer false alarms."""
    ours, theirs = better.at(0.5), worse.at(0.5)
    return bool(
        theirs.tp * better.positives <= ours.tp * worse.positives
        and theirs.fp * better.negatives >= ours.fp * worse.negatives
    )
