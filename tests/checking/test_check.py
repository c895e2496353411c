import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from benchmarks.checking import month
from metrics_core.decision.check import check
from metrics_core.decision.record import make_record
from metrics_core.present.exports.record_page import record_page
from tests import support
from tests.checking.conftest import failing
from tests.support import DATA, FRAUD, FRAUD_COSTS


@pytest.mark.parametrize("limits", [{}, {"capacity": 400}, {"volume": 1e5, "prevalence": 0.005}])
def test_its_own_file_reproduces(cli, recorded, limits):
    done = cli("check", recorded(**limits), FRAUD)
    assert (done.status, "own file, and its figures reproduce" in done.out) == (0, True)


def test_a_record_does_not_depend_on_the_folds(cli, recorded):
    data = json.loads((path := recorded()).read_text())
    data["expected"]["cost"] *= 1.01  # as other folds would have given
    path.write_text(json.dumps(data))
    done = cli("check", path, FRAUD, "--format", "json")
    assert (done.status, done.json()["reproduces"]) == (0, True)
    promised = done.json()["cost_per_1000"]["expected"]
    assert promised == pytest.approx(1000 * data["expected"]["cost"] / data["cases"])


@pytest.mark.parametrize(
    "part, key", [("rule", "threshold"), ("outcomes", "cost"), ("today", "cost")]
)
def test_an_altered_record_does_not(cli, recorded, part, key):
    data = json.loads((path := recorded()).read_text())
    data[part][key] *= 1.1
    path.write_text(json.dumps(data))
    done = cli("check", path, FRAUD, "--format", "json")
    assert (done.status, done.json()["same_file"], done.json()["reproduces"]) == (1, True, False)
    assert "do not reproduce" in cli("check", path, FRAUD).out


def test_a_later_file_is_priced_per_thousand(cli, recorded, later):
    done = cli("check", recorded(), path := later(), "--format", "json")
    frame, result = pd.read_csv(path), done.json()
    cost = np.where(frame.score >= 0.017, 3.5, frame.is_fraud * (25 + frame.amount))
    assert (done.status, result["same_file"], result["reproduces"]) == (0, False, None)
    assert result["cost_per_1000"]["actual"] == pytest.approx(1000 * cost.mean())
    reach = 1959.964 * cost.std() / len(cost) ** 0.5
    assert np.diff(result["cost_per_1000"]["actual_interval"]) == pytest.approx(2 * reach)
    assert result["threshold_moved_by"] == pytest.approx(result["best"]["threshold"] - 0.017)


def test_each_way_to_fail(cli, recorded, later):
    def run(record, path, *flags):
        done = cli("check", record, path, "--format", "json", *flags)
        assert done.status == bool(failing(done))
        assert ("no longer holds" in cli("check", record, path, *flags).out) == done.status
        return failing(done)

    lower, higher = (lambda f: f.score / 10), (lambda f: f.score**0.7)
    assert run(recorded(), later(score=lower)) == [
        "recall_fell",
        "scores_shifted",
        "cost_rose",
        "threshold_moved",
    ]
    assert run(recorded(capacity=400), later(score=higher)) == ["scores_shifted", "capacity"]
    assert run(recorded(capacity=400), later(), "--volume", 36_000) == ["capacity"]
    assert "min_recall" in run(recorded(min_recall=0.95), later(score=lower))
    assert "min_precision" in run(recorded(min_precision=0.25), later(score=higher))
    # Production would not notice that the scores are now percentages, so neither may the check.
    assert "cost_rose" in run(recorded(), later(score=lambda f: f.score * 100))


def test_a_prevalence_is_kept_unless_told_otherwise(cli, recorded, later):
    record, path = recorded(prevalence=0.005), later()
    kept = cli("check", record, path)
    assert (kept.status, "reweighted to 0.5%" in kept.out) == (0, True)
    assert cli("check", record, path, "--own-rate").status == 1


def test_a_later_file_needs_only_the_rules_columns(cli, recorded, later):
    scores = ["score", "challenger_score"]
    record = recorded(mc.load(FRAUD, score=scores, amount="amount", segment="country_risk"))
    assert cli("check", record, FRAUD).status == cli("check", record, later()).status == 0
    renamed = later({"score": "risk"})
    assert cli("check", record, renamed).status == 2
    assert cli("check", record, renamed, "--score", "risk").status == 0


def test_a_file_of_one_class_can_still_fail(cli, recorded, later):
    done = cli("check", recorded(capacity=400), later(is_fraud=0, score=0.9), "--format", "json")
    assert "capacity" in failing(done)


def test_predicted_classes(cli, recorded, tmp_path):
    record = recorded(mc.load(DATA / "ten_cases.csv"), [mc.Cost("fp", 1), mc.Cost("fn", 1)])
    pd.read_csv(DATA / "ten_cases.csv")[::-1].to_csv(tmp_path / "again.csv", index=False)
    assert cli("check", record, DATA / "ten_cases.csv").status == 0
    done = cli("check", record, tmp_path / "again.csv")
    assert (done.status, "too few to show a failure" in done.out) == (3, True)


