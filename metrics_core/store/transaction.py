"""Reading and writing whole rows, each with a checksum that detects damage but not forgery."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from functools import cache
from typing import Any

import sqlalchemy as sa

from metrics_core.store.errors import CHANGED_RECORD, DAMAGED, StoreError

Row = dict[str, Any]


def now(timespec: str = "seconds") -> str:
    return datetime.now(UTC).isoformat(timespec=timespec)


def stored_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (TypeError, ValueError) as error:
        raise StoreError(DAMAGED) from error


def seal_of(values: Iterable[Any]) -> str:
    return hashlib.sha256(json.dumps(list(values), default=repr).encode()).hexdigest()[:16]


def unsealed(row: Mapping[Any, Any] | Iterable[tuple[str, Any]]) -> Row:
    """The row without its checksum, if it has one and that is right."""
    cells = dict(row)
    if "seal" in cells and cells.pop("seal") != seal_of(cells.values()):
        raise StoreError(CHANGED_RECORD if "record" in cells else DAMAGED)
    return cells


def _storable(value: Any) -> Any:
    """PostgreSQL's text cannot hold a NUL, and neither database half a surrogate pair."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode().replace("\0", "\N{REPLACEMENT CHARACTER}")
    return value


def _sealed(table: sa.Table, values: Mapping[str, Any]) -> Row:
    row = {c.name: _storable(values.get(c.name)) for c in table.columns if c.name != "seal"}
    if "seal" in table.columns:
        row["seal"] = seal_of(row.values())
    return row


class _Statements:
    """For the rows of a table that have given values in some columns, and null in others.

    Building a statement takes longer than running it, so each is built once.
    """

    def __init__(self, table: sa.Table, given: tuple[str, ...], null: tuple[str, ...]) -> None:
        tests = [table.columns[name] == sa.bindparam(f"wanted_{name}") for name in given]
        tests += [table.columns[name].is_(None) for name in null]
        rows = table.select().where(*tests)
        self.each = rows.order_by(*table.primary_key)
        self.last = rows.order_by(*(column.desc() for column in table.primary_key)).limit(1)
        self.count = sa.select(sa.func.count()).select_from(table).where(*tests)
        self.update = table.update().where(*tests)
        self.delete = table.delete().where(*tests)


_statements = cache(_Statements)


class Transaction:
    """Keywords pick the rows whose columns have those values."""

    def __init__(self, connection: sa.Connection) -> None:
        self.connection = connection

    def _run(self, kind: str, table: sa.Table, wanted: Row, new: Row | None = None) -> Any:
        given = {name: _storable(value) for name, value in wanted.items() if value is not None}
        null = tuple(name for name in wanted if name not in given)
        statement = getattr(_statements(table, tuple(given), null), kind)
        values = {f"wanted_{name}": value for name, value in given.items()}
        return self.connection.execute(statement, values | (new or {}))

    def each(self, table: sa.Table, **wanted: Any) -> Iterator[Row]:
        """In the order of the primary key."""
        result = self._run("each", table, wanted)
        names = tuple(result.keys())
        return (unsealed(zip(names, row, strict=True)) for row in result)

    def select(self, table: sa.Table, **wanted: Any) -> list[Row]:
        return list(self.each(table, **wanted))

    def last(self, table: sa.Table, **wanted: Any) -> Row | None:
        row = self._run("last", table, wanted).mappings().first()
        return None if row is None else unsealed(row)

    def count(self, table: sa.Table, **wanted: Any) -> int:
        return self._run("count", table, wanted).scalar_one()

    def insert(self, table: sa.Table, **values: Any) -> None:
        self.connection.execute(table.insert(), _sealed(table, values))

    def update(self, table: sa.Table, row: Row, **changes: Any) -> Row:
        """`row` was read, and so checked, in this transaction: no damage gets a new seal."""
        key = {column.name: row[column.name] for column in table.primary_key}
        changed = _sealed(table, row | changes)
        self._run("update", table, key, changed)
        return unsealed(changed)

    def delete(self, table: sa.Table, **wanted: Any) -> None:
        self._run("delete", table, wanted)
