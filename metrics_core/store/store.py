"""What the analyst can do with saved projects, and in their meetings."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date

from metrics_core.analysis.choose.point import Point
from metrics_core.decision.evidence import evidence
from metrics_core.decision.meeting.meeting import Meeting, entered_for, open_motion, open_response
from metrics_core.decision.meeting.minutes import minutes, refuse_unread
from metrics_core.decision.meeting.project import Conflict, Project
from metrics_core.decision.meeting.responses import Response, Standing, ruled
from metrics_core.decision.record import Record
from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport, evaluate
from metrics_core.scenario import Proposal
from metrics_core.scenario.proposal import applied
from metrics_core.store import meeting, projects
from metrics_core.store.database import now, transaction
from metrics_core.store.shelf import Shelf


class Store(Shelf):
    """A method that returns has its change on disk; one that raises has changed nothing."""

    @contextmanager
    def _chairing(self, project_id: str) -> Iterator[tuple[sqlite3.Connection, Meeting]]:
        with transaction(self.home, write=True) as db:
            yield db, meeting.read(db, projects.touch(db, project_id))

    def meeting_of(self, project_id: str) -> Meeting:
        with transaction(self.home) as db:
            return meeting.read(db, projects.get(db, project_id))

    def check_proposal(self, project: Project, proposal: Proposal) -> None:
        """Refuse costs that this project's file cannot price."""
        evaluate(self.predictions(project), applied(project.scenario, proposal.changes))

    def enter_proposal(self, project_id: str, proposal: Proposal) -> None:
        """For someone in the room. Entering the same name again replaces what was entered."""
        self.check_proposal(self.project(project_id), proposal)
        with self._chairing(project_id) as (db, seen):
            meeting.propose(db, seen.project, entered_for(proposal.name), proposal)

    def set_aside(self, project_id: str, proposal_id: int, aside: bool) -> None:
        with self._chairing(project_id) as (db, _):
            db.execute(
                "UPDATE proposals SET set_aside = ? WHERE id = ? AND project = ?",
                [aside, proposal_id, project_id],
            )

    def put_forward(
        self, project_id: str, report: BinaryReport, point: Point, replacing: int | None
    ) -> None:
        """`replacing` is the id of the motion that the analyst saw. Its responses become void."""
        facts = evidence(report, point)
        with self._chairing(project_id) as (db, seen):
            before, question = seen.motion, seen.project.question
            if before and not before.decided and before.says(facts) and before.question == question:
                return
            if (before.id if before else None) != replacing:
                raise Conflict("Something else was put forward in another tab. Read it first.")
            then = {"starting": seen.project.scenario.to_dict(), "question": question}
            db.execute(
                "INSERT INTO motions (project, evidence, at) VALUES (?, ?, ?)",
                [project_id, json.dumps(facts.to_dict() | then), now()],
            )

    def withdraw(self, project_id: str, motion_id: int) -> None:
        """Take back what is open. Its responses become void, and any decision stays in force."""
        with self._chairing(project_id) as (db, seen):
            query = "SELECT 1 FROM motions WHERE id = ? AND project = ? AND withdrawn"
            if not db.execute(query, [motion_id, project_id]).fetchone():
                open_motion(seen, motion_id)
                db.execute("UPDATE motions SET withdrawn = 1 WHERE id = ?", [motion_id])

    def enter_response(
        self, project_id: str, motion_id: int, name: str, accepts: bool, comment: str = ""
    ) -> None:
        owner = entered_for(name)
        with self._chairing(project_id) as (db, seen):
            meeting.respond(db, seen.project, owner, motion_id, name, accepts, comment)

    def rule_on(self, project_id: str, response_id: int, ruling: Standing) -> None:
        """Set a response aside, count it again, or count it as a namesake's."""
        if ruling not in (Standing.SET_ASIDE, Standing.COUNTS, Standing.NAMESAKE):
            raise InputError("A response can be set aside, counted, or counted as a namesake's.")
        with self._chairing(project_id) as (db, seen):
            if (response := open_response(seen, response_id)).standing != ruling:
                meeting.write_ruling(db, ruled(response, Standing(ruling), now()))

    def merge_responses(self, project_id: str, kept_id: int, *other_ids: int) -> None:
        """They are one person's. The first is that person's answer; the rest stay in the trail."""
        with self._chairing(project_id) as (db, seen):
            kept, *others = (open_response(seen, n) for n in dict.fromkeys([kept_id, *other_ids]))
            if kept.standing in (Standing.MERGED, Standing.SET_ASIDE):
                meeting.write_ruling(db, ruled(kept, Standing.COUNTS, now()))
            for other in others:
                if other.standing is not Standing.MERGED:
                    meeting.write_ruling(db, ruled(other, Standing.MERGED, now(), kept.name))

    def record(
        self,
        project_id: str,
        motion_id: int,
        recorded_by: str,
        review_on: date,
        reason: str = "",
        *,
        verified: bool = False,
        read: Sequence[Response] | None = None,
    ) -> Record:
        """`verified` says that `recorded_by` came from a sign-in. A repeat records nothing more.

        Given the responses that were `read`, an objection that came after them is a `Conflict`.
        """
        with self._chairing(project_id) as (db, seen):
            record = minutes(seen, motion_id, recorded_by, review_on, reason, verified=verified)
            if record is not seen.latest:
                if read is not None:
                    refuse_unread(seen, read)
                db.execute(
                    "INSERT INTO decisions (project, number, motion, record) VALUES (?, ?, ?, ?)",
                    [project_id, record.number, motion_id, record.to_json()],
                )
        return record

    def decisions(self, project_id: str) -> list[Record]:
        """Oldest first. The last supersedes the others."""
        with transaction(self.home) as db:
            query = "SELECT * FROM decisions WHERE project = ? ORDER BY number"
            return [Record.from_json(row["record"]) for row in db.execute(query, [project_id])]
