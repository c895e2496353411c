"""Reading what can be known of the rows that have no score: their outcomes and their dates."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from metrics_core.decision.check.unscored import unscored_rows
from metrics_core.errors import InputError
from metrics_core.ingest import Table, apply
from metrics_core.predictions import Predictions
from metrics_core.reading import Output

_NO_MODEL = Output("", "probabilities", None, (None,))  # reads no column, so it loses no row


def read_unscored(
    table: Table, rows: Predictions, everyone: Predictions | None, labels: Table | None
) -> pd.DataFrame | None:
    """As `PartlyKnown.unscored`. A row that lacks an outcome too shows only in `everyone`."""
    readings = [read for read in (rows, everyone) if read is not None]
    numbers = np.concatenate([unscored_rows(read) for read in readings])
    if not len(numbers):
        return None
    reading = replace(rows.settled_reading(), outputs=(_NO_MODEL,), classes=())
    reading = reading.with_options(amount=None, keep=None, segment=None, group=None)

    def again(date: str | None, outcomes: bool) -> pd.DataFrame:
        read = apply(reading.with_options(date=date), table, labels=labels, outcomes=outcomes)
        cases = np.ones(read.rows) if read.count is None else read.count
        found = {"case": cases, "positive": cases * read.actual, "negative": cases * ~read.actual}
        dates = read.kept[date].dt.tz_localize(None).to_numpy() if date else pd.NaT
        frame = pd.DataFrame(found | {"date": dates}, read.numbers_of(np.arange(read.rows)))
        return frame[frame.index.isin(numbers)]

    found = pd.DataFrame({"case": 1.0, "date": pd.NaT}, np.unique(numbers))
    # Such a row may be a footer, with words for a date. It still counts for the whole file.
    for date in dict.fromkeys([None, reading.options.date or None]):
        with suppress(InputError):
            found = again(date, False)[["case", "date"]].combine_first(found)
    sides = ["positive", "negative"]
    found[sides] = 0.0
    if rows.has_outcomes:
        with suppress(InputError):
            found[sides] = again(None, True)[sides].reindex(found.index, fill_value=0.0)
    return found
