"""An opened file, whose columns are read when they are first asked for."""

from __future__ import annotations

import csv
import difflib
import hashlib
import lzma
import os
import threading
import zipfile
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any, Protocol, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
from python_calamine import CalamineError

from metrics_core.errors import InputError
from metrics_core.ingest import bounds
from metrics_core.ingest.cells.numbers import MARKS, Numbers, Style, marks_shown, parse_numbers
from metrics_core.ingest.cells.text import GAPS, MAYBE_GAPS, among, as_text, equal_to, quoted, some
from metrics_core.ingest.conventions import words
from metrics_core.ingest.files import formats, typed
from metrics_core.ingest.files.blob import Blob, pieces_of
from metrics_core.ingest.files.reader import Block, Progress, Reader, Use, no_progress
from metrics_core.ingest.profile import Profile
from metrics_core.lazy import lazy
from metrics_core.options import Options
from metrics_core.predictions import Predictions
from metrics_core.reading import Reading

_CACHED_COLUMNS = 8
_DAMAGE = (
    pa.ArrowException,
    CalamineError,
    csv.Error,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    ValueError,
    OverflowError,
    NotImplementedError,
    RecursionError,
)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        with bounds.within_memory():
            yield
    except InputError:
        raise
    except FileNotFoundError as error:
        raise InputError(f"There is no file at '{name}'. Check the path.") from error
    except PermissionError as error:
        raise InputError(
            f"{quoted(name)} cannot be opened. Close it in other programs and check that you may "
            "read it."
        ) from error
    except BaseException as error:
        # A panic in the workbook reader's Rust is not an Exception and has no importable class.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        raise InputError(
            f"{quoted(name)} cannot be read: it is damaged, cut short or protected by a password. "
            "Export or copy it again."
        ) from error


@dataclass(frozen=True)
class Opening:
    """How a table was opened, so that another sheet or encoding can be tried."""

    read: Callable[[formats.Request], Reader]
    request: formats.Request


class Table:
    """Reusable across `load` calls, and safe to share between threads."""

    def __init__(
        self, reader: Reader, name: str, sha256: str | Future[str], opening: Opening | None = None
    ) -> None:
        if not reader.columns:
            raise InputError(f"{quoted(name)} is empty. Choose a file with a row for each case.")
        self.name, self._sha256 = name, sha256
        self.columns, self.notes = reader.columns, reader.notes
        self.sheets, self.sheet = reader.sheets, reader.sheet
        self.first_row, self.headings = reader.first_row, reader.headings
        self.separator, self.spellings = reader.separator, reader.spellings
        self.row_numbers: np.ndarray | None = None  # where they do not run on from `first_row`
        self.query: Mapping[str, str] = {}  # as `Predictions.query`
        self._reader, self._opening = reader, opening
        self._lock = threading.Lock()
        self._cache: dict[tuple[str, Use], pa.Array] = {}
        self._broken = np.empty(0, np.int64)
        self._profiles: dict[str, Profile] = {}

    def __repr__(self) -> str:
        return f"<Table {self.name!r}: {len(self.columns):,} columns>"

    @property
    def sha256(self) -> str:
        """A file is hashed on another core, and this waits for that."""
        with _reading(self.name):
            return self._sha256 if isinstance(self._sha256, str) else self._sha256.result()

    def reopened(self, request: formats.Request) -> Table:
        """This table, or its file again if another sheet or encoding is asked for."""
        if self._opening is None:
            return self
        sheet = request.sheet or self.sheet
        encoding = request.encoding or self._opening.request.encoding
        if (sheet == self.sheet or not self.sheets) and encoding == self._opening.request.encoding:
            return self
        request = replace(request, sheet=sheet, encoding=encoding)
        return _opened(self._opening.read, request, self.name, self._sha256)

    def behind(self, sha256: str) -> Table:
        """The table whose rows the predictions with this hash number. See `SampledTable`."""
        return self

    def keep_exact_at(self, thresholds: Iterable[float | None]) -> None:
        """Only a table that is read from totals has anything to do."""

    def preview(self, rows: int, names: tuple[str, ...]) -> pd.DataFrame:
        """The first rows of some columns, as text."""
        return pd.DataFrame(
            {name: as_text(self._sample(name)[:rows]).to_pylist() for name in names}
        )

    def _sample(self, name: str) -> pa.Array:
        with _reading(self.name):
            return self._reader.sample(name)

    @lazy
    def _sampled_data(self) -> pa.Array | None:
        """Which sampled rows are not a repeat of the header."""
        named = [name for name in self.columns if self.headings.get(name)][:3]
        repeats = [equal_to(self._sample(name), self.headings[name]) for name in named]
        return pa.array(~np.logical_and.reduce(repeats)) if repeats else None

    def profile(self, name: str) -> Profile:
        """What a sample of the column shows."""
        if name not in self._profiles:
            cells, data = self._sample(name), self._sampled_data
            self._profiles[name] = Profile(name, cells if data is None else cells.filter(data))
        return self._profiles[name]

    @lazy
    def decimal_mark(self) -> str:
        """The mark that the file's numbers show, or "" if they show none or both."""
        marks: set[str] = set()
        for name in self.columns[:40]:
            cells = self.profile(name).cells[:300]
            if cells.type in (pa.string(), pa.large_string()):
                marks |= marks_shown(as_text(cells))
        return marks.pop() if len(marks) == 1 else ""

    def is_empty(self, name: str) -> bool:
        if self.profile(name := find_column(name, self.columns)).distinct:
            return False
        return bool(among(as_text(self.read({name: "text"}).cells[name]), GAPS | MAYBE_GAPS).all())

    def numbers(self, name: str, cells: pa.Array, decimal: str | None) -> Numbers:
        seen = "" if pa.types.is_floating(cells.type) else self.decimal_mark
        return parse_numbers(cells, name, Style(MARKS.get(decimal or "", ""), seen, self.separator))

    def read(self, uses: Mapping[str, Use], progress: Progress = no_progress) -> Block:
        with self._lock, _reading(self.name):
            cells = {n: self._cache.pop((n, u)) for n, u in uses.items() if (n, u) in self._cache}
            if unread := {name: use for name, use in uses.items() if name not in cells}:
                block = self._reader.read(unread, progress)
                cells |= block.cells
                self._broken = block.broken
                pa.default_memory_pool().release_unused()
            self._cache |= {(name, uses[name]): column for name, column in cells.items()}
            for stale in list(self._cache)[: -max(_CACHED_COLUMNS, len(uses))]:
                del self._cache[stale]
            return Block({name: cells[name] for name in uses}, self._broken)


