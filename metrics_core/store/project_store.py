"""Saved projects: their rows, terms and links."""

import hashlib
import json
import secrets
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path
from threading import Condition

from cachetools import LRUCache, cached

from metrics_core.decision.again import earlier_decision
from metrics_core.decision.meeting.project import Conflict, Project, Round, Terms, merged, overlaid
from metrics_core.decision.meeting.publishing import Pair, has_begun
from metrics_core.decision.record import Record
from metrics_core.errors import InputError
from metrics_core.lazy import remembered
from metrics_core.policy.earlier import Lineage
from metrics_core.predictions import Predictions
from metrics_core.scenario import Scenario
from metrics_core.store import additions, chunks, datasets, meeting, projects, schema
from metrics_core.store.database import Database
from metrics_core.store.location import database_at
from metrics_core.store.transaction import Row, Transaction, now, stored_json

Edition = tuple[Database, str | None]

_open_rows: LRUCache[Edition, Predictions] = LRUCache(3)
_opening = Condition()


@cached(_open_rows, key=lambda edition, _: edition, condition=_opening)
def _shared(edition: Edition, read: Callable[[], Predictions]) -> Predictions:
    """Everyone who opens a project shares one copy of its rows and of its sweep.

    An edition never changes, so the copy cannot go stale when another server writes.
    """
    return read()


def _with_earlier(
    rows: Predictions,
    database: Database,
    project_id: str,
    round_number: int,
    lineage: Lineage | None,
    decision: int,
) -> Predictions:
    with database.transaction() as db:
        row = db.last(schema.decisions, project=project_id, number=decision)
    if row is None:
        raise InputError("That project is not in the store. It may have been deleted.")
    if lineage is None or row["round"] == round_number:
        lineage = Lineage(True, rows.model.name)
    return replace(rows, earlier=earlier_decision(Record.from_json(row["record"]), lineage))


class EncodedRows:
    """Predictions as they are stored. This is slow, so it is done before the store is locked."""

    def __init__(self, predictions: Predictions) -> None:
        self._about = json.dumps(datasets.describe(predictions))
        self._content = datasets.encode(predictions)

    def write(self, db: Transaction, project_id: str, number: int) -> Row:
        """Gives the values that the round's own row must take."""
        return {"dataset": self._about, **chunks.write(db, project_id, number, self._content)}


