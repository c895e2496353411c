"""Whether a column that the record does not know may be the outcomes, under other labels."""

import math
from collections.abc import Callable

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from metrics_core.analysis.drift.tests import differ
from metrics_core.analysis.ranking.sweep import swept
from metrics_core.decision.record import Record
from metrics_core.ingest import Table, read_column
from metrics_core.ingest.cells.labels import UNDECIDED, Labels, leaning, parse_labels
from metrics_core.ingest.conventions import rank
from metrics_core.ingest.profile import Profile
from metrics_core.predictions import Floats, Predictions

_MOST_LABELS = 6  # two classes, a few for cases still open, and strays
_LIKE_THE_RATE = 3.0  # a ratio of odds


def could_be_outcomes(
    record: Record, table: Table, column: Profile, scores: Callable[[], Predictions]
) -> bool:
    """By its name, or by two of its labels, its rate and its tie to the score.

    One of the three is not enough, since an ordinary feature may have it. The tie to the score is
    not required, since a model that has decayed has lost it.
    """
    if not column.is_classes or column.distinct > _MOST_LABELS:
        return False
    if column.is_two_way and rank(column.name, "actual") is not None:
        return True
    rows = scores()
    labels = parse_labels(pa.array(read_column(table, rows, column.name, "text")))
    mass = np.ones(rows.rows) if rows.mass is None else rows.mass
    if not (sides := _two_sides(labels, mass)):
        return False
    is_known, is_rarer = np.isin(labels.codes, sides), labels.codes == sides[-1]
    worded = labels.find(record.file.positive) is not None or any(
        leaning(labels.names[side]) for side in sides
    )
    # A blank may be an outcome still to come, or the other class.
    every_row = np.ones(rows.rows, bool)
    readings = [is_known, every_row]
    as_rare = any(_like_the_rate(record, mass[is_rarer].sum() / mass[r].sum()) for r in readings)
    among = every_row if len(sides) == 1 else is_known
    tied = _are_tied(rows.model.values[among].astype(float), is_rarer[among])
    return worded + as_rare + tied >= 2


def _two_sides(labels: Labels, mass: Floats) -> list[int]:
    """The commoner and then the rarer label, if others are few or only say "pending"."""
    sizes = np.bincount(labels.codes + 1, mass, len(labels.names) + 1)[1:]
    decided = [int(code) for code in np.argsort(-sizes) if labels.keys[code] not in UNDECIDED]
    return decided[:2] if sizes[decided[2:]].sum() <= 0.1 * sizes[decided].sum() else []


def _like_the_rate(record: Record, share: float) -> bool:
    rates = filter(None, (record.file.positives / record.file.cases, record.agreed.prevalence))
    return any(
        not differ(own, rate, _LIKE_THE_RATE) for rate in rates for own in (share, 1 - share)
    )


def _are_tied(scores: Floats, marked: NDArray[np.bool_]) -> bool:
    """Whether the ROC AUC is off one half by enough to matter, and beyond chance."""
    some, rest = int(marked.sum()), int((~marked).sum())
    if not some or not rest:
        return False
    gap = abs((swept(marked, scores, lower=False, columns={}).roc_auc or 0.0) - 0.5)
    return bool(gap > max(0.03, 3 * math.sqrt((some + rest + 1) / (12 * some * rest))))
