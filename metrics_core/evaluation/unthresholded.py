"""What regression and several classes share: predictions are used with no threshold."""

from abc import abstractmethod
from collections.abc import Sequence

from metrics_core.analysis.uncertainty.sample import Sample
from metrics_core.analysis.uncertainty.variance import NO_EFFECT, DesignEffect, variance_of
from metrics_core.errors import InputError
from metrics_core.evaluation.report import Report
from metrics_core.formats import listed
from metrics_core.lazy import lazy
from metrics_core.notes import Remedy
from metrics_core.predictions import Floats
from metrics_core.scenario import Scenario
from metrics_core.scenario.limits import LIMITS

_FILE_ONLY = ("assumptions", "actions", "today", "rule")
_FOR_THRESHOLDS = ("threshold", *LIMITS, "prevalence", *_FILE_ONLY)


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

    @abstractmethod
    def saving_effect(self) -> DesignEffect:
        """No effect where there is no saving."""

    @property
    def design_effect(self) -> DesignEffect:
        if not self.cases.clusterings:
            return NO_EFFECT
        if (effect := self.saving_effect()).clusters:
            return effect
        return variance_of(self.cases.totals(next(iter(self.case_values().values())))).effect

    @abstractmethod
    def case_values(self) -> dict[str, Floats]:
        """For each row, what the measures are means of. The first is the one to judge by."""

    @abstractmethod
    def case_costs(self) -> Floats | None:
        """What one case of each row costs. None without costs."""
