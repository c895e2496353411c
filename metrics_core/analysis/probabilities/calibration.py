"""Calibration: predicted probabilities against observed rates, on the file's own mix of cases."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from metrics_core.analysis.ranking.side import Side
from metrics_core.analysis.ranking.sweep import Sweep
from metrics_core.analysis.uncertainty.from_sweep import counted
from metrics_core.analysis.uncertainty.intervals import (
    share_interval,
    share_of,
    typical_weights,
)
from metrics_core.analysis.uncertainty.variance import Interval, variance_of
from metrics_core.predictions import Floats

# Finer towards both ends, where most scores of a skewed problem are.
_EDGES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.97, 0.99, 0.997, 0.999)
_FEWEST_IN_BIN = 20
_BLOCK = 1 << 15
_TINY = float(np.finfo(float).eps)  # where scikit-learn clips, so that log loss stays finite


@dataclass(frozen=True)
class Bin:
    low: float
    high: float
    cases: int
    mass: float
    predicted: float
    observed: float
    interval: Interval
    noise: float  # the standard error of `observed`, were the probabilities right

    @property
    def strays(self) -> bool:
        """Whether the model's figure is outside the range, and by enough to notice."""
        gap, (low, high) = abs(self.observed - self.predicted), self.interval
        rarer = min(self.predicted, 1 - self.predicted)
        return not low <= self.predicted <= high and gap > 0.05 * rarer


@dataclass(frozen=True)
class Calibration:
    brier: float
    log_loss: float
    brier_baseline: float  # always answering the positive rate
    log_loss_baseline: float
    bins: tuple[Bin, ...]  # from the lowest probability up
    positive_rate: float

    @property
    def worst(self) -> Bin:
        """The bin that accounts for most of the error beyond chance."""
        return max(self.bins, key=lambda b: b.mass * (abs(b.observed - b.predicted) - 2 * b.noise))

    @property
    def is_off(self) -> bool:
        """Off by more than chance, and by enough to matter: a tenth of the rarer class."""
        gaps = [(abs(b.observed - b.predicted), b) for b in self.bins]
        statistic = sum((gap / b.noise) ** 2 for gap, b in gaps)
        misplaced = sum(b.mass * max(0.0, gap - b.noise) for gap, b in gaps)
        rarer = min(self.positive_rate, 1 - self.positive_rate) * sum(b.mass for b in self.bins)
        if not misplaced > 0.1 * rarer > 0:
            return False
        if statistic > 2 * len(self.bins) + 21:  # above the quantile, by Laurent and Massart
            return True
        from scipy.special import chdtri  # slow to import, and few models get here

        return bool(statistic > chdtri(len(self.bins), 0.001))


def probabilities(sweep: Sweep, side: Side) -> Floats:
    """Each row's probability of being positive, highest first."""
    return 1 - side.keys if sweep.lower_is_positive else 0.0 - side.keys


def losses(p: Floats, positive: bool) -> tuple[Floats, Floats]:
    """Each case's squared error and log loss."""
    right = p if positive else 1 - p
    return (1 - right) ** 2, -np.log(np.clip(right, _TINY, 1 - _TINY))


def _total_losses(side: Side, p: Floats, positive: bool) -> Floats:
    """In blocks, since making whole columns of losses takes longer than the arithmetic."""
    totals = np.zeros(2)
    for start in range(0, len(p), _BLOCK):
        rows = slice(start, start + _BLOCK)
        mass = 1.0 if side.mass is None else side.mass[rows]
        totals += [(loss * mass).sum() for loss in losses(p[rows], positive)]
    return totals


def calibration(sweep: Sweep) -> Calibration:
    chances = [probabilities(sweep, side) for side in (sweep.positive, sweep.negative)]
    total = sweep.positive.total + sweep.negative.total
    brier, log_loss = (
        _total_losses(sweep.positive, chances[0], True)
        + _total_losses(sweep.negative, chances[1], False)
    ) / total
    rate = sweep.positive.total / total
    entropy = sum(-share * math.log(share) for share in (rate, 1 - rate) if share)
    bins = _bins(sweep, chances)
    return Calibration(float(brier), float(log_loss), rate * (1 - rate), entropy, bins, rate)


def _bins(sweep: Sweep, chances: list[Floats]) -> tuple[Bin, ...]:
    sides = (sweep.positive, sweep.negative)

    def rows_from(edge: float) -> list[int]:
        key = 1 - edge if sweep.lower_is_positive else -edge
        return [int(np.searchsorted(side.keys, key, "right")) for side in sides]

    def cases_between(low: float, high: float) -> int:
        return sum(
            stop - start if side.count is None else int(side.count[start:stop].sum())
            for side, start, stop in zip(sides, rows_from(high), rows_from(low), strict=True)
        )

    fewest = min(_FEWEST_IN_BIN, max(1, cases_between(0, 2) // 4))
    edges = [0.0]
    for edge in _EDGES:
        if min(cases_between(edges[-1], edge), cases_between(edge, 2)) >= fewest:
            edges.append(edge)

    bins = []
    for low, high in pairwise([*edges, 2.0]):  # past 1, so that a score of exactly 1 is in
        spans = list(zip(sides, rows_from(high), rows_from(low), strict=True))
        hits, misses = (counted(*span) for span in spans)
        interval = share_interval(share := share_of(hits, misses), typical_weights(sweep))
        if interval is None:
            continue
        mass, promised = hits.mass + misses.mass, 0.0
        for (side, start, stop), p in zip(spans, chances, strict=True):
            part = p[start:stop] if side.mass is None else p[start:stop] * side.mass[start:stop]
            promised += float(part.sum())
        predicted, observed = promised / mass, hits.mass / mass
        hit, miss = (
            part.squares / part.mass if part.mass else (hits.squares + misses.squares) / mass
            for part in (hits, misses)
        )
        spread = predicted * (1 - predicted) * ((1 - predicted) * hit + predicted * miss)
        spread *= variance_of(share).effect.inflation
        # At least half a case of noise, so that one error in a near-certain bin is not significant.
        noise = max(math.sqrt(max(0.0, spread) / mass), max(hit, miss) / mass / 2)
        cases = cases_between(low, high)
        bins.append(Bin(low, min(high, 1.0), cases, mass, predicted, observed, interval, noise))
    return tuple(bins)
