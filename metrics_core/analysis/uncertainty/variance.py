"""The variance of a total: for independent rows, and allowing for clusters."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from metrics_core.analysis.clusters import Clustering
from metrics_core.analysis.uncertainty.totals import Totals, combined
from metrics_core.predictions import Floats

Z = NormalDist().inv_cdf(0.975)
Interval = tuple[float, float]

FEWEST_CLUSTERS = 5  # fewer are used only if they differ by clearly more than chance
_CLEARLY = 0.001  # the significance level for that
_CORRELATED = NormalDist().inv_cdf(0.9)  # in standard errors of the lag-1 autocorrelation
_MOST_CORRELATED = 0.9
_BLOCK_BIAS = 0.15  # the share of the variance that blocks of days may miss


def student(df: float) -> float:
    """The 97.5% point of Student's t."""
    if df == math.inf:
        return Z
    from scipy.special import stdtrit  # slow to import

    return float(stdtrit(max(1.0, df), 0.975))


@dataclass(frozen=True)
class DesignEffect:
    """What clusters do to a variance. The default is no effect."""

    ratio: float = 1.0  # the cluster-robust variance over the plain one
    df: float = math.inf  # the degrees of freedom of that estimate
    column: str = ""
    clusters: int = 0
    days_in_block: int = 1
    skewness: float = 0.0  # of the total

    @property
    def inflation(self) -> float:
        """The factor on the plain variance that makes a normal 95% interval wide enough.

        That is the wider of the plain interval and the cluster-robust one with Student's t.
        """
        return max(1.0, self.ratio * (student(self.df) / Z) ** 2)

    def adjusted(self, z: float) -> float:
        """A z score that took rows as independent, as the z score with the right p-value."""
        if self.ratio <= 0:
            return z
        t = abs(z) / math.sqrt(self.ratio)
        if self.df != math.inf:
            from scipy.special import ndtri, stdtr

            t = min(t, -float(ndtri(stdtr(self.df, -t))))
        return math.copysign(min(abs(z), t), z)


NO_EFFECT = DesignEffect()


@dataclass(frozen=True)
class Variance:
    plain: float  # if the rows were independent
    effect: DesignEffect = NO_EFFECT

    def plus(self, extra: float) -> Variance:
        """With more variance, which the clusters do not multiply."""
        plain = self.plain + extra
        if not plain:
            return self
        ratio = (self.plain * self.effect.ratio + extra) / plain
        return Variance(plain, replace(self.effect, ratio=ratio))

    def times(self, factor: float) -> Variance:
        return Variance(self.plain * factor, self.effect)

    def interval(self, value: float, df: float = math.inf) -> Interval:
        """The 95% confidence interval around a total. `df` is that of the plain variance."""
        effect, error = self.effect, math.sqrt(self.plain)
        reach = error * max(student(df), Z * math.sqrt(effect.inflation))
        # A few extreme days skew the total, and a file that missed them also understates its
        # variance. The first Edgeworth term of the t statistic lengthens that side.
        between_clusters = error * math.sqrt(max(0.0, effect.ratio - 1))  # a standard error
        shift = between_clusters * effect.skewness * (2 * student(effect.df) ** 2 + 1) / 6
        return value - reach + min(0.0, shift), value + reach + max(0.0, shift)


def variance_of(*strata: Totals, centred: bool = True, ddof: int = 1) -> Variance:
    """Of the strata's summed total, if the mass of each is fixed.

    Without `centred`, the values are taken to have a true mean of zero.
    """
    strata = tuple(stratum for stratum in strata if stratum.mass > 0)
    means = [stratum.total / stratum.mass if centred else 0.0 for stratum in strata]
    plain = sum(_plain(stratum, mean, ddof) for stratum, mean in zip(strata, means, strict=True))
    if not plain:
        return Variance(0.0)
    effects: list[DesignEffect] = []
    # Once for each clustering, with that clustering's sums from every stratum.
    for sums in zip(*(stratum.by_cluster for stratum in strata), strict=False):
        residuals = sum(own.total - mean * own.mass for own, mean in zip(sums, means, strict=True))
        shares = sum(own.mass / own.mass.sum() for own in sums) / len(sums)
        effects += _design_effects(sums[0].clustering, np.array(residuals), np.array(shares), plain)
    return Variance(plain, largest(effects))


