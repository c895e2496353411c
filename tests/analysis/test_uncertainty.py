from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as sk

import metrics_core as mc
from metrics_core.analysis.uncertainty.cross_validation import N_REPEATS, N_SPLITS, SEED
from tests.support import flat, random_costs, random_problem, report

COSTS = [mc.Cost("fp", 1), mc.Cost("fn", 40)]


def test_rates_have_wilsons_intervals():
    for seed in range(10):
        y, scores, _ = random_problem(np.random.default_rng(seed))
        result = report(y, scores, mc.Scenario(threshold=float(np.median(scores))))
        now, found = result.current, result.uncertainty.intervals(result.current)
        pairs = {
            "precision": (now.tp, now.fp),
            "recall": (now.tp, now.fn),
            "specificity": (now.tn, now.fp),
        }
        for name, (hits, misses) in pairs.items():
            theirs = stats.binomtest(hits, hits + misses).proportion_ci(method="wilson")
            assert found[name] == pytest.approx(tuple(theirs))


def test_roc_auc_has_delongs_interval():
    for seed in range(15):
        y, scores, _ = random_problem(np.random.default_rng(seed))
        y[2:4] = True, False
        wins = (np.sign(scores[y][:, None] - scores[~y]) + 1) / 2
        variance = sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
        ends = wins.mean() + np.array([-1, 1]) * stats.norm.ppf(0.975) * variance**0.5
        assert report(y, scores).model.roc_auc_interval == pytest.approx(tuple(ends.clip(0, 1)))


def test_average_precisions_interval_is_as_wide_as_the_bootstraps():
    rng = np.random.default_rng(0)
    y = rng.random(3000) < 0.1
    scores = np.round(rng.normal(1.5 * y), 1)
    draws = [
        mc.sweep(y, scores, weight=rng.poisson(1, len(y))).average_precision for _ in range(400)
    ]
    low, high = report(y, scores).model.average_precision_interval
    assert high - low == pytest.approx(2 * 1.96 * np.std(draws), rel=0.1)


@pytest.mark.parametrize("prevalence", [None, 0.01])
def test_scaling_all_weights_changes_no_interval(prevalence):
    rng = np.random.default_rng(2)
    y = rng.random(300) < 0.3
    scores, weight = rng.normal(y), rng.uniform(0.5, 4, 300)

    def spans(weight):
        scenario = mc.Scenario(threshold=0.5, prevalence=prevalence)
        data = report(y, scores, scenario, weight=weight).to_dict()
        return flat([data["ranking"], data["intervals"]])

    assert spans(weight * 1000) == pytest.approx(spans(weight))
    assert spans(np.full(300, 7.0)) == pytest.approx(spans(None))


def plain_cross_validation(y, scores, amount, weight, scenario):
    """The same folds, with every training set swept afresh and every held-out row priced."""
    order = np.lexsort((amount, weight, -scores, ~y))
    y, scores, amount, weight = (column[order] for column in (y, scores, amount, weight))
    rng, total = np.random.default_rng(SEED), 0.0
    for _ in range(N_REPEATS):
        fold = np.concatenate(
            [rng.permutation(np.arange(n) % N_SPLITS) for n in (y.sum(), (~y).sum())]
        )
        for held in (fold == k for k in range(N_SPLITS)):
            capacity = scenario.capacity and scenario.capacity * weight[~held].sum() / weight.sum()
            chosen = replace(scenario, capacity=capacity)
            best = report(
                y[~held], scores[~held], chosen, amount=amount[~held], weight=weight[~held]
            ).best
            cut = scores[~held][scores[~held] >= best.threshold].min() if best.flagged else 1e9
            priced = mc.Scenario(scenario.costs, cut)
            total += report(
                y[held], scores[held], priced, amount=amount[held], weight=weight[held]
            ).current.cost
    return total / N_REPEATS


