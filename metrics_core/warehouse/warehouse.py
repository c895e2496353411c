"""What is needed of a place that holds rows and can total them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

import pyarrow as pa

from metrics_core.ingest.files.reader import Progress

ROWS = "threshold_desk_rows"  # in a statement, the table that stands for the user's rows


class Warehouse(ABC):
    name: str  # of the rows, as a file has one
    place: str  # for notes: "the database"
    dialect: str  # as sqlglot names it
    query: Mapping[str, str] = {}  # as `Predictions.query`

    @abstractmethod
    def count(self) -> int: ...

    @abstractmethod
    def rows(self, share: float, expected: int, progress: Progress) -> pa.Table:
        """That share of the rows, chosen at random, with every column."""

    @abstractmethod
    def run(self, statement: str, progress: Progress) -> pa.Table:
        """A statement in this dialect that reads `FROM` the table `ROWS`."""
