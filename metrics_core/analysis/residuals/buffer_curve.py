"""The units under and over at many values of a buffer, for drawing and for live sliders."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from metrics_core.analysis.residuals.buffers import breakpoints
from metrics_core.analysis.residuals.unit_costs import FIXED, UnitCosts, column_values
from metrics_core.lazy import remembered
from metrics_core.policy import Buffer
from metrics_core.policy.buffer import sizes_of
from metrics_core.predictions import Floats, Predictions


@dataclass(frozen=True, eq=False)
class BufferCurve:
    values: Floats  # ascending, with zero and the buffer's own among them
    margin: float  # how far past those two a chart should reach
    units: dict[str, dict[str, Floats]]  # by direction and column: total units times that column

    def costs(self, costs: UnitCosts) -> Floats:
        terms = (r * self.units[on][c] for on, own in costs.rates.items() for c, r in own.items())
        return sum(terms, np.zeros(len(self.values)))


def _excess(gaps: Floats, sizes: Floats, weights: Any, values: Floats) -> Floats:
    """At each value, the weighted total of max(0, gap − value × size)."""
    with np.errstate(all="ignore"):
        crossings = np.where(sizes > 0, gaps / sizes, np.where(gaps > 0, np.inf, -np.inf))
    bins = np.searchsorted(values, crossings)
    gap, size = (
        np.cumsum(np.bincount(bins, weights * own, len(values) + 1)[::-1])[::-1][1:]
        for own in (gaps, sizes)
    )
    return gap - values * size


def buffer_curve(predictions: Predictions, buffer: Buffer, costs: UnitCosts) -> BufferCurve:
    points, best = remembered(predictions, breakpoints, buffer.kind), buffer.value
    likely = points.quantiles(np.linspace(0, 1, 201))
    margin = float(likely[150] - likely[50]) / 2 or abs(best) or 1.0
    reach = max(margin, 0.6 * abs(best))
    around = np.linspace(min(0.0, best) - reach, max(0.0, best) + reach, 81)
    values = np.unique(np.r_[likely, around, 0.0, best])

    forecasts = predictions.model.values
    sizes, shortfalls = sizes_of(buffer.kind, forecasts), predictions.actual - forecasts
    mass = 1.0 if predictions.mass is None else predictions.mass
    units: dict[str, dict[str, Floats]] = {"under": {}, "over": {}}
    for column in (FIXED, *costs.columns):
        weights = mass * column_values(predictions, column)
        under = _excess(shortfalls, sizes, weights, values)
        net = np.sum(weights * shortfalls) - values * np.sum(weights * sizes)
        units["over"][column] = under - net
        if buffer.stops_at_zero:  # what lies below zero is then not lacking
            under = under - _excess(-forecasts, sizes, weights, values)
        units["under"][column] = under
    return BufferCurve(values, margin, units)
