"""A project's later files: starting a round, going back, and deleting an earlier round's rows."""

import json
import secrets
from dataclasses import asdict, replace

from metrics_core.decision.evidence import Evidence
from metrics_core.decision.meeting.project import Conflict, Project, Round, Terms
from metrics_core.decision.record import Record
from metrics_core.errors import InputError
from metrics_core.predictions import Predictions
from metrics_core.scenario import Scenario
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.store import chunks, meeting, projects, schema
from metrics_core.store.checks import CheckStore
from metrics_core.store.project_store import EncodedRows
from metrics_core.store.transaction import Row, Transaction

_EVIDENCE = {"format", *(own.alias or name for name, own in Evidence.model_fields.items())}


def _withdraw_open_motion(db: Transaction, project: Project) -> None:
    if (motion := meeting.read(db, project).motion) and not motion.decided:
        meeting.withdraw(db, project.id, motion)


def _handover(predictions: Predictions, reason: str) -> str | None:
    if predictions.earlier is None:
        return None
    return json.dumps({"reason": reason, **asdict(predictions.earlier.lineage)})


def _is_untouched(db: Transaction, row: Row) -> bool:
    """Whether nobody has sent or put forward anything in a round."""
    within = {"project": row["project"], "round": row["number"]}
    return not (db.count(schema.motions, **within) or db.count(schema.proposals, **within))


class RoundStore(CheckStore):
    """The part of `Store` that keeps a project's rounds."""

    def rounds(self, project_id: str) -> list[tuple[Round, list[int]]]:
        """Oldest first, each with the numbers of the decisions that were recorded in it."""
        with self.database.transaction() as db:
            rows = db.select(schema.rounds, project=project_id)
            decisions = db.select(schema.decisions, project=project_id)
        return [
            (own, [row["number"] for row in decisions if row["round"] == own.number])
            for own in map(projects.round_from, rows)
        ]

    def start_round(
        self, seen: Project, predictions: Predictions, scenario: Scenario, reason: str = ""
    ) -> Project:
        """Move a project on to another file, and publish `scenario` for it.

        The link and the proposals stay, and whatever is put forward is withdrawn. If the project
        has a decision, `predictions` are from `read_after`. `reason` tells stakeholders why.
        """
        earlier = predictions.earlier
        if seen.decision != (earlier and earlier.number):
            raise Conflict("This file was not read against the decision that is now in force.")
        plain = replace(predictions, earlier=None)
        rows = EncodedRows(plain)
        with self.database.transaction(write=True) as db:
            stored, row = projects.get(db, seen.id), projects.round_row(db, seen.id)
            if (stored.round.edition, stored.decision) != (seen.round.edition, seen.decision):
                raise Conflict("This project has just moved on in another tab. Open it again.")
            _withdraw_open_motion(db, stored)
            is_same_file = stored.dataset["sha256"] == predictions.sha256
            if is_same_file and row["number"] > 1 and _is_untouched(db, row):
                db.delete(schema.rounds, project=seen.id, number=row["number"])  # only a correction
                number = row["number"]
            else:
                ended = projects.row_of(db, seen.id)
                terms = json.dumps({key: ended[key] for key in ("question", "scenario")})
                db.update(schema.rounds, row, last_terms=terms, last_draft=ended["draft"])
                number = row["number"] + 1
            new = {
                "number": number,
                "started_at": projects.saved_now(),
                "handover": _handover(predictions, reason),
            }
            db.insert(schema.rounds, project=seen.id, **new, **rows.write(db, seen.id, number))
            start = Terms(scenario, stored.question)
            project = meeting.publish(db, projects.get(db, seen.id), start, start)
        self._let_go(stored.round)
        self._hold(project.round, plain)
        return project

    def adopt(
        self, record: Record, predictions: Predictions, scenario: Scenario, reason: str = ""
    ) -> Project:
        """As `start_round`, for a record from elsewhere, which becomes a project's first round."""
        key, terms = (
            secrets.token_hex(8),
            Terms(scenario, record.question[: projects.LONGEST_QUESTION]),
        )
        plain = replace(predictions, earlier=None)
        rows, file = EncodedRows(plain), record.file
        facts = {name: value for name, value in record.to_dict().items() if name in _EVIDENCE}
        with self.database.transaction(write=True) as db:
            if db.count(schema.decisions, record_id=record.id):
                raise Conflict(
                    "This decision has just been saved in another tab. Open its project."
                )
            name = record.project[:LONGEST_NAME].strip() or "Decision"
            projects.insert(db, key, name, terms)
            about = json.dumps(
                {"name": file.name, "title": file.title, "rows": file.rows, "sha256": file.sha256}
            )
            first = {"number": 1, "started_at": str(record.date), "dataset": about}
            db.insert(schema.rounds, project=key, **first)
            second = {
                "number": 2,
                "started_at": projects.saved_now(),
                "handover": _handover(predictions, reason),
            }
            db.insert(schema.rounds, project=key, **second, **rows.write(db, key, 2))
            motion = meeting.insert_motion(db, key, 1, facts, Terms(record.agreed, record.question))
            meeting.insert_decision(db, key, 1, motion, record)
            for kept in db.select(schema.checks, decision=record.id):
                db.update(schema.checks, kept, project=key)
            project = projects.get(db, key)
        self._hold(project.round, plain)
        return project

    def abandon_round(self, project_id: str, number: int) -> Project:
        """Undo `start_round`, unless a decision has been recorded since."""
        with self.database.transaction(write=True) as db:
            stored = projects.get(db, project_id)
            if stored.round.number != number or number == 1:
                raise Conflict("That is no longer the project's latest round.")
            if db.count(schema.decisions, project=project_id, round=number):
                raise InputError("A decision has been recorded in this round, so it stays.")
            row = projects.round_row(db, project_id, number=number - 1)
            before = projects.round_from(row)
            if before.edition is None or before.last_terms is None:
                raise InputError(f"The rows of round {before.number} have been deleted.")
            _withdraw_open_motion(db, stored)
            chunks.delete(db, project_id, number)
            db.delete(schema.rounds, project=project_id, number=number)
            db.update(schema.rounds, row, last_terms=None, last_draft=None)
            for sent in db.select(schema.proposals, project=project_id, round=number):
                db.update(schema.proposals, sent, round=before.number)
            draft = before.last_draft or before.last_terms
            project = meeting.publish(db, projects.get(db, project_id), before.last_terms, draft)
        self._let_go(stored.round)
        return project

    def delete_rows(self, project_id: str, number: int) -> None:
        """Of an earlier round. Its records and checks stay."""
        with self.database.transaction(write=True) as db:
            if number >= projects.touch(db, project_id).round.number:
                raise InputError("The current round needs its rows. Delete the project instead.")
            row = projects.round_row(db, project_id, number=number)
            chunks.delete(db, project_id, number)
            db.update(schema.rounds, row, edition=None, digest=None)
        self._let_go(projects.round_from(row))
