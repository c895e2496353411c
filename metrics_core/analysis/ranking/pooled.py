"""A sweep with so few steps that subtracting two steps' totals gives away no single case.

Any two steps differ by none, or at least `FEWEST`, of each class's cases.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from metrics_core.analysis.ranking.ledger import Ledger
from metrics_core.analysis.ranking.merged import Merged
from metrics_core.analysis.ranking.ordering import Indices
from metrics_core.analysis.ranking.sweep import Sweep
from metrics_core.predictions import Floats

FEWEST = 5


def cases_flagged(ledger: Ledger) -> Floats:
    """The positives and negatives in the file that a ledger flags, whatever their weights."""
    positives = ledger.sweep.positive.cases_upto(ledger.positive_rows)
    negatives = ledger.sweep.negative.cases_upto(ledger.negative_rows)
    return np.array([positives, negatives], float)


def are_close(one: Floats, other: Floats) -> bool:
    """Whether two counts of each class differ by a few cases, and not by none."""
    gaps = np.abs(one - other)
    return bool(((gaps > 0) & (gaps < FEWEST)).any())


def _grid(sweep: Sweep) -> Indices:
    """From flagging nothing, each time the first step that is far enough from the last.

    It depends on the file alone, so reports with different costs share nearly all their steps.
    """
    counts, end = cases_flagged(sweep.totals()), len(sweep)
    enough = [np.searchsorted(column, column + FEWEST) for column in counts]
    changes = [np.searchsorted(column, column, "right") for column in counts]
    following = np.maximum(*enough)
    for own, other in ((0, 1), (1, 0)):  # enough of one class, before any of the other
        following = np.where(enough[own] < changes[other], enough[own], following)
    steps, step = [], 0
    while step < end:
        steps.append(step)
        step = following.item(step)
    return np.array(steps)


def pooled_steps(sweep: Sweep, required: Sequence[Ledger], wanted: Sequence[int] = ()) -> Indices:
    """Steps that are far enough from each other and from the `required` rules.

    A required rule that is a cut of this sweep is among them, however close to another. Each
    `wanted` step is, if that is safe.
    """
    kept = {0, len(sweep) - 1}
    kept |= {sweep.step_at(rule) for rule in required if rule.sweep.positive is sweep.positive}
    taken = [cases_flagged(rule) for rule in (*required, *map(sweep.totals, kept))]
    for step in wanted:
        counts = cases_flagged(sweep.totals(step))
        if step not in kept and not any(are_close(counts, other) for other in taken):
            kept.add(step)
            taken.append(counts)
    grid = sweep.remembered(_grid)
    is_safe = np.ones(len(grid), bool)
    for side, column in enumerate(cases_flagged(sweep.totals(grid))):
        for count in {counts[side] for counts in taken}:
            first, same = np.searchsorted(column, [count - FEWEST + 1, count])
            after, last = np.searchsorted(column, [count + 1, count + FEWEST])
            is_safe[first:same] = is_safe[after:last] = False
    return np.union1d(grid[is_safe], sorted(kept))


class PooledSweep(Sweep):
    """Some steps of a sweep. Every total is exact, and so are the areas under the curves."""

    def __init__(self, exact: Sweep, steps: Indices) -> None:
        rows, totals = Merged(exact.positive, exact.negative), exact.totals(steps)
        vars(rows).update(steps=(totals.positive_rows, totals.negative_rows), corners=exact.corners)
        super().__init__(rows, exact.lower_is_positive, exact.has_amounts, exact.scales)
        self.exact, self.exact_steps = exact, steps

    def written(self, steps: ArrayLike) -> list[float | None]:
        return self.exact.written(self.exact_steps[np.asarray(steps)])

    def counts_at(self, thresholds: Floats) -> tuple[Floats, Floats]:
        """Between two steps, as if the cases were spread evenly over the scores."""
        keys, totals = self.last_key(slice(None)), self.totals()
        keys[0] = np.nextafter(self.exact.last_key(1), -np.inf)
        wanted = self.turned(thresholds)
        return np.interp(wanted, keys, totals.tp), np.interp(wanted, keys, totals.fp)
