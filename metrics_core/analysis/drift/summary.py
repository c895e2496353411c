"""What a rule did to some cases, as sums that can be stored and added up over periods."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from metrics_core.analysis.drift.effects import Effects, averaged, between, model_effects
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Cell, Ledger
from metrics_core.analysis.ranking.sweep import Sweep
from metrics_core.analysis.uncertainty.areas import roc_auc_variance
from metrics_core.analysis.uncertainty.costs import CLASSES, Scales
from metrics_core.analysis.uncertainty.from_sweep import counted
from metrics_core.analysis.uncertainty.totals import Totals
from metrics_core.analysis.uncertainty.variance import DesignEffect, Z
from metrics_core.decimals import shortest
from metrics_core.predictions import Floats

CHOICES = range(3)
AS_IS = (1.0, 1.0)
FLAGGED, PASSED = LinearForm.counting(tp=1, fp=1), LinearForm.counting(fn=1, tn=1)
_MARKS = (0.1, 0.3, 0.5, 0.7, 0.9)


@dataclass(frozen=True, eq=False)
class RuleSummary:
    """All at the file's own weights. A part is some cases' weight, and their squared weights.

    | Sum       | Holds                                                                 |
    |-----------|-----------------------------------------------------------------------|
    | `cases`   | for each class, the positives first                                   |
    | `choices` | a part for each class and choice                                      |
    | `beyond`  | a part for each class and mark: the cases whose scores reach it       |
    | `ranking` | a weight w, w × ROC AUC, and w² × its variance                        |
    | any other | for each class, the `Totals` of a cost, a saving or a column          |
    """

    sums: Mapping[str, Floats]
    has_outcomes: bool = True  # without them, all cases stand among the negatives
    effects: Effects = field(default_factory=dict)

    @classmethod
    def of(cls, ledger: Ledger, scores: Sweep | None, marks: Sequence[float]) -> RuleSummary:
        """`scores` is the sweep of the model's own scores, for a rule that reads them."""
        sides = [ledger.sweep.side(positive) for positive in CLASSES]
        sums: dict[str, Any] = {
            "cases": [side.cases for side in sides],
            "choices": [[_part(ledger, n, positive) for n in CHOICES] for positive in CLASSES],
        }
        if scores is not None:
            reached = [scores.at(mark) for mark in marks]
            parts = [[_part(at, 1, positive) for at in reached] for positive in CLASSES]
            sums |= {"beyond": parts, "ranking": _ranking(scores)}
        return replace(cls.from_dict(sums), effects=model_effects(ledger, scores, marks))

    @classmethod
    def from_dict(cls, sums: Mapping[str, Any], has_outcomes: bool = True) -> RuleSummary:
        return cls({name: np.array(values, float) for name, values in sums.items()}, has_outcomes)

    def to_dict(self) -> dict[str, Any]:
        return {name: values.tolist() for name, values in self.sums.items()}

    def __add__(self, other: RuleSummary) -> RuleSummary:
        """Only what both know is kept."""
        both = {name: own + other.sums[name] for name, own in self.sums.items() if name in other}
        effects = averaged([(self.effects, self.cases), (other.effects, other.cases)])
        return RuleSummary(both, self.has_outcomes and other.has_outcomes, effects)

    def effect_since(self, then: RuleSummary, code: str) -> DesignEffect:
        """The design effect on one test of these cases against earlier ones."""
        return between((then.effects, then.cases), (self.effects, self.cases), code)

    def __contains__(self, name: str) -> bool:
        return name in self.sums

    def with_totals(self, name: str, classes: Sequence[Totals]) -> RuleSummary:
        sums = np.array([totals.sums for totals in classes])
        return replace(self, sums={**self.sums, name: sums})

    @property
    def cases(self) -> int:
        return int(self.sums["cases"].sum())

    @property
    def classes(self) -> Floats:
        """A part for each class."""
        return self.sums["choices"].sum(axis=1)

    @property
    def mass(self) -> float:
        return float(self.classes[:, 0].sum())

    @property
    def has_both_classes(self) -> bool:
        return bool(self.classes[:, 0].all())

    def scales(self, prevalence: float | None) -> Scales:
        """For as many cases as there are, at that rate of positives."""
        if prevalence is None or not self.has_both_classes:
            return AS_IS
        positives, negatives = self.classes[:, 0].tolist()
        return prevalence * self.mass / positives, (1 - prevalence) * self.mass / negatives

    def parts(self, form: LinearForm) -> Floats:
        """For each class, the part that a form counts."""
        counted = [[Cell(n, positive) in form.terms for n in CHOICES] for positive in CLASSES]
        return (self.sums["choices"] * np.array(counted)[..., None]).sum(axis=1)

    def share(self, inside: LinearForm, outside: LinearForm, scales: Scales = AS_IS) -> Totals:
        return share_of_parts(self.parts(inside), self.parts(outside), scales)

    @property
    def rate(self) -> Totals:
        return self.share(LinearForm.counting(tp=1, fn=1), LinearForm.counting(fp=1, tn=1))

    @property
    def recall(self) -> Totals:
        return self.share(LinearForm.counting(tp=1), LinearForm.counting(fn=1))

    @property
    def false_alarm_rate(self) -> Totals:
        return self.share(LinearForm.counting(fp=1), LinearForm.counting(tn=1))

    def by_class(self, name: str, scales: Scales = AS_IS) -> list[Totals]:
        return [Totals(*row).reweighted(s) for row, s in zip(self.sums[name], scales, strict=True)]

    def total(self, name: str, scales: Scales = AS_IS) -> float:
        return float(sum(totals.total for totals in self.by_class(name, scales)))


