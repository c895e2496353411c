"""A binary model within groups. Each is sorted once, so moving the threshold touches no row."""

import math
from typing import Literal

import numpy as np

from metrics_core.analysis.groups import Groups
from metrics_core.analysis.intervals import Z, average_precision_interval, roc_auc_interval
from metrics_core.analysis.ordering import Indices, running
from metrics_core.analysis.prices import CELLS, Prices
from metrics_core.analysis.side import Side
from metrics_core.analysis.sweep import Sweep, sweep
from metrics_core.analysis.tally import FEWEST_CASES, Cases, Tally
from metrics_core.analysis.totals import Totals
from metrics_core.predictions import Floats, Predictions

# rate: (the outcome that counts, the other one below the line)
RATES = {"recall": ("tp", "fn"), "precision": ("tp", "fp"), "false_alarm_rate": ("fp", "tn")}
_ENDS: tuple[Literal["left", "right"], ...] = ("left", "right")


def sweep_rows(predictions: Predictions, rows: Indices, *, with_amounts: bool = True) -> Sweep:
    names = ("count", "weight", "amount")[: 2 + with_amounts]
    columns = {n: c[rows] for n in names if (c := getattr(predictions, n)) is not None}
    return sweep(
        predictions.actual[rows],
        predictions.model.values[rows],
        lower_is_positive=predictions.lower_is_positive and predictions.model.kind == "score",
        **columns,
    )


def group_sweeps(predictions: Predictions, groups: Groups) -> list[Sweep]:
    return [sweep_rows(predictions, rows) for rows in groups.rows]


def sweep_by_rank(predictions: Predictions, periods: list[Indices]) -> Sweep:
    """Several periods as one, each score replaced by its place among its own period's negatives.

    Scores that shift from one period to the next would otherwise look like a worse ranking.
    """
    places = []
    for rows in periods:
        curve = sweep_rows(predictions, rows, with_amounts=False)
        keys, negative = curve.turned(predictions.model.values[rows]), curve.negative
        ahead = (negative.mass_upto(np.searchsorted(negative.keys, keys, end)) for end in _ENDS)
        places.append(-sum(ahead) / (negative.total or 1.0))
    rows = np.concatenate(periods)
    cases = Cases.of(predictions).take(rows)
    scores = np.concatenate(places)
    return sweep(predictions.actual[rows], scores, count=cases.count, weight=cases.weight)


def _amount_moments(curve: Sweep, positive: bool) -> tuple[Floats, Floats]:
    side = curve.positive if positive else curve.negative
    first = side.weighted(side.amount if side.weight is None else side.amount * side.weight)
    return running(first), running(first * side.amount)


def _tally(at: Totals, cell: str, each: float, per_amount: float = 0.0) -> Tally:
    """The cases with one outcome, each worth `each` plus `per_amount` times its amount."""
    positive = cell in ("tp", "fn")
    side = at.sweep.positive if positive else at.sweep.negative
    cut = at.positive_rows if positive else at.negative_rows
    start, stop = (0, cut) if cell in ("tp", "fp") else (cut, len(side))
    scale = at.sweep.scales[0 if positive else 1] ** 2
    squares = float(side.squares_upto(stop) - side.squares_upto(start)) * scale
    mass, amount, first, second = float(at.cases(cell)), 0.0, 0.0, 0.0
    if per_amount:
        amount = float(at.amount(cell))
        sums = at.sweep.with_scales((1.0, 1.0)).remembered(_amount_moments, positive)
        first, second = (float(column[stop] - column[start]) * scale for column in sums)
    return Tally(
        side.cases * (stop - start) / len(side) if stop > start else 0.0,  # right once added up
        mass,
        squares,
        each * mass + per_amount * amount,
        each * squares + per_amount * first,
        each**2 * squares + 2 * each * per_amount * first + per_amount**2 * second,
    )


def tallies_at(at: Totals, prices: Prices | None) -> dict[str, Tally]:
    found = {
        key: _tally(at, hit, 1.0) + _tally(at, miss, 0.0) for key, (hit, miss) in RATES.items()
    }
    if prices:
        cells = (_tally(at, c, prices.each[c], prices.per_amount[c]) for c in CELLS)
        found["cost"] = sum(cells, Tally())
    return found


def _evidence(side: Side) -> float:
    return side.total**2 / float(side.squares_upto(len(side)))


def _fall(curves: list[Sweep], areas: Floats, errors: Floats) -> float:
    """Few cases that happen to look steady are given the other stretch's noise for each case."""
    sizes = np.array([sum(1 / _evidence(s) for s in (c.positive, c.negative)) for c in curves])
    errors = np.maximum(errors, errors[::-1] * np.sqrt(sizes / sizes[::-1]))
    return float(areas[0] - areas[1]) / math.hypot(*errors, 1e-12)


def ranking_fall(before: Sweep, after: Sweep) -> float:
    """By how many standard errors the later cases are ranked worse, at one positive rate.

    Either area may show it: average precision sees the top of the ranking, ROC AUC the whole.
    """
    sides = [(_evidence(c.positive), _evidence(c.negative)) for c in (before, after)]
    if np.min(sides) < FEWEST_CASES - 1e-9:
        return 0.0
    # The higher of the two rates: standing a few negatives for many would flatter their precision.
    rate = max(positives / (positives + negatives) for positives, negatives in sides)
    curves = [curve.scaled(None, rate) for curve in (before, after)]
    falls = []
    for key, ends in (
        ("roc_auc", [roc_auc_interval(curve) for curve in curves]),
        ("average_precision", [average_precision_interval(curve, True) for curve in curves]),
    ):
        areas = np.array([getattr(curve, key) for curve in curves])
        reach = np.abs(np.array(ends, float) - areas[:, None]).max(axis=1)
        falls.append(_fall(curves, areas, reach / Z))
    return max(falls)


def is_dominated(better: Sweep, worse: Sweep) -> bool:
    """For predicted classes: the second catches no more, and raises no fewer false alarms."""
    ours, theirs = better.at(0.5), worse.at(0.5)
    return bool(
        theirs.tp * better.positives <= ours.tp * worse.positives
        and theirs.fp * better.negatives >= ours.fp * worse.negatives
    )
