"""What the analyst can do with saved projects."""

import json
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Any

from metrics_core.analysis.point import Point
from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport, evaluate
from metrics_core.evaluation.record import Record, evidence
from metrics_core.lazy import Memory
from metrics_core.predictions import Predictions
from metrics_core.scenario import Proposal, Scenario, checks
from metrics_core.scenario.proposal import person
from metrics_core.scenario.scenario import LONGEST_REASON
from metrics_core.store import additions, datasets, meeting, projects
from metrics_core.store.database import StoreError, explained, home_folder, now, transaction
from metrics_core.store.meeting import Meeting
from metrics_core.store.projects import Conflict, Project

# Everyone who opens a project shares one copy of its rows and of its sweep.
_OPEN_DATASETS = Memory(3)


class Store:
    """A method that returns has its change on disk; one that raises has changed nothing."""

    def __init__(self, home: str | Path | None = None) -> None:
        self.home = home_folder() if home is None else Path(home)

    def _rows_of(self, project_id: str, about: dict[str, Any]) -> Path:
        return self.home / f"{project_id}{about.get('edition', '')}.parquet"

    @contextmanager
    def _writing(self, path: Path, predictions: Predictions) -> Iterator[sqlite3.Connection]:
        """The rows go first, and count only once the transaction that names them is committed."""
        with transaction(self.home, write=True):
            pass  # a store that refuses writes is found out before anything is put beside it
        try:
            with explained():
                datasets.write(path, predictions)
            with transaction(self.home, write=True) as db:
                yield db
        except BaseException:
            with suppress(OSError):
                path.unlink()
            raise
        _OPEN_DATASETS.get(path, lambda: predictions)

    # Projects

    def create(
        self, name: str, predictions: Predictions, scenario: Scenario, question: str = ""
    ) -> Project:
        row = projects.checked(name, question, scenario)
        row |= {"id": secrets.token_hex(8), "saved_at": now()}
        row["dataset"] = json.dumps(datasets.describe(predictions))
        with self._writing(self._rows_of(row["id"], {}), predictions) as db:
            db.execute(
                "INSERT INTO projects (id, name, question, scenario, dataset, saved_at) "
                "VALUES (:id, :name, :question, :scenario, :dataset, :saved_at)",
                row,
            )
            return projects.get(db, row["id"])

    def all_projects(self) -> list[Project]:
        with transaction(self.home) as db:
            rows = db.execute("SELECT * FROM projects ORDER BY saved_at DESC, rowid DESC")
            return [projects.from_row(row) for row in rows]

    def project(self, project_id: str) -> Project:
        with transaction(self.home) as db:
            return projects.get(db, project_id)

    def predictions(self, project: Project) -> Predictions:
        path = self._rows_of(project.id, project.dataset)
        try:
            return _OPEN_DATASETS.get(path, lambda: datasets.read(path, project.dataset))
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
        about = datasets.describe(whole) | {"edition": f"-{secrets.token_hex(4)}"}
        with self._writing(self._rows_of(project_id, about), whole) as db:
            if projects.get(db, project_id).dataset != before.dataset:
                raise Conflict("Another tab has just added columns to this project. Try again.")
            db.execute(
                "UPDATE projects SET dataset = ?, saved_at = ? WHERE id = ?",
                [json.dumps(about), now(), project_id],
            )
            project = projects.touch(db, project_id)
        old = self._rows_of(project_id, before.dataset)
        _OPEN_DATASETS.forget(old)
        with suppress(OSError):  # at worst it goes with the project
            old.unlink()
        return project

    def save(self, project: Project) -> Project:
        """Save a changed copy of a project, unless another was saved since it was read."""
        row = projects.checked(project.name, project.question, project.scenario)
        with transaction(self.home, write=True) as db:
            if projects.get(db, project.id).revision != project.revision:
                raise Conflict("This project was changed in another tab, so this was not saved.")
            db.execute(
                "UPDATE projects SET name = :name, question = :question, scenario = :scenario, "
                "revision = revision + 1, saved_at = :at WHERE id = :id",
                row | {"id": project.id, "at": now()},
            )
            return projects.touch(db, project.id)

    def delete(self, project_id: str) -> None:
        with transaction(self.home, write=True) as db:
            project = projects.get(db, project_id)
            db.execute("DELETE FROM projects WHERE id = ?", [project_id])
        with explained():
            _OPEN_DATASETS.forget(self._rows_of(project.id, project.dataset))
            for path in list(self.home.glob(f"{project.id}*.parquet")):  # a crash can leave two
                path.unlink(missing_ok=True)

    def set_shared(self, project_id: str, shared: bool) -> Project:
        """Make the link if there is none, or revoke it. A revoked link never comes back."""
        with transaction(self.home, write=True) as db:
            link = projects.get(db, project_id).link or secrets.token_urlsafe(24)
            db.execute(
                "UPDATE projects SET link = ? WHERE id = ?", [link if shared else None, project_id]
            )
            return projects.touch(db, project_id)

    # The meeting

    def meeting_of(self, project_id: str) -> Meeting:
        with transaction(self.home) as db:
            return meeting.read(db, projects.get(db, project_id))

    def check_proposal(self, project: Project, proposal: Proposal) -> None:
        """Refuse costs that this project's file cannot price."""
        evaluate(self.predictions(project), project.scenario, [proposal.on(project.scenario.costs)])

    def enter_proposal(self, project_id: str, proposal: Proposal) -> None:
        """For someone in the room. Entering the same name again replaces what was entered."""
        self.check_proposal(self.project(project_id), proposal)
        with transaction(self.home, write=True) as db:
            owner = meeting.BY_ANALYST + proposal.name.casefold()
            meeting.propose(db, projects.get(db, project_id), owner, proposal)

    def set_aside(self, project_id: str, proposal_id: int, aside: bool) -> None:
        with transaction(self.home, write=True) as db:
            db.execute(
                "UPDATE proposals SET set_aside = ? WHERE id = ? AND project = ?",
                [aside, proposal_id, project_id],
            )
            projects.touch(db, project_id)

    def put_forward(
        self, project_id: str, report: BinaryReport, point: Point, replacing: int | None
    ) -> None:
        """`replacing` is the id of the motion that the analyst saw. Its responses become void."""
        facts = evidence(report, point)
        with transaction(self.home, write=True) as db:
            project = projects.touch(db, project_id)
            before = meeting.read(db, project).motion
            starting = [asdict(line) for line in project.scenario.costs]
            if (before.id if before else None) != replacing:
                raise Conflict("Something else was put forward in another tab. Read it first.")
            if before is None or before.decided or before.evidence != facts:
                db.execute(
                    "INSERT INTO motions (project, evidence, at) VALUES (?, ?, ?)",
                    [project_id, json.dumps(facts | {"starting": starting}), now()],
                )

    def enter_response(
        self, project_id: str, motion_id: int, name: str, accepts: bool, comment: str = ""
    ) -> None:
        with transaction(self.home, write=True) as db:
            owner = meeting.BY_ANALYST + person(name).casefold()
            project = projects.get(db, project_id)
            meeting.respond(db, project, owner, motion_id, name, accepts, comment)

    def record(
        self, project_id: str, motion_id: int, recorded_by: str, review_on: date, reason: str = ""
    ) -> Record:
        if review_on < date.today():
            raise InputError("The date for review has passed. Choose one from today on.")
        with transaction(self.home, write=True) as db:
            seen = meeting.read(db, projects.touch(db, project_id))
            motion = meeting.open_motion(seen, motion_id)
            full = seen.scenarios(set_aside=True, base=motion.starting)
            previous = seen.latest.number if seen.latest else None
            record = Record(
                project=seen.project.name,
                question=seen.project.question,
                number=(previous or 0) + 1,
                supersedes=previous,
                date=date.today().isoformat(),
                review_date=review_on.isoformat(),
                recorded_by=person(recorded_by),
                reason=checks.text(reason, "The reason", LONGEST_REASON),
                proposals=[
                    {
                        "name": full[entry.id].name,
                        "reason": entry.proposal.reason,
                        "costs": [asdict(line) for line in full[entry.id].costs],
                        "stands_by": [line.id for line in entry.proposal.changes],
                        "set_aside": entry.set_aside,
                        "entered_by_analyst": entry.owner.startswith(meeting.BY_ANALYST),
                        "at": entry.at,
                    }
                    for entry in seen.proposals
                ],
                responses=[
                    {key: value for key, value in asdict(response).items() if key != "owner"}
                    | {"entered_by_analyst": response.owner.startswith(meeting.BY_ANALYST)}
                    for response in seen.responses
                ],
                **motion.evidence,
            )
            db.execute(
                "INSERT INTO decisions VALUES (?, ?, ?, ?)",
                [project_id, record.number, motion.id, record.to_json()],
            )
        return record

    def decisions(self, project_id: str) -> list[Record]:
        """Oldest first. The last supersedes the others."""
        with transaction(self.home) as db:
            query = "SELECT record FROM decisions WHERE project = ? ORDER BY number"
            return [Record.from_json(row["record"]) for row in db.execute(query, [project_id])]
