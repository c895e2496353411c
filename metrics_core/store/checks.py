"""The checks that are kept with a decision. They hold totals, and no rows."""

import json

from metrics_core.decision.check.history import History, Kept, history_of
from metrics_core.decision.record import Record
from metrics_core.errors import InputError
from metrics_core.store import projects, schema
from metrics_core.store.errors import DAMAGED, StoreError
from metrics_core.store.project_store import ProjectStore
from metrics_core.store.transaction import Transaction, stored_json


def _holder(db: Transaction, record: Record) -> str | None:
    row = db.last(schema.decisions, record_id=record.id)
    if row and Record.from_json(row["record"]).to_dict() != record.to_dict():
        raise InputError(
            "This record has been edited since it was downloaded from its project. Use the saved "
            "decision, or download it again."
        )
    return row["project"] if row else None


class CheckStore(ProjectStore):
    """The part of `Store` that keeps checks."""

    def holder_of(self, record: Record) -> str | None:
        """The id of the project whose decision this is. None for a record from elsewhere."""
        with self.database.transaction() as db:
            return _holder(db, record)

    def keep_check(self, record: Record, entry: Kept) -> None:
        """The same file replaces its entry. A project that holds the decision owns the check."""
        values = {"totals": json.dumps(entry.to_dict()), "removed": False}
        with self.database.transaction(write=True) as db:
            if project_id := _holder(db, record):
                projects.touch(db, project_id)
            rows = db.select(schema.checks, decision=record.id)
            if same := next((row for row in rows if row["file"] == entry.sha256), None):
                db.update(schema.checks, same, **values)
                return
            db.insert(
                schema.checks,
                decision=record.id,
                file=entry.sha256,
                project=project_id,
                position=max((row["position"] for row in rows), default=0) + 1,
                **values,
            )

    def kept_checks(self, record: Record, *, removed: bool = False) -> list[Kept]:
        """In the order in which they were first kept."""
        with self.database.transaction() as db:
            rows = db.select(schema.checks, decision=record.id, removed=removed)
        rows.sort(key=lambda row: row["position"])
        try:
            return [Kept.from_dict(stored_json(row["totals"])) for row in rows]
        except (KeyError, TypeError, ValueError) as error:
            raise StoreError(DAMAGED) from error

    def check_history(self, record: Record) -> History | None:
        """None if no check is kept."""
        kept = self.kept_checks(record)
        return history_of(record, kept) if kept else None

    def set_check_removed(self, record: Record, sha256: str, removed: bool) -> None:
        with self.database.transaction(write=True) as db:
            if project_id := _holder(db, record):
                projects.touch(db, project_id)
            for row in db.select(schema.checks, decision=record.id, file=sha256):
                db.update(schema.checks, row, removed=removed)
