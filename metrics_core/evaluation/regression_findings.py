"""The findings on predicted numbers. Each stays silent unless it applies."""

from __future__ import annotations

from typing import TYPE_CHECKING

from metrics_core.evaluation.finding import Finding
from metrics_core.evaluation.quantities import quantity
from metrics_core.formats import count, counted, percent

if TYPE_CHECKING:
    from metrics_core.evaluation.regression import RegressionReport


def no_better_than_constant(report: RegressionReport) -> Finding | None:
    mae, constant = report.fit.mae, report.median_baseline.mae
    if report.fit.r2 is None or mae < constant:
        return None
    return Finding(
        "no_better_than_constant",
        "One fixed number would do as well",
        f"The model is off by {quantity(mae)} on average, and always predicting the median is off "
        f"by {quantity(constant)}. Check that both columns are in the same unit and line up.",
        "warning",
    )


def rmse_few_rows(report: RegressionReport) -> Finding | None:
    cases = report.predictions.cases
    if cases < 8:
        return None
    # In a small file the worst few carry a large share by chance alone.
    most = 0.5 if cases >= 200 else 0.75
    for worst in (report.errors.worst, report.errors.worst_thousandth):
        if worst and worst.without and worst.share > most:
            few = counted(worst.cases, *report.words.forms("case"))
            makes, them = ("makes", "it") if worst.cases == 1 else ("make", "them")
            return Finding(
                "rmse_few_rows",
                "A few big misses drive RMSE",
                f"Just {few} of {count(cases)} {makes} {percent(worst.share)} of the squared "
                f"error. Without {them} RMSE is {quantity(worst.without.rmse)} instead of "
                f"{quantity(report.fit.rmse)}. Look at the worst rows for faults in the data, and "
                f"quote MAE ({quantity(report.fit.mae)}) for the usual error.",
            )
    return None


def mape_zero_actual(report: RegressionReport) -> Finding | None:
    fit = report.fit
    if not fit.zero_actuals:
        return None
    rest = report.predictions.cases - fit.zero_actuals
    others = ""
    if fit.mape_nonzero is not None:
        others = f" Leaving those out, it is {percent(fit.mape_nonzero, 1)} for the other "
        others += f"{count(rest)}."
    return Finding(
        "mape_zero_actual",
        "MAPE is undefined",
        f"The actual value is zero in {counted(fit.zero_actuals, *report.words.forms('case'))}, "
        f"and MAPE divides by it.{others} Use MAE ({quantity(fit.mae)}) instead.",
    )


def regression_findings(report: RegressionReport) -> list[Finding]:
    looks = (no_better_than_constant, rmse_few_rows, mape_zero_actual)
    return [found for look in looks if (found := look(report))]
