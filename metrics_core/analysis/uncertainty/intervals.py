"""95% confidence intervals on means and rates."""

import math

from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.ranking.sweep import Sweep
from metrics_core.analysis.uncertainty.from_sweep import counted
from metrics_core.analysis.uncertainty.totals import Totals
from metrics_core.analysis.uncertainty.variance import Interval, Z, variance_of


def mean_interval(totals: Totals, floor: float = -math.inf) -> Interval | None:
    """Student's t interval. None where all the cases have the same value."""
    variance = variance_of(totals)
    if totals.mean is None or not variance.plain:
        return None
    low, high = variance.times(totals.mass**-2).interval(totals.mean, totals.effective_size - 1)
    return max(floor, low), high


def wilson(hits: float, trials: float) -> Interval:
    centre = (hits + Z**2 / 2) / (trials + Z**2)
    reach = Z * math.sqrt(hits * (trials - hits) / trials + Z**2 / 4) / (trials + Z**2)
    return 0.0 if hits == 0 else centre - reach, 1.0 if hits == trials else centre + reach


def share_of(hits: Totals, misses: Totals) -> Totals:
    """From the totals of the value 1 over each kind of case."""
    return hits + misses.times(0.0)


def share_interval(share: Totals, typical: tuple[float, float] | None = None) -> Interval | None:
    """On the mean of values that are 0 or 1. For independent, equal cases it is Wilson's.

    The hits and the misses each count as their effective number of cases, divided by the design
    effect, and the odds are then scaled back. `typical` gives the weight of a hit and of a miss,
    for use where there is none.
    """
    if share.mass <= 0:
        return None
    sides = ((share.total, share.cross), (share.mass - share.total, share.squares - share.cross))
    hit, miss = (
        squares / mass if mass > 0 and squares > 0 else usual
        for (mass, squares), usual in zip(
            sides, typical or [share.squares / share.mass] * 2, strict=True
        )
    )
    inflation = variance_of(share).effect.inflation
    hits, misses = sides[0][0] / hit / inflation, sides[1][0] / miss / inflation
    low, high = wilson(hits, hits + misses)
    return low * hit / (low * hit + (1 - low) * miss), high * hit / (high * hit + (1 - high) * miss)


def typical_weights(sweep: Sweep) -> tuple[float, float] | None:
    """Of a positive and of a negative."""
    if not sweep.has_both_classes:
        return None
    positive, negative = (
        float(side.squares_upto(len(side))) / side.total
        for side in (sweep.positive, sweep.negative)
    )
    return positive, negative


def precision_interval(upto: Ledger, before: Ledger, fixed_prevalence: bool) -> Interval | None:
    """On the share of positives among the cases that one cut flags and an earlier one does not."""
    sweep = upto.sweep
    spans = (
        (sweep.positive, before.positive_rows, upto.positive_rows),
        (sweep.negative, before.negative_rows, upto.negative_rows),
    )
    inside = [counted(*span) for span in spans]
    found = share_interval(share_of(*inside), typical_weights(sweep))
    if not (found and fixed_prevalence):
        return found
    # With the prevalence given, only the share of each class that is inside is uncertain.
    outside = [
        counted(side, 0, start) + counted(side, stop, len(side)) for side, start, stop in spans
    ]
    if (ratio := _ratio_interval(*map(share_of, inside, outside))) is None:
        return found
    odds = sweep.positives / sweep.negatives
    return _from_odds(ratio[0] * odds), _from_odds(ratio[1] * odds)


def rate_intervals(ledger: Ledger, fixed_prevalence: bool = False) -> dict[str, Interval | None]:
    """On the rates under one rule, and on the ratios that follow from them."""
    sweep = ledger.sweep
    tp = counted(sweep.positive, 0, ledger.positive_rows)
    fn = counted(sweep.positive, ledger.positive_rows, len(sweep.positive))
    fp = counted(sweep.negative, 0, ledger.negative_rows)
    tn = counted(sweep.negative, ledger.negative_rows, len(sweep.negative))
    precision = precision_interval(ledger, Ledger(sweep, 0, 0), fixed_prevalence)
    weights = typical_weights(sweep)
    npv = share_interval(share_of(tn, fn), weights and (weights[1], weights[0]))
    flagged = _ratio_interval(share_of(tp, fn), share_of(fp, tn))
    passed = _ratio_interval(share_of(fn, tp), share_of(tn, fp))
    if fixed_prevalence and npv and passed:
        odds = sweep.positives / sweep.negatives
        npv = 1 - _from_odds(passed[1] * odds), 1 - _from_odds(passed[0] * odds)
    rate = sweep.positives / sweep.total
    return {
        "precision": precision,
        "recall": share_interval(share_of(tp, fn)),
        "specificity": share_interval(share_of(tn, fp)),
        "npv": npv,
        "lift": (precision[0] / rate, precision[1] / rate) if precision and rate else None,
        "lr_positive": flagged if fp.mass else None,
        "lr_negative": passed if tn.mass else None,
    }


def _from_odds(odds: float) -> float:
    return 1.0 if odds == math.inf else odds / (1 + odds)


def _ratio_interval(above: Totals, below: Totals) -> Interval | None:
    """On the ratio of two independent shares. The squares of their log errors add."""
    ends, other_ends = share_interval(above), share_interval(below)
    if ends is None or other_ends is None:
        return None
    (low, high), (other_low, other_high) = ends, other_ends
    share, other = above.mean, below.mean
    if not share or not other:
        return low / other_high, high / other_low if other_low else math.inf
    down = math.exp(math.hypot(math.log(share / low), math.log(other_high / other)))
    up = math.exp(math.hypot(math.log(high / share), math.log(other / other_low)))
    return share / other / down, share / other * up
