"""Predictions and a scenario in, a report out. Pages, command line and exports all show it."""

from collections.abc import Sequence

from metrics_core.errors import InputError
from metrics_core.evaluation.binary import BinaryReport
from metrics_core.evaluation.multiclass.report import MulticlassReport
from metrics_core.evaluation.regression.report import RegressionReport
from metrics_core.evaluation.report import Finding, Report
from metrics_core.predictions import Predictions
from metrics_core.scenario import Scenario

__all__ = ["BinaryReport", "Finding", "MulticlassReport", "RegressionReport", "Report", "evaluate"]

_REPORTS: dict[str, type[Report]] = {
    "binary": BinaryReport,
    "multiclass": MulticlassReport,
    "regression": RegressionReport,
}


def evaluate(
    predictions: Predictions,
    scenario: Scenario | None = None,
    proposals: Sequence[Scenario] = (),
    *,
    ask: bool = True,
) -> Report:
    """Each part of the report is computed when it is first read, so this returns at once.

    A label of today's decisions that matches no action raises a `Question`. Without `ask`, the
    report holds it as `question`, and has no baseline.

    >>> import metrics_core as mc
    >>> predictions = mc.load(b"actual,score\\n1,0.9\\n0,0.6\\n1,0.4\\n0,0.1\\n")
    >>> best = evaluate(predictions, Scenario([mc.Cost("fp", 1), mc.Cost("fn", 5)])).best
    >>> best.threshold, best.flagged, best.cost
    (0.4, 3, 1.0)
    """
    if not isinstance(predictions, Predictions):
        raise InputError("evaluate() takes what load() returns. Pass your table to load() first.")
    if scenario is None and predictions.earlier:
        scenario = predictions.earlier.starting_scenario(predictions)
    report = _REPORTS[predictions.task](predictions, scenario or Scenario(), proposals)
    if ask and report.question:
        raise report.question
    return report
