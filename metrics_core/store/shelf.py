"""Saved projects: their rows, terms and links."""

import hashlib
import json
import secrets
import sqlite3
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Condition, Lock
from typing import Any

from cachetools import LRUCache, cached

from metrics_core.decision.meeting.project import Conflict, Project, Terms, merged, overlaid
from metrics_core.decision.meeting.publishing import Pair, has_begun
from metrics_core.errors import InputError
from metrics_core.predictions import Predictions
from metrics_core.scenario import Scenario
from metrics_core.store import additions, datasets, meeting, projects, seals
from metrics_core.store.database import StoreError, home_folder, now, transaction

_creating = Lock()


@cached(LRUCache(3), key=lambda path, _: path, condition=Condition())
def _opened(path: Path, read: Callable[[], Predictions]) -> Predictions:
    """Everyone who opens a project shares one copy of its rows and of its sweep."""
    return read()


def _close(path: Path) -> None:
    with _opened.cache_condition:  # type: ignore[union-attr]
        _opened.cache.pop(path, None)  # type: ignore[union-attr]


class Shelf:
    """The part of `Store` that keeps projects."""

    def __init__(self, home: str | Path | None = None) -> None:
        self.home = home_folder() if home is None else Path(home)

    def _rows_of(self, project_id: str, about: dict[str, Any]) -> Path:
        return self.home / datasets.file_name(project_id, about)

    def _clear_strays(self, db: sqlite3.Connection) -> None:
        """Rows are written only under the store's lock, so with it held none are on their way."""
        rows = db.execute("SELECT * FROM projects").fetchall()
        named = {self._rows_of(row["id"], projects.stored_json(row["dataset"])) for row in rows}
        if strays := set(datasets.files_in(self.home)) - named:
            seals.check_structure(db)  # damage must not make a project's rows look like strays
        for path in strays:
            _close(path)
            with suppress(OSError):  # open elsewhere, on Windows: it goes next time
                path.unlink()

    def tidy(self) -> None:
        """Remove rows that no project names, as after a kill in mid-save. Safe beside a server."""
        if datasets.files_in(self.home):
            with transaction(self.home, write=True) as db:
                self._clear_strays(db)

    @contextmanager
    def _writing(
        self, project_id: str, predictions: Predictions, **more: str
    ) -> Iterator[tuple[sqlite3.Connection, str]]:
        """Gives the rows' description. They count once a transaction that stores it commits."""
        about = datasets.describe(predictions) | more
        path = self._rows_of(project_id, about)
        with transaction(self.home, write=True):
            pass  # the store is there before any rows are, and is known to take writes
        written = False
        try:
            with transaction(self.home, write=True) as db:
                self._clear_strays(db)
                if path.exists():
                    raise Conflict("This project has just been saved elsewhere. See Projects.")
                written = True
                datasets.write(path, predictions)
                yield db, json.dumps(about | {"file_digest": datasets.digest(path)})
        except BaseException:
            if written:
                with suppress(OSError):
                    path.unlink()
            raise
        _opened(path, lambda: predictions)

    def create(
        self,
        name: str,
        predictions: Predictions,
        scenario: Scenario,
        question: str = "",
        *,
        once: str = "",
    ) -> Project:
        """Calls with the same `once`, as from a double click, make one project between them."""
        row = {"name": projects.checked_name(name), **projects.checked(Terms(scenario, question))}
        row["id"] = hashlib.sha256(once.encode()).hexdigest()[:16] if once else secrets.token_hex(8)
        with _creating:
            made = [known for known in self.all_projects() if known.id == row["id"]] if once else []
            return made[0] if made else self._insert(row | {"saved_at": now()}, predictions)

    def _insert(self, row: dict[str, str], predictions: Predictions) -> Project:
        with self._writing(row["id"], predictions) as (db, about):
            db.execute(
                "INSERT INTO projects (id, name, question, scenario, dataset, saved_at) "
                "VALUES (:id, :name, :question, :scenario, :dataset, :saved_at)",
                row | {"dataset": about},
            )
            return projects.get(db, row["id"])

    def all_projects(self) -> list[Project]:
        with transaction(self.home) as db:
            rows = db.execute("SELECT * FROM projects ORDER BY saved_at DESC, rowid DESC")
            return [projects.from_row(row) for row in rows]

    def is_empty(self) -> bool:
        with transaction(self.home) as db:
            return not db.execute("SELECT 1 FROM projects UNION SELECT 1 FROM checks").fetchone()

    def project(self, project_id: str) -> Project:
        with transaction(self.home) as db:
            return projects.get(db, project_id)

    def predictions(self, project: Project) -> Predictions:
        path = self._rows_of(project.id, project.dataset)
        try:
            return _opened(path, lambda: datasets.read(path, project.dataset))
        except StoreError:
            latest = self.project(project.id)  # columns may have been added meanwhile
            if latest.dataset == project.dataset:
                raise
            return self.predictions(latest)

    def add_columns(self, project_id: str, predictions: Predictions) -> Project:
        """Add the segments, date, id and rivals of another reading of the project's rows."""
        before = self.project(project_id)
        if not datasets.is_same_reading(before.dataset, predictions):
            raise InputError("These are not the project's rows. Save them as a new project.")
        whole = additions.merged(self.predictions(before), predictions)
        with self._writing(project_id, whole, edition=f"-{secrets.token_hex(4)}") as (db, about):
            if projects.get(db, project_id).dataset != before.dataset:
                raise Conflict("Another tab has just added columns to this project. Try again.")
            db.execute(
                "UPDATE projects SET dataset = ?, saved_at = ? WHERE id = ?",
                [about, now(), project_id],
            )
            project = projects.touch(db, project_id)
        with suppress(StoreError):  # the columns are saved; at worst the old file goes next time
            self.tidy()
        return project

    def save(self, project: Project) -> Project:
        """Save and publish a changed copy of a project, unless it was saved since it was read."""
        name = projects.checked_name(project.name)
        with transaction(self.home, write=True) as db:
            stored = projects.get(db, project.id)
            if stored.revision != project.revision:
                raise Conflict("This project was changed in another tab, so this was not saved.")
            db.execute("UPDATE projects SET name = ? WHERE id = ?", [name, project.id])
            draft = overlaid(stored.published, project.published, stored.working)
            return meeting.publish(db, stored, project.published, draft)

    def save_draft(self, project_id: str, terms: Terms, seen: Terms) -> Project:
        """Keep what the analyst changed from `seen`. Nobody else sees it until it is published."""
        with transaction(self.home, write=True) as db:
            stored = projects.get(db, project_id)
            draft = merged(seen, terms, stored.working)
            published = stored.published if has_begun(meeting.read(db, stored)) else draft
            return meeting.publish(db, stored, published, draft)

    def publish(
        self, project_id: str, seen: Terms, same: Collection[Pair] | None = None
    ) -> Project:
        """Publish the draft, which must be the one `seen`. `same` answers its `overlaps`."""
        with transaction(self.home, write=True) as db:
            stored = projects.get(db, project_id)
            if stored.working != seen:
                raise Conflict("The draft was changed in another tab. Read it, then publish.")
            return meeting.publish(db, stored, seen, seen, same) if stored.draft else stored

    def delete(self, project_id: str) -> None:
        with transaction(self.home, write=True) as db:
            projects.get(db, project_id)
            db.execute("DELETE FROM projects WHERE id = ?", [project_id])
        self.tidy()

    def set_shared(self, project_id: str, shared: bool) -> Project:
        """Make the link, which publishes the draft, or revoke it. It then never comes back."""
        with transaction(self.home, write=True) as db:
            stored = projects.get(db, project_id)
            if shared and stored.draft and not stored.link:
                meeting.publish(db, stored, stored.draft, stored.draft)
            link = stored.link or secrets.token_urlsafe(24)
            db.execute(
                "UPDATE projects SET link = ? WHERE id = ?", [link if shared else None, project_id]
            )
            return projects.touch(db, project_id)
