"""The signs that a recorded rule has stopped working, each set against its own noise."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from metrics_core.analysis.expected import expected
from metrics_core.analysis.intervals import Interval, Part, Z, part_of, share_interval
from metrics_core.analysis.limits import Limits
from metrics_core.analysis.point import Point
from metrics_core.analysis.prices import FLAGGED_CELL, Prices
from metrics_core.analysis.search import cheapest
from metrics_core.analysis.sensitivity import NEAR
from metrics_core.evaluation.binary import BinaryReport
from metrics_core.evaluation.record import Record

COST_BAR = 2.5  # standard errors
LIMIT_BAR = 3.0  # higher, because a threshold is often chosen to sit right at its limit


@dataclass(frozen=True)
class Sign:
    """Costs are per 1,000 cases, a capacity is per period, and the other limits are shares."""

    code: str  # no_positives, cost_rose, threshold_moved, capacity, min_recall or min_precision
    value: float
    reference: float  # what the record allows or expected
    worse: bool  # by enough to matter
    beyond_noise: bool

    @property
    def fails(self) -> bool:
        return self.worse and self.beyond_noise


def cost_error(report: BinaryReport, point: Point, prices: Prices | None = None) -> float:
    """The standard error of a fixed rule's total cost."""
    sweep, prices = report.sweep, prices or Prices.of(report.scenario.costs)
    overall, variance = float(prices.at(point.totals)) / sweep.total, 0.0
    for side, rows, scale, cells in zip(
        (sweep.positive, sweep.negative),
        (point.totals.positive_rows, point.totals.negative_rows),
        sweep.scales,
        (("tp", "fn"), ("fp", "tn")),
        strict=True,
    ):
        costs = np.empty(len(side))
        for cell, part in zip(cells, (slice(rows), slice(rows, None)), strict=True):
            rate = prices.per_amount.get(cell)
            costs[part] = prices.each[cell] + (rate * side.amount[part] if rate else 0.0)
        by_class = report.fixed_prevalence  # then the size of each class is given, not sampled
        mean = side.sum(costs) / side.total if by_class else overall
        weight = 1.0 if side.weight is None else side.weight
        variance += scale**2 * side.sum((costs - mean) ** 2 * weight)
    return math.sqrt(variance)


def promised_cost(record: Record) -> float:
    """Per 1,000 cases."""
    return 1000 * (record.expected or record.outcomes)["cost"] / record.cases


def _error(interval: Interval) -> float:
    return (interval[1] - interval[0]) / (2 * Z)


def _as_in_record(error: float, record: Record, report: BinaryReport) -> float:
    """This file's noise, had it been only as large as the record's."""
    return error * math.sqrt(report.predictions.cases / max(1, record.file["cases"]))


def no_positives(record: Record, report: BinaryReport) -> Sign | None:
    """A file whose outcomes have not arrived would otherwise look like a very cheap month."""
    if report.predictions.positives:
        return None
    usual = report.predictions.cases * record.file["positives"] / record.file["cases"]
    return Sign(
        "no_positives", 0, usual, usual > 0, math.exp(-usual) < NormalDist().cdf(-LIMIT_BAR)
    )


def cost_rose(record: Record, report: BinaryReport, point: Point) -> Sign:
    per = 1000 / report.sweep.total
    cost, promised = (point.cost or 0) * per, promised_cost(record)
    now = cost_error(report, point) * per
    # A file that happened to lack the rare dear cases understates its own noise as well.
    then = _as_in_record(now, record, report)
    if record.expected:
        then = max(then, _error(record.expected["cost_interval"]) * 1000 / record.cases)
    rise = cost - promised
    matters = rise > (NEAR - 1) * max(0.0, report.loss(point) * per - rise)
    sure = rise > COST_BAR * math.hypot(now, then) or _outcomes_worsened(record, report, point)
    return Sign("cost_rose", cost, promised, matters, sure)


def _outcomes_worsened(record: Record, report: BinaryReport, point: Point) -> bool:
    """The same test with every case at its class's mean amount.

    A few large amounts can make the money so noisy that it hides a plain rise in mistakes.
    """
    sweep, prices = report.sweep, Prices.of(report.scenario.costs)
    each: dict[str, float] = {}
    for side, cells in ((sweep.positive, ("tp", "fn")), (sweep.negative, ("fp", "tn"))):
        mean = side.sum(side.amount) / side.total if sweep.has_amounts and len(side) else 0.0
        each |= {cell: prices.each[cell] + prices.per_amount[cell] * mean for cell in cells}
    flattered = max(0.0, (record.expected or record.outcomes)["cost"] - record.outcomes["cost"])
    before = sum(price * record.outcomes[cell] for cell, price in each.items()) + flattered
    rise = Prices(each).at(point.totals) - before * sweep.total / record.cases
    error = cost_error(report, point, Prices(each))
    return bool(rise > COST_BAR * math.hypot(error, _as_in_record(error, record, report)))


