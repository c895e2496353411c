"""The report that leaves the analyst: its rules are few enough to give away no single case.

A `Pool` fixes those rules. A report on any other costs then chooses among the same ones, so that
moving a slider many times reveals no more than looking once.
"""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from metrics_core.analysis.choose import search
from metrics_core.analysis.choose.limits import Limits
from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.choose.prices import losses_of
from metrics_core.analysis.choose.sensitivity import CostRange
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Cell, Ledger
from metrics_core.analysis.ranking.ordering import Indices
from metrics_core.analysis.ranking.pooled import (
    PooledSweep,
    are_close,
    cases_flagged,
    pooled_steps,
)
from metrics_core.analysis.ranking.sweep import Sweep
from metrics_core.analysis.uncertainty.expected import Expected
from metrics_core.evaluation.across.rivals import Rival
from metrics_core.evaluation.binary.choice import Choice
from metrics_core.evaluation.binary.kinds import Alternatives, PerCase
from metrics_core.evaluation.binary.model import ModelQuality
from metrics_core.evaluation.binary.problem import Problem
from metrics_core.evaluation.binary.report import BinaryReport
from metrics_core.evaluation.binary.sensitivity import Sensitivity
from metrics_core.evaluation.finding import Finding
from metrics_core.lazy import lazy, remembered
from metrics_core.measures import AMOUNT
from metrics_core.predictions import Floats, Predictions
from metrics_core.scenario import Scenario

_OTHER_PRICES = 32


def cuts_of(ledger: Ledger) -> list[Ledger]:
    return [ledger, ledger.rule_in] if ledger.second_rows else [ledger]


def _cases_with(choices: Sequence[int], ledger: Ledger) -> Floats:
    """The positives and negatives that get one of those actions."""
    second = cases_flagged(ledger.rule_in) if ledger.second_rows else np.zeros(2)
    each = {1: cases_flagged(ledger) - second, 2: second}
    return np.sum([each[choice] for choice in choices], axis=0)


class Pool:
    """`shown` are further rules whose exact totals the reader sees, such as one up for decision."""

    def __init__(self, source: BinaryReport, shown: Sequence[Point] = ()) -> None:
        self.source = source
        # On the source's own sweep where they fit it, so that their cuts become steps.
        self.required = [point for point in (source.recommended, source.current) if point]
        self.required += [
            source.follow(p.policy) for p in shown if p.policy.actions == source.actions
        ]
        self._shown = shown

    def _wanted_steps(self) -> Iterator[int]:
        """The cuts that the report names, and then the cheapest at figures near the analyst's."""
        source, choice = self.source, self.source.choice
        named = [choice.best_cuts, choice.cuts_if(sure=False), choice.best_f1, choice.at_capacity]
        found: list[Ledger | None] = [point.totals for point in named if point]
        for prices in choice.cuts.other_prices(_OTHER_PRICES):
            found.append(search.cheapest(source.sweep, prices, source.limits))
        for ledger in filter(None, found):
            yield from map(source.sweep.step_at, cuts_of(ledger))

    @lazy
    def steps(self) -> Indices:
        required = [
            cut for point in (*self.required, *self._shown) for cut in cuts_of(point.totals)
        ]
        return pooled_steps(self.source.sweep, required, list(self._wanted_steps()))

    def sweep_for(self, problem: Problem) -> Sweep:
        key = problem.measures, problem.sweep.scales
        return remembered(self, Pool._pooled, problem.sweep, by=key)

    def _pooled(self, sweep: Sweep) -> Sweep:
        return PooledSweep(sweep, self.steps)

    @lazy
    def per_case_tried(self) -> list[Point]:
        choice = self.source.choice
        points = [*choice.kind.alternatives().points, choice.per_case.offer]
        return [point for point in points if point and not point.policy.cuts]

    @lazy
    def per_case_rules(self) -> list[Point]:
        """The required ones first, and then each other that is far enough from all before it."""
        problem = self.source.problem
        kept = [*self.required, problem.flag_nothing, problem.flag_everything]
        for point in self.per_case_tried:
            if not any(self._gives_away(point.totals, other.totals) for other in kept):
                kept.append(point)
        return [point for point in kept if point.policy.rule == PerCase.key]

    def _gives_away(self, one: Ledger, other: Ledger) -> bool:
        """Whether they differ by a few cases, or by as many going one way as the other."""
        amount = [AMOUNT] if self.source.sweep.has_amounts else []
        measures = {*self.source.problem.measures, *amount}
        for choices in ((1,), (2,), (1, 2)) if self.source.actions else ((1,),):
            counts = [_cases_with(choices, ledger) for ledger in (one, other)]
            if are_close(*counts):
                return True
            for positive, measure in product((True, False), measures):
                form = LinearForm.of((Cell(choice, positive, measure), 1.0) for choice in choices)
                side = 0 if positive else 1
                is_same_count = counts[0][side] == counts[1][side]
                if is_same_count and not np.isclose(form.at(one), form.at(other), rtol=1e-12):
                    return True
        return False

    @lazy
    def most_lost(self) -> float:
        """The most that the best pooled rule can cost over the best rule of its kind.

        For cuts this is a bound, at the analyst's prices, wherever in a pool the true best might
        lie: the rule at one end of that pool does no worse than by its misses, or its false
        alarms. Per-case rules have no order, so theirs is the most lost at any figures tried.
        """
        source = self.source
        if source.prices is None:
            return 0.0
        if not source.choice.kind.follows_score:
            others = source.choice.kind.other_prices(_OTHER_PRICES)
            return max(map(self._lost_per_case, others), default=0.0)
        hiding = np.flatnonzero(np.diff(self.steps) > 1)
        starts, stops = (source.sweep.totals(self.steps[hiding + end]) for end in (0, 1))
        total = 0.0
        for before in range(source.limits.actions):
            rise = source.prices.rise(stops, before) - source.prices.rise(starts, before)
            travel = source.prices.travel(starts, stops, before)
            # A limit can rule out the end that is cheaper.
            either = np.maximum if source.limits.each else np.minimum
            total += float(either(travel - rise, travel + rise).max(initial=0.0)) / 2
        return total

    def _lost_per_case(self, prices: LinearForm) -> float:
        def least(points: Sequence[Point]) -> float:
            allowed = [point for point in points if self.source.limits.allow(point.totals)]
            return min(float(prices.at(point.totals)) for point in allowed)

        return least(self.per_case_rules) - least([*self.per_case_rules, *self.per_case_tried])


