"""Limits without costs, and limits that cannot all be met."""

from dataclasses import asdict, dataclass, replace

from metrics_core.analysis.limits import Limits
from metrics_core.analysis.prices import Prices
from metrics_core.analysis.search import cheapest
from metrics_core.analysis.sweep import Sweep

FEWEST_FLAGGED = Prices({"tp": 1, "fp": 1})
MOST_CAUGHT = Prices({"fn": 1})


@dataclass(frozen=True)
class Conflict:
    limits: dict[str, float]  # those that cannot hold together
    nearest: dict[str, float]  # for each limit, the nearest value that works, the others kept


def aim_of(limits: Limits) -> Prices:
    """With no costs, a recall target is met with least work; other limits by catching most."""
    return FEWEST_FLAGGED if limits.min_recall else MOST_CAUGHT


def conflict(sweep: Sweep, limits: Limits) -> Conflict | None:
    def possible(trial: Limits) -> bool:
        return cheapest(sweep, FEWEST_FLAGGED, trial) is not None

    if possible(limits):
        return None
    clash = limits
    for name in asdict(limits):  # drop each limit that plays no part
        if not possible(without := replace(clash, **{name: None})):
            clash = without
    named = {name: value for name, value in asdict(clash).items() if value is not None}
    # Keep the other limits if one change can do it, and otherwise at least mend this clash.
    for base in (limits, clash):
        options = {name: _nearest(sweep, replace(base, **{name: None}), name) for name in named}
        if nearest := {name: value for name, value in options.items() if value}:
            break
    return Conflict(named, nearest)


def _nearest(sweep: Sweep, others: Limits, name: str) -> float | None:
    if not len(sweep.positive):
        return None
    step = cheapest(sweep, FEWEST_FLAGGED if name == "capacity" else MOST_CAUGHT, others)
    if step is None:
        return None
    totals = sweep.totals(step)
    if name == "capacity":
        return float(totals.flagged)
    if name == "min_recall":
        return float(totals.tp / sweep.positives)
    precision = 0.0
    while totals.tp and (higher := float(totals.tp / totals.flagged)) > precision:
        precision = higher
        shortfall = Prices({"tp": precision - 1, "fp": precision})
        totals = sweep.totals(cheapest(sweep, shortfall, replace(others, min_precision=precision)))
    return precision
