"""The example files against figures from scikit-learn and a brute-force sweep."""

import pytest

import metrics_core as mc
from tests.support import DATA, FRAUD, FRAUD_COSTS, FRAUD_FLAGS


def on_fraud(fraud, **options):
    return mc.evaluate(fraud, mc.Scenario(FRAUD_COSTS, **options))


def figures(point):
    return round(point.flagged, 2), round(point.tp, 2), round(point.cost, 2)


def test_fraud_ranking_and_calibration(fraud):
    result = on_fraud(fraud)
    assert (result.model.roc_auc, *result.model.roc_auc_interval) == pytest.approx(
        (0.948327, 0.939574, 0.957080), abs=1e-6
    )
    assert result.model.average_precision == pytest.approx(0.350373, abs=1e-6)
    assert result.model.calibration.brier == pytest.approx(0.013945, abs=1e-6)


def test_fraud_points(fraud):
    result = on_fraud(fraud)
    assert figures(result.problem.flag_nothing) == (0, 0, 72_473.26)
    assert figures(result.problem.flag_everything) == (18_000, 318, 63_000)
    assert figures(result.current) == (122, 66, 54_571.21)
    assert figures(result.choice.best_f1) == (360, 134, 34_003.61)
    assert result.choice.best_f1.f1 == pytest.approx(0.395280, abs=1e-6)
    assert figures(result.best) == (2797, 290, 12_784.42)
    assert (result.best.threshold, result.saving) == (0.017, 41_786.79)
    assert [result.problem.line_cost(line, result.best) for line in FRAUD_COSTS] == [
        9789.50,
        2994.92,
    ]
    assert result.problem.flag_everything.amount_caught == 64_523.26
    band = [result.at(cut).flagged for cut in result.sensitivity.near_best]
    assert band == [result.at(cut).flagged for cut in (0.014257623, 0.01828434)]


def test_fraud_under_limits(fraud):
    capped = on_fraud(fraud, capacity=400)
    assert (capped.best.threshold, *figures(capped.best)) == (0.193, 399, 138, 33_593.59)
    assert figures(capped.choice.at_capacity) == (400, 138, 33_597.09)
    assert capped.choice.at_capacity.amount_caught == 36_826.17
    assert capped.sensitivity.more_capacity[0] == (100, pytest.approx(4000, abs=500))
    assert figures(on_fraud(fraud, min_recall=0.95, sure=False).best) == (4202, 304, 16_111.99)
    assert figures(on_fraud(fraud, min_precision=0.25, sure=False).best) == (753, 190, 23_369.65)
    production = on_fraud(fraud, prevalence=0.005, volume=100_000)
    assert figures(production.best) == (6455.64, 372.64, 42_164.17)
    assert production.choice.per_case.on_raw_scores.cost == pytest.approx(38_422, abs=0.5)


@pytest.mark.parametrize(
    ("capacity", "flagged", "cost", "wins"),
    [(None, 2102, 12_287.38, False), (400, 400, 26_684.09, True)],
)
def test_fraud_per_case_rule(fraud, capacity, flagged, cost, wins):
    result = on_fraud(fraud, capacity=capacity)
    point = result.choice.per_case.on_raw_scores
    assert (point.rule, point.threshold, point.flagged, point.cost) == (
        "per_case",
        None,
        flagged,
        cost,
    )
    assert result.uncertainty.per_case_wins == wins


def test_a_gain_gives_the_same_answers_as_the_opposite_loss(fraud):
    gain = mc.evaluate(fraud, mc.Scenario([FRAUD_COSTS[0], mc.Cost("tp", -25, -1)]))
    loss = on_fraud(fraud)
    assert (gain.best.threshold, gain.sensitivity.near_best) == (
        loss.best.threshold,
        loss.sensitivity.near_best,
    )
    assert gain.saving == pytest.approx(loss.saving)
    assert gain.expected.saving_interval == pytest.approx(loss.expected.saving_interval)


def test_three_proposals(cli):
    files = [
        f"--proposal={DATA / name}.json" for name in ("finance", "operations", "customer_care")
    ]
    found = cli("report", FRAUD, "--format", "json", *files).json()["agreement"]
    assert found["compromise"]["flagged"] == 1643
    assert [
        (p["name"], p["best"]["flagged"], p["best"]["cost"], round(p["regret"], 4))
        for p in found["proposals"]
    ] == [
        ("Finance", 2797, 12_784.42, 0.1971),
        ("Operations", 1441, 24_005.98, 0.0139),
        ("Customer care", 812, 30_785.08, 0.1734),
    ]


def test_text_json_and_python_agree(cli, fraud):
    data = cli("report", FRAUD, *FRAUD_FLAGS, "--format", "json").json()
    assert (data["best"]["threshold"], data["best"]["flagged"]) == (0.017, 2797)
    assert (data["best"]["cost"], data["current"]["cost"]) == (12_784.42, 54_571.21)
    python = on_fraud(fraud).to_dict()
    assert all(python[key] == data[key] for key in ("best", "current", "ranking", "expected"))
    text = cli("report", FRAUD, *FRAUD_FLAGS).out
    assert all(figure in text for figure in ("0.017 or more", "2,797", "12,784.42", "54,571.21"))


def test_flat_costs():
    costs = [mc.Cost("fp", 4), mc.Cost("fn", 180)]
    result = mc.evaluate(mc.load(DATA / "flat_costs.csv"), mc.Scenario(costs))
    assert (result.model.roc_auc, result.model.average_precision) == pytest.approx(
        (0.914313, 0.558743), abs=1e-6
    )
    assert (result.current.cost, result.best.cost) == (64_888, 11_540)
    assert (result.best.flagged, result.best.fn) == (2468, 21)


@pytest.mark.parametrize(("beta", "fbeta"), [(0.5, 0.625), (1, 0.667), (2, 0.714)])
def test_ten_predicted_classes(beta, fbeta):
    for loaded in (mc.load(DATA / "ten_cases.csv"), mc.from_counts(tp=3, fp=2, fn=1, tn=4)):
        result = mc.evaluate(loaded, mc.Scenario(beta=beta))
        now = result.current
        assert (now.rule, now.threshold, result.model.roc_auc) == ("as_predicted", None, None)
        assert (now.tn, now.fp, now.fn, now.tp) == (4, 2, 1, 3)
        assert (now.precision, now.recall, now.specificity, now.fbeta) == pytest.approx(
            (0.6, 0.75, 0.667, fbeta), abs=5e-4
        )


@pytest.mark.parametrize(("miss", "rule"), [(0.1, "none"), (2, "as_predicted"), (50, "all")])
def test_predicted_classes_have_three_choices(miss, rule):
    scenario = mc.Scenario([mc.Cost("fp", 1), mc.Cost("fn", miss)])
    best = mc.evaluate(mc.load(DATA / "ten_cases.csv"), scenario).best
    assert (best.rule, best.threshold) == (rule, None)


def test_always_no():
    result = mc.evaluate(mc.load(DATA / "always_no.csv", count="count"))
    now = result.current
    assert (now.accuracy, now.recall, now.f1, now.precision) == (0.99999, 0, 0, None)
    assert {"accuracy_hides_skew", "threshold_flags_nothing"} <= {f.code for f in result.findings}
