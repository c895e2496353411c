"""`Totals` read from a sweep's running sums. Without clusters, that touches no row."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from metrics_core.analysis.ranking.forms import LinearForm, for_each
from metrics_core.analysis.ranking.ledger import Cell, Ledger
from metrics_core.analysis.ranking.ordering import running
from metrics_core.analysis.ranking.side import Side
from metrics_core.analysis.uncertainty.totals import ClusterSums, Totals, combined
from metrics_core.lazy import remembered
from metrics_core.measures import CASES
from metrics_core.predictions import Floats

EVERY_CASE = LinearForm.counting(tp=1, fp=1, fn=1, tn=1)


def counted(side: Side, start: int, stop: int, clustered: bool = True) -> Totals:
    """The totals of the value 1 over consecutive rows of a sorted class."""
    cases, mass, squares = (
        float(upto(stop) - upto(start))
        for upto in (side.cases_upto, side.mass_upto, side.squares_upto)
    )
    by_cluster = sorted_cluster_sums(side, start, stop, 1.0) if clustered else ()
    return Totals(cases, mass, squares, mass, squares, squares, by_cluster)


def sorted_cluster_sums(side: Side, start: int, stop: int, values: Any) -> tuple[ClusterSums, ...]:
    """`Totals.by_cluster` for consecutive rows. Their order is fixed, so plain sums are enough."""
    rows, found = slice(start, stop), []
    row_mass = None if side.mass is None else side.mass[rows]
    for clustering in side.clusterings:
        codes, width = clustering.codes[rows], clustering.size + 1
        mass = np.bincount(codes, row_mass, width).astype(float)
        total: Any
        if np.ndim(values):
            total = np.bincount(codes, values if row_mass is None else values * row_mass, width)
        else:
            total = mass * values
        found.append(ClusterSums(clustering, mass, total))
    return tuple(found)


def _products(side: Side, one: str, other: str) -> Floats:
    """Running sums of two measures multiplied, with each case's weight counted twice."""
    values = side.weighted(np.ones(len(side)) if side.weight is None else side.weight)
    for measure in (one, other):
        values = values if measure == CASES else values * side.column(measure)
    return running(values)


def _cell_totals(at: Ledger, choice: int, positive: bool, rates: Mapping[str, float]) -> Totals:
    """The cases of one class with one choice, each worth these rates times its measures."""
    side, (start, stop) = at.sweep.side(positive), at.span(choice, positive)
    if stop <= start:
        return Totals()
    squares = float(at.squares(choice, positive))

    def product(*pair: str) -> float:
        if pair == (CASES, CASES):
            return squares
        sums = remembered(side, _products, *sorted(pair))
        return float(sums[stop] - sums[start]) * at.sweep.scale(positive) ** 2

    totals = Totals(
        float(side.cases_upto(stop) - side.cases_upto(start)),
        float(at.total(Cell(choice, positive))),
        squares,
        sum(rate * float(at.total(Cell(choice, positive, m))) for m, rate in rates.items()),
        sum(rate * product(CASES, m) for m, rate in rates.items()),
        sum(a * b * product(m, n) for m, a in rates.items() for n, b in rates.items()),
    )
    if not side.clusterings:
        return totals
    values = for_each(rates, lambda measure: side.column(measure)[start:stop])
    unscaled = sorted_cluster_sums(side, start, stop, values)
    scale = at.sweep.scale(positive)
    return replace(totals, by_cluster=tuple(sums.times(scale, scale) for sums in unscaled))


def form_totals(at: Ledger, value: LinearForm, among: LinearForm = EVERY_CASE) -> Totals:
    """Of what a form comes to in each case, over the cases that `among` counts."""
    cells = (cell[:2] for cell in among.terms)
    return combined(_cell_totals(at, *cell, value.rates(*cell)) for cell in cells)
