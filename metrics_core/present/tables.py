"""Small tables of text, which the pages, the text report and the exports each lay out."""

from collections.abc import Sequence
from dataclasses import dataclass

from metrics_core.analysis.point import Point
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import count, money, percent
from metrics_core.present import cost_lines
from metrics_core.present.verdict import short_rule


@dataclass(frozen=True)
class Grid:
    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1  # the first so many are words; the rest are numbers, set to the right


def _side_by_side(report: BinaryReport) -> list[tuple[str, Point]]:
    named = [("Today", report.current), ("Recommended", report.recommended)]
    return [(name, point) for name, point in named if point]


def within_limits(report: BinaryReport) -> str:
    """For the name of a best point, which is sought among the allowed thresholds only."""
    return " within the limits" if report.scenario.has_limits else ""


def outside_limits(report: BinaryReport, point: Point) -> str:
    return "" if report.limits.allow(point.totals) else " (outside the limits)"


def alternatives(report: BinaryReport) -> Grid:
    """The recommendation beside today and the rules that people fall back on."""
    named = _side_by_side(report)
    if report.has_score and report.best_f1:
        named.append(("Best F1" + within_limits(report), report.best_f1))
    named += [("Flag nothing", report.flag_nothing), ("Flag everything", report.flag_everything)]
    head = [
        "Rule",
        "Threshold",
        "Flagged",
        "Caught",
        "Missed",
        "False alarms",
        "Recall",
        "Precision",
    ]
    rows = [
        [
            name + outside_limits(report, point),
            short_rule(point),
            *(count(n) for n in (point.flagged, point.tp, point.fn, point.fp)),
            percent(point.recall),
            percent(point.precision),
            *([money(point.cost, report.words.unit, exact=True)] if report.prices else []),
        ]
        for name, point in named
    ]
    return Grid([*head, "Cost"] if report.prices else head, rows)


def line_totals(report: BinaryReport) -> Grid:
    """Each cost line's total, today and at the recommendation."""
    named, words = _side_by_side(report), report.words
    rows = [
        [
            cost_lines.title(line, words),
            cost_lines.sentence(line, words),
            *(money(report.line_cost(line, point), words.unit, exact=True) for _, point in named),
        ]
        for line in report.scenario.costs
    ]
    rows.append(["Total", "", *(money(point.cost, words.unit, exact=True) for _, point in named)])
    return Grid(["Cost line", "Assumption", *(name for name, _ in named)], rows, text_columns=2)
