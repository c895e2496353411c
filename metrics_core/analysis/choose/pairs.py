"""The exact best pair of cuts, without trying all pairs.

A form's value at a pair is the sum of two parts, one for each cut. So the least that it can be on a
square of pairs is the sum of two least values along the sweep. Squares that cannot hold the answer
are dropped, and the others divided, until each is one pair.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from metrics_core.analysis.choose.limits import Limits
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.ranking.ordering import Indices
from metrics_core.analysis.ranking.sweep import Sweep

_PARTS = 4  # of each side of a square
FIRST_PARTS = 64
EXACTLY = 60_000  # the most steps to price one by one; more are bounded from their ends


def worst_of(objectives: Sequence[LinearForm], ledger: Ledger, limits: Limits) -> Any:
    values = np.max([objective.at(ledger) for objective in objectives], axis=0)
    return np.where(limits.allow(ledger), values, np.inf)


class _Stretches:
    """The stretches of one cut that some squares have."""

    def __init__(self, sweep: Sweep, starts: Indices, width: int, *, second: bool) -> None:
        self._sweep, self._second, last = sweep, second, len(sweep) - 1
        used = np.zeros(last // width + 1, bool)
        used[starts // width] = True
        self._of_square = (np.cumsum(used) - 1)[starts // width]
        self._starts = np.flatnonzero(used) * width
        self._stops = np.minimum(self._starts + width - 1, last)
        self._ends = sweep.totals(self._starts), sweep.totals(self._stops)
        self._inside = None
        if len(self._starts) * width <= EXACTLY or width <= _PARTS:
            self._inside = sweep.totals(np.minimum(self._starts[:, None] + np.arange(width), last))

    def parts(self, form: LinearForm) -> Any:
        """For each square, this cut's part of a form: at its start, and at its least."""
        before = int(self._second)
        if self._inside:
            rises = form.rise(self._inside, before)
            return np.array([rises[:, 0], rises.min(axis=1)])[:, self._of_square]
        start, stop = (form.rise(end, before) for end in self._ends)
        least = (start + stop - form.travel(*self._ends, before)) / 2
        return np.array([start, least])[:, self._of_square]

    def least_of_both(self, form: LinearForm) -> Any:
        """The least that both parts come to, with both cuts in one stretch and in order.

        That is the second action alone, less what the band between the cuts can save.
        """
        ends = self._ends
        saving = (form.travel(*ends) + form.rise(ends[0]) - form.rise(ends[1])) / 2
        alone = LinearForm.of(
            (c._replace(choice=c.choice // 2), r) for c, r in form.terms.items() if c.choice != 1
        )
        return self.parts(alone)[1] - saving[self._of_square]

    def floors(self, limits: Limits) -> Any:
        """For each square: whether this cut's floors are met at its start, and may be within."""
        met = np.ones((2, len(self._starts)), bool)
        for floor in limits.each:
            if floor.is_floor and floor.rules_in == self._second:
                start, stop = (self._sweep.totals(s, s) for s in (self._starts, self._stops))
                met &= [floor.is_met(start), floor.may_be_met(start, stop)]
        return met[:, self._of_square]


def least_pair(sweep: Sweep, objectives: Sequence[LinearForm], limits: Limits) -> Ledger | None:
    """Among equals, the fewest flagged wins, and then the fewest with the second action."""
    size = len(sweep)
    width = _PARTS ** max(0, math.ceil(math.log(size / FIRST_PARTS, _PARTS)))
    first, second = (width * steps for steps in np.tril_indices(math.ceil(size / width)))
    corners = sweep.totals(np.array([0, size - 1, size - 1]), np.array([0, 0, size - 1]))
    ceilings = [limit.breach for limit in limits.each if not limit.is_floor]
    bases = {f: (f.at(corners)[0], np.max(f.tolerance(corners))) for f in (*objectives, *ceilings)}
    slack = max(bases[objective][1] for objective in objectives) / 10
    while len(first):
        cuts = [_Stretches(sweep, s, width, second=s is second) for s in (first, second)]
        totals = {f: base + cuts[0].parts(f) + cuts[1].parts(f) for f, (base, _) in bases.items()}
        for form, (base, noise) in bases.items():
            both = np.where(first == second, base + cuts[0].least_of_both(form) - noise, -np.inf)
            totals[form][1] = np.maximum(totals[form][1], both)
        within = cuts[0].floors(limits) & cuts[1].floors(limits)
        for ceiling in ceilings:
            within &= totals[ceiling] <= bases[ceiling][1]
        values, floor = np.where(within, np.max([totals[o] for o in objectives], axis=0), np.inf)
        best, order = values.min(), first * size + second
        earliest = order[values <= best + slack].min()
        if not limits.allow(sweep.totals(*divmod(int(earliest), size))):  # only by rounding
            best = np.inf
        # A square after the best pair must beat it; one before it need only equal it.
        keep = np.where(order <= earliest, floor <= best + 20 * slack, floor < best - slack)
        keep &= within[1]
        if width == 1:
            first, second = first[keep], second[keep]
            break
        width //= _PARTS
        down, across = (width * part.ravel() for part in np.indices((_PARTS, _PARTS)))
        first, second = (first[keep, None] + down).ravel(), (second[keep, None] + across).ravel()
        real = (second <= first) & (first < size)
        first, second = first[real], second[real]
    values = worst_of(objectives, sweep.totals(first, second), limits)
    if not np.isfinite(values.min(initial=np.inf)):
        return None
    lowest = sweep.totals(first[values.argmin()], second[values.argmin()])
    tied = values <= values.min() + max(objective.tolerance(lowest) for objective in objectives)
    return sweep.totals(*divmod(int((first * size + second)[tied].min()), size))