class ProjectStore:
    """The part of `Store` that keeps projects."""

    def __init__(self, home: str | Path | None = None) -> None:
        """`home` is a data folder or a database's URL. By default the environment names it."""
        self.database = database_at(home)

    def _hold(self, of: Round, predictions: Predictions) -> None:
        _shared((self.database, of.edition), lambda: predictions)

    def _let_go(self, of: Round) -> None:
        with _opening:
            _open_rows.pop((self.database, of.edition), None)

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
        projects.checked_name(name)  # before the slow part
        key = hashlib.sha256(once.encode()).hexdigest()[:16] if once else secrets.token_hex(8)
        if predictions.earlier:  # a new project supersedes nothing
            predictions = replace(predictions, earlier=None)
        rows = EncodedRows(predictions)
        with self.database.transaction(write=True) as db:
            if db.count(schema.projects, id=key):
                return projects.get(db, key)
            projects.insert(db, key, name, Terms(scenario, question))
            written = rows.write(db, key, 1)
            db.insert(schema.rounds, project=key, number=1, started_at=now(), **written)
            project = projects.get(db, key)
        self._hold(project.round, predictions)
        return project

    def all_projects(self) -> list[Project]:
        """The last to be saved comes first."""
        with self.database.transaction() as db:
            found = [projects.from_row(db, row) for row in db.select(schema.projects)]
        return sorted(found, key=lambda project: project.saved_at, reverse=True)

    def is_empty(self) -> bool:
        with self.database.transaction() as db:
            return not (db.count(schema.projects) or db.count(schema.checks))

    def project(self, project_id: str) -> Project:
        with self.database.transaction() as db:
            return projects.get(db, project_id)

    def predictions(self, project: Project) -> Predictions:
        """The current round's rows, with the decision in force as their baseline."""
        return self.rows_after(project, project.decision)

    def rows_after(self, project: Project, decision: int | None) -> Predictions:
        """The current round's rows, with a decision of this round or the last before it."""
        rows = self.rows_of(project.id, project.round)
        if decision is None:
            return rows
        own = project.id, project.round.number, project.round.lineage, decision
        return remembered(rows, _with_earlier, self.database, *own)

    def rows_of(self, project_id: str, of: Round) -> Predictions:
        """If columns have been added since the round was read, the rows may have them."""

        def read() -> Predictions:
            with self.database.transaction() as db:
                row = projects.round_row(db, project_id, number=of.number)
                if row["edition"] is None:
                    raise InputError(f"The rows of round {of.number} have been deleted.")
                content = chunks.read(db, row)
            return datasets.decode(content, stored_json(row["dataset"]))

        return _shared((self.database, of.edition), read)

    def add_columns(self, project_id: str, predictions: Predictions) -> Project:
        """Add the segments, date, id and rivals of another reading of the project's rows."""
        before = self.project(project_id)
        if not datasets.is_same_reading(before.dataset, predictions):
            raise InputError("These are not the project's rows. Save them as a new project.")
        whole = additions.merged(self.rows_of(project_id, before.round), predictions)
        rows = EncodedRows(whole)
        with self.database.transaction(write=True) as db:
            row = projects.round_row(db, project_id)
            if row["edition"] != before.round.edition:
                raise Conflict("Another tab has just changed this project's rows. Try again.")
            db.update(schema.rounds, row, **rows.write(db, project_id, row["number"]))
            project = projects.touch(db, project_id, saved_at=projects.saved_now())
        self._let_go(before.round)
        self._hold(project.round, whole)
        return project

    def save(self, project: Project) -> Project:
        """Save and publish a changed copy of a project, unless it was saved since it was read."""
        name = projects.checked_name(project.name)
        with self.database.transaction(write=True) as db:
            stored = projects.touch(db, project.id, name=name)
            if stored.revision != project.revision:
                raise Conflict("This project was changed in another tab, so this was not saved.")
            draft = overlaid(stored.published, project.published, stored.working)
            return meeting.publish(db, stored, project.published, draft)

    def save_draft(self, project_id: str, terms: Terms, seen: Terms) -> Project:
        """Keep what the analyst changed from `seen`. Nobody else sees it until it is published."""
        with self.database.transaction(write=True) as db:
            stored = projects.get(db, project_id)
            draft = merged(seen, terms, stored.working)
            published = stored.published if has_begun(meeting.read(db, stored)) else draft
            return meeting.publish(db, stored, published, draft)

    def publish(
        self, project_id: str, seen: Terms, same: Collection[Pair] | None = None
    ) -> Project:
        """Publish the draft, which must be the one `seen`. `same` answers its `overlaps`."""
        with self.database.transaction(write=True) as db:
            stored = projects.get(db, project_id)
            if stored.working != seen:
                raise Conflict("The draft was changed in another tab. Read it, then publish.")
            return meeting.publish(db, stored, seen, seen, same) if stored.draft else stored

    def delete(self, project_id: str) -> None:
        with self.database.transaction(write=True) as db:
            projects.row_of(db, project_id)
            rounds = db.select(schema.rounds, project=project_id)
            db.delete(schema.projects, id=project_id)
        for row in rounds:
            self._let_go(projects.round_from(row))

    def set_shared(self, project_id: str, shared: bool) -> Project:
        """Make the link, which publishes the draft, or revoke it. It then never comes back."""
        with self.database.transaction(write=True) as db:
            stored = projects.get(db, project_id)
            if shared and stored.draft and not stored.link:
                meeting.publish(db, stored, stored.draft, stored.draft)
            link = stored.link or secrets.token_urlsafe(24)
            return projects.touch(db, project_id, link=link if shared else None)
