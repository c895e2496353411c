"""A confusion matrix that was typed in."""

import hashlib
import math

import numpy as np

from metrics_core.errors import InputError
from metrics_core.predictions import Model, Predictions
from metrics_core.reading import Origin


def from_counts(*, tp: float, fp: float, fn: float, tn: float) -> Predictions:
    """Predictions for four counts: caught, false alarms, missed and left alone.

    >>> from_counts(tp=3, fp=2, fn=1, tn=4).cases
    10
    """
    counts = np.array([_count(n, v) for n, v in {"tp": tp, "fp": fp, "fn": fn, "tn": tn}.items()])
    present = counts > 0
    if not present.any():
        raise InputError("All four counts are zero. Enter at least one case.")
    flagged = np.array([True, True, False, False])[present]
    origin = Origin("predicted", positive_spellings=("positive",))
    return Predictions(
        task="binary",
        actual=np.array([True, False, True, False])[present],
        models=(Model("predicted", "class", flagged, origin=origin),),
        labels=("negative", "positive"),
        count=counts[present],
        columns={"actual": "actual", "predicted": ["predicted"], "count": "count"},
        name="Typed counts",
        sha256=hashlib.sha256(repr(counts.tolist()).encode()).hexdigest(),
    )


def _count(name: str, value: float) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not (0 <= number <= 1e15 and number.is_integer()):
        raise InputError(f"The count {name} is {value!r}. Give a whole number, zero or more.")
    return number
