"""The report on one model that says yes or no."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from metrics_core import formats
from metrics_core.analysis import conflicts, intervals, search, sensitivity
from metrics_core.analysis.calibration import Calibration, calibration
from metrics_core.analysis.expected import Expected, expected
from metrics_core.analysis.intervals import Interval
from metrics_core.analysis.limits import Limits
from metrics_core.analysis.per_case import PerCase, per_case
from metrics_core.analysis.point import Point, Rule, money
from metrics_core.analysis.prices import Prices
from metrics_core.analysis.recalibration import Recalibrated, recalibrated
from metrics_core.analysis.sweep import Sweep, sweep_of
from metrics_core.analysis.workload import Workload, workload
from metrics_core.evaluation.agreement import Agreement, agreement_of
from metrics_core.evaluation.binary_checks import assumptions, is_percentage, refuse_misfits
from metrics_core.evaluation.binary_findings import binary_findings
from metrics_core.evaluation.report import Finding, Report
from metrics_core.lazy import lazy
from metrics_core.scenario import Cost

FEW_CASES = 30  # under this many of either class, estimates are too loose to promise


class BinaryReport(Report):
    """Counts and costs are for the cases in the file or, given a volume, for one period."""

    def check(self) -> None:
        refuse_misfits(self.predictions, self.scenario, self.proposals)
        self.sweep: Sweep = sweep_of(self.predictions).scaled(
            self.scenario.volume, self.scenario.prevalence
        )
        self.limits = Limits.of(self.scenario)
        self.prices = Prices.of(self.scenario.costs) if self.scenario.costs else None
        self.fixed_prevalence = self.scenario.prevalence is not None

    # What kind of file this is

    @property
    def has_score(self) -> bool:
        return self.predictions.model.kind == "score"

    @property
    def has_probabilities(self) -> bool:
        return self.has_score and self.predictions.model.is_probability

    @property
    def few_cases(self) -> bool:
        return min(self.sweep.positive.cases, self.sweep.negative.cases) < FEW_CASES

    @property
    def positive_rate(self) -> float:
        return self.sweep.positives / self.sweep.total

    @property
    def baseline_accuracy(self) -> float:
        """The accuracy of always answering the commoner class."""
        return max(self.positive_rate, 1 - self.positive_rate)

    @property
    def scope(self) -> str:
        """What every total is for, as the end of a sentence."""
        scenario = self.scenario
        if scenario.volume is not None:
            return f"per {scenario.period or 'period'}"
        if scenario.prevalence is not None:
            rate = formats.percent(scenario.prevalence)
            cases = formats.counted(self.sweep.total, *self.words.forms("case"))
            return f"per {cases} at a rate of {rate}"
        return "on this file"

    @property
    def today(self) -> float | None:
        """The threshold in use. Predicted classes are scores of 0 and 1."""
        if not self.has_score:
            return 0.5
        given = self.scenario.threshold
        if given is not None and is_percentage(given, self.predictions):
            return float(f"{given / 100:.15g}")
        known = (given, self.predictions.cut)
        return next((t for t in known if t is not None), 0.5 if self.has_probabilities else None)

    @property
    def notes(self) -> list[str]:
        return [*super().notes, *assumptions(self)]

    # Points

    def points(self, steps: Sequence[int], prices: Prices | None = None) -> list[Point]:
        """Steps of the sweep as points, at the scenario's prices unless others are given."""
        ends: dict[int, Rule] = {len(self.sweep) - 1: "all", 0: "none"}
        return [
            Point.of(
                self.sweep.totals(step),
                ends.get(step, "threshold" if self.has_score else "as_predicted"),
                threshold if self.has_score else None,
                prices or self.prices,
                self.scenario.beta,
            )
            for step, threshold in zip(steps, self.sweep.written(steps), strict=True)
        ]

    def point(self, step: int, prices: Prices | None = None) -> Point:
        return self.points([step], prices)[0]

    def _maybe(self, step: int | None) -> Point | None:
        return None if step is None else self.point(step)

    def at(self, threshold: float) -> Point:
        """The point at any threshold, which it shows as given."""
        point = Point.of(
            self.sweep.at(threshold), "threshold", threshold, self.prices, self.scenario.beta
        )
        return point if self.has_score else replace(point, rule="as_predicted", threshold=None)

    @lazy
    def current(self) -> Point | None:
        return None if self.today is None else self.at(self.today)

    @lazy
    def best_step(self) -> int | None:
        return search.cheapest(self.sweep, self.prices, self.limits) if self.prices else None

    @lazy
    def best(self) -> Point | None:
        """The cheapest point within the limits. None without costs, or if the limits conflict."""
        return self._maybe(self.best_step)

    @lazy
    def recommended_step(self) -> int | None:
        if self.scenario.is_priced or not self.scenario.has_limits:
            return self.best_step
        return search.cheapest(self.sweep, conflicts.aim_of(self.limits), self.limits)

    @lazy
    def recommended(self) -> Point | None:
        """`best` or, with limits and no costs, the point that meets the limits best."""
        return self._maybe(self.recommended_step)

    @lazy
    def best_f1(self) -> Point | None:
        return self.best_fbeta(1.0)

    def best_fbeta(self, beta: float) -> Point | None:
        return self._maybe(self.sweep.remembered(search.best_fbeta, beta, self.limits))

    @lazy
    def flag_nothing(self) -> Point:
        return self.point(0)

    @lazy
    def flag_everything(self) -> Point:
        return self.point(len(self.sweep) - 1)

    @lazy
    def at_capacity(self) -> Point | None:
        capacity = self.limits.capacity
        return None if capacity is None else self.point(search.most_within(self.sweep, capacity))

    # Money

    @property
    def saving(self) -> float | None:
        if self.current is None or self.best is None:
            return None
        return money((self.current.cost or 0) - (self.best.cost or 0))

    def line_cost(self, line: Cost, point: Point) -> float:
        return money(Prices.of([line]).at(point.totals))

    def loss(self, point: Point) -> float:
        """A point's cost with gains restated as losses, which is what a ratio of costs needs."""
        return float(Prices.of(self.scenario.costs, gains_as_losses=True).at(point.totals))

    @lazy
    def conflict(self) -> conflicts.Conflict | None:
        return conflicts.conflict(self.sweep, self.limits) if self.scenario.has_limits else None

    @lazy
    def more_capacity(self) -> list[tuple[float, float]]:
        if self.prices is None or self.best_step is None:
            return []
        return sensitivity.with_more_capacity(self.sweep, self.prices, self.limits, self.best_step)

    @lazy
    def near_best_points(self) -> list[Point]:
        """The ends of the run of thresholds within 5% of the best cost: fewest flagged, most."""
        if self.best_step is None or not self.has_score:
            return []
        first, last = sensitivity.near_best(
            self.sweep, self.scenario.costs, self.limits, self.best_step
        )
        return self.points([max(first, 1), last]) if last else []  # step 0 has no threshold

    @property
    def near_best(self) -> list[float] | None:
        return sorted(point.threshold or 0.0 for point in self.near_best_points) or None

    @lazy
    def cost_ranges(self) -> list[sensitivity.CostRange]:
        if self.best_step is None:
            return []
        return sensitivity.cost_ranges(self.sweep, self.scenario.costs, self.limits, self.best_step)

    def implied_ratio(self, point: Point) -> Interval | None:
        """The cost of a miss, in false alarms, that choosing this point silently assumes."""
        return sensitivity.implied_ratio(self.sweep, self.sweep.step_at(point.totals))

    @lazy
    def per_case(self) -> PerCase | None:
        if self.prices is None or not self.has_probabilities or self.predictions.amount is None:
            return None
        return per_case(self.predictions, self.sweep, self.prices, self.limits, self.scenario.beta)

    @property
    def per_case_wins(self) -> bool:
        """Whether the per-case rule beats the best threshold by more than 5%, within the limits."""
        if not any(line.per_amount for line in self.scenario.costs) or self.best is None:
            return False
        if self.per_case is None or not self.per_case.meets_limits:
            return False
        return self.loss(self.per_case.point) * sensitivity.NEAR < self.loss(self.best)

    @lazy
    def agreement(self) -> Agreement | None:
        return agreement_of(self)

    # How good, and how sure

    @property
    def roc_auc(self) -> float | None:
        return self.sweep.roc_auc if self.has_score else None

    @property
    def average_precision(self) -> float | None:
        return self.sweep.average_precision if self.has_score else None

    @property
    def roc_auc_interval(self) -> Interval | None:
        return self.sweep.remembered(intervals.roc_auc_interval) if self.has_score else None

    @property
    def average_precision_interval(self) -> Interval | None:
        if not self.has_score:
            return None
        return self.sweep.remembered(intervals.average_precision_interval, self.fixed_prevalence)

    def intervals(self, point: Point) -> dict[str, Interval | None]:
        return intervals.rate_intervals(point.totals, self.fixed_prevalence)

    @lazy
    def expected(self) -> Expected | None:
        """What choosing the threshold this way should cost and save on new cases."""
        if self.prices is None or self.best is None:
            return None
        return expected(self.sweep, self.prices, self.limits, self.today, self.fixed_prevalence)

    def expected_at(self, point: Point) -> Expected | None:
        """What to promise for any point. Picking it from this file is charged as for the best."""
        step = self.sweep.step_at(point.totals)
        if self.prices is None or step == self.best_step:
            return self.expected
        found = expected(
            self.sweep, self.prices, self.limits, self.today, self.fixed_prevalence, step
        )
        untuned = point.rule != "threshold" or (
            self.current and point.flagged == self.current.flagged
        )
        if found is None or untuned or self.expected is None or self.best is None:
            return found
        return found.dearer(max(0.0, self.expected.cost - (self.best.cost or 0)))

    def following(self, rule: str, threshold: float | None) -> Point:
        """The point of a rule that was written down, perhaps for another file."""
        if rule in ("none", "all"):
            return self.flag_nothing if rule == "none" else self.flag_everything
        return self.at(0.5 if threshold is None else threshold)

    def workload_at(self, point: Point) -> Workload:
        return workload(point.totals, self.limits.capacity, self.fixed_prevalence)

    @property
    def calibration(self) -> Calibration | None:
        if not self.has_probabilities:
            return None
        return sweep_of(self.predictions).remembered(calibration)

    @property
    def recalibrated(self) -> list[Recalibrated]:
        if not self.has_probabilities:
            return []
        return sweep_of(self.predictions).remembered(recalibrated)

    def find(self) -> list[Finding]:
        return binary_findings(self)

    def to_dict(self) -> dict[str, Any]:
        # The folds take as long as all the rest, and NumPy lets another core work on them.
        with ThreadPoolExecutor(1) as beside:
            beside.submit(lambda: self.expected)
            return super().to_dict()

    def parts(self) -> dict[str, Any]:
        chosen, fit, rule = self.recommended, self.calibration, self.per_case
        ranking = ("roc_auc", "average_precision", "roc_auc_interval", "average_precision_interval")
        points = {"current": self.current, "best": self.best}
        return {
            "scope": self.scope,
            "ranking": {key: getattr(self, key) for key in ranking},
            **points,
            "saving": self.saving,
            "recommended": chosen,
            "at_capacity": self.at_capacity,
            "best_f1": self.best_f1,
            "conflict": self.conflict,
            "intervals": {key: point and self.intervals(point) for key, point in points.items()},
            "workload": chosen and self.workload_at(chosen),
            "near_best": self.near_best,
            "cost_ranges": self.cost_ranges,
            "calibration": fit and {k: v for k, v in vars(fit).items() if k != "positive_rate"},
            "per_case": rule and rule.point,
            "per_case_rule": rule and {**vars(rule.rule), "meets_limits": rule.meets_limits},
            "agreement": self.agreement,
            "expected": self.expected,
        }