class SampledTable(Table, ABC):
    """A random sample of rows that are too many to fetch. It is read from their totals."""

    @abstractmethod
    def predictions(
        self,
        given: Options,
        settle: Callable[[Table], tuple[Any, Reading]],
        progress: Progress | None,
        same_rows: bool,
    ) -> Predictions:
        """`settle` gives a table's columns and reading.

        With `same_rows`, the last totals are used if they can be, so that row numbers agree.
        """

    @abstractmethod
    def all_rows(self, reason: str) -> Table:
        """For work that needs single rows. `reason` follows "because"."""


def find_column(name: object, columns: tuple[str, ...]) -> str:
    """The column that a user means, forgiving case, spaces and underscores."""
    wanted = " ".join(str(name).split())
    folded = {column.casefold(): column for column in reversed(columns)}
    if wanted in columns or wanted.casefold() in folded:
        return wanted if wanted in columns else folded[wanted.casefold()]
    alike = [column for column in columns if words(column) == words(wanted)]
    if len(alike) == 1 and words(wanted):
        return alike[0]
    close = difflib.get_close_matches(wanted.casefold(), folded, n=1)
    hint = f" Did you mean {quoted(folded[close[0]])}?" if close else ""
    raise InputError(
        f"There is no column called {quoted(name)}.{hint} Choose from: {some(columns, 20)}."
    )


def has_column(name: str, table: Table) -> bool:
    try:
        return bool(name and find_column(name, table.columns))
    except InputError:
        return False


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


Source: TypeAlias = "str | os.PathLike[str] | bytes | IO[Any] | pd.DataFrame | ArrowStream | Table"


def open_table(
    source: Source,
    *,
    name: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    progress: Progress | None = None,
) -> Table:
    """Open a path (a file or a folder of parts), bytes, a file object or a data frame.

    A string is always a path; pass pasted text as bytes.
    """
    request = formats.Request(sheet, encoding or None, progress or no_progress)
    if isinstance(source, Table):
        return source.reopened(request)
    if isinstance(source, pd.Series):
        source = source.to_frame()
    if isinstance(source, pd.DataFrame) or hasattr(source, "__arrow_c_stream__"):
        read = typed.read_frame if isinstance(source, pd.DataFrame) else typed.read_stream
        reader, digest = read(source)
        return Table(reader, name or "DataFrame", digest)
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        with _reading(name or str(path)):
            name = name or path.resolve().name
            if path.is_dir():
                return _open_folder(path, name, request)
            if path.is_file():
                blob = Blob(path, name)
            else:  # a pipe can be read only once
                with path.open("rb") as file:
                    blob = Blob.spooled(pieces_of(file), name)
    elif isinstance(source, bytes) or hasattr(source, "read"):
        name = name or Path(str(getattr(source, "name", "table"))).name
        content = source if isinstance(source, bytes) else _content(source)
        blob = Blob(content.encode() if isinstance(content, str) else content, name)
    else:
        raise InputError(
            f"A {type(source).__name__} cannot be loaded. Give a path, a file or a DataFrame."
        )
    return _opened(partial(formats.reader_for, blob), request, name, _beside(blob.sha256))


def _beside(hashing: Callable[[], str]) -> Future[str]:
    pool = ThreadPoolExecutor(1)
    digest = pool.submit(hashing)
    pool.shutdown(wait=False)
    return digest


def _opened(
    read: Callable[[formats.Request], Reader],
    request: formats.Request,
    name: str,
    sha256: str | Future[str],
) -> Table:
    with _reading(name):
        opening = Opening(read, replace(request, progress=no_progress))
        return Table(read(request), name, sha256, opening)


def _content(file: Any) -> bytes | str:
    return file.getvalue() if hasattr(file, "getvalue") else file.read(bounds.UNPACKED_BYTES + 1)


def _open_folder(folder: Path, name: str, request: formats.Request) -> Table:
    found = ((path.relative_to(folder).as_posix(), path) for path in folder.rglob("*"))
    data = ((inner, path) for inner, path in found if formats.is_data(inner) and path.is_file())
    blobs = [Blob(path, inner) for inner, path in sorted(islice(data, bounds.PARTS + 1))]
    formats.check_parts([blob.size for blob in blobs], name)

    def sha256() -> str:
        return hashlib.sha256("".join(sorted(blob.sha256() for blob in blobs)).encode()).hexdigest()

    return _opened(partial(formats.reader_for_files, blobs, name), request, name, _beside(sha256))
