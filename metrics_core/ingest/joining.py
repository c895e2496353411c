"""A second file, matched to the first on an id."""

from collections.abc import Container, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metrics_core.errors import InputError, Question
from metrics_core.formats import counted
from metrics_core.ingest import conventions
from metrics_core.ingest.cells.text import as_text, mask, quoted
from metrics_core.ingest.frame import Frame, Place, filler_rows, no_rows
from metrics_core.ingest.table import Table, find_column


def join(frame: Frame, other: Table, id_name: str | None) -> tuple[str, list[str]]:
    """Add the other file's columns to the frame. Gives the id's name and theirs."""
    own, theirs = _id_columns(frame, other, id_name)
    left = _keys(frame.cells(own, "text"))
    block = other.read({theirs: "text"}, frame.progress)
    right = _keys(block.cells[theirs])
    if not len(right):
        raise no_rows(other)
    filler = np.logical_or.reduce(list(filler_rows(other, block.cells).values()))
    filler[block.broken] = True
    right = pc.if_else(filler, None, right)
    _refuse_repeats(right, other, theirs)

    rows = pc.index_in(left, right, skip_nulls=True)
    if rows.null_count:
        # A spreadsheet drops the leading zeros of an id.
        bare = [pc.replace_substring_regex(keys, r"^0+(\d+)$", r"\1") for keys in (left, right)]
        again = pc.index_in(bare[0], bare[1], skip_nulls=True)
        distinct = all(
            pc.count_distinct(a) == pc.count_distinct(b)
            for a, b in zip(bare, (left, right), strict=True)
        )
        if distinct and again.null_count < rows.null_count:
            rows = again
            frame.note(f"Leading zeros in {quoted(own)} were ignored when matching.")
    if rows.null_count == len(rows):
        raise InputError(
            f"No value of {quoted(own)} is in both {quoted(frame.table.name)} and "
            f"{quoted(other.name)}. Check that they cover the same cases, or name another "
            "column with --id."
        )
    frame.note(f"Matched {quoted(other.name)} on {quoted(own)}.")
    frame.notes += [f"In {quoted(other.name)}: {note}" for note in other.notes]
    frame.drop(mask(rows.is_null()), f"{quoted(own)} has no match in {quoted(other.name)}")
    matched = pc.count_distinct(rows).as_py()
    if spare := int((~filler).sum()) - matched:
        frame.note(
            f"Did not use {counted(spare, 'row', 'rows')} of {quoted(other.name)} with no match in "
            f"{quoted(frame.table.name)}."
        )
    if repeats := len(rows) - rows.null_count - matched:
        frame.note(
            f"An earlier row's {quoted(own)} is repeated in {counted(repeats, 'row', 'rows')} of "
            f"{quoted(frame.table.name)}; each counts as a case.",
            warn=True,
        )
    added = {
        _added_name(name, other, frame.places): Place(other, name, rows)
        for name in other.columns
        if name != theirs
    }
    frame.places |= added
    return own, list(added)


def _added_name(name: str, other: Table, taken: Container[str]) -> str:
    return f"{name} ({other.name})" if name in taken else name


def column_choices(table: Table, others: Sequence[Table], id_name: str | None) -> list[str]:
    """The names that columns go by once second files are added."""
    names = dict.fromkeys(table.columns)
    for other in others:
        added = [
            n for n in other.columns if conventions.words(n) != conventions.words(id_name or "")
        ]
        names |= dict.fromkeys([_added_name(name, other, names) for name in added])
    return list(names)


def _id_columns(frame: Frame, other: Table, id_name: str | None) -> tuple[str, str]:
    theirs = {conventions.words(name): name for name in other.columns}
    shared = [name for name in frame.table.columns if conventions.words(name) in theirs]
    if id_name:
        own = find_column(id_name, frame.table.columns)
        if own not in shared:
            raise InputError(
                f"{quoted(other.name)} has no column called {quoted(own)}. Give the id column the "
                "same name in both files."
            )
    elif len(likely := conventions.ranked(shared, "id")) == 1:
        own = likely[0]
    elif shared:
        raise Question("Which column identifies a case in both files?", "id", likely or shared)
    else:
        raise InputError(
            f"{quoted(frame.table.name)} and {quoted(other.name)} have no column in common. Give "
            "the id column the same name in both, and name it with --id."
        )
    return own, theirs[conventions.words(own)]


def _keys(cells: pa.Array) -> pa.Array:
    """Ids as text, where 7.0 is 7 and an empty one matches nothing."""
    if pa.types.is_floating(cells.type) and pc.all(pc.equal(pc.floor(cells), cells)).as_py():
        cells = cells.cast(pa.int64(), safe=False)
    text = as_text(cells)
    if pc.any(pc.ends_with(text, ".0")).as_py():
        text = pc.replace_substring_regex(text, r"^(\d+)\.0$", r"\1")
    return pc.if_else(pc.equal(text, ""), None, text)


def _refuse_repeats(keys: pa.Array, table: Table, name: str) -> None:
    tally = pc.value_counts(keys.drop_null())
    repeated = tally.field("values").filter(pc.greater(tally.field("counts"), 1))
    if len(repeated):
        rows = np.flatnonzero(mask(pc.equal(keys, repeated[0])))[:2] + table.first_row
        raise InputError(
            f"In {quoted(table.name)}, {quoted(name)} has "
            f"{counted(len(repeated), 'repeated value', 'repeated values')}, such as "
            f"{quoted(repeated[0].as_py())} in rows {rows[0]} and {rows[1]}. Matching would count "
            "those cases twice. Keep one row for each id, or name another column with --id."
        )
