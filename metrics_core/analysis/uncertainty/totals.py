"""The sums from which a mean and its variance follow."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce
from operator import add

from metrics_core.analysis.clusters import Clustering
from metrics_core.predictions import Floats


@dataclass(frozen=True, eq=False)
class ClusterSums:
    """`Totals.mass` and `Totals.total` within each cluster. The last is for rows in none."""

    clustering: Clustering
    mass: Floats
    total: Floats

    def __add__(self, other: ClusterSums) -> ClusterSums:
        return ClusterSums(self.clustering, self.mass + other.mass, self.total + other.total)

    def times(self, mass: float, total: float) -> ClusterSums:
        return ClusterSums(self.clustering, self.mass * mass, self.total * total)


@dataclass(frozen=True)
class Totals:
    """Sums over cases, each with a weight w and a value x. For a rate, x is 0 or 1."""

    cases: float = 0.0
    mass: float = 0.0  # of w
    squares: float = 0.0  # of w²
    total: float = 0.0  # of wx
    cross: float = 0.0  # of w²x
    second: float = 0.0  # of w²x²
    by_cluster: tuple[ClusterSums, ...] = ()  # for each clustering of the file

    @classmethod
    def of_trials(cls, share: float, cases: float) -> Totals:
        """So many cases of equal weight, of which that share have the value 1."""
        hits = share * cases
        return cls(cases, cases, cases, hits, hits, hits)

    @property
    def sums(self) -> tuple[float, float, float, float, float, float]:
        return self.cases, self.mass, self.squares, self.total, self.cross, self.second

    @property
    def mean(self) -> float | None:
        return self.total / self.mass if self.mass > 0 else None

    @property
    def effective_size(self) -> float:
        """Kish's effective sample size."""
        return self.mass**2 / self.squares if self.squares > 0 else 0.0

    def __add__(self, other: Totals) -> Totals:
        if self.by_cluster and other.by_cluster:
            by_cluster = tuple(map(add, self.by_cluster, other.by_cluster))
        elif not self.mass or not other.mass:
            by_cluster = self.by_cluster or other.by_cluster
        else:
            by_cluster = ()  # the clusters of one side are unknown
        return replace(Totals(*map(add, self.sums, other.sums)), by_cluster=by_cluster)

    def __sub__(self, other: Totals) -> Totals:
        return self + other.repeated(-1.0)

    def repeated(self, times: float) -> Totals:
        """As if each case occurred so many times."""
        by_cluster = tuple(sums.times(times, times) for sums in self.by_cluster)
        cases, mass, squares, total, cross, second = (value * times for value in self.sums)
        return Totals(cases, mass, squares, total, cross, second, by_cluster)

    def reweighted(self, factor: float) -> Totals:
        """With every weight multiplied."""
        return Totals(
            self.cases,
            self.mass * factor,
            self.squares * factor**2,
            self.total * factor,
            self.cross * factor**2,
            self.second * factor**2,
            tuple(sums.times(factor, factor) for sums in self.by_cluster),
        )

    def times(self, factor: float) -> Totals:
        """With every value multiplied."""
        return replace(
            self,
            total=self.total * factor,
            cross=self.cross * factor,
            second=self.second * factor**2,
            by_cluster=tuple(sums.times(1.0, factor) for sums in self.by_cluster),
        )


def combined(parts: Iterable[Totals]) -> Totals:
    return reduce(add, parts, Totals())
