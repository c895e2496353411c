"""A project's own row: its name, terms, draft and link."""

import json
import sqlite3
from typing import Any

from metrics_core.decision.meeting.project import Project, Terms
from metrics_core.errors import InputError
from metrics_core.scenario import Scenario, valid
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.scenario.proposal import MOST_PROJECT_LINES
from metrics_core.store.database import DAMAGED, StoreError, now

LONGEST_QUESTION = 300


def stored_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (TypeError, ValueError) as error:
        raise StoreError(DAMAGED) from error


def from_row(row: sqlite3.Row) -> Project:
    scenario = Scenario.from_dict(stored_json(row["scenario"]))
    values: dict[str, Any] = {**row, "scenario": scenario, "dataset": stored_json(row["dataset"])}
    del values["seal"]
    if row["draft"]:
        draft = stored_json(row["draft"])
        values["draft"] = Terms(Scenario.from_json(draft["scenario"]), draft["question"])
    return Project(**values)


def get(db: sqlite3.Connection, project_id: str) -> Project:
    row = db.execute("SELECT * FROM projects WHERE id = ?", [project_id]).fetchone()
    if row is None:
        raise InputError("That project is not in the store. It may have been deleted.")
    return from_row(row)


def touch(db: sqlite3.Connection, project_id: str) -> Project:
    db.execute("UPDATE projects SET activity = activity + 1 WHERE id = ?", [project_id])
    return get(db, project_id)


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


def write_terms(db: sqlite3.Connection, project_id: str, published: Terms, draft: Terms) -> Project:
    row, tried = checked(published), checked(draft)
    db.execute(
        "UPDATE projects SET question = :question, scenario = :scenario, draft = :draft, "
        "revision = revision + 1, saved_at = :at WHERE id = :id",
        {
            **row,
            "draft": None if tried == row else json.dumps(tried),
            "id": project_id,
            "at": now(),
        },
    )
    return touch(db, project_id)
