"""Threshold Desk's calculations, for scripts and notebooks.

Names load on first use, so that `import metrics_core` and `--help` stay quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from metrics_core.analysis.sweep import Sweep, sweep
    from metrics_core.errors import InputError, Question
    from metrics_core.evaluation import Report, evaluate
    from metrics_core.ingest import from_counts, load
    from metrics_core.predictions import Predictions
    from metrics_core.scenario import Cost, Scenario, Words

__all__ = [
    "Cost",
    "InputError",
    "Predictions",
    "Question",
    "Report",
    "Scenario",
    "Sweep",
    "Words",
    "evaluate",
    "from_counts",
    "load",
    "sweep",
]

_HOMES = {
    "analysis.sweep": ("Sweep", "sweep"),
    "errors": ("InputError", "Question"),
    "evaluation": ("Report", "evaluate"),
    "ingest": ("from_counts", "load"),
    "predictions": ("Predictions",),
    "scenario": ("Cost", "Scenario", "Words"),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
