"""What to expect on new cases: choose the threshold on some cases, and price it on the others."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from metrics_core.analysis.folds import SEED, deck_of
from metrics_core.analysis.intervals import Interval, Z
from metrics_core.analysis.limits import Limits
from metrics_core.analysis.ordering import Indices
from metrics_core.analysis.point import money
from metrics_core.analysis.prices import FLAGGED_CELL, OPPOSITE, Prices
from metrics_core.analysis.search import edges_of
from metrics_core.analysis.side import Side
from metrics_core.analysis.sweep import Sweep
from metrics_core.predictions import Floats

REPEATS = 5
FOLDS = 10
FEWEST_CASES = 10


@dataclass(frozen=True)
class Expected:
    cost: float
    cost_interval: Interval
    saving: float | None
    saving_interval: Interval | None

    def dearer(self, extra: float) -> "Expected":
        low, high = self.cost_interval
        cost = money(self.cost + extra), (money(low + extra), money(high + extra))
        if self.saving is None or self.saving_interval is None:
            return Expected(*cost, None, None)
        low, high = self.saving_interval
        return Expected(
            *cost, money(self.saving - extra), (money(low - extra), money(high - extra))
        )


class _Hand:
    """One class's cards, with what flagging each adds to the cost."""

    def __init__(self, side: Side, scale: float, prices: Prices, cell: str, edges: Floats) -> None:
        each, per_amount = prices.of_flagging(cell)
        passed_per_amount = prices.per_amount.get(OPPOSITE[cell], 0.0)
        by_amount = bool(per_amount or passed_per_amount)
        self.cases = side.cases
        self.deck = deck_of(side, FOLDS, by_amount=by_amount)
        self.keys = self.deck.take(side.keys)
        amount = self.deck.take(side.amount) if by_amount else 0.0
        # One number for all the cards where that will do, which saves passes over millions.
        self.weight = scale if side.weight is None else self.deck.take(side.weight) * scale
        self.added = (each + per_amount * amount) * self.weight
        self.passed = (
            prices.each.get(OPPOSITE[cell], 0.0) + passed_per_amount * amount
        ) * self.weight
        self.bounds = self.upto(edges)
        self._stretch = np.repeat(np.arange(len(edges) - 1) * FOLDS, np.diff(self.bounds))

    @property
    def typical_mistake(self) -> float:
        """What a wrong decision on one case costs, leaning towards the cases that cost most."""
        size = np.abs(self.added)
        if not np.ndim(size):
            return float(size)
        total = self.times_held(size).sum()
        return float((self.times_held(size) * size).sum() / total) if total else 0.0

    def upto(self, keys: Any) -> Any:
        return np.searchsorted(self.keys, keys, "right")

    def deal(self, rng: np.random.Generator) -> None:
        """Deal again, and total each training set (all but one fold) over each stretch."""
        self.fold, self.held = self.deck.deal(rng)
        cells, shape = self._stretch + self.fold, (len(self.bounds) - 1, FOLDS)
        cards = np.bincount(cells, self.held, math.prod(shape))

        def training(values: Any) -> Floats:
            if np.ndim(values):
                sums = np.bincount(cells, self.times_held(values), math.prod(shape))
            else:
                sums = cards * values
            by_fold = sums.reshape(shape)
            return (by_fold.sum(axis=1, keepdims=True) - by_fold).T

        self.mass_steps = training(self.weight)
        self.cost_steps = training(self.added)
        self.cost_drops = training(np.minimum(self.added, 0.0))

    def times_held(self, values: Any, cards: slice = slice(None)) -> Any:
        values = _part(values, cards)
        return values if self.held is None else values * self.held[cards]

    def running(self, fold: int, stretch: int, keys: Floats) -> tuple[Floats, Floats]:
        """The training set's mass and added cost at each key, from the start of a stretch on."""
        ends = self.upto(keys)
        cards = slice(self.bounds[stretch], ends[-1])
        trains = self.fold[cards] != fold
        mass, cost = (
            steps[fold, :stretch].sum()
            + np.r_[0.0, np.cumsum(self.times_held(values, cards) * trains)][ends - cards.start]
            for steps, values in ((self.mass_steps, self.weight), (self.cost_steps, self.added))
        )
        return mass, cost

    def sums(self, values: Any, start: int, stop: int) -> Floats:
        """Over some cards: the total of a value, of its square, and what centring needs."""
        cards = slice(start, stop)
        weight = _part(self.weight, cards)
        if not (np.ndim(values) or np.ndim(weight)):
            cases = stop - start if self.held is None else self.held[cards].sum()
            return cases * values * np.array([1.0, values, weight])
        values = np.broadcast_to(values, stop - start)
        held = values if self.held is None else values * self.held[cards]
        total = held.sum()
        cross = np.einsum("i,i", held, weight) if np.ndim(weight) else total * weight
        return np.array([total, np.einsum("i,i", held, values), cross])

    def priced(self, cuts: Floats, today_key: float) -> tuple[Floats, Floats]:
        """The `sums` of the cost, and of the saving from today, with each fold at its own cut."""
        surely, possibly, today = self.upto([cuts.min(), cuts.max(), today_key]).tolist()
        costs, savings = np.zeros(3), np.zeros(3)
        # Outside the cuts' range all folds agree, so a whole stretch is flagged or is not.
        for start, stop in pairwise(sorted({0, surely, possibly, today, len(self.keys)})):
            cards = slice(start, stop)
            flagged: Any = float(start < surely)
            if surely <= start < possibly:
                flagged = 1.0 * (self.keys[cards] <= cuts[self.fold[cards]])
            added = _part(self.added, cards)
            costs += self.sums(_part(self.passed, cards) + added * flagged, start, stop)
            savings += self.sums(added * ((start < today) - flagged), start, stop)
        return costs, savings


