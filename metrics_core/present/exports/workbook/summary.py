"""The first sheet: today beside the cheapest row, a chart, and what was found at export."""

from datetime import date
from typing import Any

from metrics_core.evaluation import BinaryReport
from metrics_core.formats import DASH, count, ratio
from metrics_core.present import answers, meeting, verdict
from metrics_core.present.exports import method
from metrics_core.present.exports.workbook.sheet import Sheet
from metrics_core.present.exports.workbook.table import Table, shown
from metrics_core.present.exports.workbook.thresholds import (
    COST,
    FLAGGED,
    THRESHOLD,
    totals_column,
    whole_column,
)
from metrics_core.present.outcomes import MAIN, MUTED, OUTCOMES

_THRESHOLD_ROW, _FLAGGED_ROW, _COST_ROW, _SAVING_ROW, _CHART_ROW, _NOTES_ROW = 6, 7, 12, 13, 15, 33
_UNPRICED = "Enter what each mistake costs on the Costs sheet."


def write(sheet: Sheet, report: BinaryReport, table: Table, question: str, decided: str) -> None:
    page, words = sheet.page, report.words
    page.hide_gridlines(2)
    page.set_column("A:A", 30)
    page.set_column("B:D", 20)
    opening = f"{question or meeting.default_question(words)} {decided}".strip()
    sheet.paragraph(1, "D", opening, "wrap" if decided else "wrap quiet")
    _headline(sheet, table)
    side = "at or below" if report.sweep.lower_is_positive else "at or above"
    rule = f" A score {side} the threshold is flagged." if report.has_score else ""
    about = f"The figures {report.scope} follow the costs and limits on the Costs sheet.{rule}"
    sheet.paragraph(3, "D", about, "wrap quiet")
    _comparison(sheet, report, table)
    page.insert_chart(f"A{_CHART_ROW}", _chart(sheet.book, report, table))

    heading = (
        f"As exported on {date.today().isoformat()}: this part does not follow the Costs sheet"
    )
    sheet.put(f"A{_NOTES_ROW}", heading, "heading")
    notes = [
        " ".join(verdict.recommendation(report)) if report.recommended or report.prices else "",
        answers.expected_saving(report),
        *meeting.assumptions(report.scenario, words),
        *method.limits(report.scenario, words, report.scope),
        *report.predictions.warnings,
        *(f"{f.title}. {f.message}" for f in report.findings if f.level == "warning"),
        *method.source(report),
    ]
    for row, note in enumerate(filter(None, notes), _NOTES_ROW + 1):
        sheet.paragraph(row, "D", note)


def _as_fixed(cost: float) -> str:
    """What FIXED(ROUND(cost, 8), 2) shows. The first rounding settles half a penny."""
    return ratio(round(cost, 8), 2)


def _headline(sheet: Sheet, table: Table) -> None:
    conflict = verdict.TEMPLATES["conflict"]
    flagged, cost = f"FIXED(C{_FLAGGED_ROW},0)", f"FIXED(ROUND(C{_COST_ROW},8),2)"
    sentence = f'"The cheapest allowed rule flags "&{flagged}&" and costs "&{cost}'
    value = conflict if table.prices.any() else _UNPRICED
    if table.today is not None:
        sentence += f'&", against "&FIXED(ROUND(B{_COST_ROW},8),2)&" today"'
    if table.best is not None:
        whole = count(int(table.flagged[table.best] + 0.5))
        value = f"The cheapest allowed rule flags {whole} and costs "
        value += _as_fixed(table.costs[table.best])
        if table.today is not None:
            value += f", against {_as_fixed(table.costs[table.today])} today"
        value += "."
    otherwise = f'IF(SUMSQ(Prices)=0,"{_UNPRICED}","{conflict}")'
    sheet.paragraph(2, "D", "", "title")
    sheet.page.set_row(1, 42)
    sheet.formula("A2", f'IF(ISNUMBER(CheapestRow),{sentence}&".",{otherwise})', value, "title")


