"""A warehouse's rows as a table: all of them if they are few, and otherwise a sample."""

import hashlib
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import pyarrow as pa

from metrics_core.errors import InputError
from metrics_core.ingest import Table, bounds
from metrics_core.ingest.applying.predictions import predictions_of
from metrics_core.ingest.cells.text import quoted
from metrics_core.ingest.columns import Columns
from metrics_core.ingest.files import typed
from metrics_core.ingest.files.reader import Progress, no_progress
from metrics_core.ingest.table import SampledTable
from metrics_core.options import Options
from metrics_core.predictions import Predictions
from metrics_core.reading import Reading
from metrics_core.warehouse.plan import Irreducible, Plan, plan_for, refuse_matching
from metrics_core.warehouse.statement import HASHES, Detail, statement_for
from metrics_core.warehouse.totals import Reduction, reduction_of
from metrics_core.warehouse.warehouse import Warehouse

REDUCE_ABOVE = 2_000_000  # rows
SAMPLE_ROWS = 100_000
MOST_TOTALS = 1_000_000  # with more, the next coarser detail is tried


def table_in(warehouse: Warehouse, reduce: bool | None, progress: Progress | None) -> Table:
    progress = progress or no_progress
    progress(0, "Counting the rows")
    rows = warehouse.count()
    if rows == 0:
        raise InputError(f"{warehouse.name} gave no rows. Check its conditions and dates.")
    if reduce or (reduce is None and rows > REDUCE_ABOVE):
        sample = warehouse.rows(SAMPLE_ROWS / rows, min(rows, SAMPLE_ROWS), progress)
        return WarehouseTable(warehouse, rows, sample, must_reduce=bool(reduce))
    return _whole(warehouse, rows, progress)


def _whole(warehouse: Warehouse, rows: int, progress: Progress) -> Table:
    reader, digest = typed.read_stream(warehouse.rows(1, rows, progress))
    table = Table(reader, warehouse.name, digest)
    table.query = warehouse.query
    return table


class WarehouseTable(SampledTable):
    def __init__(
        self, warehouse: Warehouse, rows: int, sample: pa.Table, must_reduce: bool
    ) -> None:
        # The sample differs from run to run, so it is left out of the hash.
        about = repr((warehouse.query, rows, sample.column_names))
        digest = hashlib.sha256(about.encode()).hexdigest()
        super().__init__(typed.from_arrow(sample), warehouse.name, digest)
        self.query = warehouse.query
        self._warehouse, self._rows, self._must_reduce = warehouse, rows, must_reduce
        self._headings = sample.column_names
        self._thresholds: set[float] = set()
        self._fetching = threading.Lock()
        self._whole: Table | None = None
        self._reduction: Reduction | None = None

    def predictions(
        self,
        given: Options,
        settle: Callable[[Table], tuple[Columns, Reading]],
        progress: Progress | None,
        same_rows: bool,
    ) -> Predictions:
        progress = progress or no_progress
        try:
            refuse_matching(given)
            columns, reading = settle(self)
            has_lists = self._warehouse.dialect == "spark"
            plan = plan_for(reading, self, self._thresholds, has_lists)
            for heading in plan.headings:
                if self._headings.count(heading) != 1:
                    raise Irreducible(f"{quoted(heading)} is not a column with a name of its own")
        except Irreducible as reason:
            return predictions_of(*settle(self.all_rows(str(reason), progress)))
        with self._fetching:
            last = self._reduction
            if not (last and (last.plan.covers(plan) if same_rows else last.plan == plan)):
                last = self._reduction = self._reduced(plan, progress)
        return last.predictions(plan, reading, columns)

    def all_rows(self, reason: str, progress: Progress = no_progress) -> Table:
        cause = f"The rows cannot be totalled in {self._warehouse.place}, because {reason}."
        remedy = "Do that work in the query, or select fewer rows."
        if self._must_reduce:
            raise InputError(f"{cause} Do that work in the query, or do not ask to reduce them.")
        if self._rows > (most := bounds.most_rows()):
            raise InputError(f"{cause} There are {self._rows:,}, and {most:,} fit here. {remedy}")
        with self._fetching:
            if self._whole is None:
                self._whole = _whole(self._warehouse, self._rows, progress)
                self._whole.notes += (f"{cause} All {self._rows:,} were read.",)
        return self._whole

    def keep_exact_at(self, thresholds: Iterable[float | None]) -> None:
        self._thresholds |= {cut for cut in thresholds if cut is not None}

    def behind(self, sha256: str) -> Table:
        read = (self._whole, self._reduction and self._reduction.table)
        return next((table for table in read if table and table.sha256 == sha256), self)

    def _reduced(self, plan: Plan, progress: Progress) -> Reduction:
        warehouse, details = (
            self._warehouse,
            list(_details(plan, self._warehouse.dialect, self._rows)),
        )
        for detail in details:
            progress(0.5, f"Totalling {self._rows:,} rows in {warehouse.place}")
            most = bounds.most_rows() if detail is details[-1] else MOST_TOTALS
            statement = statement_for(plan, detail, warehouse.dialect, most + 1)
            totals = warehouse.run(statement.sql, progress)
            if len(totals) <= most:
                return reduction_of(totals, statement, plan, detail, warehouse, self._rows)
        raise InputError(
            f"Even in coarse steps there are over {most:,} totals. Name fewer segments and "
            "models, or select fewer days."
        )


def _details(plan: Plan, dialect: str, rows: int) -> Iterator[Detail]:
    """From fine to coarse. Each try reads the table once, so there are few."""
    if len(plan.scores) <= 1 and len(plan.others) == len(plan.named("value", "count")) <= 2:
        yield Detail(4, 0, 0, False)
    fine, coarse = Detail(3, 4, 1, False), Detail(2, 2, 0, False)
    keeps_group = bool(plan.named("group")) and dialect in HASHES
    # Fine steps for every day and band of amount would be nearly as many as the rows.
    if rows <= MOST_TOTALS or not (plan.named("amount") and plan.named("day", "text day")):
        yield replace(fine, keeps_group=keeps_group)
    if keeps_group:
        yield replace(coarse, keeps_group=True)
    yield Detail(2, 4, 1, False)
    yield replace(coarse, bands=1)
