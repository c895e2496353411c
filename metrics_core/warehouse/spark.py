"""A Spark DataFrame. pyspark is imported only by those who already have one."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa

from metrics_core.errors import InputError
from metrics_core.ingest.files.reader import Progress
from metrics_core.warehouse.warehouse import ROWS, Warehouse


def is_spark_frame(source: object) -> bool:
    kind = type(source)
    return kind.__module__.startswith("pyspark.sql") and kind.__name__ == "DataFrame"


class SparkWarehouse(Warehouse):
    name, place, dialect = "Spark DataFrame", "Spark", "spark"

    def __init__(self, frame: Any) -> None:
        self._frame = frame

    def count(self) -> int:
        with _running():
            return int(self._frame.count())

    def rows(self, share: float, expected: int, progress: Progress) -> pa.Table:
        progress(0.2, f"Reading {expected:,} rows")
        with _running():
            return _collected(self._frame if share >= 1 else self._frame.sample(share, seed=0))

    def run(self, statement: str, progress: Progress) -> pa.Table:
        session, view = self._frame.sparkSession, f"{ROWS}_{secrets.token_hex(4)}"
        with _running():
            _with_arrays(self._frame).createTempView(view)
            try:
                return _collected(session.sql(statement.replace(f"FROM {ROWS}", f"FROM {view}", 1)))
            finally:
                session.catalog.dropTempView(view)


@contextmanager
def _running() -> Iterator[None]:
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException

    try:
        yield
    except (PySparkException, Py4JError) as error:
        cause = " ".join(str(error).splitlines()[:2])[:400]
        raise InputError(f"Spark could not read the DataFrame: {cause}") from error


def _collected(frame: Any) -> pa.Table:
    if hasattr(frame, "toArrow"):  # from Spark 4
        return frame.toArrow()
    return pa.Table.from_pandas(_with_arrays(frame).toPandas(), preserve_index=False)


def _with_arrays(frame: Any) -> Any:
    """SQL can take an entry of an array, but not of one of MLlib's vectors."""
    for field in frame.schema:
        if type(field.dataType).__name__ == "VectorUDT":
            from pyspark.ml.functions import vector_to_array

            column = frame["`" + field.name.replace("`", "``") + "`"]
            frame = frame.withColumn(field.name, vector_to_array(column))
    return frame
