"""Linear functions of a ledger. Costs, regrets and the breaches of limits are all linear forms."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from metrics_core.analysis.ranking.ledger import OUTCOME_CELLS, Cell, Ledger
from metrics_core.measures import CASES


@dataclass(frozen=True)
class LinearForm:
    terms: Mapping[Cell, float] = field(default_factory=dict)
    fixed: float = 0.0

    @classmethod
    def of(cls, terms: Iterable[tuple[Cell, float]], fixed: float = 0.0) -> LinearForm:
        total: dict[Cell, float] = {}
        for cell, rate in terms:
            total[cell] = total.get(cell, 0.0) + rate
        return cls({cell: rate for cell, rate in total.items() if rate}, fixed)

    @classmethod
    def counting(cls, **outcomes: float) -> LinearForm:
        """So much for each case of each outcome, as in `counting(tp=1, fp=1)`."""
        return cls.of(
            (Cell(choice, OUTCOME_CELLS[name][1]), rate)
            for name, rate in outcomes.items()
            for choice in OUTCOME_CELLS[name][0]
        )

    def __hash__(self) -> int:
        return hash((frozenset(self.terms.items()), self.fixed))

    def __add__(self, other: LinearForm | float) -> LinearForm:
        if not isinstance(other, LinearForm):
            return LinearForm(self.terms, self.fixed + other)
        return LinearForm.of([*self.terms.items(), *other.terms.items()], self.fixed + other.fixed)

    def __mul__(self, factor: float) -> LinearForm:
        return LinearForm.of(
            ((c, rate * factor) for c, rate in self.terms.items()), self.fixed * factor
        )

    def __sub__(self, other: LinearForm | float) -> LinearForm:
        return self + other * -1.0

    def _used(self, ledger: Ledger) -> Iterator[tuple[Cell, float]]:
        return ((c, rate) for c, rate in self.terms.items() if c.choice < 2 or ledger.second_rows)

    def at(self, ledger: Ledger) -> Any:
        start = np.full(np.shape(ledger.positive_rows), self.fixed)
        return sum((rate * ledger.total(cell) for cell, rate in self._used(ledger)), start)

    def tolerance(self, ledger: Ledger) -> Any:
        """How far rounding can move `at`. Values closer than this count as equal."""
        terms = (abs(rate * ledger.total(cell)) for cell, rate in self._used(ledger))
        return 1e-13 * sum(terms, abs(self.fixed))

    def rates(self, choice: int, positive: bool) -> dict[str, float]:
        """What one case adds, for each measure."""
        return {c.measure: rate for c, rate in self.terms.items() if c[:2] == (choice, positive)}

    def change(self, positive: bool, before: int = 0, after: int = 1) -> dict[str, float]:
        """What it adds to give one case another choice, for each measure."""
        old, new = self.rates(before, positive), self.rates(after, positive)
        gaps = {key: new.get(key, 0.0) - old.get(key, 0.0) for key in sorted({*old, *new})}
        return {measure: gap for measure, gap in gaps.items() if gap}

    def measures(self, positive: bool | None = None) -> list[str]:
        """The columns that it reads, of one class or of either."""
        used = {cell.measure for cell in self.terms if positive in (None, cell.positive)}
        return sorted(used - {CASES})

    def rise(self, cut: Ledger, before: int = 0) -> Any:
        """What it adds to move the cases up to a cut from the choice `before` to the next."""
        sweep, rise = cut.sweep, np.zeros(np.shape(cut.positive_rows))
        for positive, rows in ((True, cut.positive_rows), (False, cut.negative_rows)):
            for measure, rate in self.change(positive, before, before + 1).items():
                rise += rate * sweep.scale(positive) * sweep.side(positive).upto(measure, rows)
        return rise

    def travel(self, starts: Ledger, stops: Ledger, before: int = 0) -> Any:
        """The most that `at` can move, up and down together, as a cut goes from start to stop.

        `before` is the choice that the cases have until the cut passes them.
        """
        sweep, travel = starts.sweep, np.zeros(np.shape(starts.positive_rows))
        for positive, first, last in (
            (True, starts.positive_rows, stops.positive_rows),
            (False, starts.negative_rows, stops.negative_rows),
        ):
            upto = sweep.side(positive).size_upto
            for measure, rate in self.change(positive, before, before + 1).items():
                size = upto(measure, last) - upto(measure, first)
                travel += abs(rate) * sweep.scale(positive) * size
        return travel

    def between(self, starts: Ledger, stops: Ledger) -> tuple[Any, Any]:
        """The least and the most that `at` can be on each stretch of one cut."""
        middle = (self.at(starts) + self.at(stops)) / 2
        noise = max(np.max(self.tolerance(end)) for end in (starts, stops))
        reach = self.travel(starts, stops) / 2 + 4 * noise
        return middle - reach, middle + reach


def for_each(rates: Mapping[str, float], column: Callable[[str], Any]) -> Any:
    """The value of some rates for each case: one number, where no column is used."""
    return sum((r if m == CASES else r * column(m) for m, r in sorted(rates.items())), 0.0)
