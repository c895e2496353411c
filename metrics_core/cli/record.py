"""threshold-desk record"""

import argparse
from typing import Any

from metrics_core.cli.output import deliver, tell_notes, tell_warnings
from metrics_core.cli.report import add_dialect_flag, check_dialect, code_of, refuse_overwriting


def add_to(commands: Any) -> None:
    about = "Turn a decision record into a printable page, or its rule into SQL or Python."
    parser = commands.add_parser("record", help=about, description=about)
    parser.add_argument("record", metavar="RECORD", help="a decision record, as JSON")
    parser.add_argument("--format", choices=["html", "sql", "python"], default="html")
    add_dialect_flag(parser)
    parser.add_argument("--output", metavar="PATH", help="write here, not to standard output")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from metrics_core.decision.record import Record
    from metrics_core.present.exports.record_page import record_page

    refuse_overwriting(args.output, [args.record])
    check_dialect(args)
    record = Record.read(args.record)
    if args.format == "html":
        deliver(record_page(record).encode(), args.output)
        return 0
    code, notes = code_of(record.policy, args)
    deliver(code, args.output)
    tell_warnings(record.warnings)
    tell_notes(notes)
    return 0
