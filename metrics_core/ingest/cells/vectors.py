"""Cells that hold one value for each class: [0.9, 0.1], or a list of labels and probabilities."""

import ast
import json
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metrics_core.errors import InputError
from metrics_core.ingest import limits
from metrics_core.ingest.cells.numbers import Style, parse_numbers
from metrics_core.ingest.cells.text import GAPS, MAYBE_GAPS, among, as_text, mask, quoted
from metrics_core.predictions import Floats

Vector = dict[int | str, Floats]  # position or label -> each row's value, NaN for a gap
_BRACKETED = r"^(?:\w*\()?[\[{].*[\]}]\)?$|^\(.*\d, .*\)$"


def is_vector(sample: pa.Array) -> bool:
    if pa.types.is_nested(sample.type):
        return True
    text = as_text(sample[:50])
    text = text.filter(~among(text, GAPS | MAYBE_GAPS))
    return len(text) > 0 and bool(mask(pc.match_substring_regex(text, "(?s)" + _BRACKETED)).all())


def parse_vector(cells: pa.Array, name: str) -> Vector:
    try:
        if not pa.types.is_nested(cells.type):
            text = as_text(cells)
            text = pc.if_else(among(text, GAPS | MAYBE_GAPS), None, text)
            if mask(pc.match_substring(text, "{")).any():
                return _labelled([cell and _literal(cell) for cell in text.to_pylist()])
            inner = pc.replace_substring_regex(text, r"[\w.]*\(|[\[\](),;]", " ")
            cells = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(inner))
        if pa.types.is_struct(cells.type) or pa.types.is_nested(cells.type.field(0).type):
            return _labelled(cells.to_pylist())
        return _positional(cells, name)
    except (ValueError, TypeError, SyntaxError, KeyError, RecursionError) as error:
        raise InputError(
            f"The cells of {quoted(name)} are not all lists with one number for each class. "
            "Save each class's probability in a column of its own, or choose another with --score."
        ) from error


def _positional(cells: pa.Array, name: str) -> Vector:
    lengths = pc.list_value_length(cells).fill_null(0).to_numpy()
    width, present = int(lengths.max()), lengths > 0
    flat = parse_numbers(cells.flatten(), name, Style(given="."))
    if len(flat.text_at) or (lengths[present] != width).any() or not 0 < width <= limits.CLASSES:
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
                if len(vector) == limits.CLASSES:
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
            label, value = sorted(entry, key=lambda k: k.lower().startswith(("prob", "sc", "conf")))
            pairs.append((str(entry[label]), entry[value]))
        elif isinstance(entry, tuple | list):
            label, value = entry
            pairs.append((str(label), value))
        else:
            pairs.append((position, entry))
    return pairs
