"""The ranked cases in bands, the most pressing first. Each is the gap between two cuts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from metrics_core.analysis.choose.point import tidy
from metrics_core.analysis.metrics import divide
from metrics_core.analysis.ranking.sweep import Sweep
from metrics_core.analysis.uncertainty.intervals import precision_interval
from metrics_core.analysis.uncertainty.variance import Interval
from metrics_core.decimals import round_sum


@dataclass(frozen=True)
class Band:
    threshold: float  # flags this band and those before it
    cases: float
    positives: float
    rate: float | None
    rate_interval: Interval | None
    lift: float | None
    cumulative_recall: float | None


def equal_cuts(sweep: Sweep) -> list[float]:
    """The cuts nearest to each tenth of the cases. Ties are not split, so there may be fewer."""
    last = len(sweep) - 1
    wanted = sweep.total * np.arange(1, 10) / 10
    under, over = np.zeros(len(wanted), np.intp), np.full(len(wanted), last)
    for _ in range(last.bit_length()):
        middle = (under + over) // 2
        short = sweep.totals(middle).flagged < wanted
        under, over = np.where(short, middle, under), np.where(short, over, middle)
    halfway = (sweep.totals(under).flagged + sweep.totals(over).flagged) / 2
    nearest = np.where(wanted <= halfway * (1 + 1e-12), under, over)
    return [cut for cut in sweep.written(np.unique(nearest[nearest < last])) if cut is not None]


def bands(sweep: Sweep, cuts: Sequence[float], fixed_prevalence: bool = False) -> list[Band]:
    """A band down to each cut, and one for any cases that are left."""
    ordered = sorted(set(cuts), key=sweep.turned)
    end = float(sweep.turned(sweep.last_key(len(sweep) - 1)))
    if not ordered or sweep.turned(ordered[-1]) < sweep.turned(end):
        ordered.append(end)
    found, before = [], sweep.totals(0)
    for cut in ordered:
        upto = sweep.at(cut)
        positives, cases = float(upto.tp - before.tp), float(upto.flagged - before.flagged)
        rate = divide(positives, positives + float(upto.fp - before.fp))
        found.append(
            Band(
                cut,
                tidy(round_sum(cases)),
                tidy(round_sum(positives)),
                rate,
                precision_interval(upto, before, fixed_prevalence),
                None if rate is None else divide(rate * sweep.total, sweep.positives),
                divide(float(upto.tp), sweep.positives),
            )
        )
        before = upto
    return found
