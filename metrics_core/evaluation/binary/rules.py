"""Any rule's point on one file, today's among them, and the cheapest cuts."""

from collections.abc import Sequence

from metrics_core import formats
from metrics_core.analysis.choose import conflicts, policies, search
from metrics_core.analysis.choose.limits import Limits
from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.choose.prices import losses_of, measures_of, prices_of
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.ranking.sweep import Sweep, sweep_of
from metrics_core.decimals import round_sum
from metrics_core.errors import Question
from metrics_core.evaluation.binary import today
from metrics_core.evaluation.binary.misfits import refuse_misfits
from metrics_core.evaluation.results import Results
from metrics_core.lazy import lazy, once
from metrics_core.notes import Message, Note, Remedy
from metrics_core.policy import AsPredicted, Policy, Score
from metrics_core.scenario import Cost


class Rules(Results):
    """Counts and costs are for the cases in the file or, given a volume, for one period."""

    def check(self) -> None:
        scenario = self.scenario
        refuse_misfits(self.predictions, scenario, self.proposals)
        self.measures = tuple(sorted(measures_of(scenario, *self.proposals)))
        self.sweep: Sweep = sweep_of(self.predictions, self.measures).scaled(
            scenario.volume, scenario.prevalence
        )
        self.limits = Limits.of(scenario)
        self.prices = prices_of(scenario) if scenario.costs else None
        self.fixed_prevalence = scenario.prevalence is not None
        self.score = Score.of(self.predictions)
        self.actions = tuple(scenario.actions) if scenario.has_two_actions else ()
        self.today = today.threshold_today(self.predictions, scenario)
        try:
            self.today_policy = self._today_policy()
        except Question as question:  # no saving is shown until it is answered
            self.today_policy, self.question = None, question.with_traceback(None)

    @property
    def has_score(self) -> bool:
        return self.predictions.model.kind == "score"

    @property
    def has_probabilities(self) -> bool:
        return self.has_score and self.predictions.model.is_probability

    @property
    def scope(self) -> str:
        """What every total is for, as the end of a sentence."""
        scenario = self.scenario
        rate = f" at a rate of {formats.percent(scenario.prevalence)}" * self.fixed_prevalence
        if scenario.volume is not None:
            return f"per {scenario.period or 'period'}"
        if rate:
            return f"per {formats.counted(self.sweep.total, *self.words.forms('case'))}{rate}"
        return "on this file"

    # Thresholds are on the scale of the predictions. People see and type the file's own.

    def shown(self, threshold: float) -> float:
        return self.score.shown(threshold)

    def typed(self, number: float) -> float:
        return self.score.typed(number)

    def typed_as_today(self, number: float) -> float:
        """As `typed`, for `Scenario.threshold`, where anything above 1 counts as a percentage."""
        threshold = self.typed(number)
        return threshold * 100 if today.is_percentage(threshold, self.predictions) else threshold

    # Today

    def _today_policy(self) -> Policy | None:
        if today.decisions_column(self.predictions, self.scenario):
            return today.as_decided(self.predictions, self.scenario)
        if self.today is not None:
            return self._policy_at(self.today)
        return (
            self.policy_of(self.sweep.at(self.sweep.turned(-float("inf"))))
            if self.scenario.today
            else None
        )

    @property
    def today_is_assumed(self) -> bool:
        """Whether today's threshold is only the usual 0.5, which nobody has confirmed."""
        unknown = self.scenario.threshold is None and self.predictions.cut is None
        return self.has_score and self.today is not None and unknown

    @lazy
    def current(self) -> Point | None:
        policy = self.today_policy
        if policy is None or policy.cuts:
            return self.follow(policy) if policy else None
        key = policy, self.measures, self.sweep.scales  # no cost changes it, and it takes a sort
        ledger = once(self.predictions, key, lambda: self._ledger(policy))
        return Point.of(policy, ledger, self.scenario)

    @property
    def notes(self) -> list[Message]:
        """How the file was read, and what was assumed."""
        scenario, notes = self.scenario, super().notes
        given = scenario.threshold
        if scenario.columns:  # the costs have their sizes already
            notes = [note for note in notes if Note(note).code != "no_amount"]
        if self.question:
            notes.append(Note(self.question.note, Remedy("Say which", self.question.option)))
        elif self.today_policy is None:
            ask = Remedy("To see what today costs, give the threshold in use", "threshold")
            notes.append(Note("The scores are not probabilities, so 0.5 means nothing.", ask))
        if given is not None and (self.today is None or not self.has_score):
            why = "predicted classes and no score" if self.today else "today's real decisions"
            notes.append(f"The threshold is not used: the file has {why}.")
        elif given is not None and today.is_percentage(given, self.predictions):
            notes.append(
                f"The threshold of {formats.plain(given)} is taken as a percentage, like the "
                f"scores, and so is {formats.plain(self.today)}."
            )
        for key in ("capacity", "budget"):
            if (most := getattr(scenario, key)) is not None and scenario.volume is None:
                text = (
                    f"The {key} of {formats.count(most)} is taken to be for all "
                    f"{formats.count(self.sweep.total)} cases in the file."
                )
                what = "If it is for a week or a month, give the number of cases in that period"
                notes.append(Note(text, Remedy(what, "volume")))
        return notes

    # Points

    def _ledger(self, policy: Policy) -> Ledger:
        return policies.ledger_of(policy, self.predictions, self.sweep, self.measures)

    def policy_of(self, ledger: Ledger) -> Policy:
        return policies.policy_of(ledger, self.score, self.actions, self.has_score)

    def _policy_at(self, threshold: float) -> Policy:
        if not self.has_score:
            return AsPredicted(self.score)
        return policies.at_threshold(self.sweep, self.score, self.actions, threshold)

    def follow(self, policy: Policy, prices: LinearForm | None = None) -> Point:
        """The point of any rule, which may have been made on another file."""
        policy.check_fits(self.predictions)
        return Point.of(policy, self._ledger(policy), self.scenario, prices)

    def point_of(self, ledger: Ledger, prices: LinearForm | None = None) -> Point:
        """Cuts of the sweep as a point, at the scenario's prices unless others are given."""
        return Point.of(self.policy_of(ledger), ledger, self.scenario, prices)

    def points(self, steps: Sequence[int], prices: LinearForm | None = None) -> list[Point]:
        return [self.point(step, prices) for step in steps]

    def point(self, step: int, prices: LinearForm | None = None) -> Point:
        return self.point_of(self.sweep.totals(step), prices)

    def at(self, threshold: float) -> Point:
        """The point at any threshold, which it shows as given."""
        return self.follow(self._policy_at(threshold))

    def between(self, first: float | None, second: float | None) -> Point:
        """With two actions: the point at a threshold for each. None: that action is not taken."""
        return self.follow(policies.at_pair(self.sweep, self.score, self.actions, first, second))

    def following(self, rule: str, threshold: float | None) -> Point:
        """As `follow`, for the two keys by which record format 1 names a rule."""
        if rule in ("none", "all"):
            return self.flag_nothing if rule == "none" else self.flag_everything
        return self.at(0.5 if threshold is None else threshold)

    @lazy
    def flag_nothing(self) -> Point:
        return self.point(0)

    @lazy
    def flag_everything(self) -> Point:
        return self.point(len(self.sweep) - 1)

    # The cheapest cuts

    @lazy
    def best(self) -> Point | None:
        """The cheapest cuts within the limits. None without costs, or if the limits conflict."""
        found = self.prices and search.cheapest(self.sweep, self.prices, self.limits)
        return self.point_of(found) if found else None

    @lazy
    def best_cuts(self) -> Point | None:
        """`best` or, with limits and no costs, the cuts that meet the limits best."""
        if self.scenario.is_priced or not self.scenario.has_limits:
            return self.best if self.scenario.is_priced else None
        found = search.cheapest(self.sweep, conflicts.aim_of(self.limits), self.limits)
        return self.point_of(found) if found else None

    def cuts_if(self, *, sure: bool) -> Point | None:
        """`best_cuts` as it would be with floors that are sure, or met on this file only."""
        if sure == self.scenario.sure or not self.scenario.has_floors:
            return self.best_cuts
        return self._cuts_with_sure_reversed

    @lazy
    def _cuts_with_sure_reversed(self) -> Point | None:
        limits = self.limits.changed(sure=not self.scenario.sure)
        prices = self.prices if self.scenario.is_priced else None
        found = search.cheapest(self.sweep, prices or conflicts.aim_of(limits), limits)
        return self.point_of(found) if found else None

    @property
    def best_step(self) -> int | None:
        return self.sweep.step_at(self.best.totals) if self.best else None

    @property
    def recommended_step(self) -> int | None:
        return self.sweep.step_at(self.best_cuts.totals) if self.best_cuts else None

    @property
    def best_f1(self) -> Point | None:
        return self.best_fbeta(1.0)

    def best_fbeta(self, beta: float) -> Point | None:
        """None with two actions, of which F-beta knows nothing."""
        step = None if self.actions else self.sweep.remembered(search.best_fbeta, beta, self.limits)
        return None if step is None else self.point(step)

    @lazy
    def at_capacity(self) -> Point | None:
        most = self.limits.capacity
        return None if most is None else self.point_of(search.most_within(self.sweep, most))

    @lazy
    def conflict(self) -> conflicts.Clash | None:
        return None if self.best_cuts else conflicts.clash(self.sweep, self.limits)

    @property
    def one_sided_actions(self) -> str:
        """With two actions: which side of the choice nothing holds back, if either."""
        scenario, words = self.scenario, self.words
        kinds = [limit.kind for limit in self.limits.each]
        if not self.actions or not (scenario.is_priced or kinds):
            return ""
        prices, strong = self.prices or LinearForm(), self.actions[1]
        free = not prices.change(False, 0, 2) and not self.limits.spend.change(False, 0, 2)
        pushed = any(kind.opposes_misses for kind in kinds)
        if not scenario.is_priced and scenario.has_floors and not pushed:
            return (
                f"Nothing says how many {words.many('positive')} must be caught, so as few as "
                "can be are flagged. Set a floor on that, or say what a miss costs."
            )
        on_stronger = [
            kind for kind in kinds if kind.flagged_by != "milder" and kind.unit != "money"
        ]
        if free and not any(kind.opposes_false_alarms for kind in on_stronger):
            return (
                f"“{strong}” is treated as free, even for {formats.a(words.one('negative'))}. Say "
                "what that costs, or set a floor on specificity or precision."
            )
        return ""

    # Money

    @property
    def saving(self) -> float | None:
        return self.saving_at(self.best)

    def saving_at(self, point: Point | None) -> float | None:
        if self.current is None or point is None or point.cost is None:
            return None
        return round_sum((self.current.cost or 0) - point.cost)

    def line_cost(self, line: Cost, point: Point) -> float:
        return round_sum(prices_of(self.scenario, [line]).at(point.totals))

    def loss(self, point: Point) -> float:
        """A point's cost with gains restated as losses, which is what a ratio of costs needs."""
        return float(losses_of(self.scenario).at(point.totals))
