"""What a column's values give away where its name says nothing, or says the wrong thing."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import metrics_core as mc
from metrics_core.ingest import apply, guess

RNG = np.random.default_rng(7)
N = 400
Y = (RNG.random(N) < 0.35).astype(int)
GOOD, POOR = ((1 / (1 + np.exp(-RNG.normal(gap * Y - 1)))).round(4) for gap in (2.5, 0))
ONE = pd.DataFrame({"y_true": Y, "y_prob": GOOD})
HALF = np.arange(N) % 2


def warned(frame, **options):
    return " ".join(map(str, mc.load(frame, **options).warnings))


def asked(frame):
    with pytest.raises(mc.Question) as caught:
        mc.load(frame)
    return str(caught.value)


@pytest.mark.parametrize("where", ["year!=2023", "year>=2023", "year <= 2023"])
def test_a_comparison_is_not_taken_for_equals(where):
    with pytest.raises(mc.InputError, match="is not a column, = and a value"):
        mc.load(ONE.assign(year=2023 + HALF), where=where)


def test_a_column_may_end_in_a_sign():
    assert mc.load(ONE.assign(**{"new!": HALF}), where="new!=1").rows == N / 2


def test_a_model_is_not_its_own_rival_in_another_spelling():
    both = pd.concat([ONE.assign(model="lr", y_prob=POOR), ONE.assign(model="rf")])
    loaded = mc.load(both, models_in="model", where="model=RF")
    assert [model.values.tolist() for model in loaded.models] == [GOOD.tolist(), POOR.tolist()]


def test_a_useless_score_beside_a_useful_column_is_a_question():
    assert "unlike 'xgboost'" in asked(ONE.assign(y_prob=POOR, xgboost=GOOD))
    assert not mc.load(ONE.assign(usage=POOR)).notes


@pytest.mark.parametrize(("values", "wrong"), [(1 - GOOD, 0), (GOOD, 3)])
def test_the_score_behind_a_class_is_found_either_way_round(values, wrong):
    said = (GOOD >= 0.5) ^ (np.arange(N) < wrong)
    frame = pd.DataFrame({"y_true": Y, "y_pred": said.astype(int), "ham": values})
    assert mc.load(frame).model.values.tolist() == pytest.approx(GOOD.tolist())
    assert ("nearly a cut" in warned(frame)) == bool(wrong)


def test_a_reading_of_shares_refuses_percentages():
    with pytest.raises(mc.InputError, match="not on the scale"):
        apply(guess(ONE), ONE.assign(y_prob=100 * GOOD))


@pytest.mark.parametrize(
    "extra",
    [
        {"prediction_date": "2025-03-01"},
        {"scored_at": np.where(HALF, "2025-03-01", "2025-03-02")},
        {"scored_by": np.where(HALF, "batch", "api")},
    ],
)
def test_when_and_how_a_case_was_scored_is_no_predicted_class(extra):
    loaded = mc.load(ONE.assign(**extra))
    assert ("predicted" in loaded.columns, loaded.warnings) == (False, ())


@pytest.mark.parametrize(
    ("name", "ids"), [("CUSTID", np.arange(N) + 500), ("email", [f"{n}@a.test" for n in range(N)])]
)
def test_repeated_cases_are_found_under_any_name(name, ids):
    own = ONE.assign(**{name: ids})
    with pytest.raises(mc.Question, match=f"'{name}' is repeated in {Y.sum()} rows"):
        mc.load(pd.concat([own, own[Y == 1]]))
    models = [own.assign(variant="a"), own.assign(variant="b", y_prob=POOR)]
    assert "'variant'" in asked(pd.concat([m.sort_values("y_prob") for m in models]))


def test_features_that_repeat_are_no_ids():
    whole = {"age": RNG.integers(18, 90, N), "loss": Y * RNG.integers(1, 200, N)}
    assert not warned(ONE.assign(**whole))


def test_a_time_does_not_explain_copies():
    own = ONE.assign(id=np.arange(N) + 500)
    twice = pd.concat([own, own[:100]]).assign(inference_time=RNG.random(N + 100))
    with pytest.raises(mc.Question, match="'id' is repeated in 100 rows"):
        mc.load(twice)


@pytest.mark.parametrize(("name", "held_out"), [("test", 1), ("trainset", 0), ("was_fit", 0)])
def test_a_flag_that_parts_a_good_fit_from_a_poor_one_is_a_split(name, held_out):
    frame = ONE.assign(y_prob=np.where(held_out == HALF, POOR, GOOD), **{name: HALF})
    if name == "trainset":  # its name leaves no doubt
        assert mc.load(frame).options["where"] == [f"{name}={held_out}"]
    else:
        assert f"one of: '{name}={held_out}'" in asked(frame)


@pytest.mark.parametrize("name", ["test", "completed_training"])
def test_a_feature_that_only_sounds_like_a_split_is_none(name):
    assert not warned(ONE.assign(**{name: HALF}))


def test_a_code_for_no_quantity_is_a_question_with_an_answer_that_works():
    sold = RNG.normal(100, 20, N).round(1)
    frame = pd.DataFrame({"actual": np.where(np.arange(N) < 9, -9999, sold), "forecast": sold + 4})
    assert "is -9999 in 9 rows" in asked(frame)
    loaded = mc.load(frame, leave_out="-9999")
    assert (loaded.actual.tolist(), loaded.warnings) == (sold[9:].tolist(), ())


@pytest.mark.parametrize(
    ("theirs", "differ"), [(np.where(Y, "yes", "no"), 0), (Y ^ (np.arange(N) < 30), 30)]
)
def test_a_rivals_own_outcomes_are_compared(theirs, differ):
    own = ONE.assign(id=np.arange(N))
    said = warned(own, rival=own.assign(y_true=theirs, y_prob=POOR))
    assert f"disagree on 'y_true' in {differ} rows" in said if differ else not said


@pytest.mark.parametrize("order", [1, -1])
def test_two_outcomes_with_a_score_each_are_a_question(order):
    frame = pd.DataFrame({"churn": Y, "upsell": HALF, "churn_score": GOOD, "upsell_score": POOR})
    with pytest.raises(mc.Question) as asked:
        mc.load(frame.iloc[:, ::order])
    assert sorted(asked.value.choices) == ["churn", "upsell"]
    chosen = mc.load(frame.iloc[:, ::order], actual="churn")
    assert mc.evaluate(chosen).model.roc_auc == pytest.approx(roc_auc_score(Y, GOOD))


@pytest.mark.parametrize("said", [{"predicted": [0, 1, 0, 1]}, {"score": [0.1, 0.8, 0.1, 0.8]}])
def test_a_summary_is_known_by_its_shape(said):
    frame = pd.DataFrame({"actual": [0, 0, 1, 1], **said, "total": [900, 50, 20, 30]})
    assert "Does 'total' say how many cases" in asked(frame)


def test_a_list_of_cases_is_read_as_the_report_is(cli, tmp_path):
    ONE.assign(merchant_id=np.arange(N) % 50).to_csv(path := tmp_path / "a.csv", index=False)
    done = cli("report", path, "--cost=fp=1", "--cost=fn=3", "--format=flagged")
    assert ("merchant_id" in done.out.splitlines()[0], "repeated" in done.err) == (True, False)
