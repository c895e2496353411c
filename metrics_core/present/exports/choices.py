"""The rules that can be taken into production."""

from metrics_core.analysis.point import Point
from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport, Report
from metrics_core.evaluation.record import Record


def offers_per_case(report: BinaryReport) -> bool:
    """Without a cost that depends on the amount, that rule is only another threshold."""
    return report.has_probabilities and any(line.per_amount for line in report.scenario.costs)


def applies(record: Record, report: BinaryReport) -> bool:
    """Not once the project's file is read with another score, class or direction."""
    read = report.predictions
    then = record.origin, record.file["positive"], record.rule["lower_is_positive"]
    return then == (read.model.origin, read.positive, report.sweep.lower_is_positive)


def chosen_rule(report: Report, which: str) -> tuple[BinaryReport, Point]:
    """`which` is recommended, today or per-case."""
    if not isinstance(report, BinaryReport):
        raise InputError(
            "A rule flags one of two classes, and this file has none to flag. With several "
            "classes, name one with --positive."
        )
    if which == "per-case":
        point = report.per_case.point if offers_per_case(report) and report.per_case else None
        lack = "The per-case rule needs probabilities, an amount column and --cost-per-amount."
    elif which == "today":
        point, lack = report.current, "No threshold is in use today. Give one with --threshold."
    else:
        point = report.recommended
        lack = "No costs are given, so no rule is recommended. Add --cost, or use --rule today."
        if report.scenario.has_limits:
            lack = "No rule meets all of the limits. Loosen one, or use --rule today."
    if point is None:
        raise InputError(lack)
    return report, point


def cautions(report: BinaryReport, point: Point) -> list[str]:
    lines = []
    if not report.limits.allow(point.totals):
        lines.append("This rule is outside the limits.")
    if point.rule == "per_case" and report.calibration and report.calibration.is_off:
        lines.append("This rule trusts the probabilities, and they are clearly off.")
    return lines
