"""The report on one model that says yes or no."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.uncertainty.expected import Expected
from metrics_core.analysis.uncertainty.variance import DesignEffect
from metrics_core.evaluation.across.findings import model_got_worse
from metrics_core.evaluation.across.segments import points_in
from metrics_core.evaluation.automation import Automation
from metrics_core.evaluation.binary.agreement import Agreement, agreement_of
from metrics_core.evaluation.binary.assumptions import notes_on
from metrics_core.evaluation.binary.choice import Choice
from metrics_core.evaluation.binary.findings import binary_findings
from metrics_core.evaluation.binary.missing_outcomes import clear_misses
from metrics_core.evaluation.binary.model import ModelQuality
from metrics_core.evaluation.binary.problem import Problem
from metrics_core.evaluation.binary.sensitivity import Sensitivity
from metrics_core.evaluation.binary.uncertainty import Uncertainty
from metrics_core.evaluation.report import Finding, Report, strict
from metrics_core.lazy import lazy
from metrics_core.notes import Message
from metrics_core.policy import ByGain, FlagPolicy
from metrics_core.policy.earlier import per_1000

_RANKING = (
    "roc_auc",
    "average_precision",
    "roc_auc_interval",
    "average_precision_interval",
    "ks",
    "gini",
)


def _without_misses(data: dict[str, Any]) -> None:
    """Where some scores have no outcomes, a script must not take the known misses for all."""
    clear_misses(data)
    for band in data["bands"] or ():
        band["cumulative_recall"] = None
    if data["earlier"] and (totals := data["earlier"]["per_1000"]["recommended"]):
        totals["fn"] = None
    if automation := data.get("automation"):
        automation["wrong"] = None
        if data["recommended"]["npv"] is None:
            automation["accuracy"] = None


class BinaryReport(Report):
    """In five parts, each of which rests only on those above it.

    | Part          | Answers                                       |
    |---------------|-----------------------------------------------|
    | `problem`     | What does a given rule do and cost?           |
    | `model`       | How good is the score?                        |
    | `choice`      | Which rule is recommended?                    |
    | `sensitivity` | What if the costs or limits were different?   |
    | `uncertainty` | What will happen on new cases?                |
    """

    def check(self) -> None:
        self.problem = problem = Problem(self.predictions, self.scenario, self.proposals)
        self.model = ModelQuality(problem)
        self.choice = Choice(problem, self.model)
        self.sensitivity = Sensitivity(self.choice)
        self.uncertainty = Uncertainty(self.choice)
        # The terms that nearly every reader of a report needs.
        self.sweep, self.score, self.has_score = problem.sweep, problem.score, problem.has_score
        self.prices, self.limits, self.actions = problem.prices, problem.limits, problem.actions
        self.baseline, self.question = problem.baseline, problem.question

    # What the manual shows

    @property
    def current(self) -> Point | None:
        return self.problem.current

    @property
    def best(self) -> Point | None:
        return self.choice.best

    @property
    def recommended(self) -> Point | None:
        return self.choice.recommended

    @property
    def expected(self) -> Expected | None:
        return self.uncertainty.expected

    @property
    def saving(self) -> float | None:
        """Of `best` over the baseline, on this file."""
        return self.problem.saving_at(self.best)

    @property
    def automation(self) -> Automation | None:
        """The recommended rule, as answers automated and referred. None for any other task."""
        chosen = self.recommended
        return Automation.of(chosen) if chosen and self.predictions.automates else None

    @lazy
    def agreement(self) -> Agreement | None:
        return agreement_of(self.choice, self.proposals)

    @property
    def beside_earlier(self) -> dict[str, Any] | None:
        """The decision in force as it was recorded, and the recommendation, per 1,000 cases."""
        earlier, chosen = self.predictions.earlier, self.recommended
        if earlier is None:
            return None
        return {
            "decision": earlier.number,
            "same_model": earlier.lineage.same_model,
            "per_1000": {
                "recorded": earlier.per_1000,
                "recommended": chosen and per_1000(chosen, self.sweep.total),
            },
        }

    def at(self, threshold: float) -> Point:
        """The point at any threshold."""
        return self.problem.at(threshold)

    def follow(self, policy: FlagPolicy) -> Point:
        """The point of any rule, which may have been made on another file."""
        return self.problem.follow(policy)

    # What every report has

    @property
    def scope(self) -> str:
        return self.problem.scope

    @property
    def notes(self) -> list[Message]:
        return self.say(notes_on(self.problem))

    @property
    def design_effect(self) -> DesignEffect:
        return self.uncertainty.design_effect

    def find(self) -> list[Finding]:
        return binary_findings(self.choice, self.uncertainty)

    def to_dict(self) -> dict[str, Any]:
        # NumPy releases the GIL, so a second core works on the estimates for new cases, while
        # this one starts with what needs none of them.
        with ThreadPoolExecutor(1) as beside:
            for part in ("expected", "backtest", "per_case_gain"):
                beside.submit(getattr, self.uncertainty, part)
            if self.periods:
                model_got_worse(self)
            self._per_case_point()
            data = super().to_dict()
        chosen, entries = self.recommended, iter(data["segments"] or ())
        for groups in (whole.groups for whole in self.segments):
            points = points_in(self, groups, chosen.policy) if chosen else [None] * len(groups)
            for point in points:
                next(entries)["recommended"] = strict(point)
        if self.problem.unknown:
            _without_misses(data)
        return data

    def parts(self) -> dict[str, Any]:
        problem, model, choice, sure = self.problem, self.model, self.choice, self.uncertainty
        chosen, fit = self.recommended, model.calibration
        points = {"current": self.current, "best": self.best}
        per_case = self._per_case_point()
        return {
            "scope": self.scope,
            "ranking": {key: getattr(model, key) for key in _RANKING},
            "baseline": self.current and self.baseline,
            "earlier": self.beside_earlier,
            **points,
            "saving": self.saving,
            "recommended": chosen,
            **({"automation": self.automation} if self.predictions.automates else {}),
            "if_not_sure": choice.cuts_if(sure=False) if self.limits.sure else None,
            "swap": choice.swap,
            "return_on_spend": chosen and problem.return_on_spend(chosen),
            "at_capacity": choice.at_capacity,
            "best_f1": choice.best_f1,
            "conflict": choice.conflict,
            "intervals": {key: point and sure.intervals(point) for key, point in points.items()},
            "workload": chosen and sure.workload_at(chosen),
            "near_best": self.sensitivity.near_best,
            "cost_ranges": self.sensitivity.cost_ranges,
            "calibration": fit and {k: v for k, v in vars(fit).items() if k != "positive_rate"},
            "per_case": per_case,
            "per_case_rule": per_case and self._terms_of(per_case),
            "per_case_gain": sure.per_case_gain,
            "agreement": self.agreement,
            "expected": self.expected,
            "backtest": sure.backtest and sure.backtest.periods,
            "bands": model.bands,
            "net_benefit": model.net_benefit,
        }

    def _per_case_point(self) -> Point | None:
        choice = self.choice
        return self.recommended if choice.kind is choice.per_case else choice.per_case.on_raw_scores

    def _terms_of(self, per_case: Point) -> dict[str, Any]:
        policy = per_case.policy
        assert isinstance(policy, ByGain)
        meets_limits = bool(self.limits.allow(per_case.totals))
        return {**policy.simple_terms(), "meets_limits": meets_limits, "policy": policy}
