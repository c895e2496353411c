"""The first sheet: today beside the cheapest row, a chart, and what was found at export."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from metrics_core.formats import DASH, count, ratio
from metrics_core.notes import for_readers, worded
from metrics_core.present.exports import method
from metrics_core.present.exports.disclosure import pooling
from metrics_core.present.exports.workbook.chart import chart_of
from metrics_core.present.exports.workbook.sheet import Sheet
from metrics_core.present.exports.workbook.table import RuleTable, as_cell
from metrics_core.present.exports.workbook.thresholds import (
    COST,
    FLAGGED,
    THRESHOLD,
    spend_column,
    totals_column,
    which_rows,
    whole_column,
)
from metrics_core.present.words import answers, meeting, rules, verdict

_RULE_ROW, _FLAGGED_ROW, _CHART_HEIGHT = 6, 7, 18
_UNPRICED = "Enter what each mistake costs on the Costs sheet."


def write(sheet: Sheet, table: RuleTable, question: str, decided: Sequence[str]) -> None:
    page, report = sheet.page, table.report
    page.hide_gridlines(2)
    page.set_column("A:A", 30)
    page.set_column("B:D", 20)
    opening = question or meeting.default_question(report.words)
    if decided:
        opening += f" {' '.join(decided)} What follows explores the costs, and does not change it."
    sheet.paragraph(1, "D", opening, "wrap" if decided else "wrap quiet")
    sheet.paragraph(3, "D", _about(table), "wrap quiet")
    cost_row = _comparison(sheet, table)
    _headline(sheet, table, cost_row)
    page.insert_chart(f"A{cost_row + 3}", chart_of(sheet.book, table, _FLAGGED_ROW, cost_row))

    top, day = cost_row + 3 + _CHART_HEIGHT, date.today().isoformat()
    heading = f"As exported on {day}: this part does not follow the Costs sheet"
    sheet.put(f"A{top}", heading, "heading")
    for row, note in enumerate(filter(None, _notes(table)), top + 1):
        sheet.paragraph(row, "D", note)


def _about(table: RuleTable) -> str:
    report = table.report
    said = f"The figures {report.scope} follow the costs and limits on the Costs sheet."
    side = "at or below" if report.score.flags_low else "at or above"
    if table.rules.statement:
        said += f" {which_rows(table)}"
    elif report.has_score:
        said += f" A score {side} the threshold is flagged{report.score.aside}."
    if pooling(report):
        said += " The rules are pooled, so at other figures the analyst may find a better one."
    return said


def _notes(table: RuleTable) -> list[str]:
    report, chosen = table.report, table.report.recommended
    policy = chosen.policy if chosen and table.rules.statement else None
    formula = policy.explanation(report.words).formula if policy else ()
    return [
        " ".join(verdict.recommendation(report)) if chosen or report.prices else "",
        f"The rule: {policy.sentence(report.words)}." if policy else "",
        f"Step by step: {'; '.join(formula)}." if formula else "",
        answers.caveat(report),
        rules.better_rule(report),
        *meeting.assumptions(report.scenario, report.words),
        *method.limits(report.scenario, report.words, report.scope),
        *(f"{found.title}. {worded(found.note, for_readers)}" for found in report.warnings),
        pooling(report),
        *method.source(report),
    ]


def _worded(
    table: RuleTable, cell: str, row: int | None, verbs: tuple[str, str]
) -> tuple[str, str]:
    """A total after the words for a cost or for a profit: as a formula, and as that starts out.

    The first rounding settles half a penny.
    """
    cost = 0.0 if row is None else round(float(table.costs[row]), 8)
    gains = f"ROUND({cell},8){'<' if table.sign > 0 else '>'}0"
    formula = f'IF({gains},"{verbs[1]}","{verbs[0]}")&FIXED(ABS(ROUND({cell},8)),2)'
    return formula, verbs[cost < 0] + ratio(abs(cost), 2)


def _headline(sheet: Sheet, table: RuleTable, cost_row: int) -> None:
    conflict, unpriced = verdict.TEMPLATES["conflict"], _UNPRICED
    if table.report.choice.obstacle:
        conflict = unpriced = verdict.TEMPLATES["withheld"]
    opening = f"The {'cheapest' if table.sign > 0 else 'best'} allowed rule flags "
    total, said = _worded(table, f"C{cost_row}", table.best, (" and costs ", " and earns "))
    formula = f'"{opening}"&FIXED(C{_FLAGGED_ROW},0)&{total}'
    if table.today is not None:
        against = (
            ", against " + ("a cost of " if table.sign < 0 else ""),
            ", against a profit of ",
        )
        total, today = _worded(table, f"B{cost_row}", table.today, against)
        when = f" {table.report.baseline.when}"
        formula, said = f'{formula}&{total}&"{when}"', f"{said}{today}{when}"
    value = conflict if table.prices.any() else unpriced
    if table.best is not None:
        flagged = count(int(table.flagged[table.best] + 0.5))
        value = f"{opening}{flagged}{said}."
        if not table.prices.any():
            value = unpriced = f"To meet the limits as exported, flag {flagged}. {_UNPRICED}"
    found = f'IF(ISNUMBER(CheapestRow),{formula}&".","{conflict}")'
    sheet.paragraph(2, "D", "", "title")
    sheet.page.set_row(1, 42)
    sheet.formula("A2", f'IF(SUMSQ(Prices)=0,"{unpriced}",{found})', value, "title")


def _comparison(sheet: Sheet, table: RuleTable) -> int:
    """Returns the row of the costs."""
    report, is_a_set = table.report, bool(table.rules.statement)
    unit = f" ({report.words.unit})" if report.words.unit else ""
    spend = (f"Spend{unit}", spend_column(table), table.totals @ table.spending, "money")
    lines: list[tuple[str, str, Any, str]] = [
        ("Rule" if is_a_set else "Threshold", THRESHOLD, table.labels, "threshold wrap"),
        ("Flagged", FLAGGED, table.flagged, table.count_style),
        *(
            (name, totals_column(n), table.totals[:, n], table.count_style)
            for n, name in enumerate(table.heads[: table.counts])
        ),
        *([spend] if not table.is_plain and bool(table.spending.any()) else []),
        (f"{table.money}{unit}", COST, table.sign * table.costs + 0.0, "money total"),
    ]
    heads = ("", report.baseline.label, "Cheapest" if table.sign > 0 else "Best", "Change")
    for column, name in zip("ABCD", heads, strict=True):
        sheet.put(f"{column}{_RULE_ROW - 1}", name, "head right")
    sheet.page.set_row(_RULE_ROW - 1, 31 if is_a_set else None)
    for row, (name, column, values, style) in enumerate(lines, _RULE_ROW):
        source = whole_column(column, table)
        sheet.put(f"A{row}", name, "total" if column == COST else "plain")
        if table.today is None or report.current is None:
            sheet.put(f"B{row}", DASH, style)
        elif row == _RULE_ROW:
            as_given = report.current.policy.label
            sheet.put(f"B{row}", as_given if is_a_set else as_cell(as_given), style)
        else:
            today = f"INDEX({source},{table.today + 1})"
            sheet.formula(f"B{row}", today, values[table.today], style)
        cheapest = f'IF(ISNUMBER(CheapestRow),INDEX({source},CheapestRow),"{DASH}")'
        sheet.formula(
            f"C{row}", cheapest, DASH if table.best is None else values[table.best], style
        )
        if row != _RULE_ROW:
            change = _less(values, table.best, table.today)
            sheet.formula(f"D{row}", _difference(f"C{row}", f"B{row}"), change, style)
    saving = _difference(*[f"B{row}", f"C{row}"][:: table.sign])
    sheet.put(f"A{row + 1}", ("Saving" if table.sign > 0 else "Extra profit") + unit)
    sheet.formula(f"C{row + 1}", saving, _less(table.costs, table.today, table.best), "money")
    return row


def _less(values: Any, left: int | None, right: int | None) -> str | float:
    return DASH if left is None or right is None else float(values[left] - values[right])


def _difference(left: str, right: str) -> str:
    return f'IF(COUNT({left},{right})=2,{left}-{right},"{DASH}")'
