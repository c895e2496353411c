"""Saved projects: a SQLite file in the data folder, and one Parquet file of columns for each."""

from metrics_core.decision.meeting.meeting import Meeting, Motion, Submitted
from metrics_core.decision.meeting.project import Conflict, Project, Terms
from metrics_core.decision.meeting.responses import Response, Standing
from metrics_core.store.database import StoreError, home_folder
from metrics_core.store.store import Store
from metrics_core.store.visit import Closed, Visit

__all__ = [
    "Closed",
    "Conflict",
    "Meeting",
    "Motion",
    "Project",
    "Response",
    "Standing",
    "Store",
    "StoreError",
    "Submitted",
    "Terms",
    "Visit",
    "home_folder",
]
