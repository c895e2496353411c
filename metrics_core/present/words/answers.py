"""Answers to the questions that follow a recommendation. Each is empty where it does not apply."""

import math
from functools import partial

from metrics_core import formats
from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.choose.prices import has_gains, losses_of, mistake_ratio
from metrics_core.analysis.choose.sensitivity import NEAR, CostRange
from metrics_core.analysis.uncertainty.variance import Interval
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import about, count, counted, money, percent, plain
from metrics_core.present.words import cost_lines, dependence, verdict
from metrics_core.present.words.promises import promise
from metrics_core.present.words.tables import within_limits
from metrics_core.scenario import Words, limit_words


def expected_saving(report: BinaryReport) -> str:
    """The figure to promise. It takes a while on a large file."""
    if not (report.recommended and report.scenario.is_priced):
        return ""
    found = report.expected
    return promise(report, found) + (report.baseline.reminder if found else "")


def caveat(report: BinaryReport) -> str:
    """What qualifies the headline's money, beyond its range."""
    if not (report.recommended and report.scenario.is_priced):
        return ""
    return dependence.caveat(report) if report.expected else promise(report, None)


def workload(report: BinaryReport) -> str:
    chosen = report.recommended
    if chosen is None or not 0 < chosen.flagged < report.sweep.total:
        return ""
    load, words = report.uncertainty.workload_at(chosen), report.words
    period = report.scenario.period or "period"
    if report.scenario.volume is None:
        period = f"batch of {counted(report.sweep.total, *words.forms('case'))}"
    ends = formats.span(load.interval, count)
    text = f"Expect {ends} {words.many('action')} in {formats.a(period)}, 19 times in 20."
    if load.periods and load.periods_over is not None:
        text += (
            f" It passed the capacity of {count(report.limits.capacity)} in {load.periods_over} "
        )
        text += f"of the file's {load.periods} {period}s."
    elif (chance := load.chance_over_capacity) is not None:
        often = (
            "less than 1% of the time"
            if chance < 0.01
            else f"about {percent(chance, 0)} of the time"
        )
        text += f" That exceeds the capacity of {count(report.limits.capacity)} {often}."
    return text


def _beside(limit: float, share: float) -> str:
    """A share, with the places that tell it from a limit."""
    texts = ((percent(share, n), percent(limit, n)) for n in (None, 1, 2, 3))
    return next((own for own, other in texts if own != other), percent(share))


def floors(report: BinaryReport) -> str:
    """What being sure of the floors costs or, where they are not sure, how far they may fall."""
    chosen, words = report.recommended, report.words
    if chosen is None or not report.scenario.has_floors:
        return ""
    if report.scenario.sure:
        return _price_of_being_sure(report)
    doubts = []
    for limit in report.limits.each:
        least = float(report.limits.sure_of(limit.key, chosen.totals)) if limit.is_floor else 1.0
        if limit.is_floor and least < limit.value:
            terms = report.scenario, words, report.scope
            if limit_words.wording(limit.key, *terms).rest:
                reach = f"as high as {_beside(1 - limit.value, 1 - least)}"
            else:
                reach = f"as low as {_beside(limit.value, least)}"
            clause = limit_words.clause(limit.key, limit.value, *terms)
            doubts.append(f"“{clause}” may fall short: it could be {reach}")
    if not doubts:
        return ""
    said = f"On new {words.many('case')}, {'; '.join(doubts)}. {_price_of_being_sure(report)}"
    return said.strip()


def _price_of_being_sure(report: BinaryReport) -> str:
    sure, plain_cuts = report.choice.cuts_if(sure=True), report.choice.cuts_if(sure=False)
    if not (sure and plain_cuts and report.recommended and report.choice.kind.follows_score):
        return ""
    if sure.is_same(plain_cuts):
        return ""
    words = report.words
    extra = (sure.cost or 0) - (plain_cuts.cost or 0)
    price = f"costs about {about(extra, words.unit)} more" if extra > 0 else "changes the rule"
    return (
        f"Being 95% sure {price}: {verdict.acts(sure, words)} (at {sure.policy.label}), where on "
        f"this file alone it is enough to {verdict.acts(plain_cuts, words)} "
        f"(at {plain_cuts.policy.label})."
    )


def _margin(report: BinaryReport) -> str:
    """With gains, "5% of the best" is not 5% of the total shown, so it is said in money."""
    if report.recommended is None or not has_gains(report.scenario):
        return ""
    losses = float(losses_of(report.scenario).at(report.recommended.totals))
    return money((NEAR - 1) * losses, report.words.unit)


def range_limits(report: BinaryReport) -> list[str]:
    """What else must be known to read the cost ranges."""
    said = []
    if margin := _margin(report):
        said.append(
            f"The 5% is not of the profit, but of the costs and missed gains together: {margin} "
            "at the present figures."
        )
    if report.limits.budget is not None:
        said.append("A range also ends where the rule would exceed the budget.")
    return said


