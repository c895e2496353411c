import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import metrics_core as mc
from benchmarks import checking
from metrics_core.decision.check import check
from metrics_core.decision.record import Record, make_record
from metrics_core.present.exports.checked import as_text
from metrics_core.present.figures.checks import against_promise
from tests.checking.conftest import failing
from tests.checking.months import SAMPLE, month
from tests.support import DATA, FRAUD, FRAUD_COSTS, flat


@pytest.fixture
def run(cli, written):
    """The failing tests, the text on one line, and the JSON."""

    def both(record, frame, *flags):
        done = cli("check", record, path := written(frame), "--format=json", *flags)
        text = cli("check", record, path, *flags)
        assert done.status == text.status == (not done.json()["holds"])
        return failing(done), " ".join(text.out.split()), done.json()

    return both


def by_code(result):
    return {test["code"]: test for test in result["signs"]}


def test_a_decayed_model_is_told_to_retrain(run, recorded):
    frame = month(hidden=0.6, gone=0.5)
    codes, text, result = run(recorded(capacity=400), frame)
    caught = (frame.score[frame.is_fraud == 1] >= 0.193).mean()
    assert codes == ["ranking_fell", "recall_fell", "rate_changed"]
    assert text.startswith(
        f"The rule no longer holds up. It now catches {caught:.0%} of fraud cases, against 43% "
        "promised. Retrain the model."
    )
    ranking = by_code(result)["ranking_fell"]
    areas = [roc_auc_score(rows.is_fraud, rows.score) for rows in (frame, SAMPLE)]
    assert [ranking["value"], ranking["reference"]] == pytest.approx(areas)


def test_an_old_record_gets_the_signs_that_its_counts_allow(run, recorded):
    record = recorded(capacity=400, old=True)
    codes, text, result = run(record, month(hidden=0.6))
    assert ("recall_fell" in codes, result["not_checked"]) == (True, ["ranking_fell"])
    assert "probably ranks worse" in text and "Not checked: how well the model ranks" in text
    codes, text, _ = run(record, month().assign(score=lambda f: f.score / 3))
    assert {"recall_fell", "scores_shifted"} <= set(codes) and "Retrain" not in text


@pytest.mark.parametrize("change", [lambda f: f.score / 3, lambda f: 1 - f.score])
def test_shifted_or_reversed_scores_need_no_retraining(run, recorded, change):
    codes, text, _ = run(recorded(capacity=400), month().assign(score=change))
    assert "scores_shifted" in codes and "ranking_fell" not in codes
    assert ("scores_reversed" in codes) == ("run backwards" in text) == (change(SAMPLE)[0] > 0.5)
    assert "Retrain" not in text


@pytest.mark.parametrize("limits", [{}, {"min_precision": 0.6}])
def test_outcomes_that_are_partly_in_ask_for_the_rest(run, recorded, limits):
    frame = SAMPLE.copy()
    frame.loc[frame.index[frame.is_fraud == 1][63:], "is_fraud"] = 0
    codes, text, _ = run(recorded(**limits), frame)
    assert "rate_changed" in codes and not {"threshold_moved", "scores_shifted"} & set(codes)
    assert "63 fraud cases turned up, where about 318 were due. Check that all the out" in text
    assert "new threshold" not in text


def test_with_a_prevalence_a_file_may_be_a_sample_or_as_it_comes(run, recorded):
    record = recorded(prevalence=0.005, capacity=400)
    assert run(record, month())[0] == run(record, month(gone=0.72))[0] == []
    assert run(record, SAMPLE.assign(is_fraud=0))[0] == ["no_positives"]
    assert "rate_changed" in run(record, month(gone=0.95))[0]


