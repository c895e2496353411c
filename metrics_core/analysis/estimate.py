"""Finding what a cost line is worth to someone from their choices between real thresholds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from metrics_core.analysis.prices import Prices
from metrics_core.analysis.search import cheapest
from metrics_core.analysis.sweep import Sweep
from metrics_core.scenario import Cost

QUESTIONS = 5


@dataclass(frozen=True)
class Trade:
    """What flagging more would change, and the line's value at which that breaks even."""

    false_alarms: float
    caught: float
    amount_caught: float | None
    break_even: float
    yes_means_higher: bool


@dataclass(frozen=True)
class Estimate:
    line: Cost
    field: str  # the figure being estimated: "each" or "per_amount"
    low: float
    high: float
    next_trade: Trade | None

    @property
    def suggestion(self) -> float:
        """A round figure within the bounds."""
        if self.low and self.high < math.inf:
            middle = math.sqrt(self.low * self.high)
        else:
            middle = self.low * 2 if self.low else self.high / 2
        rounded = (float(f"{middle:.{digits}g}") for digits in range(2, 18))
        return next(value for value in rounded if self.low <= value <= self.high)

    @property
    def filled_in(self) -> Cost:
        return _with(self.line, self.field, self.suggestion)


def _with(line: Cost, field: str, size: float) -> Cost:
    signed = math.copysign(min(size, 1e14), getattr(line, field) or line.each or line.per_amount)
    return replace(line, each=signed) if field == "each" else replace(line, per_amount=signed)


def estimate(
    sweep: Sweep, costs: Sequence[Cost], line: Cost, field: str, answers: Sequence[bool]
) -> Estimate:
    """Replay the answers so far (True: "yes, flag more"), with the other lines held fixed."""
    others = [other for other in costs if other.id != line.id]
    start = abs(getattr(line, field)) or max((abs(c.each) for c in others), default=0) or 1.0

    def prices(size: float) -> Prices:
        return Prices.of([*others, _with(line, field, size)])

    def trade_within(low: float, high: float) -> Trade | None:
        if low and high < math.inf:
            probe = math.sqrt(low * high)
        else:
            probe = low * 4 if low else start if high == math.inf else high / 4
        # Two thresholds that are each cheapest, a little under and over the probe.
        for reach in (1.3, 2, 4, 16, 256, 1e6):
            sizes = max(probe / reach, low * 1.01), min(probe * reach, high / 1.01)
            steps = [cheapest(sweep, prices(size)) or 0 for size in sizes]
            both = sweep.totals(sorted(steps))
            fixed, at_one = (float(p.at(both)[1] - p.at(both)[0]) for p in (prices(0), prices(1)))
            if steps[0] != steps[1] and at_one != fixed and low < fixed / (fixed - at_one) < high:
                amounts = both.amount("tp") if sweep.has_amounts else None
                return Trade(
                    float(both.fp[1] - both.fp[0]),
                    float(both.tp[1] - both.tp[0]),
                    None if amounts is None else float(amounts[1] - amounts[0]),
                    fixed / (fixed - at_one),
                    at_one < fixed,
                )
        return None

    low, high = 0.0, math.inf
    trade = trade_within(low, high)
    for asked, yes in enumerate(answers, 1):
        if trade is None:
            break
        low, high = (
            (trade.break_even, high) if yes == trade.yes_means_higher else (low, trade.break_even)
        )
        trade = trade_within(low, high) if asked < QUESTIONS else None
    return Estimate(line, field, low, high, trade)
