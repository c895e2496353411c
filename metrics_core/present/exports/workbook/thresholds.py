"""The sheet of thresholds: what each one flags, and formulas for what that costs."""

from string import ascii_uppercase

import numpy as np

from metrics_core.evaluation import BinaryReport
from metrics_core.formats import DASH, count, percent
from metrics_core.present.exports.workbook.sheet import Sheet
from metrics_core.present.exports.workbook.table import Table

FIRST_ROW = 8
THRESHOLD, FLAGGED, COST, ALLOWED, EXTRA = "ABCDE"
OUTSIDE = "outside the limits"
_SAME = "1E-13"  # closer than this share, two sums differ only by rounding


def totals_column(position: int) -> str:
    return ascii_uppercase[5 + position]


def whole_column(column: str, table: Table, skip: int = 0) -> str:
    last = FIRST_ROW + len(table.thresholds) - 1
    return f"Thresholds!${column}${FIRST_ROW + skip}:${column}${last}"


def _which_rows(report: BinaryReport, table: Table) -> str:
    rows, every = len(table.thresholds), len(report.sweep)
    if rows == every:
        return "Every threshold has a row."
    some = f"{count(rows)} of the {count(every)} thresholds have a row"
    if not table.slack:
        return f"{some}: those between them only add false alarms."
    near = percent(np.ceil(table.slack * 1000) / 1000, 1)
    return f"{some}: the cheapest as exported, and one within {near} of it for any other costs."


def write(sheet: Sheet, report: BinaryReport, table: Table) -> None:
    page, head = sheet.page, FIRST_ROW - 1
    end, last = totals_column(len(table.heads) - 1), head + len(table.thresholds)
    page.set_landscape()
    page.set_column("A:A", 24)
    page.set_column(f"B:{end}", 14)
    page.set_column(f"{ALLOWED}:{EXTRA}", 17)
    page.set_row(head - 1, 31)
    page.freeze_panes(head, 1)
    page.repeat_rows(head - 1)
    sheet.put("A1", f"What each threshold costs {report.scope}", "heading")
    sheet.put("A2", _which_rows(report, table), "quiet")
    heads = ["Threshold", "Flagged", "Cost", "Cost, if allowed", "More than the cheapest"]
    for column, name in zip(ascii_uppercase, [*heads, *table.heads], strict=False):
        sheet.put(f"{column}{head}", name, "head right")
    _cheapest(sheet, table, f"${totals_column(0)}${FIRST_ROW}:${end}${last}")
    _rows(sheet, table, end)
    page.conditional_format(
        f"A{FIRST_ROW}:{end}{last}",
        {
            "type": "formula",
            "criteria": f"=ROW()-{head}=$B$5",
            "format": sheet.book.add_format({"bold": True, "bg_color": "#C9EDE1"}),
        },
    )


def _least(table: Table) -> tuple[float, float]:
    """The least allowed cost, and how far rounding can move it."""
    if not len(table.allowed):
        return 0.0, 0.0
    row = table.allowed[table.costs[table.allowed].argmin()]
    return float(table.costs[row]), float(_SAME) * float(
        abs(table.totals[row] * table.prices).sum()
    )


def _cheapest(sheet: Sheet, table: Table, totals: str) -> None:
    """Rows run from fewest flagged to most, so the first of several equal ones wins."""
    allowed, extra = whole_column(ALLOWED, table), whole_column(EXTRA, table)
    least, noise = _least(table)
    terms = f"SUMPRODUCT(ABS(Prices*INDEX({totals},MATCH(LeastCost,{allowed},0),0)))"
    first = f'IF(SUMSQ(Prices)=0,"{DASH}",IFERROR(MATCH(0,{extra},0),"{DASH}"))'
    place = DASH if table.best is None else table.best + 1
    entries = (
        ("LeastCost", "Least allowed cost", f"MIN({allowed})", least, "money"),
        ("Rounding", "Equal if closer than", f"IFERROR({_SAME}*{terms},0)", noise, "right"),
        ("CheapestRow", "Cheapest row of the table", first, place, "whole"),
    )
    for row, (name, label, formula, value, style) in enumerate(entries, 3):
        sheet.put(f"A{row}", label, "quiet")
        sheet.formula(f"B{row}", formula, value, f"quiet {style}")
        sheet.call(name, f"$B${row}")


def _rows(sheet: Sheet, table: Table, end: str) -> None:
    least, noise = _least(table)
    allowed, flagged = set(table.allowed.tolist()), table.flagged.tolist()
    for index, (threshold, totals, cost) in enumerate(
        zip(table.thresholds, table.totals.tolist(), table.costs.tolist(), strict=True)
    ):
        row = FIRST_ROW + index
        sheet.put(f"{THRESHOLD}{row}", threshold, "threshold")
        sheet.put(f"{FLAGGED}{row}", flagged[index], table.count_style)
        for position, total in enumerate(totals):
            style = table.count_style if position < 4 else "money"
            sheet.put(f"{totals_column(position)}{row}", total, style)
        caught, missed = (f"{totals_column(position)}{row}" for position in (0, 1))
        within = (
            f"AND(OR(NOT(ISNUMBER(Capacity)),{FLAGGED}{row}<=N(Capacity)*(1+{_SAME})),"
            f"OR(N(LeastCaught)+N(LeastRight)=0,{caught}>0),"
            f"{caught}*(1+{_SAME})>=MAX(N(LeastCaught)*({caught}+{missed}),"
            f"N(LeastRight)*{FLAGGED}{row}))"
        )
        more = f"{ALLOWED}{row}-LeastCost"
        extra = f'IF(ISNUMBER({ALLOWED}{row}),IF({more}<=Rounding,0,{more}),"{DASH}")'
        values: tuple[str | float, str | float] = (OUTSIDE, DASH)
        if index in allowed:
            values = (cost, 0.0 if cost - least <= noise else cost - least)
        sheet.formula(f"{COST}{row}", f"SUMPRODUCT(Prices,{caught}:{end}{row})", cost, "money")
        sheet.formula(
            f"{ALLOWED}{row}", f'IF({within},{COST}{row},"{OUTSIDE}")', values[0], "money"
        )
        sheet.formula(f"{EXTRA}{row}", extra, values[1], "money")
