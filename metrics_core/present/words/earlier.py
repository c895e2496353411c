"""A new rule beside the decision that it would supersede."""

from collections.abc import Mapping

from metrics_core.evaluation import BinaryReport
from metrics_core.formats import fractional
from metrics_core.grid import Grid
from metrics_core.present.words import meeting
from metrics_core.scenario import Words

Totals = Mapping[str, float | None]


def per_1000_title(number: int, words: Words) -> str:
    return f"Beside decision {number}, per 1,000 {words.many('case')}"


def per_1000_table(rows: Mapping[str, Totals], words: Words) -> Grid:
    costs = [totals.get("cost") for totals in rows.values()]
    profit = meeting.is_profit(costs)
    head = ["Rule", "Flagged", "Caught", "Missed", "False alarms", "Profit" if profit else "Cost"]
    cells = [
        [
            name,
            *(fractional(totals.get(key)) for key in ("flagged", "tp", "fn", "fp")),
            meeting.total(totals.get("cost"), words, profit),
        ]
        for name, totals in rows.items()
    ]
    return Grid(head, cells)


def without_baseline(report: BinaryReport) -> tuple[str, list[str | Grid]]:
    """A title and its parts, of which there are none unless the earlier rule cannot be applied."""
    beside = report.beside_earlier
    if not beside or report.current or not beside["per_1000"]["recommended"]:
        return "", []
    number, figures = beside["decision"], beside["per_1000"]
    rows = {
        "Recommended, on this file": figures["recommended"],
        f"Decision {number}, as recorded": figures["recorded"],
    }
    caveat = (
        f"This file lacks the scores that decision {number} reads, so there is no saving to give. "
        "Its figures are from its own file and costs."
    )
    return per_1000_title(number, report.words), [per_1000_table(rows, report.words), caveat]
