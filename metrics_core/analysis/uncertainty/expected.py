"""What to expect on new cases: choose the rule on some cases, and price it on the others."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from metrics_core.analysis.choose import per_case
from metrics_core.analysis.choose.limits import Limits
from metrics_core.analysis.choose.point import round_sum
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.ranking.sweep import Sweep
from metrics_core.analysis.uncertainty.held_out import REPEATS, Cards, repeats_for
from metrics_core.analysis.uncertainty.intervals import Interval, Z
from metrics_core.analysis.uncertainty.spread import Hand, Total, total_of
from metrics_core.policy import ByGain, Curve
from metrics_core.policy.base import Choices

_UNSEEN = 5  # large cases to allow for. benchmarks/coverage.py shows what this covers


@dataclass(frozen=True)
class Expected:
    cost: float
    cost_interval: Interval
    saving: float | None
    saving_interval: Interval | None

    def dearer(self, extra: float) -> "Expected":
        low, high = self.cost_interval
        cost = round_sum(self.cost + extra), (round_sum(low + extra), round_sum(high + extra))
        if self.saving is None or self.saving_interval is None:
            return Expected(*cost, None, None)
        low, high = self.saving_interval
        return Expected(
            *cost, round_sum(self.saving - extra), (round_sum(low - extra), round_sum(high - extra))
        )


def corrected(saving: float, interval: Interval, flattery: float) -> tuple[float, Interval]:
    """A saving between two tuned rules, less the difference in how much the file flatters them.

    That difference is about as unsure as it is large, so alone it can never make a rule win.
    """
    centre = saving - flattery
    below, above = (math.hypot(end - saving, flattery) for end in interval)
    return round_sum(centre), (round_sum(centre - below), round_sum(centre + above))


def _around(value: float, variance: float) -> Interval:
    reach = Z * math.sqrt(variance)
    return round_sum(value - reach), round_sum(value + reach)


def promised(
    hands: Sequence[Hand], prices: LinearForm, cost: Total, saving: Total | None
) -> Expected:
    # A few dear mistakes make up much of the cost, so it can be far higher more easily than far
    # lower. As in Wilson's interval, about two more mistakes of the dearer kind allow for that.
    actions = range(1, max([1, *(cell.choice for cell in prices.terms)]) + 1)
    lean = max(h.typical(prices.change(h.positive, 0, n)) for h in hands for n in actions) * Z / 2
    costs_around = _around(cost.value + Z * lean, cost.variance + lean**2)
    if saving is None:
        return Expected(round_sum(cost.value), costs_around, None, None)
    # Where today's rule is kept there is no change, and nothing to be unsure of.
    low, high = _around(saving.value, saving.variance and saving.variance + lean**2)
    # A file that missed the largest cases looks both smaller and steadier than the truth. So the
    # range reaches further on the side to which such cases would take it.
    for hand, (adding, taking) in zip(hands, saving.moved, strict=True):
        if adding + taking:
            tail = _UNSEEN * max(hand.tail(prices.change(hand.positive, 0, n)) for n in actions)
            low, high = (
                low - tail * taking / (adding + taking),
                high + tail * adding / (adding + taking),
            )
    return Expected(
        round_sum(cost.value),
        costs_around,
        round_sum(saving.value),
        (round_sum(low), round_sum(high)),
    )


def as_it_stands(
    hands: Sequence[Hand],
    prices: LinearForm,
    ours: Sequence[Choices],
    today: Sequence[Choices] | None,
    fixed_prevalence: bool,
) -> Expected:
    """For choices that were not tuned on these cases."""
    cost = total_of(hands, prices, ours, fixed_prevalence=fixed_prevalence)
    saving = today and total_of(hands, prices, ours, today, fixed_prevalence=fixed_prevalence)
    return promised(hands, prices, cost, saving or None)


def of_cuts(
    sweep: Sweep, prices: LinearForm, limits: Limits, today: Ledger | None, fixed_prevalence: bool
) -> Expected:
    """Cross-validate the choice of cuts. `today` is the cuts to measure a saving from."""
    cards = Cards(sweep, (prices + limits.spend).measures)
    before = today and [
        sum((rows < cut).view(np.int8) for cut in today.span(1, hand.positive))
        for hand, rows in zip(cards.hands, cards.ranking.rows, strict=True)
    ]
    costs, savings = [], []
    # Record format 1 holds what five dealings give for one cut, however many cases there are.
    for dealing in cards.dealings(REPEATS if limits.actions == 1 else repeats_for(sweep)):
        hands, ours = dealing.hands, dealing.by_cuts(cards.ranking, prices, limits)
        costs.append(total_of(hands, prices, ours, fixed_prevalence=fixed_prevalence))
        if before:
            savings.append(total_of(hands, prices, ours, before, fixed_prevalence=fixed_prevalence))  # type: ignore[arg-type]
    return promised(hands, prices, Total.mean(costs), Total.mean(savings) if savings else None)


def _curves(sweep: Sweep, of_odds: bool) -> list[Curve]:
    """One for each fold of each dealing. No cost changes them."""
    cards = Cards(sweep, lambda _: ())
    return [
        per_case.curve_of(training, of_odds)
        for dealing in cards.dealings(repeats_for(sweep))
        for training in dealing.trainings(cards.ranking)
    ]


def cost_per_case(sweep: Sweep, blank: ByGain, prices: LinearForm, limits: Limits) -> float:
    """The per-case rule's cost on held-out cases, with its curve and charges fitted in each fold.

    It is for files small enough that each card is one case.
    """
    cards = Cards(sweep, lambda _: ())
    hands = cards.hands
    curves = iter(sweep.remembered(_curves, blank.curve.of_odds) if blank.curve else ())
    keys = [sweep.side(h.positive).keys[r] for h, r in zip(hands, cards.ranking.rows, strict=True)]
    every = per_case.Rows(
        np.repeat([True, False], [hand.size for hand in hands]),
        sweep.turned(np.concatenate(keys)),
        np.concatenate([np.broadcast_to(hand.weight, hand.size) for hand in hands]),
        sweep.scales,
        lambda measure: np.concatenate([hand.column(measure) for hand in hands]),
    ).some(slice(None))
    charged, weights, costs = (
        limits.capacity is not None or limits.budget is not None,
        every.weights,
        [],
    )
    for dealing in cards.dealings(repeats_for(sweep) if charged or blank.curve else 1):
        folds, choices = np.concatenate(dealing.folds), np.zeros(len(weights), np.int8)
        for fold in range(folds.max() + 1):
            held = np.flatnonzero(folds == fold)
            training = every.some(np.flatnonzero(folds != fold) if charged else held[:0])
            within = limits.changed(share=1 - weights[held].sum() / weights.sum())
            rule = per_case.fitted(
                replace(blank, curve=next(curves, None)), training, prices, within
            )
            new = every.some(held)
            choices[held] = rule.chosen(rule.gains(new.scores, new.columns))
        costs.append(total_of(hands, prices, np.split(choices, [hands[0].size])).value)
    return float(np.mean(costs))
