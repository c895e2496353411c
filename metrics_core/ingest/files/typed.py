"""Formats whose cells have types: Parquet, Arrow and DataFrames."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from metrics_core.ingest import limits
from metrics_core.ingest.cells.text import as_text
from metrics_core.ingest.files.blob import Blob
from metrics_core.ingest.files.layout import column_names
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


def _leaves(field: pa.Field, path: tuple[int, ...] = ()) -> Iterator[tuple[str, tuple[int, ...]]]:
    """A record's fields become columns, but Spark's vector stays one."""
    if not pa.types.is_struct(field.type) or field.type.get_field_index("values") >= 0:
        yield field.name, path
        return
    for index, child in enumerate(field.type):
        for name, below in _leaves(child, (*path, index)):
            yield f"{field.name}.{name}", below


def _leaf(column: pa.Array, path: tuple[int, ...]) -> pa.Array:
    for index in path:
        column = column.flatten()[index]
    if pa.types.is_struct(column.type):
        return column.flatten()[column.type.get_field_index("values")]
    return as_text(column) if pa.types.is_null(column.type) else column


class Parquet(Reader):
    def __init__(self, blob: Blob) -> None:
        self._blob = blob
        with blob.arrow() as source:
            file = pq.ParquetFile(source)
            self._metadata = file.metadata
            fields = list(file.schema_arrow)
        limits.check_shape(len(fields), self._metadata.num_rows)
        seen: Counter[str] = Counter()
        leaves = []
        for field in fields:
            leaves += [
                (name, (field.name, seen[field.name], path)) for name, path in _leaves(field)
            ]
            seen[field.name] += 1
        self._samples: dict[str, pa.Array] = {}
        names, notes = column_names([name for name, _ in leaves])
        self._places = dict(zip(names, (place for _, place in leaves), strict=True))
        self.columns, self.notes = tuple(names), tuple(notes)

    @contextmanager
    def _file(self) -> Iterator[pq.ParquetFile]:
        with self._blob.arrow() as source:
            yield pq.ParquetFile(
                source, metadata=self._metadata, pre_buffer=False, buffer_size=2**16
            )

    def _pick(self, table: pa.Table, name: str) -> pa.Array:
        field, repeat, path = self._places[name]
        return _leaf(whole(table.column(table.schema.get_all_field_indices(field)[repeat])), path)

    def sample(self, name: str) -> pa.Array:
        if name not in self._samples:
            # Opening a wide file is slow, so neighbours are sampled together.
            start = self.columns.index(name) // _SAMPLED_TOGETHER * _SAMPLED_TOGETHER
            names = self.columns[start : start + _SAMPLED_TOGETHER]
            fields = list(dict.fromkeys(self._places[other][0] for other in names))
            with self._file() as file:
                table = _some_rows(file, fields)
            table = table.take(spread(len(table)))
            self._samples |= {other: self._pick(table, other) for other in names}
        return self._samples[name]

    def read(self, uses: Mapping[str, Use], progress: Progress) -> Block:
        cells = {}
        with self._file() as file:
            for index, name in enumerate(uses):
                progress(index / len(uses), "Reading the columns")
                batches, size = [], 0
                fields = [self._places[name][0]]
                for batch in file.iter_batches(2**18, columns=fields):
                    limits.check_size(size := size + batch.nbytes, self._blob.name)
                    batches.append(batch)
                table = pa.Table.from_batches(batches) if batches else file.read(fields)
                cells[name] = self._pick(table, name)
        return Block(cells)


def _some_rows(file: pq.ParquetFile, fields: list[str]) -> pa.Table:
    """A small file whole; of a large one, the starts of its first, middle and last row groups."""
    if file.metadata.num_rows <= 5 * SAMPLE_ROWS:
        return file.read(fields)
    groups = [g for g in range(file.num_row_groups) if file.metadata.row_group(g).num_rows]
    chosen = sorted({groups[0], groups[len(groups) // 2], groups[-1]})
    return pa.Table.from_batches(next(file.iter_batches(SAMPLE_ROWS, [g], fields)) for g in chosen)


def _held(columns: Iterable[tuple[str, pa.Array]]) -> Held:
    leaves = [
        (name, _leaf(column, path))
        for heading, column in columns
        for name, path in _leaves(pa.field(heading, column.type))
    ]
    names, notes = column_names([name for name, _ in leaves])
    reader = Held(dict(zip(names, (column for _, column in leaves), strict=True)))
    reader.notes = tuple(notes)
    return reader


def from_arrow(table: pa.Table) -> Held:
    return _held(zip(table.column_names, map(whole, table.columns), strict=True))


def _array(values: Any) -> pa.Array:
    try:
        return whole(pa.array(values, from_pandas=True))
    except (pa.ArrowException, OverflowError, TypeError):  # mixed types
        gaps = pd.Series(list(values), dtype=object).isna()
        return pa.array([None if gap else str(v) for v, gap in zip(values, gaps, strict=True)])


def read_feather(blob: Blob) -> Reader:
    with blob.arrow() as source:
        return from_arrow(pa.ipc.open_file(source).read_all())


def read_frame(frame: pd.DataFrame) -> tuple[Reader, str]:
    """A copy of the frame, which its owner may go on to change, and a hash of its content."""
    limits.check_shape(frame.shape[1])
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(named) if named else frame
    digest, columns = hashlib.sha256(), []
    for heading, series in frame.items():
        name = " ".join(map(str, heading)) if isinstance(heading, tuple) else str(heading)
        column = _array(series.copy())
        hashable = as_text(column).to_pandas() if series.dtype == object else series
        digest.update(name.encode(errors="replace") + b"\0")
        digest.update(pd.util.hash_pandas_object(hashable, index=False).to_numpy().tobytes())
        columns.append((name, column))
    return _held(columns), digest.hexdigest()


def from_values(columns: Mapping[str, list[Any]]) -> Reader:
    return _held((str(name), _array(values)) for name, values in columns.items())
