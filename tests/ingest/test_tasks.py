"""Task detection, several classes, rival models and second files."""

import argparse
import inspect

import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.cli.columns import add_column_flags, load_options
from metrics_core.ingest import loading
from tests.support import DATA, FRAUD

RNG = np.random.default_rng(5)
PROBABILITIES = RNG.dirichlet([1, 1, 1], 90)
TRUTH = np.array([RNG.choice(3, p=row) for row in PROBABILITIES])
SAID = PROBABILITIES.argmax(axis=1)
ANIMALS = np.array(["cat", "dog", "hen"])
SALES = RNG.integers(0, 500, 90)


def load(columns, **options):
    return mc.load(pd.DataFrame(columns), **options)


def per_class(form, labels=ANIMALS):
    return {form.format(label): PROBABILITIES[:, i] for i, label in reversed([*enumerate(labels)])}


def test_the_samples_need_no_flags():
    fraud, demand = mc.load(FRAUD), mc.load(DATA / "demand.csv")
    assert fraud.columns == {"actual": "is_fraud", "amount": "amount", "score": ["score"]}
    assert "'challenger_score' may be from another model" in str(fraud.notes[0])
    assert (demand.task, [model.name for model in demand.models]) == ("regression", ["typical"])


@pytest.mark.parametrize(
    ("actual", "predicted", "task"),
    [
        (SALES, SALES + RNG.normal(size=90), "regression"),
        (SALES, SALES + RNG.integers(-9, 9, 90), "regression"),
        (TRUTH + 1, TRUTH + RNG.normal(1, 0.4, 90), "regression"),
        (PROBABILITIES[:, 0], PROBABILITIES[:, 1], "regression"),
        ([10, 20, 30], [12, 18, 33], "regression"),
        ([10, 10, 10], [12, 9, 11], "regression"),
        (TRUTH % 2, SAID, "multiclass"),
        (TRUTH, SAID, "multiclass"),
        (np.arange(90) % 30, np.minimum(np.arange(90) % 30, 25), "multiclass"),
        (ANIMALS[TRUTH], ANIMALS[SAID % 2], "multiclass"),
        (ANIMALS[TRUTH % 2], ANIMALS[SAID], "multiclass"),
        (TRUTH % 2, RNG.normal(size=90), "binary"),
    ],
)
def test_the_task_is_detected(actual, predicted, task):
    assert load({"actual": actual, "predicted": predicted}).task == task


def test_the_task_can_be_overridden():
    columns = {"actual": TRUTH, "predicted": SAID}
    assert load(columns, task="regression").actual.tolist() == TRUTH.tolist()
    assert (
        load({"actual": TRUTH % 2, "predicted": SAID % 2}, task="multiclass").task == "multiclass"
    )


@pytest.mark.parametrize(
    "outputs",
    [
        per_class("{}"),
        per_class(".pred_{}"),
        per_class("P (animal={})"),
        per_class("p{}", range(3)),
        {name: values * 100 for name, values in per_class("prob_{}").items()},
        {"probability": PROBABILITIES.tolist()},
        {
            "scores": [
                str(dict(zip(ANIMALS.tolist(), r, strict=True))) for r in PROBABILITIES.tolist()
            ]
        },
    ],
)
def test_one_probability_for_each_class(outputs):
    columns = {"truth": ANIMALS[TRUTH], **outputs}
    alone, both = load(columns), load({**columns, "predicted": ANIMALS[SAID]})
    assert (alone.labels, alone.actual.tolist()) == (tuple(ANIMALS), TRUTH.tolist())
    assert [model.kind for model in both.models] == ["class", "probabilities"]
    assert both.model.values.tolist() == SAID.tolist()
    for model in (alone.model, both.models[1], load(columns, **alone.options).model):
        np.testing.assert_allclose(model.values, PROBABILITIES)

    dog = load({**columns, "predicted": ANIMALS[SAID]}, task="binary", positive="dog")
    assert (dog.labels, dog.actual.tolist()) == (("not dog", "dog"), (TRUTH == 1).tolist())
    np.testing.assert_allclose(dog.model.values, PROBABILITIES[:, 1])
    # The choices made for all the classes carry over when one of them is picked.
    hen = load(columns, **{**alone.options, "task": "binary", "positive": "hen"})
    np.testing.assert_allclose(hen.model.values, PROBABILITIES[:, 2])


def test_a_class_that_never_occurs_keeps_its_column():
    predictions = load({"truth": ANIMALS[TRUTH % 2], **per_class("prob_{}")})
    assert predictions.labels == tuple(ANIMALS)


def test_one_class_against_the_rest_from_labels_ignores_the_confidence():
    columns = {"true": ANIMALS[TRUTH], "pred": ANIMALS[SAID], "confidence": PROBABILITIES.max(1)}
    assert load(columns).task == "multiclass"
    assert load(columns, positive="hen").model.values.tolist() == (SAID == 2).tolist()


