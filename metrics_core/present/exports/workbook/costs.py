"""The sheet of assumptions: cost lines and limits to change, and the prices that follow."""

from string import ascii_uppercase

from metrics_core.evaluation import BinaryReport
from metrics_core.present import cost_lines
from metrics_core.present.exports.workbook.sheet import Sheet
from metrics_core.present.exports.workbook.table import Table
from metrics_core.present.outcomes import OUTCOMES
from metrics_core.scenario import OUTCOMES as COVERS

APPLIES_TO = {"flagged": "Flagged"} | {cell: outcome.name for cell, outcome in OUTCOMES.items()}
FIRST_LINE = 5
_SPARE_LINES = 4
_A_NUMBER = {
    "validate": "decimal",
    "criteria": "between",
    "minimum": -1e15,
    "maximum": 1e15,
    "error_message": "Type a number, with no unit.",
}


def write(sheet: Sheet, report: BinaryReport, table: Table) -> None:
    sheet.page.hide_gridlines(2)
    sheet.page.set_landscape()
    sheet.page.set_column("A:A", 38)
    sheet.page.set_column("B:I", 15)
    sheet.put("A1", "Cost assumptions", "title")
    sheet.put("A2", "Change the shaded cells, and the other sheets follow.", "quiet")
    last = _lines(sheet, report)
    _limits(sheet, report, last + 2)
    _prices(sheet, table, last, last + 7)


def _lines(sheet: Sheet, report: BinaryReport) -> int:
    lines, words = report.scenario.costs, report.words
    last = FIRST_LINE + len(lines) + _SPARE_LINES - 1
    unit = f" ({words.unit})" if words.unit else ""
    sheet.put("A4", "Cost line (a gain is negative)", "head")
    sheet.put("B4", "Applies to", "head")
    sheet.put("C4", f"For each{unit}", "head right")
    if report.sweep.has_amounts:
        sheet.put("D4", "Share of amount", "head right")
    for position, row in enumerate(range(FIRST_LINE, last + 1)):
        line = lines[position] if position < len(lines) else None
        sheet.put(f"A{row}", cost_lines.title(line, words) if line else None, "input wrap")
        sheet.put(f"B{row}", APPLIES_TO[line.on] if line else None, "input")
        sheet.put(f"C{row}", line.each if line else None, "input price")
        if report.sweep.has_amounts:
            sheet.put(f"D{row}", line.per_amount if line else None, "input share")
    choices = {"validate": "list", "source": list(APPLIES_TO.values())}
    sheet.page.data_validation(f"B{FIRST_LINE}:B{last}", choices)
    sheet.page.data_validation(f"C{FIRST_LINE}:D{last}", dict(_A_NUMBER))
    return last


def _limits(sheet: Sheet, report: BinaryReport, top: int) -> None:
    limits = report.limits
    sheet.put(f"A{top}", "Limits (leave empty for none)", "head")
    sheet.put(f"B{top}", "Limit", "head right")
    entries = (
        ("Capacity", f"Most flagged {report.scope}", limits.capacity, 1e15),
        (
            "LeastCaught",
            f"Least share of {report.words.many('positive')} caught",
            limits.min_recall,
            1,
        ),
        ("LeastRight", "Least share of flags that are right", limits.min_precision, 1),
    )
    for row, (name, label, value, most) in enumerate(entries, top + 1):
        sheet.put(f"A{row}", label, "wrap")
        sheet.put(f"B{row}", value, "input share" if most == 1 else "input whole")
        sheet.page.data_validation(f"B{row}", _A_NUMBER | {"minimum": 0, "maximum": most})
        sheet.call(name, f"$B${row}")


def _prices(sheet: Sheet, table: Table, last_line: int, top: int) -> None:
    """One price for each column of totals, in their order, so that a cost is one SUMPRODUCT."""
    sheet.put(f"A{top}", "The lines added up", "head")
    sheet.put(f"A{top + 1}", "Price of one")
    applies = f"$B${FIRST_LINE}:$B${last_line}"
    cells = list(OUTCOMES)
    for position, (head, price) in enumerate(zip(table.heads, table.prices, strict=True)):
        column, source = ascii_uppercase[position + 1], "CD"[position // len(cells)]
        figures = f"${source}${FIRST_LINE}:${source}${last_line}"
        sums = (
            f'SUMIF({applies},"{label}",{figures})'
            for on, label in APPLIES_TO.items()
            if cells[position % len(cells)] in COVERS[on]
        )
        sheet.put(f"{column}{top}", head, "head right")
        sheet.formula(f"{column}{top + 1}", "+".join(sums), float(price), "price")
    sheet.page.set_row(top - 1, 31)
    sheet.call("Prices", f"$B${top + 1}:${ascii_uppercase[len(table.heads)]}${top + 1}")
