"""JSON documents and JSON Lines, whose size in memory is checked before they are held."""

import json
from typing import Any

import pyarrow as pa

from metrics_core.errors import InputError
from metrics_core.ingest import bounds
from metrics_core.ingest.cells.text import quoted
from metrics_core.ingest.files.blob import PIECE, Blob, runs_of
from metrics_core.ingest.files.encoding import not_a_table
from metrics_core.ingest.files.layout import column_names
from metrics_core.ingest.files.reader import Reader
from metrics_core.ingest.files.typed import from_arrow, from_values


def read_json(blob: Blob) -> Reader:
    lines = [line.strip() for line in blob.read(0, PIECE).splitlines() if line.strip()]
    several = len(lines) > 1 and lines[0].endswith((b"}", b"]")) and lines[1][:1] in b"{["
    closing = b"]" if b"".join(lines[:2]).lstrip(b"\xef\xbb\xbf ").startswith(b"[") else b"}"
    if not blob.read(max(blob.size - PIECE, 0), PIECE).rstrip().endswith(closing):
        raise _invalid(blob, 1 + sum(piece.count(b"\n") for piece in blob.pieces()))
    try:
        table = _read_lines(blob) if several else None
        reader = _read_whole(blob, several) if table is None else from_arrow(table)
    except RecursionError:
        raise InputError(
            f"{quoted(blob.name)} is nested more than {bounds.JSON_DEPTH} levels deep, which is "
            "the limit. Save it with one flat record for each case."
        ) from None
    reader.first_row = 1
    return reader


def _invalid(blob: Blob, line: int) -> InputError:
    return InputError(
        f"{quoted(blob.name)} is not valid JSON: see line {line:,}. It may be cut short; export "
        "it again."
    )


def _parsed(blob: Blob, text: bytes, line: int = 1) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise _invalid(blob, line + error.lineno - 1) from None


def _records(blob: Blob, run: bytes, before: int) -> list[Any]:
    lines = enumerate(run.splitlines(), before + 1)
    return [_parsed(blob, line, number) for number, line in lines if line.strip()]


def _read_lines(blob: Blob) -> pa.Table | None:
    """None where a column mixes types. pyarrow is shown no field that has not been counted."""
    import pyarrow.json as arrow_json

    def read(run: bytes, schema: pa.Schema, others: str) -> pa.Table:
        options = arrow_json.ParseOptions(schema, unexpected_field_behavior=others)
        return arrow_json.read_json(pa.BufferReader(run), parse_options=options)

    schema, tables, lines = pa.schema([]), [], 0
    fields: set[tuple[str, ...]] = set()
    with blob.open() as file:
        for run in runs_of(file, b"\n", grow_to=4 * PIECE):
            if len(run) > bounds.LINE_BYTES and not run.endswith(b"\n"):
                return None
            before, lines = lines, lines + run.count(b"\n")
            _check_cells(len(fields), lines, blob.size)
            try:
                tables.append(read(run, schema, "error"))
            except pa.ArrowInvalid:
                for record in _records(blob, run, before):
                    _add_fields(record, (), fields)
                _check_cells(len(fields), lines, blob.size)
                try:
                    found = read(run, pa.schema([]), "infer")
                    dates = [f.name for f in found.schema if pa.types.is_timestamp(f.type)]
                    if dates:  # as text, since a later row may hold anything
                        found = read(
                            run, pa.schema(dict.fromkeys(dates, pa.string())), "infer"
                        ).select(found.column_names)
                    schema = pa.unify_schemas([schema, found.schema], promote_options="permissive")
                except (pa.ArrowInvalid, pa.ArrowTypeError):
                    return None
                tables.append(found)
    try:
        return pa.concat_tables(tables, promote_options="permissive")
    except pa.ArrowInvalid:  # whole numbers too large to share a column with fractions
        return None


def _add_fields(value: Any, path: tuple[str, ...], fields: set[tuple[str, ...]]) -> None:
    if len(path) > bounds.JSON_DEPTH:  # pyarrow would overflow its stack
        raise RecursionError
    if isinstance(value, dict):
        for name, inner in value.items():
            fields.add(below := (*path, name))
            if isinstance(inner, dict | list):
                _add_fields(inner, below, fields)
    elif isinstance(value, list):
        for inner in value:
            if isinstance(inner, dict | list):
                _add_fields(inner, (*path, ""), fields)


def _check_cells(columns: int, rows: int, size: int = 0) -> None:
    """A field that one record has becomes a cell in every row."""
    bounds.check_shape(columns, rows)
    if columns * rows > max(bounds.HELD_CELLS, size // 4):
        raise InputError(
            f"With {columns:,} different fields, the records make a table of more than "
            f"{bounds.HELD_CELLS:,} cells, most of them empty. Keep only the fields you need."
        )


def _read_whole(blob: Blob, several: bool) -> Reader:
    def values(piece: bytes) -> int:
        return piece.count(b",") + piece.count(b"{") + piece.count(b"[")

    if blob.size > bounds.JSON_BYTES or sum(map(values, blob.pieces())) > bounds.JSON_VALUES:
        raise InputError(
            f"{quoted(blob.name)} is over {bounds.JSON_BYTES // 2**20} MB or "
            f"{bounds.JSON_VALUES:,} values, the limit for JSON that has to be read whole. Save it "
            "as Parquet or CSV."
        )
    text = blob.read(0, blob.size)
    document = _records(blob, text, 0) if several else _parsed(blob, text)
    del text
    columns = _json_columns(document)
    if not columns:
        _add_fields(document, (), set())
        raise not_a_table(blob.name)
    fields: set[tuple[str, ...]] = set()
    for name, cells in columns.items():
        if {dict, list} & set(map(type, cells)):
            _add_fields(cells, (name,), fields)
            _check_cells(len(fields), len(cells))
    return from_values(columns)


def _json_columns(document: Any) -> dict[str, list[Any]]:
    """Columns from records, from columns, or from any of pandas' other orientations."""
    if isinstance(document, list) and document:
        if all(isinstance(row, dict) for row in document):
            names = dict.fromkeys(name for row in document for name in row)
            _check_cells(len(names), len(document))
            return {name: [row.get(name) for row in document] for name in names}
        if all(isinstance(row, list) and len(row) == len(document[0]) for row in document):
            headed = all(isinstance(cell, str) for cell in document[0])
            header = column_names(document[0] if headed else [""] * len(document[0]))[0]
            rows = document[1:] if headed else document
            return {name: [row[i] for row in rows] for i, name in enumerate(header)}
        if not any(isinstance(row, list | dict) for row in document):
            return {"column 1": document}
    if not isinstance(document, dict) or not document:
        return {}
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return _json_columns([[str(name) for name in document["columns"]], *document["data"]])
    if all(isinstance(value, dict) for value in document.values()) and len(document) > 1:
        inner = dict.fromkeys(key for value in document.values() for key in value)
        if len(document) > len(inner) and not all(key.isdigit() for key in inner):
            return _json_columns(list(document.values()))
        _check_cells(len(document), len(inner))
        return {name: [value.get(key) for key in inner] for name, value in document.items()}
    lists = {name: value for name, value in document.items() if isinstance(value, list)}
    longest = max(map(len, lists.values()), default=0)
    lists = {name: value for name, value in lists.items() if len(value) == longest}
    if len(lists) > 1:
        return lists
    return _json_columns(next(iter((lists or document).values())))
