"""threshold-desk report"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from metrics_core.cli.columns import add_column_flags, load_options
from metrics_core.cli.output import deliver, tell_notes, tell_warnings
from metrics_core.cli.scenario import add_scenario_flags, proposals_of, scenario_of, task_of
from metrics_core.cli.source import add_query_flags, source_of
from metrics_core.errors import InputError
from metrics_core.formats import as_json, plain, share
from metrics_core.notes import Message, Note, Remedy, distinct

if TYPE_CHECKING:
    from metrics_core.evaluation import Report
    from metrics_core.ingest import Table
    from metrics_core.ingest.table import Source
    from metrics_core.policy import Policy
    from metrics_core.predictions import Predictions
    from metrics_core.present.exports.answers import AnsweringReport

_OF_THE_REPORT = ("text", "json", "html", "xlsx")
_OF_A_RULE = ("sql", "python", "flagged", "misses", "answers")


def add_to(commands: Any) -> None:
    about = "Print the cheapest rule and the evidence for it, or export them."
    parser = commands.add_parser("report", help=about, description=about)
    parser.add_argument(
        "file", metavar="FILE", nargs="?", help="a table of actual outcomes and predictions"
    )
    parser.add_argument(
        "--format",
        choices=[*_OF_THE_REPORT, *_OF_A_RULE],
        default="text",
        help="html works offline; sql and python give the rule; the last three give CSV",
    )
    parser.add_argument(
        "--rule",
        choices=["recommended", "today", "per-case"],
        help="for sql, python, flagged and misses (default: recommended)",
    )
    parser.add_argument(
        "--exact",
        action="store_true",
        help="html and xlsx hold every threshold's totals, and so disclose single cases",
    )
    add_dialect_flag(parser)
    parser.add_argument("--full", action="store_true", help="all the evidence, in the text format")
    parser.add_argument("--author", default="", metavar="NAME", help="for the top of the html")
    parser.add_argument("--output", metavar="PATH", help="write here, not to standard output")
    add_query_flags(parser)
    add_column_flags(parser)
    add_scenario_flags(parser)
    _add_after_flags(parser)
    parser.set_defaults(run=run)


def _add_after_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("deciding again")
    group.add_argument(
        "--after",
        metavar="RECORD",
        help="start from that decision's reading, costs and limits, with its rule as the baseline",
    )
    group.add_argument(
        "--same-model",
        action="store_true",
        help="the column that its rule reads is still its model's",
    )
    group.add_argument("--new-model", action="store_true", help="that column is a new model's")
    group.add_argument("--old-score", metavar="COL", help="the column that now holds its model")


def add_dialect_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--dialect",
        metavar="NAME",
        help="the database that --format sql is for: postgres, mysql (and MariaDB), sqlite, "
        "duckdb, spark, bigquery, snowflake, sqlserver or oracle. Without it, the SQL is right "
        "or an error in each of them",
    )


def check_dialect(args: argparse.Namespace) -> None:
    """Before a long load, so that a typo does not wait for it."""
    if args.dialect is not None:
        from metrics_core.policy.dialects import dialect_named

        if args.format != "sql":
            raise InputError("--dialect goes with --format sql. Add that.")
        dialect_named(args.dialect)


def code_of(policy: Policy, args: argparse.Namespace) -> tuple[bytes, list[str]]:
    """The rule as SQL or Python, and what to know before running it."""
    if args.format == "python":
        return f"{policy.python()}\n".encode(), [*policy.assumes()]
    notes = [*policy.assumes(), *policy.sql_notes(args.dialect)]
    return f"{policy.sql(args.dialect)}\n".encode(), notes


def report_of(args: argparse.Namespace, source: Source) -> Report:
    from metrics_core.decision.loading import ABOUT_THE_MODEL, load
    from metrics_core.ingest import conventions, open_table

    scenario, proposals = scenario_of(args), proposals_of(args)  # a typo should not wait for a load
    options, lines = load_options(args), [c for each in (scenario, *proposals) for c in each.costs]
    if named := [name for each in (scenario, *proposals) for name in each.columns]:
        options["keep"] = list(dict.fromkeys([*options.get("keep", ()), *named]))
    options |= {name: getattr(args, name, None) for name in ABOUT_THE_MODEL}
    if getattr(args, "after", None):
        return _report_after(args, source, options)
    options["task"] = task_of(args, scenario)
    table = open_table(source, sheet=args.sheet, encoding=args.encoding)
    from metrics_core.evaluation import evaluate  # only now, while the file is being hashed

    predictions = load(table, **options)
    needed = any(line.per_amount and not line.column for line in lines)
    if needed and predictions.amount is None and args.amount is None:
        # An amount with gaps is passed over until it is named, and then the gaps are asked about.
        for name in conventions.ranked(table.columns, "amount")[:1]:
            predictions = load(table, **options, amount=name)
    if getattr(args, "format", "") in ("flagged", "misses", "answers") and "id" not in options:
        predictions = _with_id(table, predictions)
    del table  # its cached columns are not needed for the calculations
    predictions = _with_doubts(predictions, scenario.threshold, args.threshold or "")
    return evaluate(predictions, scenario, proposals)


def _report_after(args: argparse.Namespace, source: Source, options: dict[str, Any]) -> Report:
    from metrics_core.decision.loading import load
    from metrics_core.evaluation import evaluate

    predictions = load(source, after=args.after, **options)
    earlier = predictions.earlier
    assert earlier
    scenario = scenario_of(args, earlier.starting_scenario(predictions))
    if (args.cost or args.cost_per_amount) and not args.scenario:
        added = f"The costs given are added to those of decision {earlier.number}."
        note = Note(added, Remedy("To replace them, give them all in a file", "scenario"))
        predictions = replace(predictions, notes=distinct(predictions.notes, [note]))
    predictions = _with_doubts(predictions, scenario.threshold, args.threshold or "")
    report = evaluate(predictions, scenario, proposals_of(args))
    says_today = args.threshold is not None or args.today_nothing or args.today_column
    says_today = says_today or args.today_everything
    if says_today and earlier.policy_on(predictions, ()):
        raise InputError(
            f"With --after, the baseline is decision {earlier.number}. Leave out --threshold, "
            "--today-nothing and --today-column."
        )
    return report


def _with_id(table: Table, predictions: Predictions) -> Predictions:
    """Adds an id column for a list of cases, after loading so that it cannot affect the guess."""
    from metrics_core.ingest import likely_id, read_column

    if "id" in predictions.columns or predictions.is_reduced or not (name := likely_id(table)):
        return predictions
    kept = {**predictions.kept, name: read_column(table, predictions, name, "text")}
    return replace(predictions, kept=kept, columns={**predictions.columns, "id": name})


def _with_doubts(predictions: Predictions, threshold: float | None, typed: str) -> Predictions:
    """Here a threshold is on the scale of 0 to 1, which the file's own column may not be."""
    origin = predictions.model.origin
    if threshold is None or origin is None or predictions.model.kind != "score":
        return predictions
    name, given, doubts = f"“{origin.column}”", plain(threshold), list[Message]()
    if origin.divisor == 100 and 0 < threshold <= 1 and not typed.endswith("%"):
        text = f"{name} runs from 0 to 100, and the threshold of {given} is taken as a share: "
        instead = Remedy(f"If {given}% was meant, say so", "threshold", f"{given}%")
        doubts.append(Note(f"{text}{share(threshold)}.", instead))
    if origin.complement:
        doubts.append(
            f"The threshold of {given} is taken to be for the chance of "
            f"“{predictions.positive}”, which runs the other way from {name}."
        )
    notes, warnings = (distinct(said, doubts) for said in (predictions.notes, predictions.warnings))
    return replace(predictions, notes=notes, warnings=warnings) if doubts else predictions


