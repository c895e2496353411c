"""Dealing cases into folds, the same way however the rows were ordered or counted."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from metrics_core.analysis.ranking.ordering import Indices
from metrics_core.analysis.ranking.side import Side
from metrics_core.predictions import Floats

SEED = 20_240_229
DEALT_EVENLY = 200_000  # above this many cases, chance alone makes the folds even enough


@dataclass(frozen=True, eq=False)
class Deck:
    """One class as cards in score order. A card is one case, or one fold's share of a big group."""

    rows: Indices | slice  # the side's row behind each card
    size: int
    folds: int
    pile_cards: Indices  # (groups, folds): the cards of groups too big to deal one by one
    pile_sizes: NDArray[np.int64]
    even: bool

    def deal(self, rng: np.random.Generator) -> tuple[NDArray[np.int8], Floats | None]:
        """Each card's fold, and how many cases it holds (None: one each)."""
        if self.even:
            return rng.permutation((np.arange(self.size) % self.folds).astype(np.int8)), None
        fold = rng.integers(self.folds, size=self.size, dtype=np.int8)
        if not len(self.pile_sizes):
            return fold, None
        cases = np.ones(self.size)
        fold[self.pile_cards] = np.arange(self.folds)
        cases[self.pile_cards] = rng.multinomial(self.pile_sizes, [1 / self.folds] * self.folds)
        return fold, cases

    def take(self, column: Any) -> Any:
        """A value for each row, as a value for each card. One number for all stays as it is."""
        return column[self.rows] if np.ndim(column) else column


def deck_of(side: Side, folds: int, measures: Iterable[str] = ()) -> Deck:
    """Rows that are alike in all that matters are pooled first, as if the file were counted."""
    no_piles = np.zeros((0, folds), np.intp), np.zeros(0, np.int64)
    if side.cases <= DEALT_EVENLY:
        if side.count is None:
            return Deck(slice(None), side.cases, folds, *no_piles, even=True)
        rows = np.repeat(np.arange(len(side)), side.count.astype(np.intp))
        return Deck(rows, side.cases, folds, *no_piles, even=True)

    columns = [c for c in (side.keys, side.weight, *map(side.column, measures)) if c is not None]
    # The rows are in order, so a group outnumbers the folds only if rows that far apart are alike.
    if side.count is None and not np.all([c[folds:] == c[:-folds] for c in columns], axis=0).any():
        return Deck(slice(None), len(side), folds, *no_piles, even=False)
    starts = np.flatnonzero(np.r_[True, np.any([c[1:] != c[:-1] for c in columns], axis=0)])
    if side.count is None:
        sizes = np.diff(starts, append=len(side))
    else:
        sizes = np.add.reduceat(side.count, starts).astype(np.int64)
    cards, big = np.minimum(sizes, folds), sizes > folds
    piles = (np.cumsum(cards) - cards)[big, None] + np.arange(folds)
    return Deck(np.repeat(starts, cards), int(cards.sum()), folds, piles, sizes[big], even=False)
