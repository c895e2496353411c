"""Columns that the calculations carry along (ids, segments, dates), and the rows left out."""

from collections.abc import Callable
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from metrics_core.errors import InputError
from metrics_core.ingest import conventions, limits, roles
from metrics_core.ingest.cells.dates import parse_dates
from metrics_core.ingest.cells.labels import parse_labels
from metrics_core.ingest.cells.text import GAPS, among, as_text, is_number_type, quoted
from metrics_core.ingest.files.reader import Use, no_progress
from metrics_core.ingest.frame import Frame, numbers_in
from metrics_core.ingest.options import Options
from metrics_core.ingest.table import Table, find_column
from metrics_core.predictions import Predictions

Kind = Literal["auto", "text", "date"]


def use_for(table: Table, name: str, kind: Kind) -> Use:
    profile = table.profile(name)
    return "label" if kind == "auto" and profile.is_classes and profile.distinct < 500 else "text"


def as_series(
    table: Table,
    name: str,
    cells: pa.Array,
    kind: Kind,
    options: Options,
    note: Callable[[str], None] = lambda text: None,
) -> pd.Series:
    """Dates as datetime64; with `auto`, numbers as numbers and words as a category."""
    if kind == "date":
        dates, order = parse_dates(cells, name, options.date_order)
        if order:
            note(f"Dates in {quoted(name)} were read with the {order.replace('-', ' ')}.")
        if undated := int(dates.isna().sum()):
            note(f"{quoted(name)} is empty in {undated:,} of the rows; they belong to no period.")
        return dates.rename(name)
    if kind == "text":
        return as_text(cells).to_pandas().rename(name)
    if is_number_type(cells.type):
        return _numbers(numbers_in(table, name, cells, options).values, name)
    if not pa.types.is_dictionary(cells.type):
        cells = as_text(cells).dictionary_encode()
    written = as_text(cells.dictionary)
    present = np.zeros(len(written) + 1, bool)
    indices = cells.indices.cast(pa.int32()).fill_null(len(written)).to_numpy()
    present[indices] = True
    written = pc.if_else(present[:-1] & ~among(written, GAPS), written, None)
    is_code = pc.any(pc.match_substring_regex(written, r"^0\d")).as_py()  # a postcode, say
    if not is_code and table.profile(name).is_numeric:
        numbers = numbers_in(table, name, written, options)
        if not len(numbers.text_at):
            return _numbers(np.append(numbers.values, np.nan)[indices], name)
    if len(written) <= limits.CLASSES:  # "Low" and "low " are one group
        labels = parse_labels(pa.DictionaryArray.from_arrays(cells.indices, written))
        return pd.Series(pd.Categorical.from_codes(labels.codes, labels.names), name=name)
    codes, categories = pd.factorize(written.to_pandas(), sort=True)
    return pd.Series(
        pd.Categorical.from_codes(np.append(codes, -1)[indices], categories), name=name
    )


def _numbers(values: np.ndarray, name: str) -> pd.Series:
    whole = bool((np.abs(values) < 2**53).all() and (values % 1 == 0).all())
    return pd.Series(values.astype(np.int64) if whole else values, name=name)


def read_column(
    table: Table,
    predictions: Predictions,
    name: str,
    kind: Kind = "auto",
    *,
    date_order: str | None = None,
) -> pd.Series:
    """Any column of the table that the predictions were loaded from, for the rows in use."""
    _check_same(table, predictions)
    if name in predictions.kept and name not in table.columns:
        return predictions.kept[name]
    name = find_column(name, table.columns)
    known = predictions.options
    options = Options.of(
        {"decimal": known.get("decimal"), "date_order": date_order or known.get("date_order")}
    )
    cells = table.read({name: use_for(table, name, kind)}).cells[name]
    if len(cells) != predictions.rows:
        cells = cells.take(predictions.numbers_of(np.arange(predictions.rows)) - table.first_row)
    return as_series(table, name, cells, kind, options)


def could_be_rival(table: Table, predictions: Predictions, name: str) -> bool:
    """Whether a column's name or values are like those of another model's predictions."""
    main, column = predictions.model, table.profile(name)
    frame = Frame(table, Options(), no_progress)
    named = conventions.rank(name, "predicted" if main.kind == "class" else "score") is not None
    actual = predictions.columns.get("actual")
    if main.kind == "class":
        beside = [other for other in (actual, main.name) if other in table.columns]
        alike = any(roles.comparable(frame, name, other) for other in beside)
        return column.is_classes and (named or alike)
    if not column.is_numeric or (conventions.rank(name, "id") is not None):
        return False
    if main.kind == "number":
        beside = [other for other in (actual, main.name) if other in table.columns]
        return named or any(roles.is_near(frame, name, other) for other in beside)
    if named or (column.is_share and column.is_fractional):
        return True
    within = main.values.min() <= np.median(column.finite) <= main.values.max()
    return bool(within and column.distinct > 2 and not main.is_probability)


def left_out_rows(table: Table, predictions: Predictions) -> pd.DataFrame:
    """Each row that was left out: its number, the reason, and its cells as text."""
    _check_same(table, predictions)
    groups = predictions.left_out
    numbers = np.concatenate([np.empty(0, np.int64), *(group.row_numbers for group in groups)])
    reasons = np.repeat([g.reason for g in groups], [len(g.row_numbers) for g in groups])
    order = np.argsort(numbers)
    parts = [pd.DataFrame({"Row in file": numbers[order], "Left out because": reasons[order]})]
    used = [name for name in table.columns if name in str(predictions.columns)]
    names = list(dict.fromkeys([*table.columns[:40], *used[:40]]))
    for start in range(0, len(names), 8):  # a few at a time, to bound memory
        block = table.read(dict.fromkeys(names[start : start + 8], "text"))
        rows = numbers[order] - table.first_row
        parts += [as_text(c.take(rows)).to_pandas().rename(n) for n, c in block.cells.items()]
    return pd.concat(parts, axis=1)


def _check_same(table: Table, predictions: Predictions) -> None:
    if table.sha256 != predictions.sha256:
        raise InputError(
            f"These predictions were not loaded from {quoted(table.name)}. Load that file first."
        )
