"""The backtest: what was promised before each period, and what came."""

from metrics_core.analysis.uncertainty.backtest import Backtest
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import about, capital, count
from metrics_core.grid import Grid

TITLE = "Had we chosen this way before"


def per_1000(found: Backtest) -> tuple[list[float], list[float]]:
    """The savings that were promised, and those that came."""
    return (
        [1000 * period.promised / period.cases for period in found.periods],
        [1000 * period.realised / period.cases for period in found.periods],
    )


def measure(report: BinaryReport) -> str:
    return f"Saving per 1,000 {report.words.many('case')}"


def summary(report: BinaryReport, found: Backtest) -> str:
    against = report.baseline.name if report.current else "flagging nothing"
    unit, cases = report.words.unit, sum(period.cases for period in found.periods)
    promised = about(1000 * sum(period.promised for period in found.periods) / cases, unit)
    realised = about(1000 * sum(period.realised for period in found.periods) / cases, unit)
    text = (
        f"For each period, the rule is chosen on all the earlier ones. Against {against}, that "
        f"promised about {promised} per 1,000 {report.words.many('case')}, and gave {realised}."
    )
    if len(found.periods) > 1:
        came = per_1000(found)[1]
        text += f" Single periods gave from {about(min(came), unit)} to {about(max(came), unit)}."
    return text


def parts(report: BinaryReport) -> list[str | Grid]:
    if (found := report.uncertainty.backtest) is None:
        return []
    unit = report.words.unit
    # Rounded, since a quiet period's exact saving can be little more than one case's amount.
    rows = [
        [period.period, count(period.cases), about(promised, unit), about(realised, unit)]
        for period, promised, realised in zip(found.periods, *per_1000(found), strict=True)
    ]
    head = ["Period", capital(report.words.many("case")), "Promised per 1,000", "Saved per 1,000"]
    return [summary(report, found), Grid(head, rows)]
