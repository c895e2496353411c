"""Which rule to recommend for two classes, and whether any may go to production."""

from metrics_core import formats
from metrics_core.analysis.choose import conflicts, search
from metrics_core.analysis.choose.point import Point
from metrics_core.errors import InputError
from metrics_core.evaluation.binary import today
from metrics_core.evaluation.binary.kinds import OneCut, PerCase, RuleKind, TwoCuts
from metrics_core.evaluation.binary.missing_outcomes import (
    outcomes_missing_by_score,
    rests_on_unknown,
)
from metrics_core.evaluation.binary.model import ModelQuality
from metrics_core.evaluation.binary.obstacles import obstacle_in
from metrics_core.evaluation.binary.problem import Problem
from metrics_core.evaluation.finding import Finding
from metrics_core.lazy import lazy
from metrics_core.notes import Note, Remedy


class Choice:
    def __init__(self, problem: Problem, model: ModelQuality) -> None:
        self.problem, self.model = problem, model
        self.cuts = TwoCuts(problem) if problem.actions else OneCut(problem)
        self.per_case = PerCase(problem)

    @lazy
    def obstacle(self) -> Finding | None:
        """What makes every rule from this file wrong, so that none is recommended or exported."""
        if found := obstacle_in(self.model, self.problem.words):
            return found
        if self.problem.unknown and rests_on_unknown(self.problem, self.best_cuts):
            return outcomes_missing_by_score(self.problem, is_obstacle=True)
        return None

    @lazy
    def kind(self) -> RuleKind:
        """The scenario's, unless no rule of that kind meets its limits."""
        is_wanted = self.problem.scenario.rule == self.per_case.key
        return self.per_case if is_wanted and self.per_case.offer else self.cuts

    @lazy
    def recommended(self) -> Point | None:
        """The cheapest rule of that kind or, without costs, what meets the limits."""
        if self.obstacle:
            return None
        return self.per_case.offer if self.kind is self.per_case else self.best_cuts

    @lazy
    def best(self) -> Point | None:
        """The cheapest cuts within the limits. None without costs, or if the limits conflict."""
        prices = self.problem.prices
        return self.cuts.fit(prices, self.problem.limits) if prices else None

    @property
    def priced(self) -> Point | None:
        """The rule whose money is estimated: where every cost is zero, that is `best`."""
        return self.recommended if self.problem.scenario.is_priced else self.best

    @lazy
    def best_cuts(self) -> Point | None:
        """`best` or, with limits and no costs, the cuts that meet the limits best."""
        scenario, limits = self.problem.scenario, self.problem.limits
        if scenario.is_priced:
            return self.best
        return self.cuts.fit(conflicts.aim_of(limits), limits) if scenario.has_limits else None

    def cuts_if(self, *, sure: bool) -> Point | None:
        """`best_cuts` as it would be with floors that are sure, or met on this file only."""
        scenario = self.problem.scenario
        if sure == scenario.sure or not scenario.has_floors:
            return self.best_cuts
        return self._cuts_with_sure_reversed

    @lazy
    def _cuts_with_sure_reversed(self) -> Point | None:
        scenario = self.problem.scenario
        limits = self.problem.limits.changed(sure=not scenario.sure)
        prices = self.problem.prices if scenario.is_priced else None
        return self.cuts.fit(prices or conflicts.aim_of(limits), limits)

    @lazy
    def conflict(self) -> conflicts.Clash | None:
        return None if self.best_cuts else conflicts.clash(self.problem.sweep, self.problem.limits)

    # Rules to compare with

    @property
    def best_f1(self) -> Point | None:
        return self.best_fbeta(1.0)

    def best_fbeta(self, beta: float) -> Point | None:
        """None with two actions, for which F-beta is not defined."""
        problem = self.problem
        if problem.actions:
            return None
        step = problem.sweep.remembered(search.best_fbeta, beta, problem.limits)
        return None if step is None else problem.point(step)

    @lazy
    def at_capacity(self) -> Point | None:
        problem, most = self.problem, self.problem.limits.capacity
        return None if most is None else problem.point_of(search.most_within(problem.sweep, most))

    @lazy
    def swap(self) -> today.Swap | None:
        problem = self.problem
        if problem.baseline_policy is None or self.recommended is None:
            return None
        policies = problem.baseline_policy, self.recommended.policy
        return today.swap(problem.predictions, problem.sweep.scales, *policies)

    # What may leave

    def required(self, *instead: Remedy) -> Point:
        """The recommended rule, or an error that says why there is none."""
        self._refuse_obstacle()
        if self.recommended:
            return self.recommended
        if self.problem.scenario.has_limits:
            raise InputError("No rule meets all of the limits. Loosen one.")
        add = Remedy("Add them", "cost")
        raise InputError("No costs are given, so there is no rule.", add, *instead)

    def refuse_unfit(self, point: Point) -> None:
        """Every export of a rule, and every decision, passes through here."""
        self._refuse_obstacle()
        if broken := self.limits_broken_by(point):
            raise InputError(
                f"This rule does not meet {broken}. Take another rule, or change the limit.",
                code="limit_broken",
            )

    def limits_broken_by(self, point: Point) -> str:
        """In words. Empty if it meets them all."""
        problem = self.problem
        broken = [limit for limit in problem.limits.each if not limit.is_met(point.totals)]
        clauses = [problem.quoted_limit(limit.key, limit.value) for limit in broken]
        return formats.listed(clauses, "or")

    def _refuse_obstacle(self) -> None:
        if found := self.obstacle:
            note = Note(found.note, code=found.code)
            raise InputError(note.after(f"{found.title}, so no rule can be given. "))
