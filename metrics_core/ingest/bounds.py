"""How much is read. Past these, a file is refused before it can exhaust memory."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from metrics_core.errors import InputError
from metrics_core.notes import Remedy

UNPACKED_BYTES = 4 * 2**30
JSON_BYTES = 2**29  # one JSON document is parsed whole, at several times its size
JSON_VALUES = 30_000_000
JSON_DEPTH = 50
LINE_BYTES = 2**23
COLUMNS = 10_000
ROWS = 200_000_000
ROW_BYTES = 50  # the least memory that a report needs for each row
HELD_CELLS = 50_000_000  # of a workbook or of JSON, empty ones included
WORKBOOK_TEXT = 2**30
UNEVEN_ROWS = 1_000_000  # rows of another width than the rest, which are mended one by one
PARTS = 10_000
CLASSES_UNASKED = 100
CLASSES = 1_000

SHRINK = Remedy("Keep only the columns you need, or group equal rows and name their count", "count")


def memory() -> int:
    """The most that this process may have, where the system says."""
    known = [2**50]
    if sys.platform != "win32":
        import resource

        known += [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
        known += [resource.getrlimit(cap)[0] for cap in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
        with suppress(OSError, ValueError):
            known += [int(Path("/sys/fs/cgroup/memory.max").read_text())]
    return min(size for size in known if size > 0)


def check_size(size: float, what: str, *, held: bool = False) -> None:
    """What is `held` must fit in memory, with room to work on it."""
    if size > (most := min(UNPACKED_BYTES, memory() / 3) if held else UNPACKED_BYTES):
        cause = f"Unpacked, {what} holds more than {most / 2**30:.2g} GB, which is the limit."
        raise InputError(cause, SHRINK)


def most_rows() -> int:
    return min(ROWS, memory() // ROW_BYTES)


def check_shape(columns: int, rows: int = 0, noun: str = "rows") -> None:
    if columns > COLUMNS:
        raise InputError(
            f"The table has {columns:,} columns and the limit is {COLUMNS:,}. "
            "Save it with one row for each case and only the columns you need."
        )
    if rows > 1_000_000 and rows > (most := most_rows()):
        here = f" with {memory() / 2**30:.3g} GB of memory" if most < ROWS else ""
        raise InputError(f"The table has {rows:,} {noun}, and the limit is {most:,}{here}.", SHRINK)


def too_long(name: str) -> InputError:
    return InputError(
        f"{name} has a cell or a row of more than {LINE_BYTES // 2**20} MB, which is the limit. "
        "Delete the column of long text, or close the quotation mark that runs rows together."
    )


def too_many_classes(column: str, classes: int) -> InputError:
    return InputError(
        f"{column} has {classes:,} different values, and the limit is {CLASSES:,} classes.",
        Remedy("If it is an id or a score, choose another outcome", "actual"),
        Remedy("Or choose another prediction", "predicted"),
        Remedy("If it is a quantity, say so", "task", "regression"),
    )


@contextmanager
def within_memory() -> Iterator[None]:
    try:
        yield
    except MemoryError as error:
        raise InputError("The table is too large for the memory that is free.", SHRINK) from error
