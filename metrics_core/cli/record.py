"""threshold-desk record"""

import argparse
from typing import Any

from metrics_core.cli.output import deliver, tell
from metrics_core.cli.report import refuse_overwriting


def add_to(commands: Any) -> None:
    about = "Turn a decision record into a printable page, or its rule into SQL or Python."
    parser = commands.add_parser("record", help=about, description=about)
    parser.add_argument("record", metavar="RECORD", help="a decision record, as JSON")
    parser.add_argument("--format", choices=["html", "sql", "python"], default="html")
    parser.add_argument("--output", metavar="PATH", help="write here, not to standard output")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from metrics_core.evaluation.record import Record
    from metrics_core.present.exports.record_page import record_page
    from metrics_core.present.exports.rule import recorded_snippets

    refuse_overwriting(args.output, [args.record])
    record = Record.read(args.record)
    if args.format == "html":
        deliver(record_page(record).encode(), args.output)
        return 0
    code = recorded_snippets(record)
    deliver(f"{getattr(code, args.format)}\n".encode(), args.output)
    for note in code.assumes:
        tell(f"Note: {note}")
    return 0
