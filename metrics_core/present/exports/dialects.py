"""How SQL and pandas each spell the parts of a rule. All quoting of users' text happens here."""

import json
from collections.abc import Sequence

from metrics_core.formats import plain
from metrics_core.ingest.cells.labels import number_of
from metrics_core.predictions import Origin

# What a label turns into when a CSV reader decides that its column is boolean.
_AS_BOOLEAN = {
    **dict.fromkeys(("t", "y", "yes"), ("true",)),
    **dict.fromkeys(("f", "n", "no"), ("false",)),
    "true": ("1",),
    "false": ("0",),
}


def _forms(spellings: Sequence[str]) -> list[str]:
    """The labels in lower case, and as they read once stored as numbers or booleans."""
    forms = []
    for spelling in map(str.strip, spellings):
        only_ascii = spelling.encode().lower().decode()  # SQLite lowers no other letters
        forms += [spelling.lower(), only_ascii, *_AS_BOOLEAN.get(spelling.lower(), ())]
        if (number := number_of(spelling)) is not None:
            forms += [plain(number), repr(number)]
    return list(dict.fromkeys(forms))


class Sql:
    """Standard SQL, as one condition."""

    def column(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def text(self, value: str) -> str:
        return "'" + value.replace("'", "''") + "'"

    def number(self, value: float) -> str:
        # Without an exponent it is a DECIMAL, and a long one reaches a double one bit off.
        if len(plain(abs(value))) <= 16:
            return plain(value)
        written = repr(float(value))
        return written if "e" in written else f"{written}e0"

    def value(self, origin: Origin) -> str:
        column, element = self.column(origin.column), origin.element
        if element is None:
            return column
        key = json.dumps(element, ensure_ascii=False)
        path = f"$[{key}]" if isinstance(element, int) else f"$.{key}"
        return f"CAST({column} ->> {self.text(path)} AS DOUBLE PRECISION)"

    def named(self, name: str, expression: str) -> str:
        return f"({expression})"

    def finite(self, value: str) -> str:
        return f"ABS({value}) < 1e308"

    def present(self, name: str) -> str:
        return f"TRIM(CAST({self.column(name)} AS VARCHAR)) <> ''"

    def among(self, name: str, spellings: Sequence[str]) -> str:
        forms = ", ".join(map(self.text, _forms(spellings)))
        return f"LOWER(TRIM(CAST({self.column(name)} AS VARCHAR))) IN ({forms})"

    def equal(self, left: str, right: str) -> str:
        return f"{left} = {right}"

    def negated(self, test: str) -> str:
        return f"NOT ({test})"

    def both(self, tests: Sequence[str]) -> str:
        return " AND ".join(tests)

    def either(self, tests: Sequence[str]) -> str:
        return f"({' OR '.join(tests)})"

    def choose(self, test: str, then: str, otherwise: str) -> str:
        return f"CASE WHEN {test} THEN {then} ELSE {otherwise} END"

    def finish(self, tests: Sequence[str]) -> str:
        return self.both(tests) or "1 = 0"


_BY_POSITION = """\
import json, re

def entry(cell):
    if isinstance(cell, str):
        cell = json.loads(cell) if "{{" in cell else re.findall(r"(?<![\\w.])-?\\.?\\d[\\d.eE+-]*", cell)
    return float((cell["values"] if isinstance(cell, dict) else cell)[{element!r}])
"""  # noqa: E501
_BY_LABEL = """\
import ast

def entry(cell):
    cell = ast.literal_eval(cell) if isinstance(cell, str) else cell
    if not isinstance(cell, dict):  # a list of labels with their probabilities
        pairs = (pair.values() if isinstance(pair, dict) else pair for pair in cell)
        cell = dict(sorted(pair, key=lambda part: isinstance(part, float)) for pair in pairs)
    return {{str(label): value for label, value in cell.items()}}.get({element!r})
"""


class Pandas:
    """Statements on a DataFrame `df`. The last one sets `flagged`."""

    def __init__(self) -> None:
        self._lines: list[str] = []

    def column(self, name: str) -> str:
        return f"df[{name!r}]"

    def number(self, value: float) -> str:
        return repr(float(value))

    def value(self, origin: Origin) -> str:
        column, element = self.column(origin.column), origin.element
        if element is None:
            return column
        reader = _BY_POSITION if isinstance(element, int) else _BY_LABEL
        self._lines.append(reader.format(element=element))
        return self.named("score", f"{column}.map(entry, na_action='ignore').astype(float)")

    def named(self, name: str, expression: str) -> str:
        self._lines.append(f"{name} = {expression}")
        return name

    def finite(self, value: str) -> str:
        return f"{value}.abs() < float('inf')"

    def present(self, name: str) -> str:
        return f"{self.column(name)}.notna()"

    def among(self, name: str, spellings: Sequence[str]) -> str:
        forms = list(dict.fromkeys(form.lower() for form in _forms(spellings)))
        return f"{self.column(name)}.astype(str).str.strip().str.lower().isin({forms!r})"

    def equal(self, left: str, right: str) -> str:
        return f"{left} == {right}"

    def negated(self, test: str) -> str:
        return f"~({test})"

    def both(self, tests: Sequence[str]) -> str:
        return " & ".join(f"({test})" for test in tests)

    def either(self, tests: Sequence[str]) -> str:
        return " | ".join(f"({test})" for test in tests)

    def choose(self, test: str, then: str, otherwise: str) -> str:
        return f"({then}).where({test}, {otherwise})"

    def finish(self, tests: Sequence[str]) -> str:
        rule = tests[0] if len(tests) == 1 else self.both(tests)
        self.named("flagged", rule or "df.assign(flagged=False)['flagged']")
        return "\n".join(self._lines)
