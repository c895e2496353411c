"""A second file, matched to the first on an id."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metrics_core.errors import InputError, Question
from metrics_core.formats import counted
from metrics_core.ingest import conventions
from metrics_core.ingest.cells.text import as_text, mask, quoted
from metrics_core.ingest.frame import Frame, Mask, Place, filler_rows, no_rows
from metrics_core.ingest.table import Table, find_column

_MANY_SPARE = 0.1


@dataclass(frozen=True, eq=False)
class Match:
    """How the rows of a second file pair off with those of the first."""

    other: Table
    id: str  # as the first file names it
    their_id: str
    keys: pa.Array  # the second file's ids
    rows: pa.Array  # its row for each row of the first, or null
    unmatched: Mask  # cases that have an id and no such row
    matched: int
    has_repeats: bool
    places: dict[str, Place]  # its other columns, by the names that they go by

    def column(self, name: str) -> pa.Array:
        own = self.places[name].name
        return self.other.read({own: "text"}).cells[own]


def find_match(frame: Frame, other: Table, id_name: str | None) -> Match:
    own, theirs = _id_columns(frame, other, id_name)
    left = _keys(frame.cells(own, "text"))
    block = other.read({theirs: "text"}, frame.progress)
    right = _keys(block.cells[theirs])
    if not len(right):
        raise no_rows(other)
    filler = np.logical_or.reduce(list(filler_rows(other, block.cells).values()))
    filler[block.broken] = True
    right = pc.if_else(filler, None, right)
    if len(other.columns) == 1:  # with no header, the first id can pass for one
        heading = _keys(pa.array([other.headings.get(theirs, "")]))
        if pc.any(pc.equal(left, heading[0])).as_py():
            right = pa.concat_arrays([right, heading])

    rows = pc.index_in(left, right, skip_nulls=True)
    if rows.null_count:
        # A spreadsheet drops the leading zeros of an id.
        bare = [pc.replace_substring_regex(keys, r"^0+(\d+)$", r"\1") for keys in (left, right)]
        again = pc.index_in(bare[0], bare[1], skip_nulls=True)
        if again.null_count < rows.null_count and all(
            pc.count_distinct(a) == pc.count_distinct(b)
            for a, b in zip(bare, (left, right), strict=True)
        ):
            rows = again
            frame.note(f"Leading zeros in {quoted(own)} were ignored when matching.")
    if rows.null_count == len(rows):
        raise InputError(
            f"No value of {quoted(own)} is in both {quoted(frame.table.name)} and "
            f"{quoted(other.name)}. Check that they cover the same cases, or name another "
            "column with --id."
        )
    return Match(
        other,
        own,
        theirs,
        right,
        rows,
        unmatched=mask(rows.is_null()) & mask(left.is_valid()) & frame.used,
        matched=len(rows) - rows.null_count,
        has_repeats=pc.count_distinct(right).as_py() < len(right) - right.null_count,
        places={
            _added_name(name, other, frame.places): Place(other, name, rows)
            for name in other.columns
            if name != theirs
        },
    )


def join(frame: Frame, match: Match, *, keep_unmatched: bool = False) -> list[str]:
    """Add the second file's columns to the frame, and give their names."""
    own, other, rows = quoted(match.id), match.other, match.rows
    if match.has_repeats:
        _refuse_repeats(match.keys, other, match.their_id)
    frame.note(f"Matched {quoted(other.name)} on {own}.")
    frame.notes += [f"In {quoted(other.name)}: {note}" for note in other.notes]
    if keep_unmatched:
        frame.drop(mask(rows.is_null()) & ~match.unmatched, f"{own} is missing")
    else:
        frame.drop(mask(rows.is_null()), f"{own} has no match in {quoted(other.name)}")
    distinct = pc.count_distinct(rows).as_py()
    if spare := pc.count_distinct(match.keys).as_py() - distinct:
        doubt = keep_unmatched and spare > _MANY_SPARE * (spare + distinct)
        frame.note(
            f"Did not use {counted(spare, 'row', 'rows')} of {quoted(other.name)} with no match in "
            f"{quoted(frame.table.name)}."
            + " If their ids are only written differently, positives were counted as negative."
            * doubt,
            warn=doubt,
        )
    if repeats := match.matched - distinct:
        frame.note(
            f"An earlier row's {own} is repeated in {counted(repeats, 'row', 'rows')} of "
            f"{quoted(frame.table.name)}; each counts as a case.",
            warn=True,
        )
    frame.places |= match.places
    return list(match.places)


def _added_name(name: str, other: Table, taken: Container[str]) -> str:
    return f"{name} ({other.name})" if name in taken else name


def column_choices(table: Table, others: Sequence[Table], id_name: str | None) -> list[str]:
    """The names that columns go by once second files are added."""
    names = dict.fromkeys(table.columns)
    for other in (table for table in others if len(table.columns) > 1):
        added = [
            n for n in other.columns if conventions.words(n) != conventions.words(id_name or "")
        ]
        names |= dict.fromkeys([_added_name(name, other, names) for name in added])
    return list(names)


def _id_columns(frame: Frame, other: Table, id_name: str | None) -> tuple[str, str]:
    theirs = {conventions.words(name): name for name in other.columns}
    shared = [name for name in frame.table.columns if conventions.words(name) in theirs]
    if len(other.columns) == 1:  # a bare list of ids, whose heading does not matter
        columns = frame.table.columns
        likely = [id_name] if id_name else shared or conventions.ranked(columns, "id")
        if len(likely) != 1:
            question = f"Which column holds the ids that {quoted(other.name)} lists?"
            raise Question(question, "id", likely or columns)
        return find_column(likely[0], columns), other.columns[0]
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
