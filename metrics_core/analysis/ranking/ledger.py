"""Totals by choice, class and measure: under one rule, or under many at once."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from metrics_core.measures import AMOUNT, CASES


class Cell(NamedTuple):
    choice: int  # 0 for no action, else the action's number
    positive: bool
    measure: str = CASES


# The confusion matrix, where either action counts as flagging: (choices, class).
OUTCOME_CELLS = {
    "tp": ((1, 2), True),
    "fp": ((1, 2), False),
    "fn": ((0,), True),
    "tn": ((0,), False),
}


@dataclass(frozen=True, eq=False)
class Ledger:
    """Where the first so many rows of each class are flagged. Numbers, or arrays of them."""

    sweep: Any  # the Sweep that made it
    positive_rows: Any
    negative_rows: Any
    second_rows: tuple[Any, Any] | None = None  # of those, the first that get the second action

    def span(self, choice: int, positive: bool) -> tuple[Any, Any]:
        """The rows of one class that get one choice."""
        flagged = self.positive_rows if positive else self.negative_rows
        second = self.second_rows[0 if positive else 1] if self.second_rows else 0
        return ((flagged, len(self.sweep.side(positive))), (second, flagged), (0, second))[choice]

    def total(self, cell: Cell) -> Any:
        known = vars(self).setdefault("_totals", {})
        if cell not in known:
            side, (start, stop) = self.sweep.side(cell.positive), self.span(*cell[:2])
            within = side.upto(cell.measure, stop)
            if np.ndim(start) or start:
                within = within - side.upto(cell.measure, start)
            known[cell] = within * self.sweep.scale(cell.positive)
        return known[cell]

    def squares(self, choice: int, positive: bool) -> Any:
        """The sum of those cases' squared weights, from which their sampling error follows."""
        side, (start, stop) = self.sweep.side(positive), self.span(choice, positive)
        return (side.squares_upto(stop) - side.squares_upto(start)) * self.sweep.scale(
            positive
        ) ** 2

    def outcome(self, name: str, measure: str) -> Any:
        choices, positive = OUTCOME_CELLS[name]
        used = choices if self.second_rows else choices[:1]
        return sum(self.total(Cell(choice, positive, measure)) for choice in used)

    def cases(self, outcome: str) -> Any:
        return self.outcome(outcome, CASES)

    def amount(self, outcome: str) -> Any:
        return self.outcome(outcome, AMOUNT)

    @property
    def tp(self) -> Any:
        return self.cases("tp")

    @property
    def fp(self) -> Any:
        return self.cases("fp")

    @property
    def fn(self) -> Any:
        return self.cases("fn")

    @property
    def tn(self) -> Any:
        return self.cases("tn")

    @property
    def flagged(self) -> Any:
        return self.tp + self.fp

    @property
    def rule_in(self) -> Ledger:
        """As if only the cases with the strongest action were flagged."""
        return Ledger(self.sweep, *self.second_rows) if self.second_rows else self
