"""How SQL spells the parts of a rule: the standard way, or as one of `DIALECTS` does."""

import json
from collections.abc import Sequence
from typing import Any

from metrics_core.errors import InputError
from metrics_core.formats import listed, plain
from metrics_core.notes import Message, Remedy
from metrics_core.policy.dialects import DIALECTS, STANDARD, dialect_named
from metrics_core.policy.labels import forms_of
from metrics_core.policy.writer import Tests
from metrics_core.predictions import Origin
from metrics_core.scenario.scenario import NO_ACTION


class Sql:
    """Standard SQL. `notes` gathers what a reader must know about what was written."""

    def __init__(self) -> None:
        self.dialect = STANDARD
        self.notes: dict[Message, None] = {}

    def _refusal(self, why: str, *remedies: Remedy) -> InputError:
        python = Remedy("The Python can do it. Take that", "format", "python")
        text = f"{self.dialect.title} cannot express this rule: {why}."
        return InputError(text, python, *remedies, code="no_sql")

    def _name(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def text(self, value: str) -> str:
        return "'" + value.replace("'", "''") + "'"

    def column(self, name: str) -> str:
        self.notes.update(dict.fromkeys(self.dialect.notes))
        if barred := [sign for sign in self.dialect.barred if sign in name]:
            raise self._refusal(f"the name “{name}” has {barred[0]!r} in it")
        return self._name(name)

    def number(self, value: float) -> str:
        least, most = self.dialect.sizes
        if value and not least <= abs(value) <= most:
            raise self._refusal(f"it has no number of the size of {value:g}")
        # Without an exponent it is a DECIMAL, and a long one reaches a double one bit off.
        if len(plain(abs(value))) <= 16:
            return plain(value)
        written = repr(float(value))
        return written if "e" in written else f"{written}e0"

    def real(self, value: str) -> str:
        return f"CAST({value} AS {self.dialect.real})"

    def value(self, origin: Origin) -> str:
        column, element, name = self.column(origin.column), origin.element, f"“{origin.column}”"
        if element is None:
            return column
        shape = "position" if isinstance(element, int) else "record" if origin.entry else "key"
        holder = origin.cell or "json"
        if not origin.cell and shape == "key" and self.dialect is not STANDARD:
            raise self._refusal(f"its record does not say how the lists in {name} are stored")
        if (template := self.dialect.entries.get((holder, shape))) is None:
            able = [key for key, other in DIALECTS.items() if (holder, shape) in other.entries]
            titles = listed([DIALECTS[key].title for key in able], "or")
            others = [Remedy(f"Or write it for {titles}", "dialect")] if able else []
            raise self._refusal(f"it cannot read the kind of list that {name} holds", *others)
        key = json.dumps(element, ensure_ascii=False)
        if "{path}" in template and "\\" in key:
            raise self._refusal(f"a JSON path cannot safely name the label “{element}”")
        self.notes[f"{name} must be stored as {'JSON' if holder == 'json' else 'an array'}."] = None
        parts: dict[str, Any] = {
            "column": column,
            "index": element,
            "ordinal": element + 1 if isinstance(element, int) else None,
            "key": self.text(str(element)),
            "path": self.text(f"$[{key}]" if shape == "position" else f"$.{key}"),
        }
        if shape == "record":
            field = self.dialect.entries[holder, "field"]
            if "{path}" in field and "\\" in json.dumps(origin.entry, ensure_ascii=False):
                raise self._refusal(f"a JSON path cannot safely name the fields of {name}")
            label, parts["number"] = (
                field.format(name=self._name(own), key=self.text(own), path=self.text(f'$."{own}"'))
                for own in origin.entry
            )
            parts["is_wanted"] = self._is_among(label, [str(element)])
        return self.real(template.format(**parts))

    def named(self, name: str, expression: str) -> str:
        return f"({expression})"

    def finite(self, value: str) -> str:
        return self.dialect.finite.format(value)

    def present(self, name: str) -> str:
        return self.dialect.present.format(self.dialect.trimmed.format(self.column(name)))

    def _is_among(self, value: str, spellings: Sequence[str]) -> str:
        forms = ", ".join(map(self.text, forms_of(spellings)))
        return f"LOWER({self.dialect.trimmed.format(value)}){self.dialect.exactly} IN ({forms})"

    def among(self, name: str, spellings: Sequence[str]) -> str:
        return self._is_among(self.column(name), spellings)

    def call(self, function: str, value: str) -> str:
        return f"{'LN' if function == 'log' else 'EXP'}({value})"

    def differs(self, left: str, right: str) -> str:
        return f"{left} <> {right}"

    def choose(self, test: str, then: str, otherwise: str) -> str:
        return f"CASE WHEN {test} THEN {then} ELSE {otherwise} END"

    def either(self, test: str, then: str, otherwise: str) -> str:
        return f"({test} AND {then} OR NOT ({test}) AND {otherwise})"

    def condition(self, tests: Tests) -> str:
        return " AND ".join(tests) if tests else "1 = 0"

    def cases(self, branches: Sequence[tuple[str, Tests]]) -> str:
        whens = [
            f"WHEN {self.condition(tests)} THEN {self.text(name)}"
            for name, tests in branches or [(NO_ACTION, None)]
        ]
        return f"CASE {' '.join(whens)} ELSE {self.text(NO_ACTION)} END"


class DialectSql(Sql):
    """sqlglot spells every name, text and function.

    It is not given the whole rule to translate, since what goes silently wrong between databases
    is meaning and not grammar: collations, NaN, and the types that arithmetic is done in.
    """

    def __init__(self, name: str) -> None:
        from sqlglot import exp  # slow to import

        super().__init__()
        self.dialect, self._exp = dialect_named(name), exp

    def _name(self, name: str) -> str:
        grammar = self.dialect.names_as or self.dialect.grammar
        return str(self._exp.to_identifier(name, quoted=True).sql(grammar))

    def text(self, value: str) -> str:
        if "\\" in value and self.dialect.backslash_note:
            self.notes[self.dialect.backslash_note] = None
        return self.dialect.text_prefix + self._exp.Literal.string(value).sql(self.dialect.grammar)

    def call(self, function: str, value: str) -> str:
        kind = self._exp.Ln if function == "log" else self._exp.Exp
        return str(kind(this=self._exp.Var(this=value)).sql(self.dialect.grammar))


def sql_writer(dialect: str | None) -> Sql:
    return DialectSql(dialect) if dialect else Sql()
