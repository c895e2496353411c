"""The sheet of rules: what each one flags, and formulas for what that costs."""

from typing import Any

import numpy as np

from metrics_core.evaluation.binary.pooled import PooledReport
from metrics_core.formats import DASH, count, percent
from metrics_core.present.exports.workbook import limits
from metrics_core.present.exports.workbook.sheet import Sheet, letter
from metrics_core.present.exports.workbook.table import SAME, RuleTable

FIRST_ROW = 8
THRESHOLD, FLAGGED, COST, ALLOWED, EXTRA = "ABCDE"
OUTSIDE, COMPARED = "outside the limits", "only to compare"


def totals_column(position: int) -> str:
    return letter(5 + position)


def spend_column(table: RuleTable) -> str:
    return totals_column(len(table.cells))


def whole_column(column: str, table: RuleTable, skip: int = 0, *, choosable: bool = False) -> str:
    last = FIRST_ROW + (table.rules.choosable if choosable else len(table.labels)) - 1
    return f"Thresholds!${column}${FIRST_ROW + skip}:${column}${last}"


def which_rows(table: RuleTable) -> str:
    rows, every = table.rules.choosable, len(table.report.sweep)
    if table.rules.statement:
        return (
            f"The table holds {table.rules.statement}, with the recommended one among them. For "
            "other figures it gives the best of these, and Threshold Desk may find a better."
        )
    kind = "pooled threshold" if isinstance(table.report, PooledReport) else "threshold"
    if rows == every:
        return f"Every {kind} has a row."
    some = f"{count(rows)} of the {count(every)} {kind}s have a row"
    if not table.slack:
        return f"{some}: those between them only add false alarms."
    near = percent(np.ceil(table.slack * 1000) / 1000, 1)
    other = "any other costs" + (
        " that spend the same" if table.report.limits.budget is not None else ""
    )
    return f"{some}: the cheapest as exported, and one within {near} of it for {other}."


def write(sheet: Sheet, table: RuleTable) -> None:
    page, head, noun = sheet.page, FIRST_ROW - 1, "rule" if table.rules.statement else "threshold"
    behind = "More than the cheapest" if table.sign > 0 else "Less than the best"
    heads = [noun.title(), "Flagged", table.money, f"{table.money}, if allowed", behind]
    heads += [*table.heads, *(["Spend"] if not table.is_plain else [])]
    heads += [f"{limits.label(key, table)}: 95% sure of" for key in table.sure_of]
    end, last = letter(len(heads) - 1), head + len(table.labels)
    page.set_landscape()
    page.set_column("A:A", 34 if table.rules.statement else 24)
    page.set_column(f"B:{end}", 14)
    page.set_column(f"{ALLOWED}:{EXTRA}", 17)
    page.set_row(head - 1, 76 if table.sure_of else 46)
    page.freeze_panes(head, 1)
    page.repeat_rows(head - 1)
    verb = "costs" if table.sign > 0 else "earns"
    sheet.put("A1", f"What each {noun} {verb} {table.report.scope}", "heading")
    sheet.put("A2", which_rows(table), "quiet")
    for position, name in enumerate(heads):
        sheet.put(f"{letter(position)}{head}", name, "head right")
    allowed = limits.allowed(table)
    least, noise = _least(table, allowed)
    _cheapest(sheet, table, least, noise)
    _rows(sheet, table, allowed, least, noise)
    page.conditional_format(
        f"A{FIRST_ROW}:{end}{last}",
        {
            "type": "formula",
            "criteria": f"=ROW()-{head}=$B$5",
            "format": sheet.book.add_format({"bold": True, "bg_color": "#C9EDE1"}),
        },
    )


def _least(table: RuleTable, allowed: Any) -> tuple[float, float]:
    """The least allowed cost, and how far rounding can move it."""
    if not allowed.any():
        return 0.0, 0.0
    row = np.where(allowed, table.costs, np.inf).argmin()
    return float(table.costs[row]), float(SAME) * float(abs(table.totals[row] * table.prices).sum())


