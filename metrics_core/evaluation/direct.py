"""What regression and several classes share: predictions are used with no threshold."""

from abc import abstractmethod

from metrics_core.analysis.tally import Cases
from metrics_core.errors import InputError
from metrics_core.evaluation.report import Report
from metrics_core.formats import listed
from metrics_core.lazy import lazy
from metrics_core.predictions import Floats

_FOR_THRESHOLDS = ("threshold", "capacity", "min_recall", "min_precision", "prevalence")


class DirectReport(Report):
    """Counts and costs are for the cases in the file or, given a volume, for one period."""

    def refuse_threshold_parts(self, holds: str, remedy: str = "") -> None:
        given = [key for key in _FOR_THRESHOLDS if getattr(self.scenario, key) is not None]
        flags = ["--" + key.replace("_", "-") for key in given]
        flags += ["--proposal"] if self.proposals else []
        if flags:
            verb, them = ("is", "it") if len(flags) == 1 else ("are", "them")
            raise InputError(
                f"{listed(flags)} {verb} for choosing a threshold between two classes, and this "
                f"file has {holds}. Leave {them} out{remedy}."
            )

    @property
    def cases(self) -> Cases:
        return Cases.of(self.predictions)

    @lazy
    def scale(self) -> float:
        """What a total over the file is multiplied by."""
        return 1.0 if self.scenario.volume is None else self.scenario.volume / self.cases.sum()

    @abstractmethod
    def case_values(self) -> dict[str, Floats]:
        """For each row, what the measures are means of. The first is the one to judge by."""

    @abstractmethod
    def case_costs(self) -> Floats | None:
        """What one case of each row costs. None without costs."""
