"""A later file in which only some of the outcomes have arrived."""

from dataclasses import dataclass, fields

from metrics_core.analysis.drift.signs import differ
from metrics_core.analysis.drift.totals import FLAGGED, PASSED, Totals
from metrics_core.analysis.uncertainty.tally import share_excess
from metrics_core.predictions import Predictions


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PartlyKnown(Predictions):
    """The rows with outcomes. `everyone` is all the rows, read for their scores alone."""

    everyone: Predictions

    @classmethod
    def of(cls, known: Predictions, everyone: Predictions) -> Predictions:
        given = {entry.name: getattr(known, entry.name) for entry in fields(known)}
        return cls(**given, everyone=everyone) if everyone.rows > known.rows else known


def is_uneven(known: Totals, everyone: Totals) -> bool:
    """Whether having an outcome goes with being flagged, which bends every figure of outcomes."""
    some, whole = (totals.share(FLAGGED, PASSED) for totals in (known, everyone))
    return differ(some.mean or 0, whole.mean or 0, 1.25) and abs(share_excess(some, whole)) > 3
