"""A report's results within groups: segments and periods, for every task."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.grouping.groups import Groups, by_period, by_value
from metrics_core.analysis.grouping.rates import group_sweeps, totals_at
from metrics_core.analysis.grouping.separate_cuts import separate_saving
from metrics_core.analysis.metrics import divide
from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.uncertainty.intervals import mean_interval, share_interval
from metrics_core.analysis.uncertainty.sample import Sample
from metrics_core.analysis.uncertainty.significance import Gain, critical_z, z_of_means, z_of_shares
from metrics_core.analysis.uncertainty.totals import Totals, combined
from metrics_core.analysis.uncertainty.variance import Interval
from metrics_core.decimals import round_sum
from metrics_core.evaluation.across.gaps import Gap, gap_in
from metrics_core.lazy import remembered
from metrics_core.policy import FlagPolicy
from metrics_core.predictions import Predictions

SHARES = ("recall", "precision", "false_alarm_rate", "flagged_share", "accuracy")
# The measures on which a group can stand out, and which way is worse.
WORSE = {"recall": -1, "false_alarm_rate": 1, "accuracy": -1, "mae": 1}
_METRIC_OF = {"recall": "recall", "precision": "precision", "false_alarm_rate": "specificity"}
_CHANCE = 0.025  # that noise makes any group of a column stand out


@dataclass(frozen=True)
class Measured:
    value: float | None
    interval: Interval | None


@dataclass(frozen=True)
class Slice:
    value: str
    rows: int
    cases: int
    positives: int | None
    current: Point | None
    readings: dict[str, Measured]  # means over the group's cases; `cost` is for each case
    cost: Measured | None  # the group's total
    stands_out: tuple[str, ...]  # where it does worse than all the rest, by more than noise


@dataclass(frozen=True)
class Breakdown:
    groups: Groups
    slices: list[Slice]
    overall: dict[str, Measured]
    rule: Point | None  # of a binary model, over all the groups
    gaps: dict[str, Gap]  # between segments, in `flagged_share` and `cost`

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
            shares = {} if part.positives is None else self._shares(part)
            entries.append({**head, **own, **values, **shares, "intervals": intervals})
        return entries

    def _shares(self, part: Slice) -> dict[str, float | None]:
        """A group's shares flagged and not flagged, each over the highest group's."""
        own = part.readings["flagged_share"].value if part.readings else None
        ratios: Sequence[float | None] = (None, None)
        if own is not None and (gap := self.gaps.get("flagged_share")):
            low, high = (
                self.slices[n].readings["flagged_share"].value or 0 for n in (gap.low, gap.high)
            )
            ratios = divide(own, high), divide(1 - own, 1 - low)
        return {"flagged_share": own, "flagged_ratio": ratios[0], "passed_ratio": ratios[1]}


def _values(predictions: Predictions, name: str) -> Groups:
    return by_value(predictions.kept[name].rename(name), predictions.count)


def _periods(predictions: Predictions, unit: str | None) -> Groups:
    name = predictions.columns["date"]
    return by_period(predictions.kept[name].rename(name), unit)


def segment_groups(predictions: Predictions) -> list[Groups]:
    return [
        remembered(predictions, _values, name) for name in predictions.columns.get("segment", ())
    ]


def period_groups(predictions: Predictions, unit: str | None = None) -> Groups | None:
    """By the date column, in the unit that suits its span unless one is given."""
    if not predictions.columns.get("date"):
        return None
    usual = remembered(predictions, _periods, None)
    return usual if unit in (None, usual.unit) else remembered(predictions, _periods, unit)


def _sizes(predictions: Predictions, groups: Groups) -> list[list[int]]:
    counted = Sample(predictions.rows, predictions.count)
    columns = [np.bincount(groups.codes), counted.sums(1.0, groups.codes, len(groups))]
    return np.transpose(columns).astype(np.int64).tolist()


def direct_totals(report: Any, groups: Groups) -> list[dict[str, Totals]]:
    """For regression and several classes, where every measure is a mean over cases."""
    values = report.case_values()
    if (costs := report.case_costs()) is not None:
        values["cost"] = costs
    columns = [
        report.cases.totals_by_group(each, groups.codes, len(groups)) for each in values.values()
    ]
    return [dict(zip(values, row, strict=True)) for row in zip(*columns, strict=True)]


def _ledgers(report: Any, groups: Groups, policy: FlagPolicy) -> list[Ledger]:
    """A rule that does not follow the scores' order is two cuts on its own choices."""
    rows, cuts = report.predictions, policy.cuts
    if cuts:
        sweeps = remembered(rows, group_sweeps, groups, report.problem.measures)
    else:
        cuts = (1, 2) if policy.actions else (1,)
        sweeps = group_sweeps(rows, groups, report.problem.measures, policy.choices(rows))
    return [curve.with_scales(report.sweep.scales).at(*cuts) for curve in sweeps]


