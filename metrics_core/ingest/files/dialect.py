"""Which character separates the cells of a text file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from metrics_core.ingest import limits
from metrics_core.ingest.cells.numbers import looks_like_number
from metrics_core.ingest.files.blob import Blob

NAMES = {",": "commas", "\t": "tabs", ";": "semicolons", "|": "bars", " ": "spaces"}
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
_ANY = re.compile("[,;\t|]")

csv.field_size_limit(limits.LINE_BYTES)


def declared(text: str) -> tuple[str | None, int]:
    """The separator in Excel's `sep=` line, and that line's length."""
    match = _DECLARED.match(text)
    return (match[1], match.end()) if match and match[1].isascii() else (None, 0)


def records(text: str, separator: str) -> Iterator[tuple[list[str], int]]:
    """Each row's cells, and how far into the text it ends."""
    stream = io.StringIO(text, newline="")
    for row in csv.reader(iter(stream.readline, ""), delimiter=separator):
        yield row, stream.tell()


def usual_width(rows: Iterable[list[str]]) -> int:
    widths = Counter(len(row) for row in rows if any(row))
    return max(widths, key=lambda width: (widths[width] * (width > 1), width), default=0)


def find_separator(text: str) -> str | None:
    """The one that leaves the most cells that are numbers or free of other separators."""

    def merit(separator: str) -> float:
        lines = text if separator != " " else re.sub(r"(?m)^ +| +(?= |\r|$)", "", text[:50_000])
        rows = [row for row, _ in islice(records(lines, separator), 100) if any(row)]
        width = usual_width(rows)
        even = [row for row in rows if len(row) == width]
        heading_only = separator == " " and len(even) < 2 < len(rows)  # over a list of ids
        if width < 2 or heading_only or 4 * sum(len(row) > 1 for row in rows) < len(rows):
            return 0
        cells = [cell.strip() for row in even for cell in row[:40]]
        return 0.5 + sum(2 if looks_like_number(c) else not _ANY.search(c) for c in cells)

    merits = {separator: merit(separator) for separator in "\t;|,"}
    best = max(merits, key=lambda separator: merits[separator])
    if merits[best]:
        return best
    return " " if merit(" ") else None


def spaces_to_tabs(blob: Blob) -> Blob:
    """Columns lined up with spaces, as R and NumPy write them."""

    def lines() -> Iterator[bytes]:
        with io.TextIOWrapper(blob.open(), "utf-8-sig") as file:
            stripped = (line.strip() for line in file)
            rows = csv.reader(stripped, delimiter=" ", skipinitialspace=True)
            while batch := list(islice(rows, 10_000)):
                out = io.StringIO()
                csv.writer(out, delimiter="\t").writerows(batch)
                yield out.getvalue().encode()

    return Blob.spooled(lines(), blob.name)
