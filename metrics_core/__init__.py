"""Threshold Desk's calculations, for scripts and notebooks.

Names load on first use, so that `import metrics_core` and `--help` stay quick.

>>> import metrics_core as mc
>>> predictions = mc.load(b"actual,score\\n1,0.9\\n0,0.6\\n1,0.4\\n0,0.1\\n")
>>> mc.evaluate(predictions, mc.Scenario([mc.Cost("fp", 1), mc.Cost("fn", 5)])).best.threshold
0.4
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from metrics_core.analysis.ranking.sweep import Sweep, sweep
    from metrics_core.cli.background import serve
    from metrics_core.decision.loading import load
    from metrics_core.errors import InputError, Question
    from metrics_core.evaluation import Report, evaluate
    from metrics_core.ingest import from_counts
    from metrics_core.policy import Policy
    from metrics_core.predictions import Predictions
    from metrics_core.querying import load_sql
    from metrics_core.scenario import Assumption, Cost, Scenario, Words

__version__ = "0.3.0"

__all__ = [
    "Assumption",
    "Cost",
    "InputError",
    "Policy",
    "Predictions",
    "Question",
    "Report",
    "Scenario",
    "Sweep",
    "Words",
    "evaluate",
    "from_counts",
    "load",
    "load_sql",
    "serve",
    "sweep",
]

_HOMES = {
    "analysis.ranking.sweep": ("Sweep", "sweep"),
    "cli.background": ("serve",),
    "errors": ("InputError", "Question"),
    "evaluation": ("Report", "evaluate"),
    "decision.loading": ("load",),
    "ingest": ("from_counts",),
    "querying": ("load_sql",),
    "predictions": ("Predictions",),
    "scenario": ("Assumption", "Cost", "Scenario", "Words"),
    "policy": ("Policy",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
