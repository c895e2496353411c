"""A later file in which some rows lack an outcome, or a score."""

from dataclasses import dataclass, fields

import pandas as pd

from metrics_core.predictions import Predictions


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PartlyKnown(Predictions):
    """The rows that have both."""

    everyone: Predictions | None  # all that have a score, read for that alone
    unscored: pd.DataFrame | None  # the rest: a column for each field of `Unscored`, and `date`

    @classmethod
    def of(
        cls, known: Predictions, everyone: Predictions | None, unscored: pd.DataFrame | None
    ) -> Predictions:
        given = {entry.name: getattr(known, entry.name) for entry in fields(known)}
        more = everyone if everyone is not None and everyone.rows > known.rows else None
        if more is None and unscored is None:
            return known
        return cls(**given, everyone=more, unscored=unscored)
