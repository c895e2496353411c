"""Exact searches along a sweep that do not visit every step.

Running totals bound what any step in a stretch can cost, so only the few stretches that could hold
the answer are opened. At ten million rows that is the difference between a slider and a wait.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from metrics_core.analysis.limits import NO_LIMITS, Limits
from metrics_core.analysis.ordering import Indices
from metrics_core.analysis.prices import Prices
from metrics_core.analysis.sweep import Sweep
from metrics_core.analysis.totals import Totals


def edges_of(sweep: Sweep) -> Indices:
    """The steps that divide the sweep into stretches."""
    last = len(sweep) - 1
    return np.r_[np.arange(0, last, max(2, math.isqrt(last) // 3)), last]


def _steps_in(edges: Indices, stretches: Indices) -> Indices:
    """The steps of those stretches, in order. An edge between two of them comes twice."""
    steps = edges[stretches, None] + np.arange(edges[1] + 1)
    return np.minimum(steps.ravel(), edges[-1])


def _worst(objectives: Sequence[Prices], totals: Totals, limits: Limits) -> Any:
    values = np.max([objective.at(totals) for objective in objectives], axis=0)
    return np.where(limits.allow(totals), values, np.inf)


def least(sweep: Sweep, objectives: Sequence[Prices], limits: Limits = NO_LIMITS) -> int | None:
    """The allowed step where the largest objective is least; among equals, the earliest.

    None if the limits allow no step.
    """
    edges = edges_of(sweep)
    at_edges = sweep.totals(edges)
    values = _worst(objectives, at_edges, limits)
    floor = np.max([objective.between(at_edges)[0] for objective in objectives], axis=0)
    # A stretch after the best edge must beat it; one before it need only equal it.
    before = np.arange(len(floor)) <= values.argmin()
    promising = np.where(before, floor <= values.min(), floor < values.min())
    for breach in limits.breaches():
        promising &= breach.between(at_edges)[0] <= 0
    if not promising.any():
        return int(edges[values.argmin()]) if np.isfinite(values.min()) else None

    steps = _steps_in(edges, np.flatnonzero(promising))
    values = _worst(objectives, sweep.totals(steps), limits)
    if not np.isfinite(values.min()):
        return None
    lowest = sweep.totals(steps[values.argmin()])
    noise = max(objective.noise(lowest) for objective in objectives)
    return int(steps[np.argmax(values <= values.min() + noise)])


def cheapest(sweep: Sweep, prices: Prices, limits: Limits = NO_LIMITS) -> int | None:
    return least(sweep, [prices], limits)


def run_around(sweep: Sweep, step: int, excess: Prices, limits: Limits) -> tuple[int, int]:
    """The first and last step of the unbroken, allowed run around `step` where `excess` <= 0."""
    edges = edges_of(sweep)
    at_edges = sweep.totals(edges)
    doubtful = at_edges.positive_rows[:-1] < int(limits.need_a_catch)
    for breach in (excess, *limits.breaches()):
        doubtful |= breach.between(at_edges)[1] > 0

    def first_outside(stretches: Indices, direction: int) -> int | None:
        for start in range(0, len(stretches), 16):
            steps = _steps_in(edges, stretches[start : start + 16])
            totals = sweep.totals(steps)
            inside = limits.allow(totals) & (excess.at(totals) <= excess.noise(totals))
            outside = steps[~inside & ((steps - step) * direction > 0)]
            if len(outside):
                return int(outside.min() if direction > 0 else outside.max())
        return None

    below = first_outside(np.flatnonzero(doubtful & (edges[:-1] < step))[::-1], -1)
    above = first_outside(np.flatnonzero(doubtful & (edges[1:] > step)), 1)
    return 0 if below is None else below + 1, len(sweep) - 1 if above is None else above - 1


def most_within(sweep: Sweep, capacity: float) -> int:
    """The step that flags most without passing a capacity."""
    return cheapest(sweep, Prices({"tp": -1, "fp": -1}), Limits(capacity)) or 0


def best_fbeta(sweep: Sweep, beta: float, limits: Limits = NO_LIMITS) -> int | None:
    """F-beta is a ratio, so each round seeks the step that most exceeds the best so far."""
    if not len(sweep.positive):
        return None
    best, squared = 0.0, beta**2
    while True:
        shortfall = Prices({"tp": (best - 1) * (1 + squared), "fn": best * squared, "fp": best})
        step = cheapest(sweep, shortfall, limits)
        if step is None:
            return None
        totals = sweep.totals(step)
        reward = (1 + squared) * totals.tp
        score = float(reward / (reward + squared * totals.fn + totals.fp))
        if score <= best:
            return step
        best = score
