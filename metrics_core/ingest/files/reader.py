"""What every format provides, and the two readers that need no format of their own."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from metrics_core.ingest.cells.text import as_text
from metrics_core.lazy import lazy
from metrics_core.notes import Message

Progress = Callable[[float, str], None]  # the share done, and what is being done
# Lets a text format parse a column straight to its type. A key is an id that only groups rows.
Use = Literal["number", "label", "date", "key", "text"]
SAMPLE_ROWS = 4_000


def no_progress(share: float, doing: str) -> None:
    """For callers that show none."""


@dataclass
class Block:
    """Whole columns, and the positions of rows that had more cells than the header."""

    cells: dict[str, pa.Array]
    broken: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))


class Reader(ABC):
    columns: tuple[str, ...]
    headings: Mapping[str, str] = {}  # name -> the header's own cell, in formats that can repeat it
    spellings: Mapping[str, str] = {}  # name -> its heading before it was tidied
    first_row = 2  # the first data row's number, as a spreadsheet shows it
    separator = ""
    notes: tuple[Message, ...] = ()
    sheets: tuple[str, ...] = ()
    sheet: str | None = None

    @abstractmethod
    def sample(self, name: str) -> pa.Array:
        """Some of a column's cells, starting with the first. The same rows for every column."""

    @abstractmethod
    def read(self, uses: Mapping[str, Use], progress: Progress) -> Block: ...


def spread(rows: int) -> NDArray[np.int64]:
    """The first rows and some from all over, since files often come sorted by outcome."""
    if rows <= SAMPLE_ROWS:
        return np.arange(rows)
    return np.concatenate(
        [np.arange(100), np.linspace(100, rows - 1, SAMPLE_ROWS - 100, dtype=int)]
    )


def whole(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    if isinstance(column, pa.Array):
        return column
    if pa.types.is_string(column.type):
        column = column.cast(pa.large_string())
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


class Held(Reader):
    """Columns that are already in memory."""

    def __init__(self, cells: Mapping[str, pa.Array]) -> None:
        self._cells = cells
        self.columns = tuple(cells)

    def sample(self, name: str) -> pa.Array:
        return self._cells[name].take(spread(len(self._cells[name])))

    def read(self, uses: Mapping[str, Use], progress: Progress) -> Block:
        return Block({name: self._cells[name] for name in uses})


class Stacked(Reader):
    """The parts of one table, each with the values that its `key=value` folders give it."""

    def __init__(self, parts: Sequence[Reader], constants: Sequence[Mapping[str, str]]) -> None:
        self._parts = list(zip(parts, constants, strict=True))
        first = parts[0]
        self.columns = tuple(dict.fromkeys([*first.columns, *constants[0]]))
        self.headings, self.separator = first.headings, first.separator
        self.spellings = first.spellings
        self.notes = (f"Read {len(parts):,} parts as one table.",) if len(parts) > 1 else ()
        self.notes += tuple(dict.fromkeys(note for part in parts for note in part.notes))

    @lazy
    def _sampled(self) -> list[tuple[Reader, Mapping[str, str]]]:
        """Up to eight parts from all over. Spark writes empty ones too."""
        step = -(-len(self._parts) // 8)
        spaced = (entry for start in range(step) for entry in self._parts[start::step])
        filled = (entry for entry in spaced if len(entry[0].sample(entry[0].columns[0])))
        return list(islice(filled, 8)) or self._parts[:1]

    def sample(self, name: str) -> pa.Array:
        pieces = []
        for part, constants in self._sampled:
            cells = part.sample(name if name in part.columns else part.columns[0])
            pieces.append(
                cells if name in part.columns else pa.repeat(constants.get(name, ""), len(cells))
            )
        return _stack(pieces)

    def read(self, uses: Mapping[str, Use], progress: Progress) -> Block:
        pieces: dict[str, list[pa.Array]] = {name: [] for name in uses}
        broken, done = [], 0
        for index, (part, constants) in enumerate(self._parts):
            progress(index / len(self._parts), "Reading the parts")
            own = {name: use for name, use in uses.items() if name in part.columns}
            block = part.read(own or {part.columns[0]: "text"}, no_progress)
            rows = len(next(iter(block.cells.values())))
            for name in uses:
                pieces[name].append(
                    block.cells[name] if name in own else pa.repeat(constants.get(name, ""), rows)
                )
            broken.append(block.broken + done)
            done += rows
        return Block({name: _stack(pieces.pop(name)) for name in uses}, np.concatenate(broken))


def _stack(pieces: list[pa.Array]) -> pa.Array:
    if len({piece.type for piece in pieces}) > 1:
        pieces = [as_text(piece) for piece in pieces]
    return whole(pa.chunked_array(pieces))
