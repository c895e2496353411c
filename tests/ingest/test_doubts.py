"""A second sensible reading is a question, and a tool's by-products are not one."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import metrics_core as mc

RNG = np.random.default_rng(1)
N = 400
Y, COIN, KIND = (RNG.random(N) < 0.3) * 1, RNG.integers(0, 2, N), RNG.integers(0, 3, N)
LOGIT, NOISE = RNG.normal(2 * Y - 1.5).round(4), RNG.random(N).round(4)
P = (1 / (1 + np.exp(-LOGIT))).round(6)
PARTLY = np.where(RNG.random(N) < 0.5, Y, COIN)
SIZE = RNG.lognormal(4, 0.5, N).round(2)


@pytest.mark.parametrize(
    ("columns", "other"),
    [
        ({"event": Y * (NOISE < 0.9), "is_recid": Y, "score": P}, "is_recid"),
        ({"churned": Y, "upgraded": Y * COIN, "score": P}, "upgraded"),
        ({"default": PARTLY, "subscribed": Y, "probability": P}, "subscribed"),
        ({"y_true": KIND + 1, "y_pred": KIND}, "y_pred"),
        ({"y_true": KIND, "y_pred": (KIND + 1) % 3}, "y_pred"),
    ],
)
def test_a_second_reading_is_a_question_that_can_be_answered(columns, other):
    with pytest.raises(mc.Question, match=f"'{other}'") as asked:
        mc.load(pd.DataFrame(columns))
    for choice in asked.value.choices:
        assert mc.load(pd.DataFrame(columns), **{asked.value.option: choice}).rows == N


def test_a_second_model_is_named_in_a_warning():
    columns = {"y": Y, "baseline_prob": (P + NOISE) / 2, "new_model_score": P}
    assert "'new_model_score'" in str(mc.load(pd.DataFrame(columns)).warnings[0])


@pytest.mark.parametrize(
    "columns",
    [
        {
            "label": [f"tensor({y}, device='cuda:0')" for y in Y],
            "pred": [f"tensor({p})" for p in P],
        },
        {"label": [f"np.int64({y})" for y in Y], "pred": [f"np.float64({p})" for p in P]},
        {"label": Y, "output_0": NOISE - LOGIT / 2, "output_1": NOISE + LOGIT / 2},
        {"label": Y, "logprob_0": np.log(1 - P), "logprob_1": np.log(P)},
        {"Probability": P, "Class": (P >= 0.5) * 1, "Label": Y},
        {"sex": COIN, "Deposit": Y + 1, "Deposit_1_scores": 1 - P, "Deposit_2_scores": P},
        {"y": Y, "probs_0": 1 - P, "probs_1": P, "y_probability": np.maximum(P, 1 - P)},
        {"Survived": Y, "Sex": (P < 0.4) ^ (NOISE < 0.02), "score": P},
        {"label": Y, "pred": (P >= 0.5) * 1, "ratio": NOISE, "neg": 1 - P, "pos": P},
        {"TRUELABEL": Y, "PREDICTEDLABEL": (P >= 0.5) * 1, "PREDICTEDPROB": P},
        {"ytest": Y, "yproba": P, "bmi": NOISE},
        {"label": Y, "prob": P, "job_role": np.array(["Training", "Sales", "HR"])[KIND]},
    ],
)
def test_one_reading_needs_no_question_and_no_warning(columns):
    loaded = mc.load(pd.DataFrame(columns))
    assert mc.evaluate(loaded).model.roc_auc == pytest.approx(roc_auc_score(Y, P), abs=1e-4)
    assert loaded.warnings == ()


def test_a_forecast_s_bounds_are_not_other_models():
    forecast = SIZE + LOGIT
    bounds = {"mean_ci_lower": forecast - 5, "mean_ci_upper": forecast + 5, "mean_se": NOISE}
    loaded = mc.load(pd.DataFrame({"y": SIZE, **bounds, "mean": forecast}))
    assert (loaded.model.name, loaded.warnings) == ("mean", ())
    assert mc.load(pd.DataFrame({"high": SIZE, "predicted_high": forecast})).task == "regression"


@pytest.mark.parametrize(
    "names", [("label_id", "pred_id"), ("category_id", "predicted_category_id")]
)
def test_a_class_s_id_is_no_case_s_id(names):
    said = np.where(COIN, KIND, 0)
    loaded = mc.load(pd.DataFrame({"id": range(N), names[0]: KIND, names[1]: said}))
    assert (loaded.actual.tolist(), loaded.model.values.tolist()) == (list(KIND), list(said))
