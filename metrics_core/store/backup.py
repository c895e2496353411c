"""A copy of the data folder as it was at one moment, checked, while servers go on using it."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from metrics_core.decision.meeting.project import Project
from metrics_core.errors import InputError
from metrics_core.store import datasets, seals
from metrics_core.store.access import KEY_FILE
from metrics_core.store.database import FILE_NAME, StoreError, explained, flush, transaction
from metrics_core.store.store import Store

_TRIES = 10


def back_up(home: Path, target: Path) -> list[Project]:
    """`target` appears whole or not at all, and is itself a data folder. Gives its projects."""
    try:
        if not (home / FILE_NAME).is_file():
            raise InputError(
                f"Nothing has been saved in {home}. If the projects are elsewhere, set "
                "THRESHOLD_DESK_HOME to their folder."
            )
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise InputError(f"{target} is already there. Give each backup a new name.")
        target = target.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(".part", f"{target.name}.", target.parent) as scratch:
            (draft := Path(scratch, "copy")).mkdir(0o700)
            projects = _copy(home, draft, Store(scratch))
            for path in draft.iterdir():
                with path.open("r+b") as file:
                    flush(file)
            if target.exists():
                target.rmdir()
            draft.rename(target)
    except OSError as error:
        raise InputError(
            f"Cannot back up to {target}: {error.strerror}. Choose a place that can be written to "
            "and has room."
        ) from None
    return projects


def _copy(home: Path, draft: Path, trial: Store) -> list[Project]:
    """`trial` is a second copy to read, since reading a store of an older version migrates it."""
    for _ in range(_TRIES):
        _snapshot(home, trial.home / FILE_NAME)
        shutil.copyfile(trial.home / FILE_NAME, draft / FILE_NAME)
        with transaction(trial.home) as db:
            seals.check_structure(db)
            for table in seals.tables():
                db.execute(f"SELECT * FROM {table}").fetchall()
        projects = {datasets.file_name(p.id, p.dataset): p for p in trial.all_projects()}
        # A file of rows never changes, but it can go: with its project, or for a wider one.
        if not (gone := [p for name, p in projects.items() if not _fetched(home, draft, name)]):
            break
    else:
        raise _lacking(gone[0])
    for path in datasets.files_in(draft):
        if path.name not in projects:
            path.unlink()
    for name, project in projects.items():
        try:
            datasets.read(draft / name, project.dataset)
        except StoreError as error:
            raise _lacking(project) from error
    _fetched(home, draft, KEY_FILE)
    return list(projects.values())


def _snapshot(home: Path, path: Path) -> None:
    """Into memory first, so that writers do not wait for a slow backup disk."""
    with (
        explained(write=False),
        closing(sqlite3.connect(home / FILE_NAME, timeout=30, isolation_level=None)) as db,
    ):
        db.execute("BEGIN")
        db.execute("SELECT count(*) FROM sqlite_master").fetchall()  # takes the lock
        content = db.serialize()
    path.write_bytes(content)


def _fetched(home: Path, draft: Path, name: str) -> bool:
    try:
        if not (draft / name).exists():
            with (home / name).open("rb") as source, (draft / name).open("xb") as copy:
                shutil.copyfileobj(source, copy)
    except FileNotFoundError:
        return False
    return True


def _lacking(project: Project) -> StoreError:
    return StoreError(
        f"The rows of the project “{project.name}” are missing or damaged, so no backup was made. "
        "Restore its Parquet file from an earlier backup, or delete that project."
    )
