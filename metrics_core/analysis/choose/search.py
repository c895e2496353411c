"""Exact searches along a sweep that do not visit every step.

Running totals bound what any step in a stretch can cost, so only the few stretches that could hold
the answer are opened. This keeps a search fast enough for a slider at ten million rows.
"""

import math
from collections.abc import Sequence

import numpy as np

from metrics_core.analysis.choose.limits import NO_LIMITS, Limits
from metrics_core.analysis.choose.pairs import least_pair, worst_of
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.ranking.ordering import Indices
from metrics_core.analysis.ranking.sweep import Sweep

FEW_STEPS = 2000  # up to this many, pricing them all is quicker than bounding them


def _edges(sweep: Sweep) -> Indices:
    """The steps that divide the sweep into stretches."""
    last = len(sweep) - 1
    return np.r_[np.arange(0, last, max(2, math.isqrt(last) // 3)), last]


def _steps_in(edges: Indices, stretches: Indices) -> Indices:
    """The steps of those stretches, in order. An edge between two of them comes twice."""
    steps = edges[stretches, None] + np.arange(edges[1] + 1)
    return np.minimum(steps.ravel(), edges[-1])


def _promising(sweep: Sweep, objectives: Sequence[LinearForm], limits: Limits) -> Indices:
    edges = _edges(sweep)
    starts, stops = sweep.totals(edges[:-1]), sweep.totals(edges[1:])
    values = worst_of(objectives, starts, limits)
    floor = np.max([objective.between(starts, stops)[0] for objective in objectives], axis=0)
    # A stretch after the best edge must beat it; one before it need only equal it.
    before = np.arange(len(floor)) <= values.argmin()
    promising = np.where(before, floor <= values.min(), floor < values.min())
    for limit in limits.each:
        if limit.is_floor:
            promising &= limit.may_be_met(starts, stops)
        else:
            promising &= limit.breach.between(starts, stops)[0] <= 0
    promising[values.argmin()] = True
    return _steps_in(edges, np.flatnonzero(promising))


def least(
    sweep: Sweep, objectives: Sequence[LinearForm], limits: Limits = NO_LIMITS
) -> Ledger | None:
    """The allowed cut, or pair of cuts, where the largest objective is least.

    Among equals, the one that flags fewest. None if the limits allow nothing.
    """
    if limits.actions == 2:
        return least_pair(sweep, objectives, limits)
    few = len(sweep) <= FEW_STEPS
    steps = np.arange(len(sweep)) if few else _promising(sweep, objectives, limits)
    values = worst_of(objectives, sweep.totals(steps), limits)
    if not np.isfinite(values.min()):
        return None
    lowest = sweep.totals(steps[values.argmin()])
    noise = max(objective.tolerance(lowest) for objective in objectives)
    return sweep.totals(int(steps[np.argmax(values <= values.min() + noise)]))


def cheapest(sweep: Sweep, prices: LinearForm, limits: Limits = NO_LIMITS) -> Ledger | None:
    return least(sweep, [prices], limits)


def lowest(sweep: Sweep, prices: LinearForm, limits: Limits = NO_LIMITS) -> Ledger:
    """As `cheapest`, under limits that are known to allow something."""
    return cheapest(sweep, prices, limits) or sweep.totals(0)


def run_around(sweep: Sweep, step: int, excess: LinearForm, limits: Limits) -> tuple[int, int]:
    """The first and last step of the unbroken, allowed run around `step` where `excess` <= 0."""
    edges = _edges(sweep)
    starts, stops = sweep.totals(edges[:-1]), sweep.totals(edges[1:])
    doubtful = ~(limits.allow(starts) & limits.allow(stops)) | limits.sure
    for breach in (excess, *(limit.breach for limit in limits.each)):
        doubtful |= breach.between(starts, stops)[1] > 0

    def first_outside(stretches: Indices, direction: int) -> int | None:
        for start in range(0, len(stretches), 16):
            steps = _steps_in(edges, stretches[start : start + 16])
            totals = sweep.totals(steps)
            inside = limits.allow(totals) & (excess.at(totals) <= excess.tolerance(totals))
            outside = steps[~inside & ((steps - step) * direction > 0)]
            if len(outside):
                return int(outside.min() if direction > 0 else outside.max())
        return None

    below = first_outside(np.flatnonzero(doubtful & (edges[:-1] < step))[::-1], -1)
    above = first_outside(np.flatnonzero(doubtful & (edges[1:] > step)), 1)
    return 0 if below is None else below + 1, len(sweep) - 1 if above is None else above - 1


def most_within(sweep: Sweep, capacity: float) -> Ledger:
    """The cut that flags most without passing a capacity."""
    return lowest(sweep, LinearForm.counting(tp=-1, fp=-1), Limits(capacity=capacity))


def best_fbeta(sweep: Sweep, beta: float, limits: Limits = NO_LIMITS) -> int | None:
    """F-beta is a ratio, so each round seeks the step that most exceeds the best so far."""
    if not len(sweep.positive):
        return None
    best, squared = 0.0, beta**2
    while True:
        shortfall = LinearForm.counting(tp=(best - 1) * (1 + squared), fn=best * squared, fp=best)
        totals = cheapest(sweep, shortfall, limits)
        if totals is None:
            return None
        reward = (1 + squared) * totals.tp
        score = float(reward / (reward + squared * totals.fn + totals.fp))
        if score <= best:
            return sweep.step_at(totals)
        best = score