class PooledPerCase(PerCase):
    """Chooses among a pool's per-case rules, and fits none."""

    def __init__(self, problem: Problem, pool: Pool) -> None:
        super().__init__(problem)
        self._pool = pool

    @lazy
    def _rules(self) -> list[Point]:
        problem, source = self.problem, self._pool.source.problem
        rules = [p for p in self._pool.per_case_rules if p.policy.actions == problem.actions]
        is_covered = set(problem.measures) <= {*source.measures, AMOUNT}
        if is_covered and problem.sweep.scales == source.sweep.scales:
            return [problem.priced(rule.policy, rule.totals) for rule in rules]
        return [problem.follow(rule.policy) for rule in rules]

    @lazy
    def fitted(self) -> Point | None:
        problem = self.problem
        if not (problem.prices and problem.scenario.is_priced):
            return None
        return self.fit(problem.prices, problem.limits)

    def fit(self, prices: LinearForm, limits: Limits) -> Point | None:
        source = self._pool.source
        if limits == source.limits and prices in (source.prices, losses_of(source.scenario)):
            # A rule that was fitted to other figures can be cheaper on this file by luck.
            own = source.choice.per_case.offer
            return next((rule for rule in self._rules if rule.is_same(own)), None)
        allowed = [rule for rule in self._rules if limits.allow(rule.totals)]
        return min(allowed, key=lambda rule: float(prices.at(rule.totals)), default=None)

    def own_best(self, proposal: Scenario, limits: Limits) -> Point | None:
        return self.fit(losses_of(proposal), limits)

    def alternatives(self) -> Alternatives:
        ends = self.problem.flag_nothing, self.problem.flag_everything
        return Alternatives(points=[*self._rules, *ends], description=self.description)


class PooledSensitivity(Sensitivity):
    """Ranges of costs and rounded savings are no rule's totals, so they come from the exact one."""

    def __init__(self, choice: Choice, exact: Sensitivity) -> None:
        super().__init__(choice)
        self._exact = exact

    def with_more(self, key: str) -> list[tuple[float, float]]:
        return self._exact.with_more(key)

    @lazy
    def cost_ranges(self) -> list[CostRange]:
        return self._exact.cost_ranges


class PooledReport(BinaryReport):
    """Its rules come from a pool. Its findings are those of the exact report."""

    def __init__(
        self, pool: Pool, rows: Predictions, scenario: Scenario, proposals: Sequence[Scenario] = ()
    ) -> None:
        """`rows` are the pool's own, though perhaps with another earlier decision."""
        self.pool = pool
        super().__init__(rows, scenario, proposals)

    def check(self) -> None:
        super().check()
        self.exact = self.pool.source
        if self.scenario != self.exact.scenario or self.predictions is not self.exact.predictions:
            self.exact = BinaryReport(self.predictions, self.scenario)
        problem = self.problem
        self.sweep = problem.sweep = self.pool.sweep_for(problem)
        self.model = ModelQuality(problem)
        self.choice = Choice(problem, self.exact.model)
        self.choice.per_case = PooledPerCase(problem, self.pool)
        self.sensitivity = PooledSensitivity(self.choice, self.exact.sensitivity)
        self.uncertainty = self.exact.uncertainty

    @lazy
    def expected(self) -> Expected | None:
        """Of the rule that is shown, which at a reader's own figures may not be the true best."""
        shown = self.choice.priced
        if shown is None or shown.is_same(self.exact.choice.priced):
            return self.exact.expected
        return self.uncertainty.expected_at(shown)

    @lazy
    def findings(self) -> list[Finding]:
        return self.exact.findings

    @lazy
    def rivals(self) -> list[Rival]:
        return self.exact.rivals


def pooled(report: BinaryReport) -> PooledReport:
    """For a file that is sent out."""
    return PooledReport(Pool(report), report.predictions, report.scenario, report.proposals)


def on_other_terms(
    report: BinaryReport,
    scenario: Scenario,
    proposals: Sequence[Scenario] = (),
    rows: Predictions | None = None,
) -> BinaryReport:
    """A report on the same rows, which is pooled if that one is."""
    rows = rows or report.predictions
    if isinstance(report, PooledReport):
        return PooledReport(report.pool, rows, scenario, proposals)
    return BinaryReport(rows, scenario, proposals)
