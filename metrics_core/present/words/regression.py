"""Predicted numbers, in words and tables."""

from dataclasses import replace

from metrics_core import formats
from metrics_core.analysis.residuals.errors import Fit
from metrics_core.analysis.uncertainty.variance import Interval
from metrics_core.evaluation import RegressionReport
from metrics_core.formats import count, counted, percent, quantity, ratio
from metrics_core.grid import Grid
from metrics_core.present.words.measures import Measure


def _range(interval: Interval | None) -> str:
    return f"95% range {formats.span(interval, quantity)}" if interval else ""


def _r2(value: float | None) -> str:
    return ratio(value) if value is None or value > -1000 else quantity(value)


def quality(report: RegressionReport) -> tuple[str, str]:
    """Is the model any good, and does it lean one way?"""
    fit, constant = report.fit, report.median_baseline.mae
    if not fit.mae:
        return "Every prediction is exactly right.", "Check that the two columns are not copies."
    headline = f"Predictions are off by {quantity(fit.mae)} on average"
    if fit.mae < constant:
        headline += f", {percent(1 - fit.mae / constant)} less than with one fixed guess."
    else:
        headline += ", which is no better than one fixed guess."
    interval = report.intervals["bias"]
    lean = "They do not clearly lean high or low."
    if fit.bias and (interval is None or interval[0] > 0 or interval[1] < 0):
        lean = f"On balance they are {quantity(abs(fit.bias))} too "
        lean += "high." if fit.bias > 0 else "low."
    return headline, f"Half are within {quantity(fit.median_error)} of the actual value. {lean}"


def headline_measures(report: RegressionReport) -> list[Measure]:
    fit, median, mean = report.fit, report.median_baseline, report.mean_baseline
    mape = Measure(
        "MAPE",
        percent(fit.mape, 1),
        f"always the median: {percent(median.mape, 1)}",
        "The average miss as a share of the actual value. Prefer it to compare items of "
        "different sizes, none of them near zero.",
    )
    if fit.mape is None:
        others = fit.mape_nonzero
        rest = "" if others is None else f" For the others it is {percent(others, 1)}."
        why = f"Undefined, because {counted(fit.zero_actuals, 'actual is', 'actuals are')} zero."
        mape = replace(mape, baseline="", meaning=f"{why}{rest} Use MAE.")
    r2 = Measure(
        "R²",
        _r2(fit.r2),
        "always the mean: 0",
        "The share of the variation that the model explains. It has no unit; below 0 is worse "
        "than the mean.",
    )
    if fit.r2 is None:
        r2 = replace(r2, meaning="Undefined, because all the actual values are the same.")
    return [
        Measure(
            "MAE",
            quantity(fit.mae, 4),
            f"always the median: {quantity(median.mae, 4)}",
            f"The average miss is {quantity(fit.mae)}. Prefer it when every unit of error costs "
            "the same.",
            _range(report.intervals["mae"]),
        ),
        Measure(
            "RMSE",
            quantity(fit.rmse, 4),
            f"always the mean: {quantity(mean.rmse, 4)}",
            f"The miss is {quantity(fit.rmse)} when big ones count extra. Prefer it when one big "
            "miss is worse than several small ones.",
        ),
        mape,
        r2,
    ]


def more_measures(report: RegressionReport) -> list[Measure]:
    fit, median = report.fit, report.median_baseline
    wape = "All the misses as a share of all the actual values. Unlike MAPE, it allows zeros."
    return [
        Measure(
            "Bias",
            quantity(fit.bias, signed=True),
            "no lean: 0",
            "Predicted minus actual, on average. Above 0 the model runs high.",
            _range(report.intervals["bias"]),
        ),
        Measure(
            "Median error",
            quantity(fit.median_error, 4),
            f"always the median: {quantity(median.median_error, 4)}",
            "Half of the misses are no bigger than this. Outliers do not move it.",
        ),
        Measure(
            "WAPE",
            percent(fit.wape, 1),
            f"always the median: {percent(median.wape, 1)}",
            "Undefined, because every actual value is zero." if fit.wape is None else wape,
        ),
    ]


FIT_HEAD = ("MAE", "RMSE", "MAPE", "R²", "Bias")


def fit_cells(fit: Fit) -> list[str]:
    sizes = [quantity(fit.mae, 4), quantity(fit.rmse, 4)]
    return [*sizes, percent(fit.mape, 1), _r2(fit.r2), quantity(fit.bias, signed=True)]


def worst(report: RegressionReport) -> tuple[str, str]:
    found = report.worst
    if found is None:
        return "Every prediction is exactly right.", ""
    few = counted(found.cases, *report.words.forms("case")).removeprefix("1 ")
    headline = (
        f"The worst {few} of {count(report.predictions.cases)} "
        f"{'makes' if found.cases == 1 else 'make'} {percent(found.share)} of the squared error."
    )
    if found.without is None:
        return headline, ""
    rmse, mae = (
        " instead of ".join(quantity(getattr(fit, key), 4) for fit in (found.without, report.fit))
        for key in ("rmse", "mae")
    )
    them = "it" if found.cases == 1 else "them"
    return headline, f"Without {them}, RMSE is {rmse}, and MAE {mae}."


def without_worst(report: RegressionReport) -> Grid:
    named = [(f"All {report.words.many('case')}", report.fit)]
    if report.worst and report.worst.without:
        named.append((f"Without the worst {report.worst.cases}", report.worst.without))
    return Grid(["Measured on", *FIT_HEAD], [[name, *fit_cells(fit)] for name, fit in named])


def worst_rows(report: RegressionReport) -> Grid:
    """For the analyst's screen only: reports that are passed on hold no single row."""
    errors, found, rows = report.errors, report.worst, []
    if found:
        numbers = report.predictions.numbers_of(found.positions)
        for number, at, share in zip(numbers, found.positions, found.shares, strict=True):
            values = (
                quantity(float(column[at]), 5) for column in (errors.actual, errors.predicted)
            )
            error = quantity(float(errors.values[at]), signed=True)
            rows.append([count(float(number)), *values, error, percent(float(share))])
    return Grid(["Row in file", "Actual", "Predicted", "Error", "Share of squared error"], rows)
