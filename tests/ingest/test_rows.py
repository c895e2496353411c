"""Which rows are scored together, and that the answer does not hang on the file's arrangement."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import metrics_core as mc
from metrics_core.ingest import apply, guess, with_roles
from tests.ingest.test_exporters import EXPORTS

RNG = np.random.default_rng(4)
N = 120
Y = (RNG.random(N) < 0.35).astype(int)
GOOD, POOR = ((1 / (1 + np.exp(-RNG.normal(gap * Y - 1)))).round(4) for gap in (2.5, 0.5))
IDS = [f"C{n}" for n in range(N)]
ONE = pd.DataFrame({"case_id": IDS, "y_true": Y, "y_prob": GOOD})
STACKED = pd.concat([ONE.assign(run="a"), ONE.assign(run="b", y_prob=POOR)], ignore_index=True)
DAYS = pd.date_range("2025-01-01", periods=12).astype(str)


def area(predictions):
    return mc.evaluate(predictions).model.roc_auc


@pytest.mark.parametrize(
    ("frame", "column"),
    [
        (STACKED, "run"),
        (STACKED.sample(frac=1, random_state=0), "run"),
        (STACKED.drop(columns="case_id"), "run"),
        (STACKED.assign(run=np.repeat([0.01, 0.1], N)).rename(columns={"run": "alpha"}), "alpha"),
        (STACKED.assign(y_true=[*Y, *Y[::-1]]), "run"),
        (ONE.assign(algorithm=RNG.choice(["rf", "svm"], N)), "algorithm"),
        (STACKED.drop(columns="case_id").sample(frac=1, random_state=0), "run"),
        (ONE.assign(sample=["train", "oos", "oot"] * 40), "sample"),
        (STACKED.drop(columns="run").assign(step=np.repeat([100, 200], N)), "step"),
        (STACKED.drop(columns=["run", "case_id"]).assign(fold=np.repeat([0, 1], N)), "fold"),
        (ONE.assign(method=RNG.choice(["RandomForest", "XGBoost"], N)), "method"),
        (ONE.assign(split=[0, 0, 1] * 40), "split"),
    ],
)
def test_pooled_rows_are_a_question_that_names_the_column(frame, column):
    with pytest.raises(mc.Question, match=f"'{column}'") as asked:
        mc.load(frame)
    assert mc.load(frame, where=asked.value.choices[0]).rows < len(frame)
    everything = mc.load(frame, where="")
    assert (everything.rows, everything.warnings) == (len(frame), ())
    assert mc.load(frame, **everything.options).rows == len(frame)
    with pytest.raises(mc.Question, match=f"'{column}'"):  # the answer was for that file alone
        mc.load(frame.assign(y_prob=frame["y_prob"] / 2), **everything.options)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("source", "tr tr te"),
        ("source", "X_train X_train X_test"),
        ("source", "DEV DEV OOT"),
        ("source", "Development Development Validation"),
        ("source", "analysis analysis assessment"),
        ("split", "train valid test"),
        ("split", "val val test"),
        ("is_train", "1 1 0"),
        ("is_valid", "False False True"),
        ("in_sample", "yes yes no"),
    ],
)
def test_the_rows_marked_as_held_out_are_used_and_named(name, values):
    loaded = mc.load(ONE.assign(**{name: values.split() * 40}))
    assert loaded.model.values.tolist() == GOOD[2::3].tolist()
    assert loaded.title == f"DataFrame (only {name}={values.split()[2]})"


def test_test_rows_without_outcomes_leave_a_question():
    frame = ONE.assign(split=["train", "test"] * 60)
    with pytest.raises(mc.Question, match="only for training rows"):
        mc.load(frame.assign(y_true=frame["y_true"].where(frame["split"] == "train")))


@pytest.mark.parametrize(
    "columns",
    [
        {"fold": np.arange(N) % 5, "region": RNG.choice(["N", "S"], N)},
        {"id": ["Fold1", "Fold2"] * 60, "case_id": "a"},
        {"label_id": Y, "case_id": "a"},
        {"team": ["Development", "Test", "Sales"] * 40},
        {"travel": ["train", "bus", "car"] * 40},
        {"make": ["VW", "Kia"] * 60, "model": ["Golf", "Rio", "Polo", "Ceed"] * 30},
        {"case_id": np.arange(N) // 12, "day": np.tile(DAYS, 10)},
        {"case_id": np.arange(N) // 12, "month": np.arange(N) % 12},
        {"customer_id": RNG.integers(0, 40, N), "channel": ["web", "shop"] * 60},
    ],
)
def test_folds_segments_and_dates_raise_nothing(columns):
    assert mc.load(ONE.assign(**columns)).warnings == ()


def test_where_takes_any_value_of_a_column_and_all_of_several():
    frame = ONE.assign(fold=np.arange(N) % 3 * 1.0, version=["1.1", "1.10"] * 60)
    rows = np.flatnonzero((np.arange(N) % 3 < 2) & (np.arange(N) % 2 == 1))
    for where in (["fold=0", "Fold=1", "version=1.10"], {"fold": [0, 1], "version": "1.10"}):
        loaded = mc.load(frame.to_csv(index=False).encode(), where=where)
        assert loaded.model.values.tolist() == GOOD[rows].tolist()
        assert (loaded.row_numbers.tolist(), loaded.skipped) == ((rows + 2).tolist(), 0)
    with pytest.raises(mc.Question) as asked:
        mc.load(frame, where="version=2")
    assert asked.value.choices == ("version=1.1", "version=1.10")


def test_stacked_models_are_set_side_by_side():
    shuffled = pd.concat([STACKED[:N], STACKED[N:][::-1]])
    for frame in (shuffled, STACKED.drop(columns="case_id")):
        loaded = mc.load(frame, models_in="run")
        for one in (loaded, mc.load(frame, **loaded.options)):
            assert [m.values.tolist() for m in one.models] == [GOOD.tolist(), POOR.tolist()]
    with pytest.raises(mc.InputError, match="do not pair off"):
        mc.load(shuffled.drop(columns="case_id"), models_in="run")


def test_apply_never_guesses():
    reading = guess(pd.DataFrame({"kind": np.where(Y, "cat", "dog"), "prob": GOOD * 100}))
    later = pd.DataFrame({"prob": [1.2, 0.4, 0.9], "kind": ["cat", "cat", "dog"]})
    applied = apply(reading, later)
    assert (applied.positive, applied.model.values.tolist()) == ("cat", [0.012, 0.004, 0.009])
    assert not apply(reading, later.drop(columns="kind"), outcomes=False).has_outcomes
    with pytest.raises(mc.InputError, match="not on the scale"):
        apply(reading, later.assign(prob=0.5))
    with pytest.raises(mc.Question, match="'hen'"):
        apply(reading, later.assign(kind=["cat", "dog", "hen"]))


def test_a_rival_in_percent_is_read_alike_from_the_file_and_without_it():
    frame = ONE.assign(old_prob=(POOR * 100).round(2))
    saved = mc.load(frame, keep="old_prob")
    for one in (
        with_roles(saved, score=["y_prob", "old_prob"]),
        mc.load(frame, score=["y_prob", "old_prob"]),
    ):
        assert one.models[1].values.tolist() == POOR.tolist()


def test_a_list_s_order_is_given_or_shown_or_asked():
    lists = [[p, round(1 - p, 4)] for p in GOOD.tolist()]
    frame = pd.DataFrame({"label": np.where(Y, "spam", "ham"), "probability": lists})
    with pytest.raises(mc.Question) as asked:
        mc.load(frame)
    assert asked.value.choices == ("spam,ham", "ham,spam")
    assert mc.load(frame, class_order="spam,ham").model.values.tolist() == GOOD.tolist()
    turned = [cell[:: 1 - n % 2 * 2] for n, cell in enumerate(lists)]
    named = frame.assign(probability=turned, classes=[["spam", "ham"], ["ham", "spam"]] * 60)
    assert mc.load(named).model.values.tolist() == GOOD.tolist()


def test_two_logits_in_one_list_give_their_difference():
    noise = RNG.normal(size=N) * 5
    loaded = mc.load(pd.DataFrame({"label": Y, "logits": np.c_[noise, noise + GOOD].tolist()}))
    assert area(loaded) == pytest.approx(roc_auc_score(Y, GOOD))


def test_a_gains_table_is_known_by_its_shape():
    hits = np.array([41, 22, 12, 9, 5, 2])
    table = {"Gruppe": range(1, 7), "Kunden": 200, "Treffer": hits, "Quote": hits / 200}
    with pytest.raises(mc.InputError, match="looks like a summary"):
        mc.load(pd.DataFrame(table))


FEATURES = {
    "age": lambda rng, n: rng.integers(18, 80, n),
    "real_estate_loans": lambda rng, n: rng.integers(0, 2, n),
    "utilisation": lambda rng, n: rng.random(n).round(3),
    "credit_score": lambda rng, n: rng.integers(300, 850, n),
    "is_mobile": lambda rng, n: rng.choice(["yes", "no"], n),
    "class": lambda rng, n: rng.choice(["Business", "Economy"], n),
    "risk_ratio": lambda rng, n: rng.random(n).round(3),
    "days_since_target_set": lambda rng, n: rng.integers(0, 3, n),
    "region": lambda rng, n: rng.choice(list("NESW"), n),
    "fold": lambda rng, n: np.arange(n) % 5,
}


@pytest.mark.parametrize("seed", range(150))
def test_features_and_order_never_change_the_answer_in_silence(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(list(EXPORTS.values())[seed % len(EXPORTS)])
    plain = mc.load(frame)
    added = rng.choice(list(FEATURES), rng.integers(0, 5), replace=False)
    frame = frame.assign(**{str(name): FEATURES[name](rng, len(frame)) for name in added})
    rows = rng.permutation(len(frame))
    try:
        loaded = mc.load(frame.iloc[rows, rng.permutation(frame.shape[1])])
    except mc.Question:
        return
    if not loaded.warnings:
        assert (loaded.labels, loaded.cut) == (plain.labels, plain.cut)
        assert loaded.actual.tolist() == plain.actual[rows].tolist()
        assert loaded.model.values.tolist() == plain.model.values[rows].tolist()


def test_equal_differences_of_logits_are_ties():
    frame = pd.DataFrame({"label": [1, 0, 0], "logit_0": [0.1, 0.2, 2], "logit_1": [0.4, 0.5, -1]})
    assert mc.load(frame).model.values.tolist() == [0.3, 0.3, -3]
