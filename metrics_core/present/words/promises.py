"""The saving on new cases and its range, in words."""

from metrics_core import formats
from metrics_core.analysis.uncertainty.expected import Expected
from metrics_core.analysis.uncertainty.significance import FEWEST_CASES
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import about, capital, count, counted


def scope(report: BinaryReport) -> str:
    """What a total on new cases is for."""
    if report.scope == "on this file":
        return f"per {count(report.sweep.total)} new {report.words.many('case')}"
    return report.scope


def span(report: BinaryReport, found: Expected) -> str:
    """The 95% range of the saving or, without one, of the cost."""
    low, high = found.saving_interval or found.cost_interval

    def shown(value: float) -> str:
        return about(value, report.words.unit, (low, high))

    if high < 0:
        ends = formats.span((-high, -low), shown)
        return ends if found.saving is None else f"{ends} more"
    if low >= 0:
        return formats.span((low, high), shown)
    if found.saving is None:
        return f"from a cost of {shown(high)} to a profit of {shown(-low)}"
    return f"from an extra cost of {shown(-low)} to {_gain(found)} of {shown(high)}"


def _gain(found: Expected) -> str:
    return "a gain" if found.cost < 0 else "a saving"


def may_be_as_good(report: BinaryReport, found: Expected) -> str:
    """To follow a saving that is not clearly above none, if the baseline keeps to the limits."""
    low, high = found.saving_interval or (0.0, 0.0)
    if (
        low > 0
        or low == high
        or not (report.current and report.limits.allow(report.current.totals))
    ):
        return ""
    return f" {capital(report.baseline.rule)} may be as good."


def promise(report: BinaryReport, found: Expected | None) -> str:
    """As a sentence of its own."""
    sweep, words = report.sweep, report.words
    fewest, noun = min((sweep.negative.cases, "negative"), (sweep.positive.cases, "positive"))
    evidence, cases = counted(fewest, *words.forms(noun)), words.many("case")
    if found is None:
        return (
            f"With {evidence} in the file, nothing can be said of new {cases}: "
            f"that takes at least {FEWEST_CASES}."
        )
    if found.saving_interval == (0, 0):
        return f"On new {cases}, expect no change from {report.baseline.rule}."
    per = f"per {count(sweep.total)} {cases}" if report.scope == "on this file" else report.scope
    ends, doubt = span(report, found), may_be_as_good(report, found)
    if report.model.few_cases:
        return (
            f"With only {evidence}, there is no firm figure for new {cases}. "
            f"As a rough range: {ends} {per}.{doubt}"
        )
    if found.saving is None:
        centre = formats.result(found.cost, words.unit, found.cost_interval)
    else:
        change = _gain(found) if found.saving >= 0 else "an extra cost"
        centre = f"{change} of about {about(abs(found.saving), words.unit, found.saving_interval)}"
    return f"On new {cases}, expect {centre} {per} (95% range: {ends}).{doubt}"