def test_before_outcomes_arrive(run, recorded):
    record, frame = recorded(capacity=400, min_recall=0.4), month()
    for scores in (frame.drop(columns="is_fraud"), frame.assign(is_fraud=None)):
        codes, text, result = run(record, scores)
        assert (codes, set(by_code(result))) == (
            [],
            {"scores_shifted", "column_shifted", "capacity"},
        )
        assert "holds up" not in text and "Not checked until they arrive: how well" in text
        assert {"recall_fell", "cost_rose", "min_recall"} <= set(result["not_checked"])
        assert result["agreed"]["flagged"] == (frame.score >= 0.193).sum()
        assert result["agreed"]["tp"] is result["cost_per_1000"]["actual"] is result["best"] is None
    higher = frame.drop(columns="is_fraud").assign(score=frame.score**0.7)
    assert run(record, higher)[0] == ["scores_shifted", "capacity"]


def test_renamed_outcomes_are_not_taken_for_absent_ones(cli, recorded, later):
    record, path = recorded(), later({"is_fraud": "cb"})
    asked = cli("check", record, path)
    assert (asked.status, asked.err.strip().endswith("--actual and one of: 'cb'.")) == (2, True)
    for flag, known in (("--actual=cb", True), ("--no-outcomes", False)):
        assert cli("check", record, path, flag, "--format=json").json()["has_outcomes"] is known


def test_a_renamed_cost_column(cli, recorded, written):
    frame = SAMPLE.rename(columns={"amount": "fee"})
    costs = [mc.Cost("flagged", 3.5), mc.Cost("fn", 0, 2, column="fee")]
    record = recorded(mc.load(written(frame, "first.csv"), keep=["fee"]), costs)
    path = written(frame.rename(columns={"fee": "charge"}))
    assert "--renamed and one of: 'fee=charge'" in cli("check", record, path).err
    result = cli("check", record, path, "--renamed", "fee=charge", "--format=json").json()
    assert result["agreed"]["cost"] == json.loads(record.read_text())["outcomes"]["cost"]


@pytest.mark.parametrize(
    "key, value, change",
    [
        ("capacity", 400, 0.7),
        ("budget", 1400, 0.7),
        ("max_share", 0.03, 0.7),
        ("min_precision", 0.3, 0.7),
        ("min_specificity", 0.97, 0.7),
        ("min_recall", 0.95, 1.6),
        ("min_npv", 0.999, 1.6),
    ],
)
def test_every_limit_is_held(run, recorded, key, value, change):
    record, frame = recorded(**{key: value}), SAMPLE.assign(score=SAMPLE.score**change)
    assert run(record, SAMPLE[::-1])[0] == []
    codes, _, result = run(record, frame)
    flagged, fraud = frame.score >= result["agreed"]["threshold"], frame.is_fraud == 1
    expected = {
        "capacity": flagged.sum(),
        "budget": 3.5 * flagged.sum(),
        "max_share": flagged.mean(),
        "min_precision": fraud[flagged].mean(),
        "min_specificity": 1 - flagged[~fraud].mean(),
        "min_recall": flagged[fraud].mean(),
        "min_npv": 1 - fraud[~flagged].mean(),
    }[key]
    test = by_code(result)[key]
    assert (key in codes, [test["value"], test["reference"]]) == (
        True,
        pytest.approx([expected, value]),
    )


@pytest.mark.parametrize("rule", checking.RULES)
def test_every_kind_of_rule(rule):
    rng, read = np.random.default_rng(5), checking.RULES[rule][2]
    record = Record.from_json(checking.recorded(rng, rule).to_json())
    months = {"hidden": 0.7, "rate": 0.01}, {}, {"outcomes": False}
    decayed, healthy, early = (check(record, read(checking.month(rng, **m))) for m in months)
    assert (decayed.holds, healthy.holds, early.cost) == (False, True, None)
    chosen = record.policy.choices(rows := healthy.report.predictions)
    assert healthy.promise.figures(healthy.totals)["recall"] == pytest.approx(
        (chosen[rows.actual] > 0).mean()
    )
    for test in (test for test in healthy.tests if test.code == "capacity"):
        assert test.value == pytest.approx((chosen == 1).sum())
    for result in (decayed, healthy, early):
        assert "nan" not in as_text(result) and against_promise(result).data
        json.dumps(result.to_dict(), allow_nan=False)


