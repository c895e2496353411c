"""The checks that are kept with a decision. They hold totals, and no rows."""

import json
from pathlib import Path

from metrics_core.decision.check.history import Kept
from metrics_core.decision.record import Record
from metrics_core.store.database import DAMAGED, StoreError, transaction


def keep(home: Path, record: Record, entry: Kept) -> None:
    """The same file replaces its entry. A project that holds the decision takes it when deleted."""
    with transaction(home, write=True) as db:
        query = "SELECT * FROM decisions WHERE number = ?"
        same = (
            row["project"]
            for row in db.execute(query, [min(max(record.number, 0), 2**31)]).fetchall()
            if Record.from_json(row["record"]).id == record.id
        )
        db.execute(
            "INSERT INTO checks (decision, file, project, totals) VALUES (?, ?, ?, ?) "
            "ON CONFLICT (decision, file) DO UPDATE SET totals = excluded.totals",
            [record.id, entry.sha256, next(same, None), json.dumps(entry.to_dict())],
        )


def kept(home: Path, record: Record) -> list[Kept]:
    """In the order in which they were first kept."""
    with transaction(home) as db:
        query = "SELECT * FROM checks WHERE decision = ? ORDER BY rowid"
        rows = db.execute(query, [record.id]).fetchall()
    try:
        return [Kept.from_dict(json.loads(row["totals"])) for row in rows]
    except (KeyError, TypeError, ValueError) as error:
        raise StoreError(DAMAGED) from error


def remove(home: Path, record: Record, sha256: str) -> None:
    with transaction(home, write=True) as db:
        db.execute("DELETE FROM checks WHERE decision = ? AND file = ?", [record.id, sha256])


def decided(home: Path) -> list[tuple[str, int, str]]:
    """Every saved decision, as its project's id, its number and the project's name."""
    with transaction(home) as db:
        query = (
            "SELECT id, number, name FROM decisions JOIN projects ON id = project "
            "ORDER BY saved_at DESC, id, number DESC"
        )
        return [(row["id"], row["number"], row["name"]) for row in db.execute(query)]
