"""The rules that can be taken into production."""

from metrics_core.analysis.choose.point import Point
from metrics_core.decision.record import Record
from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport, Report
from metrics_core.formats import money
from metrics_core.notes import Remedy


def offers_per_case(report: BinaryReport) -> bool:
    kind = report.choice.per_case
    return kind.is_relevant and report.scenario.is_priced and kind.is_possible


def decided_point(record: Record, report: BinaryReport) -> Point | None:
    """None once the project's file is read with another score, class, direction or columns."""
    earlier = report.predictions.earlier
    if earlier and earlier.number == record.number:  # the scores may be another model's
        return report.current if report.baseline.source == "decision" else None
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
            "That is for a rule that flags one of two classes, and this file has none to flag.",
            Remedy("For each case's answer, take that list", "format", "answers"),
            Remedy("With several classes, name one", "positive"),
        )
    if which == "recommended":
        return report, report.choice.required(Remedy("Or take today's rule", "rule", "today"))
    if which == "per-case":
        return report, _per_case_rule(report)
    if report.current is None and report.baseline.source == "decision":
        raise InputError(f"This file lacks the scores that {report.baseline.name} reads.")
    if report.current is None:
        raise InputError("No threshold is in use today.", Remedy("Give one", "threshold"))
    return report, report.current


def _per_case_rule(report: BinaryReport) -> Point:
    kind = report.choice.per_case
    if leaks := kind.leaking_columns:
        raise InputError(f"“{leaks[0]}” gives the outcome away, so no rule may read it.")
    if not offers_per_case(report) or kind.fitted is None:
        raise InputError(
            "The per-case rule needs a score, and a cost that depends on a column which is known "
            "beforehand.",
            Remedy("Give one", "cost_per_amount"),
        )
    # The scores as they are give the simpler formula, unless they are clearly not probabilities.
    calibration = report.model.calibration
    if report.choice.kind is kind or calibration is None or calibration.is_off:
        return kind.fitted
    return kind.on_raw_scores or kind.fitted


def cautions(report: BinaryReport, point: Point) -> list[str]:
    """What to know about a rule that may leave."""
    lines = []
    now, saving = report.current, report.problem.saving_at(point) or 0
    if now and saving < 0 and report.limits.allow(now.totals):
        more = f"{money(-saving, report.words.unit)} more {report.scope}"
        lines.append(f"This rule costs {more} than {report.baseline.rule}.")
    if point is now and report.baseline.is_assumed and not report.baseline.assumes:
        lines.append("Nobody has said what is done today, so 0.5 is only the default threshold.")
    if report.predictions.is_reduced and point.policy.measures:
        lines.append(
            "This rule was fitted to totals, so it will flag close to the number shown, and not "
            "exactly that."
        )
    return lines
