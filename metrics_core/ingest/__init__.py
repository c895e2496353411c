"""Reading prediction files: bytes to a table, `guess` to a Reading, `apply` to Predictions."""

from metrics_core.ingest.applying.kept import left_out_rows, read_column
from metrics_core.ingest.counts import from_counts
from metrics_core.ingest.guessing.candidates import could_be_rival, likely_id
from metrics_core.ingest.guessing.pooling import Pooled
from metrics_core.ingest.loading import apply, guess, load, without_missing
from metrics_core.ingest.matching import LISTED, column_choices
from metrics_core.ingest.saved import with_roles
from metrics_core.ingest.table import Table, open_table
from metrics_core.reading import Reading

__all__ = [
    "LISTED",
    "Pooled",
    "Reading",
    "Table",
    "apply",
    "column_choices",
    "could_be_rival",
    "from_counts",
    "guess",
    "left_out_rows",
    "likely_id",
    "load",
    "open_table",
    "read_column",
    "with_roles",
    "without_missing",
]
