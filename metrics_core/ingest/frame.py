"""One pass over the columns, to guess or to apply: the rows still in use, and what was said."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from metrics_core.errors import InputError, Question
from metrics_core.formats import listed
from metrics_core.ingest.cells.labels import Labels
from metrics_core.ingest.cells.numbers import Numbers
from metrics_core.ingest.cells.text import as_text, quoted, some
from metrics_core.ingest.columns import Columns, Mask
from metrics_core.lazy import lazy
from metrics_core.notes import Message, Note, Remedy
from metrics_core.options import Options
from metrics_core.predictions import Floats


class Frame:
    def __init__(self, columns: Columns, options: Options) -> None:
        self.columns, self.options = columns, options
        self.table, self.profile = columns.table, columns.profile
        self.notes: list[Note] = []
        self.warnings: list[Note] = []
        self.dropped: list[tuple[Note, NDArray[np.int64]]] = []

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.columns.places)

    @lazy
    def used(self) -> Mask:
        return np.ones(self.columns.size, bool)

    def in_use(self, values: NDArray[Any]) -> NDArray[Any]:
        return values[self.used] if self.dropped else values

    @property
    def without_outcome(self) -> NDArray[np.int64]:
        unknown = (rows for reason, rows in self.dropped if reason.code == "no_outcome")
        return np.concatenate([np.empty(0, np.int64), *unknown])

    def settle(self, **choices: Any) -> None:
        self.options = replace(self.options, **choices)

    def note(self, text: Message, *remedies: Remedy, warn: bool = False, code: str = "") -> None:
        if (note := Note(text, *remedies, code=code)) not in self.notes:
            self.notes.append(note)
            if warn:
                self.warnings.append(note)

    def publish_notes(self) -> None:
        """Keep what this pass has said with the columns, for the Predictions that follow."""
        self.columns.notes += self.notes
        self.columns.warnings += self.warnings

    def labels(self, name: str) -> Labels:
        labels = self.columns.labels(name)
        written = zip(labels.names, map(dict.fromkeys, labels.spellings), strict=True)
        if merged := [f"{some(list(w))} as {quoted(label)}" for label, w in written if len(w) > 1]:
            more = "; and likewise for other classes" if len(merged) > 4 else ""
            self.note(f"In {quoted(name)}, read {'; '.join(merged[:4])}{more}.")
        return labels

    def numbers(self, name: str) -> Numbers:
        numbers = self.columns.numbers(name)
        if len(text_at := numbers.text_at[self.used[numbers.text_at]]):
            example = as_text(self.columns.cells(name, "number").take(text_at[:1]))[0].as_py()
            found = f"{quoted(name)} should hold numbers, but has text such as {quoted(example)}"
            if not np.isfinite(numbers.values).any():
                raise InputError(f"{found} and no numbers. Choose another column.")
            if not self.options.unreadable:
                rows = self.columns.where(text_at)
                question = f"{found} at {rows}. Correct the file, or leave such rows out?"
                raise Question(question, "unreadable", ["leave-out"])
            text = np.zeros(len(self.used), bool)
            text[text_at] = True
            self.drop(text, f"{quoted(name)} is text such as {quoted(example)}")
        if numbers.spellings:
            self.note(f"Read {quoted(name)} with {listed(list(dict.fromkeys(numbers.spellings)))}.")
        if numbers.unsure:
            thousands = Remedy("If the point marks thousands, say so", "decimal", "comma")
            self.note(f"{numbers.unsure} The first was taken.", thousands, warn=True)
        return numbers

    def require(self, name: str, values: Floats) -> None:
        """Leave out the rows that have no usable value."""
        if not np.isfinite(values).all():
            self.drop(np.isnan(values), f"{quoted(name)} is missing")
            self.drop(np.isinf(values), f"{quoted(name)} is infinite")

    def drop(self, rows: Mask, reason: str, code: str = "") -> None:
        """The code is "no_outcome", "no_cases" for a row that stands for none, or "total"."""
        if len(positions := np.flatnonzero(rows & self.used)):
            self.used[positions] = False
            self.dropped.append((Note(reason, code=code), positions))
            if not self.used.any():
                reasons = listed([reason.text for reason, _ in self.dropped], "or")
                raise InputError(
                    f"No row can be used: in every one, {reasons}. Check that the right columns "
                    "are chosen and that they are filled in."
                )
