"""Predicted numbers."""

from metrics_core.evaluation.regression.report import RegressionReport

__all__ = ["RegressionReport"]