def near_best(report: BinaryReport) -> str:
    if not (
        report.sensitivity.near_best and report.recommended and report.choice.kind.follows_score
    ):
        return ""
    (low, high), (fewest, most) = (
        sorted(map(report.score.shown, report.sensitivity.near_best)),
        report.sensitivity.near_best_points,
    )
    margin = _margin(report)
    if low == high:
        best = f"{margin} of the best" if margin else "5% of the best cost"
        return f"No neighbouring threshold is within {best}."
    near = f"comes within {margin}" if margin else "costs within 5%"
    return (
        f"Any threshold from {plain(low)} to {plain(high)} {near} of the best "
        f"({formats.span((fewest.flagged, most.flagged), count)} {report.words.many('action')})."
    )


def at_capacity(report: BinaryReport) -> str:
    top, words = report.choice.at_capacity, report.words
    if top is None or report.actions:
        return ""
    if not top.flagged:
        return "Nothing fits the capacity: even the top score is shared by more cases than that."
    text = (
        f"Of the top {counted(top.flagged, *words.forms('case'))}, {count(top.tp)} are "
        f"{words.many('positive')} ({percent(top.precision)}). That is {percent(top.recall)} of "
        f"all {words.many('positive')}"
    )
    if top.amount_caught is not None:
        stake = money(report.problem.flag_everything.amount_caught, words.unit)
        text += f", and {money(top.amount_caught, words.unit)} of the {stake} at stake"
    return text + "."


def more_capacity(report: BinaryReport) -> str:
    if report.limits.capacity is None or report.best is None:
        return ""
    words = report.words
    if not report.sensitivity.more_capacity:
        return "Up to three times the capacity would save nothing more."
    (extra, saving), *others = report.sensitivity.more_capacity
    text = (
        f"The team is the limit: {count(extra)} more {words.forms('action')[extra != 1]} would "
        f"save about {about(saving, words.unit)} more"
    )
    further = [f"{count(n)} more about {about(gain, words.unit)}" for n, gain in others]
    return ", ".join([text, *further]) + "."


def more_budget(report: BinaryReport) -> str:
    if report.limits.budget is None or report.best is None:
        return ""
    unit = report.words.unit
    more = [
        f"{money(extra, unit)} more would bring about {about(gain, unit)}"
        for extra, gain in report.sensitivity.with_more("budget")
    ]
    return (
        f"The budget is the limit: {', '.join(more)}."
        if more
        else "A larger budget would not help."
    )


def figure_name(span: CostRange, words: Words) -> str:
    return cost_lines.figure_title(span.line, span.field, words)


def figure_value(span: CostRange, value: float, words: Words) -> str:
    return (
        money(value, words.unit) if cost_lines.is_money(span.line, span.field) else percent(value)
    )


def cost_range(span: CostRange, words: Words) -> str:
    write = partial(figure_value, span, words=words)
    now, reach = write(span.value), f"{write(span.low)} or more" if span.low else "anything"
    if span.high < math.inf:
        reach = formats.span((span.low, span.high), write, "anything from {} to {}")
        reach = reach if reach.startswith("anything") else f"only {reach}"
    verb = (
        "be" if span.field == "value" else "gain" if getattr(span.line, span.field) < 0 else "cost"
    )
    return f"“{figure_name(span, words)}” can {verb} {reach} (now {now})."


def most_sensitive(report: BinaryReport) -> str:
    def room(span: CostRange) -> float:
        return min(
            span.high / (span.value or 1e-300), span.value / span.low if span.low else math.inf
        )

    tightest = min(report.sensitivity.cost_ranges, key=room, default=None)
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
    named: list[tuple[str, Point | None]] = [
        (formats.capital(report.baseline.rule), report.current)
    ]
    if report.has_score:
        named.append(
            (f"The best F{plain(beta)}{within_limits(report)}", report.choice.best_fbeta(beta))
        )
    for name, point in named:
        if point and point.flagged and (ratio := report.sensitivity.implied_ratio(point)):
            lines.append(f"{name} acts as if one miss cost as much as {_alarms(ratio)}.")
    if report.prices and (ours := mistake_ratio(report.prices, report.sweep)):
        lines.append(f"By your costs, an average miss is worth {_alarms((ours, ours))}.")
    return lines


def per_case(report: BinaryReport) -> str:
    """What the per-case rule does on this file, beside the cheapest cuts."""
    rule, best, words = report.choice.per_case.offer, report.best, report.words
    if rule is None or best is None or not report.problem.measures:
        return ""
    return (
        f"Weighing each {words.one('case')}, you {verdict.acts(rule, words)} for "
        f"{formats.result(rule.cost or 0, words.unit)} {report.scope}, against "
        f"{formats.result(best.cost or 0, words.unit)} by the score alone."
    )
