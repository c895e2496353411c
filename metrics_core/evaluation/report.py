"""What the reports of all tasks have in common."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Literal

import numpy as np

from metrics_core.evaluation.nouns import words_for
from metrics_core.lazy import lazy
from metrics_core.predictions import Predictions
from metrics_core.scenario import Scenario

FORMAT = 1


@dataclass(frozen=True)
class Finding:
    """Something in the numbers that the reader should know, and what to do about it."""

    code: str
    title: str
    message: str
    level: Literal["warning", "advice"] = "advice"


class Report(ABC):
    def __init__(
        self, predictions: Predictions, scenario: Scenario, proposals: Sequence[Scenario] = ()
    ) -> None:
        self.predictions = predictions
        self.scenario = scenario
        self.proposals = tuple(proposals)
        self.words = words_for(predictions, scenario.words)
        self.check()

    def __repr__(self) -> str:
        return f"<Report on {self.predictions.name!r}: {self.predictions.task}; see to_dict()>"

    @abstractmethod
    def check(self) -> None:
        """Refuse a scenario that does not fit these predictions."""

    @abstractmethod
    def find(self) -> list[Finding]:
        """The findings that apply, the most pressing first."""

    @abstractmethod
    def parts(self) -> dict[str, Any]:
        """This task's keys of the JSON form."""

    @lazy
    def findings(self) -> list[Finding]:
        return self.find()

    @property
    def notes(self) -> list[str]:
        """How the file was read, and what was assumed."""
        return list(self.predictions.notes)

    def to_dict(self) -> dict[str, Any]:
        predictions = self.predictions
        binary = predictions.task == "binary"
        data = {
            "name": predictions.name,
            "sha256": predictions.sha256,
            "rows": predictions.rows,
            "skipped": predictions.skipped,
            "cases": predictions.cases,
            "positives": predictions.positives if binary else None,
            "positive": predictions.positive if binary else None,
            "lower_is_positive": predictions.lower_is_positive,
            "columns": predictions.columns,
            "notes": self.notes,
            "warnings": predictions.warnings,
        }
        findings = [{"code": found.code, "message": found.message} for found in self.findings]
        head = {"format": FORMAT, "task": predictions.task, "data": data}
        return strict({**head, "scenario": self.scenario, **self.parts(), "findings": findings})


def strict(value: Any) -> Any:
    """Plain lists, dicts and numbers. Strict JSON has no NaN or infinity, so those become None."""
    if hasattr(value, "to_dict"):
        return strict(value.to_dict())
    if is_dataclass(value):
        return {entry.name: strict(getattr(value, entry.name)) for entry in fields(value)}
    if isinstance(value, Mapping):
        return {key: strict(entry) for key, entry in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return strict(value.tolist())
    if isinstance(value, list | tuple):
        return [strict(entry) for entry in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