def _part(values: Any, cards: slice) -> Any:
    return values[cards] if np.ndim(values) else values


def _shortfall(limits: Limits, tp: Floats, fp: Floats, positives: float, share: float) -> Floats:
    """How far training counts are from meeting the limits; zero where they do."""
    gaps = [np.zeros(len(tp))]
    if limits.capacity is not None:
        gaps.append(np.where(tp + fp > limits.capacity * share * (1 + 1e-12), np.inf, 0.0))
    if limits.min_recall:
        gaps.append(limits.min_recall - tp / positives - 1e-12)
    if limits.min_precision:
        gaps.append(limits.min_precision - tp / np.maximum(tp + fp, 1e-300) - 1e-12)
    return np.max(gaps, axis=0)


def _choose(sweep: Sweep, edges: Indices, hands: list[_Hand], fold: int, limits: Limits) -> float:
    """The key of the cheapest allowed threshold on all folds but one, or of the nearest to it."""
    tp, fp = (np.r_[0.0, np.cumsum(hand.mass_steps[fold])] for hand in hands)
    cost = np.r_[0.0, np.cumsum(sum(hand.cost_steps[fold] for hand in hands))]
    positives, share = tp[-1], (tp[-1] + fp[-1]) / sweep.total
    noise = 1e-12 * np.abs(cost).max()

    # As in `search`, only stretches that could beat the best allowed edge are opened.
    allowed = _shortfall(limits, tp, fp, positives, share) <= 0
    promising = _shortfall(Limits(limits.capacity), tp, fp, positives, share)[:-1] <= 0
    if allowed.any():
        floor = cost[:-1] + sum(hand.cost_drops[fold] for hand in hands)
        minimums = Limits(None, limits.min_recall, limits.min_precision)
        promising &= floor <= cost[allowed].min() + noise
        promising &= _shortfall(minimums, tp[1:], fp[:-1], positives, share) <= 0
    first, last = np.flatnonzero(promising)[[0, -1]]

    keys = sweep.last_key(slice(edges[first], edges[last + 1] + 1))
    (tp, cost), (fp, more) = (hand.running(fold, first, keys) for hand in hands)
    gap = _shortfall(limits, tp, fp, positives, share)
    cost = np.where(gap <= gap.min(), cost + more, np.inf)
    return float(keys[np.argmax(cost <= cost.min() + noise)])


def _variance(
    hands: list[_Hand], sums: Sequence[Floats], sizes: list[Floats], by_class: bool
) -> float:
    """The variance of a total over cases. A given prevalence fixes the size of each class."""
    groups = list(zip(sums, sizes, [hand.cases for hand in hands], strict=True))
    if not by_class:
        groups = [(sums[0] + sums[1], sizes[0] + sizes[1], hands[0].cases + hands[1].cases)]
    variance = 0.0
    for (total, squares, cross), (mass, mass_squares, _), cases in groups:
        mean = total / mass
        variance += (squares - 2 * mean * cross + mean**2 * mass_squares) * cases / (cases - 1)
    return max(0.0, variance)


def expected(
    sweep: Sweep,
    prices: Prices,
    limits: Limits,
    today: float | None,
    fixed_prevalence: bool = False,
    step: int | None = None,
) -> Expected | None:
    """Cross-validate the choice of threshold or, given a `step`, price that one as it stands.

    `today` is the threshold to measure a saving from.
    """
    if min(sweep.positive.cases, sweep.negative.cases) < FEWEST_CASES:
        return None
    edges = edges_of(sweep)
    hands = [
        _Hand(side, scale, prices, cell, sweep.last_key(edges))
        for side, scale, cell in zip(
            (sweep.positive, sweep.negative), sweep.scales, FLAGGED_CELL, strict=True
        )
    ]
    rng = np.random.default_rng(SEED)
    today_key = -np.inf if today is None else sweep.turned(today)
    rounds = []
    for _ in range(REPEATS if step is None else 1):
        for hand in hands:
            hand.deal(rng)
        if step is None:
            cuts = np.array([_choose(sweep, edges, hands, fold, limits) for fold in range(FOLDS)])
        else:
            cuts = np.full(FOLDS, sweep.last_key(step))
        sizes = [hand.sums(hand.weight, 0, len(hand.keys)) for hand in hands]
        costs, savings = zip(*(hand.priced(cuts, today_key) for hand in hands), strict=True)
        rounds.append(
            [
                (sums[0][0] + sums[1][0], _variance(hands, sums, sizes, fixed_prevalence))
                for sums in (costs, savings)
            ]
        )
    (cost, cost_variance), (saving, saving_variance) = np.mean(rounds, axis=0)
    # A few dear mistakes make up much of the cost, so it can be far higher more easily than far
    # lower. As in Wilson's interval, about two more mistakes of the dearer kind allow for that.
    lean = max(hand.typical_mistake for hand in hands) * Z / 2
    costs_around = _around(cost + Z * lean, cost_variance + lean**2)
    if today is None:
        return Expected(money(cost), costs_around, None, None)
    # Where every fold keeps today's rule there is no change, and nothing to be unsure of.
    savings_around = _around(saving, saving_variance and saving_variance + lean**2)
    return Expected(money(cost), costs_around, money(saving), savings_around)


def _around(value: float, variance: float) -> Interval:
    reach = Z * math.sqrt(variance)
    return money(value - reach), money(value + reach)
