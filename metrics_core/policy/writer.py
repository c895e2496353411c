"""What a rule needs from a language in order to write itself in it."""

from collections.abc import Callable, Sequence
from typing import Protocol

from metrics_core.reading import Origin

Tests = list[str] | None  # all of which must hold. None: never
Headings = tuple[tuple[str, str], ...]  # columns' names, each with the table's own spelling of it

_GROUP = 50


def in_groups(parts: Sequence[str], join: Callable[[Sequence[str]], str]) -> str:
    """Joins many parts as a shallow tree. Parsers limit a call's arguments and a chain's length."""
    if len(parts) <= _GROUP:
        return join(parts) if len(parts) > 1 else parts[0]
    groups = (parts[start : start + _GROUP] for start in range(0, len(parts), _GROUP))
    return in_groups([f"({in_groups(group, join)})" for group in groups], join)


class Writer(Protocol):
    """Arithmetic and comparisons are spelt alike everywhere, so a rule writes those itself."""

    def column(self, name: str) -> str: ...

    def number(self, value: float) -> str: ...

    def bound(self, value: float) -> str:
        """A number that a column is compared with."""

    def real(self, value: str) -> str:
        """A column in 64 bits, for arithmetic: not as whole numbers, decimals or 32 bits."""

    def value(self, origin: Origin) -> str:
        """The column as a number, or the entry of its lists."""

    def named(self, name: str, expression: str) -> str:
        """Something to use in place of an expression that is needed more than once."""

    def call(self, function: str, value: str) -> str:
        """`abs`, `exp`, `log` or `sqrt`."""

    def finite(self, value: str) -> str: ...

    def present(self, name: str) -> str: ...

    def among(self, name: str, spellings: Sequence[str]) -> str: ...

    def differs(self, left: str, right: str) -> str: ...

    def choose(self, test: str, then: str, otherwise: str) -> str:
        """One of two numbers."""

    def either(self, test: str, then: str, otherwise: str) -> str:
        """One of two tests."""

    def greatest(self, values: Sequence[str]) -> str: ...

    def always(self) -> str:
        """A test that holds for every row."""

    def or_unknown(self, tests: Sequence[str], known: Sequence[str]) -> str:
        """One test, which holds if all of `tests` do, or if any of `known` does not."""

    def condition(self, tests: Tests) -> str:
        """The whole rule, with one action."""

    def cases(self, branches: Sequence[tuple[str, Tests]]) -> str:
        """The whole rule, with two: the first action whose tests hold, or none."""

    def highest(self, scores: Sequence[tuple[str, str]]) -> str:
        """The label whose number is highest. Among equals, the first."""

    def result(self, name: str, value: str, known: Sequence[str]) -> str:
        """The whole rule, where it gives a value: missing unless all of `known` hold."""
