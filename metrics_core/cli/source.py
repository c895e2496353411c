"""The flags that give a query in place of a file."""

from __future__ import annotations

import argparse
import sys
from typing import TYPE_CHECKING, Any

from metrics_core.cli.output import tell
from metrics_core.errors import InputError

if TYPE_CHECKING:
    from metrics_core.ingest.table import Source


def add_query_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("a query in place of FILE")
    group.add_argument(
        "--connection",
        metavar="URL",
        help="a database's URL, as SQLAlchemy writes it, or the NAME of one that is in "
        "THRESHOLD_DESK_CONNECTION_NAME",
    )
    group.add_argument("--query", metavar="SQL", help="a SELECT with one row for each case")
    group.add_argument(
        "--reduce", action="store_true", help="total the rows in the database, however few they are"
    )


def has_source(args: argparse.Namespace) -> bool:
    return bool(args.file or args.connection is not None or args.query is not None or args.reduce)


def source_of(args: argparse.Namespace, threshold: float | None = None) -> Source:
    """The file's path, or the query's table. Totals are kept exact at `threshold`."""
    if args.file is not None:
        if args.connection is not None or args.query is not None or args.reduce:
            raise InputError("--connection, --query and --reduce take the place of FILE. Give one.")
        return args.file
    if args.connection is None or args.query is None:
        raise InputError("Name a FILE, or give both --connection and --query.")
    from metrics_core.warehouse.database import open_query

    shown: Any = _Terminal() if sys.stderr.isatty() else None
    table = open_query(args.query, args.connection, reduce=args.reduce or None, progress=shown)
    table.keep_exact_at([threshold])
    return table


class _Terminal:
    """Progress as a line for each stage, and for each quarter of the reading."""

    def __init__(self) -> None:
        self._last = ""

    def __call__(self, share: float, doing: str) -> None:
        line = f"{doing}: {int(share * 4) * 25}%" if doing.startswith("Reading") else f"{doing}…"
        if line != self._last:
            self._last = line
            tell(line)
