"""How pandas spells the parts of a rule."""

from collections.abc import Sequence

from metrics_core.policy.labels import decimals_of, forms_of
from metrics_core.policy.writer import Headings, Tests, in_groups
from metrics_core.reading import Origin
from metrics_core.scenario.scenario import NO_ACTION

_PARSED = """\
import ast, json, re

def parsed(cell):  # a list, whether it is stored as one or printed as text
    if not isinstance(cell, str):
        return cell
    for read in (json.loads, ast.literal_eval):
        try:
            return read(cell)
        except (ValueError, SyntaxError):
            pass
    return re.sub(r"[\\w.]*\\(|[\\[\\](),;'\\"]", " ", cell).split()
"""
_ENTRIES = """\
def entries(cell):  # by label, or else by position
    cell = parsed(cell)
    if isinstance(cell, dict):
        inner = cell.get("values", next(iter(cell.values())) if len(cell) == 1 else None)
        if not hasattr(inner, "__len__"):
            return {str(label): value for label, value in cell.items()}
        cell = inner
    found = {}
    for position, entry in enumerate(cell if hasattr(cell, "__len__") else ()):
        if isinstance(entry, dict):
            fields = sorted(entry, key=lambda k: k.lower().startswith(("prob", "sc", "conf")))
            entry = [entry[field] for field in fields]
        if isinstance(entry, (list, tuple)):
            found[str(entry[0])] = entry[1]
        else:
            found[position] = entry
    return found
"""


class Python:
    """Statements on a DataFrame `df`. The last one sets the rule's answer."""

    def __init__(self, headings: Headings) -> None:
        self.headings = dict(headings)
        self._lines: list[str] = []
        self._lists: dict[tuple[str, str | None], str] = {}  # the variables of parsed columns
        self._entries = 0
        self.columns: dict[str, bool] = {}  # those that are read, and whether as numbers

    def _cells(self, name: str) -> str:
        self.columns.setdefault(name, False)
        return f"df[{self.headings.get(name, name)!r}]"

    def column(self, name: str) -> str:
        self.columns[name] = True
        return self._cells(name)

    def number(self, value: float) -> str:
        return repr(float(value))

    bound = number

    def real(self, value: str) -> str:
        return f"{value}.astype(float)"

    def value(self, origin: Origin) -> str:
        if origin.element is None:
            return self.column(origin.column)
        lists, self._entries = self._parsed(origin), self._entries + 1
        entry = f"{lists}.map(lambda e: e.get({origin.element!r})).astype(float)"
        return self.named(f"entry_{self._entries}", entry)

    def _parsed(self, origin: Origin) -> str:
        """A column of lists is parsed once, however many of its entries are read."""
        key = origin.column, origin.labels_in
        if key not in self._lists:
            if not self._lists:
                self._lines[:0] = [_PARSED, _ENTRIES]
            cells = self._cells(origin.column)
            found = f"{cells}.map(entries)"
            if origin.labels_in:
                labels = self._cells(origin.labels_in)
                paired = "dict(zip(map(str, entries(labels).values()), entries(cell).values()))"
                found = (
                    f"{cells}.astype(object).combine({labels}.astype(object), "
                    f"lambda cell, labels: {paired})"
                )
            self._lists[key] = self.named(f"lists_{len(self._lists) + 1}", found)
        return self._lists[key]

    def named(self, name: str, expression: str) -> str:
        self._lines.append(f"{name} = {expression}")
        return name

    def finite(self, value: str) -> str:
        return f"{value}.abs() < float('inf')"

    def present(self, name: str) -> str:
        return f"{self._cells(name)}.astype('string').fillna('').str.strip() != ''"

    def among(self, name: str, spellings: Sequence[str]) -> str:
        forms = list(dict.fromkeys(form.lower() for form in forms_of(spellings)))
        labels = f"{self._cells(name)}.astype(str).str.strip().str.lower()"
        if decimals_of(spellings):  # a Decimal is padded with zeros, as in 1.00 or 0E-8
            labels += r".str.replace(r'^(-?\d+\.\d+?)0+$|^(0)e-\d+$', r'\1\2', regex=True)"
        return f"{labels}.isin({forms!r})"

    def call(self, function: str, value: str) -> str:
        if function == "abs":
            return f"({value}).abs()"
        if function == "sqrt":
            return f"({value}).pow(0.5)"
        return f"({value}).transform({function!r})"

    def differs(self, left: str, right: str) -> str:
        return f"{left} != {right}"

    def choose(self, test: str, then: str, otherwise: str) -> str:
        return f"({then}).where({test}, {otherwise})"

    either = choose

    def _holding(self, tests: Tests) -> str:
        if not tests:
            return "df.assign(flagged=False)['flagged']"
        return tests[0] if len(tests) == 1 else in_groups([f"({t})" for t in tests], " & ".join)

    def greatest(self, values: Sequence[str]) -> str:
        self._lines.insert(0, "import pandas as pd\n")
        return f"pd.concat([{', '.join(values)}], axis=1).max(axis=1)"

    def always(self) -> str:
        return "df.assign(flagged=True)['flagged']"

    def or_unknown(self, tests: Sequence[str], known: Sequence[str]) -> str:
        self.named("known", f"({self._holding(list(known))}).fillna(False).astype(bool)")
        return f"~known | ({self._holding(list(tests))}).fillna(False).astype(bool)"

    def condition(self, tests: Tests) -> str:
        self.named("flagged", self._holding(tests))
        return "\n".join(self._lines)

    def cases(self, branches: Sequence[tuple[str, Tests]]) -> str:
        self.named("action", f"df.assign(action={NO_ACTION!r})['action']")
        for name, tests in reversed(branches):
            self.named("action", f"action.mask(({self._holding(tests)}).fillna(False), {name!r})")
        return self.condition([f"action != {NO_ACTION!r}"])

    def highest(self, scores: Sequence[tuple[str, str]]) -> str:
        self._lines.insert(0, "import numpy as np\n")
        rows = "".join(f"    {label!r}: {score},\n" for label, score in scores)
        self.named("by_class", f"{{\n{rows}}}")
        self.named("best", "np.array(list(by_class))[np.argmax(list(by_class.values()), axis=0)]")
        return "df.assign(best=best)['best']"

    def result(self, name: str, value: str, known: Sequence[str]) -> str:
        self.named("known", self._holding(list(known)))
        self.named(name, f"({value}).where(known)")
        return "\n".join(self._lines)
