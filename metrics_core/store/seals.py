"""A checksum on every row of the store, since SQLite has none. It shows accidents, not forgery."""

import hashlib
import json
import sqlite3
from contextlib import closing
from functools import cache
from typing import Any

from metrics_core.store import schema

_LAYOUT = (
    "SELECT t.name, c.name, c.type, c.dflt_value FROM sqlite_master t, pragma_table_info(t.name) c "
    "WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%' ORDER BY t.name, c.cid"
)


class Broken(sqlite3.DatabaseError):
    """The store is not as it was written."""


class BrokenRecord(Broken):
    """And the row is a decision's."""


def _seal(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, default=repr).encode()).hexdigest()[:16]


def checked_row(cursor: sqlite3.Cursor, values: tuple[Any, ...]) -> sqlite3.Row:
    """A row factory. Only whole rows can be checked, so read with `SELECT *`."""
    names = [column[0] for column in cursor.description]
    if "seal" in names:
        cells = dict(zip(names, values, strict=True))
        if cells.pop("seal") != _seal(*cells.values()):
            raise BrokenRecord if "record" in cells else Broken
    return sqlite3.Row(cursor, values)


@cache
def _layout() -> list[tuple[Any, ...]]:
    with closing(sqlite3.connect(":memory:")) as db:
        for migration in schema.MIGRATIONS:
            db.executescript(";".join(migration))
        return db.execute(_LAYOUT).fetchall()


def _formula(table: str, row: str = "") -> str:
    columns = (name for of, name, *_ in _layout() if of == table and name != "seal")
    return f"seal({', '.join(row + name for name in columns)})"


def tables() -> list[str]:
    return list(dict.fromkeys(table for table, *_ in _layout()))


def seal_changes(db: sqlite3.Connection) -> None:
    """Whatever this connection writes is sealed. Changing a damaged row does not mend its seal."""
    db.create_function("seal", -1, _seal, deterministic=True)
    for table in tables():
        write = f"BEGIN UPDATE {table} SET seal = {_formula(table)} WHERE rowid = NEW.rowid; END"
        sound = f"OLD.seal = {_formula(table, 'OLD.')}"
        db.execute(f"CREATE TEMP TRIGGER new_{table} AFTER INSERT ON {table} {write}")
        db.execute(f"CREATE TEMP TRIGGER set_{table} AFTER UPDATE ON {table} WHEN {sound} {write}")


def seal_all(db: sqlite3.Connection) -> None:
    """After a migration, which may have added columns."""
    db.create_function("seal", -1, _seal, deterministic=True)
    for table in tables():
        db.execute(f"UPDATE {table} SET seal = {_formula(table)}")


def check_structure(db: sqlite3.Connection) -> None:
    """What a row's seal cannot show: that a row or a column can no longer be found."""
    if (
        db.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok"
        or db.execute("PRAGMA foreign_key_check").fetchone()
        or not set(_layout()) <= set(map(tuple, db.execute(_LAYOUT)))
    ):
        raise Broken
