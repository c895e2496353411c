"""What a task's reader hands back: arrays over all the table's rows, and the choices it made."""

from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from metrics_core.predictions import Model, Task


@dataclass(frozen=True, eq=False)
class Outcome:
    task: Task
    actual: NDArray[Any]
    models: list[Model]
    labels: tuple[str, ...] = ()
    cut: float | None = None
    choices: dict[str, Any] = field(default_factory=dict)  # options that would repeat them
    known: NDArray[Any] | None = None  # the rows whose actual class is known
