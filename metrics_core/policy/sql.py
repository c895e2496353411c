"""How SQL spells the parts of a rule: as one of `DIALECTS` does, or as all of them do."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from metrics_core.errors import InputError, Question
from metrics_core.formats import listed, plain
from metrics_core.notes import Remedy
from metrics_core.policy.dialects import DIALECTS, PORTABLE, Dialect, dialect_named
from metrics_core.policy.labels import decimals_of, forms_of
from metrics_core.policy.writer import Headings, Tests, in_groups
from metrics_core.reading import Origin
from metrics_core.scenario.scenario import NO_ACTION

# Keywords that are values in some database, and so would not be an error in place of a column.
_NILADIC = re.compile(
    r"current_(date\w*|time\w*|user|role|schema|catalog|path|database)|(session|system)_user|"
    r"(local|sys|utc_)(date|time|timestamp)|(db|session)timezone|connect_by_\w+|"
    r"true|false|null|unknown|default|user|uid|level|rownum|rowid|ora_rowscn|oid",
    re.IGNORECASE,
)

_FUNCTIONS = {"abs": "Abs", "exp": "Exp", "log": "Ln", "sqrt": "Sqrt"}  # sqlglot's names
_MOST_IN_PAIRS = 12  # labels. Comparing each with every other grows as the square of their number


def _way_in(origin: Origin) -> tuple[str, str]:
    """What holds a score's list, and how its entry is found: a key of `Dialect.entries`."""
    if isinstance(origin.element, int):
        return origin.cell or "json", "position"
    return origin.cell or "json", "record" if origin.entry else "key"


class Sql(ABC):
    """`notes` gathers what a reader must know about what was written."""

    def __init__(self, dialect: Dialect, headings: Headings) -> None:
        self.dialect, self.headings = dialect, dict(headings)
        self.notes: dict[str, None] = {}

    @abstractmethod
    def _name(self, name: str) -> str: ...

    @abstractmethod
    def text(self, value: str) -> str: ...

    @abstractmethod
    def call(self, function: str, value: str) -> str: ...

    @abstractmethod
    def highest(self, scores: Sequence[tuple[str, str]]) -> str: ...

    @abstractmethod
    def greatest(self, values: Sequence[str]) -> str: ...

    def _refusal(self, why: str, *remedies: Remedy) -> InputError:
        python = Remedy("The Python can do it. Take that", "format", "python")
        text = f"{self.dialect.title} cannot express this rule: {why}."
        return InputError(text, python, *remedies, code="no_sql")

    def column(self, name: str) -> str:
        self.notes.update(dict.fromkeys(self.dialect.notes))
        name = self.headings.get(name, name)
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

    def bound(self, value: float) -> str:
        return self.dialect.bound.format(self.number(value))

    def real(self, value: str) -> str:
        return f"CAST({value} AS {self.dialect.real})"

    def value(self, origin: Origin) -> str:
        column, element, name = self.column(origin.column), origin.element, f"“{origin.column}”"
        if element is None:
            return column
        holder, shape = _way_in(origin)
        if not origin.cell and shape == "key":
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
        return expression if re.fullmatch(r"CAST\([^()]*\)", expression) else f"({expression})"

    def finite(self, value: str) -> str:
        return self.dialect.finite.format(value)

    def present(self, name: str) -> str:
        return self.dialect.present.format(self.dialect.trimmed.format(self.column(name)))

    def _is_among(self, value: str, spellings: Sequence[str]) -> str:
        forms, text = forms_of(spellings), self.dialect.trimmed.format(value)
        known = [*map(self.text, forms), *filter(None, map(self.dialect.bits.get, forms))]
        tests = [f"LOWER({text}){self.dialect.exactly} IN ({', '.join(known)})"]
        # A DECIMAL column pads a number with zeros, as in 1.00.
        for number in decimals_of(spellings):
            start, digits = self.text(f"{number}%"), self.text(number.replace("0", ""))
            tests.append(f"{text} LIKE {start} AND REPLACE({text}, '0', '') = {digits}")
        if "0" in forms:  # Spark writes such a zero as 0E-18
            tests.append(f"{text} LIKE '0E-%'")
        return tests[0] if len(tests) == 1 else f"({' OR '.join(tests)})"

    def among(self, name: str, spellings: Sequence[str]) -> str:
        return self._is_among(self.column(name), spellings)

    def differs(self, left: str, right: str) -> str:
        return f"{left} <> {right}"

    def choose(self, test: str, then: str, otherwise: str) -> str:
        return f"CASE WHEN {test} THEN {then} ELSE {otherwise} END"

    def either(self, test: str, then: str, otherwise: str) -> str:
        return f"({test} AND {then} OR NOT ({test}) AND {otherwise})"

    def always(self) -> str:
        return "1 = 1"

    def or_unknown(self, tests: Sequence[str], known: Sequence[str]) -> str:
        holds, is_known = (in_groups(own, " AND ".join) for own in (tests, known))
        # A comparison with NULL is neither true nor false, and falls to the ELSE.
        return f"CASE WHEN {is_known} AND NOT ({holds}) THEN 0 ELSE 1 END = 1"

    def condition(self, tests: Tests) -> str:
        return " AND ".join(tests) if tests else "1 = 0"

    def cases(self, branches: Sequence[tuple[str, Tests]]) -> str:
        whens = [
            f"WHEN {self.condition(tests)} THEN {self.text(name)}"
            for name, tests in branches or [(NO_ACTION, None)]
        ]
        return f"CASE {' '.join(whens)} ELSE {self.text(NO_ACTION)} END"

    def result(self, name: str, value: str, known: Sequence[str]) -> str:
        return f"CASE WHEN {in_groups(known, ' AND '.join)} THEN {value} END"


