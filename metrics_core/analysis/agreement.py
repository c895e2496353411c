"""Where people's costs differ, and the threshold that all of them can best live with."""

from collections.abc import Sequence
from dataclasses import dataclass

from metrics_core.analysis.limits import Limits
from metrics_core.analysis.prices import Prices
from metrics_core.analysis.search import cheapest, least
from metrics_core.analysis.sweep import Sweep
from metrics_core.scenario import Cost


@dataclass(frozen=True)
class Compromise:
    step: int
    own_steps: tuple[int, ...]  # each proposal's own best
    regrets: tuple[float, ...]  # shares of each one's own best cost, or money if `in_money`
    given_up: tuple[float, ...]  # always money
    in_money: bool


def compromise(
    sweep: Sweep, proposals: Sequence[Sequence[Cost]], limits: Limits
) -> Compromise | None:
    """The allowed step whose largest regret is least. None if the limits allow no step."""
    losses = [Prices.of(costs, gains_as_losses=True) for costs in proposals]
    own = [step for prices in losses if (step := cheapest(sweep, prices, limits)) is not None]
    if not own:
        return None
    lowest = [float(p.at(sweep.totals(step))) for p, step in zip(losses, own, strict=True)]
    in_money = min(lowest) <= 0  # a share of nothing has no meaning
    units = [1.0 if in_money else cost for cost in lowest]
    regrets = [
        prices.times(1 / unit, -cost / unit)
        for prices, cost, unit in zip(losses, lowest, units, strict=True)
    ]
    step = least(sweep, regrets, limits) or 0
    there = sweep.totals(step)
    extra = [max(0.0, float(p.at(there)) - cost) for p, cost in zip(losses, lowest, strict=True)]
    shares = (money / unit for money, unit in zip(extra, units, strict=True))
    return Compromise(step, tuple(own), tuple(shares), tuple(extra), in_money)


def driver(
    sweep: Sweep, proposals: Sequence[Sequence[Cost]], base: Sequence[Cost], limits: Limits
) -> Cost | None:
    """The cost line which, were it settled at its starting value, would leave least regret."""
    starting = {line.id: line for line in base}
    disputed = {
        line.id: line for costs in proposals for line in costs if line != starting.get(line.id)
    }

    def left_without(line: Cost) -> float:
        settled = [
            [c for c in costs if c.id != line.id] + [c for c in base if c.id == line.id]
            for costs in proposals
        ]
        found = compromise(sweep, settled, limits)
        return max(found.regrets) if found else 0.0

    return min(disputed.values(), key=left_without, default=None)