def refuse_overwriting(output: str | None, sources: Iterable[str | None]) -> None:
    if output and Path(output).exists():
        for source in sources:
            if source and Path(source).exists() and Path(source).samefile(output):
                raise InputError(f"--output would overwrite {source}. Choose another name.")


def _whole(report: Report, args: argparse.Namespace) -> tuple[str | bytes, Iterable[str]]:
    """The content, and what to tell its sender."""
    form, exact = args.format, args.exact
    if form == "json":
        return as_json(report.to_dict()), ()
    if form == "text":
        from metrics_core.present.text import as_text

        return as_text(report, full=args.full), ()
    from metrics_core.present.exports.disclosure import disclosure
    from metrics_core.present.exports.offline import offline_report
    from metrics_core.present.exports.workbook import workbook

    notes = [disclosure(report, exact=exact)]
    if form == "xlsx":
        return workbook(report, exact=exact), notes
    # As bytes, because the page says that it is UTF-8, whatever the console's encoding is.
    return offline_report(report, exact=exact, author=args.author).encode(), notes


def _of_answers(report: AnsweringReport, args: argparse.Namespace) -> tuple[bytes, list[str]]:
    from metrics_core.present.exports import answers

    policy = answers.recommended_policy(report)
    notes = [f"The rule: {policy.sentence(report.words)}.", *answers.cautions(report)]
    if args.format == "answers":
        return answers.answers_csv(report), notes
    code, more = code_of(policy, args)
    return code, [*notes, *more]


