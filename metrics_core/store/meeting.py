"""Reading and writing the rows of a meeting. Its rules are in metrics_core/decision/meeting."""

import json
from collections.abc import Collection, Sequence
from dataclasses import asdict
from functools import cache

from metrics_core.decision.evidence import Evidence
from metrics_core.decision.meeting import publishing
from metrics_core.decision.meeting.meeting import (
    BY_ANALYST,
    SIGNED_IN,
    Meeting,
    Motion,
    Submitted,
    open_motion,
)
from metrics_core.decision.meeting.project import Project, Terms
from metrics_core.decision.meeting.responses import (
    Response,
    Standing,
    Step,
    counted_once,
    with_history,
)
from metrics_core.decision.record import Record
from metrics_core.errors import InputError
from metrics_core.scenario import Proposal, Scenario, valid
from metrics_core.scenario.proposal import (
    MOST_OWN_LINES,
    MOST_PROJECT_LINES,
    Part,
    linked,
    part_from,
    person,
)
from metrics_core.scenario.scenario import LONGEST_REASON
from metrics_core.store import projects, schema
from metrics_core.store.errors import DAMAGED, StoreError
from metrics_core.store.transaction import Row, Transaction, now, stored_json

MOST_PEOPLE = 100  # proposals in a project, and responses to one motion


def _as_json(values: Sequence[Part | Step]) -> str:
    return json.dumps([asdict(v) if isinstance(v, Step) else v.to_dict() for v in values])


def _proposals(rows: Sequence[Row]) -> tuple[Submitted, ...]:
    # Most proposals start from the same scenario, which is slow to validate a hundred times.
    lines = cache(lambda text: tuple(map(part_from, stored_json(text))))
    scenario = cache(lambda text: Scenario.from_dict(stored_json(text)))
    return tuple(
        Submitted(
            id=row["id"],
            proposal=Proposal(row["name"], lines(row["changes"]), row["reason"]),
            owner=row["owner"],
            set_aside=row["set_aside"],
            at=row["at"],
            sent=lines(row["sent"]),
            starting=scenario(row["starting"]),
            round=row["round"],
        )
        for row in rows
    )


def _response(row: Row, current: int | None) -> Response:
    return Response(
        **{name: row[name] for name in ("name", "accepts", "comment", "at", "owner", "id")},
        standing=Standing(row["ruling"]) if row["motion"] == current else Standing.EARLIER,
        trail=tuple(Step(**step) for step in stored_json(row["trail"])),
    )


def _motion(row: Row | None, decided: bool) -> Motion:
    if row is None:
        raise StoreError(DAMAGED)
    return Motion(
        id=row["id"],
        evidence=Evidence.from_dict(stored_json(row["evidence"])),
        decided=decided,
        published=Scenario.from_dict(stored_json(row["published"])),
        question=row["question"],
        round=row["round"],
    )


def read(db: Transaction, project: Project) -> Meeting:
    proposals = _proposals(db.select(schema.proposals, project=project.id))
    decisions = db.select(schema.decisions, project=project.id)
    decided = [row["motion"] for row in decisions]
    latest = in_force = None
    if decisions:
        latest = Record.from_json(decisions[-1]["record"])
        in_force = _motion(db.last(schema.motions, project=project.id, id=decided[-1]), True)
    # A decision from an earlier round is not about these rows.
    motion = in_force if in_force and in_force.round == project.round.number else None
    last = db.last(schema.motions, project=project.id)
    if last and not last["withdrawn"] and last["id"] not in decided:
        motion = _motion(last, False)
    current = motion.id if motion else None
    since = max((number for number in decided if number != current), default=0)
    responses = db.select(schema.responses, project=project.id)
    answers = [
        _response(row, current)
        for row in responses
        if row["motion"] > since and (current is None or row["motion"] <= current)
    ]
    names = {row["owner"]: row["name"] for row in responses}
    return Meeting(project, proposals, motion, counted_once(answers), latest, in_force, names)


def visitors(db: Transaction, project: Project) -> set[str]:
    """The owners who are known by their browser. Any other can be worked out from a name."""
    tables = (schema.proposals, schema.responses)
    owners = {row["owner"] for table in tables for row in db.each(table, project=project.id)}
    return {owner for owner in owners if not owner.startswith((BY_ANALYST, SIGNED_IN))}