@pytest.mark.parametrize("seed", range(12))
def test_expected_cost_equals_plain_cross_validation(seed):
    rng = np.random.default_rng(seed)
    y = rng.random(400) < 0.2
    scores, amount = np.round(rng.normal(1.5 * y), 2), np.round(rng.lognormal(1, 1, 400), 2)
    weight = rng.uniform(0.5, 2, 400) if seed % 2 else np.ones(400)
    limits = [{}, {"capacity": 40}, {"min_recall": 0.9}, {"min_precision": 0.6}][seed // 2 % 4]
    # Dear misses make a floor on precision bind.
    costs = COSTS if "min_precision" in limits else random_costs(rng)
    scenario = mc.Scenario(costs, 1.0, sure=False, **limits)
    result = report(y, scores, scenario, amount=amount, weight=weight if seed % 2 else None)
    assert result.expected.cost == pytest.approx(
        plain_cross_validation(y, scores, amount, weight, scenario)
    )
    assert result.expected.saving == pytest.approx(result.current.cost - result.expected.cost)


def test_the_savings_interval_is_normal_on_each_cases_saving():
    # Two scores, so that every fold chooses the same threshold and each saving is known.
    y, scores = np.repeat([1, 0, 0], [30, 20, 150]), np.repeat([0.3, 0.1], [50, 150])
    savings = np.repeat([40, -1, 0], [30, 20, 150])
    z = stats.norm.ppf(0.975)
    reach = z * (savings.var(ddof=1) * len(savings) + (40 * z / 2) ** 2) ** 0.5
    found = report(y, scores, mc.Scenario(COSTS)).expected
    assert found.saving_interval == pytest.approx((1180 - reach, 1180 + reach))
    costs = np.repeat([0, 1, 0], [30, 20, 150])
    centre, reach = 20 + 40 * z**2 / 2, z * (costs.var(ddof=1) * 200 + (40 * z / 2) ** 2) ** 0.5
    assert found.cost_interval == pytest.approx((centre - reach, centre + reach))

    # A given prevalence fixes the size of each class, so only the spread within each is left.
    within = savings[30:].var(ddof=1) * 170
    reach = z * (within + (40 * z / 2) ** 2) ** 0.5
    fixed = report(y, scores, mc.Scenario(COSTS, prevalence=0.15)).expected
    assert fixed.saving_interval == pytest.approx((1180 - reach, 1180 + reach))


@pytest.mark.parametrize(("positives", "given"), [(9, False), (10, True)])
def test_nothing_is_expected_from_under_ten_cases(positives, given):
    y = np.arange(100) < positives
    assert (report(y, np.linspace(1, 0, 100), mc.Scenario(COSTS)).expected is not None) == given


def test_a_billion_counted_cases_are_not_written_out():
    counts = [9e6, 1e6, 5e7, 94e7]
    result = report([1, 1, 0, 0], [0.9, 0.1, 0.9, 0.1], mc.Scenario(COSTS), count=counts)
    assert result.expected.cost == pytest.approx(5e7 + 40 * 1e6)


def test_workload_allows_for_both_this_sample_and_the_next():
    y = np.arange(1000) < 100
    result = report(y, y * 1.0, mc.Scenario(COSTS, volume=4000, capacity=440))
    load = result.uncertainty.workload_at(result.best)
    spread = (4000 * 0.09 + 4000**2 * 0.09 / 1000) ** 0.5
    assert load.interval == pytest.approx(stats.norm.interval(0.95, 400, spread))
    assert load.chance_over_capacity == pytest.approx(stats.norm.sf(440.5, 400, spread))


def calibrated(seed, size=20_000):
    rng = np.random.default_rng(seed)
    p = 1 / (1 + np.exp(-rng.normal(-4.5, 1.8, size)))
    return rng.random(size) < p, p, rng


def test_brier_and_log_loss_equal_scikit_learns():
    y, p, rng = calibrated(0, 2000)
    y[:2], p[:2], weight = (False, True), (1.0, 0.0), rng.uniform(0.5, 2, 2000)
    for fit in (
        report(y, p, weight=weight).model.calibration,
        report(y, 1 - p, weight=weight, lower_is_positive=True).model.calibration,
    ):
        assert fit.brier == pytest.approx(sk.brier_score_loss(y, p, sample_weight=weight))
        assert fit.log_loss == pytest.approx(sk.log_loss(y, p, sample_weight=weight))
        rate = np.full(2000, np.average(y, weights=weight))
        assert fit.brier_baseline == pytest.approx(
            sk.brier_score_loss(y, rate, sample_weight=weight)
        )
        assert fit.log_loss_baseline == pytest.approx(sk.log_loss(y, rate, sample_weight=weight))
        assert sum(b.cases for b in fit.bins) == 2000
        assert fit.bins[-1].high == 1


def test_equal_scores_make_one_bin():
    (only,) = report([1, 0, 0, 0] * 3, [0.7] * 12).model.calibration.bins
    assert (only.predicted, only.observed, only.cases) == pytest.approx((0.7, 0.25, 12))


def test_miscalibration_is_found_and_chance_is_not():
    for seed in range(10):
        y, p, _ = calibrated(seed)
        assert not report(y, p).model.calibration.is_off
        assert report(y, np.sqrt(p)).model.calibration.is_off


def test_recalibrating_recovers_the_true_probabilities_loss():
    y, p, _ = calibrated(1)
    for method in report(y, np.sqrt(p)).model.recalibrated:
        assert method.brier == pytest.approx(sk.brier_score_loss(y, p), rel=0.03)


def test_recalibration_is_priced_on_cases_it_has_not_seen():
    rng = np.random.default_rng(0)
    result = report(rng.random(200) < 0.5, rng.random(200))
    assert result.model.recalibrated[1].brier > result.model.calibration.brier_baseline


def test_precision_under_a_prevalence_is_as_unsure_as_the_two_rates():
    counts, rng = [180, 20, 300, 2700], np.random.default_rng(0)
    scenario = mc.Scenario(prevalence=0.01, volume=10_000)
    result = report([1, 1, 0, 0], [0.9, 0.1, 0.9, 0.1], scenario, count=counts)
    recall, alarms = rng.binomial(200, 0.9, 40_000) / 200, rng.binomial(3000, 0.1, 40_000) / 3000
    low, high = result.uncertainty.intervals(result.current)["precision"]
    assert high - low == pytest.approx(3.92 * np.std(recall / (recall + 99 * alarms)), rel=0.05)

    next_period = rng.binomial(10_000, 0.01 * recall + 0.99 * alarms)
    low, high = result.uncertainty.workload_at(result.current).interval
    assert high - low == pytest.approx(3.92 * next_period.std(), rel=0.02)


def test_workload_under_a_prevalence_ignores_how_the_file_was_mixed():
    y = np.arange(200) < 100  # a perfect model, so only the next period's chance is left
    result = report(y, y * 1.0, mc.Scenario(prevalence=0.1, volume=1000))
    assert result.uncertainty.workload_at(result.current).interval == pytest.approx(
        stats.norm.interval(0.95, 100, 90**0.5)
    )


def test_no_false_alarm_among_heavy_negatives_is_little_comfort():
    y = np.arange(200) < 100
    result = report(y, y * 1.0, weight=np.where(y, 1, 50))
    plain = stats.binomtest(100, 100).proportion_ci(method="wilson").low
    assert result.uncertainty.intervals(result.current)["precision"][0] == pytest.approx(
        plain / (plain + 50 * (1 - plain))
    )


def test_big_groups_with_one_score_keep_their_own_amounts():
    costs = [mc.Cost("fp", 1), mc.Cost("fn", per_amount=1)]
    rows = {"amount": [0.5, 3, 1], "count": [300_000, 300_000, 5_000_000]}
    found = report([1, 1, 0], [0.1] * 3, mc.Scenario(costs), **rows).expected
    assert found.cost == pytest.approx(300_000 * 3.5)


def test_a_slight_miscalibration_is_not_a_finding_however_certain():
    assert not report([1, 0], [0.51, 0.51], count=[5e6, 5e6]).model.calibration.is_off
