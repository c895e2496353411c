"""What changing the model saves on new cases, when each has its threshold chosen on the others.

Both models meet the same folds, so luck in the cases cancels, and neither is priced on a case that
helped to choose its threshold.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from metrics_core.analysis.expected import FEWEST_CASES, FOLDS, REPEATS
from metrics_core.analysis.folds import SEED, Deck, deck_of
from metrics_core.analysis.kept import kept
from metrics_core.analysis.limits import Limits
from metrics_core.analysis.ordering import Indices, canonical_order
from metrics_core.analysis.prices import FLAGGED_CELL, Prices
from metrics_core.analysis.side import Side
from metrics_core.analysis.sweep import Sweep, sweep_of
from metrics_core.analysis.tally import Cases, Gain, Tally
from metrics_core.predictions import Floats, Predictions


@dataclass(frozen=True, eq=False)
class _Cards:
    """The positives' cards and then the negatives', in an order that the file's cannot change."""

    decks: list[Deck]
    positive: Any
    amount: Any
    weight: Any
    ranks: list[Indices]  # for each model: 0 for the first score flagged, and so on


def _ranks(keys: Floats, *tie_breaks: Floats) -> Indices:
    order, ordered = canonical_order(keys, tie_breaks)
    changes = np.any([c[1:] != c[:-1] for c in (ordered, *(t[order] for t in tie_breaks))], axis=0)
    ranks = np.empty(len(keys), np.intp)
    ranks[order] = np.r_[0, np.cumsum(changes)]
    return ranks


def _cards(predictions: Predictions, rival: Predictions) -> _Cards:
    keys = [sweep_of(one).turned(one.model.values.astype(float)) for one in (predictions, rival)]
    amounts = [] if predictions.amount is None else [predictions.amount]
    alike = _ranks(*keys, *amounts).astype(float)
    sizes = {n: c for n in ("weight", "count") if (c := getattr(predictions, n)) is not None}
    sides = [Side(predictions.actual == wanted, alike, True, sizes) for wanted in (True, False)]
    decks = [deck_of(side, FOLDS, by_amount=False) for side in sides]
    every = np.arange(predictions.rows)
    rows = np.concatenate([d.take(s.sorted(every)) for d, s in zip(decks, sides, strict=True)])
    return _Cards(
        decks,
        predictions.actual[rows],
        amounts[0][rows] if amounts else 0.0,
        1.0 if predictions.weight is None else predictions.weight[rows],
        [_ranks(column)[rows] for column in keys],
    )


def _steps(ranks: Indices, worth_flagging: Any) -> Indices:
    """The step at which each card is flagged. Only a card worth flagging ends a step."""
    ends = np.zeros(ranks.max() + 1, np.intp)
    ends[ranks[worth_flagging]] = 1
    return (np.cumsum(ends) - ends + 1)[ranks]


def _flagged(
    steps: Indices, fold: Any, positive: Any, mass: Floats, added: Floats, limits: Limits
) -> Any:
    """Which cards are flagged by the cheapest allowed threshold of the folds they are not in."""
    size = int(steps.max()) + 1
    cells = fold.astype(np.intp) * size + steps

    def training(values: Floats) -> Floats:
        held = np.bincount(cells, values, FOLDS * size).reshape(FOLDS, size).cumsum(axis=1)
        return held.sum(axis=0) - held

    cost, gap = training(mass * added), np.zeros((FOLDS, size))
    if breaches := limits.breaches():
        tp, fp = training(mass * positive), training(mass * ~positive)
        counts = {"tp": tp, "fp": fp, "fn": tp[:, -1:] - tp}
        share = (tp[:, -1:] + fp[:, -1:]) / mass.sum()
        for breach in breaches:
            over = sum(rate * counts[cell] for cell, rate in breach.each.items())
            over = np.maximum(over + breach.fixed * share - 1e-12 * mass.sum(), 0.0)
            is_capacity = breach.each["tp"] > 0  # never broken, where a minimum may be missed
            gap += np.where(over > 0, np.inf, 0.0) if is_capacity else over
        gap[(tp <= 0) & limits.need_a_catch] += mass.sum()
    noise = 1e-12 * np.abs(cost).max()
    cost[gap > gap.min(axis=1, keepdims=True)] = np.inf
    cuts = np.argmax(cost <= cost.min(axis=1, keepdims=True) + noise, axis=1)
    return steps <= cuts[fold]


def held_out_saving(
    predictions: Predictions,
    rival: Predictions,
    curve: Sweep,
    prices: Prices,
    limits: Limits,
    fixed_prevalence: bool = False,
) -> Gain | None:
    """The main model's cost less the rival's. `curve` is the main model's, scaled."""
    if min(curve.positive.cases, curve.negative.cases) < FEWEST_CASES:
        return None
    cards = kept(predictions, _cards, rival)
    positive = cards.positive
    (tp_each, tp_rate), (fp_each, fp_rate) = (prices.of_flagging(cell) for cell in FLAGGED_CELL)
    added = np.where(positive, tp_each + tp_rate * cards.amount, fp_each + fp_rate * cards.amount)
    weight = np.where(positive, *curve.scales) * cards.weight
    steps = [_steps(ranks, positive | (added < 0)) for ranks in cards.ranks]
    rng, rounds = np.random.default_rng(SEED), []
    # With very many cases, dealing again would change next to nothing.
    for _ in range(REPEATS if cards.decks[0].even and cards.decks[1].even else 1):
        dealt = [deck.deal(rng) for deck in cards.decks]
        fold = np.concatenate([folds for folds, _ in dealt])
        held = np.concatenate([np.ones(len(f)) if n is None else n for f, n in dealt])
        ours, theirs = (_flagged(s, fold, positive, held * weight, added, limits) for s in steps)
        savings = added * (ours.astype(np.int8) - theirs)
        classes = Cases(len(held), held, weight).tallies(savings, positive.astype(np.intp), 2)
        both = sum(classes, Tally())
        variance = sum(t.variance for t in classes) if fixed_prevalence else both.variance
        rounds.append((both.total, variance))
    return Gain.of(*np.mean(rounds, axis=0).tolist())
