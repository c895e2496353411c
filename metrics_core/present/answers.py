"""Answers to the questions that follow a recommendation. Each is empty where it does not apply."""

import math

from metrics_core import formats
from metrics_core.analysis.expected import FEWEST_CASES, Expected
from metrics_core.analysis.intervals import Interval
from metrics_core.analysis.per_case import GainRule
from metrics_core.analysis.point import Point
from metrics_core.analysis.sensitivity import CostRange
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import about, count, counted, money, percent, plain
from metrics_core.present import cost_lines
from metrics_core.present.tables import within_limits
from metrics_core.scenario import Words


def expected_saving(report: BinaryReport) -> str:
    """The figure to promise. It takes a while on a large file."""
    return promise(report, report.expected) if report.best and report.scenario.is_priced else ""


def promise(report: BinaryReport, result: Expected | None) -> str:
    sweep, words = report.sweep, report.words
    fewest, noun = min((sweep.negative.cases, "negative"), (sweep.positive.cases, "positive"))
    evidence = counted(fewest, *words.forms(noun))
    if result is None:
        return (
            f"With {evidence} in the file, nothing can be said of new {words.many('case')}: "
            f"that takes at least {FEWEST_CASES}."
        )
    scope = report.scope
    if scope == "on this file":
        scope = f"per {count(sweep.total)} {words.many('case')}"
    low, high = result.saving_interval or result.cost_interval

    def shown(value: float) -> str:
        return about(value, words.unit, (low, high))

    span = f"{shown(low)} to {shown(high)}"
    if result.saving is None:
        centre = f"a cost of about {shown(result.cost)}"
    elif low == high == 0:
        return f"On new {words.many('case')}, expect no change from today."
    else:
        change = "a saving" if result.saving >= 0 else "an extra cost"
        centre = f"{change} of about {shown(abs(result.saving))}"
        if high < 0:
            span = f"{shown(-high)} to {shown(-low)} more"
        elif low < 0:
            span = f"from an extra cost of {shown(-low)} to a saving of {shown(high)}"
    if report.few_cases:
        return (
            f"With only {evidence}, there is no firm figure for new {words.many('case')}. "
            f"As a rough range: {span} {scope}."
        )
    return f"On new {words.many('case')}, expect {centre} {scope} (95% range: {span})."


def workload(report: BinaryReport) -> str:
    chosen = report.recommended
    if chosen is None or chosen.rule in ("none", "all"):
        return ""
    load, words = report.workload_at(chosen), report.words
    period = report.scenario.period or "period"
    if report.scenario.volume is None:
        period = f"batch of {counted(report.sweep.total, *words.forms('case'))}"
    low, high = (count(end) for end in load.interval)
    text = f"Expect {low} to {high} {words.many('action')} in {formats.a(period)}, 19 times in 20."
    if (chance := load.chance_over_capacity) is not None:
        often = (
            "less than 1% of the time"
            if chance < 0.01
            else f"about {percent(chance, 0)} of the time"
        )
        text += f" That passes the capacity of {count(report.limits.capacity)} {often}."
    return text


def floors(report: BinaryReport) -> str:
    """A minimum that is only just met on the file may not be met on new cases."""
    chosen, words = report.recommended, report.words
    if chosen is None:
        return ""
    shares = {
        "recall": f"the share of {words.many('positive')} caught",
        "precision": "the share of flags that are right",
    }
    doubts = [
        f"{share} could be anywhere from {percent(span[0])} to {percent(span[1])}, so it may fall "
        f"short of {percent(least, 1)}"
        for key, share in shares.items()
        if (least := getattr(report.limits, f"min_{key}"))
        and (span := report.intervals(chosen)[key])
        and span[0] < least
    ]
    return f"On new {words.many('case')}, {'; '.join(doubts)}." if doubts else ""


def near_best(report: BinaryReport) -> str:
    if not report.near_best:
        return ""
    (low, high), (fewest, most) = report.near_best, report.near_best_points
    if low == high:
        return "No neighbouring threshold is within 5% of the best cost."
    return (
        f"Any threshold from {plain(low)} to {plain(high)} costs within 5% of the best "
        f"({count(fewest.flagged)} to {count(most.flagged)} {report.words.many('action')})."
    )


def at_capacity(report: BinaryReport) -> str:
    top, words = report.at_capacity, report.words
    if top is None:
        return ""
    if not top.flagged:
        return "Nothing fits the capacity: even the top score is shared by more cases than that."
    text = (
        f"Of the top {counted(top.flagged, *words.forms('case'))}, {count(top.tp)} are "
        f"{words.many('positive')} ({percent(top.precision)}). That is {percent(top.recall)} of "
        f"all {words.many('positive')}"
    )
    if top.amount_caught is not None:
        stake = money(report.flag_everything.amount_caught, words.unit)
        text += f", and {money(top.amount_caught, words.unit)} of the {stake} at stake"
    return text + "."