def test_healthy_months_pass_and_decayed_ones_fail():
    months = {"healthy": {}, "decayed": checking.DECAYED["30% hidden"]}
    assert checking.failures("capacity", months, 10) == {"healthy": 0, "decayed": 10}


def test_the_rule_of_a_decision_column_reads_it_in_later_files(cli, written, tmp_path):
    frame = SAMPLE.assign(held=np.where(SAMPLE.score > 0.1, "hold", "pass"))
    rows = mc.load(written(frame, "first.csv"), today_column="held", today_flagged="hold")
    report = mc.evaluate(rows, mc.Scenario(FRAUD_COSTS))
    (record := tmp_path / "record.json").write_text(make_record(report, report.current).to_json())
    assert cli("check", record, tmp_path / "first.csv", "--format=json").json()["reproduces"]
    result = cli("check", record, written(frame[::-1]), "--format=json").json()
    assert (result["holds"], result["agreed"]["flagged"]) == (True, (frame.held == "hold").sum())


def test_gains_are_said_as_profit(run, recorded):
    record = recorded(costs=[mc.Cost("flagged", 3.5), mc.Cost("tp", 0, -1)])
    _, text, _ = run(record, month())
    assert "Profit per 1,000" in text and " -" not in text and "Cost" not in text


def test_counted_rows_give_the_same_signs_and_weights_add_no_evidence(fraud):
    record = make_record(mc.evaluate(fraud, mc.Scenario([mc.Cost("fp", 1), mc.Cost("fn", 20)])))
    frame = month(hidden=0.2)[["is_fraud", "score"]].round(3)
    counted = mc.load(frame.value_counts().reset_index(), count="count")
    plain = mc.load(frame)
    weighted = replace(plain, weight=np.full(plain.rows, 7.0))
    found = [
        {s.code: s.z for s in check(record, rows).tests if s.code != "threshold_moved"}
        for rows in (plain, counted, weighted)
    ]
    assert found[1:] == [pytest.approx(found[0])] * 2


@pytest.mark.parametrize("old", [False, True])
def test_a_damaged_record_is_never_a_traceback(cli, recorded, written, old):
    rows = pd.read_csv(DATA / "released" / "cases.csv")
    first = mc.load(own := written(rows, "first.csv"))
    path = recorded(first, [mc.Cost("fp", 1), mc.Cost("fn", 9)], old, capacity=100)
    whole, files = path.read_text(), (own, written(rows[:15], "later.csv"))
    rng = np.random.default_rng(0)
    places = [key.split(".")[1:] for key in flat(json.loads(whole))]
    for n in range(50):
        data = holder = json.loads(whole)
        *steps, last = places[rng.integers(len(places))][: rng.integers(2, 7)]
        for step in steps:
            holder = holder[int(step) if isinstance(holder, list) else step]
        odd = [None, 0, -1, 1e99, 1e-99, "x", [], {}, True][rng.integers(9)]
        holder[int(last) if isinstance(holder, list) else last] = odd
        path.write_text(json.dumps(data))
        done = cli("check", path, files[n % 6 > 0])
        assert (done.status == 2) == ("Error:" in done.err) == (not done.out), (steps, last, odd)
        assert "could not be finished" not in done.err, (steps, last, odd)


def test_altered_totals_do_not_reproduce(cli, recorded):
    data = json.loads((path := recorded()).read_text())
    data["file"]["totals"]["ranking"][1] *= 0.9
    path.write_text(json.dumps(data))
    (found,) = cli("check", path, FRAUD, "--format=json").json()["differences"]
    assert found["figure"] == "file.totals.ranking"
