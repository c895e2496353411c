"""Which database is meant, and how to speak of it without its password."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, quote_plus

from metrics_core.errors import InputError
from metrics_core.formats import listed

if TYPE_CHECKING:
    import sqlalchemy as sa

PREFIX = "THRESHOLD_DESK_CONNECTION_"
_SECRET_KEY = re.compile(r"pass|pwd|secret|token|key|credential|odbc_connect", re.I)
# The drivers that the extras install, for a URL that names none.
_DRIVERS = {
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
    "mysql": "mysql+pymysql",
    "mariadb": "mariadb+pymysql",
}
_EXTRAS = {
    "postgresql+psycopg": "postgresql",
    "mysql+pymysql": "mysql",
    "mariadb+pymysql": "mysql",
    "duckdb": "duckdb",
}
# What was given is never quoted, since a mistyped URL may hold a password anywhere.
_BAD_URL = (
    "The connection is not a database URL. Write it like postgresql://USER:PASSWORD@HOST/DATABASE "
    "or sqlite:///FILE, with %40 for an @ in the password."
)


def configured() -> list[str]:
    """The names of the operator's connections."""
    names = (name for name, url in os.environ.items() if name.startswith(PREFIX) and url)
    return sorted(name.removeprefix(PREFIX).lower() for name in names)


@dataclass(frozen=True)
class Connection:
    engine: sa.Engine = field(repr=False)
    label: str  # the configured name, or the URL without its password and parameters
    title: str  # the configured name, or the database's own
    secrets: tuple[str, ...] = field(repr=False)

    def without_secrets(self, text: str) -> str:
        for secret in sorted(self.secrets, key=len, reverse=True):
            text = text.replace(secret, "***")
        return text


def connection_to(given: str | sa.URL | sa.Engine) -> Connection:
    """`given` is a URL, the name of a configured connection, or an engine."""
    import sqlalchemy as sa

    name = ""
    if isinstance(given, str) and "://" not in given:
        name, given = given.lower(), _url_named(given)
    if isinstance(given, sa.Engine):
        engine, url = given, given.url
    else:
        url = _parsed(given)
        engine = _engine(url, is_shared=bool(name))
    secrets = [url.password or ""]
    for key, values in url.normalized_query.items():
        if _SECRET_KEY.search(key):
            secrets += values
    forms = (form for one in secrets if one for form in (one, quote(one, ""), quote_plus(one)))
    bare = sa.URL.create(url.drivername, url.username, None, url.host, url.port, url.database)
    title = name or Path(url.database or "").name or url.get_backend_name()
    return Connection(engine, name or str(bare), title, tuple(forms))


def _url_named(name: str) -> str:
    for variable, url in os.environ.items():
        if url and variable.upper() == PREFIX + name.upper():
            return url
    if names := configured():
        raise InputError(f"{_BAD_URL} Or name one that is configured: {listed(names, 'or')}.")
    raise InputError(_BAD_URL)


def _parsed(given: str | sa.URL) -> sa.URL:
    import sqlalchemy as sa

    try:
        url = sa.make_url(given)
    except (sa.exc.ArgumentError, ValueError):
        raise InputError(_BAD_URL) from None
    # An unescaped @ puts the rest of a password into the host or the database's name.
    if url.password and "@" in f"{url.host}{url.database}":
        raise InputError(_BAD_URL)
    return url.set(drivername=_DRIVERS.get(url.drivername, url.drivername))


def _engine(url: sa.URL, is_shared: bool) -> sa.Engine:
    import sqlalchemy as sa

    backend, arguments = url.get_backend_name(), dict[str, Any]()
    is_file = url.database not in (None, "", ":memory:") and not str(url.database).startswith(
        ("file:", "md:")
    )
    if backend in ("sqlite", "duckdb") and is_file:
        path = Path(str(url.database)).expanduser()
        if not path.is_file():  # connecting would create it
            raise InputError(f"There is no database at '{path}'. Check the path.")
        url = url.set(database=str(path))
    if backend == "duckdb":
        arguments["read_only"] = is_file
        if is_shared and "enable_external_access" not in url.query:
            # Or an analyst's query could read the server's files, and its passwords among them.
            url = url.update_query_dict({"enable_external_access": "false"})
    elif url.drivername in _DRIVERS.values():
        url = url.update_query_dict({"connect_timeout": "10", **url.query})
    try:
        return sa.create_engine(url, poolclass=sa.NullPool, connect_args=arguments)
    except (ImportError, sa.exc.NoSuchModuleError) as error:
        raise _no_driver(url.drivername, error) from None
    except (sa.exc.ArgumentError, ValueError, TypeError):
        raise InputError(_BAD_URL) from None


def _no_driver(driver: str, error: Exception) -> InputError:
    if extra := _EXTRAS.get(driver):
        remedy = f"Run: pip install 'threshold-desk[{extra}]'"
    elif isinstance(error, ImportError) and error.name:
        remedy = f"Install the package that provides '{error.name}'"
    else:
        remedy = "Check its spelling, or install its SQLAlchemy dialect"
    return InputError(f"The driver for '{driver}' is not installed. {remedy}.")
