"""The design effect on a share at every cut of a sweep, for floors that must be sure."""

from typing import Any

import numpy as np

from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.ranking.sweep import Sweep
from metrics_core.analysis.uncertainty.from_sweep import form_totals
from metrics_core.analysis.uncertainty.significance import FEWEST_CASES
from metrics_core.analysis.uncertainty.variance import variance_of
from metrics_core.predictions import Floats

# It is measured where these shares of either class are flagged, and interpolated in between.
_SHARES = np.array([0.01, 0.05, 0.2, 0.5, 0.8, 0.9, 0.95, 0.99])


def inflation_at(cut: Ledger, inside: LinearForm, outside: LinearForm) -> Any:
    """`DesignEffect.inflation` for inside / (inside + outside), at one cut or an array of them."""
    rows, inflations = _measured(cut.sweep, inside, outside)
    return np.interp(cut.positive_rows + cut.negative_rows, rows, inflations)


def least_inflation(sweep: Sweep, inside: LinearForm, outside: LinearForm) -> float:
    return float(_measured(sweep, inside, outside)[1].min())


def _measured(sweep: Sweep, inside: LinearForm, outside: LinearForm) -> tuple[Floats, Floats]:
    whole = sweep.with_scales(sweep.scales)  # a training set takes the whole file's effects
    if not whole.negative.clusterings:
        return np.zeros(1), np.ones(1)
    return whole.remembered(_measure, inside, outside)


def _measure(sweep: Sweep, inside: LinearForm, outside: LinearForm) -> tuple[Floats, Floats]:
    """The rows that some cuts flag, and the inflation at each."""
    keys = [
        side.keys[np.searchsorted(side.mass_upto(np.arange(1, len(side))), _SHARES * side.total)]
        for side in (sweep.positive, sweep.negative)
        if len(side)
    ]
    rows, inflations = [], []
    for key in np.unique(np.concatenate(keys)):
        cut = sweep.at(sweep.turned(key))
        share = form_totals(cut, inside, inside + outside)
        # With only a few hits or misses, whether they come in clusters cannot be seen.
        if min(share.mean or 0.0, 1 - (share.mean or 0.0)) * share.cases >= FEWEST_CASES:
            rows.append(cut.positive_rows + cut.negative_rows)
            inflations.append(variance_of(share).effect.inflation)
    return np.array(rows or [0.0], float), np.array(inflations or [1.0])
