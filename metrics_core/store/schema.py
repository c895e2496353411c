"""The store's tables, which are the same in SQLite and PostgreSQL.

Ids are given by the project (`last_id`) and not by the database, so a project's rows can be copied
to another store as they are. Columns that hold JSON are text, so that their checksums survive.
"""

from typing import Any

from sqlalchemy import (
    DDL,
    Boolean,
    Column,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    event,
)

VERSION = 4

metadata = MetaData()


def _key(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _project() -> Column[Any]:
    return Column("project", Text, ForeignKey("projects.id", ondelete="CASCADE"), primary_key=True)


def _sealed(name: str, *parts: Any) -> Table:
    """A table whose rows each carry a checksum. See transaction.py."""
    return Table(name, metadata, *parts, _required("seal", Text))


settings = _sealed("settings", _key("name", Text), _required("value", Text))

projects = _sealed(
    "projects",
    _key("id", Text),
    _required("name", Text),
    _required("question", Text),
    _required("scenario", Text),
    Column("draft", Text),
    Column("link", Text, unique=True),
    Column("decision", Integer),  # the number of the one in force
    _required("revision", Integer),
    _required("activity", Integer),
    _required("last_id", Integer),
    _required("saved_at", Text),
)

rounds = _sealed(
    "rounds",
    _project(),
    _key("number", Integer),
    _required("started_at", Text),
    _required("dataset", Text),  # describes the rows
    Column("edition", Text),  # new each time that the rows are written; null once deleted
    Column("digest", Text),  # the SHA-256 of their chunks
    Column("handover", Text),  # its scores' lineage, and why it began. Null with no decision before
    Column("last_terms", Text),  # what was published when it ended. Null for the current round
    Column("last_draft", Text),
)

# A round's rows as one Parquet file, in pieces. The round's digest checks them.
chunks = Table(
    "chunks",
    metadata,
    _project(),
    _key("round", Integer),
    _key("position", Integer),
    _required("content", LargeBinary),
)

proposals = _sealed(
    "proposals",
    _project(),
    _key("id", Integer),
    _required("owner", Text),
    _required("round", Integer),  # in which it was last sent or confirmed
    _required("name", Text),
    _required("reason", Text),
    _required("changes", Text),
    _required("sent", Text),
    _required("starting", Text),
    _required("set_aside", Boolean),
    _required("at", Text),
    UniqueConstraint("project", "owner"),
)

motions = _sealed(
    "motions",
    _project(),
    _key("id", Integer),
    _required("round", Integer),
    _required("evidence", Text),
    _required("published", Text),
    _required("question", Text),
    _required("withdrawn", Boolean),
    _required("at", Text),
)

responses = _sealed(
    "responses",
    _project(),
    _key("id", Integer),
    _required("motion", Integer),
    _required("owner", Text),
    _required("name", Text),
    _required("accepts", Boolean),
    _required("comment", Text),
    _required("ruling", Text),
    _required("trail", Text),
    _required("at", Text),
    UniqueConstraint("project", "motion", "owner"),
)

decisions = _sealed(
    "decisions",
    _project(),
    _key("number", Integer),
    _required("round", Integer),
    _required("motion", Integer),
    _required("record_id", Text),
    _required("record", Text),
    UniqueConstraint("project", "motion"),
)

checks = _sealed(
    "checks",
    _key("decision", Text),  # a record's id
    _key("file", Text),
    # Null for a record from elsewhere.
    Column("project", Text, ForeignKey("projects.id", ondelete="CASCADE"), index=True),
    _required("position", Integer),
    _required("totals", Text),
    _required("removed", Boolean),  # kept, so that removing can be undone
)

_REFUSAL = "'a decision record never changes'"
_TRIGGER = "CREATE TRIGGER decisions_never_change BEFORE UPDATE ON decisions"
for dialect, statement in (
    ("sqlite", f"{_TRIGGER} BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END"),
    (
        "postgresql",
        "CREATE OR REPLACE FUNCTION refuse_changed_decision() RETURNS trigger LANGUAGE plpgsql "
        f"AS $$ BEGIN RAISE EXCEPTION {_REFUSAL}; END $$",
    ),
    ("postgresql", f"{_TRIGGER} EXECUTE FUNCTION refuse_changed_decision()"),
):
    event.listen(decisions, "after_create", DDL(statement).execute_if(dialect=dialect))
