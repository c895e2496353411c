"""Capacity, minimum recall and minimum precision."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from metrics_core.analysis.prices import Prices
from metrics_core.analysis.totals import Totals
from metrics_core.scenario import Scenario


@dataclass(frozen=True)
class Limits:
    capacity: float | None = None
    min_recall: float | None = None
    min_precision: float | None = None

    @classmethod
    def of(cls, scenario: Scenario) -> Limits:
        return cls(scenario.capacity, scenario.min_recall or None, scenario.min_precision or None)

    def breaches(self) -> list[Prices]:
        """One function for each limit, above zero where it is broken."""
        found = []
        if self.capacity is not None:
            found.append(Prices({"tp": 1, "fp": 1}, fixed=-self.capacity))
        if self.min_recall:
            found.append(Prices({"tp": self.min_recall - 1, "fn": self.min_recall}))
        if self.min_precision:
            found.append(Prices({"tp": self.min_precision - 1, "fp": self.min_precision}))
        return found

    @property
    def need_a_catch(self) -> bool:
        """An undefined precision or recall does not meet a minimum."""
        return bool(self.min_recall or self.min_precision)

    def allow(self, totals: Totals) -> Any:
        allowed = np.asarray(totals.positive_rows) >= int(self.need_a_catch)
        for breach in self.breaches():
            allowed &= breach.at(totals) <= breach.noise(totals)
        return allowed


NO_LIMITS = Limits()
