"""Means over cases, with counts and weights, that can be added up and set against each other."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from metrics_core.analysis.uncertainty.intervals import Interval, Part, Z, share_interval
from metrics_core.predictions import Floats, Predictions

FEWEST_CASES = 10  # for a test of a difference

Codes = NDArray[np.integer]


def totals(values: Floats, codes: Codes | None = None, groups: int = 1) -> Floats:
    """Each group's sum, the same to the last digit in any order of the rows.

    The values are cut into slices of bits so narrow that no addition within one has to round.
    """
    result, rest = np.zeros(groups), values
    for _ in range(3):
        largest = max(rest.max(initial=0.0), -rest.min(initial=0.0))
        if largest == 0:
            break
        anchor = math.ldexp(3.0, math.frexp(largest)[1] + len(values).bit_length())
        part = rest + anchor
        part -= anchor
        result += part.sum() if codes is None else np.bincount(codes, part, groups)
        rest = np.subtract(rest, part, out=part)
    return result


def student(cases: float) -> float:
    """The 97.5% point of Student's t for a mean of so many cases."""
    from scipy.special import stdtrit

    return float(stdtrit(max(1.0, cases - 1), 0.975))


def critical_z(chance: float, tests: int = 1) -> float:
    """The z that noise passes in any of so many one-sided tests with at most this chance."""
    return NormalDist().inv_cdf(1 - chance / max(1, tests))


def p_value(z: float) -> float:
    """Two-sided."""
    return math.erfc(abs(z) / math.sqrt(2))


@dataclass(frozen=True)
class Tally:
    """Sums over cases with weight w and value x, from which their mean and its error follow."""

    cases: float = 0.0
    mass: float = 0.0  # of w
    squares: float = 0.0  # of w²
    total: float = 0.0  # of wx
    cross: float = 0.0  # of w²x
    second: float = 0.0  # of w²x²

    def __add__(self, other: Tally) -> Tally:
        return Tally(*(a + b for a, b in self._beside(other)))

    def __sub__(self, other: Tally) -> Tally:
        return Tally(*(a - b for a, b in self._beside(other)))

    def _beside(self, other: Tally) -> Iterator[tuple[float, float]]:
        return zip(vars(self).values(), vars(other).values(), strict=True)

    @property
    def mean(self) -> float | None:
        return self.total / self.mass if self.mass > 0 else None

    @property
    def evidence(self) -> float:
        """How many cases of equal weight would say as much."""
        return self.mass**2 / self.squares if self.squares > 0 else 0.0

    @property
    def variance(self) -> float:
        """Of the total, for a fixed mass."""
        mean = self.mean or 0.0
        spread = self.second - 2 * mean * self.cross + mean**2 * self.squares
        if spread <= 1e-13 * self.second or self.cases < 2:
            return 0.0
        return spread * self.cases / (self.cases - 1)

    def interval(self, floor: float = -math.inf) -> Interval | None:
        """On the mean. None where the cases are all alike, which shows nothing of the noise."""
        if self.mean is None or not self.variance:
            return None
        reach = student(self.evidence) * math.sqrt(self.variance) / self.mass
        return max(floor, self.mean - reach), self.mean + reach

    def share_interval(self, typical: tuple[float, float] | None = None) -> Interval | None:
        """Wilson's, on the mean of values that are all 0 or 1."""
        misses = Part(self.mass - self.total, self.squares - self.cross)
        return share_interval(Part(self.total, self.cross), misses, typical)


def excess(one: Tally, other: Tally) -> float:
    """By how many standard errors one mean is above another. Zero on too few cases."""
    if min(one.evidence, other.evidence) < FEWEST_CASES:
        return 0.0
    both = one + other
    # A small group that happens to look steady is given at least the spread of all the cases.
    pooled = both.variance / both.squares
    variance = sum(max(t.variance, pooled * t.squares) / t.mass**2 for t in (one, other))
    gap = one.total / one.mass - other.total / other.mass
    return gap / math.sqrt(variance) if variance else 0.0


