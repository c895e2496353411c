"""The test that other cuts would now be cheaper. Unlike the others, it needs the rows."""

import math
from collections.abc import Iterator

import numpy as np

from metrics_core.analysis.choose.fitting import held_out_cuts
from metrics_core.analysis.choose.limits import Limits
from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.choose.search import cheapest
from metrics_core.analysis.choose.sensitivity import NEAR
from metrics_core.analysis.drift.summary import FLAGGED, PASSED
from metrics_core.analysis.drift.tests import CHANCE, DriftTest, drift_test
from metrics_core.analysis.ranking.forms import LinearForm, for_each
from metrics_core.analysis.uncertainty.cross_validation import has_enough
from metrics_core.analysis.uncertainty.expected import expected
from metrics_core.analysis.uncertainty.significance import critical_z
from metrics_core.analysis.uncertainty.variance import NO_EFFECT, Z
from metrics_core.decision.check.promise import Promise
from metrics_core.decision.summaries import summarise
from metrics_core.evaluation.binary import BinaryReport


def _one_more_case(report: BinaryReport, prices: LinearForm) -> float:
    """The noise of one more case of each class between two thresholds.

    Where by luck no positive lies between them, the saving would otherwise seem certain.
    """
    variance = 0.0
    for positive in (True, False):
        side = report.sweep.side(positive)
        stakes = for_each(prices.change(positive), side.column) * report.sweep.scale(positive)
        weight = np.ones(len(side)) if side.weight is None else side.weight
        variance += side.sum(stakes**2 * weight) / side.cases
    return math.sqrt(variance)


def _with_margin(promise: Promise, report: BinaryReport, best: Point, reach: float) -> Limits:
    """The limits, tightened by their noise: a rival must not win by meeting one through luck."""
    if not report.limits.each:
        return report.limits
    totals, tighter = summarise(report.predictions, report.scenario, best.policy, (), None), {}
    scales = totals.scales(promise.prevalence)
    for limit in report.limits.each:
        per = report.sweep.total if limit.outside is None else 1.0
        if limit.key == "budget":
            error = promise.errors(totals, totals.by_class("spend", scales))[0]
        else:
            outside = limit.outside or FLAGGED + PASSED - limit.inside
            share = min(1.0, limit.value / per)
            cases = totals.share(limit.inside, outside, scales).cases
            error = math.sqrt(share * (1 - share) / max(1.0, cases))
        inflation = totals.effect_since(promise.then, limit.key).inflation
        margin = reach * error * per * math.sqrt(inflation)
        tighter[limit.key] = (
            min(1.0, limit.value + margin) if limit.is_floor else max(0.0, limit.value - margin)
        )
    return report.limits.changed(**tighter)


def threshold_moved(promise: Promise, report: BinaryReport, point: Point) -> Iterator[DriftTest]:
    """What choosing again would save on held-out cases, against what the decision gave up.

    The record's noise counts too. A cut picked on a small file is never quite the best, and a
    large file can show that although nothing has changed.
    """
    record, sweep, prices = promise.record, report.sweep, report.prices
    if prices is None or not point.policy.cuts or not has_enough(sweep) or report.best is None:
        return
    widened = math.sqrt(1 + report.predictions.cases / record.file.cases)
    limits = _with_margin(promise, report, report.best, critical_z(CHANCE) * max(1, widened / 2))
    if cheapest(sweep, prices, limits) is None:
        return
    rows, repeats = held_out_cuts(
        report.predictions, sweep, report.problem.measures, prices, limits
    )
    agreed = point.policy.choices(rows)
    found = expected(rows, sweep, prices, repeats, agreed, report.problem.fixed_prevalence)
    if found.saving is None or found.saving_interval is None:
        return
    per = 1000 / sweep.total
    given_up = (record.outcomes.cost or 0.0) - ((record.cheapest or record.outcomes).cost or 0.0)
    accepted = 1000 * max(0.0, given_up) / record.cases
    low, high = found.saving_interval
    error = math.hypot((high - low) / (2 * Z) * widened, _one_more_case(report, prices))
    more = found.saving * per - accepted
    matters = more > (NEAR - 1) * report.problem.loss(report.best) * per
    z = more / (error * per) if error else 0.0
    if not found.design_effect.clusters:  # or else the interval already allows for them
        z = promise.then.effects.get("saving_fell", NO_EFFECT).adjusted(z)
    yield drift_test("threshold_moved", found.saving * per, accepted, matters, z, CHANCE)
