"""A query, run through SQLAlchemy so that it can change nothing.

It is one statement, it runs only as a subquery, and its transaction is read-only and rolled back.
"""

import json
import math
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import pyarrow as pa
import sqlalchemy as sa
import sqlglot
from sqlglot.tokens import TokenType

from metrics_core.errors import InputError
from metrics_core.ingest import Table, bounds
from metrics_core.ingest.cells.text import as_text
from metrics_core.ingest.files.reader import Progress, no_progress
from metrics_core.ingest.files.typed import to_array
from metrics_core.warehouse.connections import connection_to
from metrics_core.warehouse.tables import table_in
from metrics_core.warehouse.warehouse import ROWS, Warehouse

_BATCH = 20_000
_DIALECTS = {"postgresql": "postgres", "mariadb": "mysql", "mssql": "tsql"}
_READ_ONLY = {
    "postgres": "SET TRANSACTION READ ONLY",
    "redshift": "SET TRANSACTION READ ONLY",
    "oracle": "SET TRANSACTION READ ONLY",
    "mysql": "START TRANSACTION READ ONLY",
}
_UNIFORM = {  # where RAND() is not a number from 0 to 1 for each row
    "sqlite": "ABS(RANDOM() % 1000000000) / 1e9",
    "snowflake": "ABS(RANDOM() % 1000000000) / 1e9",
    "tsql": "ABS(CHECKSUM(NEWID()) % 1000000000) / 1e9",
}
_WRITING = {"INSERT", "UPDATE", "DELETE", "MERGE", "REPLACE", "DROP", "CREATE", "ALTER", "TRUNCATE"}


def open_query(
    query: str,
    connection: str | sa.URL | sa.Engine,
    *,
    reduce: bool | None = None,
    progress: Progress | None = None,
) -> Table:
    """A table for `load`. With `reduce` None, the number of rows decides."""
    return table_in(SqlWarehouse(query, connection), reduce, progress)


class SqlWarehouse(Warehouse):
    place = "the database"

    def __init__(self, query: str, connection: str | sa.URL | sa.Engine) -> None:
        self._connection = connection_to(connection)
        backend = self._connection.engine.dialect.name
        self.dialect = _DIALECTS.get(backend, backend)
        if sqlglot.Dialect.get(self.dialect) is None:
            self.dialect = ""
        self._sql = _one_statement(query, self.dialect)
        self.name = f"Query on {self._connection.title}"
        self.query = {"connection": self._connection.label, "sql": query.strip()}

    def count(self) -> int:
        return int(self.run(f"SELECT COUNT(*) AS n FROM {ROWS}", no_progress)[0][0].as_py())

    def rows(self, share: float, expected: int, progress: Progress) -> pa.Table:
        statement = f"SELECT * FROM {ROWS}"
        if share < 1:
            uniform = _UNIFORM.get(self.dialect) or sqlglot.exp.Rand().sql(self.dialect)
            statement += f" WHERE {uniform} < {share:e}"
        return self._fetch(
            statement,
            lambda done: progress(min(done / expected, 1), f"Reading {expected:,} rows"),
        )

    def run(self, statement: str, progress: Progress) -> pa.Table:
        return self._fetch(statement, lambda done: progress(0.8, "Fetching the totals"))

    def _fetch(self, statement: str, tell: Callable[[int], None]) -> pa.Table:
        # The line break ends a comment at the end of the query.
        statement = statement.replace(f"FROM {ROWS}", f"FROM ({self._sql}\n) q", 1)
        rows, size = 0, 0
        with self._reading() as connection:
            # Without parameters, a % or a : in the query stays as it was written.
            options = {"stream_results": True, "no_parameters": True}
            with connection.exec_driver_sql(statement, execution_options=options) as result:
                names = list(result.keys())
                pieces: list[list[pa.Array]] = [[] for _ in names]
                for batch in result.partitions(_BATCH):
                    for column, cells in zip(pieces, zip(*batch, strict=True), strict=True):
                        column.append(_array(cells))
                        size += column[-1].nbytes
                    rows += len(batch)
                    bounds.check_shape(len(names), rows, "rows or more")
                    bounds.check_size(size, "the query's result", held=True)
                    tell(rows)
        return pa.table(list(map(_joined, pieces)), names)

    @contextmanager
    def _reading(self) -> Iterator[sa.Connection]:
        engine = self._connection.engine
        failures = (sa.exc.SQLAlchemyError, engine.dialect.loaded_dbapi.Error)
        try:
            connection = engine.connect()
        except (*failures, TypeError, ValueError) as error:  # a driver refuses unknown parameters
            cause = f"Could not connect to {self._connection.label}"
            raise self._refusal(cause, error) from None
        try:
            with connection:  # closing it rolls back
                if self.dialect == "sqlite":
                    with _prepared_sqlite(connection):
                        yield connection
                else:
                    if self.dialect in _READ_ONLY:
                        connection.exec_driver_sql(_READ_ONLY[self.dialect])
                    yield connection
        except failures as error:
            raise self._refusal("The query failed", error) from None

    def _refusal(self, cause: str, error: Exception) -> InputError:
        """The driver's first line names the fault. The rest quotes the statement around it."""
        original = getattr(error, "orig", None) or error
        said = str(original.args[-1]) if original.args else type(original).__name__
        line = self._connection.without_secrets(said).strip().partition("\n")[0]
        return InputError(f"{cause}: {line[:400].rstrip('.')}.")


