"""What the reports of all tasks have in common."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import date
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from metrics_core.analysis.uncertainty.variance import DesignEffect
from metrics_core.evaluation.across.findings import model_got_worse
from metrics_core.evaluation.across.rivals import Rival, model_entries, rivals_of
from metrics_core.evaluation.across.segments import (
    Breakdown,
    breakdown,
    period_groups,
    segment_groups,
)
from metrics_core.evaluation.finding import Finding
from metrics_core.evaluation.results import Results
from metrics_core.lazy import lazy
from metrics_core.notes import Note

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go

FORMAT = 1


def _notebook() -> ModuleType:
    from metrics_core.present import notebook

    return notebook


class Report(Results):
    """Each part is computed when it is first read. `to_dict` gives all of it as JSON.

    In Jupyter it shows itself.

    >>> import metrics_core as mc
    >>> report = mc.evaluate(mc.from_counts(tp=3, fp=2, fn=1, tn=4))
    >>> report.current.recall, report.to_dict()["data"]["cases"]
    (0.75, 10)
    >>> list(report.figures()), "The model" in report.tables()
    (['Confusion matrix: today'], True)
    """

    @abstractmethod
    def find(self) -> list[Finding]:
        """The findings that apply, the most pressing first."""

    @abstractmethod
    def parts(self) -> dict[str, Any]:
        """This task's keys of the JSON form."""

    @property
    @abstractmethod
    def design_effect(self) -> DesignEffect:
        """What the file's clusters do to the variance of the saving, or of the main measure."""

    @lazy
    def findings(self) -> list[Finding]:
        own = self.find()
        warnings = sum(found.level == "warning" for found in own)
        return self.say([*own[:warnings], *model_got_worse(self), *own[warnings:]])

    @lazy
    def warnings(self) -> list[Finding]:
        """Doubts about the file, then about the result. They go wherever the figures go."""
        of_file = [
            Finding("file", "About the file", w, "warning") for w in self.predictions.warnings
        ]
        return of_file + [found for found in self.findings if found.level == "warning"]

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

    def figures(self) -> dict[str, go.Figure]:
        """The Plotly figures that apply to these predictions, by title."""
        return _notebook().figures(self)

    def tables(self) -> dict[str, pd.DataFrame]:
        """The report's tables by title, with cells as they are printed. `to_dict` has numbers."""
        return _notebook().tables(self)

    def _repr_html_(self) -> str:
        return _notebook().as_html(self)

    def to_dict(self) -> dict[str, Any]:
        """What `report --format json` prints; docs/reference.md lists the keys."""
        predictions = self.predictions
        binary = predictions.task == "binary"
        data = {
            "name": predictions.name,
            "where": predictions.options.get("where", []),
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
        task = "automate" if predictions.automates else predictions.task
        head = {"format": FORMAT, "task": task, "data": data}
        across = {
            "models": model_entries(self, self.rivals),
            "segments": [entry for column in self.segments for entry in column.entries()] or None,
            "periods": self.periods and self.periods.entries(),
        }
        body = {"scenario": self.scenario, **self.parts(), **across}
        body["dependence"] = _dependence(self.design_effect)
        return strict({**head, **body, "findings": findings})


def _dependence(effect: DesignEffect) -> dict[str, Any] | None:
    if not effect.clusters:
        return None
    ratio = float(f"{max(1.0, effect.ratio):.6g}")
    return {"column": effect.column, "clusters": effect.clusters, "design_effect": ratio}


def strict(value: Any) -> Any:
    """Plain lists, dicts and numbers. Strict JSON has no NaN or infinity, so those become None."""
    if isinstance(value, Note | date):
        return str(value)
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
