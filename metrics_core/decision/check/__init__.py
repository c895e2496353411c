"""Whether a recorded decision still holds: on one later file, and over the kept checks."""

from metrics_core.decision.check.result import Check, check

__all__ = ["Check", "check"]
