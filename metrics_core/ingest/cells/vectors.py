"""Cells that hold one value for each class: [0.9, 0.1], or a list of labels and probabilities."""

import ast
import json
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metrics_core.errors import InputError
from metrics_core.ingest import bounds
from metrics_core.ingest.cells.numbers import Style, parse_numbers
from metrics_core.ingest.cells.text import GAPS, MAYBE_GAPS, among, as_text, mask, quoted
from metrics_core.notes import Remedy
from metrics_core.predictions import Floats

Vector = dict[int | str, Floats]  # position or label -> each row's value, NaN for a gap
_UNREADABLE = (ValueError, TypeError, SyntaxError, KeyError, RecursionError)
_BRACKETED = r"^(?:\w*\()?[\[{].*[\]}]\)?$|^\(.*\d, .*\)$"
_WEKA = r"^(?:\*[\d.]+,[\d.,]+|[\d.,]+,\*[\d.,]+)$"


def is_vector(sample: pa.Array) -> bool:
    if pa.types.is_nested(sample.type):
        return True
    text = as_text(sample[:50])
    text = text.filter(~among(text, GAPS | MAYBE_GAPS))
    return len(text) > 0 and bool(
        mask(pc.match_substring_regex(text, f"(?s){_BRACKETED}|{_WEKA}")).all()
    )


def label_lists(cells: pa.Array, width: int) -> list[tuple[str, ...]]:
    """The different lists of classes in a column, if each cell is one and of this length."""
    distinct = as_text(cells).unique()
    try:
        lists = [_literal(cell) for cell in distinct[:5000].to_pylist() if cell]
    except _UNREADABLE:
        return []
    whole = all(isinstance(each, list) and len(each) == width for each in lists)
    return [tuple(map(str, each)) for each in lists if whole]


def parse_vector(cells: pa.Array, name: str, labels: pa.Array | None = None) -> Vector:
    """`labels` holds each row's list of classes, where their order changes from row to row."""
    try:
        if labels is not None:
            rows = np.column_stack(list(parse_vector(cells, name).values()))
            lists = (_literal(cell or "[]") for cell in as_text(labels).to_pylist())
            return _labelled(
                [list(zip(*row, strict=False)) for row in zip(lists, rows, strict=True)]
            )
        if not pa.types.is_nested(cells.type):
            text = as_text(cells)
            text = pc.if_else(among(text, GAPS | MAYBE_GAPS), None, text)
            if mask(pc.match_substring(text, "{")).any():
                return _labelled([cell and _literal(cell) for cell in text.to_pylist()])
            inner = pc.replace_substring_regex(text, r"[\w.]*\(|[\[\](),;*]", " ")
            cells = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(inner))
        if pa.types.is_struct(cells.type):  # Spark's vector
            cells = cells.flatten()[cells.type.get_field_index("values")]
        if pa.types.is_nested(cells.type.field(0).type):
            return _labelled(cells.to_pylist())
        return _positional(cells, name)
    except _UNREADABLE as error:
        raise InputError(
            f"The cells of {quoted(name)} are not all lists with one number for each class. "
            "Save each class's probability in a column of its own.",
            Remedy("Or choose another", "score"),
        ) from error


def _positional(cells: pa.Array, name: str) -> Vector:
    lengths = pc.list_value_length(cells).fill_null(0).to_numpy()
    width, present = int(lengths.max()), lengths > 0
    flat = parse_numbers(cells.flatten(), name, Style(given="."))
    if len(flat.text_at) or (lengths[present] != width).any() or not 0 < width <= bounds.CLASSES:
        raise ValueError(name)
    matrix = np.full((width, len(cells)), np.nan)
    matrix[:, present] = flat.values.reshape(-1, width).T
    return dict(enumerate(matrix))


def _literal(cell: str) -> Any:
    try:
        return json.loads(cell)
    except ValueError:
        return ast.literal_eval(cell[:100_000])


def _labelled(cells: list[Any]) -> Vector:
    vector: Vector = {}
    for row, cell in enumerate(cells):
        for label, value in _pairs(cell):
            if label not in vector:
                if len(vector) == bounds.CLASSES:
                    raise ValueError(label)
                vector[label] = np.full(len(cells), np.nan)
            vector[label][row] = np.nan if value is None else float(value)
    if not vector:
        raise ValueError("no entries")
    return vector


def _pairs(cell: Any) -> list[tuple[int | str, Any]]:
    if isinstance(cell, dict):
        inner = cell.get("values", next(iter(cell.values())) if len(cell) == 1 else None)
        if not isinstance(inner, list):
            return [(str(label), value) for label, value in cell.items()]
        cell = inner
    pairs: list[tuple[int | str, Any]] = []
    for position, entry in enumerate(cell or ()):
        if isinstance(entry, dict):
            label, value = _fields(entry)
            pairs.append((str(entry[label]), entry[value]))
        elif isinstance(entry, tuple | list):
            label, value = entry
            pairs.append((str(label), value))
        else:
            pairs.append((position, entry))
    return pairs


def _fields(entry: dict[str, Any]) -> tuple[str, str]:
    label, value = sorted(entry, key=lambda k: k.lower().startswith(("prob", "sc", "conf")))
    return label, value


def form_of(sample: pa.Array) -> tuple[str, tuple[str, ...]]:
    """An origin's `cell` and `entry`: what holds the list, and the fields of its records."""
    if pa.types.is_nested(sample.type):
        cell, values = "array", sample[:200].drop_null().to_pylist()
    else:
        text = as_text(sample[:200])
        try:
            cell = "json"
            values = list(map(json.loads, text.filter(~among(text, GAPS | MAYBE_GAPS)).to_pylist()))
        except ValueError:
            return "other", ()
    first: Any = next((value for value in values if value), [])
    entries = list(first.values()) if isinstance(first, dict) else first
    if any(isinstance(entry, list | tuple) for entry in entries):
        return "other", ()
    return cell, _fields(entries[0]) if entries and isinstance(entries[0], dict) else ()
