"""A project's own rows: its name, terms, draft and link, and its rounds."""

import json
from typing import Any

from metrics_core.decision.meeting.project import Project, Round, Terms
from metrics_core.errors import InputError
from metrics_core.policy.earlier import Lineage
from metrics_core.scenario import Scenario, valid
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.scenario.proposal import MOST_PROJECT_LINES
from metrics_core.store import schema
from metrics_core.store.errors import DAMAGED, StoreError
from metrics_core.store.transaction import Row, Transaction, now, stored_json

LONGEST_QUESTION = 300


def _terms(text: str | None) -> Terms | None:
    if text is None:
        return None
    stored = stored_json(text)
    return Terms(Scenario.from_json(stored["scenario"]), stored["question"])


def round_from(row: Row) -> Round:
    handover = stored_json(row["handover"] or "{}")
    return Round(
        number=row["number"],
        started_at=row["started_at"],
        dataset=stored_json(row["dataset"]),
        edition=row["edition"],
        lineage=Lineage(handover["same_model"], handover["column"]) if handover else None,
        reason=handover.get("reason", ""),
        last_terms=_terms(row["last_terms"]),
        last_draft=_terms(row["last_draft"]),
    )


def round_row(db: Transaction, project_id: str, **number: int) -> Row:
    """The current round's, unless a `number` is given."""
    if (row := db.last(schema.rounds, project=project_id, **number)) is None:
        row_of(db, project_id)
        raise StoreError(DAMAGED)
    return row


def from_row(db: Transaction, row: Row) -> Project:
    return Project(
        id=row["id"],
        name=row["name"],
        question=row["question"],
        scenario=Scenario.from_dict(stored_json(row["scenario"])),
        round=round_from(round_row(db, row["id"])),
        decision=row["decision"],
        link=row["link"],
        revision=row["revision"],
        activity=row["activity"],
        saved_at=row["saved_at"],
        draft=_terms(row["draft"]),
    )


def row_of(db: Transaction, project_id: str) -> Row:
    if (row := db.last(schema.projects, id=project_id)) is None:
        raise InputError("That project is not in the store. It may have been deleted.")
    return row


def get(db: Transaction, project_id: str) -> Project:
    return from_row(db, row_of(db, project_id))


def touch(db: Transaction, project_id: str, **changes: Any) -> Project:
    """Every change to a project calls this, which is how open pages learn of it."""
    row = row_of(db, project_id)
    return from_row(db, db.update(schema.projects, row, activity=row["activity"] + 1, **changes))


def new_id(db: Transaction, project_id: str) -> int:
    """For a proposal, motion or response. Ids rise, and none is used twice in a project."""
    row = row_of(db, project_id)
    return db.update(schema.projects, row, last_id=row["last_id"] + 1)["last_id"]


def saved_now() -> str:
    return now("microseconds")  # fine enough to put the list of projects in order


def lacking(project: Project, scenario: Scenario) -> list[str]:
    """The columns that the scenario's costs use, and that were not saved."""
    saved = (*project.dataset["kept"], project.dataset["columns"].get("amount", "amount"))
    return [name for name in scenario.columns if name not in saved]


def checked_name(name: str) -> str:
    if not (name := valid.text(name, "The project's name", LONGEST_NAME)):
        raise InputError("Give the project a name.")
    return name


def checked(terms: Terms) -> dict[str, str]:
    if len(terms.scenario.costs) > MOST_PROJECT_LINES:
        raise InputError(f"A project can have {MOST_PROJECT_LINES} cost lines. Combine some.")
    question = valid.text(terms.question, "The question", LONGEST_QUESTION)
    return {"question": question, "scenario": terms.scenario.to_json()}


def insert(db: Transaction, project_id: str, name: str, terms: Terms) -> None:
    said = {"name": checked_name(name), **checked(terms), "saved_at": saved_now()}
    db.insert(schema.projects, id=project_id, **said, revision=1, activity=0, last_id=0)


def write_terms(db: Transaction, stored: Project, published: Terms, draft: Terms) -> Project:
    public, private = checked(published), checked(draft)
    return touch(
        db,
        stored.id,
        **public,
        draft=None if private == public else json.dumps(private),
        revision=stored.revision + 1,
        saved_at=saved_now(),
    )
