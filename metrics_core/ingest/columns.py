"""The chosen rows of a table and of any file matched to it. Each column is parsed once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from metrics_core.errors import InputError
from metrics_core.formats import listed
from metrics_core.ingest import bounds
from metrics_core.ingest.cells.dates import Dates, parse_dates
from metrics_core.ingest.cells.labels import Labels, encoded, parse_labels
from metrics_core.ingest.cells.numbers import Numbers
from metrics_core.ingest.cells.text import GAPS, MAYBE_GAPS, among, as_text, equal_to, quoted
from metrics_core.ingest.cells.vectors import Vector, parse_vector
from metrics_core.ingest.files.reader import Block, Progress, Use, no_progress, spread
from metrics_core.ingest.profile import Profile
from metrics_core.ingest.table import Table
from metrics_core.notes import Message, Note
from metrics_core.predictions import Floats, LeftOut
from metrics_core.reading import Origin

Mask = NDArray[np.bool_]


@dataclass(eq=False)
class Part:
    """A table, and its row for each case: null where it has none. None is all of them, in order."""

    table: Table
    rows: pa.Array | None = None

    @property
    def lacking(self) -> Mask:
        assert self.rows is not None
        return np.asarray(self.rows.is_null())


class Place(NamedTuple):
    part: Part
    name: str


class Keys(NamedTuple):
    """A column of ids: each row's place in `values`, or -1 where it has none."""

    codes: NDArray[np.int32]
    values: pa.Array


