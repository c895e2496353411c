"""Three classes or more."""

from metrics_core.evaluation.multiclass.report import MulticlassReport

__all__ = ["MulticlassReport"]
