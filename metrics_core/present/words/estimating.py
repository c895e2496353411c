"""The questions and the outcome of “Help me estimate”."""

import math
from collections.abc import Sequence
from dataclasses import replace

from metrics_core.analysis.choose.estimate import Estimate, Trade
from metrics_core.analysis.choose.prices import prices_of
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import about, count, counted, listed, money, percent, price, share
from metrics_core.present.words import cost_lines
from metrics_core.scenario import Cost, Scenario, Words
from metrics_core.scenario.proposal import parts

_FAR = 10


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
        return f"Would you {', and '.join(changes)}?{_stakes(trade, words, actions[1])}"
    worth = f" worth {money(trade.amount_caught, words.unit)}" if trade.amount_caught else ""
    return (
        f"Would you {words.verb} {more(trade.false_alarms, 'negative')} to catch "
        f"{more(trade.caught, 'positive')}{worth}?"
    )


def _stakes(trade: Trade, words: Words, stronger: str) -> str:
    """With two actions: the same change in amounts."""

    def more(amount: float) -> str:
        return f"{money(abs(amount), words.unit)} {'less' if amount < 0 else 'more'}"

    said = []
    if trade.amount_caught:
        said.append(f"catch {more(trade.amount_caught)} from {words.many('positive')}")
    if trade.amount_stopped:
        said.append(f"{stronger} {more(trade.amount_stopped)} from {words.many('negative')}")
    return f" In amounts, you would {listed(said)}." if said else ""


def in_money(found: Estimate, report: BinaryReport) -> str:
    """A share means little by itself, so this gives what it makes each mistake cost."""
    if cost_lines.is_money(found.line, found.field):
        return ""
    before, after = report.prices or LinearForm(), prices_of(found.filled_into(report.scenario))
    words, said = report.words, []
    for positive, strongest in ((True, 1), (False, report.limits.actions)):
        if after.change(positive, 0, strongest) != before.change(positive, 0, strongest):
            side = report.sweep.side(positive)
            rates = after.change(positive, 0, strongest)
            each = sum(rate * side.upto(m, len(side)) for m, rate in rates.items()) / side.total
            mistake = f"a missed {words.one('positive')}" if positive else "a false alarm"
            said.append(f"{mistake} cost about {about(-each if positive else each, words.unit)}")
    return f"On average, that makes {listed(said)}." if said else ""


def caution(found: Estimate, analysts: Scenario, words: Words) -> str:
    """For an estimate that is probably not what its author believes."""
    again = "Check that you mean it, or start again."
    given = next((part for part in parts(analysts) if part.id == found.line.id), None)
    usual = abs(getattr(given, found.field)) if given else 0.0
    if usual and not usual / _FAR <= found.suggestion <= usual * _FAR:
        way = f"more than {_FAR} times" if found.suggestion > usual else f"under 1/{_FAR} of"
        theirs = suggested(replace(found, low=usual, high=usual), words)
        return f"That is {way} the analyst's figure of {theirs}. {again}"
    if found.high == math.inf or not found.low:
        return f"Your answers all went one way, so this is only a rough guess. {again}"
    if found.field == "per_amount" and found.suggestion > max(2, usual):
        return f"That is more than twice the whole amount. {again}"
    return ""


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
