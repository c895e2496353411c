"""Cases with no score. Every other figure leaves them out, so they need a test of their own."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from metrics_core.analysis.drift.signs import Shares, Sign, differ, known, sign
from metrics_core.analysis.drift.totals import Totals, trials
from metrics_core.analysis.uncertainty.tally import share_excess
from metrics_core.ingest.cells.text import quoted
from metrics_core.predictions import Origin, Predictions

USUAL = 0.05  # the share that any feed is allowed, since a record may not say what its own was
_MATTERS = 1.5  # a ratio of odds, as for any other shift


class Unscored(NamedTuple):
    """How many there are. Those with an outcome are also counted in their class."""

    case: float = 0.0
    positive: float = 0.0
    negative: float = 0.0

    def plus(self, other: Unscored) -> Unscored:
        return Unscored(*(a + b for a, b in zip(self, other, strict=True)))


@dataclass(frozen=True)
class NoScore(Shares):
    """Marks a shift as one from having a score to having none."""

    no_score_among: str = "case"  # a field of `Unscored`


def is_unscored(found: Sign) -> bool:
    return isinstance(found.shares, NoScore)


def unscored_rows(rows: Predictions) -> NDArray[np.int64]:
    """The numbers of the rows that were left out for what the model's own columns held."""
    origin = rows.model.origin or Origin(rows.model.name)
    names = filter(None, (origin.column, origin.predicted_column, origin.minus))
    openings = tuple(f"{quoted(name)} is " for name in names)
    own = (group.row_numbers for group in rows.left_out if group.reason.startswith(openings))
    return np.concatenate([np.empty(0, np.int64), *own])


def scores_missing(
    lost: Unscored, scored: Totals, cases: float, usual: float, chance: float
) -> Iterator[Sign]:
    """Among all `cases` with a score, and in each class: a rare one can lose its scores unseen."""
    sizes = (cases, *scored.sums["cases"].tolist())
    for among, gone, rest in zip(lost._fields, lost, sizes, strict=True):
        share = gone / max(1.0, gone + rest)
        if share > usual and differ(share, usual, _MATTERS):
            now = trials(share, gone + rest)
            z = share_excess(now, known(usual, now))
            found = sign("scores_shifted", share, usual, True, z, chance / len(sizes))
            yield replace(found, shares=NoScore(among == "negative", no_score_among=among))
