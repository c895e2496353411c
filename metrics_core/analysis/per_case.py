"""The rule that flags each case by the money it is expected to save."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from metrics_core.analysis.limits import Limits
from metrics_core.analysis.point import Point
from metrics_core.analysis.prices import Prices
from metrics_core.analysis.search import most_within
from metrics_core.analysis.sweep import Sweep, sweep
from metrics_core.predictions import Predictions


@dataclass(frozen=True)
class GainRule:
    """Flag when p × (benefit + benefit_rate × amount) − (1 − p) × (harm + harm_rate × amount)
    is at least `min_gain`, where p is the probability with its odds multiplied by `odds`.
    """

    benefit: float
    benefit_rate: float
    harm: float
    harm_rate: float
    odds: float = 1.0
    complement: bool = False  # p is one minus the score
    min_gain: float | None = 0.0  # None: nothing fits the capacity

    def gain(self, score: Any, amount: Any) -> Any:
        p = 1 - score if self.complement else score
        if self.odds != 1:
            p = p * self.odds / (p * self.odds + (1 - p))
        benefit = self.benefit + self.benefit_rate * amount if self.benefit_rate else self.benefit
        harm = self.harm + self.harm_rate * amount if self.harm_rate else self.harm
        return p * benefit - (1 - p) * harm


@dataclass(frozen=True)
class PerCase:
    point: Point
    rule: GainRule
    meets_limits: bool


def per_case(
    predictions: Predictions, scaled: Sweep, prices: Prices, limits: Limits, beta: float
) -> PerCase:
    benefit, benefit_rate = prices.of_flagging("tp")
    terms = (0.0 - benefit, 0.0 - benefit_rate, *prices.of_flagging("fp"))
    odds = float(f"{scaled.scales[0] / scaled.scales[1]:.6g}")  # short enough to copy out
    rule = GainRule(*terms, odds, predictions.lower_is_positive)
    gains = rule.gain(predictions.model.values, predictions.amount)
    # Break-even cases are flagged, also when rounding leaves their gain a hair under zero.
    hair = 1e-13 * (abs(rule.benefit) + abs(rule.harm))
    # Cases that are never flagged need no ranking, and one tie sorts quickly.
    np.putmask(gains, gains < -hair, -1.0 - hair)
    ranked = sweep(
        predictions.actual,
        gains,
        amount=predictions.amount,
        count=predictions.count,
        weight=predictions.weight,
    ).with_scales(scaled.scales)
    totals = ranked.at(-hair)
    min_gain: float | None = 0.0 if totals.flagged == ranked.at(0.0).flagged else -hair
    if limits.capacity is not None and not Limits(limits.capacity).allow(totals):
        step = most_within(ranked, limits.capacity)
        totals, min_gain = ranked.totals(step), ranked.written([step])[0]
    return PerCase(
        Point.of(totals, "per_case", None, prices, beta),
        GainRule(*terms, odds, rule.complement, min_gain),
        bool(limits.allow(totals)),
    )
