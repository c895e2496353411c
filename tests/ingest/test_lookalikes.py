"""Columns and cells that look like one thing and are another."""

import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.ingest import could_be_rival, open_table

RNG = np.random.default_rng(11)
N = 400
SCORE = RNG.beta(1, 2.5, N).round(4)
TRUTH = (RNG.random(N) < SCORE).astype(int)
CUT = (SCORE >= 0.3).astype(int)
COIN = RNG.integers(0, 2, N)
CABIN = np.where(COIN, "Business", "Economy")
LEVEL = RNG.gamma(1.2, 1.5, N)
SOLD, FORECAST = RNG.poisson(LEVEL), RNG.poisson(LEVEL)


def load(columns, **options):
    return mc.load(pd.DataFrame(columns), **options)


def question(columns, **options):
    with pytest.raises(mc.Question) as caught:
        load(columns, **options)
    return caught.value


def said(predictions):
    return " ".join(map(str, predictions.notes))


@pytest.mark.parametrize("names", [("is_fraud", "score", "label"), ("survived", "Score", "Class")])
def test_a_cut_of_the_score_is_the_prediction(names):
    found = load(dict(zip(names, (TRUTH, SCORE, CUT), strict=True)))
    assert (found.actual.tolist(), found.cut) == (TRUTH.tolist(), 0.3)


def test_a_cut_with_no_sure_alternative_is_not_taken_in_silence():
    assert question({"returned": TRUTH, "score": SCORE, "label": CUT}).choices[0] == "returned"
    assert "--labels" in str(question({"score": SCORE, "label": CUT}))
    assert "exactly a cut" in str(load({"score": SCORE, "label": CUT}, actual="label").warnings[0])


@pytest.mark.parametrize("name", ["label", "class", "target"])
def test_features_beside_a_conventional_outcome_raise_nothing(name):
    found = load({"mobile": COIN, "new": CUT, name: TRUTH, "score": SCORE})
    assert (found.columns["actual"], found.notes) == (name, ())


def test_a_feature_with_a_generic_name_loses_to_the_outcome():
    for outcome, score in (("churned", "churn_prob"), ("renewed", "renew_score"), ("bad", "p")):
        found = load({outcome: TRUTH, score: SCORE, "class": CABIN})
        assert found.columns["actual"] == outcome
    assert question({"sold": TRUTH, "score": SCORE, "class": CABIN}).choices == ("sold", "class")
    asked = question({"forecast": LEVEL, "Sales": SOLD, "Target": RNG.integers(10, 30, N)})
    assert asked.choices == ("Sales", "Target")


def test_a_runner_up_is_named():
    found = load({"default": COIN, "y": TRUTH, "score": SCORE})
    assert found.columns["actual"] == "y" and "and not 'default'" in said(found)


@pytest.mark.parametrize("overridden", [[3, 40, 90, 350, 390], range(0, N, 2)])
def test_decisions_that_no_cut_gives_are_today_s_as_they_stand(overridden):
    flags = CUT.copy()
    flags[np.argsort(SCORE)[list(overridden)]] ^= 1
    found = load({"y_true": TRUTH, "y_prob": SCORE, "y_pred": flags})
    today = mc.evaluate(found).current
    assert (today.tp, today.flagged) == ((flags & TRUTH).sum(), flags.sum())
    given = mc.evaluate(found, mc.Scenario(threshold=0.6)).current
    assert given.flagged == (SCORE >= 0.6).sum()


def test_hugging_face_labels_and_confidence():
    label = np.where(SCORE >= 0.5, "LABEL_1", "LABEL_0")
    found = load({"true_label": TRUTH, "label": label, "score": np.maximum(SCORE, 1 - SCORE)})
    assert found.model.values == pytest.approx(SCORE)


@pytest.mark.parametrize("tick", ["Y", "1", "x", "Fraud"])
def test_a_blank_may_mean_no(tick):
    columns = {"outcome": np.where(TRUTH, tick, ""), "score": SCORE}
    assert question(columns).option == "blank_outcome"
    found = load(columns, blank_outcome="no")
    assert (found.actual.tolist(), found.positive) == (TRUTH.tolist(), tick)
    assert load(columns, **found.options).actual.tolist() == TRUTH.tolist()
    assert load(columns, blank_outcome="leave-out").rows == TRUTH.sum()


