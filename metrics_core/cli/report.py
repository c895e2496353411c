"""threshold-desk report"""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from metrics_core.cli.columns import add_column_flags, load_options
from metrics_core.cli.output import deliver, tell
from metrics_core.cli.scenario import add_scenario_flags, proposals_of, scenario_of
from metrics_core.errors import InputError

if TYPE_CHECKING:
    from metrics_core.evaluation import Report


def _text(report: Report) -> str:
    from metrics_core.present.text import as_text

    return as_text(report)


def _json(report: Report) -> str:
    return json.dumps(report.to_dict(), indent=2, allow_nan=False) + "\n"


_FORMATS = {"text": _text, "json": _json}


def add_to(commands: Any) -> None:
    about = "Print the cheapest threshold, and the evidence for it."
    parser = commands.add_parser("report", help=about, description=about)
    parser.add_argument("file", metavar="FILE", help="a table of actual outcomes and predictions")
    parser.add_argument("--format", choices=list(_FORMATS), default="text")
    parser.add_argument("--output", metavar="PATH", help="write here, not to standard output")
    add_column_flags(parser)
    add_scenario_flags(parser)
    parser.set_defaults(run=run)


def report_of(args: argparse.Namespace) -> Report:
    from metrics_core.evaluation import evaluate
    from metrics_core.ingest import load

    scenario, proposals = scenario_of(args), proposals_of(args)  # a typo should not wait for a load
    return evaluate(load(args.file, **load_options(args)), scenario, proposals)


def _refuse_overwriting_input(args: argparse.Namespace) -> None:
    if args.output and Path(args.output).exists():
        for source in (args.file, args.labels, args.scenario, *args.proposal):
            if source and Path(source).exists() and Path(source).samefile(args.output):
                raise InputError(f"--output would overwrite {source}. Choose another name.")


def run(args: argparse.Namespace) -> int:
    _refuse_overwriting_input(args)
    report = report_of(args)
    deliver(_FORMATS[args.format](report), args.output)
    for note in report.notes:
        tell(f"Note: {note}")
    return 0
