"""What was predicted and what happened: the clean form that every calculation starts from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from metrics_core.lazy import lazy
from metrics_core.notes import Note
from metrics_core.options import Options
from metrics_core.reading import Kind, Origin, Output, Reading

if TYPE_CHECKING:
    import pandas as pd

    from metrics_core.policy.earlier import EarlierDecision

Task = Literal["binary", "multiclass", "regression"]
Floats = NDArray[np.float64]

# For automation: the two classes, a confidence that is no column, and two of the kept columns.
GRADES = ("right", "wrong")
HIGHEST = "highest probability"
ACTUAL_CLASS, ANSWER = "Actual class", "Model's answer"


def titled(name: str, where: Sequence[str]) -> str:
    return f"{name} (only {', '.join(where)})" if where else name


@dataclass(frozen=True, eq=False)
class Model:
    """One model's output for each row.

    | kind            | values                                                        |
    |-----------------|---------------------------------------------------------------|
    | `score`         | finite float64                                                |
    | `class`         | bool (binary: flagged or not), or codes into `labels`         |
    | `probabilities` | float64, one column for each of `labels`                      |
    | `number`        | finite float64                                                |
    """

    name: str
    kind: Kind
    values: NDArray[Any]
    is_probability: bool = False
    origin: Origin | None = None
    class_origins: tuple[Origin | None, ...] = ()  # multiclass: of each label against the rest

    @property
    def output(self) -> Output:
        is_share = self.is_probability and self.kind == "score"
        return Output(self.name, self.kind, self.origin, self.class_origins, is_share)


@dataclass(frozen=True, eq=False)
class LeftOut:
    """Rows of the file that were not used, for one reason."""

    reason: str
    row_numbers: NDArray[np.int64]
    no_score: bool = False  # the main model gave them nothing. Not saved with a project


@dataclass(frozen=True, eq=False)
class Predictions:
    """The usable rows of a file. All arrays are aligned, and none has a missing value.

    >>> import metrics_core as mc
    >>> predictions = mc.load(b"actual,score\\n1,0.9\\n0,0.6\\n1,\\n0,0.1\\n")
    >>> predictions.task, predictions.rows, predictions.skipped, predictions.model.values.tolist()
    ('binary', 3, 1, [0.9, 0.6, 0.1])
    """

    task: Task
    actual: NDArray[Any]  # binary: bool; multiclass: codes into `labels`; regression: float64
    models: tuple[Model, ...]  # the first is the main one
    labels: tuple[str, ...] = ()  # binary: (negative, positive)
    amount: Floats | None = None
    count: Floats | None = None  # whole numbers above zero
    weight: Floats | None = None  # above zero
    lower_is_positive: bool = False
    columns: Mapping[str, Any] = field(default_factory=dict)  # role -> column name or names
    kept: Mapping[str, pd.Series] = field(default_factory=dict)  # ids, segments, dates, by name
    row_numbers: NDArray[np.integer] | None = None  # as a spreadsheet shows them; None: 2, 3, ...
    left_out: tuple[LeftOut, ...] = ()
    notes: tuple[Note, ...] = ()  # each interpretation made, and the rows left out
    warnings: tuple[Note, ...] = ()  # the notes that should change how far one trusts the result
    name: str = ""
    sha256: str = ""
    query: Mapping[str, str] = field(default_factory=dict)  # its "connection" and "sql"
    is_reduced: bool = False  # each row is a warehouse's total, with its score rounded to a step
    reading: Reading | None = None  # None where the rows came from no table
    # For each label of the column of today's decisions, the cases left out for a missing outcome.
    today_without_outcome: Mapping[str, int] = field(default_factory=dict)
    today_spellings: Mapping[str, Sequence[str]] = field(default_factory=dict)  # of each such label
    # The table's own spelling of each name that was tidied, or that has a twin in another case.
    headings: Mapping[str, str] = field(default_factory=dict)
    scores_without_outcome: Floats | None = None  # the main score of each such row that has one
    has_outcomes: bool = True  # if not, `actual` is all zero and means nothing
    cases_without_score: Floats | None = None  # for each of two classes, where that is known
    earlier: EarlierDecision | None = None  # the decision in force, which is then the baseline

    def __repr__(self) -> str:
        return f"<Predictions {self.name!r}: {self.task}, {self.rows:,} rows>"

    @property
    def options(self) -> dict[str, Any]:
        """The keywords of `load` that repeat the reading."""
        return self.reading.options.to_dict() if self.reading else {}

    @property
    def automates(self) -> bool:
        """Whether the positives are the model's wrong answers, and the score is its confidence."""
        return bool(self.reading and self.reading.options.task == "automate")

    @property
    def cut(self) -> float | None:
        """The threshold that a predicted class shows to be in use."""
        return self.reading.cut if self.reading else None

    def settled_reading(self) -> Reading:
        """The reading or, for rows that came from no table, that of a table like them."""
        if self.reading:
            return self.reading
        named = {"actual": "actual", "task": self.task, **self.columns}
        named |= {"today_column": named.pop("today", None)}
        outputs = tuple(model.output for model in self.models)
        return Reading(Options.of(named), outputs, self.labels)

    @property
    def title(self) -> str:
        """The file's name, and which of its rows are in use."""
        return titled(self.name, self.options.get("where", ()))

    @property
    def model(self) -> Model:
        return self.models[0]

    @property
    def reversed(self) -> tuple[str, ...]:
        """The rivals whose scores run the other way from the main model's."""
        return tuple(self.options.get("reverse", ()))

    @property
    def rows(self) -> int:
        return len(self.actual)

    @property
    def skipped(self) -> int:
        return sum(len(group.row_numbers) for group in self.left_out)

    @lazy
    def cases(self) -> int:
        return self.rows if self.count is None else int(self.count.sum())

    @lazy
    def positives(self) -> int:
        """Cases of the positive class, in a binary task."""
        if self.count is None:
            return int(np.count_nonzero(self.actual))
        return int(self.count[self.actual].sum())

    @property
    def positive(self) -> str:
        return self.labels[1]

    @lazy
    def mass(self) -> Floats | None:
        """What each row adds to a total: its count times its weight. None where that is 1."""
        if self.count is None or self.weight is None:
            return self.weight if self.count is None else self.count
        return self.count * self.weight

    def take(self, rows: NDArray[np.integer]) -> Predictions:
        """The rows at some positions. What describes the whole file is kept as it is."""
        sizes: dict[str, Any] = {
            name: column[rows]
            for name in ("amount", "count", "weight")
            if (column := getattr(self, name)) is not None
        }
        return replace(
            self,
            actual=self.actual[rows],
            models=tuple(replace(model, values=model.values[rows]) for model in self.models),
            kept={name: own.take(rows).reset_index(drop=True) for name, own in self.kept.items()},
            row_numbers=self.numbers_of(rows),
            **sizes,
        )

    def numbers_of(self, positions: NDArray[np.integer]) -> NDArray[np.integer]:
        """The file's row numbers for positions in these arrays."""
        return positions + 2 if self.row_numbers is None else self.row_numbers[positions]
