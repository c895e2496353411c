"""Limits as cells to change, and the test of them that each row of rules makes."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.present.candidates import limit_forms
from metrics_core.present.exports.workbook.sheet import A_NUMBER, Sheet
from metrics_core.present.exports.workbook.table import SAME, RuleTable
from metrics_core.scenario import limit_words
from metrics_core.scenario.limits import LIMITS

_STYLES = {"cases": "whole", "money": "money", "share": "share"}


def _name(key: str) -> str:
    """What formulas call a limit's cell: MinRecall."""
    return key.title().replace("_", "")


def _shown(table: RuleTable) -> list[str]:
    """A plain workbook has no column of spending, and so no budget."""
    return [key for key, kind in LIMITS.items() if kind.unit != "money" or not table.is_plain]


def label(key: str, table: RuleTable) -> str:
    report = table.report
    said = limit_words.label(key, report.words, report.actions)
    if LIMITS[key].flagged_by == "milder" and report.actions:
        said += f" for “{report.actions[0]}”"
    return said if LIMITS[key].unit == "share" else f"{said} {report.scope}"


def write(sheet: Sheet, table: RuleTable, top: int) -> int:
    """Returns the last row that it used."""
    sheet.put(f"A{top}", "Limits (leave empty for none)", "head")
    sheet.put(f"B{top}", "Limit", "head right")
    for row, key in enumerate(_shown(table), top + 1):
        unit = LIMITS[key].unit
        sheet.put(f"A{row}", label(key, table), "wrap")
        sheet.put(f"B{row}", getattr(table.report.scenario, key), f"input {_STYLES[unit]}")
        most = 1 if unit == "share" else 1e15
        sheet.page.data_validation(f"B{row}", A_NUMBER | {"minimum": 0, "maximum": most})
        sheet.call(_name(key), f"$B${row}")
        if key in table.sure_of:
            sheet.put(f"C{row}", "To be met with 95% confidence on new cases.", "quiet")
    return row


def test(table: RuleTable, columns: Sequence[str], spend: str, sure: Mapping[str, str]) -> str:
    """A formula for whether a row is within the limits, with {0} for the row's number.

    `columns` are the letters of its totals, `spend` that of its spending, and `sure` those of the
    lower bounds by which floors are judged.
    """

    def added(form: LinearForm) -> str:
        used = zip(columns, table.row(form), strict=True)
        return "+".join(f"{column}{{0}}" for column, rate in used if rate)

    forms, tests = limit_forms(table.report), []
    for key in _shown(table):
        name, (part, rest) = _name(key), forms[key]
        inside = f"{spend}{{0}}" if LIMITS[key].unit == "money" else f"({added(part)})"
        bar = f"N({name})*({added(part + rest)})" if rest else f"N({name})"
        if key in sure:
            tests.append(f"{sure[key]}{{0}}>=N({name})")
        elif LIMITS[key].is_floor:
            tests.append(f"OR(N({name})=0,AND({inside}>0,{inside}*(1+{SAME})>={bar}))")
        else:
            tests.append(f"OR(NOT(ISNUMBER({name})),{inside}<={bar}*(1+{SAME}))")
    return f"AND({','.join(tests)})"


def allowed(table: RuleTable) -> Any:
    """What that formula gives for each row, as exported. Rows only to compare are not allowed."""
    leeway = 1 + float(SAME)
    met = np.arange(len(table.totals)) < table.rules.choosable
    for limit in table.report.limits.each:
        inside, bar = table.totals @ table.row(limit.inside), np.array(limit.value)
        if limit.outside:
            bar = bar * (table.totals @ table.row(limit.inside + limit.outside))
        if limit.key in table.sure_of:
            met &= table.sure_of[limit.key] >= limit.value
        elif limit.is_floor:
            met &= (inside > 0) & (inside * leeway >= bar)
        else:
            met &= inside <= bar * leeway
    return met
