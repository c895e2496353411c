"""The tests of a check, between the periods of one file: the earlier ones stand for the record."""

from dataclasses import dataclass, replace
from functools import reduce
from operator import add
from typing import Any

from metrics_core.analysis.drift.effects import model_effects, pooled
from metrics_core.analysis.drift.summary import RuleSummary, marks_of
from metrics_core.analysis.drift.tests import DriftTest, changes
from metrics_core.analysis.grouping.rates import group_sweeps
from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.ranking.sweep import Sweep
from metrics_core.evaluation.across.declines import Periods, search
from metrics_core.evaluation.across.segments import Breakdown
from metrics_core.lazy import remembered

_CHANCE = 0.003  # for each test, in each of the two searches


@dataclass(frozen=True)
class Change:
    earlier: Periods
    later: Periods
    tests: list[DriftTest]


def in_each(report: Any, whole: Breakdown) -> list[tuple[Ledger, Sweep]]:
    """For each period with a date: the rule's ledger, and the model's sweep."""
    groups = whole.groups
    sweeps = remembered(report.predictions, group_sweeps, groups, report.problem.measures)
    pairs = zip(whole.slices[: groups.dated], sweeps, strict=False)
    return [(part.current.totals, scores) for part, scores in pairs if part.current]


def changes_in(report: Any, whole: Breakdown) -> list[Change]:
    """The periods in which a test fails, under the rule that `whole` is for."""
    if whole.rule is None:
        return []
    marks = marks_of(report.sweep) if report.has_score else []
    totals = [
        RuleSummary.of(ledger, scores if report.has_score else None, marks)
        for ledger, scores in in_each(report, whole)
    ]

    effects = pooled([(own.effects, own.cases) for own in totals])
    if whole.groups.unit == "day":  # one day cannot show how much days vary
        scores = report.sweep if report.has_score else None
        effects = [model_effects(whole.rule.totals, scores, marks)] * len(totals)
    totals = [replace(own, effects=found) for own, found in zip(totals, effects, strict=True)]

    def tests(*stretches: Periods) -> list[DriftTest]:
        then, now = (reduce(add, (totals[n] for n in stretch)) for stretch in stretches)
        return changes(then, now, marks, _CHANCE)

    def largest_z(*stretches: Periods) -> tuple[float, float, float]:
        return max((test.z for test in tests(*stretches) if test.fails), default=0.0), 0.0, 0.0

    falls = search(len(totals), largest_z, _CHANCE)
    return [Change(fall.earlier, fall.later, tests(fall.earlier, fall.later)) for fall in falls]
