"""What each cell of a rule's matrix holds, however it is drawn."""

from collections.abc import Iterator
from typing import NamedTuple

from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.metrics import divide
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Cell
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import capital


class CellTotals(NamedTuple):
    outcome: str
    cases: float
    share: float | None  # of the row, unless some of that row have no outcome
    cost: float


def outcome_of(cell: Cell) -> str:
    return (("tn", "fn"), ("fp", "tp"))[bool(cell.choice)][cell.positive]


def choice_heads(report: BinaryReport) -> list[str]:
    """The strongest choice first."""
    if report.actions:
        return [*map(capital, reversed(report.actions)), "Leave alone"]
    return ["Flagged", "Not flagged"]


def row_of(report: BinaryReport, point: Point, positive: bool) -> Iterator[CellTotals]:
    """One class, under `choice_heads`."""
    terms = report.prices.terms if report.prices else {}
    total = report.sweep.positives if positive else report.sweep.negatives
    for choice in range(report.limits.actions, -1, -1):
        cell = Cell(choice, positive)
        cases = float(point.totals.total(cell))
        own = LinearForm({other: rate for other, rate in terms.items() if other[:2] == cell[:2]})
        share = None if report.problem.unknown else divide(cases, total)
        yield CellTotals(outcome_of(cell), cases, share, float(own.at(point.totals)))
