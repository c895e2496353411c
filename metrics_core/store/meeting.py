"""What people said about a project: proposals, what was put forward, responses and decisions."""

import json
import sqlite3
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from metrics_core.errors import InputError
from metrics_core.evaluation.record import Record
from metrics_core.scenario import Cost, Proposal, Scenario, checks
from metrics_core.scenario.proposal import MOST_OWN_LINES, MOST_PROJECT_LINES, person
from metrics_core.scenario.scenario import LONGEST_REASON
from metrics_core.store import projects
from metrics_core.store.database import now
from metrics_core.store.projects import Conflict, Project, stored_json

MOST_PEOPLE = 100  # proposals in a project, and responses to one motion
BY_ANALYST = "analyst:"


@dataclass(frozen=True)
class Submitted:
    id: int
    proposal: Proposal
    # BY_ANALYST and a name, or a hash of the secret in its author's browser. That hash signs
    # their personal link, so it must never be shown or exported.
    owner: str
    set_aside: bool
    at: str


@dataclass(frozen=True)
class Motion:
    """Costs and a rule that the analyst put forward, with the evidence as it stood then."""

    id: int
    evidence: dict[str, Any]
    decided: bool
    starting: Sequence[Cost]  # the analyst's lines then, which the proposals followed

    @property
    def scenario(self) -> Scenario:
        return Scenario.from_dict(self.evidence["scenario"])


@dataclass(frozen=True)
class Response:
    name: str
    accepts: bool
    comment: str
    at: str
    void: bool  # it answered something that has since been changed
    owner: str


@dataclass(frozen=True)
class Meeting:
    """One consistent view of a project."""

    project: Project
    proposals: tuple[Submitted, ...]
    motion: Motion | None
    responses: tuple[Response, ...]  # since the decision before this motion
    latest: Record | None

    def name_of(self, owner: str) -> str:
        """The name on their proposal, or else on their last response. Empty if they sent none."""
        names = [response.name for response in self.responses if response.owner == owner]
        names += [entry.proposal.name for entry in self.proposals if entry.owner == owner]
        return names[-1] if names else ""

    def scenarios(
        self, *, set_aside: bool = False, base: Sequence[Cost] | None = None
    ) -> dict[int, Scenario]:
        """The proposals in full, by id. A name that is used twice gets a number."""
        seen: Counter[str] = Counter()
        full = {}
        for entry in self.proposals:
            scenario = entry.proposal.on(self.project.scenario.costs if base is None else base)
            seen[scenario.name] += 1
            if seen[scenario.name] > 1:
                scenario = replace(scenario, name=f"{scenario.name[:70]} ({seen[scenario.name]})")
            if set_aside or (scenario.costs and not entry.set_aside):
                full[entry.id] = scenario
        return full

    def own_lines(self) -> list[set[str]]:
        """For each of `scenarios()`, the ids of the lines that do not follow the analyst."""
        changes = {entry.id: entry.proposal.changes for entry in self.proposals}
        return [{line.id for line in changes[key]} for key in self.scenarios()]


def read(db: sqlite3.Connection, project: Project) -> Meeting:
    def rows(query: str, *values: object) -> list[sqlite3.Row]:
        return db.execute(query, [project.id, *values]).fetchall()

    proposals = tuple(
        Submitted(
            row["id"],
            Proposal(
                row["name"], tuple(Cost(**c) for c in stored_json(row["changes"])), row["reason"]
            ),
            row["owner"],
            bool(row["set_aside"]),
            row["at"],
        )
        for row in rows("SELECT * FROM proposals WHERE project = ? ORDER BY id")
    )
    decisions = rows("SELECT * FROM decisions WHERE project = ? ORDER BY number DESC LIMIT 2")
    latest = Record.from_json(decisions[0]["record"]) if decisions else None
    motions = rows("SELECT * FROM motions WHERE project = ? ORDER BY id DESC LIMIT 1")
    if not motions:
        return Meeting(project, proposals, None, (), latest)
    current, decided = motions[0]["id"], [row["motion"] for row in decisions]
    responses = tuple(
        Response(
            r["name"], bool(r["accepts"]), r["comment"], r["at"], r["motion"] != current, r["owner"]
        )
        for r in rows(
            "SELECT responses.* FROM responses JOIN motions ON motion = motions.id "
            "WHERE project = ? AND motion > ? ORDER BY responses.id",
            max((motion for motion in decided if motion != current), default=0),
        )
    )
    evidence = stored_json(motions[0]["evidence"])
    starting = tuple(Cost(**line) for line in evidence.pop("starting", ()))
    motion = Motion(current, evidence, current in decided, starting or project.scenario.costs)
    return Meeting(project, proposals, motion, responses, latest)


def visitors(db: sqlite3.Connection, project: Project) -> list[str]:
    """The owners of all that came through a link. What the analyst entered belongs to none."""
    rows = db.execute(
        "SELECT owner FROM proposals WHERE project = :id UNION "
        "SELECT owner FROM responses JOIN motions ON motion = motions.id WHERE project = :id",
        {"id": project.id},
    )
    return [owner for (owner,) in rows if not owner.startswith(BY_ANALYST)]


def propose(db: sqlite3.Connection, project: Project, owner: str, proposal: Proposal) -> None:
    """An owner has one proposal, which this replaces. Revising it does not undo a setting aside."""
    if len(proposal.changes) > MOST_PROJECT_LINES + MOST_OWN_LINES:
        raise InputError("The proposal has too many cost lines. Combine some.")
    changes = json.dumps([asdict(line) for line in proposal.changes])
    db.execute(
        "INSERT INTO proposals (project, owner, name, reason, changes, at) "
        "VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET (name, reason, changes, at) = "
        "(excluded.name, excluded.reason, excluded.changes, excluded.at)",
        [project.id, owner, proposal.name, proposal.reason, changes, now()],
    )
    _within_number(db, "proposals WHERE project = ?", project.id, "proposals")
    projects.touch(db, project.id)


def open_motion(meeting: Meeting, motion_id: int) -> Motion:
    if meeting.motion is None or meeting.motion.id != motion_id:
        raise Conflict("What is put forward has just changed. Read the new version, and try again.")
    if meeting.motion.decided:
        raise Conflict("This decision has already been recorded, so it can no longer change.")
    return meeting.motion


def respond(
    db: sqlite3.Connection,
    project: Project,
    owner: str,
    motion_id: int,
    name: str,
    accepts: bool,
    comment: str,
) -> None:
    open_motion(read(db, project), motion_id)
    comment = checks.text(comment, "The comment", LONGEST_REASON)
    db.execute(
        "INSERT OR REPLACE INTO responses (motion, owner, name, accepts, comment, at) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        [motion_id, owner, person(name), accepts, comment, now()],
    )
    _within_number(db, "responses WHERE motion = ?", motion_id, "responses")
    projects.touch(db, project.id)


def _within_number(db: sqlite3.Connection, rows: str, key: object, what: str) -> None:
    if db.execute(f"SELECT count(*) FROM {rows}", [key]).fetchone()[0] > MOST_PEOPLE:
        raise InputError(
            f"There are already {MOST_PEOPLE} {what}, the most that a project holds. "
            "Send yours to the analyst instead."
        )
