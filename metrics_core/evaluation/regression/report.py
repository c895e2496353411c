"""The report on predicted numbers."""

from typing import Any

import numpy as np
import pandas as pd

from metrics_core.analysis.grouping.groups import Groups, by_value
from metrics_core.analysis.residuals import shapes
from metrics_core.analysis.residuals.buffer_curve import BufferCurve, buffer_curve
from metrics_core.analysis.residuals.buffers import no_buffer
from metrics_core.analysis.residuals.errors import Errors, Fit, Worst, baselines
from metrics_core.analysis.residuals.unit_costs import UnitCosts
from metrics_core.analysis.uncertainty.intervals import mean_interval
from metrics_core.analysis.uncertainty.variance import Interval
from metrics_core.decimals import round_sum
from metrics_core.errors import InputError
from metrics_core.evaluation.across.segments import Breakdown, breakdown
from metrics_core.evaluation.finding import Finding
from metrics_core.evaluation.regression.buffering import (
    BufferChoice,
    Coverage,
    buffer_entry,
    coverage,
)
from metrics_core.evaluation.regression.findings import (
    mape_zero_actual,
    no_better_than_constant,
    rmse_few_rows,
)
from metrics_core.evaluation.unthresholded import PricedRule, UnthresholdedReport
from metrics_core.lazy import lazy, remembered
from metrics_core.notes import Remedy
from metrics_core.policy import Buffer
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
        if self.scenario.class_costs:
            raise InputError(
                "Class costs are for three classes or more, and this file has predicted numbers. "
                "Give costs on under and over instead."
            )
        self.unit_costs = UnitCosts.of(self.scenario.costs, self.predictions)
        self.unit_costs.refuse_gains(self.predictions)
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
        costs = self.unit_costs
        return costs.each(self.predictions, self.errors.predicted) if costs else None

    def cost_parts(self, forecasts: Floats) -> tuple[float, float]:
        """What these forecasts cost by being too low, and by being too high."""
        each = self.unit_costs.each(self.predictions, forecasts)
        is_high = (forecasts > self.errors.actual).astype(np.intp)
        low, high = self.cases.sums(each, is_high, 2) * self.scale
        return round_sum(low), round_sum(high)

    @lazy
    def cost(self) -> float | None:
        return round_sum(sum(self.cost_parts(self.errors.predicted))) if self.unit_costs else None

    @lazy
    def choice(self) -> BufferChoice | None:
        return BufferChoice(self, self.unit_costs) if self.unit_costs else None

    @property
    def recommended(self) -> PricedRule[Buffer] | None:
        return self.choice.chosen if self.choice else None

    @lazy
    def coverage(self) -> list[Coverage]:
        """By size of forecast, before and after the recommended buffer."""
        if self.recommended is None:
            return []
        groups = remembered(self.predictions, _sizes)
        return coverage(self, self.recommended.policy, groups)

    @lazy
    def curve(self) -> BufferCurve:
        """For the recommended kind of buffer or, without costs, the flat one."""
        buffer = self.recommended.policy if self.recommended else no_buffer(self.predictions)
        return buffer_curve(self.predictions, buffer, self.unit_costs)

    @property
    def best_offset(self) -> float | None:
        """The value of the flat buffer, whichever kind is recommended."""
        return self.choice.tried[0].policy.value if self.choice else None

    @lazy
    def best_cost(self) -> float | None:
        """After adding `best_offset`, with no stop at zero."""
        if self.best_offset is None:
            return None
        return round_sum(sum(self.cost_parts(self.errors.predicted + self.best_offset)))

    @lazy
    def made_negative(self) -> int:
        """The cases that `best_offset` takes below zero, where no actual value is."""
        offset, predicted = self.best_offset or 0.0, self.errors.predicted
        if offset >= 0 or self.errors.actual.min() < 0:
            return 0
        turned, count = (predicted >= 0) & (predicted + offset < -1e-9), self.predictions.count
        return int(turned.sum() if count is None else count[turned].sum())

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
        buffer = self.recommended and buffer_entry(self.recommended)
        return {**vars(self.fit), **costs, "buffer": buffer}

    def _of_the_flat_kind(self) -> dict[str, Any]:
        """The keys that go with `best_offset`."""
        saving = None if self.cost is None else round_sum(self.cost - (self.best_cost or 0))
        expected = self.choice and self.choice.tried[0].expected_saving
        return {"saving": saving, "made_negative": self.made_negative, "expected_saving": expected}

    def parts(self) -> dict[str, Any]:
        worst = self.worst
        details = {
            "intervals": self.intervals,
            "baselines": {"median": self.median_baseline, "mean": self.mean_baseline},
            "worst": worst
            and {"cases": worst.cases, "share": worst.share, "without": worst.without},
            **self._of_the_flat_kind(),
            "buffers": self.choice and [buffer_entry(rule) for rule in self.choice.tried],
            "coverage": self.coverage or None,
        }
        own = {**self.summary(), **details}
        return {"scope": self.scope, "recommended": self.recommended, "regression": own}
