"""Saved projects, in SQLite in the data folder or in PostgreSQL."""

from metrics_core.decision.meeting.meeting import Meeting, Motion, Submitted
from metrics_core.decision.meeting.project import Conflict, Project, Round, Terms
from metrics_core.decision.meeting.responses import Response, Standing
from metrics_core.store.errors import StoreError
from metrics_core.store.store import Store
from metrics_core.store.visit import Visit

__all__ = [
    "Conflict",
    "Meeting",
    "Motion",
    "Project",
    "Response",
    "Round",
    "Standing",
    "Store",
    "StoreError",
    "Submitted",
    "Terms",
    "Visit",
]
