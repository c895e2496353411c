"""Choosing on some cases, and applying the choice to the others.

A training set is a sweep like any other, less one fold. So the search that finds `best` also
chooses in each fold, for one cut or two, under every limit and for any model.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from metrics_core.analysis.choose.conflicts import as_near_as_can_be
from metrics_core.analysis.choose.limits import Limits
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ordering import Indices, running
from metrics_core.analysis.ranking.side import Side
from metrics_core.analysis.ranking.sweep import Sweep
from metrics_core.analysis.uncertainty.folds import SEED, Deck, deck_of
from metrics_core.analysis.uncertainty.spread import Hand
from metrics_core.lazy import lazy
from metrics_core.measures import CASES
from metrics_core.policy.base import Choices

REPEATS = 5
FOLDS = 10
FEWEST_CASES = 10
FEW_TO_REPEAT = 50_000  # with more cases than this, dealing again would change next to nothing


class _Training:
    """One class without the cards of one fold, as far as a search needs it."""

    def __init__(self, side: Side, hand: Hand, cards: Indices, rows: Indices) -> None:
        self._side, self._hand, self._cards, self._rows = side, hand, cards, rows
        self._sums: dict[Any, Any] = {}
        self.keys = side.keys
        self.total = float(self.upto(CASES, len(side)))

    def __len__(self) -> int:
        return len(self._side)

    def _held_out(self, key: Any, rows: Any, values: Callable[[], Any]) -> Any:
        if key not in self._sums:
            each = values() * self._hand.of(self._hand.held, self._cards)
            self._sums[key] = running(each) if np.ndim(each) else float(each)
        sums, cards = self._sums[key], np.searchsorted(self._rows, rows)
        return sums[cards] if np.ndim(sums) else sums * cards

    def _values(self, measure: str) -> Any:
        hand = self._hand
        values = 1.0 if measure == CASES else hand.column(measure)[self._cards]
        return values * hand.of(hand.weight, self._cards)

    def upto(self, measure: str, rows: Any) -> Any:
        held = self._held_out(measure, rows, lambda: self._values(measure))
        return self._side.upto(measure, rows) - held

    def size_upto(self, measure: str, rows: Any) -> Any:
        return self._side.size_upto(measure, rows)  # of the whole class, which still bounds it

    def squares_upto(self, rows: Any) -> Any:
        held = self._held_out(None, rows, lambda: self._values(CASES) ** 2)
        return self._side.squares_upto(rows) - held

    def tolerance(self, measure: str) -> float:
        """A difference of two long sums is not exact."""
        return 1e-14 * float(self._side.size_upto(measure, len(self._side)))


@dataclass(frozen=True, eq=False)
class Ranking:
    """A model's sweep, and where in it each card's row is."""

    sweep: Sweep
    rows: Sequence[Indices]  # for the positives, and for the negatives
    orders: Sequence[Indices | None] = (None, None)  # of the cards by row, unless they are in it


@dataclass(frozen=True, eq=False)
class Dealing:
    hands: Sequence[Hand]
    folds: Sequence[Any]  # each card's

    def trainings(self, ranking: Ranking) -> Iterator[Sweep]:
        """For each fold, the sweep of the others."""
        classes = list(zip(self.hands, self.folds, ranking.rows, ranking.orders, strict=True))
        for fold in range(FOLDS):
            sides = []
            for hand, folds, rows, order in classes:
                own = (
                    np.flatnonzero(folds == fold) if order is None else order[folds[order] == fold]
                )
                sides.append(_Training(ranking.sweep.side(hand.positive), hand, own, rows[own]))
            yield ranking.sweep.with_sides(*sides)

    def by_cuts(self, ranking: Ranking, prices: LinearForm, limits: Limits) -> list[Choices]:
        """Each card's choice, under the cuts that are cheapest on the folds that it is not in."""
        chosen = [
            as_near_as_can_be(part, prices, limits.changed(share=part.total / ranking.sweep.total))
            for part in self.trainings(ranking)
        ]
        choices = []
        for hand, folds, rows in zip(self.hands, self.folds, ranking.rows, strict=True):
            cuts = np.array([ledger.span(1, hand.positive) for ledger in chosen])
            own = _before(rows, cuts[:, 1], folds)
            choices.append(own + _before(rows, cuts[:, 0], folds) if cuts[:, 0].any() else own)
        return choices


def _before(rows: Indices, cuts: Indices, folds: Any) -> Choices:
    """Outside the cuts' range all folds agree, which saves a look-up for millions of cards."""
    before = rows < cuts.min()
    doubtful = np.flatnonzero(before ^ (rows < cuts.max()))
    before[doubtful] = rows[doubtful] < cuts[folds[doubtful]]
    return before.view(np.int8)


class Cards:
    """A sweep's cases, ready to be dealt. Rows are pooled only if alike in their `measures`."""

    def __init__(self, sweep: Sweep, measures: Callable[[bool], Sequence[str]]) -> None:
        self.sweep = sweep
        self._decks = [deck_of(sweep.side(p), FOLDS, measures(p)) for p in (True, False)]
        self.hands = [
            self._hand(p, deck) for p, deck in zip((True, False), self._decks, strict=True)
        ]

    def _hand(self, positive: bool, deck: Deck) -> Hand:
        side = self.sweep.side(positive)
        column = cache(lambda name: deck.take(side.column(name)))
        weight = 1.0 if side.weight is None else deck.take(side.weight)
        return Hand(
            positive, side.cases, deck.size, self.sweep.scale(positive), weight, 1.0, column
        )

    @lazy
    def ranking(self) -> Ranking:
        rows = (np.arange(d.size) if isinstance(d.rows, slice) else d.rows for d in self._decks)
        return Ranking(self.sweep, list(rows))

    def ranked_by(self, other: Sweep, keys: str) -> Ranking:
        """By another model's sweep, whose keys this sweep has as a column."""
        rows = [np.searchsorted(other.side(h.positive).keys, h.column(keys)) for h in self.hands]
        return Ranking(other, rows, [np.argsort(own, kind="stable") for own in rows])

    def dealings(self, repeats: int) -> Iterator[Dealing]:
        rng = np.random.default_rng(SEED)
        for _ in range(repeats):
            folds, held = zip(*(deck.deal(rng) for deck in self._decks), strict=True)
            hands = zip(self.hands, held, strict=True)
            yield Dealing(
                [hand if n is None else replace(hand, held=n) for hand, n in hands], folds
            )

    @property
    def are_even(self) -> bool:
        return all(deck.even for deck in self._decks)


def has_enough(sweep: Sweep) -> bool:
    return min(sweep.positive.cases, sweep.negative.cases) >= FEWEST_CASES


def repeats_for(sweep: Sweep) -> int:
    return REPEATS if sweep.positive.cases + sweep.negative.cases <= FEW_TO_REPEAT else 1