def points_in(report: Any, groups: Groups, policy: FlagPolicy) -> list[Point]:
    return [report.problem.priced(policy, at) for at in _ledgers(report, groups, policy)]


def _known_totals(report: Any, point: Point) -> dict[str, Totals]:
    """A rate that would need the missing outcomes has no cases, and comes last."""
    totals = totals_at(point.totals, report.prices)
    for rate, metric in _METRIC_OF.items():
        if metric in report.problem.withheld:
            del totals[rate]
            totals[rate] = Totals()
    return totals


def separate_cuts(report: Any, groups: Groups) -> Gain | None:
    """What a cut for each group would save on new cases."""
    terms = (
        report.problem.measures,
        report.prices,
        report.limits.actions,
        report.problem.fixed_prevalence,
    )
    return separate_saving(report.predictions, groups, report.sweep.scales, *terms)


def worse_by(key: str, one: Totals, other: Totals) -> float:
    """By how many standard errors the first is worse than the second."""
    return WORSE[key] * (z_of_shares if key in SHARES else z_of_means)(one, other)


def _reading(key: str, totals: Totals, whole: Totals, floor: float) -> Measured:
    if key not in SHARES:
        return Measured(totals.mean, mean_interval(totals, -math.inf if key == "bias" else floor))
    # A group with no hit, or no miss, takes their typical weight from the whole file.
    hits, misses = whole.total, whole.mass - whole.total
    typical = None
    if hits > 0 and misses > 0:
        typical = whole.cross / hits, (whole.squares - whole.cross) / misses
    return Measured(totals.mean, share_interval(totals, typical))


def breakdown(report: Any, groups: Groups, rule: Point | None = None) -> Breakdown:
    """A binary model is judged under `rule`, or else today's. Without either, only sizes remain."""
    predictions, size, scenario = report.predictions, len(groups), report.scenario
    positives: list[Any] = [None] * size
    points: list[Any] = [None] * size
    by_group: list[dict[str, Totals]] = [{}] * size
    if predictions.task == "binary":
        scale, rule = 1.0, rule or report.current
        sweeps = remembered(predictions, group_sweeps, groups, report.problem.measures)
        positives = [curve.positive.cases for curve in sweeps]
        if rule:
            points = points_in(report, groups, rule.policy)
            by_group = [_known_totals(report, point) for point in points]
    else:
        scale, by_group = report.scale, direct_totals(report, groups)

    prices = [c.each for c in (*scenario.costs, *scenario.class_costs)]
    prices += [*(c.per_amount for c in scenario.costs), *(a.value for a in scenario.assumptions)]
    gains = min([0, *prices]) < 0
    floor = -math.inf if gains else 0.0
    whole = {key: combined(own[key] for own in by_group) for key in by_group[0]}
    judged = [key for key in whole if key in WORSE]
    limit = critical_z(_CHANCE, size * len(judged))
    slices = []
    for n, (rows, cases) in enumerate(remembered(predictions, _sizes, groups)):
        own = by_group[n]
        readings = {key: _reading(key, own[key], whole[key], floor) for key in own}
        cost = _total(readings["cost"], own["cost"].mass * scale) if "cost" in own else None
        out = tuple(
            k for k in judged if size > 1 and worse_by(k, own[k], whole[k] - own[k]) > limit
        )
        sizes = (rows, cases, positives[n])
        slices.append(Slice(groups.labels[n], *sizes, points[n], readings, cost, out))
    overall = {key: _reading(key, totals, totals, floor) for key, totals in whole.items()}
    compared = [key for key in ("flagged_share", "cost") if key in whole and not groups.unit]
    gaps = {key: gap_in([own[key] for own in by_group], key in SHARES) for key in compared}
    return Breakdown(groups, slices, overall, rule, {k: gap for k, gap in gaps.items() if gap})


def _total(each: Measured, cases: float) -> Measured:
    ends = each.interval and (
        round_sum(each.interval[0] * cases),
        round_sum(each.interval[1] * cases),
    )
    return Measured(round_sum((each.value or 0.0) * cases), ends)
