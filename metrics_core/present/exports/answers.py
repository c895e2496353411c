"""A buffer or the cheapest class to take away: the rule, and its answer for each row."""

import numpy as np
import pyarrow as pa

from metrics_core.errors import InputError
from metrics_core.evaluation import MulticlassReport, RegressionReport
from metrics_core.formats import money
from metrics_core.notes import Remedy
from metrics_core.policy import Policy
from metrics_core.present.exports.cases import Column, as_csv, identified

AnsweringReport = RegressionReport | MulticlassReport


def recommended_policy(report: AnsweringReport) -> Policy:
    """Or an error that says why there is none."""
    if report.recommended:
        return report.recommended.policy
    if isinstance(report, RegressionReport):
        raise InputError(
            "A buffer needs to know what errors cost.",
            Remedy("Say what each unit too low costs", "cost", "under=5"),
            Remedy("Say what each unit too high costs", "cost", "over=1"),
        )
    one_class = Remedy("Or flag one class against the rest", "positive")
    if report.scores is None or not report.scores.is_probability:
        raise InputError("The cheapest class needs a probability for each class.", one_class)
    if report.cheapest is None:
        raise InputError(
            "The cheapest class needs to know what each mistake costs.",
            Remedy("Give those, as 'class_costs',", "scenario"),
            one_class,
        )
    more = money(-report.cheapest.saving, report.words.unit)
    raise InputError(
        f"Following these probabilities to the cheapest class would cost {more} more "
        f"{report.scope} than the model's own answers. Keep those, or recalibrate the model."
    )


def cautions(report: AnsweringReport) -> list[str]:
    if (saving := report.saving or 0) >= 0:
        return []
    more = f"{money(-saving, report.words.unit)} more {report.scope}"
    return [f"This rule costs {more} than the model's own answers, which could be chance."]


def _answered(report: AnsweringReport) -> list[Column]:
    rows, policy = report.predictions, recommended_policy(report)
    assert report.recommended
    if isinstance(report, RegressionReport):
        buffered = report.recommended.policy.buffered(rows.model.values)
        numbers = {"actual": rows.actual, "forecast": rows.model.values, policy.answer: buffered}
        return [(name, pa.array(values)) for name, values in numbers.items()]
    assert report.scores
    cheapest = report.recommended.policy.classes(report.scores.values)
    codes = {"actual": rows.actual, "predicted": report.predicted, policy.answer: cheapest}
    return [(name, pa.array(rows.labels).take(own)) for name, own in codes.items()]


def answers_csv(report: AnsweringReport) -> bytes:
    """Every row in use, in the file's order."""
    rows = report.predictions
    sizes = [(role, getattr(rows, role)) for role in ("count", "weight")]
    more = [(role, pa.array(values)) for role, values in sizes if values is not None]
    return as_csv([*identified(rows, np.arange(rows.rows)), *_answered(report), *more])
