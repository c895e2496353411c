"""Giving a role to a column that was kept with the predictions, when the file itself is gone."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from metrics_core.errors import InputError
from metrics_core.ingest import against_the_rest
from metrics_core.ingest.cells.dates import looks_like_date, parse_dates
from metrics_core.predictions import Model, Predictions


def kind_of(predictions: Predictions, name: str) -> str:
    """date, number or text."""
    column = predictions.kept[name]
    if column.dtype.kind in "Miuf":
        return "date" if column.dtype.kind == "M" else "number"
    cells = [str(cell) for cell in column.dropna().head(50)]
    return "date" if 2 * sum(map(looks_like_date, cells)) > len(cells) else "text"


def _model(predictions: Predictions, name: str) -> Model:
    for model in predictions.models:
        if model.name == name:
            return model
    values = predictions.kept[name].to_numpy(float)
    if not np.isfinite(values).all():
        raise InputError(
            f"'{name}' is empty in some rows, and models must be compared on the same cases. Load "
            "the file again and choose it there, which leaves those rows out."
        )
    is_probability = bool(values.min() >= 0 and values.max() <= 1)
    return Model(name, predictions.model.kind, values, is_probability)


def with_roles(predictions: Predictions, **roles: Any) -> Predictions:
    """Takes `load`'s segment, date, date_order, reverse and positive, and its rivals."""
    if "positive" in roles:
        return against_the_rest(predictions, roles["positive"])
    named: dict[str, Any] = {
        role: roles[role] for role in ("segment", "date", "score", "predicted") if role in roles
    }
    kept, models = dict(predictions.kept), predictions.models
    if (date := named.get("date")) and kept[date].dtype.kind != "M":
        cells = pa.array(kept[date].astype(object), pa.string(), from_pandas=True)
        kept[date] = parse_dates(cells, date, roles.get("date_order"))[0]
    if names := named.get("score") or named.get("predicted"):
        for model in models:
            if model.name not in names and model.kind in ("score", "number"):
                kept.setdefault(model.name, pd.Series(model.values))  # to be chosen again
        chances = [model for model in models if model.kind == "probabilities"]
        models = (*(_model(predictions, name) for name in names), *chances)
    options = {**predictions.options, **roles}
    return replace(
        predictions,
        columns={**predictions.columns, **named},
        options={name: given for name, given in options.items() if given is not None},
        kept=kept,
        models=models,
    )
