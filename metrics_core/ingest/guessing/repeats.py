"""Cases that come again: under each value of some column, or just by their ids."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from metrics_core.ingest.cells.labels import encoded
from metrics_core.ingest.cells.text import quoted
from metrics_core.ingest.conventions import rank, says
from metrics_core.ingest.frame import Frame
from metrics_core.ingest.guessing.evidence import BEYOND_CHANCE, strength

Codes = NDArray[Any]  # numbered from 0, in the order of first appearance
SMALL = 200_000  # rows. In a longer file, the sample must give cause to read another column
_FEW = 30  # values, which name groups and not cases
_AS_ONE = "so several models or runs would be scored as one"


def _codes(cells: Any) -> Codes:
    return np.asarray(
        pd.factorize(np.asarray(encoded(cells).indices.cast("int64").fill_null(-1)))[0]
    )


def joint(codes: Codes, *others: Codes) -> Codes:
    for column in others:
        codes = codes * (column.max() + 1) + column
        codes = pd.factorize(codes)[0]
    return codes


def changes(key: Codes, values: NDArray[Any]) -> tuple[int, int]:
    """The rows whose key came before, and how many of them have another value than it had then."""
    first = np.flatnonzero(np.diff(np.maximum.accumulate(key), prepend=-1))
    return len(key) - len(first), int((values != values[first][key]).sum())


def same_cases(key: Codes, outcome: Codes) -> bool:
    """Whether rows with one key share their outcome, beyond what chance would give."""
    repeats, differ = changes(key, outcome)
    by_chance = repeats * (1 - ((np.bincount(outcome) / len(outcome)) ** 2).sum())
    return bool(by_chance >= 3 and differ <= 0.05 * by_chance)


def _same_sequence(group: Codes, outcome: Codes) -> bool:
    """Whether each group has the same outcomes in the same order, and that is no simple pattern."""
    sizes = np.bincount(group)
    if np.ptp(sizes) or sizes[0] < 12:
        return False
    rows = outcome[np.argsort(group, kind="stable")].reshape(len(sizes), -1)
    classes = len(np.unique(rows[0]))
    if (np.diff(rows[0]) != 0).sum() < classes <= sizes[0] / 2:  # stratified, and sorted by class
        return False
    shifts = range(1, min(sizes[0] // 2, 24) + 1)
    return (rows == rows[0]).all() and all((rows[0, n:] != rows[0, :-n]).sum() > 3 for n in shifts)


def _same_tally(group: Codes, outcome: Codes) -> bool:
    """Whether each group has the same outcomes, in any order, as stratified folds also do."""
    sizes = np.bincount(group)
    if np.ptp(sizes) or sizes[0] < 12:
        return False
    rows = outcome[np.lexsort((outcome, group))].reshape(len(sizes), -1)
    return bool((rows == rows[0]).all())


def _may_stack(frame: Frame, name: str) -> bool:
    """Stacked rows come in groups of one size and, in a long file, in blocks or in turns."""
    codes = _codes(frame.profile(name).cells)
    sizes, steps = np.bincount(codes), np.diff(codes)
    orderly = (steps != 0).mean() < 0.02 or (steps % len(sizes) == 1).mean() > 0.95
    even = sizes.max() <= 4 * sizes.min() or len(sizes) > 8
    return bool(even and (orderly or says(name, "run") or frame.columns.size <= SMALL))


def _repeats_in_sample(frame: Frame, name: str) -> bool:
    key, outcome = (_codes(frame.profile(n).cells) for n in (name, frame.options.actual or ""))
    return len(key) == len(outcome) and same_cases(key, outcome)


def acts_as_id(frame: Frame, name: str) -> bool:
    """Whatever its name: many values, each in a few rows that share their outcome."""
    seen = frame.profile(name)
    if not _FEW <= seen.variety < len(seen.cells) or np.bincount(_codes(seen.cells)).max() > 10:
        return False
    if seen.is_fractional or not _repeats_in_sample(frame, name):
        return False
    # A measurement that separates the classes keeps its outcome too, but so do its neighbours.
    return not seen.is_numeric or strength(frame, name, frame.options.actual or "") < BEYOND_CHANCE


def time_columns(frame: Frame, names: Sequence[str]) -> list[str]:
    return [name for name in names if is_time(frame, name)][:3]


def is_time(frame: Frame, name: str) -> bool:
    return name == frame.options.date or says(name, "time") or frame.profile(name).kind == "date"


def codes_in_use(frame: Frame, name: str) -> Codes:
    if name == frame.options.date:
        dates = frame.columns.dates(name, frame.options.date_order).values
        values = dates.to_numpy().view(np.int64)
    else:
        values = frame.columns.keys(name).codes
    return np.asarray(pd.factorize(frame.in_use(values))[0])


def outcome_codes(frame: Frame) -> Codes:
    actual, columns = frame.options.actual or "", frame.columns
    if frame.options.task == "regression":
        return np.asarray(pd.factorize(frame.in_use(columns.numbers(actual).values))[0])
    return np.asarray(pd.factorize(frame.in_use(columns.labels(actual).codes))[0])


def keeps_outcome(frame: Frame, name: str) -> bool:
    return same_cases(codes_in_use(frame, name), outcome_codes(frame))


class Cases:
    """What tells the rows in use apart: their ids, their dates and their outcomes."""

    def __init__(
        self,
        frame: Frame,
        names: Sequence[str],
        groups: Sequence[str],
        times: Sequence[str],
        ordinary: Sequence[str],
    ) -> None:
        """The `ordinary` columns are folds and dates, under which an id may rightly come again."""
        self.frame, o = frame, frame.options
        self.ordinary = ordinary if frame.columns.size <= SMALL else ()
        self.groups = [name for name in (*groups, *self.ordinary) if _may_stack(frame, name)]
        ids = [name for name in names if rank(name, "id") is not None and not says(name, "model")]
        if not (o.id or any(says(name, "key") for name in ids)):
            ids[:0] = [n for n in names if n not in (*ids, *times) and acts_as_id(frame, n)][:1]
        self.ids = [o.id] if o.id else ids[:3]
        # Without an id, a file's name or a text may tell the cases apart.
        texts = [p for p in map(frame.profile, names) if self.groups and p.kind == "text"]
        fullest = sorted((p for p in texts if p.variety >= 10), key=lambda p: -p.variety)[:1]
        keys = self.ids or [seen.name for seen in fullest]
        self.keys: dict[str, Codes] = {}
        if self.groups:
            frame.columns.fetch(
                {n: "label" if n in self.groups else "text" for n in (*self.groups, *keys)}
            )
            self.keys = {name: self._column(name, "text") for name in keys}
            self.times = [codes_in_use(frame, name) for name in times]
            self.outcome = outcome_codes(frame)

    def _column(self, name: str, use: Any) -> Codes:
        cells = self.frame.columns.cells(name, use)
        return _codes(cells.filter(self.frame.used) if self.frame.dropped else cells)

    def stacked(self) -> tuple[str, str, bool] | None:
        """The column that the cases come again under, the evidence, and whether it names models."""
        for name in sorted(self.groups, key=lambda name: (not says(name, "model"), name)):
            sizes = np.bincount(group := self._column(name, "label"))
            if len(sizes) < 2 or np.ptp(sizes) > 0.25 * sizes.max():
                continue
            if name not in self.ordinary and (found := self._by_id(name, group)):
                return name, *found
            shuffled = says(name, "run") and _same_tally(group, self.outcome)
            if shuffled or _same_sequence(group, self.outcome):
                return name, f"has the same outcomes under each value, {_AS_ONE}", True
            if says(name, "outcome") and not (np.ptp(sizes) or self.frame.profile(name).is_numeric):
                return name, "names several outcomes, which would be scored as one", False
        return None

    def _by_id(self, name: str, group: Codes) -> tuple[str, bool] | None:
        # Two ids may cross, as users and products do, and so may stores and kinds of goods.
        odd = says(name, "outcome") or (
            self.frame.options.task != "regression" and rank(name, "id") is None
        )
        for id_name in (id_name for id_name in self.keys if id_name != name):
            for key in (self.keys[id_name], joint(self.keys[id_name], *self.times)):
                size, pairs = key.max() + 1, joint(key, group).max() + 1
                if size >= 5 and pairs >= 0.8 * size * (group.max() + 1):
                    each = f"has the same {quoted(id_name)} under each value"
                    if same_cases(key, self.outcome):
                        return f"{each}, {_AS_ONE}", True
                    if pairs == len(key) and odd and not says(id_name, "row"):
                        return f"{each}, so several outcomes would be scored as one", False
        return None
