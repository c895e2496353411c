import numpy as np
import pytest

import metrics_core as mc
from tests.support import FRAUD_COSTS, report

EVEN = mc.Scenario([mc.Cost("fp", 1), mc.Cost("fn", 1)])


def found(result):
    return {finding.code: finding.message for finding in result.findings}


def model(shift, size=4000, spread=2.0):
    rng = np.random.default_rng(0)
    p = 1 / (1 + np.exp(-rng.normal(shift, spread, size)))
    return rng.random(size) < p, p


def test_a_balanced_well_set_model_has_none():
    assert found(report(*model(0), EVEN)) == {}


def test_a_nearly_perfect_model_of_a_rare_class_has_none():
    assert found(report(*model(-40, 20_000, spread=20), EVEN)) == {}


def test_the_fraud_samples_findings_quote_its_numbers(fraud):
    messages = found(mc.evaluate(fraud, mc.Scenario(FRAUD_COSTS)))
    assert "252 of 318" in messages["accuracy_hides_skew"]
    assert "0.948" in messages["auc_hides_false_alarms"]
    assert "2.7 times" in messages["f1_disagrees_with_costs"]
    assert not {"no_costs_given", "few_positives", "threshold_flags_nothing"} & set(messages)


@pytest.mark.parametrize(
    ("code", "result"),
    [
        ("no_costs_given", lambda y, p: report(y, p)),
        ("no_costs_given", lambda y, p: report(y, p, mc.Scenario([mc.Cost("fn", 0)]))),
        ("threshold_flags_nothing", lambda y, p: report(y, p, mc.Scenario(threshold=0.999))),
        ("score_reversed", lambda y, p: report(y, 1 - p)),
        ("score_reversed", lambda y, p: report(y, p, lower_is_positive=True)),
        ("few_positives", lambda y, p: report(y[:40], p[:40])),
        ("one_class", lambda y, p: report(y[y], p[y])),
        ("one_class", lambda y, p: report(y[~y], p[~y])),
        ("costs_one_sided", lambda y, p: report(y, p, mc.Scenario([mc.Cost("fn", 5)]))),
        ("costs_one_sided", lambda y, p: report(y, p, mc.Scenario([mc.Cost("flagged", 5)]))),
        ("not_calibrated", lambda y, p: report(y, p**3)),
    ],
)
def test_each_finding_speaks_when_it_applies(code, result):
    assert code in found(result(*model(0)))


def test_a_guessing_model_is_not_called_reversed():
    rng = np.random.default_rng(5)
    results = [report(rng.random(60) < 0.5, rng.random(60)) for _ in range(20)]
    assert any(result.model.roc_auc < 0.45 for result in results)
    assert sum("score_reversed" in found(result) for result in results) <= 1


def test_best_is_still_given_with_one_class():
    assert report([1, 1], [0.2, 0.9], EVEN).best.rule == "all"


def test_scores_that_are_not_probabilities_have_no_today_until_it_is_given():
    result = report([1, 0, 1], [700, 300, 650], EVEN)
    data = result.to_dict()
    assert (data["current"], data["saving"], data["calibration"]) == (None, None, None)
    assert data["best"]["threshold"] == 650
    assert any("--threshold" in str(note) for note in data["data"]["notes"])


def test_a_capacity_without_a_volume_says_what_it_is_for(fraud):
    assert "all 18,000 cases" in " ".join(
        map(str, mc.evaluate(fraud, mc.Scenario(capacity=400)).notes)
    )
