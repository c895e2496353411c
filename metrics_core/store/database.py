"""Opening the store, and turning its failures into messages."""

import errno
import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

from metrics_core.errors import InputError
from metrics_core.store import schema, seals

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
_CHANGED_RECORD = (
    "A decision record is damaged: it is no longer what was recorded, so it is not shown. Restore "
    "the projects folder from a backup."
)
_LOST = (
    f"The projects folder has projects' rows but has lost {FILE_NAME}, so nothing was saved. "
    "Restore the folder from a backup, or delete its Parquet files to start again."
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

_PRAGMAS = (
    "foreign_keys = ON",
    "synchronous = EXTRA",
    "fullfsync = ON",  # on macOS a plain fsync stops at the drive's cache
    "secure_delete = ON",
    "temp_store = MEMORY",
)
ROWS_FILES = "[0-9a-f]" * 16 + "*.parquet"
_sound: dict[Path, object] = {}  # each store as this process last checked or wrote it


class StoreError(InputError):
    """The store cannot be read or written. Nothing was changed."""


def home_folder() -> Path:
    if named := os.environ.get("THRESHOLD_DESK_HOME"):
        return Path(named).expanduser()
    from platformdirs import user_data_path

    return user_data_path("threshold-desk", appauthor=False)


def flush(file: IO[bytes]) -> None:
    """All the way to the disk, as SQLite's `fullfsync` does."""
    file.flush()
    os.fsync(file.fileno())
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # not every file system has it
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@contextmanager
def explained(*, write: bool = True) -> Iterator[None]:
    try:
        yield
    except seals.BrokenRecord as error:
        raise StoreError(_CHANGED_RECORD) from error
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # SQLite's message quotes damage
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
        exists = _has_content(path)
        if write and not exists and any(home.glob(ROWS_FILES)) and not _has_content(path):
            raise StoreError(_LOST)  # a new store would clear them away as strays
        target = path if write or exists else ":memory:"
        with closing(sqlite3.connect(target, timeout=30, isolation_level=None)) as db:
            db.row_factory = seals.checked_row
            for pragma in _PRAGMAS:
                db.execute(f"PRAGMA {pragma}")
            # A writer queues at the start, rather than failing halfway when it needs the lock.
            outdated = _version(db) < len(schema.MIGRATIONS)
            db.execute("BEGIN IMMEDIATE" if write or outdated else "BEGIN")
            if outdated:
                _migrate(db)
            if exists and (outdated or _sound.get(path) != _state(path)):
                state = _state(path)
                seals.check_structure(db)
                _sound[path] = state
            if write:
                seals.seal_changes(db)
            yield db
            db.execute("COMMIT")
        if write:
            with suppress(OSError):
                _sound[path] = _state(path)


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _state(path: Path) -> object:
    found = path.stat()
    return found.st_ino, found.st_size, found.st_ctime_ns, found.st_mtime_ns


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
    if version < 0 or (tables and application != schema.APPLICATION_ID):
        raise StoreError(DAMAGED)
    return version


def _migrate(db: sqlite3.Connection) -> None:
    if not (due := schema.MIGRATIONS[_version(db) :]):  # read again, now that the lock is held
        return
    for statement in (statement for migration in due for statement in migration):
        db.execute(statement)
    seals.seal_all(db)
    db.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")
