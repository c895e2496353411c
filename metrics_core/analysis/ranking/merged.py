"""The two sorted classes, merged by search rather than sorted again."""

import numpy as np
from numpy.typing import NDArray

from metrics_core.analysis.ranking.ordering import Indices, places, run_ends
from metrics_core.analysis.ranking.side import Side
from metrics_core.lazy import lazy


class Merged:
    """Both classes and what follows from their order. Rescaled sweeps share one."""

    def __init__(self, positive: Side, negative: Side) -> None:
        self.positive = positive
        self.negative = negative

    @lazy
    def corners(self) -> tuple[Indices, Indices, Indices]:
        """At each distinct positive score: positives flagged, negatives ahead, negatives flagged.

        The areas need no more than this, which at 2% positives is a fiftieth of the curve.
        """
        ends = run_ends(self.positive.keys)
        keys = self.positive.keys
        return ends, *places(self.negative.keys, keys[ends - 1] if len(ends) < len(keys) else keys)

    @lazy
    def steps(self) -> tuple[NDArray[np.integer], NDArray[np.integer]]:
        """Rows of each class flagged at every candidate, starting from flagging nothing."""
        positives, negatives = self.positive.keys, self.negative.keys
        size = len(positives) + len(negatives)
        is_positive = np.zeros(size, bool)
        is_positive[np.searchsorted(negatives, positives) + np.arange(len(positives))] = True
        merged = np.empty(size)
        merged[is_positive] = positives
        merged[~is_positive] = negatives
        kind = np.int32 if size < 2**31 else np.int64
        boundary = np.ones(size + 1, bool)
        np.not_equal(merged[1:], merged[:-1], out=boundary[1:-1])
        del merged
        ends: NDArray[np.integer] = np.flatnonzero(boundary).astype(kind)
        caught: NDArray[np.integer] = np.zeros(size + 1, kind)
        np.cumsum(is_positive, out=caught[1:])
        caught = caught[boundary]
        return caught, ends - caught
