"""Parquet files, of which only the columns in use are read."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.parquet as pq

from metrics_core.ingest import bounds
from metrics_core.ingest.cells.text import quoted, shortened
from metrics_core.ingest.files.blob import Blob
from metrics_core.ingest.files.layout import column_names, spellings
from metrics_core.ingest.files.reader import (
    SAMPLE_ROWS,
    Block,
    Progress,
    Reader,
    Use,
    spread,
    whole,
)
from metrics_core.ingest.files.typed import flattened, unpacked_bytes

_SAMPLED_TOGETHER = 64


class Parquet(Reader):
    def __init__(self, blob: Blob) -> None:
        self._blob = blob
        with blob.arrow() as source:
            file = pq.ParquetFile(source)
            self._metadata, schema = file.metadata, file.schema_arrow
        bounds.check_shape(len(schema), self._metadata.num_rows)
        flat = [(f.name, flattened(pa.schema([f]).empty_table()).column_names) for f in schema]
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
        columns = flattened(table.select(table.schema.get_all_field_indices(field))).columns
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
                    size += unpacked_bytes(piece)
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
