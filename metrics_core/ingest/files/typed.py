"""Formats whose cells have types: Parquet, Arrow and DataFrames."""

import hashlib
import struct
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import IO, Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pandas.io.sas.sas_constants import sas_date_formats, sas_datetime_formats

from metrics_core.ingest import bounds
from metrics_core.ingest.cells.text import as_text, quoted, shortened
from metrics_core.ingest.files.blob import Blob
from metrics_core.ingest.files.encoding import not_a_table
from metrics_core.ingest.files.layout import column_names, spellings
from metrics_core.ingest.files.reader import (
    SAMPLE_ROWS,
    Block,
    Held,
    Progress,
    Reader,
    Use,
    spread,
    whole,
)

_SAMPLED_TOGETHER = 64


def _flat(table: pa.Table) -> pa.Table:
    """A record's fields become columns, but Spark's vector stays one."""
    columns, names = list[pa.Array](), list[str]()
    for name, column in zip(table.column_names, table.columns, strict=True):
        if isinstance(column.type, pa.BaseExtensionType):
            column = _without_extension(column)
        if pa.types.is_struct(column.type) and column.type.get_field_index("values") < 0:
            inner = _flat(pa.table([column], [name]).flatten())
            columns, names = [*columns, *inner.columns], [*names, *inner.column_names]
        else:
            columns.append(
                column if (kind := _plain(column.type)) == column.type else _cast(column, kind)
            )
            names.append(name)
    return pa.table(columns, names)


def _without_extension(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Arrow has no functions for pandas' periods and intervals, or for UUIDs."""
    if column.type.extension_name.startswith("pandas."):
        return pa.chunked_array([to_array(column.to_pandas())])
    if column.type.extension_name == "arrow.uuid":
        return pa.chunked_array([pa.array([v and str(v) for v in column.to_pylist()], pa.string())])
    return pa.chunked_array([chunk.storage for chunk in column.chunks], column.type.storage_type)


def _plain(kind: pa.DataType) -> pa.DataType:
    """Few of pyarrow's functions take the views of text that polars gives."""
    if pa.types.is_string_view(kind) or pa.types.is_null(kind):
        return pa.large_string()
    if pa.types.is_dictionary(kind):
        return pa.dictionary(kind.index_type, _plain(kind.value_type))
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_plain(field.type)) for field in kind])
    if pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind):
        return pa.large_list(_plain(kind.value_type))
    return kind


def _cast(column: pa.ChunkedArray, kind: pa.DataType) -> pa.Array:
    try:
        return column.cast(kind)
    except pa.ArrowNotImplementedError:  # in older releases of pyarrow
        return pa.array(column.to_pylist(), kind)


def _unpacked_bytes(column: pa.Array) -> int:
    """A label is stored once, however many rows have it."""
    if not pa.types.is_dictionary(column.type) or pa.types.is_primitive(column.type.value_type):
        return int(column.get_total_buffer_size())
    return int(pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0)


