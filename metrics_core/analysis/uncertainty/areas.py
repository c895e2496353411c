"""The variance of ROC AUC (DeLong) and of average precision (the delta method).

An area is not a total over cases, but it varies like the total of each case's *influence*: how far
one more such case would move it. So the variance of a total applies, clusters included.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.ranking.ordering import Indices, running
from metrics_core.analysis.ranking.side import Side
from metrics_core.analysis.ranking.sweep import Sweep, sweep_of
from metrics_core.analysis.uncertainty.from_sweep import sorted_cluster_sums
from metrics_core.analysis.uncertainty.intervals import wilson
from metrics_core.analysis.uncertainty.sample import Sample
from metrics_core.analysis.uncertainty.significance import Gain
from metrics_core.analysis.uncertainty.totals import Totals
from metrics_core.analysis.uncertainty.variance import Interval, Variance, Z, variance_of
from metrics_core.predictions import Floats, Predictions


class Influence(NamedTuple):
    """Of one sorted class. The rows between two neighbouring edges have the same value."""

    side: Side
    edges: Indices
    values: Floats

    def of_each_row(self) -> Floats:
        return np.repeat(self.values, np.diff(self.edges))

    def totals(self) -> Totals:
        side, values = self.side, self.values
        mass, squares = np.diff(side.mass_upto(self.edges)), np.diff(side.squares_upto(self.edges))
        sums = (mass, squares, mass * values, squares * values, squares * values**2)
        totals = Totals(side.cases, *(float(terms.sum()) for terms in sums))  # type: ignore[arg-type]
        if not side.clusterings:
            return totals
        by_cluster = sorted_cluster_sums(side, 0, len(side), self.of_each_row())
        return replace(totals, by_cluster=by_cluster)


def _roc_auc_influence(sweep: Sweep) -> tuple[Influence, Influence]:
    """Of the positives and the negatives: the share of the other class that each one outranks."""
    positive, negative = sweep.positive, sweep.negative
    ends, ahead, through = sweep.corners
    edges = np.r_[0, ends]
    outranked = (negative.mass_upto(ahead) + negative.mass_upto(through)) / 2 / negative.total
    # Negatives come in runs: before the first positive score, tied with it, after it, and so on.
    caught = positive.mass_upto(edges) / positive.total
    placement = np.empty(2 * len(ends) + 1)
    placement[0::2], placement[1::2] = caught, (caught[:-1] + caught[1:]) / 2
    runs = np.r_[0, np.column_stack([ahead, through]).ravel(), len(negative)]
    return (
        Influence(positive, edges, (1 - outranked) / positive.total),
        Influence(negative, runs, placement / negative.total),
    )


def _average_precision_influence(sweep: Sweep) -> tuple[Influence, Influence]:
    """A case changes the precision at its own score and at every later one."""
    ends, _, through = sweep.corners
    at = Ledger(sweep, ends, through)
    step = np.diff(at.tp, prepend=0.0) / sweep.positives / at.flagged**2
    raises = running((step * at.fp)[::-1])[::-1]
    lowers = running((step * at.tp)[::-1])[::-1]
    own = (at.tp / at.flagged - sweep.average_precision) / sweep.positives
    return (
        Influence(sweep.positive, np.r_[0, ends], (own + raises[:-1]) * sweep.scales[0]),
        Influence(
            sweep.negative, np.r_[0, through, len(sweep.negative)], -lowers * sweep.scales[1]
        ),
    )


def _has_two_of_each(sweep: Sweep) -> bool:
    return min(sweep.positive.cases, sweep.negative.cases) >= 2


def roc_auc_variance(sweep: Sweep) -> Variance | None:
    if not _has_two_of_each(sweep):
        return None
    return variance_of(*(influence.totals() for influence in _roc_auc_influence(sweep)))


def roc_auc_interval(sweep: Sweep) -> Interval | None:
    area, variance = sweep.roc_auc, sweep.remembered(roc_auc_variance)
    if area is None or variance is None:
        return None
    low, high = variance.interval(area)
    return max(0.0, low), min(1.0, high)


def average_precision_interval(sweep: Sweep, fixed_prevalence: bool = False) -> Interval | None:
    """On the log-odds scale, which keeps it between 0 and 1."""
    area = sweep.average_precision
    if area is None or not _has_two_of_each(sweep):
        return None
    if area > 1 - 1e-12:  # no case moves a perfect score, but so few could be perfect by luck
        return wilson(sweep.positive.cases, sweep.positive.cases)
    classes = (influence.totals() for influence in _average_precision_influence(sweep))
    variance = variance_of(*classes, centred=fixed_prevalence)
    reach = Z * math.sqrt(variance.plain * variance.effect.inflation)
    spread = math.exp(min(50.0, reach / (area * (1 - area))))
    return area / (area + (1 - area) * spread), area / (area + (1 - area) / spread)


@dataclass(frozen=True)
class AreaGains:
    roc_auc: Gain
    average_precision: Gain


def _in_file_order(influences: tuple[Influence, Influence], rows: int) -> Floats:
    values = np.empty(rows)
    for influence in influences:
        values[influence.side.positions] = influence.of_each_row()
    return values


def area_gains(
    predictions: Predictions, rival: Predictions, prevalence: float | None = None
) -> AreaGains | None:
    """The rival's areas less the main model's, as paired tests. None without two of each class."""
    main, other = (sweep_of(one).scaled(None, prevalence) for one in (predictions, rival))
    if not _has_two_of_each(main):
        return None
    sample, classes = Sample.of(predictions), predictions.actual.view(np.int8)
    gains = {}
    for area, influence in (
        ("roc_auc", _roc_auc_influence),
        ("average_precision", _average_precision_influence),
    ):
        ours, theirs = (_in_file_order(influence(sweep), sample.rows) for sweep in (main, other))
        variance = variance_of(*sample.totals_by_group(theirs - ours, classes, 2))
        gains[area] = Gain.of(getattr(other, area) - getattr(main, area), variance)
    return AreaGains(**gains)
