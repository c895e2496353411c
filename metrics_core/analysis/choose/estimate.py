"""Finding what a figure is worth to someone from their choices between real rules."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from metrics_core.analysis.choose.limits import Limits
from metrics_core.analysis.choose.search import lowest
from metrics_core.analysis.choose.sensitivity import along, ceiling_of
from metrics_core.analysis.ranking.ledger import Cell, Ledger
from metrics_core.analysis.ranking.sweep import Sweep
from metrics_core.scenario import Assumption, Cost, Scenario
from metrics_core.scenario.scenario import Figure

QUESTIONS = 5
_LARGEST = 1e14


@dataclass(frozen=True)
class Trade:
    """What acting on more cases would change, and the figure at which that breaks even."""

    false_alarms: float
    caught: float
    amount_caught: float | None
    break_even: float
    yes_means_higher: bool
    stronger: tuple[float, float] = (0.0, 0.0)  # more negatives and positives for a second action
    amount_stopped: float | None = None  # of the further negatives that get the strongest action


@dataclass(frozen=True)
class Estimate:
    line: Cost | Assumption
    field: str  # the figure being estimated: "each", "per_amount" or an assumption's "value"
    low: float
    high: float
    next_trade: Trade | None
    sign: float = 1.0

    @property
    def suggestion(self) -> float:
        """A round size within the bounds."""
        if self.high == math.inf:
            middle = self.low * 2 or abs(getattr(self.line, self.field))
        else:
            middle = math.sqrt(self.low * self.high) or self.high / 2
        rounded = (float(f"{middle:.{digits}g}") for digits in range(2, 18))
        return min(_LARGEST, next((v for v in rounded if self.low <= v <= self.high), middle))

    def filled_into(self, scenario: Scenario) -> Scenario:
        return scenario.with_figure((self.line, self.field), self.sign * self.suggestion)


def _trade(fewer: Ledger, more: Ledger, break_even: float, yes_means_higher: bool) -> Trade:
    def added(cell: Cell) -> float:
        return float(more.total(cell) - fewer.total(cell))

    has_amounts = more.sweep.has_amounts
    amounts = more.amount("tp") - fewer.amount("tp") if has_amounts else None
    return Trade(
        float(more.fp - fewer.fp),
        float(more.tp - fewer.tp),
        None if amounts is None else float(amounts),
        break_even,
        yes_means_higher,
        (added(Cell(2, False)), added(Cell(2, True))),
        float(more.rule_in.amount("fp") - fewer.rule_in.amount("fp")) if has_amounts else None,
    )


def estimate(sweep: Sweep, scenario: Scenario, figure: Figure, answers: Sequence[bool]) -> Estimate:
    """Replay the answers so far (True: "yes, act on more"), with the other figures held fixed."""
    holder, value = figure[0], getattr(*figure)
    whole = holder.each or holder.per_amount if isinstance(holder, Cost) else value
    sign, top = math.copysign(1.0, value or whole), ceiling_of(scenario, figure)
    start = min(top / 2, abs(value) or max((abs(c.each) for c in scenario.costs), default=0) or 1.0)
    others, part = along(scenario, figure, sign)
    unlimited = Limits(actions=2 if scenario.has_two_actions else 1)

    def trade_within(low: float, high: float) -> Trade | None:
        if low and high < math.inf:
            probe = math.sqrt(low * high)
        else:
            probe = low * 4 if low else start if high == top else high / 4
        # Two rules that are each cheapest, a little under and over the probe.
        for reach in (1.3, 2, 4, 16, 256, 1e6):
            sizes = max(probe / reach, low * 1.01), min(probe * reach, high / 1.01, _LARGEST)
            both = [lowest(sweep, others + part * size, unlimited) for size in sizes]
            fewer, more = sorted(both, key=lambda at: (at.flagged, at.rule_in.flagged))
            fixed, slope = (float(p.at(more) - p.at(fewer)) for p in (others, part))
            if slope and low < -fixed / slope < high:
                return _trade(fewer, more, -fixed / slope, slope < 0)
        return None

    low, high = 0.0, top
    trade = trade_within(low, high)
    for asked, yes in enumerate(answers, 1):
        if trade is None:
            break
        low, high = (
            (trade.break_even, high) if yes == trade.yes_means_higher else (low, trade.break_even)
        )
        trade = trade_within(low, high) if asked < QUESTIONS else None
    return Estimate(*figure, low, high, trade, sign)
