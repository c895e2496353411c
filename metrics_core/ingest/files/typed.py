"""Formats whose cells have types: Arrow, DataFrames, SAS and Stata."""

import hashlib
import struct
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import IO, Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.io.sas.sas_constants import sas_date_formats, sas_datetime_formats

from metrics_core.ingest import bounds
from metrics_core.ingest.cells.text import as_text, quoted
from metrics_core.ingest.files.blob import Blob
from metrics_core.ingest.files.encoding import not_a_table
from metrics_core.ingest.files.layout import column_names, spellings
from metrics_core.ingest.files.reader import (
    Held,
    Reader,
    whole,
)


def flattened(table: pa.Table) -> pa.Table:
    """A record's fields become columns, but Spark's vector stays one."""
    columns, names = list[pa.Array](), list[str]()
    for name, column in zip(table.column_names, table.columns, strict=True):
        if isinstance(column.type, pa.BaseExtensionType):
            column = _without_extension(column)
        if pa.types.is_struct(column.type) and column.type.get_field_index("values") < 0:
            inner = flattened(pa.table([column], [name]).flatten())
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


def unpacked_bytes(column: pa.Array) -> int:
    """The size of a column once any dictionary encoding is undone."""
    if not pa.types.is_dictionary(column.type) or pa.types.is_primitive(column.type.value_type):
        return int(column.get_total_buffer_size())
    return int(pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0)


def from_arrow(table: pa.Table) -> Held:
    table = flattened(table)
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
    for name, column in zip(table.column_names, flattened(table).columns, strict=False):
        size = sum(map(unpacked_bytes, column.chunks))
        bounds.check_size(size, f"the column {quoted(name)}", held=True)
    return from_arrow(table)


def read_stream(source: Any) -> tuple[Reader, str]:
    """Anything with the Arrow stream interface, such as a polars frame."""
    try:
        stream = pa.RecordBatchReader.from_stream(source)
    except pa.ArrowInvalid:  # a single column has the interface too
        raise not_a_table(type(source).__name__) from None
    table = flattened(gathered(stream, stream.schema, "the table"))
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
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    named = [name for name in levels if levels.count(name) == 1]  # pandas refuses a repeated name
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
    # An unnamed index of dates says when each case arose. It stays out of the hash, by which
    # stored records know their frames.
    is_dated = isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex)
    if is_dated and all(name.strip().casefold() != "date" for name, _ in columns):
        columns.append(("date", pa.concat_arrays([to_array(frame.index.to_series())])))
    return from_arrow(
        pa.table([c for _, c in columns], [name for name, _ in columns])
    ), digest.hexdigest()


def from_values(columns: Mapping[str, list[Any]]) -> Reader:
    return from_arrow(pa.table(list(map(to_array, columns.values())), list(map(str, columns))))
