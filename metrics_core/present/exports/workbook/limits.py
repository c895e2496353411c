"""Limits as cells to change, and the test of them that each row of rules makes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.present.candidates import limit_forms
from metrics_core.present.exports.workbook.sheet import A_NUMBER, Sheet
from metrics_core.present.exports.workbook.table import SAME, RuleTable
from metrics_core.scenario.scenario import FLOORS

# Each limit's name in formulas, its label and its style. A plain workbook has the first three.
_CELLS = {
    "capacity": ("Capacity", "Most {first} {scope}", "whole"),
    "min_recall": ("LeastCaught", "Least share of {positive} caught", "share"),
    "min_precision": ("LeastRight", "Least share of {strong} that are right", "share"),
    "budget": ("Budget", "Most spent {scope}", "money"),
    "max_share": ("MostShare", "Largest share of {case} flagged", "share"),
    "min_specificity": ("LeastSpared", "Least share of {negative} {spared}", "share"),
    "min_npv": ("LeastClear", "Least share of those left alone that are {negative}", "share"),
}


def are_held(table: RuleTable) -> bool:
    """Whether floors must be sure, which takes each case's weight and so is not a formula."""
    scenario = table.report.scenario
    return scenario.sure and any(key in FLOORS for key in scenario.limits)


def _shown(table: RuleTable) -> list[str]:
    return list(_CELLS)[: 3 if table.is_plain else None]


def _live(table: RuleTable) -> list[str]:
    return [key for key in _shown(table) if not (are_held(table) and key in FLOORS)]


def write(sheet: Sheet, table: RuleTable, top: int) -> int:
    """Returns the last row that it used."""
    report, live = table.report, _live(table)
    mild, strong = report.actions or ("", "")
    nouns = {noun: report.words.many(noun) for noun in ("case", "positive", "negative")}
    nouns |= {
        "scope": report.scope,
        "first": f"for “{mild}”" if mild else "flagged",
        "strong": f"decisions to “{strong}”" if strong else "flags",
        "spared": f"spared “{strong}”" if strong else "left alone",
    }
    sheet.put(f"A{top}", "Limits (leave empty for none)", "head")
    sheet.put(f"B{top}", "Limit", "head right")
    for row, key in enumerate(_shown(table), top + 1):
        (name, label, style), value = _CELLS[key], getattr(report.limits, key)
        sheet.put(f"A{row}", label.format(**nouns), "wrap")
        sheet.put(f"B{row}", value, f"input {style}" if key in live else style)
        if key in live:
            most = 1 if style == "share" else 1e15
            sheet.page.data_validation(f"B{row}", A_NUMBER | {"minimum": 0, "maximum": most})
            sheet.call(name, f"$B${row}")
        else:
            held = "95% sure, and held as exported" if value else "None, and held as exported"
            sheet.put(f"C{row}", f"{held}: typing here changes nothing.", "quiet")
    return row


def test(table: RuleTable, columns: Sequence[str], spend: str, sure: str) -> str:
    """A formula for whether a row is within the limits, with {0} for the row's number.

    `columns` are the letters of its totals; `spend` and `sure` those of its two further cells.
    """

    def added(form: LinearForm) -> str:
        return "+".join(
            f"{c}{{0}}" for c, used in zip(columns, table.row(form), strict=True) if used
        )

    forms, tests = limit_forms(table.report), [f'{sure}{{0}}="yes"'] * are_held(table)
    for key in _live(table):
        name, (part, rest) = _CELLS[key][0], forms[key]
        inside = f"{spend}{{0}}" if key == "budget" else f"({added(part)})"
        bar = f"N({name})" + (f"*({added(part + rest)})" if rest else "")
        if key in FLOORS:
            tests.append(f"OR(N({name})=0,AND({inside}>0,{inside}*(1+{SAME})>={bar}))")
        else:
            tests.append(f"OR(NOT(ISNUMBER({name})),{inside}<={bar}*(1+{SAME}))")
    return f"AND({','.join(tests)})"


def allowed(table: RuleTable) -> Any:
    """What that formula gives for each row, as exported. Rows only to compare are not allowed."""
    rules, leeway = table.rules, 1 + float(SAME)
    met = rules.floors_met & (np.arange(len(table.totals)) < rules.choosable)
    for limit in table.report.limits.each:
        inside, bar = table.totals @ table.row(limit.inside), np.array(limit.value)
        if limit.outside:
            bar = bar * (table.totals @ table.row(limit.inside + limit.outside))
        met &= (inside > 0) & (inside * leeway >= bar) if limit.is_floor else inside <= bar * leeway
    return met
