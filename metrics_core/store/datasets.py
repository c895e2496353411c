"""A project's rows: the columns in use and those chosen to be kept, and nothing else."""

import zlib
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from metrics_core.evaluation.report import strict
from metrics_core.lazy import remembered
from metrics_core.notes import Note, Remedy
from metrics_core.predictions import LeftOut, Model, Predictions
from metrics_core.reading import Origin, Reading
from metrics_core.store.errors import DAMAGED_ROWS, StoreError

_OPTIONAL = (
    "amount",
    "count",
    "weight",
    "row_numbers",
    "scores_without_outcome",
    "cases_without_score",
)
_PLAIN = (
    "task",
    "lower_is_positive",
    "columns",
    "name",
    "sha256",
    "today_without_outcome",
    "today_spellings",
    "headings",
)
_OF_A_QUERY = ("query", "is_reduced")  # absent from what earlier releases saved
_OF_A_MODEL = ("name", "kind", "is_probability", "origin")


def describe(predictions: Predictions) -> dict[str, Any]:
    """All but the arrays, as JSON."""
    return strict(
        {
            **{
                key: getattr(predictions, key)
                for key in (*_PLAIN, *_OF_A_QUERY, "labels", "reading", "rows", "title")
            },
            "checksum": remembered(predictions, _checksum),
            "models": [
                {key: getattr(model, key) for key in (*_OF_A_MODEL, "class_origins")}
                for model in predictions.models
            ],
            "kept": list(predictions.kept),
            "notes": list(map(vars, predictions.notes)),
            "warnings": list(map(vars, predictions.warnings)),
            "left_out": [group.reason for group in predictions.left_out],
        }
    )


def _note(text: str, remedies: list[list[Any]], code: str) -> Note:
    return Note(text, *(Remedy(*remedy) for remedy in remedies), code=code)


def _origin(given: dict[str, Any] | None) -> Origin | None:
    return Origin.from_dict(given) if given else None


def _one_cell(values: Any) -> pa.Array:
    return pa.LargeListArray.from_arrays([0, len(values)], values)


def encode(predictions: Predictions) -> bytes:
    """Parquet of one row, whose cells are whole columns: the rows left out have other lengths."""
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
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, write_page_checksum=True)
    return sink.getvalue().to_pybytes()


def decode(content: bytes, about: dict[str, Any]) -> Predictions:
    try:
        table = pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True).read()
        cells = {name: table[name][0].values for name in table.column_names}

        def array(name: str) -> Any:
            return np.array(cells[name].to_numpy(zero_copy_only=False)) if name in cells else None

        models = []
        for position, model in enumerate(about["models"]):
            shape = (about["rows"], -1) if model["kind"] == "probabilities" else about["rows"]
            values = array(f"model {position}").reshape(shape)
            origin = _origin(model["origin"])
            each = tuple(map(_origin, model["class_origins"]))
            models.append(
                Model(model["name"], model["kind"], values, model["is_probability"], origin, each)
            )
        found = Predictions(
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
            **{key: about[key] for key in _OF_A_QUERY if key in about},
            labels=tuple(about["labels"]),
            reading=about["reading"] and Reading.from_dict(about["reading"]),
            notes=tuple(_note(**note) for note in about["notes"]),
            warnings=tuple(_note(**note) for note in about["warnings"]),
        )
        # Rows that an earlier release saved may have no digest, and only this checksum.
        if "checksum" in about and remembered(found, _checksum) != about["checksum"]:
            raise ValueError("not the rows that were saved")
        return found
    except (
        OSError,
        pa.ArrowException,
        AttributeError,
        LookupError,
        TypeError,
        ValueError,
    ) as error:
        raise StoreError(DAMAGED_ROWS) from error


def is_same_reading(about: dict[str, Any], predictions: Predictions) -> bool:
    """Whether the main figures still come from the saved rows. Segments and rivals may differ."""
    facts = ("sha256", "task", "rows", "labels", "lower_is_positive")
    roles, main = ("actual", "amount", "count", "weight"), about["models"][0]
    checksum = remembered(predictions, _checksum)
    then, now = _origin(main["origin"]), predictions.model.origin
    return (
        all(about[key] == strict(getattr(predictions, key)) for key in facts)
        and all(about["columns"].get(role) == predictions.columns.get(role) for role in roles)
        and all(main[key] == strict(getattr(predictions.model, key)) for key in _OF_A_MODEL[:3])
        and (then.same_as(now) if then and now else then == now)
        and about.get("checksum", checksum) == checksum
    )


def _checksum(predictions: Predictions) -> int:
    """The file's hash does not cover a second file, or how gaps were filled."""
    total = 0
    for values in (predictions.actual, predictions.model.values, predictions.amount):
        if values is not None:
            total = zlib.crc32(np.ascontiguousarray(values).data, total)
    return total
