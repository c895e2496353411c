"""The sheet to change: assumptions, cost lines and limits, and the prices that follow."""

from collections.abc import Sequence
from dataclasses import dataclass

from metrics_core.analysis.ranking.ledger import Cell
from metrics_core.measures import CASES, measure_of
from metrics_core.present.exports.workbook import limits
from metrics_core.present.exports.workbook.sheet import A_NUMBER, Sheet, letter
from metrics_core.present.exports.workbook.table import RuleTable, name_of
from metrics_core.present.matrix_cells import outcome_of
from metrics_core.present.outcomes import OUTCOMES
from metrics_core.present.words import cost_lines
from metrics_core.scenario import OUTCOMES as COVERS
from metrics_core.scenario import Cost

APPLIES_TO = {"flagged": "Flagged"} | {cell: outcome.name for cell, outcome in OUTCOMES.items()}
_SPARE_LINES = 4
_FIGURES = ("price", "share")


@dataclass(frozen=True)
class _Lines:
    """Where the cost lines are."""

    first: int
    last: int
    columns: dict[str, str]  # the letter of each part of a line that this workbook has

    def cells(self, part: str) -> str:
        return f"${self.columns[part]}${self.first}:${self.columns[part]}${self.last}"


def write(sheet: Sheet, table: RuleTable) -> None:
    sheet.page.hide_gridlines(2)
    sheet.page.set_landscape()
    sheet.page.set_column("A:A", 38 if table.is_plain else 52)
    sheet.page.set_column(1, max(8, len(table.cells)), 15 if table.is_plain else 19)
    sheet.put("A1", "Cost assumptions", "title")
    sheet.put("A2", "Change the shaded cells, and the other sheets follow.", "quiet")
    named = _assumptions(sheet, table)
    lines = _lines(sheet, table, named, 4 + (len(named) + 2) * bool(named))
    _prices(sheet, table, lines, limits.write(sheet, table, lines.last + 2) + 2)


def _assumptions(sheet: Sheet, table: RuleTable) -> dict[str, str]:
    """Returns the cell of each, by its name."""
    cells = {}
    for row, entry in enumerate(table.report.scenario.assumptions, 5):
        sheet.put("A4", "Assumption", "head")
        sheet.put("B4", "Value", "head right")
        sheet.put(f"A{row}", entry.name, "wrap")
        sheet.put(f"B{row}", entry.value, "input share" if entry.is_rate else "input price")
        rate = {"minimum": 0, "maximum": 1, "error_message": "Type a share from 0% to 100%."}
        is_bounded = entry.is_rate or any(
            entry.name in line.unless for line in table.report.scenario.costs
        )
        sheet.page.data_validation(f"B{row}", A_NUMBER | (rate if is_bounded else {}))
        cells[entry.name] = f"$B${row}"
    return cells


def _lines(sheet: Sheet, table: RuleTable, named: dict[str, str], top: int) -> _Lines:
    report, sizes = table.report, table.measures[1:]
    scenario, words = report.scenario, report.words
    has_columns = bool(scenario.columns) or len(sizes) > 1
    parts = {  # a heading, if this workbook has the part, and a style
        "name": ("Cost line (a gain is negative)", "wrap"),
        "on": ("Applies to", "plain"),
        "each": ("For each" + (f" ({words.unit})" if words.unit else ""), "price"),
        "share": (f"Share of {'column' if has_columns else 'amount'}" if sizes else "", "share"),
        "column": ("Column" if has_columns else "", "inset"),
        "action": ("Action" if report.actions else "", "plain"),
        "spend": ("Counts as spending" if not table.is_plain else "", "plain"),
        "factor": ("All times" if named else "", "price"),
    }
    columns = {part: letter(n) for n, part in enumerate(p for p in parts if parts[p][0])}
    lines = _Lines(top + 1, top + len(scenario.costs) + _SPARE_LINES, columns)
    for part, column in columns.items():
        head, style = parts[part]
        sheet.put(f"{column}{top}", head, f"head {'right' if style in _FIGURES else style}")
    for row, line in enumerate([*scenario.costs, *[None] * _SPARE_LINES], lines.first):
        values = _parts_of(line, table) if line else {"factor": 1}
        for part, column in columns.items():
            sheet.put(f"{column}{row}", values.get(part), f"input {parts[part][1]}")
        if line and line.same_as:
            leader = lines.first + [other.id for other in scenario.costs].index(line.same_as)
            for part in {"each", "share", "column"} & columns.keys():
                source = f"{columns[part]}{leader}"
                formula = f'{source}&""' if part == "column" else source
                sheet.formula(f"{columns[part]}{row}", formula, values[part], parts[part][1])
        if line and line.assumptions:
            factors = [*(named[n] for n in line.times), *(f"(1-{named[n]})" for n in line.unless)]
            said = [*(f"“{n}”" for n in line.times), *(f"(1 − “{n}”)" for n in line.unless)]
            cell = f"{columns['factor']}{row}"
            sheet.formula(cell, "*".join(factors), scenario.factor(line), "price")
            sheet.put(f"{letter(len(columns))}{row}", f" {' × '.join(said)}", "quiet")
    _check(sheet, lines, "on", {"validate": "list", "source": sheet.say([*APPLIES_TO.values()])})
    _check(sheet, lines, "spend", {"validate": "list", "source": ["yes", "no"]})
    for part in ("each", "share", "factor"):
        _check(sheet, lines, part, A_NUMBER)
    return lines


