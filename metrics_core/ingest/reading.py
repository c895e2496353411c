"""Every choice that is needed to read a table, and the doubts about them."""

from dataclasses import dataclass
from typing import Literal

from metrics_core.notes import Note
from metrics_core.options import Options
from metrics_core.predictions import Origin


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
