"""What the analyst can do with saved projects, and in their meetings."""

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
from metrics_core.store import datasets, meeting, projects, schema
from metrics_core.store.rounds import RoundStore
from metrics_core.store.transaction import Transaction, now


class Store(RoundStore):
    """A method that returns has made its change durable; one that raises has changed nothing."""

    @contextmanager
    def _chairing(self, project_id: str) -> Iterator[tuple[Transaction, Meeting]]:
        with self.database.transaction(write=True) as db:
            yield db, meeting.read(db, projects.touch(db, project_id))

    def meeting_of(self, project_id: str) -> Meeting:
        with self.database.transaction() as db:
            return meeting.read(db, projects.get(db, project_id))

    def check_proposal(self, project: Project, proposal: Proposal) -> None:
        """Refuse costs that this project's file cannot price."""
        evaluate(self.predictions(project), applied(project.scenario, proposal.changes), ask=False)

    def enter_proposal(self, project_id: str, proposal: Proposal) -> None:
        """For someone in the room. Entering the same name again replaces what was entered."""
        self.check_proposal(self.project(project_id), proposal)
        with self._chairing(project_id) as (db, seen):
            meeting.propose(db, seen.project, entered_for(proposal.name), proposal)

    def set_aside(self, project_id: str, proposal_id: int, aside: bool) -> None:
        with self._chairing(project_id) as (db, _):
            for row in db.select(schema.proposals, project=project_id, id=proposal_id):
                db.update(schema.proposals, row, set_aside=bool(aside))

    def _against_decision(self, project: Project, report: BinaryReport) -> BinaryReport:
        """A saving is on the current round's rows, and against the decision in force."""
        rows = report.predictions
        if project.round.number > 1 and not datasets.is_same_reading(project.dataset, rows):
            raise Conflict("This project has moved on to another file. Open it again.")
        if (rows.earlier and rows.earlier.number) == project.decision:
            return report
        return BinaryReport(self.predictions(project), report.scenario)

    def put_forward(
        self, project_id: str, report: BinaryReport, point: Point, replacing: int | None
    ) -> None:
        """`replacing` is the id of the motion that the analyst saw. Its responses become void."""
        project = self.project(project_id)
        facts = evidence(self._against_decision(project, report), point)
        with self._chairing(project_id) as (db, seen):
            before, stored = seen.motion, seen.project
            question = stored.question
            if before and not before.decided and before.says(facts) and before.question == question:
                return
            if (before.id if before else None) != replacing:
                raise Conflict("Something else was put forward in another tab. Read it first.")
            if (stored.round.number, stored.decision) != (project.round.number, project.decision):
                raise Conflict("This project has just moved on in another tab. Open it again.")
            meeting.insert_motion(
                db, project_id, stored.round.number, facts.to_dict(), stored.published
            )

    def withdraw(self, project_id: str, motion_id: int) -> None:
        """Take back what is open. Its responses become void, and any decision stays in force."""
        with self._chairing(project_id) as (db, seen):
            if not db.count(schema.motions, project=project_id, id=motion_id, withdrawn=True):
                meeting.withdraw(db, project_id, open_motion(seen, motion_id))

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
                meeting.write_ruling(db, project_id, ruled(response, Standing(ruling), now()))

    def merge_responses(self, project_id: str, kept_id: int, *other_ids: int) -> None:
        """They are one person's. The first is that person's answer; the rest stay in the trail."""
        with self._chairing(project_id) as (db, seen):
            kept, *others = (open_response(seen, n) for n in dict.fromkeys([kept_id, *other_ids]))
            if kept.standing in (Standing.MERGED, Standing.SET_ASIDE):
                meeting.write_ruling(db, project_id, ruled(kept, Standing.COUNTS, now()))
            for other in others:
                if other.standing is not Standing.MERGED:
                    meeting.write_ruling(
                        db, project_id, ruled(other, Standing.MERGED, now(), kept.name)
                    )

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
                meeting.insert_decision(
                    db, project_id, seen.project.round.number, motion_id, record
                )
        return record

    def decisions(self, project_id: str) -> list[Record]:
        """Oldest first. The last supersedes the others."""
        with self.database.transaction() as db:
            rows = db.select(schema.decisions, project=project_id)
        return [Record.from_json(row["record"]) for row in rows]
