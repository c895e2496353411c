"""What some choices cost, or save over others, and how much that total owes to chance."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from metrics_core.analysis.ranking.forms import LinearForm, for_each
from metrics_core.analysis.ranking.sweep import Sweep
from metrics_core.measures import values_of
from metrics_core.policy.base import Choices
from metrics_core.predictions import Predictions


@dataclass(frozen=True, eq=False)
class Hand:
    """One class as cards. One number stands for all of them where it can, which saves passes."""

    positive: bool
    cases: int
    size: int
    scale: float
    weight: Any
    held: Any  # how many cases each card is
    column: Callable[[str], Any]

    @staticmethod
    def of(values: Any, cards: Any) -> Any:
        return values[cards] if np.ndim(values) else values

    def each(self, rates: dict[str, float], cards: Any = slice(None)) -> Any:
        """What one case of each card adds to a total."""
        values = for_each(rates, lambda measure: self.column(measure)[cards])
        return values * self.scale * self.of(self.weight, cards)

    def sums(self, values: Any, cards: Any, size: int) -> Any:
        """Over some cards: the total of a value, of its square, and what centring needs."""
        held, weight = self.of(self.held, cards), self.of(self.weight, cards) * self.scale
        products = (values * held, values * values * held, values * weight * held)
        return np.array([part.sum() if np.ndim(part) else part * size for part in products])

    def typical(self, rates: dict[str, float]) -> float:
        """The size of a case's value, leaning towards the cases for which it is largest."""
        total, squares, _ = self.sums(np.abs(self.each(rates)), slice(None), self.size)
        return float(squares / total) if total else 0.0

    def tail(self, rates: dict[str, float]) -> float:
        """By how much the cases that hold the money outweigh the average one. Zero if all alike."""
        sizes = np.abs(for_each(rates, self.column))
        mass = np.broadcast_to(self.weight * self.held, self.size)
        if not np.ndim(sizes) or not (total := float(sizes @ mass)):
            return 0.0
        excess = float((sizes * sizes) @ mass) / total - total / mass.sum()
        return max(0.0, excess) * self.scale * float(mass.sum()) / self.cases


def hands_of(predictions: Predictions, sweep: Sweep) -> list[Hand]:
    """The rows in the file's order, for rules that need no sorting."""

    def hand(positive: bool) -> Hand:
        member, side = predictions.actual == positive, sweep.side(positive)

        column = cache(lambda measure: values_of(predictions, measure)[member])
        weight, held = (
            1.0 if c is None else c[member] for c in (predictions.weight, predictions.count)
        )
        return Hand(positive, side.cases, len(side), sweep.scale(positive), weight, held, column)

    return [hand(True), hand(False)]


def by_class(predictions: Predictions, choices: Choices) -> list[Choices]:
    return [choices[predictions.actual], choices[~predictions.actual]]


@dataclass(frozen=True)
class Total:
    value: float
    variance: float
    moved: Any  # for each class: how many cases add to it, and how many take from it

    @classmethod
    def mean(cls, totals: Sequence["Total"]) -> "Total":
        parts = zip(*(vars(total).values() for total in totals), strict=True)
        value, variance, moved = (np.mean(part, axis=0) for part in parts)
        return cls(float(value), float(variance), moved)


def _groups(hand: Hand, prices: LinearForm, ours: Choices, theirs: Choices | None) -> Any:
    """(values, cards, how many) for each combination of choices that adds anything."""
    choices = range(1 + max(ours.max(initial=0), 0 if theirs is None else theirs.max(initial=0)))
    for own, other in product(choices, [None] if theirs is None else choices):
        if other is None:
            rates = prices.rates(own, hand.positive)
        else:
            rates = prices.change(hand.positive, own, other)
        if rates:
            cards = ours == own if other is None else (ours == own) & (theirs == other)
            if size := np.count_nonzero(cards):
                yield hand.each(rates, cards), cards, size


def total_of(
    hands: Sequence[Hand],
    prices: LinearForm,
    ours: Sequence[Choices],
    theirs: Sequence[Choices] | None = None,
    *,
    fixed_prevalence: bool = False,
    corrected: bool = True,
) -> Total:
    """What `ours` cost or, given `theirs`, how much less than those.

    A given prevalence fixes the size of each class, so only the spread within each then counts.
    The variance is `corrected` for having been measured around the cases' own mean.
    """
    classes, moved = [], np.zeros((2, 2))
    for n, hand in enumerate(hands):
        sums = np.zeros(3)
        for values, cards, size in _groups(hand, prices, ours[n], theirs and theirs[n]):  # type: ignore[arg-type]
            sums += hand.sums(values, cards, size)
            held = hand.of(hand.held, cards)
            for way, these in enumerate((values > 0, values < 0)):
                moved[n, way] += np.mean(these * held) * size
        mass = hand.sums(hand.weight * hand.scale, slice(None), hand.size)
        classes.append(np.r_[sums, mass[:2], hand.cases])
    variance = 0.0
    for total, squares, cross, mass, mass_squares, cases in (
        classes if fixed_prevalence else [classes[0] + classes[1]]
    ):
        if cases > 1:
            mean = total / mass
            variance += (
                (squares - 2 * mean * cross + mean**2 * mass_squares) * cases / (cases - corrected)
            )
    return Total(float(classes[0][0] + classes[1][0]), max(0.0, float(variance)), moved)


def largest_share(
    hand: Hand, prices: LinearForm, ours: Choices, theirs: Choices, few: int
) -> float | None:
    """Of what `ours` gain over `theirs`, the share that the largest `few` cases make.

    None unless the cases that gain are several times as many.
    """
    gains, held = np.zeros(hand.size), np.broadcast_to(hand.held, hand.size)
    for values, cards, _ in _groups(hand, prices, ours, theirs):
        gains[cards] = np.maximum(values, 0.0)
    if held[gains > 0].sum() < 3 * few:
        return None
    order = np.argsort(-gains)[:few]
    taken = np.diff(np.minimum(np.cumsum(held[order]), few), prepend=0.0)
    return float(gains[order] @ taken / (gains @ held))
