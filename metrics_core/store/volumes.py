"""Whether a container's data folder outlives the container."""

import os
import re
from pathlib import Path, PurePosixPath

from metrics_core.store.database import Database
from metrics_core.store.sqlite import SqliteDatabase

LOST_ON_RESTART = (
    "This container has neither a volume nor a database, so a project would not survive a restart: "
    "its link, proposals and decisions would all be lost."
)
_MOUNTS = Path("/proc/self/mounts")
_TEMPORARY = ("overlay", "tmpfs", "ramfs")


def is_lost_on_restart(database: Database) -> bool:
    """Only our image sets the variable, so a development container gets no warning."""
    if not (os.environ.get("THRESHOLD_DESK_CONTAINER") and isinstance(database, SqliteDatabase)):
        return False
    try:
        mounts = _MOUNTS.read_text("utf-8", "replace")
    except OSError:
        return True
    return not is_on_volume(PurePosixPath(database.folder.resolve()), mounts)


def is_on_volume(folder: PurePosixPath, mounts: str) -> bool:
    """`mounts` has a line for each: its device, where it is, and its kind of file system."""
    kinds = {}
    for line in mounts.splitlines():
        _, escaped, kind, *_ = line.split()
        name = re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), escaped)
        kinds[PurePosixPath(name)] = kind
    for place in (folder, *folder.parents[:-1]):  # the root is the container's own
        if place in kinds:
            return kinds[place] not in _TEMPORARY
    return False
