"""A second file, matched to the first on an id."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metrics_core.errors import InputError, Question
from metrics_core.formats import count, counted
from metrics_core.ingest.cells.labels import Labels, by_meaning, parse_labels, with_other_class
from metrics_core.ingest.cells.text import as_text, equal_to, mask, quoted, some
from metrics_core.ingest.columns import Columns, Mask, Part, Place, filler_rows, no_rows
from metrics_core.ingest.conventions import words
from metrics_core.ingest.files.reader import Held
from metrics_core.ingest.table import Table
from metrics_core.notes import Note, Remedy
from metrics_core.options import Options

LISTED = "listed"  # the outcome, where being in the file is all that says what happened


@dataclass(frozen=True, eq=False)
class Match:
    """How the rows of a second file pair off with those of the first."""

    columns: Columns
    part: Part
    id: str  # as the first file names it
    their_id: str
    keys: pa.Array  # the second file's ids
    names: list[str]  # its other columns, as they are now called
    spare: int  # its ids that match no case

    @property
    def unmatched(self) -> Mask:
        """Cases that have an id and no row there."""
        return self.part.lacking & ~equal_to(self.columns.cells(self.id, "text"), "")

    @property
    def matched(self) -> int:
        return int((~self.part.lacking).sum())

    def whole(self, name: str) -> pa.Array:
        own = self.columns.places[name].name
        return self.part.table.read({own: "text"}).cells[own]


def keys_of(cells: pa.Array) -> pa.Array:
    """Ids as text, where 7.0 is 7 and an empty one matches nothing."""
    if pa.types.is_floating(cells.type) and pc.all(pc.equal(pc.floor(cells), cells)).as_py():
        cells = cells.cast(pa.int64(), safe=False)
    text = as_text(cells)
    if pc.any(pc.ends_with(text, ".0")).as_py():
        text = pc.replace_substring_regex(text, r"^(\d+)\.0$", r"\1")
    return pc.if_else(pc.equal(text, ""), None, text)


def join(columns: Columns, role: str, other: Table, own: str, theirs: str) -> Match:
    left = keys_of(columns.cells(own, "text"))
    block = other.read({theirs: "text"}, columns.progress)
    if not len(right := keys_of(block.cells[theirs])):
        raise no_rows(other)
    filler = np.logical_or.reduce(list(filler_rows(other, block.cells).values()))
    filler[block.broken] = True
    right = pc.if_else(filler, None, right)
    if len(other.columns) == 1:  # with no header, the first id can pass for one
        heading = keys_of(pa.array([other.headings.get(theirs, "")]))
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
            columns.notes.append(f"Leading zeros in {quoted(own)} were ignored when matching.")
    if rows.null_count == len(rows):
        raise InputError(
            f"No value of {quoted(own)} is in both {quoted(columns.table.name)} and "
            f"{quoted(other.name)}. Check that they cover the same cases.",
            Remedy("Or name another column", "id"),
        )
    part = columns.joined[role] = Part(other, rows)
    added = {_added_name(n, other, columns.places): n for n in other.columns if n != theirs}
    columns.places |= {name: Place(part, own_name) for name, own_name in added.items()}
    also = f" and its {quoted(theirs)}" if words(own) != words(theirs) and bool(added) else ""
    columns.notes.append(f"Matched {quoted(other.name)} on {quoted(own)}{also}.")
    columns.notes += [Note(note).after(f"In {quoted(other.name)}: ") for note in other.notes]
    spare = pc.count_distinct(right).as_py() - pc.count_distinct(rows).as_py()
    return Match(columns, part, own, theirs, right, list(added), spare)


def _added_name(name: str, other: Table, taken: Container[str]) -> str:
    return f"{name} ({other.name})" if name in taken else name


def column_choices(table: Table, others: Sequence[Table], id_name: str | None) -> list[str]:
    """The names that columns go by once second files are added."""
    names = dict.fromkeys(table.columns)
    for other in (table for table in others if len(table.columns) > 1):
        added = [name for name in other.columns if words(name) != words(id_name or "")]
        names |= dict.fromkeys([_added_name(name, other, names) for name in added])
    return list(names)


def complete(match: Match, options: Options) -> None:
    """Once the outcome is known: check the ids, and give unlisted cases their outcome."""
    columns, other, actual = match.columns, quoted(match.part.table.name), options.actual or ""
    outcomes = match.part is columns.joined.get("labels")
    listed = outcomes and actual == LISTED and LISTED not in match.names
    negative = outcomes and options.unlisted == "negative"
    labels = parse_labels(match.whole(actual)) if outcomes and actual in match.names else None
    if pc.count_distinct(match.keys).as_py() < len(match.keys) - match.keys.null_count:
        if not (listed or (labels and len(labels.names) == 1 and (labels.codes >= 0).all())):
            raise _repeats(match)
        # A repeated id's rows may differ in their other columns, so those columns are dropped.
        columns.notes.append(f"{other} lists some cases more than once; each counts once.")
        columns.places = {
            n: p for n, p in columns.places.items() if n not in match.names or n == actual
        }
    if match.spare:
        unused = (
            f"Did not use {counted(match.spare, 'row', 'rows')} of {other} with no match in "
            f"{quoted(columns.table.name)}."
        )
        if negative and match.spare > 0.1 * (match.spare + match.matched):
            unused += (
                " If their ids are only written differently, positives were counted as negative."
            )
            columns.warnings.append(unused)
        columns.notes.append(unused)
    others = int(match.unmatched.sum())
    if listed:
        cells = pa.DictionaryArray.from_arrays(
            (~match.part.lacking).astype(np.int32), ["no", "yes"]
        )
        said = f"{counted(match.matched, 'case', 'cases')} in {other} as positive ('yes')"
        if negative:
            said += f" and the other {count(others)} as negative ('no')"
    elif negative and labels:
        if len(labels.names) == 1:
            labels = with_other_class(labels, options.positive, [])
        label = labels.spellings[1 - _positive(actual, labels, options.positive)][0]
        cells = pc.if_else(match.part.lacking, label, as_text(columns.cells(actual, "text")))
        said = f"{counted(others, 'case', 'cases')} that {other} does not list as negative"
        said += f" ({quoted(label)})"
    else:
        return
    columns.put(actual, Place(Part(Table(Held({actual: cells}), columns.table.name, "")), actual))
    columns.notes.append(f"Took the {said}.")


def _positive(actual: str, labels: Labels, given: str | None) -> int:
    if len(labels.names) != 2:
        raise InputError(
            f"{quoted(actual)} has {some(labels.names) or 'no labels'}, so it is unclear which "
            "label the unlisted cases should get.",
            Remedy(f"If every listed case is positive, name '{LISTED}'", "actual"),
        )
    if (code := by_meaning(*labels.names) if given is None else labels.find(given)) is None:
        raise Question(f"Which class of {quoted(actual)} is positive?", "positive", labels.names)
    return code


def _repeats(match: Match) -> InputError:
    table, tally = match.part.table, pc.value_counts(match.keys.drop_null())
    repeated = tally.field("values").filter(pc.greater(tally.field("counts"), 1))
    rows = np.flatnonzero(mask(pc.equal(match.keys, repeated[0])))[:2] + table.first_row
    return InputError(
        f"In {quoted(table.name)}, {quoted(match.their_id)} has "
        f"{counted(len(repeated), 'repeated value', 'repeated values')}, such as "
        f"{quoted(repeated[0].as_py())} in rows {rows[0]} and {rows[1]}. Matching would count "
        "those cases twice. Keep one row for each id.",
        Remedy("Or name another column", "id"),
    )
