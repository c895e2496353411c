from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import metrics_core as mc
from metrics_core.analysis.grouping.groups import by_period, by_value
from metrics_core.evaluation.across.segments import breakdown
from metrics_core.present.figures.ranges import by_group
from metrics_core.present.words.breakdowns import segment_answer
from tests.support import FRAUD, FRAUD_COSTS, random_costs, random_problem
from tests.tasks import build, codes, months, rows_of


def sizes(groups):
    return dict(zip(groups.labels, np.bincount(groups.codes).tolist(), strict=True))


def test_the_fraud_segments():
    predictions = mc.load(FRAUD, actual="is_fraud", score="score", segment="country_risk")
    found = mc.evaluate(predictions, mc.Scenario(FRAUD_COSTS)).to_dict()["segments"]
    caught = {part["value"]: (part["current"]["tp"], part["positives"]) for part in found}
    assert caught == {"high": (52, 122), "medium": (14, 100), "low": (0, 96)}
    assert [part["value"] for part in found if "recall" in part["stands_out"]] == ["low"]
    assert sum(part["cost"] for part in found) == approx(54_571.21)
    high = stats.binomtest(52, 122).proportion_ci(method="wilson")
    assert found[0]["intervals"]["recall"] == approx(list(high))


@pytest.mark.parametrize("seed", range(12))
def test_each_segment_equals_a_report_on_its_rows(seed):
    rng = np.random.default_rng(seed)
    y, scores, amount = random_problem(rng)
    group, weight = rng.integers(0, 3, len(y)), rng.uniform(0.5, 2, len(y))
    predictions = build("binary", y, scores, segment=group, amount=amount, weight=weight)
    predictions = replace(predictions, lower_is_positive=bool(seed % 2))
    scenario = mc.Scenario(random_costs(rng), threshold=0.3)
    report = mc.evaluate(predictions, scenario)
    for part in report.segments[0].slices:
        alone = mc.evaluate(
            rows_of(predictions, np.flatnonzero(group == int(part.value))), scenario
        )
        assert part.current == alone.current
        assert part.readings["recall"].value == approx(alone.current.recall)
        assert part.cost.value == approx(alone.current.cost)
    scaled = mc.evaluate(predictions, replace(scenario, volume=1000, prevalence=0.01))
    for rule in (scaled.current, scaled.problem.flag_nothing, scaled.problem.flag_everything):
        parts = breakdown(scaled, report.segments[0].groups, rule).slices
        for key in ("tp", "fp", "cost"):
            assert sum(getattr(p.current, key) for p in parts) == approx(getattr(rule, key))


def test_the_cost_interval_is_students_on_each_cases_cost():
    rng = np.random.default_rng(0)
    y, scores, amount = rng.random(400) < 0.3, rng.random(400), rng.lognormal(3, 1, 400)
    predictions = build("binary", y, scores, amount=amount, segment=np.arange(400) % 2)
    part = mc.evaluate(predictions, mc.Scenario(FRAUD_COSTS)).segments[0].slices[0]
    each = np.where(scores >= 0.5, 3.5, y * (25 + amount))[::2]
    right = stats.ttest_1samp(each, 0).confidence_interval()
    assert part.readings["cost"].interval == approx(tuple(right), rel=1e-5)


def test_a_tiny_group_does_not_stand_out_and_noise_rarely_does():
    cells = ([1, 1, 1], [1, 0, 0])
    for missed, expected in ((2, ()), (30, ("recall",))):
        predictions = build("binary", *cells, segment=list("aab"), count=[700, 300, missed])
        assert mc.evaluate(predictions).segments[0].slices[1].stands_out == expected
    rng, alarms = np.random.default_rng(0), {"binary": 0, "regression": 0}
    for _ in range(80):
        group, y = rng.geometric(0.35, 500).clip(1, 10), rng.random(500) < 0.2
        scores = stats.norm.cdf(rng.normal(y * 2.5 - 1.5))
        for task, pair in (("binary", (y, scores)), ("regression", (y, rng.laplace(y)))):
            [whole] = mc.evaluate(build(task, *pair, segment=group)).segments
            alarms[task] += any(part.stands_out for part in whole.slices)
    assert max(alarms.values()) <= 5


def test_numbers_are_binned_and_every_value_lies_in_its_bin():
    rng = np.random.default_rng(0)
    spikes = [np.r_[np.full(900, end), rng.random(100)] for end in (0.0, 5.0)]
    for values in (rng.lognormal(3, 1, 1000), 1e6 + rng.random(1000), np.arange(13.0), *spikes):
        groups = by_value(pd.Series(np.r_[values, np.nan]), quantity=True)
        assert 3 <= len(groups) <= 6 and groups.labels[-1] == "(missing)"
        for label, rows in zip(groups.labels[:-1], groups.rows, strict=False):
            words = label.split()
            assert words[0] == "under" or values[rows].min() >= float(words[0])
            assert words[-1] == "more" or values[rows].max() < float(words[-1])
    assert sizes(by_value(pd.Series([10, 2, 2]))) == {"2": 2, "10": 1}


