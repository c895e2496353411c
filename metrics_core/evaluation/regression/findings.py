"""The findings on predicted numbers. Each stays silent unless it applies."""

from __future__ import annotations

from metrics_core.analysis.residuals.errors import Errors, Fit
from metrics_core.evaluation.finding import Finding
from metrics_core.formats import count, counted, percent, quantity
from metrics_core.scenario import Words


def no_better_than_constant(fit: Fit, constant: float) -> Finding | None:
    mae = fit.mae
    if fit.r2 is None or mae < constant:
        return None
    return Finding(
        "no_better_than_constant",
        "One fixed number would do as well",
        f"The model is off by {quantity(mae)} on average, and always predicting the median is off "
        f"by {quantity(constant)}. Check that both columns are in the same unit and line up.",
        "warning",
    )


def rmse_few_rows(errors: Errors, cases: int, words: Words) -> Finding | None:
    if cases < 8:
        return None
    # In a small file the worst few carry a large share by chance alone.
    most = 0.5 if cases >= 200 else 0.75
    for worst in (errors.worst, errors.worst_thousandth):
        if worst and worst.without and worst.share > most:
            few = counted(worst.cases, *words.forms("case"))
            makes, them = ("makes", "it") if worst.cases == 1 else ("make", "them")
            return Finding(
                "rmse_few_rows",
                "A few big misses drive RMSE",
                f"Just {few} of {count(cases)} {makes} {percent(worst.share)} of the squared "
                f"error. Without {them} RMSE is {quantity(worst.without.rmse)} instead of "
                f"{quantity(errors.fit.rmse)}. Look at the worst rows for faults in the data, and "
                f"quote MAE ({quantity(errors.fit.mae)}) for the usual error.",
            )
    return None


def mape_zero_actual(fit: Fit, cases: int, words: Words) -> Finding | None:
    if not fit.zero_actuals:
        return None
    rest = cases - fit.zero_actuals
    others = ""
    if fit.mape_nonzero is not None:
        others = f" Leaving those out, it is {percent(fit.mape_nonzero, 1)} for the other "
        others += f"{count(rest)}."
    return Finding(
        "mape_zero_actual",
        "MAPE is undefined",
        f"The actual value is zero in {counted(fit.zero_actuals, *words.forms('case'))}, "
        f"and MAPE divides by it.{others} Use MAE ({quantity(fit.mae)}) instead.",
    )
