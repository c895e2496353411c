"""How many cases a threshold will flag in a period, and how often that will be too many."""

import math
from dataclasses import dataclass
from statistics import NormalDist

from metrics_core.analysis.ranking.ledger import Cell, Ledger
from metrics_core.analysis.uncertainty.intervals import Interval, Part, Z, part_of


@dataclass(frozen=True)
class Workload:
    flagged: float
    interval: Interval  # holds 95 periods in 100
    chance_over_capacity: float | None
    periods: int | None = None  # how many real ones of the file that rests on
    periods_over: int | None = None


def workload(totals: Ledger, capacity: float | None, fixed_prevalence: bool = False) -> Workload:
    """Two things vary: the rate was measured on a sample, and the next period is another."""
    sweep = totals.sweep  # with two actions, the work is the first
    flagged = float(totals.total(Cell(1, True)) + totals.total(Cell(1, False)))
    rate = flagged / sweep.total
    variance = flagged * max(0.0, 1 - rate)
    for positive in (True, False):
        side, scale = sweep.side(positive), sweep.scale(positive)
        inside = part_of(side, *totals.span(1, positive))
        outside = Part(*(a - b for a, b in zip(part_of(side, 0, len(side)), inside, strict=True)))
        mean = inside.mass / side.total if fixed_prevalence else rate
        variance += scale**2 * (inside.squares * (1 - mean) ** 2 + outside.squares * mean**2)
    spread = math.sqrt(variance)
    chance = None
    if capacity is not None and spread > 1e-9:
        chance = 1 - NormalDist(flagged, spread).cdf(math.floor(capacity) + 0.5)
    elif capacity is not None:
        chance = float(flagged > capacity)
    interval = max(0.0, flagged - Z * spread), min(sweep.total, flagged + Z * spread)
    return Workload(flagged, interval, chance)
