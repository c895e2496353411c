"""Checks on the arrays that a notebook passes to `sweep`."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from metrics_core.errors import InputError
from metrics_core.predictions import Floats


def outcomes(y: ArrayLike, positive: object) -> NDArray[np.bool_]:
    """True for the positive class: the label given, else True or the larger of two numbers."""
    labels = np.asarray(y)
    if labels.ndim != 1 or not len(labels):
        raise InputError("y must be a list or a column with at least one outcome.")
    if labels.dtype == bool and positive is None:
        return labels
    if labels.dtype.kind in "fO":
        import pandas as pd

        if pd.isna(labels).any():
            raise InputError("y has missing values. Drop those rows, or use load(), which does.")
    if positive is not None:
        actual = np.asarray(labels == positive)
        if not actual.any() and (labels != labels[0]).any():
            raise InputError(f"No outcome is {positive!r}. Pass one of y's labels as positive=.")
        return actual
    if labels.dtype.kind == "O":
        labels = np.array(labels.tolist())
    if labels.dtype.kind not in "biuf":
        raise InputError("y holds text. Say which label is flagged with positive=.")
    low, high = labels.min(), labels.max()
    if low == high:
        return np.full(len(labels), high > 0)
    actual = labels == high
    if np.count_nonzero(actual) + np.count_nonzero(labels == low) < len(labels):
        raise InputError("y has more than two values. Say which is flagged with positive=.")
    return actual


def numbers(column: ArrayLike, name: str, length: int) -> Floats:
    try:
        values = np.asarray(column, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError(f"{name} must hold numbers only. Convert it, or use load().") from None
    if values.shape != (length,):
        raise InputError(
            f"{name} has shape {values.shape} and y has {length:,} rows. Pass one number a row."
        )
    if not np.isfinite(values).all():
        raise InputError(
            f"{name} has missing or infinite values. Drop those rows, or use load(), which does."
        )
    return values


def carrying_mass(columns: dict[str, Floats]) -> NDArray[np.bool_] | None:
    """Which rows have a count and weight above zero; None if all do."""
    used = None
    for name in ("count", "weight"):
        if name in columns and (least := columns[name].min()) <= 0:
            if least < 0:
                raise InputError(f"{name} has negative values. It must be zero or more.")
            used = columns[name] > 0 if used is None else used & (columns[name] > 0)
    if "count" in columns and (columns["count"] != np.floor(columns["count"])).any():
        raise InputError("count must hold whole numbers. Pass fractions as weight=.")
    if used is not None and not used.any():
        raise InputError("Every row has a count or weight of zero, so there is nothing to sweep.")
    return used
