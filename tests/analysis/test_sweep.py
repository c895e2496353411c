import numpy as np
import pytest
from sklearn import metrics as sk

import metrics_core as mc
from metrics_core.analysis.ranking.ordering import canonical_order, canonical_pairs, stable_order
from metrics_core.analysis.ranking.thinning import thinned
from tests.support import flat, random_costs, random_problem, report

SEEDS = range(40)


@pytest.mark.parametrize("weighted", [False, True])
def test_curves_and_areas_equal_scikit_learns(weighted):
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        y, scores, _ = random_problem(rng)
        weight = rng.uniform(0.1, 5, len(y)) if weighted else None
        curve = mc.sweep(y, scores, weight=weight)
        assert curve.roc_auc == pytest.approx(sk.roc_auc_score(y, scores, sample_weight=weight))
        assert curve.average_precision == pytest.approx(
            sk.average_precision_score(y, scores, sample_weight=weight)
        )
        fpr, tpr, cuts = sk.roc_curve(y, scores, sample_weight=weight, drop_intermediate=False)
        np.testing.assert_array_equal(curve.thresholds, cuts)
        np.testing.assert_allclose(curve.tp / curve.positives, tpr)
        np.testing.assert_allclose(curve.fp / curve.negatives, fpr)


def test_metrics_at_a_threshold_equal_scikit_learns():
    for seed in range(12):
        rng = np.random.default_rng(seed)
        y, scores, _ = random_problem(rng)
        cut, weight = np.unique(scores)[1], rng.uniform(0.1, 5, len(y))
        point = report(y, scores, mc.Scenario(threshold=cut, beta=2), weight=weight).current
        flags, w = scores >= cut, {"sample_weight": weight}
        assert point.precision == pytest.approx(sk.precision_score(y, flags, **w))
        assert point.recall == pytest.approx(sk.recall_score(y, flags, **w))
        assert point.specificity == pytest.approx(sk.recall_score(~y, ~flags, **w))
        assert point.accuracy == pytest.approx(sk.accuracy_score(y, flags, **w))
        assert point.balanced_accuracy == pytest.approx(sk.balanced_accuracy_score(y, flags, **w))
        assert point.f1 == pytest.approx(sk.f1_score(y, flags, **w))
        assert point.fbeta == pytest.approx(sk.fbeta_score(y, flags, beta=2, **w))
        assert point.mcc == pytest.approx(sk.matthews_corrcoef(y, flags, **w))


def numbers(result):
    return {key: part for key, part in result.to_dict().items() if key != "data"}