@pytest.mark.parametrize(
    ("scores", "code"), [(SCORE, -1), *(((400 + 450 * SCORE).round(), c) for c in (9999, 999, 0))]
)
def test_codes_for_no_score(scores, code):
    assert not load({"y": TRUTH, "score": scores}).warnings
    columns = {"y": TRUTH, "score": np.r_[[code] * 7, scores[7:]]}
    assert question(columns).choices == (str(code), "")
    assert load(columns, no_score="").rows == N
    assert load(columns, no_score=code).model.values.tolist() == scores[7:].tolist()


def test_small_counts_are_quantities_and_numbered_classes_are_not():
    assert load({"demand": SOLD.clip(0, 4), "forecast": FORECAST.clip(0, 4)}).task == "regression"
    assert load({"actual": SOLD, "predicted": FORECAST}).task == "regression"
    guesses = np.where(RNG.random(N) < 0.75, SOLD, RNG.permutation(SOLD))
    classes = load({"actual": SOLD, "predicted": guesses})
    assert classes.task == "multiclass"
    with pytest.raises(mc.InputError, match="--task regression"):
        mc.evaluate(classes, mc.Scenario(costs=[mc.Cost("under", 1)]))


def test_amounts_counts_and_weights_are_mentioned():
    base, money = {"y": TRUTH, "score": SCORE}, 10.0 + np.arange(N)
    assert load({**base, "amount": money}, segment="amount").amount.tolist() == money.tolist()
    found = load({**base, "Deal Value": money})
    assert found.amount is None and "'Deal Value'" in said(found)
    assert "1,200 cases in 400 rows" in said(load({**base, "n": [3] * N}, count="n"))
    assert "totals 200 over 400 rows" in said(load({**base, "w": [0.5] * N}, weight="w"))


@pytest.mark.parametrize("first", [0, 1])
def test_numbered_predictions_of_named_classes(first):
    codes = SOLD % 3
    names = np.array(["tech", "billing, other", "sales"])
    guesses = np.where(np.arange(N) < 40, (codes + 1) % 3, codes)
    columns = {"label": names[codes], "pred": guesses + first}
    order = question(columns).choices[0]
    assert order == question(columns, task="multiclass").choices[0] == 'tech,"billing, other",sales'
    found = load(columns, class_order=order)
    assert np.array(found.labels)[found.model.values].tolist() == names[guesses].tolist()
    one = load(columns, class_order=order, task="binary", positive="sales")
    assert one.model.values.tolist() == (guesses == 2).tolist()


def test_a_gains_table_is_told_the_shape_that_is_needed():
    with pytest.raises(mc.InputError, match="two rows, one for each outcome"):
        load({"decile": [1, 2, 3, 4], "bads": [30, 9, 4, 1], "total": [40] * 4})


def test_only_columns_like_predictions_are_offered_as_rivals():
    others = {"rf": SCORE**2, "channel": COIN + SOLD % 2, "cabin": CABIN, "tree": COIN}
    table = open_table(pd.DataFrame({"y": TRUTH, "xgb": SCORE, "pred": CUT, **others}))
    for options, offered in (({"score": "xgb"}, "rf"), ({"score": ""}, "tree")):
        found = mc.load(table, **options)
        names = [name for name in ("rf", "cabin", offered) if could_be_rival(table, found, name)]
        assert set(names) == {offered}
    assert not could_be_rival(table, mc.load(table, score="xgb"), "channel")


@pytest.mark.parametrize("form", ["P{:04}", "p{}", "pred-{}"])
def test_ids_that_read_like_headings_are_not_the_header(read, form):
    rows = [f"{form.format(n)},{n % 2},{600 + 7 * n}" for n in range(30)]
    loaded = read("\n".join(["patient,sick,points", *rows]), actual="sick", score="points")
    assert (loaded.rows, loaded.positives) == (30, 15)


@pytest.mark.parametrize(
    "no, yes, stray", [("0", "1", "about 0"), ("0", "1", "inf"), ("No", "Yes", "Yse")]
)
def test_a_stray_outcome_beside_yes_or_no_predictions_is_asked_about(no, yes, stray):
    rows = f"actual,predicted\n{no},{no}\n{yes},{yes}\n{no},{yes}\n{yes},{no}\n"
    with pytest.raises(mc.Question) as asked:
        mc.load(f"{rows}{stray},{no}\n".encode())
    assert (asked.value.option, asked.value.choices[0]) == ("leave_out", stray)
    assert mc.load(b"actual,predicted\n0,0\n1,1\n2,1\n").task == "multiclass"
