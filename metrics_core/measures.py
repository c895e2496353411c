"""What can be added up over cases: the cases themselves, their amounts, or any numeric column."""

import numpy as np

from metrics_core.errors import InputError
from metrics_core.formats import counted, listed
from metrics_core.lazy import remembered
from metrics_core.notes import Remedy
from metrics_core.predictions import Floats, Predictions

CASES, AMOUNT = "cases", "amount"
_COLUMN = "column:"
LARGEST = 1e30  # cubes of the totals of larger values could overflow


def measure_of(column: str) -> str:
    """The measure that a cost line's `column` stands for."""
    return _COLUMN + column if column else AMOUNT


def column_of(measure: str) -> str:
    """The reverse of `measure_of`."""
    return "" if measure == AMOUNT else measure.removeprefix(_COLUMN)


def name_of(predictions: Predictions, measure: str) -> str:
    """What the file calls a measure's column."""
    return column_of(measure) or predictions.columns.get("amount", AMOUNT)


def values_of(predictions: Predictions, measure: str) -> Floats:
    """A finite number for each row, or an error that names the column."""
    return remembered(predictions, _values, column_of(measure))


def _values(predictions: Predictions, name: str) -> Floats:
    amount = name_of(predictions, AMOUNT)
    if name in ("", amount) and predictions.amount is not None:
        name, values = amount, predictions.amount
    elif not name:
        raise InputError(
            "A cost depends on each case's amount, and no amount column is in use. It can be a "
            "cost for each case instead.",
            Remedy("Or name the column", "amount"),
            code="no_amount",
        )
    else:
        values = _kept(predictions, name)
    if max(values.max(), -values.min()) > LARGEST:
        raise InputError(
            f"“{name}” holds numbers beyond {LARGEST:g}, too large to add up. Remove those rows "
            "if they stand for a missing value, or rescale the column."
        )
    return values


def _kept(predictions: Predictions, name: str) -> Floats:
    if name not in predictions.kept:
        others = [f"“{other}”" for other in cost_columns(predictions)][:12]
        instead = f", or use {listed(others, 'or')}" if others else ""
        raise InputError(
            f"A cost line takes its size from the column “{name}”, which was not read with these "
            f"predictions. Keep that column when the file is loaded{instead}.",
            code="unknown_column",
        )
    column = predictions.kept[name]
    if column.dtype.kind not in "iufb":
        raise InputError(
            f"A cost line takes its size from “{name}”, which holds text or dates. Choose a "
            "column of numbers, or correct the cells that are not numbers."
        )
    values = column.to_numpy(float, na_value=np.nan)
    if len(gaps := np.flatnonzero(~np.isfinite(values))):
        raise InputError(
            f"A cost line takes its size from “{name}”, which is empty or infinite in "
            f"{counted(len(gaps), 'row', 'rows')}, first in row "
            f"{predictions.numbers_of(gaps[:1])[0]}. A gap is never taken for zero: fill them in."
        )
    return values


def cost_columns(predictions: Predictions) -> list[str]:
    """The columns that a cost line can name, without the file being read again."""
    amount = [] if predictions.amount is None else [name_of(predictions, AMOUNT)]
    numeric = [name for name, column in predictions.kept.items() if column.dtype.kind in "iuf"]
    return list(dict.fromkeys([*amount, *numeric]))
