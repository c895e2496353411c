"""A report's results within groups: segments and periods, for every task."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from metrics_core.analysis.group_rates import group_sweeps, tallies_at
from metrics_core.analysis.groups import Groups, by_period, by_value
from metrics_core.analysis.intervals import Interval
from metrics_core.analysis.kept import kept
from metrics_core.analysis.point import Point, money
from metrics_core.analysis.tally import Cases, Tally, bar, excess, share_excess
from metrics_core.predictions import Predictions

SHARES = ("recall", "precision", "false_alarm_rate", "accuracy")
# The measures on which a group can stand out, and which way is worse.
WORSE = {"recall": -1, "false_alarm_rate": 1, "accuracy": -1, "mae": 1}
_CHANCE = 0.025  # that noise makes any group of a column stand out


@dataclass(frozen=True)
class Reading:
    value: float | None
    interval: Interval | None


@dataclass(frozen=True)
class Slice:
    value: str
    rows: int
    cases: int
    positives: int | None
    current: Point | None
    readings: dict[str, Reading]  # means over the group's cases; `cost` is for each case
    cost: Reading | None  # the group's total
    stands_out: tuple[str, ...]  # where it does worse than all the rest, by more than noise


@dataclass(frozen=True)
class Breakdown:
    groups: Groups
    slices: list[Slice]
    overall: dict[str, Reading]
    rule: Point | None  # of a binary model, over all the groups

    def entries(self) -> list[dict[str, Any]]:
        """The JSON form."""
        unit = {"unit": self.groups.unit} if self.groups.unit else {}
        entries = []
        for part in self.slices:
            own = {k: v for k, v in vars(part).items() if k not in ("readings", "cost")}
            named = {"cost_per_case" if k == "cost" else k: v for k, v in part.readings.items()}
            named |= {"cost": part.cost} if part.cost else {}
            values = {key: reading.value for key, reading in named.items()}
            intervals = {key: reading.interval for key, reading in named.items()}
            head = {"column": self.groups.column, **unit}
            entries.append({**head, **own, **values, "intervals": intervals})
        return entries


def _values(predictions: Predictions, name: str) -> Groups:
    return by_value(predictions.kept[name].rename(name), predictions.count)


def _periods(predictions: Predictions, unit: str | None) -> Groups:
    name = predictions.columns["date"]
    return by_period(predictions.kept[name].rename(name), unit)


def segment_groups(predictions: Predictions) -> list[Groups]:
    return [kept(predictions, _values, name) for name in predictions.columns.get("segment", ())]


def period_groups(predictions: Predictions, unit: str | None = None) -> Groups | None:
    """By the date column, in the unit that suits its span unless one is given."""
    if not predictions.columns.get("date"):
        return None
    usual = kept(predictions, _periods, None)
    return usual if unit in (None, usual.unit) else kept(predictions, _periods, unit)


def _sizes(predictions: Predictions, groups: Groups) -> list[list[int]]:
    counted = Cases(predictions.rows, predictions.count)
    columns = [np.bincount(groups.codes), counted.sums(1.0, groups.codes, len(groups))]
    return np.transpose(columns).astype(np.int64).tolist()


def direct_tallies(report: Any, groups: Groups) -> list[dict[str, Tally]]:
    """For regression and several classes, where every measure is a mean over cases."""
    values = report.case_values()
    if (costs := report.case_costs()) is not None:
        values["cost"] = costs
    columns = [report.cases.tallies(each, groups.codes, len(groups)) for each in values.values()]
    return [dict(zip(values, row, strict=True)) for row in zip(*columns, strict=True)]


def _cut(rule: Point) -> float:
    if rule.threshold is not None:
        return rule.threshold
    nothing = rule.totals.sweep.turned(-math.inf)
    return {"none": nothing, "all": -nothing}.get(rule.rule, 0.5)


def worse_by(key: str, one: Tally, other: Tally) -> float:
    """By how many standard errors the first is worse than the second."""
    return WORSE[key] * (share_excess if key in SHARES else excess)(one, other)


def _reading(key: str, tally: Tally, whole: Tally, floor: float) -> Reading:
    if key not in SHARES:
        return Reading(tally.mean, tally.interval(-math.inf if key == "bias" else floor))
    # A group with no hit, or no miss, takes their typical weight from the whole file.
    hits, misses = whole.total, whole.mass - whole.total
    typical = None
    if hits > 0 and misses > 0:
        typical = whole.cross / hits, (whole.squares - whole.cross) / misses
    return Reading(tally.mean, tally.share_interval(typical))


def breakdown(report: Any, groups: Groups, rule: Point | None = None) -> Breakdown:
    """A binary model is judged under `rule`, or else today's. Without either, only sizes remain."""
    predictions, size, scenario = report.predictions, len(groups), report.scenario
    positives: list[Any] = [None] * size
    points: list[Any] = [None] * size
    tallies: list[dict[str, Tally]] = [{}] * size
    if predictions.task == "binary":
        scale, rule = 1.0, rule or report.current
        sweeps = kept(predictions, group_sweeps, groups)
        positives = [curve.positive.cases for curve in sweeps]
        if rule:
            totals = [curve.with_scales(report.sweep.scales).at(_cut(rule)) for curve in sweeps]
            terms = (rule.rule, rule.threshold, report.prices, scenario.beta)
            points = [Point.of(at, *terms) for at in totals]
            tallies = [tallies_at(at, report.prices) for at in totals]
    else:
        scale, tallies = report.scale, direct_tallies(report, groups)

    prices = [c.each for c in (*scenario.costs, *scenario.class_costs)]
    gains = min([0, *prices, *(line.per_amount for line in scenario.costs)]) < 0
    floor = -math.inf if gains else 0.0
    whole = {key: sum((own[key] for own in tallies), Tally()) for key in tallies[0]}
    judged = [key for key in whole if key in WORSE]
    limit = bar(_CHANCE, size * len(judged))
    slices = []
    for n, (rows, cases) in enumerate(kept(predictions, _sizes, groups)):
        own = tallies[n]
        readings = {key: _reading(key, own[key], whole[key], floor) for key in own}
        cost = _total(readings["cost"], own["cost"].mass * scale) if "cost" in own else None
        out = tuple(
            k for k in judged if size > 1 and worse_by(k, own[k], whole[k] - own[k]) > limit
        )
        sizes = (rows, cases, positives[n])
        slices.append(Slice(groups.labels[n], *sizes, points[n], readings, cost, out))
    overall = {key: _reading(key, tally, tally, floor) for key, tally in whole.items()}
    return Breakdown(groups, slices, overall, rule)


def _total(each: Reading, cases: float) -> Reading:
    ends = each.interval and (money(each.interval[0] * cases), money(each.interval[1] * cases))
    return Reading(money((each.value or 0.0) * cases), ends)
