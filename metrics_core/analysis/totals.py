"""The four outcomes at one threshold, or at many."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from metrics_core.lazy import lazy

if TYPE_CHECKING:
    from metrics_core.analysis.sweep import Sweep


@dataclass(frozen=True, eq=False)
class Totals:
    """The four outcomes where so many rows of each class are flagged: numbers, or arrays."""

    sweep: Sweep
    positive_rows: Any
    negative_rows: Any

    def _total(self, outcome: str, of_amounts: bool) -> Any:
        positive = outcome in ("tp", "fn")
        side = self.sweep.positive if positive else self.sweep.negative
        upto = side.amount_upto if of_amounts else side.mass_upto
        flagged = upto(self.positive_rows if positive else self.negative_rows)
        total = flagged if outcome in ("tp", "fp") else upto(len(side)) - flagged
        return total * self.sweep.scales[0 if positive else 1]

    def cases(self, outcome: str) -> Any:
        return self._total(outcome, of_amounts=False)

    def amount(self, outcome: str) -> Any:
        return self._total(outcome, of_amounts=True)

    @lazy
    def tp(self) -> Any:
        return self.cases("tp")

    @lazy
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
