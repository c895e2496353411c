"""Columns that the calculations carry along (ids, segments, dates), and the rows left out."""

from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from metrics_core.errors import InputError
from metrics_core.ingest import bounds
from metrics_core.ingest.cells.labels import encoded, key, order
from metrics_core.ingest.cells.text import GAPS, among, as_text, is_number_type, quoted, some
from metrics_core.ingest.columns import Columns
from metrics_core.ingest.files.reader import Use
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.table import Table, find_column
from metrics_core.notes import Remedy
from metrics_core.options import Options
from metrics_core.predictions import Floats, Predictions

Kind = Literal["auto", "number", "text", "date", "group"]
_STRAY_DATES = 0.01  # the share of a date column that may hold something else
_FEW = 50  # values, which then name groups even if they look like numbers


def kinds_of(o: Options) -> dict[str, Kind]:
    roles: dict[Kind, tuple[str | None, ...]] = {
        "group": (o.group,),
        "number": o.keep or (),
        "auto": o.segment or (),
        "text": (o.id,),
        "date": (o.date,),
    }
    return {name: kind for kind, names in roles.items() for name in names if name}


def use_for(frame: Frame, name: str, kind: Kind) -> Use:
    if kind in ("date", "group"):
        return "date" if kind == "date" else "key"
    return "label" if kind == "auto" and frame.profile(name).variety < 500 else "text"


def read_kept(frame: Frame) -> dict[str, pd.Series]:
    found = {}
    for name, kind in kinds_of(frame.options).items():
        if kind == "date":
            found[name] = _dates(frame, name)
        elif kind == "group":
            codes, values = frame.columns.keys(name)
            # Only which rows belong together is kept, so that no name or address is ever stored.
            groups = pd.Categorical.from_codes(frame.in_use(codes), range(len(values)))
            found[name] = pd.Series(groups, name=name)
        else:
            cells = frame.columns.cells(name, use_for(frame, name, kind))
            found[name] = _series(
                frame, name, cells.filter(frame.used) if frame.dropped else cells, kind
            )
    return found


def drop_repeats(frame: Frame) -> None:
    """Keep the first usable row of each id, where the others are the same case again."""
    if frame.options.repeats == "same-case" and (name := frame.options.id):
        codes = np.where(frame.used, frame.columns.keys(name).codes, -1)
        again = pd.Series(codes).duplicated().to_numpy() & (codes >= 0)
        frame.drop(again, f"{quoted(name)} repeats an earlier row's", "no_cases")


def _dates(frame: Frame, name: str) -> pd.Series:
    dates, unread, order = frame.columns.dates(name, frame.options.date_order)
    wrong = np.flatnonzero(unread & frame.used)
    if has_many_strays(unread, frame):
        cell = as_text(frame.columns.cells(name, "text").take(wrong[:1]))[0].as_py()
        raise InputError(
            f"{quoted(name)} holds {quoted(cell)}, which is not a date. Write dates like "
            "2025-03-31.",
            Remedy("Or choose another column", "date"),
        )
    dates = pd.Series(frame.in_use(dates.to_numpy()), name=name)
    if (undated := int(dates.isna().sum())) == len(dates):
        raise InputError(f"{quoted(name)} is empty.", Remedy("Choose another column", "date"))
    if order:
        frame.note(f"Dates in {quoted(name)} were read with the {order.replace('-', ' ')}.")
    if len(wrong):
        cause = f"{quoted(name)} has something other than a date at {frame.columns.where(wrong)}"
        frame.note(f"{cause}. Such rows belong to no period.", warn=True)
    if empty := undated - len(wrong):
        frame.note(f"{quoted(name)} is empty in {empty:,} of the rows; they belong to no period.")
    return dates


def has_many_strays(unread: NDArray[np.bool_], frame: Frame) -> bool:
    """Whether so many cells are not dates that the rest may not be typical, or may be misread."""
    return bool(frame.in_use(unread).sum() > _STRAY_DATES * frame.used.sum())