class Columns:
    def __init__(self, table: Table, decimal: str | None, progress: Progress = no_progress) -> None:
        self.table, self.decimal, self.progress = table, decimal, progress
        self.main = Part(table)
        self.places = {name: Place(self.main, name) for name in table.columns}
        self.joined: dict[str, Part] = {}  # "labels", "rival", or the name of a stacked model
        self.notes = list(table.notes)
        self.warnings: list[Message] = [n for n in table.notes if Note(n).code == "hidden_rows"]
        self.broken: tuple[LeftOut, ...] = ()
        self.scores: dict[Origin, Floats] = {}  # those that a saved project holds ready
        self.sampled: Mask | None = None  # which rows of the table's sample are chosen
        self._size = 0
        self._forget()

    def _forget(self) -> None:
        self._cells: dict[tuple[str, Use], pa.Array] = {}
        self._profiles: dict[str, Profile] = {}
        self._labels: dict[str, Labels] = {}
        self._numbers: dict[str, Numbers] = {}
        self._dates: dict[tuple[str, str | None], Dates] = {}
        self._keys: dict[str, Keys] = {}
        self._vectors: dict[tuple[str, str | None], Vector] = {}

    @property
    def size(self) -> int:
        if not self._size:
            self.cells(self.table.columns[0], "text")
        return self._size

    def put(self, name: str, place: Place) -> None:
        self.places[name] = place
        self._forget()

    def narrow(self, chosen: Mask) -> None:
        for part in {self.main, *self.joined.values()}:
            rows = pa.array(np.arange(len(chosen))) if part.rows is None else part.rows
            part.rows = rows.filter(chosen)
        self._size = int(chosen.sum())
        self._forget()

    def fetch(self, uses: Mapping[str, Use]) -> None:
        """Read columns in one pass over each file."""
        wanted = {n: self.places[n] for n, use in uses.items() if (n, use) not in self._cells}
        for part in dict.fromkeys(place.part for place in wanted.values()):
            own = {name: place.name for name, place in wanted.items() if place.part is part}
            block = part.table.read({own[name]: uses[name] for name in own}, self.progress)
            if not self._size:
                self._start(block)
            for name in own:
                cells = block.cells[own[name]]
                self._cells[name, uses[name]] = (
                    cells if part.rows is None else cells.take(part.rows)
                )

    def _start(self, block: Block) -> None:
        cases = np.ones(len(next(iter(block.cells.values()))), bool)
        for what, found in filler_rows(self.table, block.cells).items():
            if found.any():
                cases &= ~found
                self.notes.append(f"Skipped {what} at {self.where(np.flatnonzero(found))}.")
        if len(block.broken):
            reason = "there are more cells than the header has columns"
            self.broken = (LeftOut(reason, self.row_numbers(block.broken)),)
            cases[block.broken] = False
        if not cases.any():
            raise no_rows(self.table)
        self._size = len(cases)
        if not cases.all():
            self.narrow(cases)

    def cells(self, name: str, use: Use) -> pa.Array:
        self.fetch({name: use})
        return self._cells[name, use]

    def profile(self, name: str) -> Profile:
        part, own = self.places[name]
        if part is not self.main or self.sampled is None:
            return part.table.profile(own)
        if name not in self._profiles:
            cells = self.table.profile(own).cells.filter(self.sampled)
            if len(cells) < min(50, self.size):  # the sample has too few of the chosen rows
                cells = self.cells(name, "text").take(spread(self.size))
            self._profiles[name] = Profile(name, cells)
        return self._profiles[name]

    def labels(self, name: str) -> Labels:
        if name not in self._labels:
            cells = encoded(self.cells(name, "label"))
            if len(cells.dictionary) > 5 * bounds.CLASSES:  # allows for several spellings of each
                raise bounds.too_many_classes(quoted(name), len(cells.dictionary))
            self._labels[name] = parse_labels(cells)
        return self._labels[name]

    def numbers(self, name: str) -> Numbers:
        """With any text among them still to be dealt with."""
        if name not in self._numbers:
            table, cells = self.places[name].part.table, self.cells(name, "number")
            self._numbers[name] = table.numbers(name, cells, self.decimal)
        return self._numbers[name]

    def dates(self, name: str, order: str | None) -> Dates:
        if (name, order) not in self._dates:
            self._dates[name, order] = parse_dates(self.cells(name, "date"), name, order)
        return self._dates[name, order]

    def keys(self, name: str) -> Keys:
        if name not in self._keys:
            cells = self.cells(name, "text" if (name, "text") in self._cells else "key")
            if not pa.types.is_integer(cells.type):
                text = as_text(cells)
                cells = pc.if_else(among(text, GAPS | MAYBE_GAPS), None, text)
            cells = cells.dictionary_encode()
            self._keys[name] = Keys(cells.indices.fill_null(-1).to_numpy(), cells.dictionary)
        return self._keys[name]

    def vector(self, name: str, labels_in: str | None = None) -> Vector:
        if (name, labels_in) not in self._vectors:
            names = self.cells(labels_in, "text") if labels_in else None
            self._vectors[name, labels_in] = parse_vector(self.cells(name, "text"), name, names)
        return self._vectors[name, labels_in]

    def headings(self) -> dict[str, str]:
        """The file's own spelling of each name that was tidied, or has a twin in another case."""
        uses = Counter(name.casefold() for name in self.places)
        spelt = {
            name: part.table.spellings.get(own, own)
            for name, (part, own) in self.places.items()
            if own == name
        }
        return {
            name: cell for name, cell in spelt.items() if cell != name or uses[name.casefold()] > 1
        }

    def row_numbers(self, positions: NDArray[np.integer]) -> NDArray[np.int64]:
        rows = positions if self.main.rows is None else self.main.rows.to_numpy()[positions]
        if self.table.row_numbers is not None:
            return self.table.row_numbers[rows].astype(np.int64)
        return rows.astype(np.int64) + self.table.first_row

    def where(self, positions: NDArray[np.integer]) -> str:
        return rows_in_words(self.row_numbers(positions))


def rows_in_words(numbers: NDArray[np.int64], rest: str = "") -> str:
    more = [rest or f"{len(numbers) - 5:,} more"] if len(numbers) > 5 else []
    return f"{'row' if len(numbers) == 1 else 'rows'} {listed([*map(str, numbers[:5]), *more])}"


def no_rows(table: Table) -> InputError:
    return InputError(
        f"{quoted(table.name)} has a header but no rows. Choose a file with a row for each case."
    )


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
