"""What the file's own dates say of a period: how many cases it has, and how much work."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from metrics_core.analysis.clusters import days_of
from metrics_core.analysis.uncertainty.sample import Sample
from metrics_core.analysis.uncertainty.variance import student
from metrics_core.analysis.uncertainty.workload import Workload
from metrics_core.lazy import remembered
from metrics_core.policy import FlagPolicy
from metrics_core.predictions import Floats, Predictions

# period: (pandas frequency, the days that may be missing at either end of a whole one)
_PERIODS = {
    "day": ("D", 0),
    "week": ("W", 2),
    "month": ("M", 3),
    "quarter": ("Q", 3),
    "year": ("Y", 5),
}
_FEWEST_PERIODS = 5
_FEWEST_DAYS = 7  # from which to extrapolate, since weekdays and weekends differ


def _whole_periods(predictions: Predictions, period: str) -> tuple[Any, int]:
    """Each row's period, or one more than the last for none. Those that the file cuts are none."""
    day_codes, dates = days_of(predictions)
    if not len(dates):
        return day_codes + 1, 0
    days = pd.DatetimeIndex(dates.astype("datetime64[s]"))
    frequency, leeway = _PERIODS[period]
    spans, slack = days.to_period(frequency), pd.Timedelta(days=leeway)
    whole = (spans.start_time >= days.min() - slack) & (
        spans.end_time.normalize() <= days.max() + slack
    )
    codes, found = pd.factorize(spans.where(whole))
    codes = np.r_[codes, -1][day_codes]
    return np.where(codes < 0, len(found), codes), len(found)


def _by_period(predictions: Predictions, period: str, values: Any) -> Floats:
    if period not in _PERIODS or not predictions.columns.get("date"):
        return np.zeros(0)
    codes, size = remembered(predictions, _whole_periods, period)
    return Sample.of(predictions).sums(values, codes, size + 1)[:size]


def volumes(predictions: Predictions) -> dict[str, float]:
    """The mean number of cases in each kind of period of which the file has a whole one."""
    sizes = {period: _by_period(predictions, period, 1.0) for period in _PERIODS}
    return {period: max(1, round(float(own.mean()))) for period, own in sizes.items() if len(own)}


def is_as_long(unit: str, period: str) -> bool:
    order = list(_PERIODS)
    return period in order and order.index(unit) >= order.index(period)


def volume_in(predictions: Predictions, period: str) -> float | None:
    """The cases in one period: the mean of the whole ones, or else as far as a part shows."""
    if period not in _PERIODS or not predictions.columns.get("date"):
        return None
    if len(whole := _by_period(predictions, period, 1.0)):
        return float(whole.mean())
    codes, dates = days_of(predictions)
    if not len(dates):
        return None
    daily = Sample.of(predictions).sums(1.0, codes + 1, len(dates) + 1)[1:]
    spans = pd.DatetimeIndex(dates.astype("datetime64[s]")).to_period(_PERIODS[period][0])
    busiest = float(np.bincount(pd.factorize(spans)[0], daily).max())
    if len(dates) < _FEWEST_DAYS:
        return busiest
    # Each date stands for the average gap between dates, so weekly and monthly dates work too.
    covered = int((dates[-1] - dates[0]).astype(int)) * len(dates) / (len(dates) - 1)
    length = (spans[0].end_time - spans[0].start_time).days + 1
    return max(busiest, float(daily.sum()) * length / covered)


def on_real_periods(
    load: Workload,
    predictions: Predictions,
    policy: FlagPolicy,
    scales: tuple[float, float],
    period: str,
    capacity: float | None,
) -> Workload:
    """Real days differ by more than chance, so the interval also covers the file's own periods."""
    if len(_by_period(predictions, period, 1.0)) < _FEWEST_PERIODS:
        return load
    each = np.where(predictions.actual, *scales)
    cases = _by_period(predictions, period, each)
    work = _by_period(predictions, period, each * (policy.choices(predictions) == 1))
    work *= Sample.of(predictions).sum(each) / cases.mean()  # to the scenario's volume
    reach = student(len(work) - 1) * float(work.std(ddof=1)) * math.sqrt(1 + 1 / len(work))
    usual = np.quantile(work, [0.025, 0.975], method="inverted_cdf")
    low = min(load.interval[0], max(0.0, load.flagged - reach), float(usual[0]))
    high = max(load.interval[1], load.flagged + reach, float(usual[1]))
    over = None if capacity is None else int((work > capacity * (1 + 1e-12)).sum())
    chance = None if over is None else over / len(work)
    return replace(
        load,
        interval=(low, high),
        chance_over_capacity=chance,
        periods=len(work),
        periods_over=over,
    )