def publish(
    db: Transaction,
    project: Project,
    terms: Terms,
    draft: Terms,
    same: Collection[publishing.Pair] | None = None,
) -> Project:
    """The one place where published terms change."""
    if lacking := projects.lacking(project, terms.scenario) + projects.lacking(
        project, draft.scenario
    ):
        raise InputError(f"A cost uses “{lacking[0]}”. Add that column to the project first.")
    if terms.scenario != project.scenario:
        carried = publishing.carried(read(db, project), terms.scenario, same)
        for row in db.select(schema.proposals, project=project.id):
            db.update(schema.proposals, row, changes=_as_json(carried[row["id"]]))
    return projects.write_terms(db, project, terms, draft)


def propose(db: Transaction, project: Project, owner: str, proposal: Proposal) -> None:
    """An owner has one proposal, which this replaces. Revising it does not undo a setting aside."""
    most = MOST_PROJECT_LINES + MOST_OWN_LINES + len(project.scenario.assumptions)
    if len(proposal.changes) > most:
        raise InputError("The proposal has too many cost lines. Combine some.")
    said = {
        "round": project.round.number,
        "name": proposal.name,
        "reason": proposal.reason,
        "changes": _as_json(linked(project.scenario, proposal.changes)),
        "sent": _as_json(proposal.changes),
        "starting": project.scenario.to_json(),
        "at": now(),
    }
    if before := db.last(schema.proposals, project=project.id, owner=owner):
        db.update(schema.proposals, before, **said)
    else:
        _refuse_too_many(db.count(schema.proposals, project=project.id), "proposals")
        new = {"project": project.id, "id": projects.new_id(db, project.id), "owner": owner}
        db.insert(schema.proposals, **new, **said, set_aside=False)
    projects.touch(db, project.id)


def withdraw_proposal(db: Transaction, project: Project, owner: str) -> None:
    """A decision that was recorded with it keeps its own copy."""
    db.delete(schema.proposals, project=project.id, owner=owner)
    projects.touch(db, project.id)


def respond(
    db: Transaction,
    project: Project,
    owner: str,
    motion_id: int,
    name: str,
    accepts: bool,
    comment: str,
) -> None:
    meeting = read(db, project)
    open_motion(meeting, motion_id)
    comment = valid.text(comment, "The comment", LONGEST_REASON)
    given = Response(person(name), bool(accepts), comment, now(), owner)
    if (new := with_history(meeting.responses_of(owner), given)) is None:
        return
    to_motion = {"project": project.id, "motion": motion_id}
    db.delete(schema.responses, **to_motion, owner=owner)
    _refuse_too_many(db.count(schema.responses, **to_motion), "responses")
    db.insert(
        schema.responses,
        **to_motion,
        id=projects.new_id(db, project.id),
        owner=owner,
        name=new.name,
        accepts=new.accepts,
        comment=new.comment,
        ruling=new.standing.value,
        trail=_as_json(new.trail),
        at=new.at,
    )
    projects.touch(db, project.id)


def insert_motion(
    db: Transaction, project_id: str, round_number: int, evidence: Row, published: Terms
) -> int:
    motion_id = projects.new_id(db, project_id)
    db.insert(
        schema.motions,
        project=project_id,
        id=motion_id,
        round=round_number,
        evidence=json.dumps(evidence),
        published=published.scenario.to_json(),
        question=published.question,
        withdrawn=False,
        at=now(),
    )
    return motion_id


def insert_decision(
    db: Transaction, project_id: str, round_number: int, motion_id: int, record: Record
) -> None:
    db.insert(
        schema.decisions,
        project=project_id,
        number=record.number,
        round=round_number,
        motion=motion_id,
        record_id=record.id,
        record=record.to_json(),
    )
    projects.touch(db, project_id, decision=record.number)


def withdraw(db: Transaction, project_id: str, motion: Motion) -> None:
    (row,) = db.select(schema.motions, project=project_id, id=motion.id)
    db.update(schema.motions, row, withdrawn=True)


def write_ruling(db: Transaction, project_id: str, response: Response) -> None:
    (row,) = db.select(schema.responses, project=project_id, id=response.id)
    db.update(schema.responses, row, ruling=response.standing.value, trail=_as_json(response.trail))


def _refuse_too_many(so_far: int, what: str) -> None:
    if so_far >= MOST_PEOPLE:
        raise InputError(
            f"There are already {MOST_PEOPLE} {what}, the most that a project holds. "
            "Send yours to the analyst instead."
        )
