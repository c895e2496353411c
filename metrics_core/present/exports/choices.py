"""The rules that can be taken into production."""

from metrics_core.analysis.choose.point import Point
from metrics_core.decision.record import Record
from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport, Report
from metrics_core.evaluation.binary.findings import why_no_per_case
from metrics_core.formats import money
from metrics_core.notes import Note, Remedy
from metrics_core.policy import ByGain
from metrics_core.present.words import verdict


def offers_per_case(report: BinaryReport) -> bool:
    """Without a cost that reads a column, that rule is only another threshold."""
    chosen = report.scenario.rule == "per_case"
    return (
        (chosen or bool(report.measures)) and report.scenario.is_priced and report.can_weigh_cases
    )


def decided_point(record: Record, report: BinaryReport) -> Point | None:
    """None once the project's file is read with another score, class, direction or columns."""
    then, now = record.policy.score, report.score
    if not (
        then.source.same_as(now.source)
        and then.lower_is_positive == now.lower_is_positive
        and record.file.positive == report.predictions.positive
    ):
        return None
    try:
        return report.follow(record.policy)
    except InputError:
        return None


def chosen_rule(report: Report, which: str) -> tuple[BinaryReport, Point]:
    """`which` is recommended, today or per-case."""
    if not isinstance(report, BinaryReport):
        raise InputError(
            "A rule flags one of two classes, and this file has none to flag.",
            Remedy("With several classes, name one", "positive"),
        )
    today = Remedy("Or take today's rule", "rule", "today")
    if which == "per-case":
        rule = report.per_case or report.per_case_offer if offers_per_case(report) else None
        point = rule.point if rule else None
        lack = Note(
            "The per-case rule needs a score, and a cost that depends on a column which is known "
            "beforehand.",
            Remedy("Give one", "cost_per_amount"),
        )
        if leaks := report.leaking_columns:
            lack = Note(f"“{leaks[0]}” gives the outcome away, so no rule may read it.")
        elif offers_per_case(report):
            lack = Note(why_no_per_case(report))
    elif which == "today":
        point = report.current
        lack = Note("No threshold is in use today.", Remedy("Give one", "threshold"))
    else:
        point = report.recommended
        lack = Note("No costs are given, so there is no rule.", Remedy("Add them", "cost"), today)
        if report.scenario.has_limits:
            lack = Note("No rule meets all of the limits. Loosen one.", today)
    if point is None:
        raise InputError(lack)
    return report, point


def cautions(report: BinaryReport, point: Point) -> list[str]:
    lines = []
    if not report.limits.allow(point.totals):
        lines.append("This rule is outside the limits.")
    if report.scenario.rule == "per_case" and point is report.recommended and point.policy.cuts:
        lines.append("The per-case rule cannot be used on these terms, so this follows the score.")
    now, saving = report.current, report.saving_at(point) or 0
    if now and saving < 0 and report.limits.allow(now.totals):
        more = f"{money(-saving, report.words.unit)} more {report.scope}"
        lines.append(f"This rule costs {more} than today's.{verdict.assumed(report)}")
    if point is report.current and report.today_is_assumed:
        lines.append("Nobody has said what is done today, so 0.5 is only the usual threshold.")
    if (
        isinstance(point.policy, ByGain)
        and not point.policy.curve
        and report.calibration
        and report.calibration.is_off
    ):
        lines.append("This rule trusts the probabilities, and they are clearly off.")
    return lines