class Parquet(Reader):
    def __init__(self, blob: Blob) -> None:
        self._blob = blob
        with blob.arrow() as source:
            file = pq.ParquetFile(source)
            self._metadata, schema = file.metadata, file.schema_arrow
        bounds.check_shape(len(schema), self._metadata.num_rows)
        flat = [(f.name, _flat(pa.schema([f]).empty_table()).column_names) for f in schema]
        names, notes = column_names(header := [name for _, leaves in flat for name in leaves])
        self.spellings = spellings(names, header)
        self._field = dict(zip(names, (f for f, leaves in flat for _ in leaves), strict=True))
        self._text = [f.name for f in schema if f.type in (pa.string(), pa.large_string())]
        self._samples: dict[str, pa.Array] = {}
        self.columns, self.notes = tuple(names), tuple(notes)

    @contextmanager
    def _file(self) -> Iterator[pq.ParquetFile]:
        with self._blob.arrow() as source:
            lean = {"pre_buffer": False, "buffer_size": 2**16, "read_dictionary": self._text}
            yield pq.ParquetFile(source, metadata=self._metadata, **lean)

    def _named(self, table: pa.Table, field: str) -> dict[str, pa.Array]:
        columns = _flat(table.select(table.schema.get_all_field_indices(field))).columns
        names = (name for name, own in self._field.items() if own == field)
        return dict(zip(names, map(whole, columns), strict=True))

    def sample(self, name: str) -> pa.Array:
        if name not in self._samples:
            # Opening a wide file is slow, so neighbours are sampled together.
            start = self.columns.index(name) // _SAMPLED_TOGETHER * _SAMPLED_TOGETHER
            fields = list(
                dict.fromkeys(
                    map(self._field.__getitem__, self.columns[start : start + _SAMPLED_TOGETHER])
                )
            )
            with self._file() as file:
                self._check_pages(fields, 5 * SAMPLE_ROWS / max(self._metadata.num_rows, 1))
                table = _some_rows(file, fields)
            table = table.take(spread(len(table)))
            for field in fields:
                self._samples |= {n: shortened(c) for n, c in self._named(table, field).items()}
        return self._samples[name]

    def _check_pages(self, fields: list[str], share: float) -> None:
        groups = [self._metadata.row_group(g) for g in range(self._metadata.num_row_groups)]
        if sum(group.total_byte_size for group in groups) > 2**28:
            parts = (g.column(c) for g in groups for c in range(g.num_columns))
            size = sum(p.total_uncompressed_size for p in parts if p.path_in_schema in fields)
            bounds.check_size(size * min(share, 1), quoted(self._blob.name), held=True)

    def read(self, uses: Mapping[str, Use], progress: Progress) -> Block:
        cells = {}
        with self._file() as file:
            for index, name in enumerate(uses):
                progress(index / len(uses), "Reading the columns")
                self._check_pages([field := self._field[name]], 1)
                pieces, size = [], 0
                for batch in file.iter_batches(2**18, columns=[field]):
                    piece = self._named(pa.Table.from_batches([batch]), field)[name]
                    size += _unpacked_bytes(piece)
                    bounds.check_size(size, f"the column {quoted(name)}", held=True)
                    pieces.append(piece)
                if uses[name] not in ("label", "date") and field in self._text:
                    pieces = [
                        piece.dictionary.cast(pa.large_string()).take(piece.indices)
                        for piece in pieces
                    ]
                cells[name] = whole(pa.chunked_array(pieces)) if pieces else self.sample(name)
        return Block(cells)


