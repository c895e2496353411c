"""Whether a difference is more than chance."""

from __future__ import annotations

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from metrics_core.analysis.uncertainty.sample import Sample
from metrics_core.analysis.uncertainty.totals import Totals
from metrics_core.analysis.uncertainty.variance import (
    NO_EFFECT,
    DesignEffect,
    Interval,
    Variance,
    Z,
    effect_on_difference,
    student,
    variance_of,
)
from metrics_core.predictions import Floats

FEWEST_CASES = 10  # for a test of a difference, and of each class for cross-validation


def critical_z(alpha: float, tests: int = 1) -> float:
    """The Bonferroni critical value for so many one-sided tests at a joint level `alpha`."""
    return NormalDist().inv_cdf(1 - alpha / max(1, tests))


def p_value(z: float) -> float:
    """Two-sided."""
    return math.erfc(abs(z) / math.sqrt(2))


def z_of_means(one: Totals, other: Totals) -> float:
    """By how many standard errors one mean is above another. Zero on too few cases."""
    if min(one.effective_size, other.effective_size) < FEWEST_CASES:
        return 0.0
    both = one + other
    # A small group can understate its variance, so each gets at least the pooled one per case.
    pooled = variance_of(both).plain / both.squares
    variance = sum(
        max(variance_of(side).plain, pooled * side.squares) / side.mass**2 for side in (one, other)
    )
    if not variance:
        return 0.0
    z = (one.total / one.mass - other.total / other.mass) / math.sqrt(variance)
    return effect_on_difference(one, other).adjusted(z)


def z_of_shares(one: Totals, other: Totals) -> float:
    """The same for two shares, by the likelihood-ratio test, which holds up near 0% and 100%."""
    if one.mean is None or other.mean is None:
        return 0.0
    sizes = np.array([one.effective_size, other.effective_size])
    hits = sizes * [one.mean, other.mean]
    even = sizes * hits.sum() / sizes.sum()
    hits -= np.clip(hits - even, -0.5, 0.5)  # Yates's correction
    observed, expected = np.r_[hits, sizes - hits], np.r_[even, sizes - even]
    used = (observed > 0) & (expected > 0)
    deviance = 2 * float((observed[used] * np.log(observed[used] / expected[used])).sum())
    z = math.copysign(math.sqrt(max(0.0, deviance)), one.mean - other.mean)
    return effect_on_difference(one, other).adjusted(z)


@dataclass(frozen=True)
class Gain:
    """By how much one model or rule beats another on the same cases."""

    value: float
    interval: Interval
    z: float
    effect: DesignEffect = NO_EFFECT

    @classmethod
    def of(cls, value: float, variance: Variance, df: float = math.inf) -> Gain:
        z = value / math.sqrt(variance.plain) if variance.plain else 0.0
        z = min(z * Z / student(df), variance.effect.adjusted(z), key=abs)
        return cls(value, variance.interval(value, df), z, variance.effect)

    def to_dict(self) -> dict[str, Any]:
        return {"value": self.value, "interval": self.interval}


def paired_gain(sample: Sample, gains: Floats, scale: float = 1.0) -> Gain | None:
    """The total of each case's gain, times `scale`: a paired t test."""
    totals = sample.totals(gains)
    if totals.cases < FEWEST_CASES:
        return None
    # Add one more typical disagreement, so that a few which all fall one way do not look certain.
    differing = float(sample.counts[gains != 0].sum())
    variance = variance_of(totals).plus(totals.second / differing if differing else 0.0)
    return Gain.of(totals.total * scale, variance.times(scale**2), totals.effective_size - 1)
