"""What if the costs are wrong, and what costs would make a given threshold right."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from metrics_core.analysis.limits import Limits
from metrics_core.analysis.prices import Prices
from metrics_core.analysis.search import cheapest, run_around
from metrics_core.analysis.sweep import Sweep
from metrics_core.scenario import Cost

NEAR = 1.05  # "within 5% of the best"


@dataclass(frozen=True)
class CostRange:
    """How far one figure alone can move before the recommendation is 5% off the best."""

    line: Cost
    field: str  # "each" or "per_amount"
    low: float  # sizes, so a gain's range is positive too
    high: float  # infinite when no value is too high

    @property
    def value(self) -> float:
        return abs(getattr(self.line, self.field))


def near_best(sweep: Sweep, costs: Sequence[Cost], limits: Limits, best: int) -> tuple[int, int]:
    """The first and last step of the run around the best that costs at most 5% more."""
    losses = Prices.of(costs, gains_as_losses=True)
    lowest = float(losses.at(sweep.totals(best)))
    return run_around(sweep, best, losses.times(1, -lowest - abs(lowest) * (NEAR - 1)), limits)


def cost_ranges(sweep: Sweep, costs: Sequence[Cost], limits: Limits, best: int) -> list[CostRange]:
    ranges = []
    for line in costs:
        for field, other in (("each", "per_amount"), ("per_amount", "each")):
            if size := abs(getattr(line, field)):
                moving = Cost(line.on, **{field: getattr(line, field)})
                rest = [c for c in costs if c is not line]
                rest.append(Cost(line.on, **{other: getattr(line, other)}))
                low, high = (
                    _furthest(sweep, moving, rest, limits, best, start) for start in (0.0, 1e9)
                )
                ranges.append(
                    CostRange(line, field, low * size, high * size if high < 1e9 else math.inf)
                )
    return ranges


def _furthest(
    sweep: Sweep, moving: Cost, rest: list[Cost], limits: Limits, best: int, factor: float
) -> float:
    """Walk a multiplier from far out towards 1, until the recommendation is near enough the best.

    Each round finds the rival that wins at this multiplier, and solves for where it stops
    winning by 5%. That reaches the exact end in a few rounds.
    """
    part, others = (Prices.of(lines, gains_as_losses=True) for lines in ([moving], rest))
    ours = sweep.totals(best)
    for _ in range(100):
        prices = Prices(
            {cell: others.each[cell] + factor * part.each[cell] for cell in part.each},
            {cell: others.per_amount[cell] + factor * part.per_amount[cell] for cell in part.each},
        )
        rival = sweep.totals(cheapest(sweep, prices, limits))
        slope, offset = (float(p.at(ours) - NEAR * p.at(rival)) for p in (part, others))
        if slope * factor + offset <= 1e4 * prices.noise(ours) or not slope:
            break
        crossing = -offset / slope
        if not min(factor, 1) <= crossing <= max(factor, 1):  # only with refunds among the amounts
            return 1.0
        factor = crossing
    return factor


def implied_ratio(sweep: Sweep, step: int) -> tuple[float, float] | None:
    """The costs of a miss, counted in false alarms, for which a step is as good as any near it.

    These are the slopes of the ROC curve's convex hull on either side of the step. A step that
    lies under the hull gets the one slope that passes over it.
    """
    if not sweep.has_both_classes:
        return None
    last = len(sweep) - 1
    low = 0.0 if step == 0 else _hull_slope(sweep, step - 0.5)
    high = math.inf if step == last else _hull_slope(sweep, step + 0.5)
    return low, high


def _hull_slope(sweep: Sweep, position: float) -> float:
    left, right = 0, len(sweep) - 1
    while True:
        ends = sweep.totals([left, right])
        caught, alarms = float(ends.tp[1] - ends.tp[0]), float(ends.fp[1] - ends.fp[0])
        prices = Prices({"fn": alarms, "fp": caught})
        vertex = cheapest(sweep, prices) or 0
        if not left < vertex < right:
            return alarms / caught if caught else math.inf
        left, right = (vertex, right) if vertex < position else (left, vertex)


def with_more_capacity(
    sweep: Sweep, prices: Prices, limits: Limits, best: int
) -> list[tuple[float, float]]:
    """(extra capacity, what it would save) for a few round additions, while they still help."""
    if limits.capacity is None:
        return []
    cost = float(prices.at(sweep.totals(best)))
    extras = sorted(
        {max(1.0, float(f"{limits.capacity * share:.1g}")) for share in (0.25, 0.5, 1, 2)}
    )
    found: list[tuple[float, float]] = []
    for extra in extras:
        step = cheapest(sweep, prices, replace(limits, capacity=limits.capacity + extra))
        saving = cost - float(prices.at(sweep.totals(step)))
        if saving > (found[-1][1] if found else 0):
            found.append((extra, saving))
    return found
