"""The meeting in words and tables, for the analyst and stakeholders alike: no jargon."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from metrics_core.analysis.agreement import driver
from metrics_core.analysis.estimate import Estimate, Trade
from metrics_core.analysis.point import Point
from metrics_core.analysis.sensitivity import NEAR
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import DASH, about, capital, count, counted, money, percent, plain, price
from metrics_core.present import cost_lines, verdict
from metrics_core.present.tables import Grid, outside_limits, within_limits
from metrics_core.scenario import Cost, Proposal, Scenario, Words


def default_question(words: Words) -> str:
    return f"How many {words.many('case')} should we {words.one('action')}?"


def introduction(report: BinaryReport) -> str:
    words, cases = report.words, counted(report.sweep.total, *report.words.forms("case"))
    basis = f"the {cases} in the analyst's file" if report.scope == "on this file" else cases
    scored = (
        f" A model scores each {words.one('case')}, and a threshold on that score decides which "
        f"to {words.one('action')}."
    )
    return (
        f"Figures are for {basis}.{scored * report.has_score} Change the costs that you know; "
        "for the rest, try “Help me estimate” below."
    )


def disagreement(report: BinaryReport) -> tuple[str, str]:
    """Whether the disagreement matters, and what drives it."""
    agreement, words = report.agreement, report.words
    if agreement is None:
        return "No rule meets all of the limits, so there is no compromise.", ""
    middle, stands = agreement.compromise, agreement.proposals
    action = f"{words.one('action')} {counted(middle.flagged, *words.forms('case'))} {report.scope}"
    rule = f"The rule: {verdict.rule(middle, report)}."
    if len(stands) == 1:
        return f"One proposal so far. By its costs, {action}.", rule
    worst = max(stands, key=lambda stand: stand.regret)
    if not worst.given_up:
        return f"The differences do not matter: by everyone's costs, {action}.", rule
    loss = money(worst.given_up, words.unit)
    if not agreement.regret_in_money:
        loss = f"{percent(worst.regret, 1)} ({loss})"
    fewest, most = (count(pick(s.best.flagged for s in stands)) for pick in (min, max))
    limits = "; ".join(cost_lines.limits(report.scenario, words, report.scope))
    alone = f"Within the limits ({limits})" if limits else "Each alone"
    detail = (
        f"{alone}, they would {words.one('action')} from {fewest} to {most}. "
        f"At the compromise {worst.name} gives up most: {loss}. {rule}"
    )
    if not agreement.regret_in_money and worst.regret <= NEAR - 1:
        return f"The disagreement hardly matters. All can live with this: {action}.", detail
    costs = [proposal.costs for proposal in report.proposals]
    line = driver(report.sweep, costs, report.scenario.costs, report.limits)
    cause = f", and “{cost_lines.title(line, words)}” drives it" if line else ""
    return f"The disagreement matters{cause}. The compromise is to {action}.", detail


def line_value(line: Cost, words: Words) -> str:
    """A line's figures without its subject: "its amount plus 25", "gains 8"."""
    rest = cost_lines.sentence(line, words).removeprefix(cost_lines.subject(line.on, words) + " ")
    return rest.removeprefix("costs ")


def lines_in_play(base: Sequence[Cost], proposals: Sequence[Scenario]) -> list[list[Cost]]:
    """Every version of each cost line, the starting one first. The same addition counts once."""
    groups: dict[object, list[Cost]] = {line.id: [line] for line in base}
    for proposal in proposals:
        own: set[object] = set()
        for line in proposal.costs:
            key: object = line.id if line.id in groups else (line.on, line.name.casefold())
            key = (key, line.id) if key in own else key
            own.add(key)
            groups.setdefault(key, []).append(line)
    return list(groups.values())


def holds(proposal: Scenario, versions: Sequence[Cost]) -> Cost | None:
    return next((line for line in proposal.costs if any(line is v for v in versions)), None)


def side_by_side(report: BinaryReport, own: Sequence[Collection[str]] = ()) -> Grid:
    """One row for each proposal, so that twenty of them still fit.

    A star marks a figure that differs from the analyst's, or whose id is in that proposal's `own`.
    """
    words, base, agreement = report.words, report.scenario.costs, report.agreement
    groups = lines_in_play(base, report.proposals)
    rows = []
    for position, proposal in enumerate(report.proposals):
        row = [proposal.name]
        for versions in groups:
            line = holds(proposal, versions)
            theirs = line not in base or (bool(own) and versions[0].id in own[position])
            row.append(line_value(line, words) + " *" * theirs if line else DASH)
        if agreement:
            stand = agreement.proposals[position]
            share = "" if agreement.regret_in_money else f" ({percent(stand.regret, 1)})"
            row += [
                verdict.short_rule(stand.best),
                count(stand.best.flagged),
                money(stand.best.cost, words.unit),
                money(stand.given_up, words.unit) + share,
            ]
        rows.append(row)
    results = ["Own best threshold", "Would flag", "Own cost", "Gives up"]
    head = ["Who", *(cost_lines.title(versions[0], words) for versions in groups)]
    return Grid(head + results * bool(agreement), rows, text_columns=len(head))


