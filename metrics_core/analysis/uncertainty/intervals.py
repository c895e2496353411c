"""95% intervals that stay right for counted and weighted rows."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.ranking.ordering import Indices, running
from metrics_core.analysis.ranking.side import Side
from metrics_core.analysis.ranking.sweep import Sweep
from metrics_core.predictions import Floats

Z = NormalDist().inv_cdf(0.975)
Interval = tuple[float, float]


class Part(NamedTuple):
    """Some cases: their total weight, and the total of their squared weights."""

    mass: float
    squares: float


def wilson(hits: float, trials: float) -> Interval:
    centre = (hits + Z**2 / 2) / (trials + Z**2)
    reach = Z * math.sqrt(hits * (trials - hits) / trials + Z**2 / 4) / (trials + Z**2)
    return 0.0 if hits == 0 else centre - reach, 1.0 if hits == trials else centre + reach


def share_interval(
    hits: Part, misses: Part, fallback: tuple[float, float] | None = None
) -> Interval | None:
    """The interval on hits / (hits + misses). With equal weights it is exactly Wilson's.

    Each part counts as the number of equal cases that would be as noisy, and the odds are then
    scaled back. An empty part takes its typical weight from `fallback`, or from the other part.
    """
    if hits.mass <= 0 and misses.mass <= 0:
        return None
    pooled = (hits.squares + misses.squares) / (hits.mass + misses.mass)
    hit, miss = (
        part.squares / part.mass if part.mass > 0 and part.squares > 0 else typical
        for part, typical in zip((hits, misses), fallback or (pooled, pooled), strict=True)
    )
    low, high = wilson(hits.mass / hit, hits.mass / hit + misses.mass / miss)
    return low * hit / (low * hit + (1 - low) * miss), high * hit / (high * hit + (1 - high) * miss)


def part_of(side: Side, start: int, stop: int) -> Part:
    return Part(
        float(side.mass_upto(stop) - side.mass_upto(start)),
        float(side.squares_upto(stop) - side.squares_upto(start)),
    )


def typical_weights(sweep: Sweep) -> tuple[float, float] | None:
    if not sweep.has_both_classes:
        return None
    positive, negative = (part_of(side, 0, len(side)) for side in (sweep.positive, sweep.negative))
    return positive.squares / positive.mass, negative.squares / negative.mass


def precision_interval(upto: Ledger, before: Ledger, fixed_prevalence: bool) -> Interval | None:
    """On the share of positives among the cases that one cut flags and an earlier one does not."""
    sweep, parts = upto.sweep, []
    for side, start, stop in (
        (sweep.positive, before.positive_rows, upto.positive_rows),
        (sweep.negative, before.negative_rows, upto.negative_rows),
    ):
        outside = zip(part_of(side, 0, start), part_of(side, stop, len(side)), strict=True)
        parts += [part_of(side, start, stop), Part(*map(sum, outside))]
    found = share_interval(parts[0], parts[2], typical_weights(sweep))
    if found and fixed_prevalence and (ratio := _ratio(*parts)):  # only the rates are uncertain
        odds = sweep.positives / sweep.negatives
        return _share(ratio[0] * odds), _share(ratio[1] * odds)
    return found


def rate_intervals(totals: Ledger, fixed_prevalence: bool = False) -> dict[str, Interval | None]:
    """On the rates under one rule, and on the ratios that follow from them."""
    sweep = totals.sweep
    tp = part_of(sweep.positive, 0, totals.positive_rows)
    fn = part_of(sweep.positive, totals.positive_rows, len(sweep.positive))
    fp = part_of(sweep.negative, 0, totals.negative_rows)
    tn = part_of(sweep.negative, totals.negative_rows, len(sweep.negative))
    recall = share_interval(tp, fn)
    precision = precision_interval(totals, Ledger(sweep, 0, 0), fixed_prevalence)
    specificity, weights = share_interval(tn, fp), typical_weights(sweep)
    npv = share_interval(tn, fn, weights and (weights[1], weights[0]))
    flagged = _ratio(tp, fn, fp, tn) if weights else None
    passed = _ratio(fn, tp, tn, fp) if weights else None
    odds = sweep.positives / sweep.negatives if weights else 0.0
    if fixed_prevalence and npv and passed:
        npv = 1 - _share(passed[1] * odds), 1 - _share(passed[0] * odds)
    rate = sweep.positives / sweep.total
    return {
        "precision": precision,
        "recall": recall,
        "specificity": specificity,
        "npv": npv,
        "lift": (precision[0] / rate, precision[1] / rate) if precision and rate else None,
        "lr_positive": flagged if fp.mass else None,
        "lr_negative": passed if tn.mass else None,
    }


def _share(odds: float) -> float:
    return 1.0 if odds == math.inf else odds / (1 + odds)


def _ratio(hits: Part, misses: Part, other_hits: Part, other_misses: Part) -> Interval | None:
    """On the ratio of two independent shares. Their log errors add."""
    ends, other_ends = share_interval(hits, misses), share_interval(other_hits, other_misses)
    if ends is None or other_ends is None:
        return None
    (low, high), (other_low, other_high) = ends, other_ends
    if not hits.mass or not other_hits.mass:
        return low / other_high, high / other_low if other_low else math.inf
    share = hits.mass / (hits.mass + misses.mass)
    other = other_hits.mass / (other_hits.mass + other_misses.mass)
    down = math.exp(math.hypot(math.log(share / low), math.log(other_high / other)))
    up = math.exp(math.hypot(math.log(high / share), math.log(other / other_low)))
    return share / other / down, share / other * up


def _variance(side: Side, edges: Indices, influence: Floats, centre: bool = True) -> float:
    """The variance that one class adds, when rows between neighbouring edges pull alike."""
    if centre:
        influence = influence - (np.diff(side.mass_upto(edges)) * influence).sum() / side.total
    spread = float((np.diff(side.squares_upto(edges)) * influence**2).sum())
    return spread * side.cases / (side.cases - 1)


def roc_auc_interval(sweep: Sweep) -> Interval | None:
    """DeLong's interval, with each case's pull scaled by its weight."""
    positive, negative, area = sweep.positive, sweep.negative, sweep.roc_auc
    if area is None or min(positive.cases, negative.cases) < 2:
        return None
    ends, ahead, through = sweep.corners
    edges = np.r_[0, ends]
    outranked = (negative.mass_upto(ahead) + negative.mass_upto(through)) / 2 / negative.total
    variance = _variance(positive, edges, outranked / positive.total)

    # Negatives come in runs: before the first positive score, tied with it, after it, and so on.
    caught = positive.mass_upto(edges) / positive.total
    placement = np.empty(2 * len(ends) + 1)
    placement[0::2], placement[1::2] = caught, (caught[:-1] + caught[1:]) / 2
    runs = np.r_[0, np.column_stack([ahead, through]).ravel(), len(negative)]
    reach = Z * math.sqrt(variance + _variance(negative, runs, placement / negative.total))
    return max(0.0, area - reach), min(1.0, area + reach)


def average_precision_interval(sweep: Sweep, fixed_prevalence: bool = False) -> Interval | None:
    """From how much each case moves the area (the delta method), on the log-odds scale."""
    positive, negative, area = sweep.positive, sweep.negative, sweep.average_precision
    if area is None or min(positive.cases, negative.cases) < 2:
        return None
    if area > 1 - 1e-12:  # no case moves a perfect score, but so few could be perfect by luck
        return wilson(positive.cases, positive.cases)
    ends, _, through = sweep.corners
    totals = Ledger(sweep, ends, through)
    step = np.diff(totals.tp, prepend=0.0) / sweep.positives / totals.flagged**2
    lift = running((step * totals.fp)[::-1])[::-1]
    drag = running((step * totals.tp)[::-1])[::-1]
    pull = (totals.tp / totals.flagged - area) / sweep.positives + lift[:-1]
    variance = _variance(positive, np.r_[0, ends], pull * sweep.scales[0], fixed_prevalence)
    runs = np.r_[0, through, len(negative)]
    variance += _variance(negative, runs, -drag * sweep.scales[1], fixed_prevalence)
    spread = math.exp(min(50.0, Z * math.sqrt(variance) / (area * (1 - area))))
    return area / (area + (1 - area) * spread), area / (area + (1 - area) / spread)
