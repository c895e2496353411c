"""The public `load`: reading a file by itself, or after an earlier decision."""

import inspect
from pathlib import Path
from typing import TYPE_CHECKING, Any

from metrics_core import ingest
from metrics_core.errors import InputError
from metrics_core.ingest.table import Source
from metrics_core.notes import Remedy
from metrics_core.predictions import Predictions
from metrics_core.warehouse.spark import SparkWarehouse, is_spark_frame

if TYPE_CHECKING:
    from metrics_core.decision.record import Record

ABOUT_THE_MODEL = ("same_model", "new_model", "old_score")


def load(
    source: Source,
    *,
    after: "Record | str | Path | None" = None,
    reduce: bool | None = None,
    **options: Any,
) -> Predictions:
    """
    `after` is a decision record, or the path of one. The file is then read as that decision's was,
    and `evaluate` starts from its costs and limits, with its rule as the baseline. `same_model`,
    `new_model` and `old_score` say where its model's scores are: see docs/deciding-again.md.

    A large Spark DataFrame is totalled in Spark. `reduce` says to do that, or not to, whatever its
    size: see docs/databases.md.
    """
    if is_spark_frame(source):
        from metrics_core.warehouse.tables import table_in

        source = table_in(SparkWarehouse(source), reduce, options.get("progress"))
    elif reduce:
        raise InputError("Only a query or a Spark DataFrame can be reduced. Leave out `reduce`.")
    of_the_model = {name: given for name in ABOUT_THE_MODEL if (given := options.pop(name, None))}
    if after is None:
        if of_the_model:
            text = "A model can be the same or new only with an earlier decision."
            raise InputError(text, Remedy("Give its record", "after"))
        return ingest.load(source, **options)

    from metrics_core.decision.again import read_after  # slow to import, and seldom needed
    from metrics_core.decision.record import Record

    options.pop("progress", None)
    given = {name: value for name, value in options.items() if value is not None}
    record = after if isinstance(after, Record) else Record.read(after)
    return read_after(record, source, **of_the_model, **given)


load.__doc__ = f"{ingest.load.__doc__}{load.__doc__}"
load.__signature__ = inspect.signature(ingest.load).replace(  # type: ignore[attr-defined]
    parameters=[
        *inspect.signature(ingest.load).parameters.values(),
        *(
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None)
            for name in ("after", "reduce", *ABOUT_THE_MODEL)
        ),
    ]
)
