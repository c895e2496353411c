"""The tables that set rules side by side."""

import re
from html import escape

from metrics_core.analysis.choose.point import Point
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import capital, count, money, percent
from metrics_core.grid import Grid
from metrics_core.present.words import cost_lines
from metrics_core.present.words.verdict import in_profit, short_rule


def as_html(text: str) -> str:
    """Escaped. A browser may end a line between "-" and "£12", and a loss then reads as a gain."""
    parts = map(escape, re.split(r"((?<![^\s(])-[A-Z]{0,3}[^\w\s]\d[\d,.]*)", text))
    return "".join(
        f'<span class="td-whole">{part}</span>' if n % 2 else part for n, part in enumerate(parts)
    )


def cell_html(cell: str) -> str:
    """A figure's range may drop below it, rather than push the last column off the screen."""
    if not (found := re.fullmatch(r"(\S+) (\(\S+ to \S+\))", cell)):
        return as_html(cell)
    figure, ends = map(as_html, found.groups())
    return f'<span class="td-ranged">{figure} <span>{ends}</span></span>'


def total_name(report: BinaryReport) -> str:
    return "Profit" if in_profit(report) else "Cost"


def total(report: BinaryReport, cost: float | None) -> str:
    """A cost, for a column that `total_name` heads."""
    shown = cost if cost is None or not in_profit(report) else 0.0 - cost
    return money(shown, report.words.unit, exact=True)


def _side_by_side(report: BinaryReport) -> list[tuple[str, Point]]:
    named = [(report.baseline.label, report.current), ("Recommended", report.recommended)]
    return [(name, point) for name, point in named if point]


def within_limits(report: BinaryReport) -> str:
    """For the name of a best point, which is sought among the allowed thresholds only."""
    return " within the limits" if report.scenario.has_limits else ""


def outside_limits(report: BinaryReport, point: Point) -> str:
    return "" if report.limits.allow(point.totals) else " (outside the limits)"


def alternatives(report: BinaryReport) -> Grid:
    """The recommendation beside today and the rules that people fall back on."""
    named = _side_by_side(report)
    if report.has_score and report.choice.best_f1:
        named.append(("Best F1" + within_limits(report), report.choice.best_f1))
    every = capital(report.actions[0]) if report.actions else "Flag"
    named += [
        ("Flag nothing", report.problem.flag_nothing),
        (f"{every} everything", report.problem.flag_everything),
    ]
    head = [
        "Rule",
        "Threshold",
        "Flagged",
        "Caught",
        "Known misses" if report.problem.unknown else "Missed",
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
            *([total(report, point.cost)] if report.prices else []),
        ]
        for name, point in named
    ]
    return Grid([*head, total_name(report)] if report.prices else head, rows)


def line_totals(report: BinaryReport) -> Grid:
    """Each cost line's total, today and at the recommendation."""
    named, words = _side_by_side(report), report.words
    rows = [
        [
            cost_lines.title(line, words),
            cost_lines.sentence(line, words),
            *(total(report, report.problem.line_cost(line, point)) for _, point in named),
        ]
        for line in report.scenario.costs_in_full
    ]
    rows.append(
        [
            "Profit" if in_profit(report) else "Total",
            "",
            *(total(report, point.cost) for _, point in named),
        ]
    )
    return Grid(["Cost line", "What it says", *(name for name, _ in named)], rows, text_columns=2)
