"""A binary model within groups. Each is sorted once, so moving the threshold touches no row."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from metrics_core.analysis.grouping.groups import Groups
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Cell, Ledger
from metrics_core.analysis.ranking.ordering import Indices, running
from metrics_core.analysis.ranking.side import Side
from metrics_core.analysis.ranking.sweep import Sweep, columns_of, sweep, sweep_with
from metrics_core.analysis.uncertainty.intervals import (
    Z,
    average_precision_interval,
    roc_auc_interval,
)
from metrics_core.analysis.uncertainty.tally import FEWEST_CASES, Cases, Tally
from metrics_core.lazy import remembered
from metrics_core.measures import AMOUNT, CASES
from metrics_core.predictions import Floats, Predictions

# rate: (the outcomes that count, the others below the line)
RATES = {
    "recall": (["tp"], ["fn"]),
    "precision": (["tp"], ["fp"]),
    "false_alarm_rate": (["fp"], ["tn"]),
    "flagged_share": (["tp", "fp"], ["fn", "tn"]),
}
_ENDS: tuple[Literal["left", "right"], ...] = ("left", "right")


def rows_of(
    predictions: Predictions, rows: Indices, measures: Iterable[str] = ()
) -> tuple[Predictions, dict[str, Floats]]:
    """What `sweep_with` needs for some rows."""
    columns = columns_of(predictions, measures)
    model = replace(predictions.model, values=predictions.model.values[rows])
    part = replace(predictions, actual=predictions.actual[rows], models=(model,))
    return part, {name: column[rows] for name, column in columns.items()}


def sweep_rows(predictions: Predictions, rows: Indices) -> Sweep:
    """For how well some rows are ranked, so without any amounts."""
    part, columns = rows_of(predictions, rows)
    return sweep_with(part, {name: c for name, c in columns.items() if name != AMOUNT})


def group_sweeps(
    predictions: Predictions, groups: Groups, measures: tuple[str, ...], scores: Any = None
) -> list[Sweep]:
    return [
        sweep_with(*rows_of(predictions, rows, measures), None if scores is None else scores[rows])
        for rows in groups.rows
    ]


def sweep_by_rank(predictions: Predictions, periods: list[Indices]) -> Sweep:
    """Several periods as one, each score replaced by its place among its own period's negatives.

    Scores that shift from one period to the next would otherwise look like a worse ranking.
    """
    places = []
    for rows in periods:
        curve = sweep_rows(predictions, rows)
        keys, negative = curve.turned(predictions.model.values[rows]), curve.negative
        ahead = (negative.mass_upto(np.searchsorted(negative.keys, keys, end)) for end in _ENDS)
        places.append(-sum(ahead) / (negative.total or 1.0))
    rows = np.concatenate(periods)
    cases = Cases.of(predictions).take(rows)
    scores = np.concatenate(places)
    return sweep(predictions.actual[rows], scores, count=cases.count, weight=cases.weight)


def _products(side: Side, one: str, other: str) -> Floats:
    """Running sums of two measures multiplied, with each case's weight counted twice."""
    values = side.weighted(np.ones(len(side)) if side.weight is None else side.weight)
    for measure in (one, other):
        values = values if measure == CASES else values * side.column(measure)
    return running(values)


def _tally(at: Ledger, choice: int, positive: bool, rates: Mapping[str, float]) -> Tally:
    """The cases of one class with one choice, each worth these rates times its measures."""
    side, (start, stop) = at.sweep.side(positive), at.span(choice, positive)
    if stop <= start:
        return Tally()
    squares = float(at.squares(choice, positive))

    def product(*pair: str) -> float:
        if pair == (CASES, CASES):
            return squares
        sums = remembered(side, _products, *sorted(pair))
        return float(sums[stop] - sums[start]) * at.sweep.scale(positive) ** 2

    return Tally(
        side.cases * (int(stop - start) / len(side)),  # right once added up
        float(at.total(Cell(choice, positive))),
        squares,
        sum(rate * float(at.total(Cell(choice, positive, m))) for m, rate in rates.items()),
        sum(rate * product(CASES, m) for m, rate in rates.items()),
        sum(a * b * product(m, n) for m, a in rates.items() for n, b in rates.items()),
    )


def _mean_of(at: Ledger, value: LinearForm, among: LinearForm) -> Tally:
    cells = (cell[:2] for cell in among.terms)
    return sum((_tally(at, *cell, value.rates(*cell)) for cell in cells), Tally())


def tallies_at(at: Ledger, prices: LinearForm | None) -> dict[str, Tally]:
    found = {
        key: _mean_of(
            at,
            LinearForm.counting(**dict.fromkeys(hits, 1)),
            LinearForm.counting(**dict.fromkeys(hits + rest, 1)),
        )
        for key, (hits, rest) in RATES.items()
    }
    if prices:
        found["cost"] = _mean_of(at, prices, LinearForm.counting(tp=1, fp=1, fn=1, tn=1))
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