def terms(report: BinaryReport, point: Point) -> tuple[str, str]:
    """What a rule would do, as a headline and its detail."""
    words, now = report.words, report.current
    headline = f"{capital(words.one('action'))} {counted(point.flagged, *words.forms('case'))}"
    if now and now.flagged != point.flagged:
        headline += f" instead of {count(now.flagged)}"
    cost = f"That costs {money(point.cost, words.unit)}"
    if now:
        cost += f", against {money(now.cost, words.unit)} today"
    detail = (
        f"You catch {count(point.tp)} of {counted(point.tp + point.fn, *words.forms('positive'))} "
        f"and flag {counted(point.fp, *words.forms('negative'))} by mistake. {cost}. "
        f"The rule: {verdict.rule(point, report)}."
    )
    if not report.limits.allow(point.totals):
        detail += " This is outside the limits."
    elif extra := _more_than_least(report, point):
        detail += f" It costs {extra} more than the cheapest rule for these costs."
    return f"{headline} {report.scope}.", detail


def _more_than_least(report: BinaryReport, point: Point) -> str:
    """Empty where there is no difference to the penny."""
    least = report.best.cost if report.best else None
    extra = 0 if point.cost is None or least is None else round(point.cost - least, 2)
    return money(extra, report.words.unit) if extra > 0 else ""


def by_own_costs(report: BinaryReport, proposal: Proposal, rule: Mapping[str, Any]) -> str:
    """What a rule that is put forward means for one person."""
    costs = proposal.on(report.scenario.costs).costs
    theirs = BinaryReport(report.predictions, replace(report.scenario, costs=costs))
    if theirs.best is None:
        return ""
    point = theirs.following(rule["rule"], rule["threshold"])
    extra = _more_than_least(theirs, point)
    beside = f", which is {extra} more than your cheapest rule" if extra else ""
    return f"By the numbers that you sent, it costs {money(point.cost, report.words.unit)}{beside}."


def beside_cheapest(report: BinaryReport, point: Point) -> Grid:
    named = (
        ("This rule", point),
        ("Cheapest for these costs" + within_limits(report), report.best),
        ("Today", report.current),
    )
    rows = [
        [
            name + outside_limits(report, p),
            verdict.short_rule(p),
            *(count(n) for n in (p.flagged, p.tp, p.fn)),
            money(p.cost, report.words.unit, exact=True),
        ]
        for name, p in named
        if p
    ]
    return Grid(["Rule", "Threshold", "Flagged", "Caught", "Missed", "Cost"], rows)


def assumptions(scenario: Scenario, words: Words) -> list[str]:
    return [
        f"{cost_lines.title(c, words)}: {cost_lines.sentence(c, words)}." for c in scenario.costs
    ]


def either_or(trade: Trade, words: Words) -> str:
    def more(value: float, noun: str) -> str:
        return counted(value, *(f"more {form}" for form in words.forms(noun)))

    worth = f" worth {money(trade.amount_caught, words.unit)}" if trade.amount_caught else ""
    return (
        f"Would you {words.one('action')} {more(trade.false_alarms, 'negative')} to catch "
        f"{more(trade.caught, 'positive')}{worth}?"
    )


def estimated(found: Estimate, words: Words) -> str:
    def shown(value: float) -> str:
        return about(value, words.unit) if found.field == "each" else percent(value)

    if found.low == 0 and found.high == math.inf:
        return "With the other costs as they are, no value of this one changes the decision."
    reach = f"between {shown(found.low)} and {shown(found.high)}"
    if found.low == 0 or found.high == math.inf:
        reach = f"above {shown(found.low)}" if found.low else f"below {shown(found.high)}"
    of_amount = "" if found.field == "each" else " of the amount"
    return f"Your answers put “{cost_lines.title(found.line, words)}” {reach}{of_amount}."


def suggested(found: Estimate, words: Words) -> str:
    if found.field == "each":
        return price(found.suggestion, words.unit)
    return f"{plain(float(f'{found.suggestion * 100:.12g}'))}% of the amount"
