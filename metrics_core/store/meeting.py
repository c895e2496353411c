"""Reading and writing the rows of a meeting. Its rules are in metrics_core/decision/meeting."""

import json
import sqlite3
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
    following,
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
from metrics_core.store import projects
from metrics_core.store.database import now
from metrics_core.store.projects import stored_json

MOST_PEOPLE = 100  # proposals in a project, and responses to one motion


def _as_json(values: Sequence[Part | Step]) -> str:
    return json.dumps([asdict(v) if isinstance(v, Step) else v.to_dict() for v in values])


def _proposals(rows: Sequence[sqlite3.Row]) -> tuple[Submitted, ...]:
    lines = cache(lambda text: tuple(map(part_from, stored_json(text))))
    scenario = cache(lambda text: Scenario.from_dict(stored_json(text)))
    return tuple(
        Submitted(
            row["id"],
            Proposal(row["name"], lines(row["changes"]), row["reason"]),
            row["owner"],
            bool(row["set_aside"]),
            row["at"],
            lines(row["sent"]),
            scenario(row["starting"]),
        )
        for row in rows
    )


def _response(row: sqlite3.Row, current: int | None) -> Response:
    standing = Standing(row["ruling"]) if row["motion"] == current else Standing.EARLIER
    said = row["name"], bool(row["accepts"]), row["comment"], row["at"], False, row["owner"]
    trail = tuple(Step(**step) for step in stored_json(row["trail"]))
    return Response(*said, row["id"], standing, trail or (Response(*said).step,))


def _motion(row: sqlite3.Row, decided: bool, project: Project) -> Motion:
    evidence = stored_json(row["evidence"])
    # Version 1 kept only the lines.
    starting = evidence.pop("starting", None) or project.scenario.to_dict()
    published = Scenario.from_dict({"costs": starting} if isinstance(starting, list) else starting)
    question = evidence.pop("question", project.question)
    return Motion(
        row["id"], Evidence.from_dict(evidence), decided, published.costs, published, question
    )


def read(db: sqlite3.Connection, project: Project) -> Meeting:
    def rows(query: str, *values: object) -> list[sqlite3.Row]:
        return db.execute(query, [project.id, *values]).fetchall()

    proposals = _proposals(rows("SELECT * FROM proposals WHERE project = ? ORDER BY id"))
    decisions = rows("SELECT * FROM decisions WHERE project = ? ORDER BY number DESC LIMIT 2")
    decided = [row["motion"] for row in decisions]
    latest = in_force = None
    if decisions:
        latest = Record.from_json(decisions[0]["record"])
        (row,) = rows("SELECT * FROM motions WHERE project = ? AND id = ?", decided[0])
        in_force = _motion(row, True, project)
    motion = in_force
    for row in rows("SELECT * FROM motions WHERE project = ? ORDER BY id DESC LIMIT 1"):
        if not row["withdrawn"] and row["id"] not in decided:
            motion = _motion(row, False, project)
    current = motion.id if motion else None
    answers = rows(
        "SELECT responses.* FROM responses JOIN motions ON motion = motions.id "
        "WHERE project = ? AND motion > ? AND motion <= coalesce(?, motion) ORDER BY responses.id",
        max((number for number in decided if number != current), default=0),
        current,
    )
    responses = counted_once([_response(row, current) for row in answers])
    return Meeting(project, proposals, motion, responses, latest, in_force)


def visitors(db: sqlite3.Connection, project: Project) -> list[str]:
    """The owners who are known by their browser. Any other can be worked out from a name."""
    rows = db.execute(
        "SELECT owner FROM proposals WHERE project = :id UNION "
        "SELECT owner FROM responses JOIN motions ON motion = motions.id WHERE project = :id",
        {"id": project.id},
    )
    return [owner for (owner,) in rows if not owner.startswith((BY_ANALYST, SIGNED_IN))]


def publish(
    db: sqlite3.Connection,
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
        rows = [(_as_json(changes), key) for key, changes in carried.items()]
        db.executemany("UPDATE proposals SET changes = ? WHERE id = ?", rows)
    return projects.write_terms(db, project.id, terms, draft)


def propose(db: sqlite3.Connection, project: Project, owner: str, proposal: Proposal) -> None:
    """An owner has one proposal, which this replaces. Revising it does not undo a setting aside."""
    most = MOST_PROJECT_LINES + MOST_OWN_LINES + len(project.scenario.assumptions)
    if len(proposal.changes) > most:
        raise InputError("The proposal has too many cost lines. Combine some.")
    changes = _as_json(linked(project.scenario, proposal.changes))
    said = proposal.name, proposal.reason, changes, _as_json(proposal.changes)
    db.execute(
        "INSERT INTO proposals (project, owner, name, reason, changes, sent, starting, at) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE "
        "SET (name, reason, changes, sent, starting, at) = (excluded.name, excluded.reason, "
        "excluded.changes, excluded.sent, excluded.starting, excluded.at)",
        [project.id, owner, *said, project.scenario.to_json(), now()],
    )
    _within_number(db, "proposals WHERE project = ?", project.id, "proposals")
    projects.touch(db, project.id)


def respond(
    db: sqlite3.Connection,
    project: Project,
    owner: str,
    motion_id: int,
    name: str,
    accepts: bool,
    comment: str,
) -> None:
    seen = read(db, project)
    open_motion(seen, motion_id)
    comment = valid.text(comment, "The comment", LONGEST_REASON)
    given = Response(person(name), bool(accepts), comment, now(), False, owner)
    if (new := following(seen.responses_of(owner), given)) is None:
        return
    said = new.name, new.accepts, new.comment, new.at
    db.execute(
        "INSERT OR REPLACE INTO responses "
        "(motion, owner, name, accepts, comment, at, ruling, trail) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [motion_id, owner, *said, new.standing, _as_json(new.trail)],
    )
    _within_number(db, "responses WHERE motion = ?", motion_id, "responses")
    projects.touch(db, project.id)


def write_ruling(db: sqlite3.Connection, response: Response) -> None:
    values = [response.standing, _as_json(response.trail), response.id]
    db.execute("UPDATE responses SET ruling = ?, trail = ? WHERE id = ?", values)


def _within_number(db: sqlite3.Connection, rows: str, key: object, what: str) -> None:
    if db.execute(f"SELECT count(*) FROM {rows}", [key]).fetchone()[0] > MOST_PEOPLE:
        raise InputError(
            f"There are already {MOST_PEOPLE} {what}, the most that a project holds. "
            "Send yours to the analyst instead."
        )
