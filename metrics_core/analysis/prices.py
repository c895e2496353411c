"""Cost lines added up into one price for each outcome."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from metrics_core.analysis.sweep import Sweep
from metrics_core.analysis.totals import Totals
from metrics_core.scenario import OUTCOMES, Cost

CELLS = ("tp", "fp", "fn", "tn")
OPPOSITE = {"tp": "fn", "fn": "tp", "fp": "tn", "tn": "fp"}
FLAGGED_CELL = ("tp", "fp")  # of positives, of negatives


@dataclass(frozen=True)
class Prices:
    """A straight-line function of the four outcomes: a cost, a regret or the breach of a limit."""

    each: Mapping[str, float] = field(default_factory=dict)
    per_amount: Mapping[str, float] = field(default_factory=dict)
    fixed: float = 0.0

    @classmethod
    def of(cls, costs: Iterable[Cost], *, gains_as_losses: bool = False) -> Prices:
        """With `gains_as_losses`, each gain becomes an equal loss on the opposite decision.

        That shifts every threshold's cost by the same sum, and makes ratios of costs meaningful.
        """
        each, per_amount = dict.fromkeys(CELLS, 0.0), dict.fromkeys(CELLS, 0.0)
        for line in costs:
            for cell in OUTCOMES[line.on]:
                for table, value in ((each, line.each), (per_amount, line.per_amount)):
                    if gains_as_losses and value < 0:
                        table[OPPOSITE[cell]] -= value
                    else:
                        table[cell] += value
        return cls(each, per_amount)

    def times(self, factor: float, plus: float = 0.0) -> Prices:
        return Prices(
            {cell: value * factor for cell, value in self.each.items()},
            {cell: value * factor for cell, value in self.per_amount.items()},
            self.fixed * factor + plus,
        )

    def _terms(self, totals: Totals, cells: Iterable[str] = CELLS) -> Iterator[Any]:
        for cell in cells:
            if self.each.get(cell):
                yield self.each[cell] * totals.cases(cell)
            if self.per_amount.get(cell):
                yield self.per_amount[cell] * totals.amount(cell)

    def at(self, totals: Totals) -> Any:
        return sum(self._terms(totals), np.full(np.shape(totals.positive_rows), self.fixed))

    def in_cell(self, totals: Totals, cell: str) -> float:
        return float(sum(self._terms(totals, [cell])))

    def noise(self, totals: Totals) -> Any:
        """How far rounding can move `at`. Values closer than this count as equal."""
        return 1e-13 * sum((abs(term) for term in self._terms(totals)), abs(self.fixed))

    def of_flagging(self, cell: str) -> tuple[float, float]:
        """What flagging one case adds, each and per amount: a positive (`tp`) or not (`fp`)."""
        each, per_amount = (
            table.get(cell, 0.0) - table.get(OPPOSITE[cell], 0.0)
            for table in (self.each, self.per_amount)
        )
        return each, per_amount

    def between(self, edges: Totals) -> tuple[Any, Any]:
        """The least and the most that `at` can be on each stretch between neighbouring edges."""
        sweep = edges.sweep
        travel = np.zeros(len(edges.positive_rows) - 1)
        for cell, side, rows, scale in zip(
            FLAGGED_CELL,
            (sweep.positive, sweep.negative),
            (edges.positive_rows, edges.negative_rows),
            sweep.scales,
            strict=True,
        ):
            for rate, upto in zip(
                self.of_flagging(cell), (side.mass_upto, side.size_upto), strict=True
            ):
                if rate:
                    travel += abs(rate) * scale * np.diff(upto(rows))
        values = self.at(edges)
        middle = (values[:-1] + values[1:]) / 2
        reach = travel / 2 + 4 * np.max(self.noise(edges))
        return middle - reach, middle + reach

    def mistake_ratio(self, sweep: Sweep) -> float | None:
        """How many false alarms cost as much as one miss, for cases of average amount."""
        if not sweep.has_both_classes:
            return None
        added = []
        for cell, side in zip(FLAGGED_CELL, (sweep.positive, sweep.negative), strict=True):
            each, per_amount = self.of_flagging(cell)
            mean = side.amount_upto(len(side)) / side.total if per_amount else 0.0
            added.append(float(each + per_amount * mean))
        return -added[0] / added[1] if added[0] < 0 < added[1] else None
