"""Readings that the file contradicts, in other files than those of tests/data/misread."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import metrics_core as mc

RNG = np.random.default_rng(22)
N = 300
P = RNG.beta(1.5, 2.5, N).round(4)
Y = (RNG.random(N) < P).astype(int)
SAID = (P >= 0.4).astype(int)
THREE = {
    name: 0.1 + 0.7 * chosen
    for name, chosen in {"p_a": P > 0.5, "p_b": (P > 0.25) & (P <= 0.5), "p_c": P <= 0.25}.items()
}


def load(columns, **options):
    return mc.load(pd.DataFrame(columns).to_csv(index=False).encode(), **options)


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"is_fraud": SAID, "fraud_probability": P}, {}),
        ({"risk": P * 100, "High risk": np.where(SAID, "yes", "no")}, {"score": "risk"}),
        ({"scorecard": (800 - 400 * P).round(1), "bad": SAID}, {}),
        ({"default": SAID, "predicted": SAID}, {}),
        ({"fraud": SAID | (np.arange(N) % 60 == 0), "score": P}, {}),
        ({"senior": np.arange(N) % 2, "prediction": SAID, "probability": P}, {}),
        ({"sales": (900 * P).round(), "forecast": 900 * P}, {}),
        ({"class": np.where(P > 0.5, "a", np.where(P > 0.25, "b", "c")), **THREE}, {}),
        ({"label": np.where(SAID, "POSITIVE", "NEGATIVE"), "score": np.maximum(P, 1 - P)}, {}),
    ],
)
def test_a_file_with_no_outcomes_is_not_reported(columns, options):
    with pytest.raises(mc.Question, match="--labels"):
        load(columns, **options)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("cases", "apart"), [(300, 3), (300, 5), (5000, 4), (5000, 6)])
def test_a_very_good_model_is_not_taken_for_a_cut(seed, cases, apart):
    rng = np.random.default_rng(seed)
    fraud = (rng.random(cases) < 0.3).astype(int)
    fraud[:2], logit = (0, 1), rng.normal(apart * (fraud - 0.5))
    logit[:2] = 1, -1  # so that no cut is exact
    for score in (logit, 1 / (1 + np.exp(-apart * logit))):
        assert load({"fraud": fraud, "score": score}).positives == fraud.sum()


def test_a_column_of_three_decisions_is_no_predicted_class():
    decision = np.select([P > 0.75, P > 0.5], ["Declined", "Review"], "Approved")
    loaded = load({"y_true": Y, "prob": P, "decision": decision})
    assert loaded.columns == {"actual": "y_true", "score": ["prob"]}


def test_a_model_that_is_really_perfect_is_reported():
    assert load({"y_true": SAID, "score": P}).warnings == ()
    assert load({"target": Y, "score": 0.7 * Y + 0.2 * P}).positives == Y.sum()


def test_the_predicted_class_shows_which_way_the_score_runs():
    other = load({"actual": Y, "predicted": SAID, "prob": (1 - P).round(4)})
    assert (other.model.values.tolist(), other.cut) == (P.tolist(), 0.4)
    points = load({"actual": Y, "predicted": SAID, "score": (800 - 400 * P).round(2)})
    assert mc.evaluate(points).to_dict()["ranking"]["roc_auc"] == pytest.approx(roc_auc_score(Y, P))


def test_a_predicted_class_that_contradicts_score_and_outcomes_is_asked_about():
    columns = {"actual": Y, "predicted": 1 - SAID, "prob": P}
    with pytest.raises(mc.Question, match="--predicted-positive"):
        load(columns)
    assert load(columns, predicted_positive="0").cut == 0.4


def test_a_guessed_class_that_the_score_ranks_upside_down_is_asked_about():
    with pytest.raises(mc.Question) as asked:
        load({"actual": np.where(Y, "oak", "elm"), "score": 1 - P})
    assert (asked.value.option, asked.value.choices) == ("positive", ("elm", "oak"))


@pytest.mark.parametrize(
    "negative", ["Stage 0 - no tumour", "Cases without damage", "0 (not worn)"]
)
def test_a_label_that_denies_is_the_negative_class(negative):
    words = np.array(["Other finding", negative])
    assert load({"actual": words[Y], "predicted": words[SAID]}).positive == "Other finding"


@pytest.mark.parametrize(
    "model", [{"prediction": np.where(SAID, "Yes", "No")}, {"probability": P}, {"y_pred": SAID}]
)
def test_a_count_of_events_is_none_or_some(model):
    visits = Y * RNG.integers(1, 7, N)
    loaded = load({"visits": visits, **model}, actual="visits")
    assert (loaded.task, loaded.actual.tolist()) == ("binary", (visits > 0).tolist())


@pytest.mark.parametrize("last", ["Overall,12 wrong,4% error", ",288/300 right,see above"])
def test_a_closing_summary_is_no_case(last):
    words = np.array(["cat", "dog"])
    text = pd.DataFrame({"actual": words[Y], "predicted": words[SAID]}).to_csv(index_label="image")
    loaded = mc.load(f"{text}{last}\n".encode())
    assert (loaded.task, loaded.rows, loaded.skipped) == ("binary", N, 0)


def test_a_prediction_goes_with_the_outcome_that_it_is_named_for():
    sizes = RNG.normal(50, 9, N).round(1)
    columns = {"true_late": Y, "true_hours": sizes, "pred_late": SAID, "pred_hours": sizes + 1}
    assert load(columns, predicted="pred_hours").columns["actual"] == "true_hours"
    crossed = load(columns, actual="true_late", score="pred_hours")
    assert "is named for 'true_hours'" in str(crossed.warnings[0])


@pytest.mark.parametrize("name", ["sample_weight", "freq"])
def test_a_column_that_may_multiply_the_rows_is_asked_about(name):
    columns = {"actual": Y, "score": P, name: RNG.integers(1, 9, N)}
    with pytest.raises(mc.Question) as asked:
        load(columns)
    assert load(columns, **{asked.value.option: name}).mass.sum() == columns[name].sum()
    assert load(columns, **{asked.value.option: ""}).mass is None


def test_a_summary_by_segment_is_asked_about_whatever_its_count_is_called():
    cases = pd.DataFrame({"actual": Y, "score": P.round(1), "area": RNG.choice(list("NESW"), N)})
    with pytest.raises(mc.Question, match="Does 'customers' say how many"):
        load(cases.value_counts().reset_index(name="customers"))


def test_a_frequency_among_features_is_not_asked_about():
    features = {name: RNG.integers(1, 9, N) for name in ("recency", "frequency", "tenure")}
    assert load({"actual": Y, "score": P, **features}).mass is None