def test_bad_input_is_status_2(cli, recorded, later):
    for args in (
        (DATA / "finance.json", FRAUD),
        (FRAUD, recorded()),
        (recorded(), DATA / "demand.csv"),
        (recorded(), later(), "--renamed", "a=b"),
        (recorded(), later(), "--lower-is-positive"),
        (recorded(), later(), "--volume", "nan"),
        (recorded(), FRAUD, "--output", recorded()),
    ):
        done = cli("check", *args)
        assert (done.status, done.out, done.err.count("Error:")) == (2, "", 1), args


def test_counts_add_evidence_and_weights_do_not():
    rng = np.random.default_rng(0)
    y, scores, amount = support.random_problem(rng)

    def error(repeats=1, **columns):
        rows = (np.repeat(column, repeats) for column in (y, scores))
        scenario = mc.Scenario(FRAUD_COSTS, volume=1000)
        report = support.report(*rows, scenario, amount=np.repeat(amount, repeats), **columns)
        record = make_record(report, report.at(0.5))
        return np.diff(check(record, report.predictions).cost_interval)[0]

    four = np.full(len(y), 4)
    assert [error(count=four), error(4)] == pytest.approx([error() / 2] * 2)
    assert error(weight=four) == pytest.approx(error())


@pytest.mark.parametrize("rule", ["flag_nothing", "flag_everything"])
def test_rules_without_a_threshold(rule):
    rng = np.random.default_rng(1)
    report = mc.evaluate(month(rng, 20_000), mc.Scenario(FRAUD_COSTS))
    record = make_record(report, getattr(report.problem, rule))
    result = check(record, month(rng, 20_000))
    assert (result.holds, result.point.flagged) == (True, record.outcomes.flagged)
    assert f"Flag {'nothing' if rule == 'flag_nothing' else 'every'}" in record_page(record)


def test_the_printed_record_holds_everything_as_text(cli, fraud, tmp_path):
    costs, text = [asdict(mc.Cost("fp", 15, name="<u>Goodwill"))], "<b>why</b>"
    said = {"name": "<i>Care", "accepts": False, "comment": text, "at": "2030-01-02", "void": True}
    record = make_record(
        mc.evaluate(fraud, mc.Scenario(FRAUD_COSTS, capacity=400)),
        reason=text,
        number=2,
        supersedes=1,
        proposals=[{"name": "<i>Care", "reason": text, "costs": costs, "set_aside": True}],
        responses=[said],
    )
    (path := tmp_path / "record.json").write_text(record.to_json(), "utf-8")
    page = cli("record", path).out
    assert not any(tag in page for tag in ("<b>", "<i>", "<u>", "<script"))
    facts = ["0.193 or more", "33,593.59", "At most 400", "supersedes decision 1", "self-declared"]
    facts += ["Goodwill: 15", "set aside", "Objected (void", fraud.sha256, str(record.review_date)]
    assert [fact for fact in facts if fact not in page] == []
    assert cli("record", path, "--format", "sql").out.startswith("score >= 0.193 ")


def test_a_list_of_positives_is_read_as_the_records_was(cli, recorded, tmp_path):
    frame = pd.read_csv(FRAUD).rename_axis("id").reset_index()

    def files(name, rows):
        rows[["id", "score", "amount"]].to_csv(scores := tmp_path / f"{name}.csv", index=False)
        rows.id[rows.is_fraud == 1].to_csv(frauds := tmp_path / f"{name} frauds.csv", index=False)
        return scores, frauds

    scores, frauds = files("march", frame)
    record = recorded(mc.load(scores, labels=frauds, unlisted="negative"))
    assert cli("check", record, scores, "--labels", frauds, "--format=json").json()["reproduces"]
    scores, frauds = files("april", frame[::2])
    data = cli("check", record, scores, "--labels", frauds, "--format=json").json()["data"]
    assert (data["rows"], data["positives"]) == (9000, frame.is_fraud[::2].sum())
    assert "Give this period's with --labels" in cli("check", record, scores).err

    # Next month's file has both outcomes, for the cases that are settled so far.
    known = frame[:10_000:2]
    known[["id", "is_fraud"]].to_csv(frauds, index=False)
    for flags in ([], ["--actual", "is_fraud"]):
        data = cli("check", record, scores, "--labels", frauds, *flags, "--format=json").json()[
            "data"
        ]
        assert (data["rows"], data["positives"]) == (5000, known.is_fraud.sum())


def test_a_later_file_needs_no_reversed_rival(cli, recorded, later):
    both = mc.load(FRAUD, score=["score", "challenger_score"], reverse="challenger_score")
    assert cli("check", recorded(both), later()).status == 0
