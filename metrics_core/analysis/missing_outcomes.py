"""Selective labels: outcomes that are missing mostly on one side of a score."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.ranking.sweep import Sweep, sweep_of
from metrics_core.analysis.uncertainty.from_sweep import form_totals
from metrics_core.analysis.uncertainty.variance import Z, variance_of
from metrics_core.predictions import Predictions

_FEWEST_MISSING = 20
_MOSTLY = 0.5  # of the rows beyond the edge lack an outcome,
_MORE_THAN_INSIDE = 0.3  # and a share that is so much larger than on the other side
_EDGE_SHARE, _FEWEST_AT_EDGE = 0.1, 30  # of the rows with outcomes: those that stand for the edge
_PRECISION = 0.25  # of a sample that settles the question, as a share of the break-even rate


@dataclass(frozen=True)
class UnknownRange:
    """The scores beyond which too few outcomes are known."""

    edge: float  # the last score on the side with outcomes
    is_flagged: bool  # the unknown scores are the most pressing ones, as for declined loans
    missing: int  # rows beyond the edge with no outcome
    rows: int  # all the rows beyond the edge

    def edge_cut(self, sweep: Sweep) -> Ledger:
        """The cut that divides the known scores from the others."""
        key = sweep.turned(self.edge)
        return sweep.at(sweep.turned(np.nextafter(key, -np.inf) if self.is_flagged else key))

    def is_reached_by(self, ledger: Ledger) -> bool:
        """Whether a cut is at the edge or beyond it, and so rests on the unknown scores."""
        flagged, at_edge = ledger.flagged, self.edge_cut(ledger.sweep).flagged
        return bool(flagged <= at_edge if self.is_flagged else flagged >= at_edge)

    def may_pay_to_cross(self, sweep: Sweep, prices: LinearForm) -> bool:
        """Whether the known cases next to the edge leave it open that the best cut is beyond it."""
        edge, whole = self.edge_cut(sweep), len(sweep.positive) + len(sweep.negative)
        position = int(edge.positive_rows + edge.negative_rows)
        known = whole - position if self.is_flagged else position
        width = min(known, max(_FEWEST_AT_EDGE, round(_EDGE_SHARE * known)))
        every = sweep.totals()
        flagged = every.positive_rows + every.negative_rows
        if self.is_flagged:
            steps = int(np.searchsorted(flagged, position + width)), sweep.step_at(edge)
        else:
            steps = (
                sweep.step_at(edge),
                int(np.searchsorted(flagged, position - width, "right")) - 1,
            )
        band = sweep.totals(*steps)  # as two cuts, between which cases get the first action
        cost_of_flagging = LinearForm.of(
            (cell._replace(choice=1), rate if cell.choice else -rate)
            for cell, rate in prices.terms.items()
            if cell.choice < 2
        )
        in_band = LinearForm(
            {c: 1.0 for c in LinearForm.counting(tp=1, fp=1).terms if c.choice == 1}
        )
        totals = form_totals(band, cost_of_flagging, in_band)
        low, high = variance_of(totals).interval(totals.total)
        return high >= 0 if self.is_flagged else low <= 0


def unknown_range(predictions: Predictions) -> UnknownRange | None:
    """The edge is where the scores with and without outcomes differ most (Kolmogorov-Smirnov)."""
    scores = predictions.scores_without_outcome
    if scores is None or len(scores) < _FEWEST_MISSING or predictions.model.kind != "score":
        return None
    sweep = sweep_of(predictions)
    known = np.sort(np.r_[sweep.positive.keys, sweep.negative.keys])
    missing = np.sort(sweep.turned(scores))
    for is_flagged in (False, True):
        if is_flagged:  # mirrored, so that the unknown side is the last again
            known, missing = -known[::-1], -missing[::-1]
        edges = np.unique(known)
        known_inside = np.searchsorted(known, edges, "right")
        missing_inside = np.searchsorted(missing, edges, "right")
        gaps = known_inside / len(known) - missing_inside / len(missing)
        n = int(gaps.argmax())
        lost = len(missing) - int(missing_inside[n])
        beyond = lost + len(known) - int(known_inside[n])
        share = lost / max(1, beyond)
        share_inside = missing_inside[n] / (missing_inside[n] + known_inside[n])
        is_clear = gaps[n] > 2.5 * math.sqrt(1 / len(known) + 1 / len(missing))
        if is_clear and share >= max(_MOSTLY, share_inside + _MORE_THAN_INSIDE):
            edge = float(sweep.turned(-edges[n] if is_flagged else edges[n]))
            return UnknownRange(edge, is_flagged, lost, beyond)
    return None


def sample_needed(break_even: float) -> int:
    """The cases that measure a rate near the break-even one closely enough to choose a side."""
    margin = _PRECISION * min(break_even, 1 - break_even)
    return math.ceil(Z**2 * break_even * (1 - break_even) / margin**2)