def test_rare_values_are_pooled_by_their_cases():
    column = pd.Series(["big"] * 50 + [f"v{n}" for n in range(40)])
    assert sizes(by_value(column)) == {"big": 50, "(40 other values)": 40}
    count = np.r_[np.ones(89), 99]
    assert list(by_value(column, count).labels) == ["big", "v39", "(39 other values)"]


def test_the_worst_of_many_equal_groups_is_found():
    rng = np.random.default_rng(0)
    shelf = np.repeat([f"shelf {n:03}" for n in range(120)], 40)
    error = rng.normal(0, np.where(shelf == "shelf 117", 30.0, np.where(shelf < "shelf 040", 9, 1)))
    forecast = rng.uniform(50, 150, len(shelf))
    frame = pd.DataFrame({"actual": forecast + error, "forecast": forecast, "shelf": shelf})
    report = mc.evaluate(mc.load(frame, segment=["shelf"]))
    (whole,) = report.segments
    assert "“shelf 117”" in segment_answer(report, whole)[0]
    assert "shelf 117" in by_group(report, whole, "mae").layout.yaxis.ticktext


def test_periods_suit_the_span():
    def labels(start, days, unit=None):
        return by_period(pd.Series(pd.date_range(start, periods=days)), unit).labels

    assert labels("2025-03-01", 3) == ("2025-03-01", "2025-03-02", "2025-03-03")
    assert labels("2025-03-01", 20)[:2] == ("2025-02-24", "2025-03-03")  # Mondays
    assert labels("2024-11-01", 200)[1:3] == ("2024-12", "2025-01")
    assert len(labels("2024-11-01", 200, "week")) == 30
    assert by_period(pd.Series(months(3, 2))).unit == "month"
    stray = pd.Series(pd.to_datetime(["1900-01-01", None, *pd.date_range("2025", periods=200)]))
    assert sizes(by_period(stray)).items() >= {"1900-01": 1, "2025-02": 28, "(missing)": 1}.items()


def over_time(rng, apart, each=1000, rate=0.1, shift=0.0):
    gap, rate, shift = (
        np.repeat(np.broadcast_to(v, len(apart)), each) for v in (apart, rate, shift)
    )
    y = rng.random(len(gap)) < rate
    predictions = build("binary", y, rng.normal(y * gap + shift), date=months(len(apart), each))
    return mc.evaluate(predictions, mc.Scenario(threshold=1))


@pytest.mark.parametrize(("each", "rate"), [(120, 0.12), (1000, 0.03), (300, 0.5)])
def test_a_steady_model_is_rarely_called_worse(each, rate):
    rng = np.random.default_rng(each)
    reports = (over_time(rng, [2] * 6, each, rate) for _ in range(60))
    assert sum("model_got_worse" in codes(report) for report in reports) <= 3


def test_fewer_positives_or_shifted_scores_are_not_a_worse_model():
    rng = np.random.default_rng(0)
    for change in ({"rate": [0.3, 0.3, 0.03, 0.03]}, {"shift": [0, 0, 0, 1.5]}):
        report = over_time(rng, [2] * 4, 4000, **change)
        first, *_, last = (part.current.precision for part in report.periods.slices)
        assert last < first / 2 and "model_got_worse" not in codes(report)


def test_a_real_fall_is_found_and_named():
    rng = np.random.default_rng(0)
    [found] = [f for f in over_time(rng, [2, 2, 2, 1.2]).findings if f.code == "model_got_worse"]
    assert "in 2025-04" in found.message and "from 2025-01 to 2025-03" in found.message
    assert "model_got_worse" not in codes(over_time(rng, [1, 1.5, 2, 2.5]))
    # No month has ten positives, so only longer stretches can show this one.
    assert "model_got_worse" in codes(over_time(rng, [2.5] * 12 + [1] * 12, 100, 0.04))


def test_other_tasks_are_followed_over_time():
    rng, dates = np.random.default_rng(0), months(4, 300)
    actual = rng.integers(0, 3, 1200)
    for last, is_worse in ((1, False), (2, True)):
        noise = np.repeat([1, 1, 1, last], 300)
        numbers = build("regression", actual, rng.normal(actual, noise), date=dates)
        said = (actual + (rng.random(1200) < 0.2 * noise)) % 3
        classes = build("multiclass", actual, said, labels="abc", date=dates)
        for predictions in (numbers, classes):
            assert ("model_got_worse" in codes(mc.evaluate(predictions))) == is_worse
