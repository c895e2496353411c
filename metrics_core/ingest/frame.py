"""One reading of a table: its cells, the rows still in use, and what has been said about it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from metrics_core.errors import InputError, Question
from metrics_core.formats import counted, listed
from metrics_core.ingest import limits
from metrics_core.ingest.cells.labels import Labels, encoded, parse_labels
from metrics_core.ingest.cells.numbers import MARKS, Numbers, Style, parse_numbers
from metrics_core.ingest.cells.text import as_text, equal_to, quoted, some
from metrics_core.ingest.files.reader import Progress, Use
from metrics_core.ingest.options import Options
from metrics_core.ingest.profile import Profile
from metrics_core.ingest.table import Table
from metrics_core.predictions import Floats, LeftOut

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Place:
    """Where a column is. For a second file, `rows` gives its row for each row of the first."""

    table: Table
    name: str
    rows: pa.Array | None = None


class Frame:
    def __init__(self, table: Table, options: Options, progress: Progress) -> None:
        self.table, self.options, self.progress = table, options, progress
        self.places = {name: Place(table, name) for name in table.columns}
        self.notes = list(table.notes)
        self.warnings: list[str] = []
        self.dropped: list[tuple[str, NDArray[np.int64]]] = []
        self.used: Mask = np.empty(0, bool)
        self._filler: Mask | None = None
        self._cells: dict[tuple[str, Use], pa.Array] = {}
        self._labels: dict[str, Labels] = {}

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.places)

    def profile(self, name: str) -> Profile:
        return self.places[name].table.profile(self.places[name].name)

    def note(self, text: str, *, warn: bool = False) -> None:
        if text not in self.notes:
            self.notes.append(text)
            self.warnings += [text] * warn

    def fetch(self, uses: Mapping[str, Use]) -> None:
        """Read columns in one pass over each file."""
        uses = {name: use for name, use in uses.items() if (name, use) not in self._cells}
        for table in dict.fromkeys([self.table, *(self.places[name].table for name in uses)]):
            own = {name: self.places[name] for name in uses if self.places[name].table is table}
            if not own:
                continue
            block = table.read({place.name: uses[n] for n, place in own.items()}, self.progress)
            if table is self.table and not len(self.used):
                self._start(block.cells, block.broken)
            for name, place in own.items():
                cells = block.cells[place.name]
                if place.rows is not None:
                    cells = cells.take(place.rows)
                if self._filler is not None:
                    cells = cells.take(pa.array(np.arange(len(cells)), mask=self._filler))
                self._cells[name, uses[name]] = cells

    def _start(self, cells: Mapping[str, pa.Array], broken: NDArray[np.int64]) -> None:
        rows = len(next(iter(cells.values())))
        if not rows:
            raise no_rows(self.table)
        self.used = np.ones(rows, bool)
        for what, found in filler_rows(self.table, cells).items():
            if found.any():
                self.used &= ~found
                self.note(f"Skipped {what} at {self.where(np.flatnonzero(found))}.")
        if len(broken):
            long = np.zeros(rows, bool)
            long[broken] = True
            self.drop(long, "there are more cells than the header has columns")
        if not self.used.all():
            self._filler = ~self.used

    def cells(self, name: str, use: Use) -> pa.Array:
        self.fetch({name: use})
        return self._cells[name, use]

    def labels(self, name: str) -> Labels:
        if name not in self._labels:
            cells = encoded(self.cells(name, "label"))
            if len(cells.dictionary) > 5 * limits.CLASSES:  # allows for several spellings of each
                raise limits.too_many_classes(quoted(name), len(cells.dictionary))
            labels = self._labels[name] = parse_labels(cells)
            merged = []
            for label, spellings in zip(labels.names, labels.spellings, strict=True):
                distinct = list(dict.fromkeys(spellings))
                if len(distinct) > 1:
                    merged.append(f"{some(distinct)} as {quoted(label)}")
            if merged:
                more = "; and likewise for other classes" * (len(merged) > 4)
                self.note(f"In {quoted(name)}, read {'; '.join(merged[:4])}{more}.")
        return self._labels[name]

    def rename_classes(self, name: str, names: tuple[str, ...]) -> None:
        self._labels[name] = replace(self.labels(name), names=names)

    def parsed(self, name: str) -> Numbers:
        """The column as numbers, with any text in it still to be dealt with."""
        return numbers_in(self.places[name].table, name, self.cells(name, "number"), self.options)

    def numbers(self, name: str, parsed: Numbers | None = None) -> Numbers:
        numbers = parsed or self.parsed(name)
        text_at = numbers.text_at[self.used[numbers.text_at]]
        if len(text_at):
            example = quoted(as_text(self.cells(name, "number").take(text_at[:1]))[0].as_py())
            found = f"{quoted(name)} should hold numbers, but has text such as {example}"
            if not np.isfinite(numbers.values).any():
                raise InputError(f"{found} and no numbers. Choose another column.")
            if not self.options.unreadable:
                raise Question(
                    f"{found} at {self.where(text_at)}. Correct the file, or leave such rows out?",
                    "unreadable",
                    ["leave-out"],
                )
            text = np.zeros(len(self.used), bool)
            text[text_at] = True
            self.drop(text, f"{quoted(name)} is text such as {example}")
        if numbers.spellings:
            self.note(f"Read {quoted(name)} with {listed(list(dict.fromkeys(numbers.spellings)))}.")
        return numbers

    def require(self, name: str, values: Floats) -> None:
        """Leave out the rows that have no usable value."""
        if not np.isfinite(values).all():
            self.drop(np.isnan(values), f"{quoted(name)} is missing")
            self.drop(np.isinf(values), f"{quoted(name)} is infinite")

    def drop(self, rows: Mask, reason: str) -> None:
        positions = np.flatnonzero(rows & self.used)
        if not len(positions):
            return
        self.used[positions] = False
        self.dropped.append((reason, positions))
        how_many = counted(len(positions), "row", "rows")
        self.note(f"Left out {how_many} where {reason}: {self.where(positions, total=False)}.")
        if not self.used.any():
            reasons = listed([reason for reason, _ in self.dropped], "or")
            raise InputError(
                f"No row can be used: in every one, {reasons}. Check that the right columns are "
                "chosen and that they are filled in."
            )

    def skip_total(self) -> None:
        self.used[-1] = False
        last = self.where(np.array([len(self.used) - 1]))
        self.note(f"Skipped {last}, the total of the rows above it.")

    def where(self, positions: NDArray[np.integer], *, total: bool = True) -> str:
        numbers = [str(number) for number in positions[:5] + self.table.first_row]
        if len(positions) > 5:
            numbers.append(f"{len(positions) - 5:,} more" if total else "others")
        return f"{'row' if len(positions) == 1 else 'rows'} {listed(numbers)}"

    def in_use(self, values: NDArray[Any]) -> NDArray[Any]:
        return values if self.used.all() else values[self.used]

    def left_out(self) -> tuple[LeftOut, ...]:
        return tuple(LeftOut(why, rows + self.table.first_row) for why, rows in self.dropped)


def no_rows(table: Table) -> InputError:
    return InputError(
        f"{quoted(table.name)} has a header but no rows. Choose a file with a row for each case."
    )


def numbers_in(table: Table, name: str, cells: pa.Array, options: Options) -> Numbers:
    is_text = not pa.types.is_floating(cells.type)
    given = MARKS.get(options.decimal or "", "")
    style = Style(given, table.decimal_mark if is_text else "", table.separator)
    return parse_numbers(cells, name, style)


def filler_rows(table: Table, cells: Mapping[str, pa.Array]) -> dict[str, Mask]:
    """Rows that are not cases. Other columns are read only to confirm what these suggest."""
    others: dict[str, Use] = {name: "text" for name in table.columns[:6] if name not in cells}

    def rows_of(words: Mapping[str, str]) -> Mask:
        found = np.ones(len(next(iter(cells.values()))), bool)
        # A column that parsed as numbers settles it soonest.
        for name in sorted(cells, key=lambda name: not pa.types.is_floating(cells[name].type)):
            if found.any():
                found &= equal_to(cells[name], words.get(name, ""))
        if others and found.any():
            for name, column in table.read(others).cells.items():
                found &= equal_to(column, words.get(name, ""))
        return found

    found = {"empty rows": rows_of({})}
    if table.headings:
        found["a repeat of the header"] = rows_of(table.headings)
    return found
