"""Choosing the steps to draw, so that a long curve keeps its shape. No result is read from them."""

from collections.abc import Iterable

import numpy as np

from metrics_core.analysis.ranking.ordering import Indices
from metrics_core.analysis.ranking.sweep import Sweep


def thinned(sweep: Sweep, most: int, keep: Iterable[int | None] = ()) -> Indices:
    """About `most` steps: all of them if they fit, and always those in `keep`.

    Half follow the positives, since precision, recall and cost all turn where one is caught;
    when the positives are few, every such corner is in. The rest are spread both evenly and by
    ratio, for the start of the ranking where a handful of cases move precision a long way.
    """
    last = len(sweep) - 1
    if last < most:
        return np.arange(last + 1)
    caught = sweep.totals().positive_rows
    ends = sweep.corners[0]
    if len(ends) <= most // 2:
        corners = np.searchsorted(caught, ends.astype(caught.dtype))
        if len(ends) <= most // 3:
            corners = np.r_[corners, corners - 1]  # the foot of each rise too
    else:
        # Evenly by recall, and ever closer towards the end, which matters if misses are costly.
        shares = np.r_[np.linspace(0, 1, most // 3), 1 - np.geomspace(1 / ends[-1], 1, most // 6)]
        corners = np.searchsorted(caught, np.rint(shares * ends[-1]).astype(caught.dtype))
    # Early on, each single positive makes a visible tooth in the precision curve.
    early = np.searchsorted(caught, ends[: most // 12].astype(caught.dtype))
    corners = np.unique(np.r_[corners, early, early - 1])
    spare = (most - len(corners)) // 4
    spread = np.rint(np.r_[np.linspace(0, last, spare), np.geomspace(1, last, 3 * spare)])
    kept = [step for step in keep if step is not None]
    return np.unique(np.r_[corners, spread, kept].astype(np.intp))
