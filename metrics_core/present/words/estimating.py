"""The questions and the outcome of “Help me estimate”."""

import math
from collections.abc import Sequence

from metrics_core.analysis.choose.estimate import Estimate, Trade
from metrics_core.formats import about, count, counted, listed, money, percent, price, share
from metrics_core.present.words import cost_lines
from metrics_core.scenario import Cost, Words


def either_or(trade: Trade, words: Words, actions: Sequence[str] = ()) -> str:
    def more(value: float, noun: str) -> str:
        way = "fewer" if value < 0 else "more"
        return counted(abs(value), *(f"{way} {form}" for form in words.forms(noun)))

    if actions:
        milder = trade.false_alarms - trade.stronger[0], trade.caught - trade.stronger[1]
        changes = [
            f"{action} {listed(cases)}"
            for action, counts in zip(actions, (milder, trade.stronger), strict=True)
            if (
                cases := [
                    more(n, noun)
                    for n, noun in zip(counts, ("negative", "positive"), strict=True)
                    if count(n) != "0"
                ]
            )
        ]
        return f"Would you {', and '.join(changes)}?"
    worth = f" worth {money(trade.amount_caught, words.unit)}" if trade.amount_caught else ""
    return (
        f"Would you {words.one('action')} {more(trade.false_alarms, 'negative')} to catch "
        f"{more(trade.caught, 'positive')}{worth}?"
    )


def _of(found: Estimate) -> str:
    if not isinstance(found.line, Cost) or found.field == "each":
        return ""
    return f" of “{found.line.column}”" if found.line.column else " of the amount"


def estimated(found: Estimate, words: Words, *, answered: bool = True) -> str:
    def shown(value: float) -> str:
        is_money = cost_lines.is_money(found.line, found.field)
        return about(value, words.unit) if is_money else percent(value)

    if not answered or (found.low, found.high) == (0, math.inf):
        return "With the other costs as they are, no value of this one changes the decision."
    if found.high == math.inf:
        reach = f"above {shown(found.low)}"
    elif found.low:
        reach = f"between {shown(found.low)} and {shown(found.high)}"
    else:
        reach = f"below {shown(found.high)}"
    return f"Your answers put “{cost_lines.title(found.line, words)}” {reach}{_of(found)}."


def suggested(found: Estimate, words: Words) -> str:
    if cost_lines.is_money(found.line, found.field):
        return price(found.suggestion, words.unit)
    return share(found.suggestion) + _of(found)
