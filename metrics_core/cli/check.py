"""threshold-desk check"""

import argparse
from typing import Any

from metrics_core.cli.columns import add_column_flags, load_options
from metrics_core.cli.output import deliver, tell_notes, tell_warnings
from metrics_core.cli.report import refuse_overwriting
from metrics_core.cli.source import add_query_flags, source_of
from metrics_core.errors import InputError
from metrics_core.formats import as_json

_STATUS = {"holds": 0, "fails": 1, "inconclusive": 3}


def add_to(commands: Any) -> None:
    about = "Check a decision record against its own file, or a later one."
    parser = commands.add_parser(
        "check",
        help=about,
        description=f"{about} The file is read as the record's was, unless a flag says otherwise.",
        epilog="Exit status: 0 if the rule holds up, 1 if it does not, 2 for unusable input, "
        "3 if the file cannot show which.",
    )
    parser.add_argument("record", metavar="RECORD", help="a decision record, as JSON")
    file = parser.add_argument(
        "file", metavar="FILE", help="predictions, with their outcomes if known"
    )
    file.required = False  # with nargs="?", a flag could not come between RECORD and FILE
    parser.add_argument("--format", choices=["text", "json"], default="text")
    parser.add_argument("--output", metavar="PATH", help="write here, not to standard output")
    parser.add_argument(
        "--volume",
        type=float,
        metavar="N",
        help="the cases that a capacity or budget must now cover (default: the record's)",
    )
    parser.add_argument(
        "--own-rate",
        action="store_true",
        help="keep the file's share of positives, although the record has a prevalence",
    )
    parser.add_argument(
        "--no-outcomes", action="store_true", help="check the scores alone, whatever else is there"
    )
    parser.add_argument(
        "--renamed",
        action="append",
        default=[],
        metavar="OLD=NEW",
        help="the new name of a column that a cost line names; repeatable",
    )
    add_query_flags(parser)
    add_column_flags(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    try:
        result, text = _checked(args)
    except InputError:
        raise
    except Exception as error:  # Python's own status of 1 would read as "no longer holds"
        raise InputError(
            f"The check could not be finished ({type(error).__name__}: {error}). If the record "
            "was edited, download it again."
        ) from error
    deliver(text, args.output)
    tell_warnings(result.say(result.warnings))
    tell_notes(note for note in result.report.predictions.notes if note not in result.warnings)
    return _STATUS[result.verdict]


def _checked(args: argparse.Namespace) -> tuple[Any, str]:
    from metrics_core.decision.check import check
    from metrics_core.decision.later_files import read_as_recorded
    from metrics_core.decision.record import Record
    from metrics_core.present.exports.checked import as_text

    refuse_overwriting(args.output, (args.record, args.file, args.labels, args.rival))
    record = Record.read(args.record)
    given = {"no_outcomes": args.no_outcomes, "renamed": args.renamed, **load_options(args)}
    predictions = read_as_recorded(record, source_of(args), **given)
    result = check(record, predictions, volume=args.volume, own_rate=args.own_rate)
    return result, as_json(result.to_dict()) if args.format == "json" else as_text(result)
