"""Where the store is: in the data folder, unless THRESHOLD_DESK_STORE names a database."""

import os
from pathlib import Path
from threading import Lock

from cachetools import LRUCache, cached
from platformdirs import user_data_path

from metrics_core.store.database import Database
from metrics_core.store.postgresql import PostgresDatabase
from metrics_core.store.sqlite import SqliteDatabase


def home_folder() -> Path:
    if named := os.environ.get("THRESHOLD_DESK_HOME"):
        return Path(named).expanduser()
    return user_data_path("threshold-desk", appauthor=False)


def database_at(location: str | Path | None) -> Database:
    """A folder, or a database's URL. None is the one that the environment names."""
    if location is None:
        return _opened(os.environ.get("THRESHOLD_DESK_STORE") or home_folder())
    is_url = isinstance(location, str) and "://" in location
    return _opened(location if is_url else Path(location))


@cached(LRUCache(16), lock=Lock())
def _opened(location: str | Path) -> Database:
    return PostgresDatabase(location) if isinstance(location, str) else SqliteDatabase(location)
