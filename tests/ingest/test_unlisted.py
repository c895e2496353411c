"""An outcomes file that lists only the positives."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import metrics_core as mc

RNG = np.random.default_rng(0)
TRUTH = RNG.random(300) < 0.1
IDS = np.array([f"P{n:04}" for n in range(300)])
SCORES = pd.DataFrame({"payment_id": IDS, "score": ((TRUTH + 3 * RNG.random(300)) / 4).round(4)})
BAD = IDS[TRUTH][::-1].tolist()
DAYS = pd.date_range("2025-01-01", periods=len(BAD)).astype(str)


def csv(**columns):
    cycled = {name: np.resize(values, len(BAD)) for name, values in columns.items()}
    return pd.DataFrame({"payment_id": BAD, **cycled}).to_csv(index=False).encode()


def workbook():
    pd.DataFrame({"Payment ID": BAD}).to_excel(out := io.BytesIO(), index=False)
    return out.getvalue()


LISTS = {
    "ids": csv(),
    "no header": "\r\n".join(BAD).encode(),
    "another heading": "\n".join(["Charged back", *BAD]).encode(),
    "workbook": workbook(),
    "json": json.dumps(BAD).encode(),
    "all ones": csv(is_fraud=[1]),
    "all one word": csv(label=["fraud"]),
    "dates": csv(reported=DAYS),
    "two reasons": csv(reason=["stolen card", "not received"]),
    "details": csv(outcome=["won", "lost"], used_3ds=["yes", "no"], fee=[15, 20.5]),
    "repeats": csv(reported=DAYS) + f"{BAD[0]},2025-06-01\n".encode(),
    "all ones, repeated": csv(is_fraud=[1]) + f"{BAD[0]},1\n".encode(),
}


@pytest.mark.parametrize("listing", LISTS.values(), ids=LISTS)
def test_one_question_and_then_every_case_counts(listing):
    with pytest.raises(mc.Question, match=f"lists {len(BAD)} of the 300 cases.*--unlisted"):
        mc.load(SCORES, labels=listing)
    loaded = mc.load(SCORES, labels=listing, unlisted="negative")
    assert loaded.actual.tolist() == TRUTH.tolist() and not loaded.warnings
    assert mc.evaluate(loaded).model.roc_auc == pytest.approx(roc_auc_score(TRUTH, SCORES.score))
    assert mc.load(SCORES, labels=listing, **loaded.options).actual.tolist() == TRUTH.tolist()


@pytest.mark.parametrize("listing", ["ids", "all ones"])
def test_the_others_can_be_left_out(listing):
    loaded = mc.load(SCORES, labels=LISTS[listing], unlisted="leave-out")
    assert (loaded.rows, loaded.positives, loaded.skipped) == (len(BAD), len(BAD), 300 - len(BAD))


def test_a_predicted_class_is_read_beside_the_list():
    said = np.where(SCORES.score >= 0.7, "fraud", "ok")
    loaded = mc.load(SCORES.assign(predicted=said), labels=csv(), unlisted="negative")
    assert mc.evaluate(loaded).current.tp == (TRUTH & (said == "fraud")).sum() > 0


def test_outcomes_of_both_kinds_raise_no_question_and_can_be_filled_in():
    reviewed = pd.DataFrame({"payment_id": IDS, "late": TRUTH.astype(int)})[TRUTH | (IDS < "P0040")]
    loaded = mc.load(SCORES, labels=reviewed)
    assert loaded.rows == len(reviewed) and any("--unlisted" in str(note) for note in loaded.notes)
    assert mc.load(SCORES, labels=reviewed, unlisted="negative").actual.tolist() == TRUTH.tolist()


@pytest.mark.parametrize("known", [40, 200])
def test_outcomes_in_unfamiliar_words_are_not_taken_for_a_list(known):
    said = pd.DataFrame({"payment_id": IDS, "resolution": np.where(TRUTH, "reversed", "settled")})
    options = {"labels": said[TRUTH | (np.arange(300) < known)], "unlisted": "negative"}
    with pytest.raises(mc.Question) as asked:
        mc.load(SCORES, **options)
    assert list(asked.value.choices) == ["resolution", "listed"]
    loaded = mc.load(SCORES, **options, actual="resolution", positive="reversed")
    assert loaded.actual.tolist() == TRUTH.tolist()


def test_scores_with_no_outcome_point_to_a_second_file():
    with pytest.raises(mc.Question, match="second file, add it with --labels"):
        mc.load(SCORES.assign(country=["DE", "FR", "NL"] * 100, shop=list("abcde") * 60))


def test_a_few_known_quantities_or_classes_are_not_a_list():
    forecasts = pd.DataFrame({"payment_id": IDS, "forecast": np.arange(300) + 0.5})
    assert mc.load(forecasts, labels=csv(sold=[3.5, 80, 41.2, 7])).task == "regression"
    routed = forecasts.assign(forecast=list("abc") * 100)
    assert mc.load(routed, labels=csv(queue=list("abc"))).task == "multiclass"


def test_a_case_with_no_id_is_not_called_negative():
    scores = SCORES.assign(payment_id=np.where(np.arange(300) == TRUTH.argmin(), "", IDS))
    loaded = mc.load(scores, labels=csv(), unlisted="negative")
    assert [group.reason for group in loaded.left_out] == ["'payment_id' is missing"]


def test_many_listed_ids_that_match_nothing_are_a_warning():
    listing = "\n".join(["id", *BAD[:10], *(name.lower() for name in BAD[10:])]).encode()
    (warning,) = mc.load(SCORES, labels=listing, unlisted="negative").warnings
    assert "positives were counted as negative" in str(warning)


def test_a_full_file_read_as_a_list_is_a_warning():
    full = pd.DataFrame({"payment_id": IDS, "is_fraud": TRUTH})
    loaded = mc.load(SCORES, labels=full, actual="listed", unlisted="negative")
    assert "whatever 'is_fraud' says" in str(loaded.warnings[0])
