"""Opening the store, and turning its failures into messages."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from metrics_core.errors import InputError
from metrics_core.store import schema

FILE_NAME = "projects.sqlite3"

# No message names a path, because stakeholders see them too.
_FULL = "The disk that holds the projects is full, so nothing was saved. Free some space and retry."
_READ_ONLY = (
    "The projects folder cannot be written to, so nothing was saved. Check its permissions, or "
    "set THRESHOLD_DESK_HOME to another folder."
)
DAMAGED = (
    "The store of projects is damaged, and has been left as it is. Restore the projects folder "
    "from a backup, or set THRESHOLD_DESK_HOME to a new folder."
)
_UNREADABLE = (
    "The projects cannot be read, because their disk failed or is full. Free some space and retry. "
    "Delete nothing from the projects folder: an unfinished change is undone from its journal."
)
_BY_CODE = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: _READ_ONLY,
    sqlite3.SQLITE_PERM: _READ_ONLY,
    sqlite3.SQLITE_BUSY: "Another program has locked the store of projects. Close it and retry.",
    sqlite3.SQLITE_IOERR: "The disk that holds the projects failed or is full, so nothing was "
    "saved. Check it and retry.",
}


class StoreError(InputError):
    """The store cannot be read or written. Nothing was changed."""


def home_folder() -> Path:
    if named := os.environ.get("THRESHOLD_DESK_HOME"):
        return Path(named).expanduser()
    from platformdirs import user_data_path

    return user_data_path("threshold-desk", appauthor=False)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@contextmanager
def explained(*, write: bool = True) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_IOERR and not write:
            raise StoreError(_UNREADABLE) from error
        raise StoreError(_BY_CODE.get(code, DAMAGED)) from error
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EFBIG, getattr(errno, "EDQUOT", None))
        raise StoreError(_FULL if full else _READ_ONLY) from error


@contextmanager
def transaction(home: Path, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """All of it or none of it, and on disk before this returns.

    A connection lasts for one transaction, so that threads share nothing. Only a write creates
    the store.
    """
    path = home / FILE_NAME
    with explained(write=write):
        if write:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A first write that found no room leaves an empty file, which a reader must not fill.
        target = path if write or (path.exists() and path.stat().st_size) else ":memory:"
        with closing(sqlite3.connect(target, timeout=30, isolation_level=None)) as db:
            db.row_factory = sqlite3.Row
            for pragma in ("foreign_keys = ON", "synchronous = EXTRA", "secure_delete = ON"):
                db.execute(f"PRAGMA {pragma}")
            # A writer queues at the start, rather than failing halfway when it needs the lock.
            outdated = _version(db) < len(schema.MIGRATIONS)
            db.execute("BEGIN IMMEDIATE" if write or outdated else "BEGIN")
            if outdated:
                _migrate(db)
            yield db
            db.execute("COMMIT")


def _version(db: sqlite3.Connection) -> int:
    version, application, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if version > len(schema.MIGRATIONS):
        raise StoreError(
            f"These projects were saved by a newer Threshold Desk (store version {version}; this "
            f"release reads up to {len(schema.MIGRATIONS)}). They have been left untouched. "
            "Upgrade to open them."
        )
    if tables and application != schema.APPLICATION_ID:
        raise StoreError(DAMAGED)
    return version


def _migrate(db: sqlite3.Connection) -> None:
    for migration in schema.MIGRATIONS[_version(db) :]:  # read again, now that the lock is held
        for statement in migration:
            db.execute(statement)
    db.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")
