"""A per-case rule in words: as a table of cut-offs, and as a formula."""

from __future__ import annotations

from typing import Any

import numpy as np

from metrics_core.formats import about, capital, listed, money, plain
from metrics_core.grid import Grid
from metrics_core.measures import CASES
from metrics_core.policy.base import Explanation
from metrics_core.policy.gains import Gains, Sum
from metrics_core.scenario import Words


def explanation_of(policy: Gains, words: Words) -> Explanation:
    parts = (*_cut_offs(policy, words), _charges(policy, words))
    return Explanation(tuple(part for part in parts if part), tuple(_formula(policy)))


def _scores(policy: Gains) -> Any:
    """A fine grid of scores, from the least likely to be positive."""
    if policy.curve and not policy.curve.of_odds:
        ladder = np.linspace(*policy.curve.span, 20_001)
    else:
        ladder = np.r_[0.0, 1 / (1 + np.exp(np.linspace(14, -14, 20_001))), 1.0]
    return ladder[np.argsort(policy.chance(ladder), kind="stable")]


def _choices(policy: Gains, scores: Any, sizes: dict[str, float]) -> Any:
    return policy.chosen(policy.gains(scores, lambda measure: np.full(len(scores), sizes[measure])))


def _cut_off(policy: Gains, ladder: Any, sizes: dict[str, float], action: int) -> str:
    chosen = _choices(policy, ladder, sizes) == action
    if not chosen.any() or chosen.all():
        return "always" if chosen.any() else "never"
    first = int(chosen.argmax())
    if not first:
        return "from the start"
    # Near zero, one step of the ladder is larger than the last figure that is shown.
    finer = np.linspace(ladder[first - 1], ladder[first], 1001)
    shown = policy.score.shown(float(finer[(_choices(policy, finer, sizes) == action).argmax()]))
    whole = policy.score.source.divisor if not policy.curve or policy.curve.of_odds else 0
    figures = 2 if 0 < shown < 0.95 * whole else 3
    return f"from {plain(float(f'{shown:.{figures}g}'))}"


def _cut_offs(policy: Gains, words: Words) -> tuple[str | Grid, ...]:
    """A sentence, and the score from which to act at several sizes."""
    if not policy.typical:
        return ()
    (main, sizes), *rest = policy.typical
    # One line can call a column the amount while another names it. They are one measure.
    twins = [measure for measure, _ in rest if policy.name_of(measure) == policy.name_of(main)]
    others = [(measure, own) for measure, own in rest if measure not in twins]
    ladder, rows = _scores(policy), []
    for size in sizes:
        values = dict.fromkeys([main, *twins], size) | {measure: own[0] for measure, own in others}
        actions = range(1, len(policy.stakes) + 1)
        rows.append([money(size), *(_cut_off(policy, ladder, values, n) for n in actions)])
    medians = {policy.name_of(measure): own[0] for measure, own in others}
    held = listed([f"“{name}” at {money(median)}" for name, median in medians.items()])
    # A fitted curve can run against the direction in which the score was read.
    lowest, highest = (policy.score.shown(float(ladder[n])) for n in (0, -1))
    way = "downwards" if highest < lowest else "upwards"
    said = f"The score from which to act, {way}, depends on “{policy.name_of(main)}”"
    said += f" (shown with {held})." if held else "."
    names = policy.actions or (words.verb,)
    return said, Grid([policy.name_of(main), *map(capital, names)], rows, text_columns=0)


def _charges(policy: Gains, words: Words) -> str:
    """What one more of a scarce resource would save."""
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


def _formula(policy: Gains) -> list[str]:
    lines, reads = _chance(policy), map(policy.name_of, policy.measures)
    if policy.missing_amount is not None and policy.amount in reads:
        lines.append(f"a missing “{policy.amount}” counts as {plain(policy.missing_amount)}")
    names = [f"gain of “{name}”" for name in policy.actions] or ["gain"]
    for name, stake in zip(names, policy.stakes, strict=True):
        lines.append(f"{name} = p × {_sum(policy, stake.swing)} − {_sum(policy, stake.harm)}")
    charge = policy.capacity_charge
    if not policy.actions:
        return [*lines, "flag nothing" if charge is None else f"flag when gain ≥ {plain(charge)}"]
    mild, strong = policy.actions
    if charge is None:
        lines.append(f"never {mild}")
    else:
        lines.append(
            f"{mild} when its gain is at least {plain(charge)} more than both 0 and the other gain"
        )
    return [*lines, f"otherwise {strong} when its gain ≥ 0"]


def _chance(policy: Gains) -> list[str]:
    """The steps from the file's own number to the probability p."""
    origin, score, curve = policy.score.source, policy.score.in_words, policy.curve
    if not policy.score.is_a_column and (origin.complement or origin.divisor != 1):
        score = f"({score})"
    if origin.complement:
        score = f"1 − {score}"
    if origin.divisor != 1:
        score += " ÷ 100"
    if curve:
        x = "s"
        if curve.of_odds:  # which have no logarithm at 0 and 1
            score += ", kept between {} and {}".format(*map(plain, curve.span))
            x = "ln(s ÷ (1 − s))"
        chance = f"1 ÷ (1 + exp(−({plain(curve.intercept)} + {plain(curve.slope)} × {x})))"
    else:
        s, k = "(1 − s)" if policy.score.lower_is_positive else "s", plain(policy.odds)
        chance = s if policy.odds == 1 else f"{k} × {s} ÷ ({k} × {s} + 1 − {s})"
    return [f"p = {score}"] if chance == "s" else [f"s = {score}", f"p = {chance}"]


def _sum(policy: Gains, terms: Sum) -> str:
    parts = []
    for measure, rate in sorted(terms, key=lambda term: term[0] == CASES):
        size = plain(float(f"{abs(rate):.12g}"))
        if measure != CASES:
            column = f"“{policy.name_of(measure)}”"
            size = column if size == "1" else f"{size} × {column}"
        if rate:
            parts += ["−" if rate < 0 else "+", size]
    text = " ".join(parts[1:] if parts[:1] == ["+"] else parts) or "0"
    return f"({text})" if len(parts) > 2 or parts[:1] == ["−"] else text