def _comparison(sheet: Sheet, report: BinaryReport, table: Table) -> None:
    unit = f" ({report.words.unit})" if report.words.unit else ""
    lines: list[tuple[str, str, Any, str]] = [
        ("Threshold", THRESHOLD, table.thresholds, "threshold"),
        ("Flagged", FLAGGED, table.flagged, table.count_style),
        *(
            (name, totals_column(n), table.totals[:, n], table.count_style)
            for n, name in enumerate(table.heads[: len(OUTCOMES)])
        ),
        (f"Cost{unit}", COST, table.costs, "money total"),
    ]
    for column, name in zip("ABCD", ("", "Today", "Cheapest", "Change"), strict=True):
        sheet.put(f"{column}{_THRESHOLD_ROW - 1}", name, "head right")
    for row, (name, column, values, style) in enumerate(lines, _THRESHOLD_ROW):
        source = whole_column(column, table)
        sheet.put(f"A{row}", name, "total" if row == _COST_ROW else "plain")
        if table.today is None:
            sheet.put(f"B{row}", DASH, style)
        elif row == _THRESHOLD_ROW:
            as_given = report.current.threshold if report.current else None
            sheet.put(f"B{row}", "as predicted" if as_given is None else shown(as_given), style)
        else:
            sheet.formula(
                f"B{row}", f"INDEX({source},{table.today + 1})", values[table.today], style
            )
        cheapest = f'IF(ISNUMBER(CheapestRow),INDEX({source},CheapestRow),"{DASH}")'
        sheet.formula(
            f"C{row}", cheapest, DASH if table.best is None else values[table.best], style
        )
        if row != _THRESHOLD_ROW:
            change = _less(values, table.best, table.today)
            sheet.formula(f"D{row}", _difference(f"C{row}", f"B{row}"), change, style)
    saving = _less(table.costs, table.today, table.best)
    sheet.put(f"A{_SAVING_ROW}", f"Saving{unit}")
    sheet.formula(f"C{_SAVING_ROW}", _difference(f"B{_COST_ROW}", f"C{_COST_ROW}"), saving, "money")


def _less(values: Any, left: int | None, right: int | None) -> str | float:
    return DASH if left is None or right is None else float(values[left] - values[right])


def _difference(left: str, right: str) -> str:
    return f'IF(COUNT({left},{right})=2,{left}-{right},"{DASH}")'


def _chart(book: Any, report: BinaryReport, table: Table) -> Any:
    # Rare positives put everything of interest in the first few percent. A log axis has no zero.
    log = report.positive_rate < 0.1 and len(table.thresholds) > 20
    chart = book.add_chart({"type": "scatter", "subtype": "straight_with_markers"})
    chart.add_series(
        {
            "name": "Each threshold",
            "categories": "=" + whole_column(FLAGGED, table, skip=log),
            "values": "=" + whole_column(COST, table, skip=log),
            "line": {"color": MAIN, "width": 2},
            "marker": {"type": "none"},
        }
    )
    marks = [
        ("Cheapest that the limits on the Costs sheet allow", "C", "diamond", OUTCOMES["tp"].colour)
    ]
    if table.today is not None:
        marks.insert(0, ("Today", "B", "square", MUTED))
    for name, column, shape, colour in marks:
        paint = {"color": colour}
        chart.add_series(
            {
                "name": name,
                "categories": f"=Summary!${column}${_FLAGGED_ROW}",
                "values": f"=Summary!${column}${_COST_ROW}",
                "line": {"none": True, **paint},
                "marker": {"type": shape, "size": 10, "fill": paint, "border": paint},
            }
        )
    axis = {"num_format": "#,##0", "label_position": "low", "name_font": {"bold": False}}
    across = (
        {"name": "Flagged (log scale)", "log_base": 10} if log else {"name": "Flagged", "min": 0}
    )
    ruled = {"visible": True, "line": {"color": "#DDE2E8"}}
    small = {"num_format": "General"} if abs(table.costs).max() < 10 else {}
    chart.set_x_axis(axis | across)
    chart.set_y_axis(axis | {"name": "Total cost", "major_gridlines": ruled} | small)
    chart.set_title({"none": True})
    chart.set_legend({"position": "top"})
    chart.set_size({"width": 648, "height": 335})
    return chart
