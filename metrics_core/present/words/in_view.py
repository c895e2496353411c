"""The rule that the pages are showing, in words."""

from metrics_core import formats
from metrics_core.analysis.choose.point import Point
from metrics_core.evaluation import BinaryReport, Report
from metrics_core.formats import count, counted, percent
from metrics_core.present.words import verdict


def name(point: Point, report: BinaryReport) -> str:
    """the recommended rule, today's rule, or a threshold of 0.2."""
    if point is report.current:
        return report.baseline.rule
    if point is report.recommended:
        return "the recommended rule"
    if point.policy.needs == "class":
        return "the predicted classes"
    return (
        f"a threshold of {point.policy.label}" if point.rule == "threshold" else "the cuts in view"
    )


def scope(report: BinaryReport) -> str:
    """What every total is for, with the assumed rate, which a period's scope leaves out."""
    scenario = report.scenario
    if scenario.volume is None or scenario.prevalence is None:
        return report.scope
    return f"{report.scope} at a rate of {formats.share(scenario.prevalence)}"


def _scaled(report: Report) -> str:
    if report.scenario.volume is None and report.scenario.prevalence is None:
        return ""
    what = scope(report) if isinstance(report, BinaryReport) else report.scope
    if (volume := report.scenario.volume) is None:
        return f"scaled: {what}"
    return f"scaled to {counted(volume, *report.words.forms('case'))} {what}"


def scaling(report: Report) -> str:
    """To go with any table of totals. Empty where they are the file's own."""
    scaled = _scaled(report)
    return f"Totals are {scaled}." if scaled else ""


def source(report: Report) -> str:
    """To go under the title of a saved picture, whether or not that shows totals."""
    name, scaled = report.predictions.title or "the predictions", _scaled(report)
    return f"From “{name}”, {scaled}." if scaled else f"From “{name}”."


def matrix_title(point: Point, report: BinaryReport) -> str:
    return f"Confusion matrix {scope(report)}, when you {verdict.rule(point, report)}"


def baseline(report: BinaryReport) -> str:
    """today's rule (0.5), the default threshold of 0.5, or decision 2 (0.017)."""
    if report.baseline.is_assumed and report.current:
        return report.baseline.rule
    if report.current is None:
        return report.baseline.rule if report.baseline.source == "decision" else "not given"
    label = "flag nothing" if report.current.rule == "none" else report.current.policy.label
    return f"{report.baseline.rule} ({label})"


def rules(report: BinaryReport, shown: Point) -> list[str]:
    """Today's rule, the one that the headline recommends, and any other that is in view."""
    now, chosen, lines = report.current, verdict.standing(report), []
    if now and report.baseline.assumes:
        lines.append(f"Assumed today: {report.baseline.name}")
    elif now and report.baseline.is_assumed:
        lines.append(f"Default threshold: {now.policy.label}")
    elif now:
        label = "flag nothing" if now.rule == "none" else now.policy.label
        lines.append(f"{report.baseline.label}: {label}")
    if chosen:
        lines.append(f"Recommended: {'no change' if chosen is now else chosen.policy.label}")
    if shown is not (chosen or now):
        lines.append(f"In view: {shown.policy.label}")
    return lines


def _at(point: Point, report: BinaryReport) -> str:
    if point.policy.needs == "class":
        return formats.capital(point.policy.label)
    if point.rule == "threshold":
        return f"At {point.policy.label}"
    return f"Under {name(point, report)}"


def what_happens(point: Point, report: BinaryReport) -> str:
    words = report.words
    cost = "" if point.cost is None else f" That costs {formats.money(point.cost, words.unit)}."
    if point.cost is not None and point.cost < 0:
        cost = f" That makes {formats.result(point.cost, words.unit)}."
    if not report.limits.allow(point.totals):
        cost += " It is outside the limits."
    act = f"flag {counted(point.flagged, *words.forms('case'))}"
    if point.actions:
        act = f"{verdict.acts(point, words)},"
    among = f" {scope(report)}" if verdict.basis(report) or report.problem.unknown else ""
    return (
        f"{_at(point, report)}, you {act} and catch {count(point.tp)} of "
        f"{counted(point.tp + point.fn, *words.forms('positive'))}"
        f"{among}.{cost}"
    )


def trade(point: Point, report: BinaryReport) -> str:
    if not point.flagged:
        return f"{_at(point, report)}, nothing is flagged, so nothing is caught."
    return (
        f"{_at(point, report)}, you catch {percent(point.recall)} of "
        f"{report.words.many('positive')}, and {percent(point.precision)} of your flags are right."
    )