def _series(frame: Frame, name: str, cells: pa.Array, kind: Kind) -> pd.Series:
    """Unless text is asked for, numbers as numbers and words as a category."""
    if kind == "text":
        return as_text(cells).to_pandas().rename(name)
    table, decimal = frame.columns.places[name].part.table, frame.options.decimal
    if is_number_type(cells.type):
        return _numbers(table.numbers(name, cells, decimal).values, name, kind)
    cells = encoded(cells)
    written = as_text(cells.dictionary)
    indices = cells.indices.cast(pa.int32()).fill_null(len(written)).to_numpy()
    uses = np.bincount(indices, minlength=len(written) + 1)[:-1]
    written = pc.if_else((uses > 0) & ~among(written, GAPS), written, None)
    if frame.profile(name).is_numeric and not _are_names(written, kind):
        numbers = table.numbers(name, written, decimal)
        if numbers.unsure:
            frame.note(f"{numbers.unsure} The first was taken.", warn=True)
        if not len(numbers.text_at):
            return _numbers(np.append(numbers.values, np.nan)[indices], name, kind)
    names = written.to_pandas()
    if len(written) <= bounds.CLASSES:
        names = _commonest_spellings(frame, name, names, uses)
    groups = sorted(set(names.dropna()), key=order if len(written) <= bounds.CLASSES else None)
    codes = np.append(pd.Index(groups, dtype=object).get_indexer(names), -1)
    return pd.Series(pd.Categorical.from_codes(codes[indices], groups), name=name)


def _are_names(written: pa.Array, kind: Kind) -> bool:
    """Postcodes, or versions such as 1.9 and 1.10, which would change if read as numbers."""
    if pc.any(pc.match_substring_regex(written, r"^0\d")).as_py():
        return True
    few = written.drop_null().to_pylist() if kind == "auto" and len(written) <= _FEW else []
    parts = [cell.partition(".")[2] for cell in few]
    return len(set(map(len, parts))) > 1 and any(p.endswith("0") and p.strip("0") for p in parts)


def _commonest_spellings(frame: Frame, name: str, names: pd.Series, uses: np.ndarray) -> pd.Series:
    """Spellings of one word are one group. With digits in it, only case may differ."""
    groups: dict[str, dict[str, None]] = {}
    for _, cell in sorted(names.dropna().items(), key=lambda each: (-uses[each[0]], each[1])):
        same = cell.casefold() if any(map(str.isdigit, cell)) else key(cell)
        groups.setdefault(same, {})[cell] = None
    for spellings in [list(group) for group in groups.values() if len(group) > 1][:3]:
        frame.note(f"In {quoted(name)}, read {some(spellings)} as one group.")
    return names.map({cell: next(iter(group)) for group in groups.values() for cell in group})


def _numbers(values: Floats, name: str, kind: Kind) -> pd.Series:
    whole = kind == "auto" and bool((np.abs(values) < 2**53).all() and (values % 1 == 0).all())
    return pd.Series(values.astype(np.int64) if whole else values, name=name)


def read_column(
    table: Table, predictions: Predictions, name: str, kind: Literal["auto", "text"] = "auto"
) -> pd.Series:
    """Any column of the table that the predictions were loaded from, for the rows in use."""
    table = _table_of(table, predictions)
    if name in predictions.kept and name not in table.columns:
        return predictions.kept[name]
    name, decimal = find_column(name, table.columns), predictions.options.get("decimal")
    frame = Frame(Columns(table, decimal), Options(decimal=decimal))
    cells = table.read({name: use_for(frame, name, kind)}).cells[name]
    if len(cells) != predictions.rows:
        cells = cells.take(predictions.numbers_of(np.arange(predictions.rows)) - table.first_row)
    return _series(frame, name, cells, kind)


def left_out_rows(table: Table, predictions: Predictions) -> pd.DataFrame:
    """Each row that was left out: its number, the reason, and its cells as text."""
    table = _table_of(table, predictions)
    groups = predictions.left_out
    numbers = np.concatenate([np.empty(0, np.int64), *(group.row_numbers for group in groups)])
    reasons = np.repeat([g.reason for g in groups], [len(g.row_numbers) for g in groups])
    by_row = np.argsort(numbers)
    parts = [pd.DataFrame({"Row in file": numbers[by_row], "Left out because": reasons[by_row]})]
    used = [name for name in predictions.settled_reading().options.columns if name in table.columns]
    names = list(dict.fromkeys([*table.columns[:40], *used[:40]]))
    for start in range(0, len(names), 8):  # a few at a time, to bound memory
        block = table.read(dict.fromkeys(names[start : start + 8], "text"))
        rows = numbers[by_row] - table.first_row
        parts += [as_text(c.take(rows)).to_pandas().rename(n) for n, c in block.cells.items()]
    return pd.concat(parts, axis=1)


def _table_of(table: Table, predictions: Predictions) -> Table:
    table = table.behind(predictions.sha256)
    if table.sha256 != predictions.sha256:
        raise InputError(
            f"These predictions were not loaded from {quoted(table.name)}. Load that file first."
        )
    return table
