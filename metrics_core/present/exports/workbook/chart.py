"""Money against cases flagged, for every rule of the table."""

from typing import Any

from metrics_core.present.exports.workbook.table import RuleTable
from metrics_core.present.exports.workbook.thresholds import COST, FLAGGED, whole_column
from metrics_core.present.outcomes import MAIN, MUTED, OUTCOMES


def _dots(shape: str, size: int, colour: str) -> dict[str, Any]:
    paint = {"color": colour}
    marker = {"type": shape, "size": size, "fill": paint, "border": paint}
    return {"line": {"none": True, **paint}, "marker": marker}


def chart_of(book: Any, table: RuleTable, flagged_row: int, cost_row: int) -> Any:
    """The rows are those of the Summary that give today's point and the cheapest."""
    # Rare positives put everything of interest in the first few percent. A log axis has no zero.
    now, is_a_set = table.report.current, bool(table.rules.statement)
    log = table.report.model.positive_rate < 0.1 and len(table.labels) > 20
    log = log and not (now and now.rule == "none")
    line = {"line": {"color": MAIN, "width": 2}, "marker": {"type": "none"}}
    chart = book.add_chart({"type": "scatter", "subtype": "straight_with_markers"})
    chart.add_series(
        {
            "name": "Each rule" if is_a_set else "Each threshold",
            "categories": "=" + whole_column(FLAGGED, table, log, choosable=True),
            "values": "=" + whole_column(COST, table, log, choosable=True),
            **(_dots("circle", 2, MAIN) if is_a_set else line),
        }
    )
    best = f"{'Cheapest' if table.sign > 0 else 'Best'} that the limits on the Costs sheet allow"
    marks = [(table.report.baseline.label, "B", "square", MUTED)] if now else []
    for name, column, shape, colour in [*marks, (best, "C", "diamond", OUTCOMES["tp"].colour)]:
        chart.add_series(
            {
                "name": name,
                "categories": f"=Summary!${column}${flagged_row}",
                "values": f"=Summary!${column}${cost_row}",
                **_dots(shape, 10, colour),
            }
        )
    axis = {"num_format": "#,##0", "label_position": "low", "name_font": {"bold": False}}
    across = (
        {"name": "Flagged (log scale)", "log_base": 10} if log else {"name": "Flagged", "min": 0}
    )
    ruled = {"visible": True, "line": {"color": "#DDE2E8"}}
    small = {"num_format": "General"} if abs(table.costs).max() < 10 else {}
    chart.set_x_axis(axis | table.report.say(across))
    chart.set_y_axis(
        axis | {"name": f"Total {table.money.lower()}", "major_gridlines": ruled} | small
    )
    chart.set_title({"none": True})
    chart.set_legend({"position": "top"})
    chart.set_size({"width": 648, "height": 335})
    return chart
