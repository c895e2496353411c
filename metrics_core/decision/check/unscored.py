"""Cases with no score. Every other figure leaves them out, so they need a test of their own."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from metrics_core.analysis.drift.summary import RuleSummary
from metrics_core.analysis.drift.tests import DriftTest, Shares, differ, drift_test
from metrics_core.analysis.uncertainty.significance import z_of_shares
from metrics_core.analysis.uncertainty.totals import Totals
from metrics_core.decision.evidence import RecordedFile
from metrics_core.predictions import Predictions

_ALLOWED = 0.05  # of any feed, though the record's own file lacked fewer
_MATTERS = 1.5  # a ratio of odds, as for any other shift


class Unscored(NamedTuple):
    """How many there are. Those with an outcome are also counted in their class."""

    case: float = 0.0
    positive: float = 0.0
    negative: float = 0.0

    @classmethod
    def of(cls, rows: Predictions) -> Unscored:
        """As far as one reading shows: it does not count a row that lacks its outcome too."""
        if rows.cases_without_score is None:
            return cls()
        negatives, positives = rows.cases_without_score.tolist()
        sides = (positives, negatives) if rows.has_outcomes else ()
        return cls(negatives + positives, *sides)

    def plus(self, other: Unscored) -> Unscored:
        return Unscored(*(a + b for a, b in zip(self, other, strict=True)))


@dataclass(frozen=True)
class NoScore(Shares):
    """Marks a shift as one from having a score to having none."""

    no_score_among: str = "case"  # a field of `Unscored`


def is_unscored(found: DriftTest) -> bool:
    return isinstance(found.shares, NoScore)


def unscored_rows(rows: Predictions) -> NDArray[np.int64]:
    """The numbers of the rows that were left out for what the model's own columns held."""
    own = (group.row_numbers for group in rows.left_out if group.no_score)
    return np.concatenate([np.empty(0, np.int64), *own])


def scores_missing(
    lost: Unscored, scored: RuleSummary, cases: float, file: RecordedFile, chance: float
) -> Iterator[DriftTest]:
    """Among all `cases` with a score, and in each class: a rare one can lose its scores unseen.

    `file` is the record's. One that does not say what it lacked gives nothing to compare with.
    """
    if file.unscored is None:
        return
    negatives, positives = file.unscored
    lost_then = Unscored(negatives + positives, positives, negatives)
    then = (file.cases, file.positives, file.cases - file.positives)
    now = (cases, *scored.sums["cases"].tolist())
    for among, gone, rest, was, beside in zip(
        lost._fields, lost, now, lost_then, then, strict=True
    ):
        share, own = gone / max(1.0, gone + rest), was / max(1.0, was + beside)
        if share > (usual := max(own, _ALLOWED)) and differ(share, usual, _MATTERS):
            z = z_of_shares(
                Totals.of_trials(share, gone + rest),
                Totals.of_trials(usual, max(1.0, was + beside)),
            )
            found = drift_test("scores_shifted", share, usual, True, z, chance / len(now))
            yield replace(found, shares=NoScore(among == "negative", no_score_among=among))
