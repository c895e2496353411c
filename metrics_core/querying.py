"""The public `load_sql`."""

from typing import Any

from metrics_core.decision.loading import load
from metrics_core.predictions import Predictions
from metrics_core.warehouse.database import open_query


def load_sql(
    query: str, connection: Any, *, reduce: bool | None = None, **options: Any
) -> Predictions:
    """Read predictions from a SELECT, with the keywords of `load`. Nothing is ever written.

    `connection` is a SQLAlchemy URL or engine, or the name of a configured connection. A large
    result is totalled in the database. `reduce` says to do that, or not to, whatever its size:
    see docs/databases.md.

    >>> rows = "SELECT 1 AS actual, 0.9 AS score UNION ALL SELECT 0, 0.2"
    >>> load_sql(rows, "sqlite://")
    <Predictions 'Query on sqlite': binary, 2 rows>
    """
    table = open_query(query, connection, reduce=reduce, progress=options.get("progress"))
    return load(table, **options)
