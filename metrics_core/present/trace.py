"""A sweep thinned for drawing. Every point on it is exact."""

from dataclasses import dataclass

import numpy as np

from metrics_core.analysis.ranking.ordering import Indices
from metrics_core.analysis.ranking.sweep import Sweep
from metrics_core.analysis.ranking.thinning import thinned
from metrics_core.decimals import shortest
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import plain
from metrics_core.policy import Score
from metrics_core.predictions import Floats


@dataclass(frozen=True, eq=False)
class Trace:
    steps: Indices
    thresholds: list[float | None]  # on the file's own scale
    labels: list[str]  # the thresholds as text
    tp: Floats
    fp: Floats
    recall: Floats  # the rates are NaN where undefined
    precision: Floats
    false_alarm_rate: Floats
    share_flagged: Floats


def _trace(sweep: Sweep, most: int, score: Score) -> Trace:
    steps = thinned(sweep, most)
    totals = sweep.totals(steps)
    thresholds = [None if cut is None else score.shown(cut) for cut in sweep.written(steps)]
    with np.errstate(invalid="ignore"):
        return Trace(
            steps,
            thresholds,
            ["none" if threshold is None else plain(threshold) for threshold in thresholds],
            totals.tp,
            totals.fp,
            totals.tp / sweep.positives,
            totals.tp / totals.flagged,
            totals.fp / sweep.negatives,
            totals.flagged / sweep.total,
        )


def trace_of(report: BinaryReport, most: int = 1000) -> Trace:
    return report.sweep.remembered(_trace, most, report.score)


def _stops(sweep: Sweep) -> list[float]:
    last = len(sweep) - 1
    # Evenly by rank and by ratio from both ends: a rare class lives in the first few percent.
    from_end = np.geomspace(1, last, 110)
    steps = np.rint(np.r_[from_end, np.linspace(1, last, 70), last + 1 - from_end[::4]])
    steps = np.arange(1, last + 1) if last <= 200 else np.unique(steps.astype(np.intp))
    # Any threshold short of the next stop will do, which allows much rounder ones.
    keys = sweep.last_key(steps).tolist()
    limits = [*keys[1:], keys[-1] + abs(keys[-1]) / 2]
    return sorted(sweep.turned(shortest(*pair)) for pair in zip(keys, limits, strict=True))


def threshold_stops(sweep: Sweep) -> list[float]:
    """About 200 thresholds for a slider, from low to high."""
    return sweep.remembered(_stops)


def accuracy_by_share(report: BinaryReport) -> tuple[Floats, Floats]:
    """For automation: the share automated at each drawn cut, and the accuracy among those."""
    trace, sweep = trace_of(report), report.sweep
    right, automated = sweep.negatives - trace.fp, sweep.total - trace.fp - trace.tp
    some = automated > 1e-9 * sweep.total
    return automated[some] / sweep.total, right[some] / automated[some]
