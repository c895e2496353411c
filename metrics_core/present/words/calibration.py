"""Calibration in words and tables."""

from metrics_core.analysis.probabilities.calibration import Bin, Calibration
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import count, listed, percent, ratio, span
from metrics_core.grid import Grid
from metrics_core.present.words.measures import Measure


def _joined(bins: list[Bin]) -> list[tuple[float, float]]:
    """The scores that some bins cover, with neighbours as one."""
    runs: list[tuple[float, float]] = []
    for b in bins:
        runs.append((runs.pop()[0] if runs and runs[-1][1] == b.low else b.low, b.high))
    return runs


def _by_chance(strays: list[Bin], bins: int) -> bool:
    """Of eight or more sound bins, two miss their 95% ranges in over one file in twenty."""
    apart = len(_joined(strays)) == len(strays)
    slight = all(abs(b.observed - b.predicted) < 3 * b.noise for b in strays)
    return apart and slight and len(strays) <= (2 if bins >= 8 else 1)


def verdict(report: BinaryReport, fit: Calibration) -> tuple[str, str]:
    """The answer, and what it rests on."""
    basis = ""
    if report.predictions.lower_is_positive:
        basis += " Low scores are positive here, so the probability is read as 1 minus the score."
    if report.problem.fixed_prevalence:
        basis += " This page uses the file's own mix of cases, not the production rate."
    if fit.is_off:
        message = next(found.message for found in report.findings if found.code == "not_calibrated")
        return "No. The scores are clearly off the rates that were observed.", message + basis
    said = sum(b.predicted * b.mass for b in fit.bins) / sum(b.mass for b in fit.bins)
    detail = (
        f"On average the model says {percent(said)}, and {percent(fit.positive_rate)} happened."
    )
    if report.model.few_cases:
        return "There are too few cases to tell.", detail + basis
    if strays := [b for b in fit.bins if b.strays]:
        worst = max(strays, key=lambda b: abs(b.observed - b.predicted) / b.noise)
        detail += (
            f" Where it says {percent(worst.predicted)}, the real rate is "
            f"{percent(worst.observed)} (95% range {span(worst.interval)})."
        )
        where = listed([span(ends) for ends in _joined(strays)])
        if _by_chance(strays, len(fit.bins)):
            bands = "one band" if len(strays) == 1 else f"two bands of {len(fit.bins)}"
            answer = f"Mostly. Scores from {where} look off, which {bands} can do by chance."
        else:
            answer = f"Only in part. Scores from {where} are off the rates that were observed."
        return answer, detail + basis
    return "Yes, broadly. The scores are close to the rates that were observed.", detail + basis


def measures(fit: Calibration) -> list[Measure]:
    return [
        Measure(name, ratio(value, 4), f"always answering the base rate: {ratio(base, 4)}", meaning)
        for name, value, base, meaning in (
            (
                "Brier score",
                fit.brier,
                fit.brier_baseline,
                "The mean squared gap between probability and outcome. Lower is better.",
            ),
            (
                "Log loss",
                fit.log_loss,
                fit.log_loss_baseline,
                "Like the Brier score, but much harder on confident mistakes. Lower is better.",
            ),
        )
    ]


def bin_table(fit: Calibration) -> Grid:
    rows = [
        [
            span((b.low, b.high)),
            count(b.cases),
            percent(b.predicted),
            percent(b.observed),
            span(b.interval),
        ]
        for b in fit.bins
    ]
    return Grid(["Score", "Cases in the file", "The model says", "Observed", "95% range"], rows)


def recalibration(report: BinaryReport, fit: Calibration) -> tuple[str, Grid]:
    rows = [["As it is", ratio(fit.brier, 4), ratio(fit.log_loss, 4)]]
    rows += [[m.method, ratio(m.brier, 4), ratio(m.log_loss, 4)] for m in report.model.recalibrated]
    grid = Grid(["Probabilities", "Brier score", "Log loss"], rows)
    if not report.model.recalibrated:
        return "There are too few cases of one class to try it.", grid
    best = min(report.model.recalibrated, key=lambda method: method.brier)
    if best.brier >= 0.99 * fit.brier:
        return "No. On held-out cases, neither method lowers the Brier score by even 1%.", grid
    gain = percent(1 - best.brier / fit.brier)
    return f"On held-out cases, recalibrating lowers the Brier score by {gain}.", grid
