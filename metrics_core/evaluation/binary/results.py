"""Which rule to recommend for two classes, how good the model is, and how sure both are."""

from collections.abc import Sequence
from dataclasses import dataclass

from metrics_core.analysis.choose import sensitivity
from metrics_core.analysis.choose.fitting import held_out_cuts
from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.probabilities.calibration import Calibration, calibration
from metrics_core.analysis.probabilities.recalibration import Recalibrated, recalibrated
from metrics_core.analysis.ranking.sweep import sweep_of
from metrics_core.analysis.tables import separation
from metrics_core.analysis.tables.bands import Band, bands, equal_cuts
from metrics_core.analysis.tables.net_benefit import Benefit, net_benefit
from metrics_core.analysis.uncertainty import areas, expected, intervals
from metrics_core.analysis.uncertainty.costs import largest_share
from metrics_core.analysis.uncertainty.cross_validation import has_enough
from metrics_core.analysis.uncertainty.expected import Expected
from metrics_core.analysis.uncertainty.variance import Interval
from metrics_core.analysis.uncertainty.workload import Workload, workload
from metrics_core.baseline import Baseline
from metrics_core.decimals import round_sum
from metrics_core.errors import InputError
from metrics_core.evaluation import calendar
from metrics_core.evaluation.binary import per_case, today
from metrics_core.evaluation.binary.agreement import Agreement, agreement_of
from metrics_core.evaluation.binary.per_case import PerCase
from metrics_core.evaluation.binary.rules import Rules
from metrics_core.lazy import lazy, remembered
from metrics_core.policy import Policy

FEW_CASES = 30  # under this many of either class, estimates are too loose to promise
_ROWS_TO_REFIT = 200_000


@dataclass(frozen=True)
class Advantage:
    """What one kind of rule saves over another on new cases."""

    saving: float
    interval: Interval