def _parts_of(line: Cost, table: RuleTable) -> dict[str, str | float]:
    scenario, choice = table.report.scenario, table.report.scenario.choice(line)
    is_sized = bool(line.per_amount or line.column)
    return {
        "name": cost_lines.title(line, table.report.words),
        "on": APPLIES_TO[line.on],
        "each": line.each,
        "share": line.per_amount,
        "column": _column_name(measure_of(line.column), table) if is_sized else "",
        "action": table.report.actions[choice - 1] if choice and table.report.actions else "",
        "spend": "yes" if line in scenario.spending else "no",
        "factor": 1,
    }


def _column_name(measure: str, table: RuleTable) -> str:
    """A line may also name the amount's column, and the two must not be priced twice."""
    names = [name_of(other) for other in table.measures[1:]]
    twin = names.count(name_of(measure)) > 1 and measure == measure_of("")
    return "the amount" if twin else name_of(measure)


def _check(sheet: Sheet, lines: _Lines, part: str, rule: dict[str, object]) -> None:
    if part in lines.columns:
        sheet.page.data_validation(lines.cells(part).replace("$", ""), dict(rule))


def _choices(
    sheet: Sheet, lines: _Lines, part: str, names: Sequence[str], row: int
) -> list[str] | None:
    """List what a part of a line can be. Returns the test for each; an empty cell is the first.

    Users' text is compared through its cell, so that it is never part of a formula.
    """
    if part not in lines.columns:
        return None
    sheet.put(f"A{row}", f"A line's {part} can be (if empty, the first)", "quiet")
    for position, name in enumerate(names, 1):
        sheet.put(f"{letter(position)}{row}", name, "quiet")
    source = f"=$B${row}:${letter(len(names))}${row}"
    _check(sheet, lines, part, {"validate": "list", "source": source})
    cells = lines.cells(part)
    tests = [f"EXACT({cells},${letter(n)}${row})" for n in range(1, len(names) + 1)]
    return [f'({tests[0]}+({cells}=""))', *tests[1:]]


def _prices(sheet: Sheet, table: RuleTable, lines: _Lines, top: int) -> None:
    """One price for each column of totals, in their order, so that a cost is one SUMPRODUCT."""
    sizes = [_column_name(measure, table) for measure in table.measures[1:]]
    of_column = _choices(sheet, lines, "column", sizes, top + 4)
    of_action = _choices(sheet, lines, "action", table.report.actions, top + 5)

    def price(cell: Cell, *only: str) -> str:
        labels = (label for on, label in APPLIES_TO.items() if outcome_of(cell) in COVERS[on])
        tests = ["+".join(f'({lines.cells("on")}="{label}")' for label in labels), *only]
        if of_column and cell.measure != CASES:
            tests.append(of_column[table.measures.index(cell.measure) - 1])
        if of_action and cell.choice:
            tests.append(of_action[cell.choice - 1])
        parts = ["each" if cell.measure == CASES else "share", *{"factor"} & set(lines.columns)]
        return f"SUMPRODUCT(1*({')*('.join(tests)}),{','.join(map(lines.cells, parts))})"

    rows = [("Prices", "Price of one", table.prices, list[str]())]
    if "spend" in lines.columns:
        spent = f'{lines.cells("spend")}="yes"'
        rows.append(("Spending", "Of which spending", table.spending, [spent]))
    sheet.put(f"A{top}", "The lines added up", "head")
    sheet.page.set_row(top - 1, 31 if table.is_plain else 46)
    for row, (name, label, values, only) in enumerate(rows, top + 1):
        sheet.put(f"A{row}", label)
        for n, (cell, head, value) in enumerate(zip(table.cells, table.heads, values), 1):  # noqa: B905
            sheet.put(f"{letter(n)}{top}", head, "head right")
            sheet.formula(f"{letter(n)}{row}", price(cell, *only), float(value), "price")
        sheet.call(name, f"$B${row}:${letter(len(table.cells))}${row}")
