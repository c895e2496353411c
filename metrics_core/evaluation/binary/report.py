"""The report on one model that says yes or no."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from metrics_core.evaluation.across.segments import points_in
from metrics_core.evaluation.binary.findings import binary_findings
from metrics_core.evaluation.binary.results import BinaryResults
from metrics_core.evaluation.report import Finding, Report, strict


class BinaryReport(BinaryResults, Report):
    """Counts and costs are for the cases in the file or, given a volume, for one period."""

    def find(self) -> list[Finding]:
        return binary_findings(self)

    def to_dict(self) -> dict[str, Any]:
        # The folds take as long as all the rest, and NumPy lets another core work on them.
        with ThreadPoolExecutor(1) as beside:
            beside.submit(lambda: self.best and self.expected_at(self.best))
            data = super().to_dict()
        chosen, entries = self.recommended, iter(data["segments"] or ())
        for groups in (whole.groups for whole in self.segments):
            points = points_in(self, groups, chosen.policy) if chosen else [None] * len(groups)
            for point in points:
                next(entries)["recommended"] = strict(point)
        return data

    def parts(self) -> dict[str, Any]:
        chosen, fit, rule = self.recommended, self.calibration, self.per_case
        ranking = ("roc_auc", "average_precision", "roc_auc_interval", "average_precision_interval")
        points = {"current": self.current, "best": self.best}
        return {
            "scope": self.scope,
            "ranking": {key: getattr(self, key) for key in (*ranking, "ks", "gini")},
            **points,
            "saving": self.saving,
            "recommended": chosen,
            "swap": self.swap,
            "return_on_spend": chosen and self.return_on_spend(chosen),
            "if_not_sure": self.cuts_if(sure=False) if self.limits.sure else None,
            "at_capacity": self.at_capacity,
            "best_f1": self.best_f1,
            "conflict": self.conflict,
            "intervals": {key: point and self.intervals(point) for key, point in points.items()},
            "workload": chosen and self.workload_at(chosen),
            "near_best": self.near_best,
            "cost_ranges": self.cost_ranges,
            "calibration": fit and {k: v for k, v in vars(fit).items() if k != "positive_rate"},
            "per_case": rule and rule.point,
            "per_case_rule": rule and rule.terms(),
            "per_case_gain": self.per_case_gain,
            "agreement": self.agreement,
            "expected": self.expected,
            "bands": self.bands,
            "net_benefit": self.net_benefit,
        }