@contextmanager
def _prepared_sqlite(connection: sa.Connection) -> Iterator[None]:
    """Read-only until it goes back to its engine, and with the functions that the totals use."""
    driver: Any = connection.connection.driver_connection
    driver.create_function("LN", 1, lambda value: math.log(value) if (value or 0) > 0 else None)
    driver.create_function("CRC32", 1, lambda value: zlib.crc32(str(value).encode()))
    (before,) = driver.execute("PRAGMA query_only").fetchone()
    driver.execute("PRAGMA query_only = ON")
    try:
        yield
    finally:
        driver.execute(f"PRAGMA query_only = {before}")


def _one_statement(query: str, dialect: str) -> str:
    """Without its closing semicolon."""
    try:
        tokens = sqlglot.tokenize(query, dialect)
    except sqlglot.errors.TokenError:
        raise InputError(
            "The query has a quotation mark or a comment that is not closed."
        ) from None
    end = len(query)
    while tokens and tokens[-1].token_type == TokenType.SEMICOLON:
        end = tokens.pop().start
    if not tokens:
        raise InputError("The query is empty. Write one like SELECT * FROM predictions.")
    if any(token.token_type == TokenType.SEMICOLON for token in tokens):
        raise InputError("The query has several statements. Give one SELECT.")
    if (verb := tokens[0].text.upper()) in _WRITING:
        raise InputError(f"The query starts with {verb}, and may only read. Give a SELECT.")
    return query[:end]


def _array(cells: Sequence[Any]) -> pa.Array:
    first = next((cell for cell in cells if cell is not None), None)
    if isinstance(first, dict):  # a JSON cell stays one column
        cells = [None if cell is None else json.dumps(cell, default=str) for cell in cells]
    elif isinstance(first, bytes) and set(cells) <= {b"\x00", b"\x01", None}:  # MySQL's BIT(1)
        cells = [None if cell is None else cell[0] for cell in cells]
    return to_array(cells)


def _joined(pieces: list[pa.Array]) -> pa.ChunkedArray:
    """Each batch's type was inferred from its own cells, so the types may differ."""
    if not pieces:
        return pa.chunked_array([], pa.null())
    with suppress(pa.ArrowException):
        tables = [pa.table([piece], ["cells"]) for piece in pieces]
        return pa.concat_tables(tables, promote_options="permissive")[0]
    return pa.chunked_array([as_text(piece).cast(pa.large_string()) for piece in pieces])
