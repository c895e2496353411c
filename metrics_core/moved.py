"""Modules that have moved still import under their released names."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

# Released name: present name, both below metrics_core.
MOVED = {
    "analysis.agreement": "analysis.choose.compromise",
    "analysis.areas": "analysis.ranking.areas",
    "analysis.arrays": "analysis.ranking.arrays",
    "analysis.calibration": "analysis.probabilities.calibration",
    "analysis.conflicts": "analysis.choose.conflicts",
    "analysis.error_shapes": "analysis.residuals.shapes",
    "analysis.estimate": "analysis.choose.estimate",
    "analysis.expected": "analysis.uncertainty.expected",
    "analysis.folds": "analysis.uncertainty.folds",
    "analysis.group_rates": "analysis.grouping.rates",
    "analysis.groups": "analysis.grouping.groups",
    "analysis.intervals": "analysis.uncertainty.intervals",
    "analysis.limits": "analysis.choose.limits",
    "analysis.merged": "analysis.ranking.merged",
    "analysis.offsets": "analysis.residuals.offsets",
    "analysis.ordering": "analysis.ranking.ordering",
    "analysis.overlays": "analysis.ranking.overlays",
    "analysis.paired_areas": "analysis.uncertainty.paired_areas",
    "analysis.paired_costs": "analysis.uncertainty.paired_costs",
    "analysis.per_case": "analysis.choose.per_case",
    "analysis.point": "analysis.choose.point",
    "analysis.prices": "analysis.choose.prices",
    "analysis.recalibration": "analysis.probabilities.recalibration",
    "analysis.regression": "analysis.residuals.errors",
    "analysis.search": "analysis.choose.search",
    "analysis.sensitivity": "analysis.choose.sensitivity",
    "analysis.side": "analysis.ranking.side",
    "analysis.sweep": "analysis.ranking.sweep",
    "analysis.tally": "analysis.uncertainty.tally",
    "analysis.thresholds": "decimals",
    "analysis.thinning": "analysis.ranking.thinning",
    "analysis.totals": "analysis.ranking.ledger",
    "analysis.workload": "analysis.uncertainty.workload",
    "evaluation.agreement": "evaluation.binary.agreement",
    "evaluation.binary_checks": "evaluation.binary.misfits",
    "evaluation.binary_findings": "evaluation.binary.findings",
    "evaluation.check": "decision.check",
    "evaluation.check_evidence": "decision.check.promise",
    "evaluation.check_reading": "decision.later_files",
    "evaluation.direct": "evaluation.unthresholded",
    "evaluation.falls": "evaluation.across.declines",
    "evaluation.multiclass_findings": "evaluation.multiclass.findings",
    "evaluation.record": "decision.record",
    "evaluation.regression_findings": "evaluation.regression.findings",
    "evaluation.rivals": "evaluation.across.rivals",
    "evaluation.slices": "evaluation.across.segments",
    "evaluation.worse": "evaluation.across.findings",
    "ingest.limits": "ingest.bounds",
    "ingest.options": "options",
    "present.answers": "present.words.answers",
    "present.breakdowns": "present.words.breakdowns",
    "present.comparison": "present.words.comparison",
    "present.cost_lines": "present.words.cost_lines",
    "present.measures": "present.words.measures",
    "present.meeting": "present.words.meeting",
    "present.multiclass": "present.words.multiclass",
    "present.regression": "present.words.regression",
    "present.summary": "present.words.summary",
    "present.tables": "present.words.tables",
    "present.trust": "present.words.calibration",
    "present.verdict": "present.words.verdict",
    "scenario.checks": "scenario.valid",
}


def _present(name: str) -> str | None:
    package, _, below = name.partition(".")
    return f"{package}.{MOVED[below]}" if package == __package__ and below in MOVED else None


class Finder:
    """Asked last, so only for a name that no file answers to."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if _present(name) else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(_present(module.__name__) or "")