def _cheapest(sheet: Sheet, table: RuleTable, least: float, noise: float) -> None:
    """Rows run from fewest flagged to most, so the first of several equal ones wins."""
    allowed, extra = whole_column(ALLOWED, table), whole_column(EXTRA, table)
    last = f"${totals_column(len(table.cells) - 1)}${FIRST_ROW + len(table.labels) - 1}"
    totals = f"${totals_column(0)}${FIRST_ROW}:{last}"
    terms = f"SUMPRODUCT(ABS(Prices*INDEX({totals},MATCH(LeastCost,{allowed},0),0)))"
    place = DASH if table.best is None else table.best + 1
    first = f'IFERROR(MATCH(0,{extra},0),"{DASH}")'
    if table.best is not None and not table.report.choice.kind.follows_score:
        # A rule fitted to other figures can be cheaper on this file by luck alone.
        sheet.put("A6", "Another rule must win by more than", "quiet")
        sheet.put("B6", float(table.costs[table.best]) - least, "quiet money")
        sheet.call("Luck", "$B$6")
        own = f"INDEX({extra},{place})"
        first = f"IF(AND(ISNUMBER({own}),N({own})<=Luck+Rounding),{place},{first})"
    unpriced = f'"{DASH}"' if table.prices.any() or table.best is None else place
    best, label = (
        ("MIN", "Least allowed cost") if table.sign > 0 else ("MAX", "Most allowed profit")
    )
    entries = (
        ("LeastCost", label, f"{best}({allowed})", table.sign * least, "money"),
        ("Rounding", "Equal if closer than", f"IFERROR({SAME}*{terms},0)", noise, "right"),
        (
            "CheapestRow",
            f"{'Cheapest' if table.sign > 0 else 'Best'} row of the table",
            f'"{DASH}"'
            if table.report.choice.obstacle
            else f"IF(SUMSQ(Prices)=0,{unpriced},{first})",
            place,
            "whole",
        ),
    )
    for row, (name, label, formula, value, style) in enumerate(entries, 3):
        sheet.put(f"A{row}", label, "quiet")
        sheet.formula(f"B{row}", formula, value, f"quiet {style}")
        sheet.call(name, f"$B${row}")


def _rows(sheet: Sheet, table: RuleTable, allowed: Any, least: float, noise: float) -> None:
    columns = [totals_column(position) for position in range(len(table.cells))]
    spend, first_bound = spend_column(table), len(columns) + (0 if table.is_plain else 1)
    sure = {key: totals_column(n) for n, key in enumerate(table.sure_of, first_bound)}
    within, minus = limits.test(table, columns, spend, sure), "-" if table.sign < 0 else ""
    flagged = table.flagged.tolist()
    spent = (table.totals @ table.spending).tolist()
    for index, (label, totals, cost) in enumerate(
        zip(table.labels, table.totals.tolist(), table.costs.tolist(), strict=True)
    ):
        row, shown = FIRST_ROW + index, table.sign * cost + 0.0
        span = f"{columns[0]}{row}:{columns[-1]}{row}"
        sheet.put(f"{THRESHOLD}{row}", label, "threshold")
        sheet.put(f"{FLAGGED}{row}", flagged[index], table.count_style)
        sheet.formula(f"{COST}{row}", f"{minus}SUMPRODUCT(Prices,{span})", shown, "money")
        for position, (column, total) in enumerate(zip(columns, totals, strict=True)):
            style = table.count_style if position < table.counts else "money"
            sheet.put(f"{column}{row}", total, style)
        if not table.is_plain:
            sheet.formula(f"{spend}{row}", f"SUMPRODUCT(Spending,{span})", spent[index], "money")
        for key, column in sure.items():
            sheet.put(f"{column}{row}", float(table.sure_of[key][index]), "rate")
        if index >= table.rules.choosable:
            sheet.put(f"{ALLOWED}{row}", COMPARED, "right")
            continue
        more = f"ABS({ALLOWED}{row}-LeastCost)"
        extra = f'IF(ISNUMBER({ALLOWED}{row}),IF({more}<=Rounding,0,{more}),"{DASH}")'
        values: tuple[str | float, str | float] = (OUTSIDE, DASH)
        if allowed[index]:
            values = (shown, 0.0 if cost - least <= noise else cost - least)
        if_allowed = f'IF({within.format(row)},{COST}{row},"{OUTSIDE}")'
        sheet.formula(f"{ALLOWED}{row}", if_allowed, values[0], "money")
        sheet.formula(f"{EXTRA}{row}", extra, values[1], "money")
