"""How many cases a threshold will flag in a period, and how often that will be too many."""

import math
from dataclasses import dataclass
from statistics import NormalDist

from metrics_core.analysis.intervals import Interval, Z, part_of
from metrics_core.analysis.totals import Totals


@dataclass(frozen=True)
class Workload:
    flagged: float
    interval: Interval  # holds 95 periods in 100
    chance_over_capacity: float | None


def workload(totals: Totals, capacity: float | None, fixed_prevalence: bool = False) -> Workload:
    """Two things vary: the rate was measured on a sample, and the next period is another."""
    sweep, flagged = totals.sweep, float(totals.flagged)
    rate = flagged / sweep.total
    variance = flagged * max(0.0, 1 - rate)
    for side, rows, scale in zip(
        (sweep.positive, sweep.negative),
        (totals.positive_rows, totals.negative_rows),
        sweep.scales,
        strict=True,
    ):
        inside, outside = part_of(side, 0, rows), part_of(side, rows, len(side))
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
