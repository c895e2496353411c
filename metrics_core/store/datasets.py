"""A project's rows: the columns in use and those chosen to be kept, and nothing else."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from metrics_core.evaluation.record import origin_from
from metrics_core.evaluation.report import strict
from metrics_core.predictions import LeftOut, Model, Predictions
from metrics_core.store.database import StoreError

_OPTIONAL = ("amount", "count", "weight", "row_numbers")
_PLAIN = ("task", "lower_is_positive", "cut", "columns", "options", "name", "sha256")
_TUPLES = ("labels", "notes", "warnings")


def describe(predictions: Predictions) -> dict[str, Any]:
    """All but the arrays, as JSON."""
    return strict(
        {
            **{key: getattr(predictions, key) for key in (*_PLAIN, *_TUPLES, "rows")},
            "models": [
                {
                    "name": m.name,
                    "kind": m.kind,
                    "is_probability": m.is_probability,
                    "origin": m.origin,
                }
                for m in predictions.models
            ],
            "kept": list(predictions.kept),
            "left_out": [group.reason for group in predictions.left_out],
        }
    )


def _one_cell(values: Any) -> pa.Array:
    return pa.LargeListArray.from_arrays([0, len(values)], values)


def write(path: Path, predictions: Predictions) -> None:
    """One row, whose cells are whole columns, since the rows left out have their own lengths."""
    arrays = {"actual": predictions.actual} | {key: getattr(predictions, key) for key in _OPTIONAL}
    arrays |= {f"model {n}": model.values.ravel() for n, model in enumerate(predictions.models)}
    arrays |= {f"left out {n}": group.row_numbers for n, group in enumerate(predictions.left_out)}
    for position, series in enumerate(predictions.kept.values()):
        try:
            column = pa.array(series)
        except pa.ArrowException:  # a mix of types, as a workbook's column can be
            column = pa.array(series.astype("string"))
        whole = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
        arrays[f"kept {position}"] = whole
    table = pa.table({key: _one_cell(cell) for key, cell in arrays.items() if cell is not None})
    with path.open("xb") as file:
        pq.write_table(table, file, write_page_checksum=True)
        file.flush()
        os.fsync(file.fileno())


def read(path: Path, about: dict[str, Any]) -> Predictions:
    try:
        table = pq.ParquetFile(path, page_checksum_verification=True).read()
        cells = {name: table[name][0].values for name in table.column_names}

        def array(name: str) -> Any:
            return np.array(cells[name].to_numpy(zero_copy_only=False)) if name in cells else None

        models = []
        for position, model in enumerate(about["models"]):
            shape = (about["rows"], -1) if model["kind"] == "probabilities" else about["rows"]
            values = array(f"model {position}").reshape(shape)
            origin = origin_from(model["origin"])
            models.append(
                Model(model["name"], model["kind"], values, model["is_probability"], origin)
            )
        return Predictions(
            actual=array("actual").reshape(about["rows"]),
            models=tuple(models),
            kept={
                name: cells[f"kept {n}"].to_pandas().rename(name)
                for n, name in enumerate(about["kept"])
            },
            left_out=tuple(
                LeftOut(reason, array(f"left out {n}"))
                for n, reason in enumerate(about["left_out"])
            ),
            **{key: array(key) for key in _OPTIONAL},
            **{key: about[key] for key in _PLAIN},
            labels=tuple(about["labels"]),
            notes=tuple(about["notes"]),
            warnings=tuple(about["warnings"]),
        )
    except (OSError, pa.ArrowException, AttributeError, KeyError, ValueError) as error:
        raise StoreError(
            "This project's rows are missing or damaged. Restore the projects folder from a "
            "backup, or load the original file again."
        ) from error


def is_same_reading(about: dict[str, Any], predictions: Predictions) -> bool:
    """Whether the main figures still come from the saved rows. Segments and rivals may differ."""

    def core(described: dict[str, Any]) -> list[Any]:
        roles = [described["columns"].get(role) for role in ("actual", "amount", "count", "weight")]
        facts = ("sha256", "task", "rows", "labels", "lower_is_positive")
        return [*roles, *(described[key] for key in facts), described["models"][0]]

    return core(about) == core(describe(predictions))