def _some_rows(file: pq.ParquetFile, fields: list[str]) -> pa.Table:
    """A small file whole; of a large one, the starts of its first, middle and last row groups."""
    if file.metadata.num_rows <= 5 * SAMPLE_ROWS:
        return file.read(fields)
    groups = [g for g in range(file.num_row_groups) if file.metadata.row_group(g).num_rows]
    chosen = sorted({groups[0], groups[len(groups) // 2], groups[-1]})
    return pa.Table.from_batches(next(file.iter_batches(SAMPLE_ROWS, [g], fields)) for g in chosen)


def from_arrow(table: pa.Table) -> Held:
    table = _flat(table)
    names, notes = column_names(table.column_names)
    reader = Held(dict(zip(names, map(whole, table.columns), strict=True)))
    reader.notes, reader.spellings = tuple(notes), spellings(names, table.column_names)
    return reader


def to_array(values: Any) -> pa.Array:
    kind = getattr(values, "dtype", None)
    kind = kind.categories.dtype if isinstance(kind, pd.CategoricalDtype) else kind
    if isinstance(kind, pd.PeriodDtype):
        values = values.astype(kind).dt.start_time
    elif isinstance(kind, pd.IntervalDtype):  # as `pd.cut` gives
        values = values.astype(str).where(values.notna())
    try:
        return whole(pa.array(values, from_pandas=True))
    except (pa.ArrowException, OverflowError, TypeError):  # mixed types
        gaps = pd.Series(list(values), dtype=object).isna()
        return pa.array([None if gap else str(v) for v, gap in zip(values, gaps, strict=True)])


def gathered(batches: Iterable[pa.RecordBatch], schema: pa.Schema, name: str) -> pa.Table:
    held, rows, size = [], 0, 0
    for batch in batches:
        rows, size = rows + len(batch), size + batch.get_total_buffer_size()
        bounds.check_shape(len(schema), rows, "rows or more")
        bounds.check_size(size, quoted(name), held=True)
        held.append(batch)
    return pa.Table.from_batches(held, schema)


def read_arrow(blob: Blob) -> Reader:
    from pyarrow.dataset import IpcFileFormat

    with blob.arrow() as source:
        if blob.read(0, 6) == b"ARROW1":
            bounds.check_shape(0, IpcFileFormat().make_fragment(source).count_rows())
            file = pa.ipc.open_file(source)
            batches = map(file.get_batch, range(file.num_record_batches))
        else:
            file = batches = pa.ipc.open_stream(source)
        table = gathered(batches, file.schema, blob.name)
    for name, column in zip(table.column_names, _flat(table).columns, strict=False):
        size = sum(map(_unpacked_bytes, column.chunks))
        bounds.check_size(size, f"the column {quoted(name)}", held=True)
    return from_arrow(table)


def read_stream(source: Any) -> tuple[Reader, str]:
    """Anything with the Arrow stream interface, such as a polars frame."""
    try:
        stream = pa.RecordBatchReader.from_stream(source)
    except pa.ArrowInvalid:  # a single column has the interface too
        raise not_a_table(type(source).__name__) from None
    table = _flat(gathered(stream, stream.schema, "the table"))
    return read_frame(table.to_pandas(types_mapper=pd.ArrowDtype))


def read_statistics(blob: Blob, form: str) -> Reader:
    """A file of SAS or Stata."""
    with blob.open() as file:
        try:
            if form == "stata":
                frame = _stata(file)
            elif form == "xport":
                frame = _transport(file)
            else:
                frame = pd.read_sas(file, format=form, encoding="infer")
        except (struct.error, LookupError, AttributeError, TypeError) as error:
            raise ValueError(form) from error
    return read_frame(frame)[0]


def _stata(file: IO[bytes]) -> pd.DataFrame:
    with pd.read_stata(file, iterator=True) as reader:
        # pandas refuses two codes with one label. Padding tells them apart, and is trimmed later.
        for labels in reader.value_labels().values():
            uses: Counter[str] = Counter()
            for code, label in labels.items():
                labels[code] = label + " " * uses[label]
                uses[label] += 1
        return reader.read()


def _transport(file: IO[bytes]) -> pd.DataFrame:
    with pd.read_sas(file, format="xport", encoding="latin-1", iterator=True) as reader:
        frame = reader.read().replace(16.0**-65, 0.0)  # pandas reads zero as the least number
    for name, field in zip(frame.columns, reader.fields, strict=True):
        shown_as = field["nform"].decode("latin-1").upper()
        if shown_as in (*sas_date_formats, *sas_datetime_formats):  # left as time since 1960
            unit = "s" if shown_as in sas_datetime_formats else "D"
            frame[name] = pd.to_datetime(
                frame[name], unit=unit, origin="1960-01-01", errors="coerce"
            )
    return frame


def read_frame(frame: pd.DataFrame) -> tuple[Reader, str]:
    """A copy of the frame, which its owner may go on to change, and a hash of its content."""
    bounds.check_shape(frame.shape[1])
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(named) if named else frame
    digest, columns = hashlib.sha256(), []
    for heading, series in frame.items():
        name = " ".join(map(str, heading)) if isinstance(heading, tuple) else str(heading)
        column = pa.concat_arrays([to_array(series)])  # a copy, even of Arrow's memory
        nested = series.dtype == object or pa.types.is_nested(column.type)
        hashable = as_text(column).to_pandas() if nested else series
        digest.update(name.encode(errors="replace") + b"\0")
        digest.update(pd.util.hash_pandas_object(hashable, index=False).to_numpy().tobytes())
        columns.append((name, column))
    return from_arrow(
        pa.table([c for _, c in columns], [name for name, _ in columns])
    ), digest.hexdigest()


def from_values(columns: Mapping[str, list[Any]]) -> Reader:
    return from_arrow(pa.table(list(map(to_array, columns.values())), list(map(str, columns))))
