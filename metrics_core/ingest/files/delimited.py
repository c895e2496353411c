"""CSV and its relatives. A look at both ends finds the table; pyarrow then reads chosen columns."""

import codecs
import re
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from metrics_core.errors import InputError
from metrics_core.ingest import bounds
from metrics_core.ingest.cells.numbers import is_plain
from metrics_core.ingest.cells.text import quoted
from metrics_core.ingest.files import dialect, layout
from metrics_core.ingest.files.blob import PIECE, Blob
from metrics_core.ingest.files.reader import Block, Progress, Reader, Use, whole

_LINE_END = re.compile(rb"\r\n|\r|\n")
_FAST_GAPS = ["", "NA", "N/A", "?", "#N/A", "NULL", "null", "None"]
_PLAIN_FORMS = {
    "date": (r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?", pa.timestamp("us")),
    "key": (r"0|[1-9]\d{0,17}", pa.int64()),
}
_NO_SEPARATOR = "\x1f"  # for one column, such as a list of ids
_SLICES = 12
_RUN_BYTES = 64 * PIECE


class Delimited(Reader):
    def __init__(self, blob: Blob) -> None:
        start = 3 if blob.read(0, 3) == codecs.BOM_UTF8 else 0
        head = _head(blob, start)
        separator, skip = dialect.declared(head)
        quotes, escaped = _scan(blob)
        separator, self._escape = dialect.sniff(head[skip:], separator, escaped)
        if not head.strip():
            raise InputError(
                f"{quoted(blob.name)} is empty. Choose a file with a row for each case."
            )
        separator = separator or _NO_SEPARATOR
        notes = []
        if separator not in (",", _NO_SEPARATOR):
            notes.append(
                f"Cells are separated by {dialect.NAMES.get(separator, quoted(separator))}."
            )
        self.separator = separator
        if separator == " " and not skip:
            blob, start, separator = dialect.spaces_to_tabs(blob), 0, "\t"
            head = _head(blob, 0)
        self._blob, self._delimiter = blob, separator

        found = dialect.records(head[skip:], separator, self._escape, layout.HEAD_ROWS)
        rows = [layout.trimmed(row) for row, _ in found]
        bounds.check_shape(max(map(len, rows), default=0))
        place = layout.find_layout(rows)
        before = skip + (found[place.start - 1][1] if place.start else 0)
        self._start = start + len(head[:before].encode())
        self._quotes = quotes - head[:before].count('"')  # many tools quote only the header
        self._line = max(len(head) // len(found), 1)
        self.first_row = place.start + 1
        self._end, trailer_notes = self._find_end()

        body = rows[place.start :]
        header = _aligned(place.header, body)
        self._width = max(dialect.usual_width(body), 1)
        if any(header[self._width :]) or len(header) > self._width > len(body):
            self._width = len(header)
        header = (header + [""] * self._width)[: self._width]
        sample = self._read_sample()
        self._sample = pa.array([cell for row in sample for cell in row], pa.large_string())
        names, name_notes = layout.column_names(header)
        self._position = {
            name: position
            for position, name in enumerate(names)
            if header[position] or any(row[position].strip() for row in sample)
        }
        self.columns = tuple(self._position)
        if place.header:
            unnamed = [""] if header[0] != place.header[0] else []  # R's row names
            self.spellings = layout.spellings(names, unnamed + found[place.top][0])
            self.headings = {name: header[position] for name, position in self._position.items()}
        self.notes = (*notes, *place.notes, *trailer_notes, *name_notes)

    def _find_end(self) -> tuple[int, list[str]]:
        size = self._blob.size
        begin = max(self._start, size - max(2**14, 12 * self._line))
        lines = self._blob.read(begin, size - begin).splitlines(keepends=True)
        if begin > self._start:  # the first line may be cut
            lines = lines[1:]
        lines = lines[-60:]
        # A line with an odd quote ends a cell of several lines, so what precedes it is data.
        odd = [index for index, line in enumerate(lines) if line.count(b'"') % 2]
        rows = [layout.trimmed(self._rows(line)[0]) for line in lines]
        dropped, notes = layout.trailer(rows)
        if odd and odd[-1] >= len(lines) - dropped:
            return size, []
        return size - sum(map(len, lines[len(lines) - dropped :])), notes

    def _rows(self, data: bytes) -> list[list[str]]:
        found = dialect.records(data.decode(errors="replace"), self._delimiter, self._escape)
        return [row for row, _ in found]

    def _read_sample(self) -> list[list[str]]:
        length, size = self._end - self._start, max(2**13, 8 * self._line)
        if length <= 2 * _SLICES * size:
            rows = self._rows(self._blob.read(self._start, length))
            rows = [row for row in rows if not any(layout.trimmed(row[self._width :]))] or rows
            return [(row + [""] * self._width)[: self._width] for row in rows if any(row)]
        rows = []
        for begin in np.linspace(self._start, self._end - size, _SLICES, dtype=np.int64).tolist():
            data = self._blob.read(begin, size)
            if begin > self._start:
                data = _LINE_END.split(data, maxsplit=1)[-1]
            rows += [row for row in self._rows(data)[:-1] if any(row)]
        even = [row for row in rows if len(row) == self._width]
        return even or [(row + [""] * self._width)[: self._width] for row in rows]

    def sample(self, name: str) -> pa.Array:
        return self._sample.take(np.arange(self._position[name], len(self._sample), self._width))

    def read(self, uses: Mapping[str, Use], progress: Progress) -> Block:
        text = dict.fromkeys(uses, pa.large_string())
        if self._end <= self._start:
            return Block({name: pa.array([], kind) for name, kind in text.items()})
        quotes = self._quotes
        typed = {name: self._type(name, use) for name, use in uses.items()}
        try:
            block = Block(self._parse(typed, quotes > 0, progress, None))
        except pa.ArrowInvalid:
            uneven: list[arrow_csv.InvalidRow] = []
            try:
                block = self._mended(self._parse(text, quotes > 0, progress, uneven), uneven)
            except pa.ArrowInvalid as error:
                if len(uneven) > bounds.UNEVEN_ROWS:
                    raise InputError(
                        f"More than {bounds.UNEVEN_ROWS:,} rows of {quoted(self._blob.name)} have "
                        f"fewer or more cells than its {self._width} columns, which is the limit. "
                        "Export it again with every cell of every row."
                    ) from None
                if "straddl" in str(error):  # pyarrow has no class of error for a row past a block
                    raise bounds.too_long(quoted(self._blob.name)) from None
                raise
        if quotes % 2 and not self._escape:
            self._check_quotes(len(next(iter(block.cells.values()))))
        return block

    def _type(self, name: str, use: Use) -> pa.DataType:
        if use == "label":
            return pa.dictionary(pa.int32(), pa.string())
        if use == "number" and is_plain(self.sample(name)):
            return pa.float64()
        if use in _PLAIN_FORMS:
            form, kind = _PLAIN_FORMS[use]
            if pc.all(pc.match_substring_regex(self.sample(name), f"^(?:{form})?$")).as_py():
                return kind
        return pa.large_string()

    def _parse(
        self,
        types: Mapping[str, pa.DataType],
        quotes: bool,
        progress: Progress,
        uneven: list[arrow_csv.InvalidRow] | None,
    ) -> dict[str, pa.Array]:
        def set_aside(row: arrow_csv.InvalidRow) -> str:
            assert uneven is not None
            uneven.append(row)
            return "skip" if len(uneven) <= bounds.UNEVEN_ROWS else "error"

        fields = {str(self._position[name]): kind for name, kind in types.items()}
        size = max(4 * PIECE, 16 * self._line)
        # Line ends show where rows end unless cells are quoted, and only then can threads share.
        in_parallel = not quotes and uneven is None
        settings = (
            arrow_csv.ReadOptions(
                column_names=[str(position) for position in range(self._width)],
                block_size=size if uneven is None else max(size, bounds.LINE_BYTES // 2),
                use_threads=in_parallel,
            ),
            arrow_csv.ParseOptions(
                delimiter=self._delimiter,
                escape_char=self._escape or False,
                newlines_in_values=quotes,
                ignore_empty_lines=False,  # so that row numbers stay those of the file
                invalid_row_handler=None if uneven is None else set_aside,
            ),
            arrow_csv.ConvertOptions(
                include_columns=list(fields), column_types=fields, null_values=_FAST_GAPS
            ),
        )
        pieces: list[list[pa.Array]] = [[] for _ in fields]
        length, rows = self._end - self._start, 0
        with self._blob.arrow() as file:
            if in_parallel:
                tables = (arrow_csv.read_csv(part, *settings) for part in self._slices(file))
                batches = (batch for table in tables for batch in table.to_batches())
            else:
                batches = arrow_csv.open_csv(file.get_stream(self._start, length), *settings)
            for batch in batches:
                for piece, column in zip(pieces, batch.columns, strict=True):
                    piece.append(column)
                rows += batch.num_rows
                bounds.check_shape(0, rows)
                progress(min(rows * self._line / length, 1), "Reading the rows")
        columns = (pa.chunked_array(pieces.pop(0), kind) for kind in types.values())
        with ThreadPoolExecutor(2) as pool:  # joining a column's pieces releases the GIL
            return dict(zip(types, pool.map(whole, columns), strict=True))

    def _slices(self, file: pa.NativeFile) -> Iterator[pa.NativeFile]:
        """The rows in runs of whole lines, so that only one run's text is in memory."""
        start = self._start
        while start < self._end:
            end = start + _RUN_BYTES
            found = _LINE_END.search(file.read_at(PIECE, end)) if end < self._end else None
            end = min(end + found.end(), self._end) if found else self._end
            yield file.get_stream(start, end - start)
            start = end

    def _mended(self, cells: dict[str, pa.Array], uneven: list[arrow_csv.InvalidRow]) -> Block:
        """Put back the rows of another width: short ones are padded, long ones marked broken."""
        if not uneven:
            return Block(cells)
        rows = [self._rows(row.text.encode())[0] + [""] * self._width for row in uneven]
        at = np.array([row.number - 1 for row in uneven])
        total = len(next(iter(cells.values()))) + len(at)
        source = np.zeros(total, np.int64)
        source[at] = 1
        source[source == 0] = np.arange(total - len(at))
        source[at] = np.arange(total - len(at), total)
        for name, column in cells.items():
            extra = pa.array([row[self._position[name]] for row in rows], column.type)
            cells[name] = pa.concat_arrays([column, extra]).take(source)
        return Block(cells, at[[any(layout.trimmed(row[self._width :])) for row in rows]])

    def _check_quotes(self, rows: int) -> None:
        """An unclosed quotation mark would silently swallow the rows after it."""
        with self._blob.open() as file:
            file.seek(self._start)
            lines, left = 0, self._end - self._start
            while left > 0 and (piece := file.read(min(PIECE, left))):
                lines += piece.count(b"\n") or piece.count(b"\r")
                left -= len(piece)
        if rows < lines:
            raise InputError(
                f"{quoted(self._blob.name)} has a quotation mark that is never closed, so rows run "
                "together. Remove it, or export the file again."
            )


def _scan(blob: Blob) -> tuple[int, str]:
    """The quotation marks, and some lines where one follows a backslash. Checks the lines too."""
    quotes = lines = blank = unbroken = 0
    escaped: list[bytes] = []
    many = blob.size > bounds.most_rows()
    for piece in blob.pieces():
        unbroken = 0 if b"\n" in piece or b"\r" in piece else unbroken + len(piece)
        if unbroken >= bounds.LINE_BYTES:
            raise bounds.too_long(quoted(blob.name))
        if many and (ends := piece.count(b"\n", 0, 4096)) * blob.size > 2048 * bounds.most_rows():
            lines += piece.count(b"\n")
            if ends > 2000:
                blank += len(piece)
        if b'"' in piece:
            quotes += piece.count(b'"')
            if not escaped and b'\\"' in piece:
                escaped = [line for line in piece.splitlines() if b'\\"' in line][:30]
    if 2 * blank > blob.size and lines > bounds.most_rows():
        raise InputError(
            f"{quoted(blob.name)} has {lines:,} lines, most of them blank, and the limit is "
            f"{bounds.most_rows():,}. Delete the blank lines."
        )
    bounds.check_shape(0, lines)
    return quotes, b"\n".join(escaped).decode(errors="replace")


def _head(blob: Blob, start: int) -> str:
    """Whole lines from the start of the file, enough to judge its layout."""
    size = 2**16
    while True:
        data = blob.read(start, size)
        if len(data) < size:
            return data.decode()
        if max(data.count(b"\n"), data.count(b"\r")) >= 30 or size >= bounds.LINE_BYTES:
            end = max(data.rfind(b"\n"), data.rfind(b"\r"))
            if end < 0:
                raise bounds.too_long(quoted(blob.name))
            return data[: end + 1].decode()
        size *= 2


def _aligned(header: tuple[str, ...] | None, body: list[list[str]]) -> list[str]:
    """The header, moved over by one where R left out the heading of its row names."""
    if header is None:
        return []
    width = dialect.usual_width(body)
    rows = [row for row in body if len(row) == width]
    if width <= len(header) or not any(any(row[len(header) :]) for row in rows):
        return list(header)
    if header[-1] == "distribution":  # Weka's one heading for a column of each class
        return list(header)
    if width == len(header) + 1 and len({row[0] for row in rows}) == len(rows):
        return ["", *header]
    raise InputError(
        f"The header names {len(header)} columns but the rows have {width} cells. If numbers have "
        "decimal commas, save the file with semicolons between cells; otherwise name every column."
    )