def _of_rule(whole: Report, args: argparse.Namespace) -> tuple[str | bytes, Iterable[Message]]:
    from metrics_core.present.exports import answers, cases, choices

    is_about_flags = args.format in ("flagged", "misses") or args.rule in ("today", "per-case")
    if isinstance(whole, answers.AnsweringReport) and not is_about_flags:
        return _of_answers(whole, args)
    if args.format == "answers":
        raise InputError(
            "--format answers lists a buffered forecast or the cheapest of several classes, by "
            "the recommended rule. For two classes, use --format flagged."
        )
    report, point = choices.chosen_rule(whole, args.rule or "recommended")
    notes: list[Message] = [f"The rule: {point.policy.sentence(report.words)}."]
    notes += choices.cautions(report, point)
    if args.format == "misses":  # a list to study, and no rule to act on
        return cases.costliest_misses(report, point), notes
    report.choice.refuse_unfit(point)
    if args.format == "flagged":
        return cases.flagged_cases(report, point), notes
    code, more = code_of(point.policy, args)
    return code, [*notes, *more]


def _offer(report: Report, args: argparse.Namespace) -> list[Note]:
    """With two classes and a cost or a limit, the analyst has already chosen another job."""
    from metrics_core.evaluation.automation import OFFER, can_automate

    rows, scenario = report.predictions, report.scenario
    has_chosen = rows.task == "binary" and (scenario.costs or scenario.has_limits)
    is_said = any(note.code == OFFER.code for note in rows.notes)
    is_due = args.format == "text" and can_automate(rows) and not (has_chosen or is_said)
    return [OFFER] if is_due else []


def run(args: argparse.Namespace) -> int:
    refuse_overwriting(
        args.output, (args.file, args.labels, args.rival, args.scenario, args.after, *args.proposal)
    )
    if args.format == "xlsx" and args.output is None and sys.stdout.isatty():
        raise InputError("A workbook cannot be shown in a terminal. Add --output report.xlsx.")
    if args.rule and args.format not in _OF_A_RULE:
        raise InputError("--rule goes with --format sql, python, flagged or misses. Add one.")
    if args.exact and args.format not in ("html", "xlsx"):
        raise InputError("--exact goes with --format html or xlsx. The other formats are exact.")
    check_dialect(args)
    report = report_of(args, source_of(args, scenario_of(args).threshold))
    if args.format in _OF_A_RULE:
        content, notes = _of_rule(report, args)
    else:
        content, notes = _whole(report, args)
    deliver(content, args.output)
    tell_warnings(found.note for found in report.warnings)
    doubts = report.predictions.warnings
    said = (*report.notes, *report.say(list(notes)), *_offer(report, args))
    tell_notes(note for note in said if note not in doubts)
    return 0
