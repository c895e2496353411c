"""Limits without costs, and limits that cannot all be met."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from metrics_core.analysis.choose.limits import Limits, parts_of
from metrics_core.analysis.choose.search import cheapest, least, lowest
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.ranking.sweep import Sweep

FEWEST_FLAGGED = LinearForm.counting(tp=1, fp=1)
MOST_CAUGHT = LinearForm.counting(fn=1)
_STEP = 1e-10  # by which a share must improve to count as better


@dataclass(frozen=True)
class Clash:
    limits: dict[str, float]  # those that cannot hold together
    nearest: dict[str, float]  # for each limit, the nearest value that works, the others kept


def aim_of(limits: Limits) -> LinearForm:
    """With no costs: floors on what is ruled out are met with least work, others by catching most.

    With two actions and floors, the work is the cases between the cuts.
    """
    if limits.actions == 2 and limits.has_floors:
        return parts_of("capacity", 2, LinearForm())[0]
    pushed = any(limit.kind.opposes_misses for limit in limits.each)
    return FEWEST_FLAGGED if pushed else MOST_CAUGHT


def _lowered(limits: Limits, keys: Collection[str], by: float) -> Limits:
    return limits.changed(**{key: getattr(limits, key) - by for key in keys})


def _least_shortfall(sweep: Sweep, limits: Limits, keys: Collection[str]) -> float:
    """By how much some floors must all come down for a rule to meet them; infinite if none can.

    Shares are ratios, so each round seeks the rule that most exceeds the best so far.
    """
    floors = [limit for limit in limits.each if limit.key in keys]
    shortfall, found = math.inf, cheapest(sweep, MOST_CAUGHT, limits.without(keys))
    while found and (gap := max(f.value - float(f.reached(found)) for f in floors)) < shortfall:
        shortfall, tighter = gap, _lowered(limits, keys, gap - _STEP)
        found = least(sweep, [f.breach for f in tighter.each if f.key in keys], tighter)
    return shortfall


def as_near_as_can_be(sweep: Sweep, prices: LinearForm, limits: Limits) -> Ledger:
    """The cheapest allowed rule or, where the floors allow none, of those that come nearest."""
    if found := cheapest(sweep, prices, limits):
        return found
    floors = [limit.key for limit in limits.each if limit.is_floor]
    shortfall = _least_shortfall(sweep, limits, floors) if floors else math.inf
    return lowest(sweep, prices, _lowered(limits, floors, shortfall + _STEP / 100))


def clash(sweep: Sweep, limits: Limits) -> Clash | None:
    def possible(trial: Limits) -> bool:
        return cheapest(sweep, FEWEST_FLAGGED, trial) is not None

    if possible(limits):
        return None
    needed = limits
    for limit in limits.each:  # drop each limit that plays no part
        if not possible(without := needed.without([limit.key])):
            needed = without
    named = {limit.key: limit.value for limit in needed.each}
    # Keep the other limits if one change can do it, and otherwise at least mend this clash.
    for base in (limits, needed):
        options = {key: _nearest(sweep, base, key) for key in named}
        if nearest := {key: value for key, value in options.items() if value}:
            break
    return Clash(named, nearest)


def _nearest(sweep: Sweep, limits: Limits, key: str) -> float | None:
    limit = next(limit for limit in limits.each if limit.key == key)
    if limit.is_floor:
        return float(f"{max(0.0, limit.value - _least_shortfall(sweep, limits, [key])):.14g}")
    found = cheapest(sweep, limit.inside, limits.without([key]))
    return float(limit.reached(found)) if found else None
