"""What a rule can be expected to do on new cases, and how sure that is."""

from dataclasses import dataclass

from metrics_core.analysis.choose.fitting import held_out_cuts
from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.choose.sensitivity import NEAR
from metrics_core.analysis.uncertainty import intervals
from metrics_core.analysis.uncertainty.backtest import Backtest, backtest
from metrics_core.analysis.uncertainty.costs import largest_share
from metrics_core.analysis.uncertainty.cross_validation import effect_on_outcome, has_enough
from metrics_core.analysis.uncertainty.expected import Expected, corrected, expected
from metrics_core.analysis.uncertainty.variance import DesignEffect, Interval
from metrics_core.analysis.uncertainty.workload import Workload, workload
from metrics_core.evaluation import calendar
from metrics_core.evaluation.across.segments import period_groups
from metrics_core.evaluation.binary.choice import Choice
from metrics_core.lazy import lazy
from metrics_core.policy import FlagPolicy


@dataclass(frozen=True)
class Advantage:
    """What one kind of rule saves over another on new cases."""

    saving: float
    interval: Interval


class Uncertainty:
    def __init__(self, choice: Choice) -> None:
        self._choice, self._problem = choice, choice.problem

    @lazy
    def expected(self) -> Expected | None:
        """What choosing the rule this way should cost and save on new cases."""
        chosen = self._choice.priced
        return self.expected_at(chosen) if chosen else None

    def expected_at(self, point: Point) -> Expected | None:
        """What to promise for any point. Picking it from this file is charged as for the best."""
        problem = self._problem
        if problem.prices is None or not has_enough(problem.sweep):
            return None
        if point.is_same(self._choice.best):
            return self._of_best_cuts
        found = self._on_this_file(point.policy, problem.baseline_policy)
        if not point.policy.is_tuned or point.is_same(problem.current):
            return found
        if point.policy.cuts:
            return found.plus_optimism(max(0.0, self._optimism_of_cuts))
        per_case = self._choice.per_case
        if point.is_same(per_case.offer):
            return found.plus_optimism(per_case.optimism)
        return found.plus_optimism(max(0.0, per_case.optimism))

    @property
    def design_effect(self) -> DesignEffect:
        """On the saving or, without one, on the cost or the rate of positives."""
        if (found := self.expected) and found.design_effect.clusters:
            return found.design_effect
        return effect_on_outcome(self._problem.predictions)

    @lazy
    def backtest(self) -> Backtest | None:
        """Of the recommended kind of rule. Without a baseline, the saving is over no action."""
        problem, chosen = self._problem, self._choice.recommended
        rows, baseline = problem.predictions, problem.baseline_policy
        if not (chosen and problem.scenario.is_priced and problem.prices):
            return None
        if (groups := period_groups(rows)) is None or (found := self.expected) is None:
            return None
        # Each period is priced for its own number of cases, whatever the scenario's volume.
        sweep = problem.sweep
        to_file = 1.0 if problem.scenario.volume is None else rows.cases / sweep.total
        return backtest(
            rows,
            list(zip(groups.labels, groups.rows, strict=True))[: groups.dated],
            self._choice.kind.refit(),
            problem.prices,
            (sweep.scales[0] * to_file, sweep.scales[1] * to_file),
            (baseline or problem.flag_nothing.policy).choices(rows),
            (found.cost - (chosen.cost or 0)) * to_file,
            problem.limits.actions,
        )

    @lazy
    def per_case_gain(self) -> Advantage | None:
        """Over the cheapest cuts."""
        best, per_case = self._choice.best, self._choice.per_case
        if self._choice.obstacle or not (best and has_enough(self._problem.sweep)):
            return None
        if not per_case.is_relevant or per_case.offer is None:
            return None
        found = self._on_this_file(per_case.offer.policy, best.policy)
        on_file = found.saving or 0.0, found.saving_interval or (0.0, 0.0)
        return Advantage(*corrected(*on_file, per_case.optimism - self._optimism_of_cuts))

    @property
    def per_case_wins(self) -> bool:
        """Whether on new cases it is surely cheaper than the best cuts, and by more than 5%."""
        gain, best = self.per_case_gain, self._choice.best
        if gain is None or best is None:
            return False
        return gain.interval[0] > 0 and gain.saving > (1 - 1 / NEAR) * self._problem.loss(best)

    def intervals(self, point: Point) -> dict[str, Interval | None]:
        found = intervals.rate_intervals(point.totals, self._problem.fixed_prevalence)
        return {key: None if getattr(point, key) is None else ends for key, ends in found.items()}

    def workload_at(self, point: Point) -> Workload:
        problem = self._problem
        capacity, scenario = problem.limits.capacity, problem.scenario
        load = workload(point.totals, capacity, problem.fixed_prevalence)
        period = scenario.period if scenario.volume is not None else ""
        terms = point.policy, problem.sweep.scales, period, capacity
        return calendar.on_real_periods(load, problem.predictions, *terms)

    def share_of_few(self, point: Point, few: int) -> float | None:
        """The share of the money gained on positives, against the baseline, that a few make."""
        rows, prices = self._problem.predictions, self._problem.prices
        baseline = self._problem.baseline_policy
        if prices is None or baseline is None or not prices.measures(True):
            return None
        return largest_share(rows, prices, point.policy.choices(rows), baseline.choices(rows), few)

    def _on_this_file(self, policy: FlagPolicy, against: FlagPolicy | None) -> Expected:
        """With no correction for optimism."""
        problem, rows = self._problem, self._problem.predictions
        assert problem.prices
        ours, theirs = policy.choices(rows), against.choices(rows) if against else None
        return expected(
            rows, problem.sweep, problem.prices, [ours], theirs, problem.fixed_prevalence
        )

    @lazy
    def _of_best_cuts(self) -> Expected | None:
        problem = self._problem
        sweep, prices, baseline = problem.sweep, problem.prices, problem.baseline_policy
        if prices is None or self._choice.best is None or not has_enough(sweep):
            return None
        rows, repeats = held_out_cuts(
            problem.predictions, sweep, problem.measures, prices, problem.limits
        )
        before = baseline.choices(rows) if baseline else None
        return expected(rows, sweep, prices, repeats, before, problem.fixed_prevalence)

    @property
    def _optimism_of_cuts(self) -> float:
        """How much more the cheapest cuts cost on held-out cases than on this file."""
        held_out, best = self._of_best_cuts, self._choice.best
        return held_out.cost - (best.cost or 0) if held_out and best else 0.0
