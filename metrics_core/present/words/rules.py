"""The richer rules without algebra, and the choice between kinds of rule."""

import math
from typing import Any

import numpy as np

from metrics_core import formats
from metrics_core.analysis.choose.point import Point
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import DASH, about, capital, count, counted, money, plain, whole
from metrics_core.policy import ByGain, Policy
from metrics_core.present.words import verdict
from metrics_core.present.words.tables import Grid
from metrics_core.scenario import Words

KINDS = ("threshold", "per_case")


def kind_name(kind: str, report: BinaryReport) -> str:
    if kind == "per_case":
        return f"A cut-off for each {report.words.one('case')}"
    return "Two cuts on the score" if report.actions else "One threshold"


def by_choice(point: Point, words: Words) -> Grid | None:
    """With two actions: each class against each choice."""
    if not point.actions:
        return None
    cases = [point.fn + point.tn, *(acted.cases for acted in point.actions)]
    hits = [point.fn, *(acted.positives for acted in point.actions)]
    rows = [
        [capital(words.many("positive")), *map(whole, hits)],
        [
            capital(words.many("negative")),
            *(whole(n - h) for n, h in zip(cases, hits, strict=True)),
        ],
        [f"All {words.many('case')}", *map(whole, cases)],
    ]
    return Grid(["", "Leave alone", *(capital(acted.name) for acted in point.actions)], rows)


def _scores(policy: ByGain) -> Any:
    """A fine ladder of scores, from the least likely to be positive."""
    if policy.curve and not policy.curve.of_odds:
        ladder = np.linspace(*policy.curve.span, 20_001)
    else:
        ladder = np.r_[0.0, 1 / (1 + np.exp(np.linspace(14, -14, 20_001))), 1.0]
    return ladder[np.argsort(policy.chance(ladder), kind="stable")]


def _cut_off(policy: ByGain, ladder: Any, chosen: Any) -> str:
    if not chosen.any() or chosen.all():
        return "always" if chosen.any() else "never"
    first = int(chosen.argmax())
    if not first:
        return "from the start"
    shown = policy.score.shown(float(ladder[first]))
    whole = policy.score.source.divisor if not policy.curve or policy.curve.of_odds else 0
    figures = 2 if 0 < shown < 0.95 * whole else 3
    return f"from {plain(float(f'{shown:.{figures}g}'))}"


def cut_offs(policy: Policy, words: Words) -> tuple[str, Grid] | None:
    """For a per-case rule: a sentence, and the score from which to act at several sizes."""
    if not isinstance(policy, ByGain) or not policy.typical:
        return None
    (main, sizes), *others = policy.typical
    ladder, rows = _scores(policy), []
    for size in sizes:
        values = {main: size, **{measure: own[0] for measure, own in others}}
        columns = {measure: np.full(len(ladder), value) for measure, value in values.items()}
        choices = policy.chosen(policy.gains(ladder, columns.__getitem__))
        earned = (choices == n for n in range(1, len(policy.stakes) + 1))
        rows.append([money(size), *(_cut_off(policy, ladder, chosen) for chosen in earned)])
    held = formats.listed([f"“{policy.name_of(m)}” at {money(own[0])}" for m, own in others])
    # A fitted curve can run against the direction in which the score was read.
    lowest, highest = (policy.score.shown(float(ladder[n])) for n in (0, -1))
    way = "downwards" if highest < lowest else "upwards"
    said = f"The score from which to act, {way}, depends on “{policy.name_of(main)}”"
    said += f" (shown with {held})." if held else "."
    names = policy.actions or (words.one("action"),)
    return said, Grid([policy.name_of(main), *map(capital, names)], rows, text_columns=0)


def charges(policy: Policy, words: Words) -> str:
    """What one more of a scarce resource would save."""
    if not isinstance(policy, ByGain):
        return ""
    said = []
    if policy.capacity_charge:
        saving = about(policy.capacity_charge, words.unit)
        said.append(f"One more {words.one('action')} would save about {saving}.")
    if policy.budget_charge:
        one, saving = money(1, words.unit), about(policy.budget_charge, words.unit)
        said.append(f"Each further {one} of budget would bring about {saving} more than it costs.")
    if policy.curve:
        said.append("The scores are first turned into chances by a fitted curve.")
    return " ".join(said)


def kinds(report: BinaryReport) -> tuple[str, Grid] | None:
    """Each kind of rule on held-out cases, and which to take. It takes a while on a large file."""
    gain, rule, best = report.per_case_gain, report.per_case_offer, report.best
    if gain is None or rule is None or best is None:
        return None
    unit, sign = report.words.unit, -1 if verdict.in_profit(report) else 1

    def by(saving: float) -> str:
        size = about(abs(saving), unit, gain.interval)
        return f"{size} worse" if saving < 0 and size != about(0, unit) else size

    better, low, high = map(by, (gain.saving, *gain.interval))
    rows = []
    for kind, point, more in zip(
        KINDS, (best, rule.point), (DASH, f"{better} ({low} to {high})"), strict=True
    ):
        held_out = report.expected_at(point)
        total = about(sign * held_out.cost, unit, gain.interval) if held_out else DASH
        rows.append([kind_name(kind, report), count(point.flagged), total, more])
    cases = report.words.many("case")
    total = f"{'Profit' if sign < 0 else 'Cost'} on new {cases}"
    simple, rich = (kind_name(kind, report).lower() for kind in KINDS)
    advice = f"Keep to {simple}: {rich} is not clearly better."
    if report.per_case_wins:
        scope = f"{report.scope}, on new {cases}"
        if report.scenario.volume is None and not report.fixed_prevalence:
            scope = f"per {count(report.sweep.total)} new {cases}"
        advice = f"{capital(rich)} is clearly better: by about {better} {scope}."
    if report.predictions.count is not None:
        advice += " Counted rows hold only mean amounts, so single cases could do much better."
    return advice, Grid(["Kind of rule", "Flagged", total, "Better by (95% range)"], rows)


def swap(report: BinaryReport) -> str:
    """Who would be treated differently from today."""
    moved, words = report.swap, report.words
    if moved is None or (report.today_is_assumed and not report.scenario.is_priced):
        return ""
    parts = [
        f"{counted(part.cases, *words.forms('case'))} would {change} "
        f"({counted(part.positives, *words.forms('positive'))} among them)"
        for part, change in (
            (moved.newly_flagged, "newly be flagged"),
            (moved.newly_passed, "no longer be flagged"),
        )
        if part.cases
    ]
    today = "today"
    if report.today_is_assumed:
        today = f"an assumed threshold of {plain(report.shown(report.today or 0))}"
    said = f"Against {today}, {', and '.join(parts)}, {report.scope}."
    if not parts:
        said = f"Against {today}, the same {words.many('case')} would be flagged."
    return said


def spending(report: BinaryReport) -> str:
    """Where there is a profit or a budget: what is spent, and what that returns."""
    chosen, unit = report.recommended, report.words.unit
    returns = report.return_on_spend(chosen) if chosen else None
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
