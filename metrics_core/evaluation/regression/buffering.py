"""Each kind of buffer priced for one report, and the one that is recommended."""

from dataclasses import dataclass
from typing import Any

from metrics_core.analysis.grouping.groups import Groups
from metrics_core.analysis.residuals import buffers
from metrics_core.analysis.residuals.unit_costs import UnitCosts
from metrics_core.analysis.uncertainty.significance import Gain, paired_gain
from metrics_core.decimals import round_sum
from metrics_core.evaluation.unthresholded import PricedRule, UnthresholdedReport
from metrics_core.policy import Buffer
from metrics_core.policy.buffer import BUFFER_KINDS
from metrics_core.predictions import Floats


class BufferChoice:
    """`tried` has each kind, the simplest first. `chosen` is one of them, or no buffer."""

    def __init__(self, report: UnthresholdedReport, costs: UnitCosts) -> None:
        rows, self._scale = report.predictions, report.scale
        self._held_out = held_out = buffers.HeldOut(rows, costs)
        now = costs.each(held_out.rows, held_out.rows.model.values)

        def priced(buffer: Buffer, on_new_cases: Floats) -> PricedRule[Buffer]:
            each = costs.each(rows, buffer.buffered(rows.model.values))
            return report.priced(buffer, each, self._gain(now - on_new_cases))

        fitted = [buffers.cheapest_buffer(rows, kind, costs) for kind in BUFFER_KINDS]
        by_kind = [held_out.costs(buffer, refit=True) for buffer in fitted]
        self.tried = tuple(map(priced, fitted, by_kind))
        best = buffers.simplest(held_out.sample, by_kind)
        self.chosen, self._costs = self.tried[best], by_kind[best]
        unbuffered = held_out.costs(none := buffers.no_buffer(rows), refit=False)
        if self.chosen.expected_saving and held_out.sample.sum(unbuffered - self._costs) <= 0:
            self.chosen, self._costs = priced(none, unbuffered), unbuffered

    def _gain(self, savings: Floats) -> Gain | None:
        return paired_gain(self._held_out.sample, savings, self._scale)

    def saving_by(self, rival: "BufferChoice", model: int) -> Gain | None:
        """What the file's model at that position saves on new cases, with its own buffer."""
        is_fitted = rival.chosen in rival.tried
        theirs = self._held_out.costs(rival.chosen.policy, refit=is_fitted, model=model)
        return self._gain(self._costs - theirs)


def buffer_entry(rule: PricedRule[Buffer]) -> dict[str, Any]:
    """The JSON form."""
    buffer = rule.policy
    figures = {key: value for key, value in rule.to_dict().items() if key != "rule"}
    own = {"kind": buffer.kind, "value": buffer.value, "stops_at_zero": buffer.stops_at_zero}
    return own | figures


@dataclass(frozen=True)
class Coverage:
    """The share of some cases whose forecast is at least the actual value."""

    forecasts: str  # which cases, by the size of their forecast
    cases: float
    before: float
    after: float


def coverage(report: UnthresholdedReport, buffer: Buffer, groups: Groups) -> list[Coverage]:
    """Each group, and last all the cases."""
    actual, forecasts = report.predictions.actual, report.predictions.model.values
    # The buffer's value is rounded, and must still cover the rows that it was taken from.
    needed = actual - 1e-10 * (abs(actual) + abs(forecasts))
    counts = [
        report.cases.sums(values, groups.codes, len(groups)).tolist()
        for values in (1.0, forecasts >= needed, buffer.buffered(forecasts) >= needed)
    ]
    named = [*zip(groups.labels, *counts, strict=True), ("All", *map(sum, counts))]
    return [
        Coverage(name, round_sum(cases * report.scale), was / cases, now / cases)
        for name, cases, was, now in named
    ]
