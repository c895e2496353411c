"""The report on predicted numbers."""

from typing import Any

import numpy as np

from metrics_core.analysis.grouping.groups import Groups, by_value
from metrics_core.analysis.residuals import offsets, shapes
from metrics_core.analysis.residuals.errors import Errors, Fit, Worst, baselines
from metrics_core.analysis.uncertainty.intervals import mean_interval
from metrics_core.analysis.uncertainty.significance import Gain, paired_gain
from metrics_core.analysis.uncertainty.variance import NO_EFFECT, DesignEffect, Interval
from metrics_core.decimals import round_sum
from metrics_core.errors import InputError
from metrics_core.evaluation.across.segments import Breakdown, breakdown
from metrics_core.evaluation.finding import Finding
from metrics_core.evaluation.regression.findings import (
    mape_zero_actual,
    no_better_than_constant,
    rmse_few_rows,
)
from metrics_core.evaluation.unthresholded import UnthresholdedReport
from metrics_core.lazy import lazy, remembered
from metrics_core.notes import Remedy
from metrics_core.predictions import Floats, Predictions
from metrics_core.scenario.costs import DIRECTIONS

_LARGEST = 1e60  # squares of costs of errors must still fit in a float


def _errors(predictions: Predictions) -> Errors:
    for model in predictions.models:
        if max(np.abs(predictions.actual).max(), np.abs(model.values).max()) > _LARGEST:
            raise InputError(
                f"'{model.name}' or the actual values hold numbers above {_LARGEST:g}, too large "
                "to add up. Remove those rows if they stand for a missing value, or rescale."
            )
    return Errors(predictions)


def _shape(predictions: Predictions, reduce: Any) -> Any:
    return reduce(remembered(predictions, _errors))


def _sizes(predictions: Predictions) -> Groups:
    import pandas as pd

    predicted = pd.Series(predictions.model.values, name="Predicted")
    return by_value(predicted, predictions.count, quantity=True)


class RegressionReport(UnthresholdedReport):
    def check(self) -> None:
        self.refuse_threshold_parts("predicted numbers")
        for line in self.scenario.costs:
            if line.on not in DIRECTIONS:
                raise InputError(
                    "A cost of flags or misses is for two classes, and this file has predicted "
                    "numbers.",
                    Remedy("Say what each unit too low costs", "cost", "under=5"),
                    Remedy("Say what each unit too high costs", "cost", "over=1"),
                )
            if line.per_amount:
                raise InputError(
                    "An under or over cost is for each unit of error, and cannot depend on an "
                    "amount.",
                    Remedy("Give it for each unit", "cost", f"{line.on}=X"),
                )
        if self.scenario.class_costs:
            raise InputError(
                "Class costs are for three classes or more, and this file has predicted numbers. "
                "Give costs on under and over instead."
            )
        self.unit_costs = offsets.UnitCosts.of(self.scenario.costs)
        if min(self.unit_costs.under, self.unit_costs.over) < 0:
            raise InputError(
                "An error cannot earn money: the best prediction would be endlessly wrong. Make "
                "the costs on under and over zero or more."
            )
        self.errors = remembered(self.predictions, _errors)

    @property
    def fit(self) -> Fit:
        return self.errors.fit

    @property
    def median_baseline(self) -> Fit:
        return remembered(self.predictions, baselines)[0]

    @property
    def mean_baseline(self) -> Fit:
        return remembered(self.predictions, baselines)[1]

    @property
    def worst(self) -> Worst | None:
        return self.errors.worst

    @lazy
    def intervals(self) -> dict[str, Interval | None]:
        mae, bias = (self.cases.totals(values) for values in self.case_values().values())
        return {"mae": mean_interval(mae, 0.0), "bias": mean_interval(bias)}

    @property
    def cloud(self) -> shapes.Cloud:
        return remembered(self.predictions, _shape, shapes.cloud)

    @property
    def pooled_cloud(self) -> shapes.Cloud:
        return remembered(self.predictions, _shape, shapes.pooled_cloud)

    @property
    def spread(self) -> shapes.Spread:
        return remembered(self.predictions, _shape, shapes.spread)

    @lazy
    def by_size(self) -> Breakdown:
        """The errors of small, middling and large predictions."""
        return breakdown(self, remembered(self.predictions, _sizes))

    def case_values(self) -> dict[str, Floats]:
        return {"mae": np.abs(self.errors.values), "bias": self.errors.values}

    # Money

    def case_costs(self) -> Floats | None:
        return self.unit_costs.each(self.errors.values) if self.unit_costs else None

    def cost_parts(self, offset: float = 0.0) -> tuple[float, float]:
        """The cost of being too low, and of being too high, after adding `offset`."""
        errors = self.errors.values + offset
        each = self.unit_costs.each(errors)
        low, high = self.cases.sums(each, (errors > 0).astype(np.intp), 2) * self.scale
        return round_sum(low), round_sum(high)

    @lazy
    def cost(self) -> float | None:
        return round_sum(sum(self.cost_parts())) if self.unit_costs else None

    @lazy
    def best_offset(self) -> float | None:
        """What to add to every prediction to make the cost least."""
        return offsets.best_offset(self.errors, self.unit_costs) if self.unit_costs else None

    @lazy
    def best_cost(self) -> float | None:
        return (
            None if self.best_offset is None else round_sum(sum(self.cost_parts(self.best_offset)))
        )

    @lazy
    def made_negative(self) -> int:
        """The cases that the adjustment takes below zero, where no actual value is."""
        offset, predicted = self.best_offset or 0.0, self.errors.predicted
        if offset >= 0 or self.errors.actual.min() < 0:
            return 0
        turned, count = (predicted >= 0) & (predicted + offset < -1e-9), self.predictions.count
        return int(turned.sum() if count is None else count[turned].sum())

    @property
    def saving(self) -> float | None:
        return None if self.cost is None else round_sum(self.cost - (self.best_cost or 0))

    @lazy
    def expected_saving(self) -> Gain | None:
        """On new cases: no case is priced by an adjustment that it helped to choose."""
        if (now := self.case_costs()) is None:
            return None
        return paired_gain(self.cases, now - self.held_out_costs(), self.scale)

    def saving_effect(self) -> DesignEffect:
        return self.expected_saving.effect if self.expected_saving else NO_EFFECT

    def held_out_costs(self) -> Floats:
        return offsets.held_out_costs(self.predictions, self.errors, self.unit_costs)

    def cost_curve(self) -> tuple[Floats, Floats]:
        adjustments, costs = offsets.cost_curve(self.errors, self.unit_costs)
        return adjustments, costs * self.scale

    def find(self) -> list[Finding]:
        cases = self.predictions.cases
        found = (
            no_better_than_constant(self.fit, self.median_baseline.mae),
            rmse_few_rows(self.errors, cases, self.words),
            mape_zero_actual(self.fit, cases, self.words),
        )
        return [finding for finding in found if finding]

    def summary(self) -> dict[str, Any]:
        costs = {"cost": self.cost, "best_offset": self.best_offset, "best_cost": self.best_cost}
        return {**vars(self.fit), **costs}

    def parts(self) -> dict[str, Any]:
        worst = self.worst
        details = {
            "intervals": self.intervals,
            "baselines": {"median": self.median_baseline, "mean": self.mean_baseline},
            "worst": worst
            and {"cases": worst.cases, "share": worst.share, "without": worst.without},
            "saving": self.saving,
            "made_negative": self.made_negative,
            "expected_saving": self.expected_saving,
        }
        return {"scope": self.scope, "regression": {**self.summary(), **details}}
