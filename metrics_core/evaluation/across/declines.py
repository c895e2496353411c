"""Finding the periods in which a model did worse than before, by more than noise."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from metrics_core.analysis.grouping.groups import Groups
from metrics_core.analysis.grouping.rates import (
    area_estimates,
    is_dominated,
    ranking_fall,
    sweep_by_rank,
    sweep_rows,
)
from metrics_core.analysis.ranking.sweep import sweep_of
from metrics_core.analysis.uncertainty.areas import roc_auc_variance
from metrics_core.analysis.uncertainty.cross_validation import has_enough
from metrics_core.analysis.uncertainty.significance import critical_z
from metrics_core.analysis.uncertainty.totals import combined
from metrics_core.analysis.uncertainty.variance import FEWEST_CLUSTERS, variance_of
from metrics_core.evaluation.across.segments import direct_totals, worse_by
from metrics_core.lazy import remembered
from metrics_core.predictions import Predictions

CHANCE = 0.01  # for each of the two searches below
_LOOK_BACK = 12
_SCREENED_FROM = 200_000  # rows
_MARGIN = 0.8  # a rough z score this far under the critical value is not worth the full test

Periods = Sequence[int]
Test = Callable[[Periods, Periods], tuple[float, float, float]]  # z, and the measure in each


@dataclass(frozen=True)
class Fall:
    """The measure is average precision at one positive rate, MAE or accuracy."""

    earlier: Periods
    later: Periods
    before: float
    after: float


def search(periods: int, test: Test, chance: float = CHANCE) -> list[Fall]:
    """Each period against the sound ones before it; failing that, later stretches against earlier.

    The second search finds a slow slide, and a fall in periods too small to show it one by one.
    """
    falls, sound = [], [0]
    for period in range(1, periods):
        earlier = sound[-_LOOK_BACK:]
        z, before, after = test(earlier, [period])
        if z > critical_z(chance, periods - 1):
            falls.append(Fall(earlier, [period], before, after))
        else:
            sound.append(period)
    splits = sorted({periods * quarter // 4 for quarter in (1, 2, 3)} - {0, periods - 1})
    if falls or not splits:
        return falls
    halves = [(range(split), range(split, periods)) for split in splits]
    (z, before, after), pair = max(((test(*pair), pair) for pair in halves), key=lambda t: t[0])
    return [Fall(*pair, before, after)] if z > critical_z(chance, len(splits)) else []


def _has_few_days(groups: Groups, stretches: Sequence[Periods]) -> bool:
    """Whether neither stretch can show how much days vary, so that the whole file must."""
    return groups.unit == "day" and max(map(len, stretches)) < FEWEST_CLUSTERS


def _screen(
    predictions: Predictions, groups: Groups, rate: float
) -> Callable[[Periods, Periods, float], bool]:
    """A quick test of whether a fall is possible, from the areas of the single periods.

    The full test sorts both stretches again, which is slow on a large file.
    """
    if predictions.rows < _SCREENED_FROM:
        return lambda *_: True
    rows = groups.rows[: groups.dated]
    curves = [sweep_rows(predictions, own, clustered=False) for own in rows]
    if not all(map(has_enough, curves)):
        return lambda *_: True
    areas, errors = np.stack([area_estimates(c.scaled(None, rate)) for c in curves], axis=1)
    sizes = np.array([min(curve.positive.cases, curve.negative.cases) for curve in curves])

    def may_fall(earlier: Periods, later: Periods, critical: float) -> bool:
        weights = np.zeros(len(curves))
        for stretch, sign in ((list(earlier), 1), (list(later), -1)):
            weights[stretch] = sign * sizes[stretch] / sizes[stretch].sum()
        error = np.sqrt(weights**2 @ errors**2)
        return bool((weights @ areas > (critical - _MARGIN) * error).any())

    return may_fall


def _ranking_falls(
    predictions: Predictions, groups: Groups, prevalence: float | None
) -> list[Fall]:
    whole = sweep_of(predictions)
    rate = prevalence or whole.positives / whole.total
    may_fall = _screen(predictions, groups, rate)

    def test(earlier: Periods, later: Periods) -> tuple[float, float, float]:
        stretches = earlier, later
        critical = critical_z(CHANCE, groups.dated - 1 if len(later) == 1 else 1)  # or higher
        if not may_fall(earlier, later, critical):
            return 0.0, 0.0, 0.0
        rows = [np.concatenate([groups.rows[n] for n in stretch]) for stretch in stretches]
        curves = [sweep_rows(predictions, part, clustered=False) for part in rows]
        if not all(curve.has_both_classes for curve in curves):
            return 0.0, 0.0, 0.0
        before, after = (curve.scaled(None, rate) for curve in curves)
        # Predicted classes that only trade recall for precision have not got worse.
        comparable = predictions.model.kind == "score" or is_dominated(before, after)
        was, now = before.average_precision or 0.0, after.average_precision or 0.0
        z = ranking_fall(before, after) if comparable and now < was else 0.0
        if z > critical:  # clusters can only lower it, and take longer to allow for
            z = min(z, ranking_fall(*(sweep_rows(predictions, part) for part in rows)))
            if _has_few_days(groups, stretches) and (
                variance := whole.remembered(roc_auc_variance)
            ):
                z = variance.effect.adjusted(z)
        if z > critical and len(later) > 1 and predictions.model.kind == "score":
            ranked = (sweep_by_rank(predictions, [groups.rows[n] for n in s]) for s in stretches)
            z = min(z, ranking_fall(*ranked))
        return z, was, now

    return search(groups.dated, test)


def falls(report: Any, groups: Groups) -> list[Fall]:
    if report.predictions.task == "binary":
        return remembered(report.predictions, _ranking_falls, groups, report.scenario.prevalence)
    totals = direct_totals(report, groups)
    key = next(iter(totals[0]))

    def test(*stretches: Periods) -> tuple[float, float, float]:
        before, after = (combined(totals[n][key] for n in part) for part in stretches)
        z = worse_by(key, after, before)
        if _has_few_days(groups, stretches):
            z = variance_of(combined(own[key] for own in totals)).effect.adjusted(z)
        return z, before.mean or 0.0, after.mean or 0.0

    return search(groups.dated, test)
