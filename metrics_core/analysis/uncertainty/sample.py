"""What each row stands for, and the totals of a value over such rows."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from metrics_core.analysis.clusters import Clustering, Clusterings, clusterings_of
from metrics_core.analysis.uncertainty.totals import ClusterSums, Totals
from metrics_core.predictions import Floats, Predictions

Codes = NDArray[np.integer]


def exact_sums(values: Floats, codes: Codes | None = None, groups: int = 1) -> Floats:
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


@dataclass(frozen=True, eq=False)
class Sample:
    """A count repeats a row, so it adds evidence. A weight changes totals and adds none.

    In its methods `values` is one number for each row, or a single number for all of them.
    """

    rows: int
    count: Floats | None = None
    weight: Floats | None = None
    clusterings: Clusterings = ()

    @classmethod
    def of(cls, predictions: Predictions) -> Sample:
        clusterings = clusterings_of(predictions)
        return cls(predictions.rows, predictions.count, predictions.weight, clusterings)

    def take(self, rows: NDArray[Any]) -> Sample:
        """Some rows, given as positions or as a mask."""
        size = int(np.count_nonzero(rows)) if rows.dtype == bool else len(rows)
        count, weight = (None if c is None else c[rows] for c in (self.count, self.weight))
        return Sample(size, count, weight, tuple(own.take(rows) for own in self.clusterings))

    @property
    def counts(self) -> Floats:
        return np.ones(self.rows) if self.count is None else self.count

    @property
    def mass(self) -> Floats:
        return self.counts if self.weight is None else self.counts * self.weight

    @property
    def _is_plain(self) -> bool:
        return self.count is None and self.weight is None

    def sums(self, values: Any, codes: Codes | None = None, groups: int = 1) -> Floats:
        """The sum of a value in each group. A count or a weight multiplies it."""
        if not self._is_plain:
            return exact_sums(values * self.mass, codes, groups)
        if np.ndim(values):
            return exact_sums(np.asarray(values, float), codes, groups)
        sizes = [self.rows] if codes is None else np.bincount(codes, minlength=groups)
        return np.multiply(sizes, float(values))

    def sum(self, values: Any = 1.0) -> float:
        return float(self.sums(values)[0])

    def totals(self, values: Any) -> Totals:
        return self.totals_by_group(values, None, 1)[0]

    def totals_by_group(self, values: Any, codes: Codes | None, groups: int) -> list[Totals]:
        def sums(of: Any) -> Floats:
            return self.sums(of, codes, groups)

        mass, total, weight = sums(1.0), sums(values), self.weight
        if weight is None:
            columns = [mass, mass, mass, total, total, sums(values * values)]
        else:
            cases = Sample(self.rows, self.count).sums(1.0, codes, groups)
            weighted = values * weight
            columns = [cases, mass, sums(weight), total, sums(weighted), sums(weighted * values)]
        per_clustering = [
            self._cluster_sums(own, values, codes, groups) for own in self.clusterings
        ]
        return [
            replace(Totals(*row), by_cluster=tuple(own[group] for own in per_clustering))
            for group, row in enumerate(np.transpose(columns).tolist())
        ]

    def _cluster_sums(
        self, clustering: Clustering, values: Any, codes: Codes | None, groups: int
    ) -> list[ClusterSums]:
        width, cells = clustering.size + 1, clustering.codes.astype(np.intp)
        if codes is not None:
            cells += codes.astype(np.intp) * width
        mass = self.sums(1.0, cells, groups * width)
        total = self.sums(values, cells, groups * width) if np.ndim(values) else mass * values
        pairs = zip(mass.reshape(groups, width), total.reshape(groups, width), strict=True)
        return [ClusterSums(clustering, *pair) for pair in pairs]
