"""How good a two-class model is, whatever the costs and the rule."""

from collections.abc import Sequence

from metrics_core.analysis.probabilities.calibration import Calibration, calibration
from metrics_core.analysis.probabilities.recalibration import Recalibrated, recalibrated
from metrics_core.analysis.ranking.sweep import sweep_of
from metrics_core.analysis.tables import separation
from metrics_core.analysis.tables.bands import Band, bands, equal_cuts
from metrics_core.analysis.tables.net_benefit import Benefit, net_benefit
from metrics_core.analysis.uncertainty import areas
from metrics_core.analysis.uncertainty.variance import Interval
from metrics_core.evaluation.binary.problem import Problem
from metrics_core.lazy import lazy, remembered

FEW_CASES = 30  # under this many of either class, estimates are too loose to promise


class ModelQuality:
    def __init__(self, problem: Problem) -> None:
        self.predictions, self.sweep = problem.predictions, problem.sweep
        self.has_score, self.has_probabilities = problem.has_score, problem.has_probabilities
        self.fixed_prevalence = problem.fixed_prevalence
        self._problem = problem

    @property
    def _has_areas(self) -> bool:
        """The curves and their areas need outcomes at all scores."""
        return self.has_score and not self._problem.withheld

    @property
    def few_cases(self) -> bool:
        return min(self.sweep.positive.cases, self.sweep.negative.cases) < FEW_CASES

    @property
    def has_curves(self) -> bool:
        return self._has_areas and self.sweep.has_both_classes

    @property
    def positive_rate(self) -> float:
        return self.sweep.positives / self.sweep.total

    @property
    def baseline_accuracy(self) -> float:
        """The accuracy of always answering the commoner class."""
        return max(self.positive_rate, 1 - self.positive_rate)

    @property
    def roc_auc(self) -> float | None:
        return self.sweep.roc_auc if self._has_areas else None

    @property
    def average_precision(self) -> float | None:
        return self.sweep.average_precision if self._has_areas else None

    @property
    def roc_auc_interval(self) -> Interval | None:
        return self.sweep.remembered(areas.roc_auc_interval) if self._has_areas else None

    @property
    def average_precision_interval(self) -> Interval | None:
        if not self._has_areas:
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
        return net_benefit(self.sweep) if self.has_probabilities and self._has_areas else None

    @property
    def is_reversed(self) -> bool:
        """Whether the score clearly ranks the wrong way."""
        area = self.sweep.roc_auc if self.has_score else None
        if area is None or area > 0.45:
            return False
        interval = self.sweep.remembered(areas.roc_auc_interval)
        return interval[1] < 0.5 if interval else area <= 0.25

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