class PortableSql(Sql):
    """SQL that in every one of `DIALECTS` is right or is an error. Anything else is a question.

    Names are bare, since MySQL, Spark and SQLite can take a name in double quotes for text.
    """

    def __init__(self, headings: Headings) -> None:
        super().__init__(PORTABLE, headings)

    def _question(self, why: str) -> Question:
        return Question(f"Which database is the SQL for? {why}.", "dialect", list(DIALECTS))

    def _name(self, name: str) -> str:
        is_plain = re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) and not _NILADIC.fullmatch(name)
        if not is_plain or name in self.headings:
            raise self._question(f"Each has its own way to quote a name such as {name!r}")
        return name

    def text(self, value: str) -> str:
        # Quotes, backslashes and accents differ, and SQL Server cuts a cast at 30 characters.
        if not re.fullmatch(r"[\w .,:%()<>=+/-]{1,29}", value, re.ASCII):
            raise self._question(f"Each has its own way to write a label such as {value!r}")
        return f"'{value}'"

    def call(self, function: str, value: str) -> str:
        return f"{_FUNCTIONS[function].upper()}({value})"

    def highest(self, scores: Sequence[tuple[str, str]]) -> str:
        if len(scores) > _MOST_IN_PAIRS:
            raise self._question(f"Each has its own way to pick among {len(scores)} classes")
        whens = []
        for position, (label, own) in enumerate(scores[:-1], 1):
            beats = [f"{own} >= {other}" for _, other in scores[position:]]
            whens.append(f"\n  WHEN {self.condition(beats)} THEN {self.text(label)}")
        return f"CASE{''.join(whens)}\n  ELSE {self.text(scores[-1][0])} END"

    def greatest(self, values: Sequence[str]) -> str:
        raise self._question("Each has its own way to take the highest of several numbers")

    def value(self, origin: Origin) -> str:
        is_readable = any(_way_in(origin) in other.entries for other in DIALECTS.values())
        if origin.element is not None and is_readable:
            raise self._question(f"Each has its own way to read the lists in “{origin.column}”")
        return super().value(origin)


class DialectSql(Sql):
    """sqlglot spells every name, text and function.

    It is not given the whole rule to translate, since what goes silently wrong between databases
    is meaning and not grammar: collations, NaN, and the types that arithmetic is done in.
    """

    def __init__(self, name: str, headings: Headings) -> None:
        from sqlglot import exp  # slow to import

        super().__init__(dialect_named(name), headings)
        self._exp = exp

    def _name(self, name: str) -> str:
        grammar = self.dialect.names_as or self.dialect.grammar
        return str(self._exp.to_identifier(name, quoted=True).sql(grammar))

    def text(self, value: str) -> str:
        if "\\" in value and self.dialect.backslash_note:
            self.notes[self.dialect.backslash_note] = None
        return self.dialect.text_prefix + self._exp.Literal.string(value).sql(self.dialect.grammar)

    def call(self, function: str, value: str) -> str:
        kind = getattr(self._exp, _FUNCTIONS[function])
        return str(kind(this=self._exp.Var(this=value)).sql(self.dialect.grammar))

    def greatest(self, values: Sequence[str]) -> str:
        return in_groups(values, lambda some: self.dialect.greatest.format(", ".join(some)))

    def highest(self, scores: Sequence[tuple[str, str]]) -> str:
        top = self.greatest([score for _, score in scores])
        whens = "".join(f"\n  WHEN {score} THEN {self.text(label)}" for label, score in scores)
        return f"CASE {top}{whens} END"


def sql_writer(dialect: str | None, headings: Headings) -> Sql:
    return DialectSql(dialect, headings) if dialect else PortableSql(headings)
