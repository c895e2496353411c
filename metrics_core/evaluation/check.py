"""A decision record against its own file, to reproduce it, or a later one, to see if it holds."""

import math
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from metrics_core.analysis.intervals import Interval, Z
from metrics_core.analysis.point import Point
from metrics_core.errors import InputError
from metrics_core.evaluation import check_evidence
from metrics_core.evaluation.binary import BinaryReport
from metrics_core.evaluation.check_evidence import Sign
from metrics_core.evaluation.record import Record, evidence
from metrics_core.evaluation.report import FORMAT, strict
from metrics_core.predictions import Predictions

_OF_A_POINT = ("flagged", "tp", "fp", "fn", "tn", "cost")
_FIGURES = {
    "file": ("rows", "cases", "positives"),
    "outcomes": _OF_A_POINT,
    "today": _OF_A_POINT,
    "cheapest": _OF_A_POINT,
    "expected": ("cost", "saving"),
}


@dataclass(frozen=True)
class Difference:
    figure: str  # its place in the record: outcomes.cost
    recorded: float | None
    found: float | None


@dataclass(frozen=True)
class Check:
    record: Record
    report: BinaryReport  # of the file, at the agreed costs, for as many cases as the record's
    point: Point  # the agreed rule on this file
    differences: tuple[Difference, ...] | None  # None for another file
    signs: tuple[Sign, ...]

    @property
    def same_file(self) -> bool:
        return self.differences is not None

    @property
    def holds(self) -> bool:
        return not self.differences and not any(sign.fails for sign in self.signs)

    @property
    def review_due(self) -> bool:
        return date.fromisoformat(self.record.review_date) <= date.today()

    def per_1000(self, total: float | None) -> float:
        return 1000 * (total or 0) / self.report.sweep.total

    @property
    def cost_interval(self) -> Interval:
        cost, reach = self.point.cost or 0, Z * check_evidence.cost_error(self.report, self.point)
        return self.per_1000(cost - reach), self.per_1000(cost + reach)

    @property
    def threshold_moved_by(self) -> float | None:
        """From the agreed threshold to this file's cheapest."""
        best, agreed = self.report.best, self.record.rule["threshold"]
        if best is None or best.threshold is None or agreed is None:
            return None
        return float(f"{best.threshold - agreed:.12g}")

    def to_dict(self) -> dict[str, Any]:
        predictions, best = self.report.predictions, self.report.best
        about = ("name", "sha256", "rows", "skipped", "cases", "positives", "notes", "warnings")
        return strict(
            {
                "format": FORMAT,
                "holds": self.holds,
                "same_file": self.same_file,
                "reproduces": not self.differences if self.same_file else None,
                "differences": self.differences,
                "review_due": self.review_due,
                "data": {key: getattr(predictions, key) for key in about},
                "cases": self.report.sweep.total,
                "agreed": self.point,
                "best": best,
                "threshold_moved_by": self.threshold_moved_by,
                "cost_per_1000": {
                    "expected": check_evidence.promised_cost(self.record),
                    "actual": self.per_1000(self.point.cost),
                    "actual_interval": self.cost_interval,
                    "best": best and self.per_1000(best.cost),
                },
                "signs": [{**vars(sign), "fails": sign.fails} for sign in self.signs],
            }
        )


def check(
    record: Record, predictions: Predictions, *, volume: float | None = None, own_rate: bool = False
) -> Check:
    """`volume` is today's number of cases for each capacity, if not the record's. With `own_rate`
    a later file keeps its own share of positives, where the record reweighted to a prevalence.
    """
    _refuse_misfit(record, predictions)
    same = bool(predictions.sha256) and predictions.sha256 == record.file["sha256"]
    scenario = record.agreed
    if not same:
        prevalence = None if own_rate else scenario.prevalence
        cases = record.cases if volume is None else volume
        scenario = replace(scenario, volume=cases, prevalence=prevalence)
    report = BinaryReport(predictions, scenario)
    point = report.following(record.rule["rule"], record.rule["threshold"])
    if same:
        return Check(record, report, point, _differences(record, report, point), ())
    signs = (
        check_evidence.no_positives(record, report),
        check_evidence.cost_rose(record, report, point),
        check_evidence.threshold_moved(record, report, point),
        *check_evidence.broken_limits(record, report, point),
    )
    return Check(record, report, point, None, tuple(filter(None, signs)))


def _refuse_misfit(record: Record, predictions: Predictions) -> None:
    if predictions.task != "binary":
        raise InputError("A decision is about two classes, and this file was not read as such.")
    rule, has_score = record.rule["rule"], predictions.model.kind == "score"
    if rule == "threshold" and not has_score:
        raise InputError("The rule is a threshold, so it needs a score. Name one with --score.")
    if rule == "as_predicted" and has_score:
        raise InputError("The rule follows a predicted class. Name that column with --predicted.")
    if has_score and predictions.lower_is_positive != record.rule["lower_is_positive"]:
        side = "low" if record.rule["lower_is_positive"] else "high"
        raise InputError(f"The rule flags {side} scores. Read the file in the same direction.")


def _same(then: Any, now: Any) -> bool:
    if isinstance(then, int | float) and now is not None:
        return math.isclose(then, now, rel_tol=1e-9, abs_tol=1e-9)
    return bool(then == now)


def _differences(record: Record, report: BinaryReport, point: Point) -> tuple[Difference, ...]:
    again, found = evidence(report, point), []
    for part, keys in _FIGURES.items():
        for key in keys:
            then, now = ((got or {}).get(key) for got in (getattr(record, part), again[part]))
            if not _same(then, now):
                found.append(Difference(f"{part}.{key}", then, now))
    best, cheapest = report.best, record.cheapest or {}
    if best and cheapest and best.threshold != cheapest.get("threshold"):
        found.append(Difference("cheapest.threshold", cheapest.get("threshold"), best.threshold))
    return tuple(found)
