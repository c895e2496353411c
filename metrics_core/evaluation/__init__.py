"""Predictions and a scenario in, a report out. Pages, command line and exports all show it."""

from collections.abc import Sequence

from metrics_core.errors import InputError
from metrics_core.evaluation.binary import BinaryReport
from metrics_core.evaluation.multiclass import MulticlassReport
from metrics_core.evaluation.regression import RegressionReport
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
) -> Report:
    """Each part of the report is computed when it is first read, so this returns at once."""
    if not isinstance(predictions, Predictions):
        raise InputError("evaluate() takes what load() returns. Pass your table to load() first.")
    return _REPORTS[predictions.task](predictions, scenario or Scenario(), proposals)
