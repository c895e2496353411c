"""The richer rules without algebra, and the choice between kinds of rule."""

import math

from metrics_core import formats
from metrics_core.analysis.choose.point import Point
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import DASH, about, capital, count, counted, money
from metrics_core.grid import Grid
from metrics_core.present.words import promises, verdict
from metrics_core.scenario import Words


def by_choice(point: Point, words: Words) -> Grid | None:
    """With two actions: each class against each choice."""
    if not point.actions:
        return None
    cases = [point.fn + point.tn, *(acted.cases for acted in point.actions)]
    hits = [point.fn, *(acted.positives for acted in point.actions)]
    rows = [
        [capital(words.many("positive")), *map(count, hits)],
        [
            capital(words.many("negative")),
            *(count(n - h) for n, h in zip(cases, hits, strict=True)),
        ],
        [f"All {words.many('case')}", *map(count, cases)],
    ]
    return Grid(["", "Leave alone", *(capital(acted.name) for acted in point.actions)], rows)


def kinds(report: BinaryReport) -> tuple[str, Grid] | None:
    """Each kind of rule on held-out cases, and which to take. It takes a while on a large file."""
    gain, rule, best = report.uncertainty.per_case_gain, report.choice.per_case.offer, report.best
    if gain is None or rule is None or best is None:
        return None
    unit, sign = report.words.unit, -1 if verdict.in_profit(report) else 1

    def by(saving: float) -> str:
        size = about(abs(saving), unit, gain.interval)
        return f"{size} worse" if saving < 0 and size != about(0, unit) else size

    better, low, high = map(by, (gain.saving, *gain.interval))
    rows = []
    both = report.choice.cuts, report.choice.per_case
    for kind, point, more in zip(
        both, (best, rule), (DASH, f"{better} ({low} to {high})"), strict=True
    ):
        held_out = report.uncertainty.expected_at(point)
        total = about(sign * held_out.cost, unit, gain.interval) if held_out else DASH
        rows.append([kind.name, count(point.flagged), total, more])
    cases = report.words.many("case")
    total = f"{'Profit' if sign < 0 else 'Cost'} on new {cases}"
    simple, rich = (kind.name.lower() for kind in both)
    advice = f"Keep to {simple}: {rich} is not clearly better."
    if report.uncertainty.per_case_wins:
        advice = f"{capital(rich)} is clearly better: by about {better} {promises.scope(report)}."
    if report.predictions.count is not None:
        advice += " Counted rows hold only mean amounts, so single cases could do much better."
    return advice, Grid(["Kind of rule", "Flagged", total, "Better by (95% range)"], rows)


def better_rule(report: BinaryReport) -> str:
    """Where cuts are recommended and the per-case rule is clearly better. It takes a while."""
    if not report.choice.kind.follows_score or not report.uncertainty.per_case_wins:
        return ""
    gain, unit = report.uncertainty.per_case_gain, report.words.unit
    assert gain
    ends = formats.span(gain.interval, lambda end: about(end, unit, gain.interval))
    return (
        f"{report.choice.per_case.name} would {'earn' if verdict.in_profit(report) else 'save'} "
        f"about {about(gain.saving, unit, gain.interval)} more ({ends}) {promises.scope(report)}."
    )


def given_up(report: BinaryReport, point: Point) -> str:
    """For a decision on cuts."""
    if point.policy.cuts and (better := better_rule(report)):
        return f"{better} This rule gives that up."
    return ""


def swap(report: BinaryReport) -> str:
    """Who would be treated differently from today."""
    moved, words = report.choice.swap, report.words
    if moved is None or (report.baseline.is_assumed and not report.scenario.is_priced):
        return ""
    parts = [
        f"{counted(part.cases, *words.forms('case'))} would {change} "
        f"({counted(part.positives, *words.forms('positive'))} among them)"
        for part, change in (
            (moved.newly_flagged, "newly be flagged"),
            (moved.newly_passed, "no longer be flagged"),
            (moved.other_action, "get the other action"),
        )
        if part and part.cases
    ]
    against = f"Against {report.baseline.name}"
    said = f"{against}, {', and '.join(parts)}, {report.scope}."
    if not parts:
        said = f"{against}, the same {words.many('case')} would be flagged."
    return said


def spending(report: BinaryReport) -> str:
    """Where there is a profit or a budget: what is spent, and what that returns."""
    chosen, unit = report.recommended, report.words.unit
    returns = report.problem.return_on_spend(chosen) if chosen else None
    if chosen is None or returns is None:
        return ""
    if report.scenario.budget is None and not verdict.in_profit(report):
        return ""
    sign = "" if unit[-1:].isalpha() else unit  # not "1 minutes"
    said = (
        f"You spend {money(chosen.spend, unit)} {report.scope}. The return on that is "
        f"{formats.with_unit(formats.ratio(returns, 2), sign)} for each {money(1, sign)}, after "
        "paying for it, against flagging nothing."
    )
    # By chance alone, the number flagged in a period varies by at least about this share.
    play = 2 / math.sqrt(max(1.0, chosen.flagged))
    budget = report.scenario.budget
    if budget is not None and (chosen.spend or 0) * (1 + play) > budget:
        said += f" On new {report.words.many('case')}, this rule will sometimes exceed the budget."
    return said
