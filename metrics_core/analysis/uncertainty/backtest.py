"""A walk-forward backtest: for each period, fit the rule on all earlier ones and price it there."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from metrics_core.analysis.ranking.forms import LinearForm, for_each
from metrics_core.analysis.ranking.ordering import Indices
from metrics_core.analysis.uncertainty.costs import CLASSES, Scales
from metrics_core.analysis.uncertainty.cross_validation import Fit
from metrics_core.analysis.uncertainty.sample import Sample
from metrics_core.analysis.uncertainty.significance import FEWEST_CASES, critical_z
from metrics_core.analysis.uncertainty.totals import combined
from metrics_core.analysis.uncertainty.variance import Variance, variance_of
from metrics_core.measures import values_of
from metrics_core.policy.flagging import Choices
from metrics_core.predictions import Floats, Predictions

_MATTERS = 0.25  # a shortfall, as a share of the promise
_ALPHA = 0.025  # for the two tests together


@dataclass(frozen=True)
class BacktestPeriod:
    """The savings are totals for this period's cases."""

    period: str
    cases: float  # weighted, as the savings are
    promised: float
    realised: float


@dataclass(frozen=True)
class Backtest:
    periods: Sequence[BacktestPeriod]
    # The latest period, or else all of them, if clearly short of the promise.
    short: Sequence[BacktestPeriod]


def _savings(
    predictions: Predictions, prices: LinearForm, scales: Scales, baseline: Choices, actions: int
) -> Floats:
    """What one case of each row saves over the baseline, for each choice that it could get."""
    costs = np.empty((1 + actions, predictions.rows))
    for choice, own in enumerate(costs):
        if_positive, if_negative = (
            scale * for_each(prices.rates(choice, positive), lambda m: values_of(predictions, m))
            for positive, scale in zip(CLASSES, scales, strict=True)
        )
        own[:] = if_negative
        np.copyto(own, if_positive, where=predictions.actual)
    before = np.take_along_axis(costs, baseline[None].astype(np.intp), axis=0)
    return np.subtract(before, costs, out=costs)


def _rounded(total: float) -> float:
    """Without the digits that depend on the order of the rows, and whole where it can be."""
    value = float(f"{total:.10g}")
    return int(value) if value.is_integer() else value


def backtest(
    predictions: Predictions,
    periods: Sequence[tuple[str, Indices]],
    fit: Fit,
    prices: LinearForm,
    scales: Scales,
    baseline: Choices,
    optimism: float,
    actions: int,
) -> Backtest | None:
    """`periods` is each one's label and rows, oldest first. None if no period can be tested.

    The promise is the saving on the earlier periods, less its optimism. `optimism` is the whole
    file's, and a total's optimism grows as the cube root of the cases.
    """
    sample, actual = Sample.of(predictions), predictions.actual
    savings = _savings(predictions, prices, scales, baseline, actions)
    row_mass = sample.mass
    mass = row_mass * np.where(actual, *scales)
    totals = savings if predictions.mass is None else savings * predictions.mass
    sizes = np.array([mass[rows].sum() for _, rows in periods])
    dated_mass = sum(row_mass[rows].sum() for _, rows in periods)
    train, positives, cases = np.zeros(predictions.rows, bool), 0.0, 0.0
    realised = np.zeros(predictions.rows)
    found: dict[int, BacktestPeriod] = {}
    for n, (label, test_idx) in enumerate(periods):
        counted = Sample(predictions.rows, predictions.count).take(test_idx)
        if min(positives, cases - positives, counted.sum()) >= FEWEST_CASES:
            predict = fit(predictions, train)
            train_idx, earlier = np.flatnonzero(train), sizes[:n].sum()
            saved = totals[predict(train_idx), train_idx].sum()
            promised = (saved - optimism * (earlier / sizes.sum()) ** (1 / 3)) * sizes[n] / earlier
            choices = predict(test_idx)
            realised[test_idx] = savings[choices, test_idx]
            size = _rounded(row_mass[test_idx].sum() * sizes.sum() / dated_mass)
            came = totals[choices, test_idx].sum()
            found[n] = BacktestPeriod(label, size, _rounded(promised), _rounded(came))
        train[test_idx] = True
        positives, cases = positives + counted.sum(actual[test_idx]), cases + counted.sum()
    if not found:
        return None
    # The promises rest on the untested periods too, so their variance counts.
    for _, rows in (period for n, period in enumerate(periods) if n not in found):
        realised[rows] = savings[predict(rows), rows]
    for tested in ([max(found)], list(found)):
        promised = sum(found[n].promised for n in tested)
        shortfall = promised - sum(found[n].realised for n in tested)
        if shortfall > _MATTERS * promised > 0:
            variance = _variance(sample, realised, [rows for _, rows in periods])
            error = math.sqrt(variance.plain * _exposure(sizes, tested) / sizes.sum())
            if error and variance.effect.adjusted(shortfall / error) > critical_z(_ALPHA, 2):
                return Backtest(list(found.values()), [found[n] for n in tested])
    return Backtest(list(found.values()), ())


def _variance(sample: Sample, realised: Floats, periods: Sequence[Indices]) -> Variance:
    """Of the realised total: within the periods, unless each is too short to show its own."""
    totals = [sample.take(rows).totals(realised[rows]) for rows in periods]
    within = variance_of(*totals)
    has_several_days = all(
        not sums.clustering.is_time or np.count_nonzero(sums.mass) >= 2 * len(periods)
        for sums in combined(totals).by_cluster
    )
    return within if has_several_days else variance_of(combined(totals))


def _exposure(sizes: Floats, tested: Sequence[int]) -> float:
    """The variance of the shortfall, in cases. A period also counts through later promises."""
    weights = np.zeros(len(sizes))
    for n in tested:
        weights[:n] += sizes[n] / sizes[:n].sum()
        weights[n] -= 1
    return float(weights**2 @ sizes)
