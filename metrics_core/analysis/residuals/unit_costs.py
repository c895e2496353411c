"""What each unit of error costs, when too low and too high differ."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from metrics_core.decimals import round_sum
from metrics_core.errors import InputError
from metrics_core.formats import counted, listed
from metrics_core.measures import measure_of, name_of, values_of
from metrics_core.predictions import Floats, Predictions
from metrics_core.scenario import Cost
from metrics_core.scenario.costs import DIRECTIONS

FIXED = ""  # in place of a column: the part of a cost that is the same for every row


def column_values(predictions: Predictions, column: str) -> Any:
    return 1.0 if column == FIXED else values_of(predictions, measure_of(column))


@dataclass(frozen=True)
class UnitCosts:
    """For each direction, the number that each column is multiplied by. None of them is zero."""

    rates: Mapping[str, Mapping[str, float]]

    @classmethod
    def of(cls, lines: Iterable[Cost], predictions: Predictions) -> UnitCosts:
        sums: dict[str, dict[str, float]] = {on: {FIXED: 0.0} for on in DIRECTIONS}
        for line in lines:
            own = sums[line.on]
            own[FIXED] += line.each
            if line.per_amount:
                measure = measure_of(line.column)
                values_of(predictions, measure)  # refuses a column that is absent, or has a gap
                column = name_of(predictions, measure)
                own[column] = own.get(column, 0.0) + line.per_amount
        return cls({on: {c: round_sum(r) for c, r in own.items() if r} for on, own in sums.items()})

    def __bool__(self) -> bool:
        return any(self.rates.values())

    @property
    def columns(self) -> list[str]:
        named = (column for own in self.rates.values() for column in own if column != FIXED)
        return list(dict.fromkeys(named))

    @property
    def is_one_sided(self) -> bool:
        return not all(self.rates.values())

    def for_rows(self, predictions: Predictions) -> list[Any]:
        """The cost of a unit under, and of a unit over: a number, or one for each row."""
        return [
            sum((rate * column_values(predictions, c) for c, rate in self.rates[on].items()), 0.0)
            for on in DIRECTIONS
        ]

    def refuse_gains(self, predictions: Predictions) -> None:
        for on, costs in zip(DIRECTIONS, self.for_rows(predictions), strict=True):
            if not len(rows := np.flatnonzero(np.atleast_1d(costs) < -1e-12 * np.abs(costs).max())):
                continue
            if not (columns := [f"“{column}”" for column in self.rates[on] if column != FIXED]):
                raise InputError(
                    "An error cannot earn money: the best prediction would be endlessly wrong. "
                    "Make the costs on under and over zero or more."
                )
            raise InputError(
                f"An error cannot earn money, and the cost on {on}, from {listed(columns)}, is "
                f"below zero in {counted(len(rows), 'row', 'rows')}, first in row "
                f"{predictions.numbers_of(rows[:1])[0]}. Correct those rows, or the cost."
            )

    def each(self, predictions: Predictions, forecasts: Floats) -> Floats:
        """What one case of each row costs, with these forecasts."""
        under, over = self.for_rows(predictions)
        errors = forecasts - predictions.actual
        return np.where(errors < 0, -errors * under, errors * over)
