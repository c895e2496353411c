"""A store in PostgreSQL, which outlives the server's disk and which several servers can share."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from metrics_core.store import schema
from metrics_core.store.database import Database, refuse_newer
from metrics_core.store.errors import DAMAGED, FULL, StoreError, Unreachable
from metrics_core.store.transaction import Transaction

_WRITERS_LOCK = int.from_bytes(b"ThDk")
# A network that goes silent must hang neither a page nor, through that lock, the other servers.
_TIMEOUTS = {"connect_timeout": "10", "tcp_user_timeout": "30000"}
_WRITERS_LIMITS = ("lock_timeout = '30s'", "idle_in_transaction_session_timeout = '2min'")

# The driver's own words are never shown or logged, since they can quote parts of the URL.
_BAD_URL = (
    "THRESHOLD_DESK_STORE is not a PostgreSQL URL. Write it like "
    "postgresql+psycopg://USER:PASSWORD@HOST/DATABASE."
)
_NO_DRIVER = "The driver for PostgreSQL is not installed. Run: pip install 'psycopg[binary]'."
_UNREACHABLE = (
    "The database that holds the projects cannot be reached, or refused the name and password in "
    "THRESHOLD_DESK_STORE. Nothing that was called saved is lost. Try again in a moment."
)
_DROPPED = (
    "The connection to the database of projects was lost, so your last change may not have been "
    "saved. All before it was. Try again in a moment."
)
_NOT_ALLOWED = (
    "The database does not let this account read or write the projects, so nothing was saved. It "
    "needs the right to create tables, and to change their rows."
)
_TAKEN = (
    "The database already has tables with the names that Threshold Desk uses, and has been left "
    "as it is. Give it a database or a schema of its own."
)
_BY_SQLSTATE = {
    "53100": FULL,
    "42501": _NOT_ALLOWED,
    "25006": _NOT_ALLOWED,  # a read-only replica
    "3F000": _NOT_ALLOWED,  # no schema in which to create tables
    "55P03": "Another program has locked the store of projects. Try again in a moment.",
}


def _engine(url: str) -> sa.Engine:
    try:
        parsed = sa.make_url(url)
        if parsed.drivername in ("postgres", "postgresql"):  # as hosts write it
            parsed = parsed.set(drivername="postgresql+psycopg")
        if parsed.get_backend_name() != "postgresql":
            raise StoreError(_BAD_URL)
        parsed = parsed.update_query_dict({**_TIMEOUTS, **parsed.query})
        return sa.create_engine(parsed, pool_pre_ping=True, hide_parameters=True)
    except (sa.exc.ArgumentError, ValueError):
        raise StoreError(_BAD_URL) from None
    except ImportError:
        raise StoreError(_NO_DRIVER) from None


class PostgresDatabase(Database):
    def __init__(self, url: str) -> None:
        self._engine = _engine(url)
        self._has_tables = False
        self._key = ""

    @contextmanager
    def _begun(self, write: bool) -> Iterator[Transaction]:
        try:
            connection = self._engine.connect()
        except sa.exc.SQLAlchemyError:
            raise Unreachable(_UNREACHABLE) from None
        # A writer must see what was committed while it waited for the lock.
        level = "READ COMMITTED" if write else "REPEATABLE READ"
        try:
            with connection.execution_options(isolation_level=level), connection.begin():
                if write:
                    for limit in _WRITERS_LIMITS:
                        connection.exec_driver_sql(f"SET LOCAL {limit}")
                    connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_WRITERS_LOCK)))
                yield Transaction(connection)
        except sa.exc.DBAPIError as error:
            message = _BY_SQLSTATE.get(getattr(error.orig, "sqlstate", None) or "")
            if message is None and isinstance(error, sa.exc.OperationalError):
                raise Unreachable(_DROPPED if write else _UNREACHABLE) from None
            raise StoreError(message or DAMAGED) from None

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Transaction]:
        if not self._has_tables:
            with self._begun(write=True) as db:
                _create_tables(db)
            self._has_tables = True
        with self._begun(write) as db:
            version = db.last(schema.settings, name="version")
            if version is None:
                raise StoreError(DAMAGED)
            refuse_newer(int(version["value"]))  # another server may have been upgraded
            yield db

    def key(self) -> str:
        if not self._key:
            with self.transaction(write=True) as db:
                row = db.last(schema.settings, name="key")
                key = row["value"] if row else secrets.token_urlsafe(24)
                if row is None:
                    db.insert(schema.settings, name="key", value=key)
            self._key = key
        return self._key

    def set_key(self, key: str) -> None:
        with self.transaction(write=True) as db:
            db.delete(schema.settings, name="key")
            db.insert(schema.settings, name="key", value=key)
        self._key = key


def _create_tables(db: Transaction) -> None:
    inspector = sa.inspect(db.connection)
    present = set(inspector.get_table_names()) & set(schema.metadata.tables)
    if not present:
        schema.metadata.create_all(db.connection, checkfirst=False)
        db.insert(schema.settings, name="version", value=str(schema.VERSION))
    elif "settings" not in present or "seal" not in (
        column["name"] for column in inspector.get_columns("settings")
    ):
        raise StoreError(_TAKEN)
