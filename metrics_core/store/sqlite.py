"""The default store: one SQLite file in the data folder, and the analyst's key beside it."""

import errno
import os
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import sqlalchemy as sa

from metrics_core.store import schema, upgrade
from metrics_core.store.database import Database, refuse_newer
from metrics_core.store.errors import DAMAGED, FULL, StoreError
from metrics_core.store.transaction import Transaction

FILE_NAME = "projects.sqlite3"
KEY_FILE = "analyst.key"
_APPLICATION_ID = int.from_bytes(b"ThDk")

_READ_ONLY = (
    "The projects folder cannot be written to, so nothing was saved. Check its permissions, or "
    "set THRESHOLD_DESK_HOME to another folder."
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
    sqlite3.SQLITE_FULL: FULL,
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
    "cache_spill = OFF",  # so that readers wait for a large save's commit only
)


def _connect(target: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(target, timeout=30, isolation_level=None)
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
    return connection


def _engine(target: Path | str) -> sa.Engine:
    """A connection lasts for one transaction, so that threads share nothing."""
    creator = partial(_connect, target)
    return sa.create_engine(
        "sqlite://", creator=creator, poolclass=sa.NullPool, hide_parameters=True
    )


@contextmanager
def _explained(write: bool) -> Iterator[None]:
    try:
        yield
    except (sa.exc.DBAPIError, UnicodeDecodeError) as error:  # SQLite's message quotes damage
        code = getattr(getattr(error, "orig", None), "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_IOERR and not write:
            raise StoreError(_UNREADABLE) from error
        raise StoreError(_BY_CODE.get(code, DAMAGED)) from error
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EFBIG, getattr(errno, "EDQUOT", None))
        raise StoreError(FULL if full else _READ_ONLY) from error


def _make_private(path: Path) -> None:
    """The folder may be one that others can list. SQLite gives its journal the file's mode."""
    with suppress(OSError):  # absent, or on a disk without modes
        if path.stat().st_mode & 0o077:
            path.chmod(0o600)


class SqliteDatabase(Database):
    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / FILE_NAME
        self._file, self._blank = _engine(self.path), _engine(":memory:")
        self._checked: object = None  # the file as this process last checked or wrote it
        self._key = ""

    def exists(self) -> bool:
        return self.path.exists() and self.path.stat().st_size > 0

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Transaction]:
        """Only a write creates the store."""
        with _explained(write):
            if write and not self.exists():
                self._create_file()
            with self._connection(write) as connection:
                version, db = _version(connection), Transaction(connection)
                if version == 0:
                    connection.exec_driver_sql("PRAGMA auto_vacuum = FULL")
                # A writer queues at the start, rather than failing halfway when it needs the lock.
                outdated = version < schema.VERSION
                connection.exec_driver_sql("BEGIN IMMEDIATE" if write or outdated else "BEGIN")
                if outdated:
                    self._bring_up_to_date(db)
                is_unchecked = version > 0 and (outdated or self._checked != self._state())
                if is_unchecked:
                    state = self._state()
                    _check_structure(connection)
                    self._checked = state
                yield db
                connection.commit()
            if is_unchecked:
                upgrade.remove_rows_files(self.folder)
            if write:
                with suppress(OSError):
                    self._checked = self._state()

    def _connection(self, write: bool) -> sa.Connection:
        """A reader of a store that has no tables yet gets an empty one in memory."""
        has_tables = self.exists()
        if has_tables and self._checked != self._state():
            for path in (self.path, *upgrade.rows_files(self.folder)):
                _make_private(path)
            with self._file.connect() as connection:
                has_tables = _version(connection) > 0  # not if the first write found no room
        return (self._file if write or has_tables else self._blank).connect()

    def _create_file(self) -> None:
        if upgrade.rows_files(self.folder) and not self.exists():
            raise StoreError(_LOST)  # a new store would clear them away
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Closing a file drops this process's locks on it, so an existing one is never opened.
        with suppress(FileExistsError):
            self.path.touch(0o600, exist_ok=False)
        _make_private(self.path)

    def _state(self) -> object:
        found = self.path.stat()
        return found.st_ino, found.st_size, found.st_ctime_ns, found.st_mtime_ns

    def _bring_up_to_date(self, db: Transaction) -> None:
        version = _version(db.connection)  # read again, now that the lock is held
        if version == schema.VERSION:
            return
        if version == 0:
            schema.metadata.create_all(db.connection, checkfirst=False)
        else:
            upgrade.from_earlier(db, version, self.folder)
        db.connection.exec_driver_sql(f"PRAGMA application_id = {_APPLICATION_ID}")
        db.connection.exec_driver_sql(f"PRAGMA user_version = {schema.VERSION}")

    def key(self) -> str:
        """In a file of its own, so that the analyst can sign in even if the store is damaged."""
        if not self._key:
            path, fresh = self.folder / KEY_FILE, secrets.token_urlsafe(24)
            with suppress(OSError):
                _make_private(path)
                self._key = path.read_text("ascii", "ignore").strip()
            if len(self._key) < len(fresh):
                with suppress(StoreError):  # the key then lasts only as long as this server
                    self.set_key(fresh)
        return self._key

    def set_key(self, key: str) -> None:
        self._key = key
        with _explained(write=True):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
            with os.fdopen(os.open(self.folder / KEY_FILE, flags, 0o600), "w") as file:
                file.write(key + "\n")
                file.flush()
                os.fsync(file.fileno())

    def snapshot(self, folder: Path) -> None:
        """Copy the store as it is at one moment, at whatever version it has. Writers wait."""
        with _explained(write=False), self._file.connect() as connection:
            connection.exec_driver_sql("BEGIN")
            _version(connection)  # takes the lock
            # The database goes last, since closing that file gives up the lock.
            for path in (*upgrade.rows_files(self.folder), *self.folder.glob(KEY_FILE), self.path):
                (folder / path.name).touch(0o600)
                shutil.copyfile(path, folder / path.name)


def _version(connection: sa.Connection) -> int:
    ask = connection.exec_driver_sql
    if ask("PRAGMA user_version").scalar() == schema.VERSION:
        return schema.VERSION  # `_check_structure` notices another program's tables
    version, application, tables = ask(
        "SELECT *, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_user_version, pragma_application_id"
    ).one()
    refuse_newer(version)
    if version < 0 or (tables and application != _APPLICATION_ID):
        raise StoreError(DAMAGED)
    return version


def _check_structure(connection: sa.Connection) -> None:
    """What a row's seal cannot show: that a row or a column can no longer be found.

    The chunks are left out, since they may be gigabytes, and their digest covers them.
    """
    ask = connection.exec_driver_sql
    for table in schema.metadata.sorted_tables:
        if table is schema.chunks:
            continue
        names = [column.name for column in ask(f"PRAGMA table_info({table.name})")]
        if (
            names != table.columns.keys()
            or ask(f"PRAGMA integrity_check({table.name})").scalar() != "ok"
            or ask(f"PRAGMA foreign_key_check({table.name})").first()
        ):
            raise StoreError(DAMAGED)