def test_row_order_changes_no_digit():
    for seed in range(15):
        rng = np.random.default_rng(seed)
        y, scores, amount = random_problem(rng)
        rows = (y, np.round(1 / (1 + np.exp(-scores)), 2), amount, rng.uniform(0.5, 2, len(y)))
        scenario = mc.Scenario(random_costs(rng), capacity=len(y) // 2)
        order = rng.permutation(len(y))
        first, second = (
            numbers(report(y, p, scenario, amount=a, weight=w if seed % 2 else None))
            for y, p, a, w in (rows, [column[order] for column in rows])
        )
        assert first == second


@pytest.mark.parametrize("largest", [5, 12_000])  # the second is too large to write out
def test_counted_rows_give_the_figures_of_the_rows_written_out(largest):
    for seed in range(10 if largest < 10 else 2):
        rng = np.random.default_rng(seed)
        y, scores, amount = random_problem(rng)
        p, count = np.round(1 / (1 + np.exp(-scores)), 2), rng.integers(1, largest, len(y))
        scenario = mc.Scenario(random_costs(rng), capacity=count.sum() // 2)
        counted = report(y, p, scenario, amount=amount, count=count)
        written = report(y.repeat(count), p.repeat(count), scenario, amount=amount.repeat(count))
        assert flat(numbers(counted)) == pytest.approx(flat(numbers(written)))


@pytest.mark.parametrize("names", [(), ("amount",), ("weight",), ("amount", "weight", "count")])
def test_changing_the_arrays_later_changes_no_answer(names):
    y, scores = np.array([True, False, True, False]), np.array([0.9, 0.6, 0.4, 0.1])
    columns = {name: np.array([1.0, 2.0, 3.0, 4.0]) for name in names}
    expected = mc.sweep(y, scores, **columns).to_frame()
    curve = mc.sweep(y, scores, **columns)
    for array in (y, scores, *columns.values()):
        array[:] = array[::-1].copy()
    assert curve.to_frame().equals(expected)


def test_low_scores_as_positive_mirror_high_ones():
    for seed in range(20):
        rng = np.random.default_rng(seed)
        y, scores, amount = random_problem(rng)
        costs = random_costs(rng)
        high = report(y, scores, mc.Scenario(costs, 0.3), amount=amount)
        low = report(y, -scores, mc.Scenario(costs, -0.3), amount=amount, lower_is_positive=True)
        assert (low.model.roc_auc, low.expected) == (high.model.roc_auc, high.expected)
        for a, b in ((low.best, high.best), (low.current, high.current)):
            assert (a.flagged, a.cost, a.threshold) == (
                b.flagged,
                b.cost,
                b.threshold and -b.threshold,
            )


@pytest.mark.parametrize("lower", [False, True])
def test_written_thresholds_flag_exactly_the_counted_cases(lower):
    rng = np.random.default_rng(1)
    near_one = 1 + np.arange(5) * np.finfo(float).eps
    scores = np.r_[rng.normal(size=200) * 10.0 ** rng.integers(-12, 12, 200), near_one, 0, -0.0]
    curve = mc.sweep(rng.random(len(scores)) < 0.3, scores, lower_is_positive=lower)
    for step, cut in enumerate(curve.written(range(len(curve)))[1:], 1):
        assert (scores <= cut if lower else scores >= cut).sum() == curve.totals(step).flagged
        assert curve.step_at(curve.at(cut)) == step


@pytest.mark.parametrize(
    ("last", "following", "written"),
    [
        (0.1939726, 0.19183994, 0.193),
        (0.3, 0.2, 0.3),
        (0.29, 0.2, 0.29),
        (647.5, 612, 647),
        (0.4, -3, 0),
        (-0.25, -0.4, -0.3),
    ],
)
def test_thresholds_are_the_shortest_decimal(last, following, written):
    assert mc.sweep([1, 0], [last, following]).written([1]) == [written]


def test_fast_argsort_equals_numpys_on_values_that_differ_in_their_last_bits():
    rng = np.random.default_rng(0)
    values = rng.choice([-1.0, 0.0, 1.0], 5000) * (1 + rng.integers(0, 900, 5000) * 2.0**-52)
    np.testing.assert_array_equal(stable_order(values)[0], np.argsort(values, kind="stable"))


@pytest.mark.parametrize("distinct", [1, 3, 700, 30_000, 400_000])
def test_ties_are_broken_as_numpys_lexsort_breaks_them(distinct):
    rng, rows = np.random.default_rng(distinct), 70_000
    keys = (rng.integers(distinct, size=rows) - distinct // 2) / 7
    few, many, one = rng.integers(-2, 3, rows) / 2, rng.normal(size=rows).round(3), np.ones(rows)
    for tie_breaks in ([], [many], [one], [few, many], [one, few]):
        order, ordered = canonical_order(keys, tie_breaks)
        np.testing.assert_array_equal(order, np.lexsort([*reversed(tie_breaks), keys]))
        np.testing.assert_array_equal(ordered, np.sort(keys))
    order = np.lexsort([many, keys])
    np.testing.assert_array_equal(canonical_pairs(keys, many), [keys[order], many[order]])


def test_thinning_keeps_the_shape_of_a_long_curve():
    rng = np.random.default_rng(0)
    y = rng.random(200_000) < 0.02
    curve = mc.sweep(y, rng.normal(2.0 * y))
    steps = thinned(curve, 1200, keep=[12_345])
    assert len(steps) < 1250
    assert {0, 12_345, len(curve) - 1} <= set(steps)
    recall, precision = curve.tp[1:] / curve.positives, curve.tp[1:] / (curve.tp + curve.fp)[1:]
    for full in (recall, precision):
        drawn = np.interp(np.arange(1, len(curve)), steps[1:], full[steps[1:] - 1])
        assert np.abs(drawn - full).max() < 0.01


@pytest.mark.parametrize(
    ("y", "scores", "options", "cause"),
    [
        ([], [], {}, "at least one"),
        ([0, 1], [0.1], {}, "one number a row"),
        ([0, 1], [0.1, np.nan], {}, "missing or infinite"),
        ([0, np.nan], [0.1, 0.2], {}, "missing"),
        ([0, 1, 2], [1, 2, 3], {}, "more than two"),
        (["a", "b"], [1, 2], {}, "positive="),
        (["a", "b"], [1, 2], {"positive": "c"}, "No outcome is 'c'"),
        ([0, 1], ["x", "y"], {}, "numbers only"),
        ([0, 1], [1, 2], {"weight": [1, -1]}, "negative"),
        ([0, 1], [1, 2], {"weight": [0, 0]}, "nothing to sweep"),
        ([0, 1], [1, 2], {"count": [1, 1.5]}, "whole numbers"),
    ],
)
def test_bad_arrays_are_refused_by_cause(y, scores, options, cause):
    with pytest.raises(mc.InputError, match=cause):
        mc.sweep(y, scores, **options)


def test_labels_and_frames_from_a_notebook():
    curve = mc.sweep(["spam", "ham", "spam"], [3, 2, 1], positive="spam", weight=[1, 1, 0])
    assert curve.to_frame()[["tp", "fp"]].to_numpy().tolist() == [[0, 0], [1, 0], [1, 1]]
    assert mc.sweep([2, 1], [0.9, 0.1]).roc_auc == mc.sweep([1, -1], [0.9, 0.1]).roc_auc == 1
    assert mc.sweep([0, 0], [0.9, 0.1]).roc_auc is None
