"""Automation in words: what a rule automates, and which classes it refers or lets through."""

from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.ranking.pooled import FEWEST
from metrics_core.evaluation import BinaryReport
from metrics_core.evaluation.automation import by_class
from metrics_core.evaluation.binary.pooled import PooledReport
from metrics_core.formats import count, money, percent
from metrics_core.grid import Grid
from metrics_core.predictions import ANSWER

PICTURE = "Accuracy against the share automated"
MOST_ROWS = 10


def _cut_short(rows: int, noun: str) -> str:
    return f" These are the first {MOST_ROWS} of {rows:,} {noun}." if rows > MOST_ROWS else ""


def _fewest(report: BinaryReport) -> int:
    """The cases that a row must stand for, so that a pooled report shows no single one."""
    return FEWEST if isinstance(report, PooledReport) else 0


def referred_most(report: BinaryReport, point: Point) -> list[str | Grid]:
    if ANSWER not in report.predictions.kept or not point.flagged:
        return []
    pairs = by_class(report.predictions, point, report.sweep.scales)
    totals = pairs.groupby(level=0, observed=True).sum()
    totals = totals[(totals.referred > 0) & (totals.rows >= _fewest(report))]
    if totals.empty:
        return []
    totals = totals.sort_values("referred", ascending=False, kind="stable")
    rows = [
        [str(label), count(own.referred), percent(own.referred / own.cases), count(own.through)]
        for label, own in totals.head(MOST_ROWS).iterrows()
    ]
    head = ["Actual class", "Referred", "Share of the class", "Wrong answers let through"]
    return [
        f"“{rows[0][0]}” is referred most: {rows[0][1]} of the {count(point.flagged)} referrals "
        f"{report.scope}.{_cut_short(len(totals), 'classes')}",
        Grid(head, rows),
    ]


def getting_through(report: BinaryReport, point: Point) -> list[str | Grid]:
    if ANSWER not in report.predictions.kept or not point.fn:
        return []
    pairs = by_class(report.predictions, point, report.sweep.scales)
    pairs = pairs[pairs.rows_through >= max(1, _fewest(report))]
    if pairs.empty:
        return []
    pairs = pairs.sort_values(["cost", "through"], ascending=False)
    is_priced = bool(pairs.cost.any())
    among = f" with {FEWEST} cases or more" if _fewest(report) else ""
    head, rows = ["Actual class", "Answered as", "Let through"], []
    for (actual, answer), own in pairs.head(MOST_ROWS).iterrows():
        cost = [money(own.cost, report.words.unit)] if is_priced else []
        rows.append([str(actual), str(answer), count(own.through), *cost])
    return [
        f"The {'costliest' if is_priced else 'commonest'}{among} is “{rows[0][0]}” answered as "
        f"“{rows[0][1]}”: {rows[0][2]} of the {count(point.fn)} let through {report.scope}."
        f"{_cut_short(len(pairs), 'kinds')}",
        Grid([*head, "Class cost"] if is_priced else head, rows, text_columns=2),
    ]


def tables(report: BinaryReport, point: Point | None) -> list[tuple[str, list[str | Grid]]]:
    """Both, with their titles. None for a file that has no classes."""
    if point is None:
        return []
    found = [
        ("The classes that are referred most", referred_most(report, point)),
        ("The mistakes that get through", getting_through(report, point)),
    ]
    return [(title, parts) for title, parts in found if parts]
