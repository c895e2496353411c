"""Predictions for the tests of regression, several classes, rival models and segments."""

from dataclasses import replace

import numpy as np
import pandas as pd

import metrics_core as mc
from metrics_core.predictions import Model


def build(task, actual, *outputs, labels=(), segment=None, date=None, **sizes):
    def model(name, values):
        kind = {"binary": "score", "regression": "number", "multiclass": "class"}[task]
        values = np.asarray(values, int if kind == "class" and np.ndim(values) == 1 else float)
        kind = "probabilities" if values.ndim == 2 else kind
        return Model(name, kind, values, bool(values.min() >= 0 and values.max() <= 1))

    columns, kept = {}, {}
    if segment is not None:
        columns["segment"], kept["group"] = ["group"], pd.Series(segment)
    if date is not None:
        columns["date"], kept["day"] = "day", pd.Series(pd.to_datetime(date))
    return mc.Predictions(
        task,
        np.asarray(actual, {"binary": bool, "regression": float, "multiclass": int}[task]),
        tuple(model(name, values) for name, values in zip("abcdef", outputs, strict=False)),
        tuple(labels) or (("0", "1") if task == "binary" else ()),
        columns=columns,
        kept=kept,
        **{name: np.asarray(values, float) for name, values in sizes.items()},
    )


def rows_of(predictions, rows, **changes):
    """The same predictions in another order, or with rows repeated."""
    sizes = {n: getattr(predictions, n) for n in ("amount", "count", "weight")}
    taken = {
        "actual": predictions.actual[rows],
        "models": tuple(replace(m, values=m.values[rows]) for m in predictions.models),
        "kept": {n: c.iloc[rows].reset_index(drop=True) for n, c in predictions.kept.items()},
        **{name: column[rows] for name, column in sizes.items() if column is not None},
    }
    return replace(predictions, **{**taken, **changes})


def codes(report):
    return [finding.code for finding in report.findings]


def months(periods, each):
    return np.repeat(
        pd.date_range("2025-01-15", periods=periods, freq=pd.DateOffset(months=1)), each
    )