class BinaryResults(Rules):
    # The recommendation

    @lazy
    def recommended(self) -> Point | None:
        """The cheapest rule of the scenario's kind or, without costs, what meets the limits."""
        rule = self._chosen_per_case
        return rule.point if rule else self.best_cuts

    @property
    def _chosen_per_case(self) -> PerCase | None:
        return self.per_case_offer if self.scenario.rule == "per_case" else None

    @lazy
    def leaking_columns(self) -> list[str]:
        return per_case.leaking(self)

    @property
    def can_weigh_cases(self) -> bool:
        """Whether a per-case rule can be fitted at all."""
        both = self.sweep.has_both_classes or self.has_probabilities
        return self.has_score and both and self.prices is not None and not self.leaking_columns

    @lazy
    def per_case_fitted(self) -> PerCase | None:
        """Fitted to a capacity and a budget, so it may break any other limit."""
        if not (self.scenario.is_priced and self.can_weigh_cases):
            return None
        return remembered(self, per_case.fit, per_case.needs_curve(self))

    @property
    def per_case_offer(self) -> PerCase | None:
        """The rule that choosing "per case" gives. None unless it meets every limit."""
        rule = self.per_case_fitted
        return rule if rule and rule.meets_limits else None

    @lazy
    def per_case(self) -> PerCase | None:
        """On the scores as they are, unless the scenario chooses this kind of rule."""
        if rule := self._chosen_per_case:
            return rule
        has_sizes = self.measures or self.predictions.amount is not None
        if self.has_probabilities and has_sizes and self.can_weigh_cases:
            return remembered(self, per_case.fit, False)
        return None

    @lazy
    def per_case_gain(self) -> Advantage | None:
        """Over `best`. Without a cost that reads a column, the rule is only another threshold."""
        if not (
            self.best
            and has_enough(self.sweep)
            and (self.measures or self.scenario.rule != "threshold")
            and (rule := self.per_case_offer)
        ):
            return None
        found = self._as_it_stands(rule.policy, self.best.policy)
        optimism = self._optimism(rule.point) - self._optimism(self.best)
        on_file = found.saving or 0.0, found.saving_interval or (0.0, 0.0)
        return Advantage(*expected.corrected(*on_file, optimism))

    @property
    def per_case_wins(self) -> bool:
        """Whether on new cases it is surely cheaper than the best cuts, and by more than 5%."""
        gain = self.per_case_gain
        if gain is None or self.best is None:
            return False
        return gain.interval[0] > 0 and gain.saving > (1 - 1 / sensitivity.NEAR) * self.loss(
            self.best
        )

    @lazy
    def agreement(self) -> Agreement | None:
        if not self.proposals:
            return None
        rule = self._chosen_per_case
        return agreement_of(self, bool(rule.policy.curve) if rule else None)

    @lazy
    def swap(self) -> today.Swap | None:
        if self.today_policy is None or self.recommended is None:
            return None
        policies = self.today_policy, self.recommended.policy
        return today.swap(self.predictions, self.sweep.scales, *policies)

    @property
    def baseline(self) -> Baseline | None:
        if self.today_policy is None:
            return None
        if self.today_is_assumed:
            return Baseline("assumed")
        is_given = self.scenario.threshold is not None and self.has_score and self.today is not None
        if is_given or (self.scenario.today and self.today_policy.rule == "none"):
            return Baseline("given")
        return Baseline("file")

    def required_rule(self) -> Point:
        if self.recommended is None:
            raise InputError("No rule is recommended. Check the costs and limits.")
        return self.recommended

    def refuse_unfit(self, point: Point) -> None:
        pass

    # What if

    @property
    def _priced_choice(self) -> Point | None:
        return self.recommended if self.scenario.is_priced else self.best

    def with_more(self, key: str) -> list[tuple[float, float]]:
        """What more capacity or budget would save, under the recommended kind of rule."""
        if self.prices is None or (chosen := self._priced_choice) is None:
            return []
        choose = per_case.chooser(self, chosen.policy)
        return sensitivity.with_more(choose, self.prices, self.limits, chosen.totals, key)

    @lazy
    def more_capacity(self) -> list[tuple[float, float]]:
        return self.with_more("capacity")

    @lazy
    def near_best_points(self) -> list[Point]:
        """The ends of the run of thresholds within 5% of the best cost: fewest flagged, most."""
        if self.best is None or not self.has_score or self.actions:
            return []
        first, last = sensitivity.near_best(
            self.sweep, self.scenario, self.limits, self.best.totals
        )
        return self.points([max(first, 1), last]) if last else []  # step 0 has no threshold

    @property
    def near_best(self) -> list[float] | None:
        return sorted(point.threshold or 0.0 for point in self.near_best_points) or None

    @lazy
    def cost_ranges(self) -> list[sensitivity.CostRange]:
        """For the recommended rule. Empty for a per-case rule on too many rows to refit often."""
        chosen = self._priced_choice
        if chosen is None or not (chosen.policy.cuts or self.predictions.rows <= _ROWS_TO_REFIT):
            return []
        choose = per_case.chooser(self, chosen.policy)
        return sensitivity.cost_ranges(choose, self.scenario, self.limits, chosen.totals)

    def implied_ratio(self, point: Point) -> Interval | None:
        """The cost of a miss, in false alarms, that choosing this cut silently assumes."""
        if self.actions or not point.policy.cuts:
            return None
        return sensitivity.implied_ratio(self.sweep, self.sweep.step_at(point.totals))

    # New cases

    def _as_it_stands(self, policy: Policy, before: Policy | None) -> Expected:
        assert self.prices
        rows = self.predictions
        ours, theirs = policy.choices(rows), before.choices(rows) if before else None
        return expected.expected(
            rows, self.sweep, self.prices, [ours], theirs, self.fixed_prevalence
        )

    @lazy
    def _expected_of_cuts(self) -> Expected | None:
        if self.prices is None or self.best is None or not has_enough(self.sweep):
            return None
        sweep, prices = self.sweep, self.prices
        rows, repeats = held_out_cuts(self.predictions, sweep, self.measures, prices, self.limits)
        before = self.today_policy.choices(rows) if self.today_policy else None
        return expected.expected(rows, sweep, prices, repeats, before, self.fixed_prevalence)

    def _optimism(self, point: Point) -> float:
        """How much more the best rule of this point's kind costs on held-out cases than here."""
        if point.policy.cuts:
            held_out, best = self._expected_of_cuts, self.best
            return held_out.cost - (best.cost or 0) if held_out and best else 0.0
        rule = self.per_case_offer
        if rule is None or not per_case.is_cross_validated(self):
            return 0.0
        held_out_cost = remembered(self, per_case.held_out_cost, bool(rule.policy.curve))
        return round_sum(held_out_cost - (rule.point.cost or 0))

    @lazy
    def expected(self) -> Expected | None:
        """What choosing the rule this way should cost and save on new cases."""
        chosen = self._priced_choice
        return self.expected_at(chosen) if chosen else None

    def expected_at(self, point: Point) -> Expected | None:
        """What to promise for any point. Picking it from this file is charged as for the best."""
        if self.prices is None or not has_enough(self.sweep):
            return None
        if self.is_same(point, self.best):
            return self._expected_of_cuts
        found = self._as_it_stands(point.policy, self.today_policy)
        if not point.policy.is_tuned or self.is_same(point, self.current):
            return found
        own = (
            not point.policy.cuts
            and self.per_case_offer
            and self.per_case_offer.policy == point.policy
        )
        return found.plus_optimism(
            self._optimism(point) if own else max(0.0, self._optimism(point))
        )

    def is_same(self, one: Point, other: Point | None) -> bool:
        """Whether two points treat this file's cases alike."""
        if other is None or not (one.policy.cuts and other.policy.cuts):
            return other is not None and one.policy == other.policy
        return all(one.totals.span(1, side) == other.totals.span(1, side) for side in (True, False))

    def workload_at(self, point: Point) -> Workload:
        capacity, scenario = self.limits.capacity, self.scenario
        load = workload(point.totals, capacity, self.fixed_prevalence)
        period = scenario.period if scenario.volume is not None else ""
        terms = point.policy, self.sweep.scales, period, capacity
        return calendar.on_real_periods(load, self.predictions, *terms)

    def return_on_spend(self, point: Point) -> float | None:
        """The gain over flagging nothing, for each unit that is spent."""
        if point.cost is None or not point.spend or point.spend < 0:
            return None
        return ((self.flag_nothing.cost or 0) - point.cost) / point.spend

    def share_of_few(self, point: Point, few: int) -> float | None:
        """The share of the money gained on positives, against today, that a few of them make."""
        if self.prices is None or self.today_policy is None or not self.prices.measures(True):
            return None
        rows = self.predictions
        ours, theirs = point.policy.choices(rows), self.today_policy.choices(rows)
        return largest_share(rows, self.prices, ours, theirs, few)

    # How good the model is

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
    def roc_auc(self) -> float | None:
        return self.sweep.roc_auc if self.has_score else None

    @property
    def average_precision(self) -> float | None:
        return self.sweep.average_precision if self.has_score else None

    @property
    def roc_auc_interval(self) -> Interval | None:
        return self.sweep.remembered(areas.roc_auc_interval) if self.has_score else None

    @property
    def average_precision_interval(self) -> Interval | None:
        if not self.has_score:
            return None
        return self.sweep.remembered(areas.average_precision_interval, self.fixed_prevalence)

    @property
    def gini(self) -> float | None:
        return None if self.roc_auc is None else 2 * self.roc_auc - 1

    @property
    def ks(self) -> float | None:
        return None if self.roc_auc is None else self.sweep.remembered(separation.ks)

    @lazy
    def bands(self) -> list[Band] | None:
        """Tenths of the cases, the most pressing first."""
        return self.bands_at(self.sweep.remembered(equal_cuts)) if self.has_score else None

    def bands_at(self, cuts: Sequence[float]) -> list[Band]:
        return bands(self.sweep, cuts, self.fixed_prevalence)

    @lazy
    def net_benefit(self) -> list[Benefit] | None:
        return net_benefit(self.sweep) if self.has_probabilities else None

    @property
    def is_reversed(self) -> bool:
        """Whether the score clearly ranks the wrong way."""
        area, interval = self.roc_auc, self.roc_auc_interval
        return (
            area is not None and area <= 0.45 and (interval[1] < 0.5 if interval else area <= 0.25)
        )

    def intervals(self, point: Point) -> dict[str, Interval | None]:
        return intervals.rate_intervals(point.totals, self.fixed_prevalence)

    @property
    def calibration(self) -> Calibration | None:
        if not self.has_probabilities:
            return None
        return sweep_of(self.predictions).remembered(calibration)

    @property
    def recalibrated(self) -> list[Recalibrated]:
        if not self.has_probabilities:
            return []
        return remembered(self.predictions, recalibrated)
