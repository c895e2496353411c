"""How much is read. Past these, a file is refused before it can exhaust memory."""

from metrics_core.errors import InputError

UNPACKED_BYTES = 4 * 2**30
JSON_BYTES = 2**29  # one JSON document is parsed whole, at several times its size
JSON_VALUES = 30_000_000
LINE_BYTES = 2**23
COLUMNS = 10_000
ROWS = 200_000_000
HELD_CELLS = 50_000_000  # of a workbook or of JSON, empty ones included
WORKBOOK_TEXT = 2**30
UNEVEN_ROWS = 1_000_000  # rows of another width than the rest, which are mended one by one
PARTS = 10_000
CLASSES_UNASKED = 100
CLASSES = 1_000

SHRINK = "Keep only the columns you need, or group equal rows and name their count with --count."


def check_size(size: int, name: str) -> None:
    if size > UNPACKED_BYTES:
        raise InputError(
            f"'{name}' holds more than {UNPACKED_BYTES / 2**30:g} GB, which is the limit. {SHRINK}"
        )


def check_shape(columns: int, rows: int = 0) -> None:
    if columns > COLUMNS:
        raise InputError(
            f"The table has {columns:,} columns and the limit is {COLUMNS:,}. "
            "Save it with one row for each case and only the columns you need."
        )
    if rows > ROWS:
        raise InputError(f"The table has {rows:,} rows and the limit is {ROWS:,}. {SHRINK}")


def too_many_classes(column: str, classes: int) -> InputError:
    return InputError(
        f"{column} has {classes:,} different values, and the limit is {CLASSES:,} classes. If it "
        "is an id or a score, choose another column with --actual or --predicted; if it is a "
        "quantity, choose regression with --task."
    )