def more_capacity(report: BinaryReport) -> str:
    if report.limits.capacity is None or report.best is None:
        return ""
    words = report.words
    if not report.more_capacity:
        return "Up to three times the capacity would save nothing more."
    (extra, saving), *others = report.more_capacity
    text = (
        f"The team is the limit: {count(extra)} more {words.forms('action')[extra != 1]} would "
        f"save about {about(saving, words.unit)} more"
    )
    further = [f"{count(n)} more about {about(gain, words.unit)}" for n, gain in others]
    return ", ".join([text, *further]) + "."


def figure_name(span: CostRange, words: Words) -> str:
    return cost_lines.figure_title(span.line, span.field, words)


def figure_value(span: CostRange, value: float, words: Words) -> str:
    return money(value, words.unit) if span.field == "each" else percent(value)


def cost_range(span: CostRange, words: Words) -> str:
    low, high, now = (
        figure_value(span, value, words) if value < math.inf else ""
        for value in (span.low, span.high, span.value)
    )
    reach = (
        f"anything from {low} to {high}" if high else f"{low} or more" if span.low else "anything"
    )
    verb = "gain" if getattr(span.line, span.field) < 0 else "cost"
    return f"“{figure_name(span, words)}” can {verb} {reach} (now {now})."


def most_sensitive(report: BinaryReport) -> str:
    def room(span: CostRange) -> float:
        return min(span.high / span.value, span.value / span.low if span.low else math.inf)

    tightest = min(report.cost_ranges, key=room, default=None)
    if tightest is None:
        return ""
    if room(tightest) > 3:
        return "None of the costs is worth arguing about: being three times off barely matters."
    return f"The cost most worth checking is “{figure_name(tightest, report.words)}”."


def _alarms(ratio: Interval) -> str:
    low, high = (plain(float(f"{end:.2g}")) if end < math.inf else "" for end in ratio)
    if not high:
        return f"{low} false alarms or more" if low else "any number of false alarms"
    if ratio[0] == 0:
        return f"{high} false alarms or fewer"
    return f"about {low} false alarms" if low == high else f"{low} to {high} false alarms"


def implied_costs(report: BinaryReport) -> list[str]:
    """The reverse reading: what today's threshold, and the best F-beta, silently assume."""
    beta, lines = report.scenario.beta, []
    named: list[tuple[str, Point | None]] = [("Today's rule", report.current)]
    if report.has_score:
        named.append((f"The best F{plain(beta)}{within_limits(report)}", report.best_fbeta(beta)))
    for name, point in named:
        if point and (ratio := report.implied_ratio(point)):
            lines.append(f"{name} acts as if one miss cost as much as {_alarms(ratio)}.")
    if report.prices and (ours := report.prices.mistake_ratio(report.sweep)):
        lines.append(f"By your costs, an average miss is worth {_alarms((ours, ours))}.")
    return lines


def _linear(each: float, rate: float) -> str:
    each, rate = float(f"{each:.12g}"), float(f"{rate:.12g}")
    if not rate:
        return plain(each)
    amount = "amount" if rate == 1 else f"{plain(rate)} × amount"
    return f"({amount} {'+' if each > 0 else '−'} {plain(abs(each))})" if each else amount


def gain_formula(rule: GainRule) -> list[str]:
    """The per-case rule as steps that a person can implement."""
    score = "(1 − score)" if rule.complement else "score"
    steps = [f"p = {score}"]
    if rule.odds != 1:
        steps = [f"k = {plain(rule.odds)}", f"p = k × {score} ÷ (k × {score} + 1 − {score})"]
    stake = _linear(rule.benefit + rule.harm, rule.benefit_rate + rule.harm_rate)
    steps.append(f"gain = p × {stake} − {_linear(rule.harm, rule.harm_rate)}")
    if rule.min_gain is None:
        return [*steps, "flag nothing"]
    return [*steps, f"flag when gain ≥ {plain(max(0.0, rule.min_gain))}"]


def per_case(report: BinaryReport) -> str:
    """How the per-case rule compares with the best threshold. It takes a while on a large file."""
    rule, best, words = report.per_case, report.best, report.words
    if rule is None or best is None:
        return ""
    figures = (
        f"{counted(rule.point.flagged, *words.forms('action'))} and a cost of "
        f"{money(rule.point.cost, words.unit)}, against {count(best.flagged)} and "
        f"{money(best.cost, words.unit)} for the best threshold"
    )
    if report.per_case_wins:
        gain = about((best.cost or 0) - (rule.point.cost or 0), words.unit)
        text = f"Weighing each {words.one('case')}'s amount would save about {gain} more "
        text += f"{report.scope}: {figures}."
    else:
        verdict = "is not clearly better" if rule.meets_limits else "does not meet the limits"
        text = f"Weighing each {words.one('case')}'s amount {verdict}: {figures}."
    if report.predictions.count is not None:
        text += " Counted rows hold only mean amounts, so single cases could do much better."
    if report.calibration and report.calibration.is_off:
        text += " Take care: this rule trusts the probabilities, and they are clearly off."
    return text
