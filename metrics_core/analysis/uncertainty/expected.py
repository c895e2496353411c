"""The cost and the saving to expect on new cases, with their confidence intervals."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from metrics_core.analysis.ranking.forms import LinearForm, for_each
from metrics_core.analysis.ranking.sweep import Sweep
from metrics_core.analysis.uncertainty.costs import CLASSES, mean_priced
from metrics_core.analysis.uncertainty.variance import NO_EFFECT, DesignEffect, Interval, Z
from metrics_core.decimals import round_sum
from metrics_core.policy.flagging import Choices
from metrics_core.predictions import Predictions

# How many large cases a file may have missed. Each lengthens the interval by the `excess` of
# `_mistake_sizes`. The numbers are empirical: benchmarks/coverage.py shows what they cover.
_UNSEEN_IN_SAVING, _UNSEEN_IN_COST = 5, 8


@dataclass(frozen=True)
class Expected:
    cost: float
    cost_interval: Interval
    saving: float | None
    saving_interval: Interval | None
    design_effect: DesignEffect = field(default=NO_EFFECT, repr=False)  # on the saving, if any

    def plus_optimism(self, optimism: float) -> Expected:
        """With the cost raised and the saving lowered by so much."""
        cost, cost_interval = _shifted(self.cost, self.cost_interval, optimism)
        if self.saving is None or self.saving_interval is None:
            return replace(self, cost=cost, cost_interval=cost_interval)
        saving, saving_interval = _shifted(self.saving, self.saving_interval, -optimism)
        return Expected(cost, cost_interval, saving, saving_interval, self.design_effect)

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "design_effect"}


def _shifted(value: float, interval: Interval, by: float = 0.0) -> tuple[float, Interval]:
    return round_sum(value + by), (round_sum(interval[0] + by), round_sum(interval[1] + by))


def corrected(saving: float, interval: Interval, optimism: float) -> tuple[float, Interval]:
    """A saving between two tuned rules, less the difference in their optimism.

    That difference is about as uncertain as it is large, so it also widens the interval.
    """
    below, above = (math.hypot(end - saving, optimism) for end in interval)
    return _shifted(saving, (saving - below, saving + above), -optimism)


def expected(
    predictions: Predictions,
    sweep: Sweep,
    prices: LinearForm,
    repeats: Sequence[Choices],
    baseline: Choices | None,
    fixed_prevalence: bool,
) -> Expected:
    """From choices that were not tuned on the rows that they are for.

    `repeats` is what `cross_val_predict` gives or, for a rule that needs no fitting, its choices
    alone. `sweep` is the file's, and gives the scale of the totals.
    """
    sizes = [_mistake_sizes(sweep, prices, positive) for positive in CLASSES]
    # A few costly mistakes make up much of the cost, so its distribution is skewed to the right.
    # As in Wilson's interval, the centre moves up by z²/2 typical mistakes and the variance grows.
    allowance = max(typical for typical, _ in sizes) * Z / 2
    cost = mean_priced(predictions, prices, sweep.scales, repeats)
    variance = cost.variance(fixed_prevalence)
    low, high = variance.plus(allowance**2).interval(cost.total + Z * allowance)
    high += _UNSEEN_IN_COST * max(excess for _, excess in sizes)
    found = Expected(*_shifted(cost.total, (low, high)), None, None, variance.effect)
    if baseline is None:
        return found

    saving = mean_priced(predictions, prices, sweep.scales, repeats, [baseline] * len(repeats))
    variance = saving.variance(fixed_prevalence)
    low = high = saving.total
    if variance.plain:  # or else the baseline is kept, and the saving is exactly zero
        low, high = variance.plus(allowance**2).interval(saving.total)
        found = replace(found, design_effect=variance.effect)
    # A file that missed the largest cases understates both the total and its variance. So the
    # interval reaches further on the side to which such cases would take it.
    for (_, excess), adding, taking in zip(
        sizes, saving.cases_adding, saving.cases_taking, strict=True
    ):
        if adding + taking:
            low -= _UNSEEN_IN_SAVING * excess * taking / (adding + taking)
            high += _UNSEEN_IN_SAVING * excess * adding / (adding + taking)
    value, interval = _shifted(saving.total, (low, high))
    return replace(found, saving=value, saving_interval=interval)


def _mistake_sizes(sweep: Sweep, prices: LinearForm, positive: bool) -> tuple[float, float]:
    """What is at stake in one case of a class, for the action with most at stake.

    Returns the size-biased mean, which is the size of the cases that hold the money, and its
    excess over the ordinary mean, which is zero if all cases are alike.
    """
    side, scale, typical, excess = sweep.side(positive), sweep.scale(positive), 0.0, 0.0
    for action in range(1, max([1, *(cell.choice for cell in prices.terms)]) + 1):
        sizes = np.abs(for_each(prices.change(positive, 0, action), side.column))
        if not len(side) or not np.any(sizes):
            continue
        if not np.ndim(sizes):
            typical = max(typical, sizes * float(side.squares_upto(len(side))) / side.total)
            continue
        total, weight = side.sum(sizes), 1.0 if side.weight is None else side.weight
        typical = max(typical, side.sum(sizes * sizes * weight) / total)
        above_mean = side.sum(sizes * sizes) / total - total / side.total
        excess = max(excess, above_mean * side.total / side.cases)
    return typical * scale, excess * scale