def share_of_parts(hits: Floats, misses: Floats, scales: Scales = AS_IS) -> Totals:
    """From a part for each class: the share, among as many equal cases as would be as noisy."""
    factors = np.array(scales)[:, None] ** [1, 2]
    (hit, hit_squares), (miss, miss_squares) = (
        (np.maximum(part, 0) * factors).sum(axis=0).tolist() for part in (hits, misses)
    )
    if not (mass := hit + miss) or not hit_squares + miss_squares:
        return Totals()
    share = hit / mass
    if spread := hit_squares * (1 - share) ** 2 + miss_squares * share**2:
        return Totals.of_trials(share, hit * miss / spread)
    return Totals.of_trials(share, mass**2 / (hit_squares + miss_squares))


def _part(ledger: Ledger, choice: int, positive: bool) -> tuple[float, float]:
    totals = counted(ledger.sweep.side(positive), *ledger.span(choice, positive), clustered=False)
    return totals.mass, totals.squares


def _ranking(scores: Sweep) -> list[float]:
    """Periods' areas are averaged, so that scores which shift between them do not lower it."""
    area, variance = scores.roc_auc, scores.remembered(roc_auc_variance)
    if area is None or variance is None:
        return [0.0, 0.0, 0.0]
    sides = (
        counted(side, 0, len(side), clustered=False) for side in (scores.positive, scores.negative)
    )
    weight = 1 / sum(part.squares / part.mass**2 for part in sides)
    error = min(math.sqrt(variance.plain), max(area, 1 - area) / Z)
    return [weight, weight * area, (weight * error) ** 2]


def marks_of(scores: Sweep) -> list[float]:
    """Round scores that divide the negatives. None lies on a case, where rounding could move it."""
    side, marks = scores.negative, set()
    for share in _MARKS if len(side) else ():
        rows = bisect_left(range(1, len(side)), share * side.total, key=side.mass_upto)
        last, following = scores.gap(scores.at(scores.turned(side.keys[rows])))
        if last is not None and following is not None:
            ends = (scores.turned(last * near + following * (1 - near)) for near in (0.75, 0.25))
            marks.add(float(scores.turned(shortest(*ends))))
    return sorted(marks)
