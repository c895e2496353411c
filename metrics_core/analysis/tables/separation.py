"""How far apart the two classes' scores lie."""

from dataclasses import dataclass

import numpy as np

from metrics_core.analysis.ranking.sweep import Sweep
from metrics_core.predictions import Floats

_BINS = 40
_TAIL = 0.002  # of a class, which may lie beyond the ends so that an outlier cannot set the scale


def ks(sweep: Sweep) -> float:
    """The largest gap, either way, between recall and the false-alarm rate."""
    positive, negative = sweep.positive, sweep.negative
    ends, ahead, through = sweep.corners
    caught = positive.mass_upto(np.r_[0, ends]) / positive.total
    lead = caught[1:] - negative.mass_upto(through) / negative.total
    lag = negative.mass_upto(ahead) / negative.total - caught[:-1]
    return float(max(lead.max(), lag.max(), 0.0))


@dataclass(frozen=True, eq=False)
class Histogram:
    edges: Floats  # from the lowest score up. The two end bins also hold whatever lies beyond
    positives: Floats  # each bin's share of that class
    negatives: Floats
    is_log: bool


def histogram(sweep: Sweep, probabilities: bool) -> Histogram:
    """Of a sweep with both classes. Probabilities that crowd near zero get bins of equal ratio."""
    sides = (sweep.positive, sweep.negative)
    shares = (_TAIL, 0.5, 1 - _TAIL)
    marks = np.sort(
        [[sweep.turned(side.keys[int(share * len(side))]) for share in shares] for side in sides]
    )
    low, middle, high = float(marks.min()), float(marks[:, 1].min()), float(marks.max())
    is_log = bool(probabilities and 1e-11 < middle < high / 20)
    if is_log:
        edges = np.geomspace(min(max(low, min(high / 1e4, middle / 10)), middle), high, _BINS)
    else:
        edges = round_steps(low, high, _BINS, whole=high - low > 2 and not (marks % 1).any())
    # A score on an edge goes with the bin that a cut there would flag.
    caught, alarms = sweep.counts_at(edges[1:-1])
    ends = (0.0, 1.0) if sweep.lower_is_positive else (1.0, 0.0)
    positives, negatives = (
        np.abs(np.diff(np.r_[ends[0], part / whole, ends[1]]))
        for part, whole in ((caught, sweep.positives), (alarms, sweep.negatives))
    )
    return Histogram(edges, positives, negatives, is_log)


def round_steps(low: float, high: float, most: int, whole: bool = False) -> Floats:
    """From under `low` to over `high`. Rounded scores would fall unevenly into other bins."""
    least = max((high / most - low / most) or abs(low) / 10 or 1, abs(high) * 1e-12, 1e-300)
    power = 10.0 ** np.floor(np.log10(least))
    width = next(n * power for n in (1, 2, 5, 10) if n * power >= least)
    if whole:
        width = max(width, 1.0)
    steps = np.arange(np.ceil(low / width) - 1, np.floor(high / width) + 2)
    return np.array([float(f"{step * width:.15g}") for step in steps])
