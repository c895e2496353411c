import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics

import metrics_core as mc
from metrics_core.analysis.uncertainty.sample import exact_sums
from metrics_core.analysis.uncertainty.variance import student
from tests.support import DATA
from tests.tasks import build, codes

COSTS = mc.Scenario([mc.Cost("under", 5), mc.Cost("over", 1)])


def demand(column, scenario=None):
    return mc.evaluate(mc.load(DATA / "demand.csv", actual="actual", predicted=column), scenario)


def problem(rng):
    size = int(rng.integers(3, 60))
    actual = np.round(rng.normal(0, 10, size)) + 0.5
    return actual, actual + np.round(rng.normal(1, 4, size)), rng.integers(1, 9, size) / 4


@pytest.mark.parametrize(
    ("column", "mae", "rmse", "mape", "r2", "share", "is_flagged"),
    [
        ("typical", 120.126, 150.022, 0.133085, 0.939287, 0.087, False),
        ("with_big_misses", 208.984, 912.397, 0.209764, -1.245615, 0.973, True),
    ],
)
def test_demand_figures(column, mae, rmse, mape, r2, share, is_flagged):
    report = demand(column)
    found = report.to_dict()["regression"]
    assert [found["mae"], found["rmse"], found["worst"]["share"]] == approx(
        [mae, rmse, share], abs=5e-4
    )
    assert [found["mape"], found["r2"]] == approx([mape, r2], abs=5e-7)
    assert ("rmse_few_rows" in codes(report)) == is_flagged


def test_demand_costs():
    found = demand("typical", COSTS).to_dict()["regression"]
    figures = [found[key] for key in ("cost", "best_offset", "best_cost")]
    assert figures == approx([698_445.91, 138.59, 445_101.61], abs=0.005)


@pytest.mark.parametrize("seed", range(20))
def test_measures_equal_scikit_learn(seed):
    actual, predicted, weight = problem(np.random.default_rng(seed))
    sizes = {"weight": weight} if seed % 2 else {}
    report = mc.evaluate(build("regression", actual, predicted, **sizes))
    for key, reference in {
        "mae": metrics.mean_absolute_error,
        "rmse": metrics.root_mean_squared_error,
        "mape": metrics.mean_absolute_percentage_error,
        "r2": metrics.r2_score,
        "median_error": metrics.median_absolute_error,
    }.items():
        right = reference(actual, predicted, sample_weight=sizes.get("weight"))
        assert getattr(report.fit, key) == approx(right), key
    each = sizes.get("weight", np.ones(len(actual)))
    assert report.fit.bias == approx(np.average(predicted - actual, weights=each))
    assert report.fit.wape == approx(each @ abs(predicted - actual) / (each @ abs(actual)))
    best_constant = min(np.average(abs(actual - value), weights=each) for value in actual)
    assert report.median_baseline.mae == approx(best_constant)


def test_a_free_direction_moves_no_further_than_needed():
    predictions = build("regression", [1, 5, 9], [2, 2, 2])
    for on, offset in (("under", 7), ("over", -1)):
        report = mc.evaluate(predictions, mc.Scenario([mc.Cost(on, 2)]))
        assert (report.best_offset, report.best_cost) == (offset, 0)


def test_undefined_measures_are_none():
    report = mc.evaluate(build("regression", [0, 0, 0], [1, 2, 0]))
    assert (report.fit.mape, report.fit.wape, report.fit.r2) == (None, None, None)
    assert mc.evaluate(build("regression", [0.1] * 3, [1, 2, 0])).fit.r2 is None


def test_zero_actuals_give_mape_for_the_rest():
    report = mc.evaluate(build("regression", [0, 10, 20], [1, 11, 26], count=[3, 1, 1]))
    [message] = [f.message for f in report.findings if f.code == "mape_zero_actual"]
    assert "zero in 3 cases" in message and "20% for the other 2" in message


@pytest.mark.parametrize("size", [10, 40, 200, 1000])
def test_few_rows_finding_is_rare_on_ordinary_errors_and_sees_an_outlier(size):
    rng, actual = np.random.default_rng(size), np.arange(size) + 100.0

    def fires(errors):
        return "rmse_few_rows" in codes(mc.evaluate(build("regression", actual, actual + errors)))

    assert sum(fires(rng.normal(size=size)) for _ in range(60)) <= 3
    assert fires(np.r_[200, rng.normal(size=size - 1)])


def test_drawings_lose_no_case():
    report = demand("with_big_misses")
    assert report.cloud.cases.sum() == 2000
    assert report.cloud.predicted.max() > 0.98 * report.errors.predicted.max()
    spread = report.spread
    assert spread.shares.sum() + spread.below + spread.above == approx(1)
    assert spread.above == 0.01  # the twenty big misses would squash the other bars


def test_interval_is_students():
    errors = np.random.default_rng(0).normal(size=15)
    report = mc.evaluate(build("regression", np.zeros(15), errors))
    right = stats.ttest_1samp(errors, 0).confidence_interval()
    assert report.intervals["bias"] == approx(tuple(right), rel=1e-3)
    for cases in (2, 3, 4, 6, 30, 1e6):
        assert student(cases - 1) == approx(stats.t.ppf(0.975, cases - 1), rel=0.01)


def test_sums_are_exact_in_any_order():
    rng = np.random.default_rng(0)
    values = rng.normal(size=5000) * 10.0 ** rng.integers(-6, 9, 5000)
    found = {float(exact_sums(rng.permutation(values))[0]) for _ in range(5)}
    assert list(found) == approx([math.fsum(values)], rel=1e-15)
