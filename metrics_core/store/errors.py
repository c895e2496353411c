"""What can go wrong with a store, in words. None names a path or a URL: stakeholders see them."""

from metrics_core.errors import InputError

FULL = "The disk that holds the projects is full, so nothing was saved. Free some space and retry."
DAMAGED = (
    "The store of projects is damaged, and has been left as it is. Restore it from a backup, or "
    "set THRESHOLD_DESK_HOME to a new folder."
)
CHANGED_RECORD = (
    "A decision record is damaged: it is no longer what was recorded, so it is not shown. Restore "
    "the projects from a backup."
)
DAMAGED_ROWS = (
    "This project's rows are missing or damaged. Restore the projects from a backup, or load the "
    "original file again."
)


class StoreError(InputError):
    """The store cannot be read or written. Nothing was changed."""


class Unreachable(StoreError):
    """The database is down, or has dropped the connection. That may pass by itself."""
