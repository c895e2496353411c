"""A file with two classes under one scenario: what any rule does and costs there."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from metrics_core import formats
from metrics_core.analysis.choose import policies
from metrics_core.analysis.choose.limits import Limits
from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.choose.prices import losses_of, measures_of, prices_of
from metrics_core.analysis.metrics import METRICS
from metrics_core.analysis.missing_outcomes import unknown_range
from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.ranking.sweep import Sweep, sweep_of
from metrics_core.baseline import Baseline
from metrics_core.decimals import round_sum
from metrics_core.errors import Question
from metrics_core.evaluation.binary import today
from metrics_core.evaluation.binary.misfits import refuse_misfits
from metrics_core.evaluation.nouns import words_for
from metrics_core.lazy import lazy, remembered
from metrics_core.policy import AsPredicted, FlagPolicy, Score
from metrics_core.predictions import Predictions
from metrics_core.scenario import Cost, Scenario, limit_words


def _ledger_of(rows: Predictions, policy: FlagPolicy, *more: Any) -> Ledger:
    return policies.ledger_of(policy, rows, *more)


class Problem:
    """Counts and costs are for the cases in the file or, given a volume, for one period."""

    def __init__(
        self, predictions: Predictions, scenario: Scenario, proposals: Sequence[Scenario] = ()
    ) -> None:
        refuse_misfits(predictions, scenario, proposals)
        self.predictions, self.scenario = predictions, scenario
        self.words = words_for(predictions, scenario)
        self.measures = tuple(sorted(measures_of(scenario, *proposals)))
        self.sweep: Sweep = sweep_of(predictions, self.measures).scaled(
            scenario.volume, scenario.prevalence
        )
        self.limits = Limits.of(scenario)
        self.prices = prices_of(scenario) if scenario.costs else None
        self.fixed_prevalence = scenario.prevalence is not None
        self.score = Score.of(predictions)
        self.has_score = predictions.model.kind == "score"
        self.has_probabilities = self.has_score and predictions.model.is_probability
        self.actions = tuple(scenario.actions) if scenario.has_two_actions else ()
        self.baseline_threshold = today.threshold_today(predictions, scenario)
        self.unknown = remembered(predictions, unknown_range)
        self.withheld: Sequence[str] = ()  # the metrics that would need the missing outcomes
        if self.unknown:
            known = "npv" if self.unknown.is_flagged else "precision"
            self.withheld = [key for key in METRICS if key != known]
        self.question: Question | None = None
        self.baseline, self.baseline_policy = self._baseline()
        if self.baseline.source == "decision":
            policy = self.baseline_policy
            self.baseline_threshold = policy.threshold if policy else None

    @property
    def scope(self) -> str:
        """What every total is for, as the end of a sentence."""
        scenario = self.scenario
        if scenario.volume is not None:
            return f"per {scenario.period or 'period'}"
        if self.fixed_prevalence:
            cases = formats.counted(self.sweep.total, *self.words.forms("case"))
            return f"per {cases} at a rate of {formats.percent(scenario.prevalence)}"
        if self.unknown:
            cases = formats.counted(self.sweep.total, *self.words.forms("case"))
            return f"among the {cases} with outcomes"
        return "on this file"

    def quoted_limit(self, key: str, value: float) -> str:
        return f"“{limit_words.clause(key, value, self.scenario, self.words, self.scope)}”"

    # The baseline

    def _baseline(self) -> tuple[Baseline, FlagPolicy | None]:
        earlier = self.predictions.earlier
        if earlier is None:
            return self._baseline_without_decision()
        decision = Baseline("decision", earlier.number)
        if policy := earlier.policy_on(self.predictions, self.actions):
            return decision, policy
        # The rows lack its model. What is known of today will do, but no assumption will.
        baseline, policy = self._baseline_without_decision()
        if baseline.is_assumed or not (policy or self.question):
            return decision, None
        return baseline, policy

    def _baseline_without_decision(self) -> tuple[Baseline, FlagPolicy | None]:
        predictions, scenario = self.predictions, self.scenario
        if today.decisions_column(predictions, scenario):
            try:
                return Baseline("file"), today.as_decided(predictions, scenario)
            except Question as question:  # no saving is shown until it is answered
                self.question = question.with_traceback(None)
                return Baseline("file"), None
        if self.baseline_threshold is None:
            if scenario.today == "everything":
                return Baseline("given"), self.flag_everything.policy
            if scenario.today:
                return Baseline("given"), self.flag_nothing.policy
            if predictions.automates:
                return Baseline("assumed", assumes="automation"), self.flag_nothing.policy
            return Baseline("given"), None  # unknown, until the analyst gives it
        policy = self._policy_at(self.baseline_threshold)
        if self.has_score and scenario.threshold is not None:
            return Baseline("given"), policy
        if self.has_score and predictions.cut is None:
            return Baseline("assumed"), policy
        return Baseline("file"), policy

    @lazy
    def current(self) -> Point | None:
        """The baseline's point."""
        policy = self.baseline_policy
        if policy is None:
            return None
        if policy.cuts:
            return self.follow(policy)
        key = policy, self.measures, self.sweep.scales  # no cost changes it, and it takes a sort
        ledger = remembered(self.predictions, _ledger_of, policy, self.sweep, self.measures, by=key)
        return self.priced(policy, ledger)

    def typed_as_today(self, number: float) -> float:
        """A typed number as `Scenario.threshold`, where anything above 1 counts as a percentage."""
        threshold = self.score.typed(number)
        return threshold * 100 if today.is_percentage(threshold, self.predictions) else threshold

    # Points

    def _ledger(self, policy: FlagPolicy) -> Ledger:
        return policies.ledger_of(policy, self.predictions, self.sweep, self.measures)

    def policy_of(self, ledger: Ledger) -> FlagPolicy:
        return policies.policy_of(ledger, self.score, self.actions, self.has_score)

    def _policy_at(self, threshold: float) -> FlagPolicy:
        if not self.has_score:
            return AsPredicted(self.score)
        return policies.at_threshold(self.sweep, self.score, self.actions, threshold)

    def priced(self, policy: FlagPolicy, ledger: Ledger, proposal: Scenario | None = None) -> Point:
        """At the scenario's costs or a proposal's, with the `withheld` metrics left undefined."""
        point = Point.of(policy, ledger, proposal or self.scenario)
        undefined: dict[str, Any] = dict.fromkeys(self.withheld)
        return replace(point, **undefined)

    def follow(self, policy: FlagPolicy) -> Point:
        """The point of any rule, which may have been made on another file."""
        policy.check_fits(self.predictions)
        return self.priced(policy, self._ledger(policy))

    def point_of(self, ledger: Ledger) -> Point:
        """Cuts of the sweep as a point."""
        return self.priced(self.policy_of(ledger), ledger)

    def point(self, step: int) -> Point:
        return self.point_of(self.sweep.totals(step))

    def at(self, threshold: float) -> Point:
        """The point at any threshold, which it shows as given."""
        return self.follow(self._policy_at(threshold))

    def between(self, first: float | None, second: float | None) -> Point:
        """With two actions: the point at a threshold for each. None: that action is not taken."""
        return self.follow(policies.at_pair(self.sweep, self.score, self.actions, first, second))

    @lazy
    def flag_nothing(self) -> Point:
        return self.point(0)

    @lazy
    def flag_everything(self) -> Point:
        return self.point(len(self.sweep) - 1)

    # Money

    def saving_at(self, point: Point | None) -> float | None:
        if self.current is None or point is None or point.cost is None:
            return None
        return round_sum((self.current.cost or 0) - point.cost)

    def line_cost(self, line: Cost, point: Point) -> float:
        return round_sum(prices_of(self.scenario, [line]).at(point.totals))

    def loss(self, point: Point) -> float:
        """A point's cost with gains restated as losses, which is what a ratio of costs needs."""
        return float(losses_of(self.scenario).at(point.totals))

    def return_on_spend(self, point: Point) -> float | None:
        """The gain over flagging nothing, for each unit that is spent."""
        if point.cost is None or not point.spend or point.spend < 0:
            return None
        return ((self.flag_nothing.cost or 0) - point.cost) / point.spend
