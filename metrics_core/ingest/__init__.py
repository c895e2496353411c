"""Reading prediction files: bytes, then a table, then column roles, then Predictions."""

from metrics_core.ingest.counts import from_counts
from metrics_core.ingest.extras import could_be_rival, left_out_rows, read_column
from metrics_core.ingest.joining import column_choices
from metrics_core.ingest.loading import load
from metrics_core.ingest.one_class import against_the_rest
from metrics_core.ingest.table import Table, open_table

__all__ = [
    "Table",
    "against_the_rest",
    "column_choices",
    "could_be_rival",
    "from_counts",
    "left_out_rows",
    "load",
    "open_table",
    "read_column",
]
