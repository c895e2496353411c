"""Curves small enough to draw several at once: rival models, or each class against the rest."""

from dataclasses import dataclass

from metrics_core.analysis.ranking.sweep import Sweep, sweep
from metrics_core.analysis.ranking.thinning import thinned
from metrics_core.predictions import Floats, Model, Predictions

_POINTS = 300


@dataclass(frozen=True, eq=False)
class Overlay:
    name: str
    roc_auc: float | None
    average_precision: float | None
    positive_rate: float
    # From the first step that flags anything.
    recall: Floats
    precision: Floats
    false_alarm_rate: Floats


def overlay(curve: Sweep, name: str) -> Overlay | None:
    if not curve.has_both_classes:
        return None
    totals = curve.totals(thinned(curve, _POINTS, [1, len(curve) - 1])[1:])
    return Overlay(
        name,
        curve.roc_auc,
        curve.average_precision,
        curve.positives / curve.total,
        totals.tp / curve.positives,
        totals.tp / totals.flagged,
        totals.fp / curve.negatives,
    )


def against_the_rest(predictions: Predictions, model: Model) -> list[Overlay | None]:
    """One for each class; None for a class with no case. Only one sweep is held at a time."""
    return [
        overlay(
            sweep(
                predictions.actual == code,
                model.values[:, code].copy(),
                count=predictions.count,
                weight=predictions.weight,
            ),
            label,
        )
        for code, label in enumerate(predictions.labels)
    ]