def variance_by_class(classes: Sequence[Totals], fixed_prevalence: bool, ddof: int = 1) -> Variance:
    """A given prevalence fixes the size of each class, so only the variance within each counts."""
    strata = classes if fixed_prevalence else [combined(classes)]
    return variance_of(*strata, ddof=ddof)


def largest(effects: Sequence[DesignEffect]) -> DesignEffect:
    """The one that gives the widest interval, which depends on its degrees of freedom too."""
    return max(effects, key=lambda own: own.ratio * student(own.df) ** 2, default=NO_EFFECT)


def _plain(totals: Totals, mean: float, ddof: int) -> float:
    """The sum of w²(x - mean)² over the cases, with Bessel's correction."""
    spread = totals.second - 2 * mean * totals.cross + mean**2 * totals.squares
    if spread <= 1e-13 * totals.second or totals.cases < 2:
        return 0.0
    return spread * totals.cases / (totals.cases - ddof)


def _design_effects(
    clustering: Clustering, residuals: Floats, shares: Floats, plain: float
) -> Iterator[DesignEffect]:
    """Of the clusters and, where neighbouring days are correlated, of blocks of days.

    `residuals` is each cluster's total less its share of the mean, and `shares` its part of the
    mass. Rows in no cluster are taken to be as dependent as the others.
    """
    occupied = np.flatnonzero(shares[:-1] > 1e-12)
    if len(occupied) < 2:
        return
    known = shares[occupied].sum()
    shares = shares[occupied] / known
    residuals = residuals[occupied] - shares * residuals[occupied].sum()
    longest = _block_length(residuals, plain * known) if clustering.is_time else 1
    # A few long blocks can understate the variance, so shorter ones are tried too.
    for length in sorted({1, math.ceil(longest / 3), longest}):
        size = len(occupied) // length
        blocks = np.arange(len(occupied)) * size // len(occupied)
        # Each residual is shrunk by its own cluster's pull on the mean, which this undoes (CR2).
        leverage = np.bincount(blocks, shares)
        scaled = np.bincount(blocks, residuals) / np.sqrt(np.maximum(1 - leverage, 1e-12))
        robust = float(scaled @ scaled)
        ratio = robust / (plain * known)
        if size >= FEWEST_CLUSTERS or _beyond_chance(ratio, size - 1):
            skewness = float((scaled**3).sum() / robust**1.5) if robust > 1e-200 else 0.0
            clusters = round(size * clustering.distinct / clustering.size)
            yield DesignEffect(
                float(ratio), size - 1, clustering.column, clusters, length, skewness
            )


def _beyond_chance(ratio: float, df: int) -> bool:
    from scipy.special import chdtri

    return bool(ratio * df > chdtri(df, _CLEARLY))


def _block_length(residuals: Floats, plain: float) -> int:
    """Days to a block. Blocks of L days miss 2r / (L (1 - r²)) of an AR(1) series' variance."""
    days, squares = len(residuals), float(residuals @ residuals)
    r = float(residuals[1:] @ residuals[:-1]) / squares if squares else 0.0
    if r * math.sqrt(days) < _CORRELATED:
        return 1
    # The cases' own noise dilutes the correlation of the days' shocks, so it is taken out.
    r = min(_MOST_CORRELATED, r / max(r, 1 - plain / squares))
    wanted = math.ceil(2 * r / (_BLOCK_BIAS * (1 - r**2)))
    return max(1, min(wanted, days // FEWEST_CLUSTERS))


def effect_on_difference(one: Totals, other: Totals) -> DesignEffect:
    """The design effect on the difference of two means, whose cases may share clusters."""
    if min(one.mass, other.mass) <= 0:
        return NO_EFFECT
    effect = variance_of(one.times(1 / one.mass), other.times(-1 / other.mass)).effect
    occupied = (
        int(np.count_nonzero(sums.mass[:-1] > 1e-12 * side.mass))
        for side in (one, other)
        for sums in side.by_cluster
    )
    # The side with fewer clusters limits what is known of the variance. One with too few to show
    # its own is taken to be as dependent as the other.
    fewest = min(occupied, default=math.inf)
    if fewest < FEWEST_CLUSTERS:
        return largest([effect, variance_of(one).effect, variance_of(other).effect])
    return replace(effect, df=min(effect.df, fewest - 1))
