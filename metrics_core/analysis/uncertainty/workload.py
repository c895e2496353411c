"""How many cases a rule will flag in a period, and how often that will be too many."""

import math
from dataclasses import dataclass
from statistics import NormalDist

from metrics_core.analysis.ranking.ledger import Cell, Ledger
from metrics_core.analysis.uncertainty.from_sweep import counted
from metrics_core.analysis.uncertainty.intervals import share_of
from metrics_core.analysis.uncertainty.variance import Interval, Z, variance_by_class


@dataclass(frozen=True)
class Workload:
    flagged: float
    interval: Interval  # a 95% prediction interval for one period
    chance_over_capacity: float | None
    periods: int | None = None  # how many real ones of the file that rests on
    periods_over: int | None = None


def workload(ledger: Ledger, capacity: float | None, fixed_prevalence: bool = False) -> Workload:
    """Two things vary: the rate was measured on a sample, and the next period is another sample.

    With two actions, the work is the first.
    """
    sweep, classes = ledger.sweep, []
    for positive in (True, False):
        side, (start, stop) = sweep.side(positive), ledger.span(1, positive)
        outside = counted(side, 0, start) + counted(side, stop, len(side))
        share = share_of(counted(side, start, stop), outside)
        classes.append(share.reweighted(sweep.scale(positive)))
    measured = variance_by_class(classes, fixed_prevalence, ddof=0)
    flagged = float(ledger.total(Cell(1, True)) + ledger.total(Cell(1, False)))
    next_period = flagged * max(0.0, 1 - flagged / sweep.total)
    error = math.sqrt((measured.plain + next_period) * measured.effect.inflation)
    chance = None
    if capacity is not None and error > 1e-9:
        chance = 1 - NormalDist(flagged, error).cdf(math.floor(capacity) + 0.5)
    elif capacity is not None:
        chance = float(flagged > capacity)
    interval = max(0.0, flagged - Z * error), min(sweep.total, flagged + Z * error)
    return Workload(flagged, interval, chance)
