"""What a buffer or the cheapest class is expected to save, in words."""

from metrics_core import formats
from metrics_core.analysis.uncertainty.significance import Gain
from metrics_core.evaluation.unthresholded import UnthresholdedReport
from metrics_core.formats import about, count, counted
from metrics_core.present.words import dependence


def scope(report: UnthresholdedReport) -> str:
    """What a total on new cases is for."""
    if report.scenario.volume is None:
        return f"per {count(report.cases.sum())} new {report.words.many('case')}"
    return report.scope


def span(gain: Gain, unit: str) -> str:
    """The 95% range of a saving."""
    low, high = gain.interval

    def shown(value: float) -> str:
        return about(value, unit, gain.interval)

    if high < 0:
        return f"an extra cost of {formats.span((-high, -low), shown)}"
    if low < 0:
        return f"from an extra cost of {shown(-low)} to a saving of {shown(high)}"
    return formats.span(gain.interval, shown)


def headline(report: UnthresholdedReport, action: str) -> str:
    """An action that saves something, with its saving on new cases."""
    gain, unit = report.expected_saving, report.words.unit
    if gain is None:
        return f"{action}, and save about {about(report.saving, unit)} {report.scope}."
    saving = about(gain.value, unit, gain.interval)
    return f"{action}, and save about {saving} {scope(report)} ({span(gain, unit)})."


def doubt(report: UnthresholdedReport) -> str:
    """What qualifies the headline's saving. Empty if nothing does."""
    if (gain := report.expected_saving) is None:
        few = counted(report.predictions.cases, *report.words.forms("case"))
        return f"With only {few}, nothing can be said of new ones."
    chance = "So small a saving could be chance." if gain.interval[0] <= 0 else ""
    return " ".join(filter(None, [chance, dependence.caveat(report)]))