def _one_more_case(report: BinaryReport, prices: Prices) -> float:
    """The noise of one more case of each class between two thresholds.

    Where by luck no positive lies between them, the saving would otherwise seem certain.
    """
    sweep, variance = report.sweep, 0.0
    sides = (sweep.positive, sweep.negative)
    for side, scale, cell in zip(sides, sweep.scales, FLAGGED_CELL, strict=True):
        each, rate = prices.of_flagging(cell)
        added = each + rate * side.amount if rate else np.full(len(side), each)
        variance += (scale * side.total / side.cases) ** 2 * side.sum(added**2) / side.total
    return math.sqrt(variance)


def _with_margin(report: BinaryReport, best: Point) -> Limits:
    """The limits, tightened by their noise: a rival must not win by meeting one through luck."""
    limits, reach = report.limits, COST_BAR / Z
    rates = report.intervals(best)
    recall, precision = (
        min(1.0, least + reach * (getattr(best, key) - interval[0]))
        if least and (interval := rates[key])
        else None
        for key, least in (("recall", limits.min_recall), ("precision", limits.min_precision))
    )
    capacity = limits.capacity
    if capacity is not None and (passed := _passed_interval(report, best)):
        most = report.sweep.total * (1 - passed[0])
        capacity = max(0.0, capacity - reach * (most - best.flagged))
    return Limits(capacity, recall, precision)


def threshold_moved(record: Record, report: BinaryReport, point: Point) -> Sign | None:
    """What choosing again would save on held-out cases, against what the decision gave up."""
    sweep, best = report.sweep, report.best
    if best is None or report.prices is None:
        return None
    agreed = sweep.turned(float(sweep.last_key(sweep.step_at(point.totals))))
    limits = _with_margin(report, best)
    if cheapest(sweep, report.prices, limits) is None:
        return None
    found = expected(sweep, report.prices, limits, agreed, report.fixed_prevalence)
    if found is None or found.saving is None or found.saving_interval is None:
        return None
    per = 1000 / sweep.total
    given_up = record.outcomes["cost"] - (record.cheapest or record.outcomes)["cost"]
    accepted = 1000 * max(0.0, given_up) / record.cases
    error = math.hypot(_error(found.saving_interval), _one_more_case(report, report.prices)) * per
    if accepted:
        error = math.hypot(error, _as_in_record(error, record, report))
    more = found.saving * per - accepted
    matters = more > (NEAR - 1) * report.loss(best) * per
    return Sign("threshold_moved", found.saving * per, accepted, matters, more > COST_BAR * error)


def _falls_short(share: float, top: float, least: float) -> bool:
    """An exact binomial test, on as many trials as a Wilson interval up to `top` implies."""
    from scipy.special import betainc

    if not share < min(top, least):
        return False
    trials = Z**2 * top * (1 - top) / (top - share) ** 2
    chance = betainc(trials * (1 - share), trials * share + 1, 1 - least)
    return bool(chance < NormalDist().cdf(-LIMIT_BAR))


def _passed_interval(report: BinaryReport, point: Point) -> Interval | None:
    """On the share of cases that are not flagged."""
    sweep, totals = report.sweep, point.totals
    passed, flagged = np.zeros(2), np.zeros(2)
    for side, rows, scale in zip(
        (sweep.positive, sweep.negative),
        (totals.positive_rows, totals.negative_rows),
        sweep.scales,
        strict=True,
    ):
        passed += np.multiply(part_of(side, rows, len(side)), (scale, scale**2))
        flagged += np.multiply(part_of(side, 0, rows), (scale, scale**2))
    return share_interval(Part(*passed), Part(*flagged))


def broken_limits(record: Record, report: BinaryReport, point: Point) -> list[Sign]:
    """A rule that was agreed although it broke a limit is held to what it did then."""
    limits, total, signs = report.limits, report.sweep.total, []
    if limits.capacity is not None and (passed := _passed_interval(report, point)):
        most = max(limits.capacity, record.outcomes["flagged"])
        sure = _falls_short(1 - point.flagged / total, passed[1], 1 - most / total)
        signs.append(Sign("capacity", point.flagged, most, point.flagged > most, sure))
    for key, limit in (("recall", limits.min_recall), ("precision", limits.min_precision)):
        share, interval = getattr(point, key), report.intervals(point)[key]
        if limit and share is not None and interval:
            least = min(limit, record.outcomes.get(key) or 0.0)
            sure = _falls_short(share, interval[1], least)
            signs.append(Sign(f"min_{key}", share, least, share < least, sure))
    return signs
