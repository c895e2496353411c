"""threshold-desk check"""

import argparse
from typing import Any

from metrics_core.cli.columns import add_column_flags, load_options
from metrics_core.cli.output import deliver, tell
from metrics_core.cli.report import refuse_overwriting


def add_to(commands: Any) -> None:
    about = "Check a decision record against its own file, or a later one."
    parser = commands.add_parser(
        "check",
        help=about,
        description=f"{about} The file is read as the record's was, unless a flag says otherwise.",
        epilog="Exit status: 0 if the rule holds up, 1 if it does not, 2 for unusable input.",
    )
    parser.add_argument("record", metavar="RECORD", help="a decision record, as JSON")
    parser.add_argument("file", metavar="FILE", help="a table of actual outcomes and predictions")
    parser.add_argument("--format", choices=["text", "json"], default="text")
    parser.add_argument("--output", metavar="PATH", help="write here, not to standard output")
    parser.add_argument(
        "--volume",
        type=float,
        metavar="N",
        help="the cases that the capacity must now cover (default: as many as in the record)",
    )
    parser.add_argument(
        "--own-rate",
        action="store_true",
        help="keep the file's share of positives, although the record has a prevalence",
    )
    add_column_flags(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from metrics_core.evaluation.check import check
    from metrics_core.evaluation.check_reading import read_as_recorded
    from metrics_core.evaluation.record import Record
    from metrics_core.present.exports.checked import as_text

    refuse_overwriting(args.output, (args.record, args.file, args.labels, args.rival))
    record = Record.read(args.record)
    predictions = read_as_recorded(record, args.file, **load_options(args))
    result = check(record, predictions, volume=args.volume, own_rate=args.own_rate)
    if args.format == "json":
        from metrics_core.present.text import as_json

        deliver(as_json(result.to_dict()), args.output)
    else:
        deliver(as_text(result), args.output)
    for note in predictions.notes:
        tell(f"Note: {note}")
    return 0 if result.holds else 1
