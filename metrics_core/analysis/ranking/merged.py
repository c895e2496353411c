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
        keys = self.negative.keys
        kind = np.int32 if len(self.positive) + len(keys) < 2**31 else np.int64
        # The negatives that are flagged at each negative's score.
        negatives: NDArray[np.integer] = np.concatenate([[0], run_ends(keys)], dtype=kind)
        # A positive's score adds a candidate, unless a negative has that score too.
        positives, ahead, flagged = self.corners
        is_new = ahead == flagged
        after = np.searchsorted(negatives, flagged.astype(kind))
        negatives = np.insert(negatives, after[is_new] + 1, flagged[is_new])
        starts = after + np.cumsum(is_new)
        lengths = np.diff(starts, prepend=0, append=len(negatives))
        return np.repeat(np.r_[0, positives].astype(kind), lengths), negatives