def test_hundreds_of_labels_are_a_question_and_thousands_a_refusal():
    def labels(count):
        return dict.fromkeys(["actual", "predicted"], [f"c{i}" for i in range(count)] * 2)

    with pytest.raises(mc.Question, match="300 different values"):
        load(labels(300))
    assert len(load(labels(300), task="multiclass").labels) == 300
    with pytest.raises(mc.InputError, match="limit is 1,000"):
        load(labels(1001), task="multiclass")


def test_the_actual_is_confirmed_by_its_values():
    score, bad = PROBABILITIES[:, 0], TRUTH % 2
    assert load({"actual_loss": SALES, "is_bad": bad, "pd": score}).columns["actual"] == "is_bad"
    assert load({"Obs": range(1, 91), "target": bad, "p": score}).columns["actual"] == "target"
    features = {"age": RNG.integers(18, 80, 90), "sold": SALES, "prediction_label": SALES + 0.5}
    assert load(features).columns["actual"] == "sold"


def test_a_text_classifiers_label_and_score():
    p = PROBABILITIES[:, 0]
    words = np.array(["NEGATIVE", "POSITIVE"])
    columns = {"y_true": TRUTH % 2, "label": words[(p > 0.5) * 1], "score": np.maximum(p, 1 - p)}
    np.testing.assert_allclose(load(columns).model.values, p)


def test_an_unlabelled_totals_row_is_not_a_case():
    columns = {"actual": [1.5, 2, 3, 4, 10.5], "predicted": [1, 2.5, 3, 5, 11.5]}
    assert load(columns).actual.tolist() == [1.5, 2, 3, 4]
    bits, scores = TRUTH % 2, PROBABILITIES[:, 0]
    binary = load({"actual": [*bits, bits.sum()], "score": [*scores, scores.sum()]})
    assert (binary.task, binary.rows, binary.model.is_probability) == ("binary", 90, True)


def test_a_row_that_one_model_lacks_is_left_out_for_all():
    columns = {"actual": [1, 0, 1], "a": [0.9, 0.2, 0.6], "b": [0.7, 0.1, None]}
    predictions = load(columns, score=["a", "b"])
    assert [model.values.tolist() for model in predictions.models] == [[0.9, 0.2], [0.7, 0.1]]


SCORES = pd.DataFrame({"id": ["001", "002", "003", "004"], "score": [0.9, 0.2, 0.6, 0.3]})


def test_outcomes_from_a_second_file():
    labels = pd.DataFrame({"ID": [4.0, 9.0, 1.0, 2.0], "repaid_late": [1, 1, 1, 0]})
    predictions = mc.load(SCORES, labels=labels)
    assert predictions.actual.tolist() == [True, False, True]
    assert predictions.kept["id"].tolist() == ["001", "002", "004"]
    assert predictions.left_out[0].row_numbers.tolist() == [4]
    assert any(note.text.startswith("Did not use 1 row") for note in predictions.notes)


@pytest.mark.parametrize(
    ("ids", "cause"), [(["001", "002", "001"], "'001' in rows 2 and 4"), (list("abc"), "No value")]
)
def test_a_second_file_that_cannot_be_matched(ids, cause):
    with pytest.raises(mc.InputError, match=cause):
        mc.load(SCORES, labels=pd.DataFrame({"id": ids, "label": [1, 0, 1]}), id="id")


def test_a_rival_model_from_a_second_file(tmp_path):
    own = SCORES.assign(actual=[1, 0, 1, 0])
    own.assign(score=[0.1, 0.2, 0.3, 0.4])[::-1].to_csv(tmp_path / "new.csv", index=False)
    predictions = mc.load(own, rival=tmp_path / "new.csv")
    assert [model.name for model in predictions.models] == ["score", "score (new.csv)"]
    assert predictions.models[1].values.tolist() == [0.1, 0.2, 0.3, 0.4]


def test_every_keyword_has_its_flag():
    add_column_flags(parser := argparse.ArgumentParser())
    keywords = set(inspect.signature(loading.load).parameters) - {
        "source",
        "keep",
        "progress",
        "all_rows_of",
        "detected",
        "graded",
        "confident",
    }
    assert set(vars(parser.parse_args([]))) == keywords
    args = parser.parse_args(["--score", "a", "--score", "b", "--positive", "0"])
    assert load_options(args) == {"score": ["a", "b"], "positive": "0"}


def test_columns_named_for_its_labels_show_which_column_is_the_actual():
    text = "queue,channel,prob_bug,prob_fee,prob_sale\n" + (
        "bug,web,0.7,0.2,0.1\nfee,mail,0.1,0.6,0.3\nsale,web,0.5,0.2,0.3\n" * 4
    )
    loaded = mc.load(text.encode())
    assert (loaded.task, loaded.columns["actual"]) == ("multiclass", "queue")
