"""Two classes."""

from metrics_core.evaluation.binary.report import BinaryReport

__all__ = ["BinaryReport"]
