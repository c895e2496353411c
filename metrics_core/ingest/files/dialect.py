"""Which character separates the cells of a text file, and which escapes a quotation mark."""

import csv
import io
import re
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice

from metrics_core.ingest import bounds
from metrics_core.ingest.files.blob import Blob

NAMES = {",": "commas", "\t": "tabs", ";": "semicolons", "|": "bars", " ": "spaces"}
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
_limit = threading.RLock()


def declared(text: str) -> tuple[str | None, int]:
    """The separator in Excel's `sep=` line, and that line's length."""
    match = _DECLARED.match(text)
    return (match[1], match.end()) if match and match[1].isascii() else (None, 0)


@contextmanager
def _long_cells() -> Iterator[None]:
    """The csv module's limit is the whole process's, so it is put back."""
    with _limit:
        usual = csv.field_size_limit(2 * bounds.LINE_BYTES)
        try:
            yield
        finally:
            csv.field_size_limit(usual)


def records(
    text: str, separator: str, escape: str | None = None, most: int | None = None
) -> list[tuple[list[str], int]]:
    """Each row's cells, and how far into the text it ends."""
    stream = io.StringIO(text, newline="")
    rows = csv.reader(iter(stream.readline, ""), delimiter=separator, escapechar=escape)
    with _long_cells():
        return [(row, stream.tell()) for row in islice(rows, most)]


def usual_width(rows: Iterable[list[str]]) -> int:
    widths = Counter(len(row) for row in rows if any(row))
    return max(widths, key=lambda width: (width > 1, widths[width], width), default=0)


def sniff(text: str, given: str | None, escaped: str) -> tuple[str, str | None]:
    """The separator, or "" for one column, and the escape. `escaped` has lines that may use one."""
    lines = [line.strip(" ") for line in text[:200_000].splitlines()[:60] if line.strip()]
    sample = "\n".join(line for line in [*lines, *escaped.splitlines()] if len(line) < 100_000)
    possible = [given] if given else [mark for mark in ",\t;|" if mark in text[:200_000]]
    if not given and lines and " " in lines[-1] and not set(possible) & set(lines[-1]):
        possible.append(" ")  # text has spaces too, so they separate only where nothing else does
    if len(possible) < 2 and not escaped:
        return "".join(possible), None
    import clevercsv  # slow to import, so only where there is a choice

    found = clevercsv.Sniffer().sniff(sample.replace("\0", ""), possible)
    escape = "\\" if escaped and found and found.escapechar == "\\" else None
    return given or (found and found.delimiter) or "", escape


def spaces_to_tabs(blob: Blob) -> Blob:
    """Columns lined up with spaces, as R and NumPy write them."""

    def lines() -> Iterator[bytes]:
        with io.TextIOWrapper(blob.open(), "utf-8-sig") as file:
            rows = csv.reader(map(str.strip, file), delimiter=" ", skipinitialspace=True)
            while batch := list(islice(rows, 10_000)):
                csv.writer(out := io.StringIO(), delimiter="\t").writerows(batch)
                yield out.getvalue().encode()

    return Blob.spooled(lines(), blob.name)
