"""One set of predictions, written the way each tool writes it."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import metrics_core as mc

RNG = np.random.default_rng(3)
Y = RNG.random(60) < 0.3
P = np.round(1 / (1 + np.exp(-RNG.normal(2.0 * Y - 1.2))), 4)
Q = np.round(1 - P, 4)
SAID = P >= 0.5
SURE = np.maximum(P, Q)
FEATURES = {
    "age": RNG.integers(18, 80, 60),
    "gender": RNG.choice(["F", "M"], 60),
    "has_card": RNG.integers(0, 2, 60),
    "credit_score": RNG.integers(300, 850, 60),
    "ratio": RNG.random(60).round(3),
}


def as_(values, yes="yes", no="no"):
    return np.where(values, yes, no)


BIT, SAID_BIT = Y.astype(int), SAID.astype(int)
EXPORTS = {
    "pandas": {"y_true": BIT, "y_pred": SAID_BIT, "y_pred_proba": P},
    "pandas with features": {**FEATURES, "target": BIT, "pred_label": SAID_BIT, "pred_proba": P},
    "pandas, one per class": {"label": BIT, "prob_0": Q, "prob_1": P},
    "pandas, predict_proba as it comes": {"y_test": BIT, "0": Q, "1": P},
    "pandas, words beside bits": {"Churn": BIT, "Predicted": as_(SAID, "Yes", "No"), "Prob": P},
    "pandas, a prediction that is a probability": {"is_fraud": Y, "prediction": P},
    "pandas, classes in words beside bits": {"y": BIT, "prob_fraud": P, "prob_not_fraud": Q},
    "pandas, classes in the order of their codes": {"y": BIT, "p_cat": Q, "p_dog": P},
    "caret": {"pred": as_(SAID), "obs": as_(Y), "no": Q, "yes": P, "rowIndex": range(1, 61)},
    "tidymodels": {".pred_class": as_(SAID), ".pred_no": Q, ".pred_yes": P, "bought": as_(Y)},
    "ROCR": {"predictions": P, "labels": as_(Y, 1, -1)},
    "H2O": {"predict": SAID_BIT, "p0": Q, "p1": P, "CAPSULE": BIT},
    "H2O with words": {"predict": as_(SAID), "p0": Q, "p1": P, "response": as_(Y)},
    "PyCaret 3": {
        **FEATURES,
        "Purchase": as_(Y, "MM", "CH"),
        "prediction_label": as_(SAID, "MM", "CH"),
        "prediction_score": SURE,
    },
    "PyCaret 3, bits beside words": {
        **FEATURES,
        "Churn": BIT,
        "prediction_label": as_(SAID, "Yes", "No"),
        "prediction_score": SURE,
    },
    "PyCaret 3, raw scores": {
        "default": BIT,
        "prediction_label": SAID_BIT,
        "prediction_score_0": Q,
        "prediction_score_1": P,
    },
    "PyCaret 2": {"age": FEATURES["age"], "bought": BIT, "Label": SAID_BIT, "Score": SURE},
    "PyCaret 1": {"age": FEATURES["age"], "bought": BIT, "Label": SAID_BIT, "Score": P},
    "Weka": {
        "inst#": range(1, 61),
        "actual": as_(Y, "1:yes", "2:no"),
        "predicted": as_(SAID, "1:yes", "2:no"),
        "error": as_(Y != SAID, "+", ""),
        "prediction": SURE,
    },
    "KNIME": {
        **FEATURES,
        "income": as_(Y, ">50K", "<=50K"),
        "P (income=<=50K)": Q,
        "P (income=>50K)": P,
        "Prediction (income)": as_(SAID, ">50K", "<=50K"),
    },
    "Azure ML": {
        **FEATURES,
        "income": as_(Y, ">50K", "<=50K"),
        "Scored Labels": as_(SAID, ">50K", "<=50K"),
        "Scored Probabilities": P,
    },
    "Azure ML, one per class": {
        "kind": as_(Y, "spam", "ham"),
        'Scored Probabilities for Class "ham"': Q,
        'Scored Probabilities for Class "spam"': P,
        "Scored Labels": as_(SAID, "spam", "ham"),
    },
    "Spark": {
        "label": BIT * 1.0,
        "features": "[1.0,2.0,3.0]",
        "rawPrediction": [f"[{-p},{p}]" for p in P - 0.5],
        "probability": [f"[{q},{p}]" for q, p in zip(Q, P, strict=True)],
        "prediction": SAID_BIT * 1.0,
    },
    "NumPy arrays in cells": {"y": BIT, "proba": [str(row) for row in np.c_[Q, P]]},
    "ML.NET": {
        "Instance": range(60),
        "Label": BIT,
        "Score": np.log(P / Q),
        "Probability": P,
        "Log-loss": -np.log(np.where(Y, P, Q)),
        "Assigned": SAID_BIT,
    },
    "SAS": {"F_OWES": BIT, "I_OWES": SAID_BIT, "P_OWES1": P, "P_OWES0": Q},
    "SAS with words": {"F_Owes": as_(Y), "I_Owes": as_(SAID), "P_Owesno": Q, "P_Owesyes": P},
    "SAS Enterprise Miner": {
        "BAD": BIT,
        "EM_PROBABILITY": SURE,
        "EM_EVENTPROBABILITY": P,
        "EM_CLASSIFICATION": SAID_BIT,
    },
    "DataRobot": {
        **FEATURES,
        "returned": Y,
        "returned_True_PREDICTION": P,
        "returned_False_PREDICTION": Q,
        "returned_PREDICTION": SAID,
        "THRESHOLD": 0.5,
        "POSITIVE_CLASS": True,
    },
    "BigQuery ML": {
        "predicted_bought": SAID_BIT,
        "predicted_bought_probs": [
            json.dumps([{"label": 1, "prob": p}, {"label": 0, "prob": q}])
            for q, p in zip(Q, P, strict=True)
        ],
        **FEATURES,
        "bought": BIT,
    },
    "RapidMiner": {
        **FEATURES,
        "Play": as_(Y),
        "confidence(no)": Q,
        "confidence(yes)": P,
        "prediction(Play)": as_(SAID),
    },
    "Orange": {"sick": as_(Y), "Tree": as_(SAID), "Tree (no)": Q, "Tree (yes)": P},
    "German": {"Tatsächlich": as_(Y, "WAHR", "FALSCH"), "Wahrscheinlichkeit": P},
    "Russian": {"Факт": as_(Y, "да", "нет"), "Вероятность": P},
    "names in no known language": {"όντως": BIT, "βαθμός": P},
    "percent": {"actual": BIT, "Probability (%)": (P * 100).round(2)},
}


def assert_same(predictions):
    assert predictions.task == "binary"
    assert predictions.actual.tolist() == Y.tolist()
    assert predictions.model.values.tolist() == P.tolist()
    assert predictions.model.is_probability
    assert predictions.cut is None


@pytest.mark.parametrize("tool", EXPORTS)
def test_an_export_needs_no_flags(read, tool):
    frame = pd.DataFrame(EXPORTS[tool])
    predictions = read(frame.to_csv(index=False))
    assert_same(predictions)
    assert_same(mc.load(frame))
    assert_same(mc.load(frame, **json.loads(json.dumps(predictions.options))))


@pytest.mark.parametrize("tool", ["pandas", "caret", "H2O with words", "PyCaret 3", "Spark"])
def test_the_other_class_can_be_the_positive_one(tool):
    frame = pd.DataFrame(EXPORTS[tool])
    other = mc.load(frame, positive=mc.load(frame).labels[0])
    assert other.actual.tolist() == (~Y).tolist()
    assert (other.model.values.tolist(), other.warnings) == (Q.tolist(), ())


def test_orange_has_three_header_rows(read):
    lines = pd.DataFrame(EXPORTS["Orange"]).to_csv(index=False, sep="\t").splitlines()
    lines[1:1] = ["no yes\tno yes\tcontinuous\tcontinuous", "class\tmeta\tmeta\tmeta"]
    assert_same(read("\n".join(lines)))


def test_spark_and_bigquery_parquet(tmp_path):
    pairs = list(zip(Q.tolist(), P.tolist(), strict=True))
    vectors = [{"type": 1, "size": None, "indices": None, "values": list(pair)} for pair in pairs]
    lists = [[{"label": 1, "prob": p}, {"label": 0, "prob": q}] for q, p in pairs]
    for columns, element in (
        ({"probability": vectors}, 1),
        ({"predicted_label_probs": lists}, "1"),
    ):
        pq.write_table(pa.table({"label": BIT, **columns}), tmp_path / "part.parquet")
        predictions = mc.load(tmp_path / "part.parquet")
        assert_same(predictions)
        assert predictions.model.origin.element == element


def test_origin_says_how_to_get_the_score_back():
    def origin(tool, **options):
        return mc.load(pd.DataFrame(EXPORTS[tool]), **options).model.origin

    weka = origin("Weka")
    assert (weka.predicted_column, weka.positive_spellings) == ("predicted", ("1:yes",))
    assert origin("percent").divisor == 100
    assert origin("H2O", score="p0", positive=1).complement
    assert not origin("H2O", score="p0").complement
    assert origin("Weka", score="").positive_spellings == ("1:yes",)


def test_confidence_with_a_moved_threshold():
    said = P >= 0.3
    frame = pd.DataFrame({"churn": BIT, "prediction_label": said * 1})
    predictions = mc.load(frame.assign(prediction_score=np.where(said, P, Q)))
    assert predictions.model.values.tolist() == P.tolist()
    assert ((predictions.cut <= P) == said).all()


def test_confidence_can_be_overruled():
    frame = pd.DataFrame(EXPORTS["Weka"])
    assert mc.load(frame, score_is="as-written").model.values.tolist() == SURE.tolist()


def test_columns_numbered_for_models_are_not_classes():
    predictions = mc.load(pd.DataFrame({"y": BIT + 1, "prob_1": P, "prob_2": np.sqrt(P)}))
    assert (predictions.positive, predictions.model.values.tolist()) == ("2", P.tolist())
    assert "'prob_2' may be from another model" in " ".join(map(str, predictions.notes))


def test_quantiles_are_not_classes():
    middle = RNG.normal(100, 30, 60)
    columns = {
        "p10": middle - 9,
        "p50": middle,
        "p90": middle + 9,
        "sales": middle + RNG.random(60),
    }
    predictions = mc.load(pd.DataFrame(columns), actual="sales")
    assert (predictions.task, predictions.model.name) == ("regression", "p50")


def test_a_feature_called_score_is_not_the_score():
    predictions = mc.load(pd.DataFrame({**FEATURES, "actual": BIT, "predicted": SAID_BIT}))
    assert (predictions.model.name, predictions.model.kind) == ("predicted", "class")


def test_a_file_without_outcomes_asks_rather_than_using_a_feature():
    frame = pd.DataFrame({"age": FEATURES["age"], "rooms": FEATURES["age"] // 10})
    with pytest.raises(mc.Question, match="--labels") as caught:
        mc.load(frame.assign(y_pred_proba=P, y_pred=SAID_BIT))
    assert caught.value.option == "actual"
