"""What the reports of all tasks have in common."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from metrics_core.evaluation.finding import Finding
from metrics_core.evaluation.nouns import words_for
from metrics_core.evaluation.rivals import Rival, model_entries, rivals_of
from metrics_core.evaluation.slices import Breakdown, breakdown, period_groups, segment_groups
from metrics_core.evaluation.worse import model_got_worse
from metrics_core.lazy import lazy
from metrics_core.predictions import Predictions
from metrics_core.scenario import Scenario

FORMAT = 1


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
        own = self.find()
        warnings = sum(found.level == "warning" for found in own)
        return [*own[:warnings], *model_got_worse(self), *own[warnings:]]

    @lazy
    def rivals(self) -> list[Rival]:
        """Each other model, set against the main one."""
        return rivals_of(self)

    @lazy
    def segments(self) -> list[Breakdown]:
        """The results within the values of each segment column, under today's rule."""
        return [breakdown(self, groups) for groups in segment_groups(self.predictions)]

    @lazy
    def periods(self) -> Breakdown | None:
        groups = period_groups(self.predictions)
        return None if groups is None else breakdown(self, groups)

    @property
    def scope(self) -> str:
        """What every total is for, as the end of a sentence."""
        if self.scenario.volume is None:
            return "on this file"
        return f"per {self.scenario.period or 'period'}"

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
        across = {
            "models": model_entries(self),
            "segments": [entry for column in self.segments for entry in column.entries()] or None,
            "periods": self.periods and self.periods.entries(),
        }
        body = {"scenario": self.scenario, **self.parts(), **across}
        return strict({**head, **body, "findings": findings})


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
