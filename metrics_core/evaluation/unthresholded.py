"""What regression and several classes share: predictions are used with no threshold."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from metrics_core.analysis.uncertainty.sample import Sample
from metrics_core.analysis.uncertainty.significance import Gain
from metrics_core.analysis.uncertainty.variance import NO_EFFECT, DesignEffect, variance_of
from metrics_core.decimals import round_sum
from metrics_core.errors import InputError
from metrics_core.evaluation.report import Report
from metrics_core.formats import listed
from metrics_core.lazy import lazy
from metrics_core.notes import Remedy
from metrics_core.policy import Policy
from metrics_core.predictions import Floats
from metrics_core.scenario import Scenario
from metrics_core.scenario.limits import LIMITS

_FILE_ONLY = ("assumptions", "actions", "today", "rule")
_FOR_THRESHOLDS = ("threshold", *LIMITS, "prevalence", *_FILE_ONLY)


P = TypeVar("P", bound=Policy)
P_co = TypeVar("P_co", bound=Policy, covariant=True)


@dataclass(frozen=True)
class PricedRule(Generic[P_co]):
    """A rule, set against the predictions as they are."""

    policy: P_co
    cost: float  # on this file
    saving: float  # on this file
    expected_saving: Gain | None  # on new cases. None where there are too few to tell

    def to_dict(self) -> dict[str, Any]:
        figures = {key: value for key, value in vars(self).items() if key != "policy"}
        return {"rule": self.policy.rule, **figures}


class UnthresholdedReport(Report):
    """Counts and costs are for the cases in the file or, given a volume, for one period."""

    def refuse_threshold_parts(self, holds: str, remedy: Sequence[Remedy] = ()) -> None:
        usual = Scenario()
        given = [k for k in _FOR_THRESHOLDS if getattr(self.scenario, k) != getattr(usual, k)]
        given += ["proposal"] if self.proposals else []
        if given:
            names = listed([key.replace("_", " ") for key in given])
            raise InputError(
                f"What is given for {names} is about choosing a rule between two classes, and "
                f"this file has {holds}.",
                *(Remedy("Go on", key, off=True) for key in given if key not in _FILE_ONLY),
                *remedy,
            )

    @property
    def cases(self) -> Sample:
        return Sample.of(self.predictions)

    @lazy
    def scale(self) -> float:
        """What a total over the file is multiplied by."""
        return 1.0 if self.scenario.volume is None else self.scenario.volume / self.cases.sum()

    @property
    @abstractmethod
    def recommended(self) -> PricedRule[Policy] | None:
        """What to do with the predictions. None without costs."""

    def priced(self, policy: P, each: Floats, expected: Gain | None) -> PricedRule[P]:
        """From each row's cost under a rule, and the rule's saving on new cases."""
        now, cases = self.case_costs(), self.cases
        assert now is not None
        cost, saving = (round_sum(cases.sum(own) * self.scale) for own in (each, now - each))
        return PricedRule(policy, cost, saving, expected)

    @property
    def saving(self) -> float | None:
        return self.recommended.saving if self.recommended else None

    @property
    def expected_saving(self) -> Gain | None:
        return self.recommended.expected_saving if self.recommended else None

    @property
    def design_effect(self) -> DesignEffect:
        if not self.cases.clusterings:
            return NO_EFFECT
        if (gain := self.expected_saving) and gain.effect.clusters:
            return gain.effect
        return variance_of(self.cases.totals(next(iter(self.case_values().values())))).effect

    @abstractmethod
    def case_values(self) -> dict[str, Floats]:
        """For each row, what the measures are means of. The first is the one to judge by."""

    @abstractmethod
    def case_costs(self) -> Floats | None:
        """What one case of each row costs. None without costs."""
