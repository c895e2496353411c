"""Upgrading a data folder of version 1 or 3, once. No other module knows their layouts.

Each project becomes a project of one round, and its Parquet file moves into the database. That is
one transaction, and the files are removed only after it.
"""

import json
import re
from contextlib import suppress
from pathlib import Path

from metrics_core.decision.upgrades import digest, options_of
from metrics_core.predictions import titled
from metrics_core.store import chunks, schema
from metrics_core.store.errors import DAMAGED, StoreError
from metrics_core.store.transaction import Row, Transaction, stored_json, unsealed

Tables = dict[str, list[Row]]

_TABLES = {  # in an order in which they can be dropped
    1: ("decisions", "responses", "motions", "proposals", "projects"),
    3: ("checks", "decisions", "responses", "motions", "proposals", "projects"),
}


def rows_files(folder: Path) -> list[Path]:
    """Only those that the store could have named."""
    named = re.compile(r"[0-9a-f]{16}(-[0-9a-f]{8})?")
    return [path for path in folder.glob("*.parquet") if named.fullmatch(path.stem)]


def remove_rows_files(folder: Path) -> None:
    for path in rows_files(folder):
        with suppress(OSError):  # open elsewhere, on Windows: it goes next time
            path.unlink()


def from_earlier(db: Transaction, version: int, folder: Path) -> None:
    ask = db.connection.exec_driver_sql
    if (
        version not in _TABLES
        or ask("PRAGMA integrity_check(1)").scalar() != "ok"
        or ask("PRAGMA foreign_key_check").first()
    ):
        raise StoreError(DAMAGED)
    old: Tables = {}
    for name in _TABLES[version]:
        old[name] = list(map(unsealed, ask(f"SELECT * FROM {name} ORDER BY rowid").mappings()))
        ask(f"DROP TABLE {name}")
    schema.metadata.create_all(db.connection, checkfirst=False)
    try:
        _insert(db, _from_version_1(old) if version == 1 else old, folder)
    except (AttributeError, LookupError, TypeError) as error:
        raise StoreError(DAMAGED) from error


def _from_version_1(old: Tables) -> Tables:
    """As version 3 would hold it. A project's costs were all published."""
    published = {row["id"]: row["scenario"] for row in old["projects"]}
    return old | {
        "proposals": [
            row | {"sent": row["changes"], "starting": published[row["project"]]}
            for row in old["proposals"]
        ],
        "motions": [row | {"withdrawn": False} for row in old["motions"]],
        "responses": [row | {"ruling": "counts", "trail": "[]"} for row in old["responses"]],
        "checks": [],
    }


def _insert(db: Transaction, old: Tables, folder: Path) -> None:
    projects = {row["id"]: row for row in old["projects"]}
    project_of = {row["id"]: row["project"] for row in old["motions"]}
    numbered = (*old["proposals"], *old["motions"], *old["responses"])
    last_id = max((row["id"] for row in numbered), default=0)
    for row in old["projects"]:
        numbers = [own["number"] for own in old["decisions"] if own["project"] == row["id"]]
        db.insert(schema.projects, **row, last_id=last_id, decision=max(numbers, default=None))
        _insert_round(db, row, folder)
    for row in old["proposals"]:
        db.insert(schema.proposals, **row | {"set_aside": bool(row["set_aside"])}, round=1)
    for row in old["motions"]:
        db.insert(schema.motions, **_motion(row, projects[row["project"]]))
    for row in old["responses"]:
        db.insert(schema.responses, **_response(row), project=project_of[row["motion"]])
    for row in old["decisions"]:
        db.insert(schema.decisions, **row, round=1, record_id=digest(stored_json(row["record"])))
    for position, row in enumerate(old["checks"]):
        db.insert(schema.checks, **row, position=position, removed=False)


def _insert_round(db: Transaction, project: Row, folder: Path) -> None:
    """Rows that are missing or damaged stay so, and do not hold up the other projects."""
    about = stored_json(project["dataset"])
    path = folder / f"{project['id']}{about.pop('edition', '')}.parquet"
    written = chunks.write(db, project["id"], 1, path.read_bytes() if path.exists() else b"")
    written["digest"] = about.pop("file_digest", written["digest"])
    db.insert(
        schema.rounds,
        project=project["id"],
        number=1,
        started_at=project["saved_at"],
        dataset=json.dumps(_dataset(about)),
        **written,
    )


def _dataset(old: Row) -> Row:
    """The options and the cut move into a reading. Version 1 kept only the text of each note."""
    about: Row = {"today_without_outcome": {}, "today_spellings": {}, "headings": {}} | old
    about["title"] = titled(about["name"], about["options"].get("where", ()))
    options, cut, parts = about.pop("options"), about.pop("cut"), about.pop("note_parts", {})
    for key in ("notes", "warnings"):
        whole = (parts.get(text, [text, "", []]) for text in about[key])
        about[key] = [dict(zip(("text", "code", "remedies"), note, strict=True)) for note in whole]
    about["models"] = [{"class_origins": []} | model for model in about["models"]]
    outputs = [
        {key: model[key] for key in ("name", "kind", "origin", "class_origins")}
        | {"is_share": model["is_probability"] and model["kind"] == "score"}
        for model in about["models"]
    ]
    reading = {"options": options_of(options, {}), "outputs": outputs, "labels": about["labels"]}
    return about | {"reading": reading | {"cut": cut} if options else None}


def _motion(row: Row, project: Row) -> Row:
    evidence = stored_json(row["evidence"])
    published = evidence.pop("starting", None) or stored_json(project["scenario"])
    if isinstance(published, list):  # version 1 kept only the lines
        published = {"format": 1, "costs": published}
    question = evidence.pop("question", project["question"])
    return row | {
        "round": 1,
        "evidence": json.dumps(evidence),
        "published": json.dumps(published),
        "question": question,
        "withdrawn": bool(row["withdrawn"]),
    }


def _response(row: Row) -> Row:
    said = {name: row[name] for name in ("at", "name", "comment")}
    first = {"what": "accepted" if row["accepts"] else "objected", **said}
    trail = stored_json(row["trail"]) or [first]
    return row | {"accepts": bool(row["accepts"]), "trail": json.dumps(trail)}
