"""threshold-desk report"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from metrics_core.cli.columns import add_column_flags, load_options
from metrics_core.cli.output import deliver, tell
from metrics_core.cli.scenario import add_scenario_flags, proposals_of, scenario_of
from metrics_core.errors import InputError

if TYPE_CHECKING:
    from metrics_core.evaluation import Report

_OF_THE_REPORT = ("text", "json", "html", "xlsx")
_OF_A_RULE = ("sql", "python", "flagged", "misses")


def add_to(commands: Any) -> None:
    about = "Print the cheapest threshold and the evidence for it, or export them."
    parser = commands.add_parser("report", help=about, description=about)
    parser.add_argument("file", metavar="FILE", help="a table of actual outcomes and predictions")
    parser.add_argument(
        "--format",
        choices=[*_OF_THE_REPORT, *_OF_A_RULE],
        default="text",
        help="html works offline; sql and python give the rule; flagged and misses give CSV",
    )
    parser.add_argument(
        "--rule",
        choices=["recommended", "today", "per-case"],
        help="for the last four formats (default: recommended)",
    )
    parser.add_argument("--output", metavar="PATH", help="write here, not to standard output")
    add_column_flags(parser)
    add_scenario_flags(parser)
    parser.set_defaults(run=run)


def report_of(args: argparse.Namespace) -> Report:
    from metrics_core.evaluation import evaluate
    from metrics_core.ingest import conventions, load, open_table

    scenario, proposals = scenario_of(args), proposals_of(args)  # a typo should not wait for a load
    options = load_options(args)
    table = open_table(args.file, sheet=args.sheet, encoding=args.encoding)
    predictions = load(table, **options)
    needed = any(line.per_amount for each in (scenario, *proposals) for line in each.costs)
    if needed and predictions.amount is None and args.amount is None:
        # An amount with gaps is passed over until it is named, and then the gaps are asked about.
        for name in conventions.ranked(table.columns, "amount")[:1]:
            predictions = load(table, **options, amount=name)
    del table  # its cached columns are not needed for the calculations
    return evaluate(predictions, scenario, proposals)


def refuse_overwriting(output: str | None, sources: Iterable[str | None]) -> None:
    if output and Path(output).exists():
        for source in sources:
            if source and Path(source).exists() and Path(source).samefile(output):
                raise InputError(f"--output would overwrite {source}. Choose another name.")


def _whole(report: Report, form: str) -> tuple[str | bytes, Iterable[str]]:
    """The content, and what to tell its sender."""
    if form == "json":
        from metrics_core.present.text import as_json

        return as_json(report.to_dict()), ()
    if form == "text":
        from metrics_core.present.text import as_text

        return as_text(report), ()
    from metrics_core.present.exports.offline import disclosure, offline_report
    from metrics_core.present.exports.workbook import workbook

    # As bytes, because the page says that it is UTF-8, whatever the console's encoding is.
    content = offline_report(report).encode() if form == "html" else workbook(report)
    return content, [disclosure(report)]


def _of_rule(whole: Report, form: str, which: str) -> tuple[str | bytes, Iterable[str]]:
    from metrics_core.present import verdict
    from metrics_core.present.exports import cases, choices, rule

    report, point = choices.chosen_rule(whole, which)
    notes = [f"The rule: {verdict.rule(point, report)}.", *choices.cautions(report, point)]
    if form in ("flagged", "misses"):
        write = cases.flagged_cases if form == "flagged" else cases.costliest_misses
        return write(report, point), notes
    code = rule.snippets(report, point)
    return f"{getattr(code, form)}\n".encode(), [*notes, *code.assumes]


def run(args: argparse.Namespace) -> int:
    refuse_overwriting(
        args.output, (args.file, args.labels, args.rival, args.scenario, *args.proposal)
    )
    if args.format == "xlsx" and args.output is None and sys.stdout.isatty():
        raise InputError("A workbook cannot be shown in a terminal. Add --output report.xlsx.")
    if args.rule and args.format not in _OF_A_RULE:
        raise InputError("--rule goes with --format sql, python, flagged or misses. Add one.")
    report = report_of(args)
    if args.format in _OF_A_RULE:
        content, notes = _of_rule(report, args.format, args.rule or "recommended")
    else:
        content, notes = _whole(report, args.format)
    deliver(content, args.output)
    for note in (*report.notes, *notes):
        tell(f"Note: {note}")
    return 0
