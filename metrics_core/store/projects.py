"""A project's own row: its name, question, scenario and link."""

import json
import sqlite3
from dataclasses import dataclass
from typing import Any

from metrics_core.errors import InputError
from metrics_core.scenario import Scenario, checks
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.scenario.proposal import MOST_PROJECT_LINES
from metrics_core.store.database import DAMAGED, StoreError

LONGEST_QUESTION = 300


class Conflict(InputError):
    """What was about to be changed is no longer what its changer had seen."""


@dataclass(frozen=True)
class Project:
    id: str
    name: str
    question: str
    scenario: Scenario
    dataset: dict[str, Any]
    link: str | None  # the secret in the stakeholders' address
    revision: int  # rises when the name, question or scenario is saved
    activity: int  # rises with any change at all, so that pages know when to refresh
    saved_at: str


def stored_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (TypeError, ValueError) as error:
        raise StoreError(DAMAGED) from error


def from_row(row: sqlite3.Row) -> Project:
    scenario = Scenario.from_dict(stored_json(row["scenario"]))
    values: dict[str, Any] = {**row, "scenario": scenario, "dataset": stored_json(row["dataset"])}
    return Project(**values)


def get(db: sqlite3.Connection, project_id: str) -> Project:
    row = db.execute("SELECT * FROM projects WHERE id = ?", [project_id]).fetchone()
    if row is None:
        raise InputError("That project is not in the store. It may have been deleted.")
    return from_row(row)


def touch(db: sqlite3.Connection, project_id: str) -> Project:
    db.execute("UPDATE projects SET activity = activity + 1 WHERE id = ?", [project_id])
    return get(db, project_id)


def checked(name: str, question: str, scenario: Scenario) -> dict[str, str]:
    if not (name := checks.text(name, "The project's name", LONGEST_NAME)):
        raise InputError("Give the project a name.")
    if len(scenario.costs) > MOST_PROJECT_LINES:
        raise InputError(f"A project can have {MOST_PROJECT_LINES} cost lines. Combine some.")
    question = checks.text(question, "The question", LONGEST_QUESTION)
    return {"name": name, "question": question, "scenario": scenario.to_json()}
