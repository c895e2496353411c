"""Copying a store into a data folder while servers go on using it, and back into any store."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from metrics_core.decision.meeting.project import Project
from metrics_core.errors import InputError
from metrics_core.store import projects, schema
from metrics_core.store.errors import StoreError
from metrics_core.store.sqlite import KEY_FILE, SqliteDatabase
from metrics_core.store.store import Store
from metrics_core.store.transaction import Transaction

_PROJECT_TABLES = [
    table
    for table in schema.metadata.sorted_tables
    if table not in (schema.settings, schema.projects)
]


def back_up(store: Store, target: Path) -> list[Project]:
    """`target` appears whole or not at all, and is itself a data folder. Gives its projects."""
    source = store.database
    try:
        if isinstance(source, SqliteDatabase) and not source.exists():
            raise InputError(
                f"Nothing has been saved in {source.folder}. If the projects are elsewhere, set "
                "THRESHOLD_DESK_HOME to their folder."
            )
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise InputError(f"{target} is already there. Give each backup a new name.")
        target = target.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(".part", f"{target.name}.", target.parent) as scratch:
            draft = Path(scratch, "copy")
            with _local_copy(store) as copy:
                shutil.copytree(copy, draft)
            # Reading an older version upgrades it, and the backup must still open in that release.
            saved = _verified(Store(shutil.copytree(draft, Path(scratch, "trial"))))
            for path in draft.iterdir():
                _flush(path)
            if target.exists():
                target.rmdir()
            draft.rename(target)
    except OSError as error:
        raise InputError(
            f"Cannot back up to {target}: {error.strerror or error}. Choose a place that can be "
            "written to and has room."
        ) from None
    return saved


def restore(folder: Path, store: Store) -> list[Project]:
    """Add a data folder's projects to a store, all or none. The folder is left as it is."""
    try:
        if not SqliteDatabase(folder).exists():
            raise InputError(f"{folder} holds no projects. Name a backup, or a data folder.")
        with _local_copy(Store(folder)) as copy:
            backup = Store(copy)
            saved, was_empty = _verified(backup), store.is_empty()
            _copy(backup, store)
            if was_empty and (copy / KEY_FILE).exists():
                store.database.set_key(backup.database.key())
    except OSError as error:
        raise InputError(f"Cannot restore from {folder}: {error.strerror}.") from None
    return saved


@contextmanager
def _local_copy(store: Store) -> Iterator[Path]:
    """A data folder on this machine's disk, so that no writer waits for a slow backup disk."""
    with tempfile.TemporaryDirectory() as scratch:
        if isinstance(store.database, SqliteDatabase):
            store.database.snapshot(Path(scratch))
        else:
            copy = Store(scratch)
            _copy(store, copy)
            copy.database.set_key(store.database.key())
        yield Path(scratch)


def _copy(source: Store, target: Store) -> None:
    with source.database.transaction() as old, target.database.transaction(write=True) as new:
        for project in old.select(schema.projects):
            _copy_project(old, new, project)
        for check in old.select(schema.checks, project=None):
            if not new.count(schema.checks, decision=check["decision"], file=check["file"]):
                new.insert(schema.checks, **check)


def _copy_project(old: Transaction, new: Transaction, project: dict[str, object]) -> None:
    if present := new.last(schema.projects, id=project["id"]):
        if present == project:  # every change to a project alters this row
            return
        raise InputError(
            f"The store already has the project “{present['name']}”, and the two differ, so "
            "nothing was restored. Restore into an empty store, or delete that project first."
        )
    new.insert(schema.projects, **project)
    for table in _PROJECT_TABLES:
        for row in old.each(table, project=project["id"]):
            if table is schema.checks:  # it may be there already, from the downloaded record
                new.delete(table, decision=row["decision"], file=row["file"])
            new.insert(table, **row)


def _verified(store: Store) -> list[Project]:
    """Its projects, once every checksum has been checked and all their rows have been read."""
    with store.database.transaction() as db:
        for table in schema.metadata.sorted_tables:
            if table is not schema.chunks:
                db.select(table)
        rounds = [row for row in db.select(schema.rounds) if row["edition"]]
    for row in rounds:
        try:
            store.rows_of(row["project"], projects.round_from(row))
        except StoreError as error:
            raise StoreError(
                f"The rows of the project “{store.project(row['project']).name}” are missing or "
                "damaged, so nothing was copied. Use an earlier backup, or delete that project."
            ) from error
    return store.all_projects()


def _flush(path: Path) -> None:
    """All the way to the disk, as SQLite's `fullfsync` does."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())
        if sys.platform == "darwin":
            import fcntl

            with suppress(OSError):  # not every file system has it
                fcntl.fcntl(file, fcntl.F_FULLFSYNC)
