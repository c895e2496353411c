"""A binary model within groups. Each is sorted once, so moving the threshold touches no row."""

import math
from typing import Any

import numpy as np

from metrics_core.analysis.groups import Groups
from metrics_core.analysis.intervals import Z, average_precision_interval, roc_auc_interval
from metrics_core.analysis.ordering import Indices, running
from metrics_core.analysis.prices import CELLS, Prices
from metrics_core.analysis.sweep import Sweep, Totals, sweep
from metrics_core.analysis.tally import FEWEST_CASES, Tally
from metrics_core.predictions import Floats, Predictions

# rate: (the outcome that counts, the other one below the line)
RATES = {"recall": ("tp", "fn"), "precision": ("tp", "fp"), "false_alarm_rate": ("fp", "tn")}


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


def _log_odds(share: Any) -> Any:
    share = np.clip(share, 1e-12, 1 - 1e-12)
    return np.log(share / (1 - share))


def ranking_fall(before: Sweep, after: Sweep) -> float:
    """By how many standard errors the later cases are ranked worse, at the positive rates given.

    Either area may show it: average precision sees the top of the ranking, ROC AUC the whole.
    """
    sides = (before.positive, before.negative, after.positive, after.negative)
    if min(side.cases for side in sides) < FEWEST_CASES:
        return 0.0
    was, now = before.average_precision or 0.0, after.average_precision or 0.0
    earlier, later = (average_precision_interval(curve, True) for curve in (before, after))
    if now >= was or earlier is None or later is None:
        return 0.0
    by_precision = Z * (was - now) / math.hypot(was - earlier[0], later[1] - now, 1e-12)

    areas = np.array([before.roc_auc, after.roc_auc], float)
    ends = np.array([roc_auc_interval(curve) for curve in (before, after)], float)
    if not 0 < areas.min() <= areas.max() < 1:
        return by_precision
    errors = np.abs(ends - areas[:, None]).max(axis=1) / Z / (areas * (1 - areas))
    by_area = -np.diff(_log_odds(areas))[0] / math.hypot(*errors, 1e-12)
    return max(by_precision, float(by_area))


def is_dominated(better: Sweep, worse: Sweep) -> bool:
    """For predicted classes: the second catches no more, and raises no fewer false alarms."""
    ours, theirs = better.at(0.5), worse.at(0.5)
    return bool(
        theirs.tp * better.positives <= ours.tp * worse.positives
        and theirs.fp * better.negatives >= ours.fp * worse.negatives
    )
