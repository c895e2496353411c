"""Saved projects: a SQLite file in the data folder, and one Parquet file of columns for each."""

from metrics_core.store.database import StoreError, home_folder
from metrics_core.store.meeting import Meeting, Motion, Response, Submitted
from metrics_core.store.projects import Conflict, Project
from metrics_core.store.store import Store
from metrics_core.store.visit import Closed, Visit

__all__ = [
    "Closed",
    "Conflict",
    "Meeting",
    "Motion",
    "Project",
    "Response",
    "Store",
    "StoreError",
    "Submitted",
    "Visit",
    "home_folder",
]
