"""Later files that lack scores, or hold their outcomes or amounts otherwise."""

import json

import numpy as np
import pytest

import metrics_core as mc
from metrics_core.decision.check import check
from metrics_core.decision.later_files import read_as_recorded
from metrics_core.decision.record import Record
from metrics_core.errors import Question
from tests.checking.months import SAMPLE, month


def blanked(frame, every):
    return frame.assign(score=frame.score.mask(np.arange(len(frame)) % every == 0))


def shift(done):
    return next(test for test in done.json()["signs"] if test["code"] == "scores_shifted")


@pytest.mark.parametrize("outcomes", ["all", "none", "of the scored"])
def test_missing_scores_fail_with_or_without_outcomes(cli, recorded, written, outcomes):
    frame = blanked(month(1), 4)
    known = {"all": frame.is_fraud, "none": None}.get(outcomes, frame.is_fraud[frame.score.notna()])
    done = cli("check", recorded(), written(frame.assign(is_fraud=known)), "--format=json")
    assert (done.status, shift(done)["value"]) == (1, 0.25)
    assert shift(done)["shares"]["no_score_among"] == "case"


def test_frauds_with_no_score_are_found_in_a_second_file(cli, recorded, written):
    frame = month(1).rename_axis("id").reset_index()
    frauds = frame.id[frame.is_fraud == 1]
    scores = frame[["id", "score", "amount"]]
    labels = written(frauds, "frauds.csv")
    record = recorded(mc.load(written(scores, "first.csv"), labels=labels, unlisted="negative"))
    path = written(scores.assign(score=scores.score.mask(scores.id.isin(frauds[:70]))))
    done = cli("check", record, path, "--labels", labels, "--format=json")
    assert (done.status, shift(done)["value"]) == (1, pytest.approx(70 / len(frauds)))


def test_as_few_missing_scores_as_before_hold(recorded):
    path = recorded(mc.load(blanked(SAMPLE, 25)), capacity=400)
    record = Record.read(path)
    assert check(record, read_as_recorded(record, blanked(month(1), 25))).holds
    assert not check(record, mc.load(many := blanked(month(1), 5))).holds
    data = json.loads(path.read_text())
    del data["file"]["unscored"]
    record = Record.from_json(json.dumps(data))
    assert check(record, read_as_recorded(record, many)).holds


@pytest.mark.parametrize("each", [1, 3])
def test_a_file_that_is_loaded_plainly_counts_its_unscored_cases_by_class(recorded, each):
    record, frame = Record.read(recorded()), month(1).assign(n=each)
    lost = frame.index[frame.is_fraud == 1][::5]
    rows = mc.load(frame.assign(score=frame.score.mask(frame.index.isin(lost))), count="n")
    result = check(record, rows)
    assert (result.holds, result.observed.unscored) == (
        False,
        (each * len(lost), each * len(lost), 0),
    )


def test_a_class_that_always_lacked_scores_holds(recorded):
    def thin(frame):
        frauds = frame.index[frame.is_fraud == 1]
        return frame.assign(score=frame.score.mask(frame.index.isin(frauds[::4])))

    record = Record.read(recorded(mc.load(thin(SAMPLE)), capacity=400))
    assert record.file.unscored == (0, len(range(0, SAMPLE.is_fraud.sum(), 4)))
    assert check(record, read_as_recorded(record, thin(month(1)))).holds


@pytest.mark.parametrize(
    "hidden, labels, waiting",
    [
        (1.0, ("legit", "fraud"), None),
        (0.0, ("A", "B"), None),
        (0.0, (None, "x"), None),
        (0.0, ("legit", "fraud"), "pending"),
    ],
)
def test_outcomes_under_other_labels_are_asked_about(recorded, hidden, labels, waiting):
    record, frame = Record.read(recorded()), month(1, hidden)
    frame["result"] = frame.pop("is_fraud").map(dict(enumerate(labels)))
    if waiting:
        frame.loc[::3, "result"] = waiting
    with pytest.raises(Question) as asked:
        read_as_recorded(record, frame)
    assert list(asked.value.choices) == ["result"]
    assert not read_as_recorded(record, frame, no_outcomes=True).has_outcomes


def test_features_and_segments_are_not(recorded):
    def described(frame):
        chance = np.random.default_rng(0).random((3, len(frame)))
        return frame.assign(
            watched=np.where(frame.score > 0.2, "yes", "no"),
            channel=np.where(frame.score * chance[0] > 0.0005, "web", "shop"),
            tier=np.where(chance[1] < 0.02, "gold", "plain"),
            weekend=(chance[2] < 2 / 7).astype(int),
        )

    first = mc.load(described(SAMPLE), actual="is_fraud", score="score", segment="watched")
    record = Record.read(recorded(first))
    assert not read_as_recorded(record, described(month(1)).drop(columns="is_fraud")).has_outcomes


def test_only_a_column_that_the_costs_use_is_tested(cli, recorded, written):
    frame = SAMPLE.assign(fee=SAMPLE.amount)
    costs = [mc.Cost("flagged", 3.5), mc.Cost("fn", 25, 1, column="fee")]
    record = recorded(mc.load(frame, keep=["fee"]), costs)
    assert "“fee” is now zero" in cli("check", record, written(frame.assign(fee=0))).out
    assert "is now zero" not in cli("check", record, written(frame.assign(amount=0))).out
