"""Every choice that is needed to read a table, and the doubts about them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from metrics_core.errors import Question
from metrics_core.notes import Note
from metrics_core.options import Options
from metrics_core.predictions import Origin


class Pooled(Question):
    """Rows that do not belong together. Each choice is a value for `where`."""

    def __init__(self, warning: Note, column: str, values: Sequence[str], of_models: bool) -> None:
        self.warning, self.column, self.values, self.of_models = warning, column, values, of_models
        choices = [f"{column}={value}" for value in values]
        super().__init__(f"{warning.text} Which rows should be used?", "where", choices)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.warning, self.column, self.values, self.of_models)


@dataclass(frozen=True)
class Output:
    """Where one model's values are: a `Model`, before any are read."""

    name: str
    kind: Literal["score", "class", "probabilities", "number"]
    origin: Origin | None = None
    class_origins: tuple[Origin | None, ...] = ()
    is_share: bool = False  # a score that was seen to run from 0 to 1


@dataclass(frozen=True)
class Reading:
    options: Options  # with the task and each column named
    outputs: tuple[Output, ...]
    labels: tuple[str, ...] = ()  # as in Predictions
    classes: tuple[str, ...] = ()  # the outcomes that may occur: more, for one against the rest
    cut: float | None = None
    notes: tuple[Note, ...] = ()
    warnings: tuple[Note, ...] = ()  # the doubts: each is among the notes too
    pooled: Pooled | None = None  # the doubt that a front end may ask about instead
