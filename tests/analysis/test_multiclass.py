import numpy as np
import pytest
from pytest import approx
from sklearn import metrics

import metrics_core as mc
from metrics_core.present.exports.answers import recommended_policy
from metrics_core.scenario import ClassCost
from tests.tasks import build, codes


def problem(rng):
    classes, size = int(rng.integers(3, 7)), int(rng.integers(12, 90))
    actual = np.r_[np.arange(classes), rng.integers(0, classes, size)]
    odds = np.exp(rng.normal(size=(len(actual), classes)) + np.eye(classes)[actual])
    return actual, odds / odds.sum(axis=1, keepdims=True), [f"c{n}" for n in range(classes)]


@pytest.mark.parametrize("seed", range(12))
def test_measures_equal_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    actual, chances, labels = problem(rng)
    weight = rng.uniform(0.2, 3, len(actual))
    predictions = build("multiclass", actual, chances, labels=labels, weight=weight)
    found = mc.evaluate(predictions, mc.Scenario(beta=2)).to_dict()["multiclass"]
    pair, given = (actual, chances.argmax(axis=1)), {"sample_weight": weight}
    assert found["matrix"] == approx(metrics.confusion_matrix(*pair, **given))
    for key, reference in {
        "accuracy": metrics.accuracy_score,
        "balanced_accuracy": metrics.balanced_accuracy_score,
        "mcc": metrics.matthews_corrcoef,
        "kappa": metrics.cohen_kappa_score,
    }.items():
        assert found[key] == approx(reference(*pair, **given)), key
    for kind in ("macro", "weighted"):
        right = metrics.precision_recall_fscore_support(
            *pair, beta=2, average=kind, zero_division=np.nan, **given
        )
        assert [found[f"{kind}_{k}"] for k in ("precision", "recall", "fbeta")] == approx(right[:3])
        assert found[f"{kind}_f1"] == approx(metrics.f1_score(*pair, average=kind, **given))
    for code, entry in enumerate(found["classes"]):
        one = (actual == code, chances[:, code])
        assert entry["roc_auc"] == approx(metrics.roc_auc_score(*one, **given))
        assert entry["average_precision"] == approx(metrics.average_precision_score(*one, **given))


@pytest.mark.parametrize("seed", range(8))
def test_costs_equal_brute_force(seed):
    rng = np.random.default_rng(seed)
    actual, chances, labels = problem(rng)
    prices = rng.integers(-2, 30, (len(labels),) * 2).astype(float)
    costs = [ClassCost(labels[a], labels[p], each) for (a, p), each in np.ndenumerate(prices)]
    scenario = mc.Scenario(class_costs=costs, volume=10 * len(actual))
    report = mc.evaluate(build("multiclass", actual, chances, labels=labels), scenario)
    likeliest = cheapest = 0
    for truth, row in zip(actual, chances, strict=True):
        likeliest += prices[truth, row.argmax()]
        cheapest += prices[truth, min(range(len(row)), key=lambda said: row @ prices[:, said])]
    assert (report.cost, report.cheapest.cost) == approx((10 * likeliest, 10 * cheapest))
    assert report.saving == approx(10 * (likeliest - cheapest))


def test_equal_costs_keep_the_likeliest_class():
    actual, chances, labels = problem(np.random.default_rng(0))
    costs = [ClassCost(a, p, 0.1) for a in labels for p in labels if a != p]
    predictions = build("multiclass", actual, chances, labels=labels)
    assert mc.evaluate(predictions, mc.Scenario(class_costs=costs)).cheapest.changed == 0


def test_one_answer_for_everything_leaves_measures_undefined():
    report = mc.evaluate(build("multiclass", [0] * 18 + [1, 2], [0] * 20, labels="abc"))
    found = report.to_dict()["multiclass"]
    assert found["mcc"] is None and found["classes"][1]["precision"] is None
    assert found["classes"][1]["f1"] == 0
    assert codes(report) == ["class_never_predicted", "accuracy_hides_skew"]


def test_confusions_come_commonest_first():
    predictions = build("multiclass", [0, 1, 2, 2], [1, 0, 0, 2], labels="abc", count=[2, 1, 5, 15])
    found = mc.evaluate(predictions).confusion.mistakes(2)
    assert [(m.actual, m.predicted, m.cases, m.share_of_class) for m in found] == [
        ("c", "a", 5, 0.25),
        ("a", "b", 2, 1),
    ]


def test_probabilities_that_mislead_are_not_exported():
    chances = np.tile([0.6, 0.3, 0.1], (60, 1))
    rows = build("multiclass", [0] * 58 + [1, 2], chances, labels="abc")
    report = mc.evaluate(
        rows,
        mc.Scenario(
            class_costs=[ClassCost("b", "a", 9), ClassCost("a", "b", 2), ClassCost("a", "c", 3)]
        ),
    )
    assert report.cheapest.saving == 9 - 58 * 2 and report.recommended is None
    with pytest.raises(mc.InputError, match="would cost 107 more"):
        recommended_policy(report)
