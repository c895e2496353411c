"""How the recommendation would change with other costs and limits."""

from metrics_core.analysis.choose import sensitivity
from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.uncertainty.variance import Interval
from metrics_core.evaluation.binary.choice import Choice
from metrics_core.lazy import lazy


class Sensitivity:
    def __init__(self, choice: Choice) -> None:
        self._choice, self._problem = choice, choice.problem

    def with_more(self, key: str) -> list[tuple[float, float]]:
        """What more capacity or budget would save, under the recommended kind of rule."""
        problem, chosen = self._problem, self._choice.priced
        if problem.prices is None or chosen is None:
            return []
        choose = self._choice.kind.totals_for
        return sensitivity.with_more(choose, problem.prices, problem.limits, chosen.totals, key)

    @lazy
    def more_capacity(self) -> list[tuple[float, float]]:
        return self.with_more("capacity")

    @lazy
    def near_best_points(self) -> list[Point]:
        """The ends of the run of thresholds within 5% of the best cost: fewest flagged, most."""
        problem, best = self._problem, self._choice.best
        if best is None or not problem.has_score or problem.actions:
            return []
        terms = problem.sweep, problem.scenario, problem.limits
        first, last = sensitivity.near_best(*terms, best.totals)
        if not last:  # step 0 has no threshold
            return []
        return [problem.point(max(first, 1)), problem.point(last)]

    @property
    def near_best(self) -> list[float] | None:
        return sorted(point.threshold or 0.0 for point in self.near_best_points) or None

    @lazy
    def cost_ranges(self) -> list[sensitivity.CostRange]:
        """For the recommended rule. Empty where its kind takes too long to fit so often."""
        problem, chosen, kind = self._problem, self._choice.priced, self._choice.kind
        if chosen is None or not kind.is_quick:
            return []
        terms = problem.scenario, problem.limits
        return sensitivity.cost_ranges(kind.totals_for, *terms, chosen.totals)

    def implied_ratio(self, point: Point) -> Interval | None:
        """The cost of a miss, in false alarms, that choosing this cut silently assumes."""
        sweep = self._problem.sweep
        if self._problem.actions or not point.policy.cuts:
            return None
        return sensitivity.implied_ratio(sweep, sweep.step_at(point.totals))
