"""Any column as plain text, and the words that stand for a gap."""

import json
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

# Always read as a missing value, even in a column of labels.
GAPS = frozenset(
    {"", "?", "nan", "-nan", "null", "(null)", "<null>", "<na>", "nat", "\\n", "."}
    | {"#n/a", "#na", "#nv", "#n/d", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"}
    | {"#wert!", "#zahl!"}
)
# Gaps among numbers, but among words they may be meant.
MAYBE_GAPS = frozenset(["na", "n/a", "n.a.", "none", "nil", "missing", "-", "--", "–", "—"])
SPACE = " \0\t\r\n\u00a0\u202f\u200b\ufeff"


def is_number_type(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind))


def as_text(cells: pa.Array) -> pa.Array:
    """Trimmed strings, with "" for a missing cell."""
    if pa.types.is_dictionary(cells.type):
        return as_text(cells.dictionary).take(cells.indices).fill_null("")
    if pa.types.is_boolean(cells.type):
        cells = pc.if_else(cells, "True", "False")
    try:
        text = cells.cast(pa.large_string())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        values = [None if v is None else json.dumps(v, default=str) for v in cells.to_pylist()]
        text = pa.array(values, pa.large_string())
    return pc.utf8_trim(text.fill_null(""), SPACE)


def shortened(cells: pa.Array) -> pa.Array:
    """For a sample, in which one huge label could otherwise be copied into every row."""
    if not pa.types.is_dictionary(cells.type) or pa.types.is_primitive(cells.type.value_type):
        return cells
    text = as_text(cells.dictionary)
    is_list = pc.match_substring_regex(text, r"^\w*[\[{(]")
    long, short = (pc.utf8_slice_codeunits(text, 0, most) for most in (100_000, 1_000))
    return pc.if_else(is_list, long, short).take(cells.indices)


def mask(flags: pa.Array) -> NDArray[np.bool_]:
    return np.asarray(flags.fill_null(False).to_numpy(zero_copy_only=False), dtype=bool)


def among(text: pa.Array, words: frozenset[str]) -> NDArray[np.bool_]:
    return mask(pc.is_in(pc.utf8_lower(text), pa.array(sorted(words), text.type)))


def among_exactly(text: pa.Array, values: list[str]) -> NDArray[np.bool_]:
    return mask(pc.is_in(text, pa.array(values, text.type)))


def equal_to(cells: pa.Array, word: str) -> NDArray[np.bool_]:
    """Which cells hold just this text; "" finds the empty ones."""
    if is_number_type(cells.type) or pa.types.is_nested(cells.type):
        return np.zeros(len(cells), bool) if word else mask(cells.is_null(nan_is_null=True))
    if pa.types.is_dictionary(cells.type):
        hits = pa.array(equal_to(cells.dictionary, word))
        return mask(hits.take(cells.indices).fill_null(not word))
    return mask(pc.equal(as_text(cells), word))


def quoted(value: object) -> str:
    """A cell or a name inside a message, cut to a readable length."""
    text = " ".join(str(value)[:1000].split())
    return f"'{text}'" if len(text) <= 60 else f"'{text[:57]}...'"


def some(values: Sequence[str], limit: int = 8) -> str:
    more = f" and {len(values) - limit:,} more" if len(values) > limit else ""
    return ", ".join(quoted(value) for value in values[:limit]) + more