def share_excess(one: Tally, other: Tally) -> float:
    """The same for two shares, by the likelihood ratio, which holds up near 0% and 100%."""
    if one.mean is None or other.mean is None:
        return 0.0
    sizes = np.array([one.evidence, other.evidence])
    hits = sizes * [one.mean, other.mean]
    even = sizes * hits.sum() / sizes.sum()
    hits -= np.clip(hits - even, -0.5, 0.5)  # Yates's correction
    seen, expected = np.r_[hits, sizes - hits], np.r_[even, sizes - even]
    used = (seen > 0) & (expected > 0)
    deviance = 2 * float((seen[used] * np.log(seen[used] / expected[used])).sum())
    return math.copysign(math.sqrt(max(0.0, deviance)), one.mean - other.mean)


@dataclass(frozen=True, eq=False)
class Cases:
    """What each row stands for."""

    rows: int
    count: Floats | None = None
    weight: Floats | None = None

    @classmethod
    def of(cls, predictions: Predictions) -> Cases:
        return cls(predictions.rows, predictions.count, predictions.weight)

    def take(self, rows: Any) -> Cases:
        """The cases at some positions."""
        count, weight = (None if c is None else c[rows] for c in (self.count, self.weight))
        return Cases(len(rows), count, weight)

    @property
    def counts(self) -> Floats:
        return np.ones(self.rows) if self.count is None else self.count

    @property
    def mass(self) -> Floats:
        return self.counts if self.weight is None else self.counts * self.weight

    def sums(self, values: Any, codes: Codes | None = None, groups: int = 1) -> Floats:
        """The total of a value in each group. A count or a weight multiplies it."""
        plain = self.count is None and self.weight is None
        if plain and np.ndim(values) == 0:
            sizes = [self.rows] if codes is None else np.bincount(codes, minlength=groups)
            return np.multiply(sizes, float(values))
        return totals(np.asarray(values, float) if plain else values * self.mass, codes, groups)

    def sum(self, values: Any = 1.0) -> float:
        return float(self.sums(values)[0])

    def tallies(self, values: Any, codes: Codes | None = None, groups: int = 1) -> list[Tally]:
        def sums(of: Any) -> Floats:
            return self.sums(of, codes, groups)

        mass, total, weight = sums(1.0), sums(values), self.weight
        if weight is None:
            columns = [mass, mass, mass, total, total, sums(values * values)]
        else:
            cases = Cases(self.rows, self.count).sums(1.0, codes, groups)
            weighted = values * weight
            columns = [cases, mass, sums(weight), total, sums(weighted), sums(weighted * values)]
        return [Tally(*row) for row in np.transpose(columns).tolist()]

    def tally(self, values: Any) -> Tally:
        return self.tallies(values)[0]


@dataclass(frozen=True)
class Gain:
    """By how much one model beats another on the same cases."""

    value: float
    interval: Interval
    z: float

    @classmethod
    def of(cls, value: float, variance: float, reach: float = Z) -> Gain:
        error = math.sqrt(variance)
        z = value / error * Z / reach if error else 0.0
        return cls(value, (value - reach * error, value + reach * error), z)

    def to_dict(self) -> dict[str, Any]:
        return {"value": self.value, "interval": self.interval}


def paired_gain(cases: Cases, gains: Floats, scale: float = 1.0) -> Gain | None:
    """The total of each case's gain, times `scale`."""
    tally = cases.tally(gains)
    if tally.cases < FEWEST_CASES:
        return None
    # One more typical disagreement, so that a few which all fall one way do not look certain.
    differing = float(cases.counts[gains != 0].sum())
    variance = tally.variance + (tally.second / differing if differing else 0.0)
    return Gain.of(tally.total * scale, variance * scale**2, student(tally.evidence))
