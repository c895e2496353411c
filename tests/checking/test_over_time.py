import json
from datetime import date

import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.decision.check import check
from metrics_core.decision.check.history import history_of
from metrics_core.decision.later_files import read_as_recorded
from metrics_core.decision.record import Record, make_record
from metrics_core.evaluation.across.segments import breakdown, period_groups
from metrics_core.present.words import breakdowns, checks
from metrics_core.store import Store
from tests.checking.months import SAMPLE, month
from tests.support import FRAUD_COSTS

SCENARIO = mc.Scenario(FRAUD_COSTS, capacity=400, threshold=0.5)


@pytest.fixture(scope="module")
def record(fraud):
    return make_record(mc.evaluate(fraud, SCENARIO))


def entry(record, frame):
    dated = {"date": "day"} if "day" in frame else {}
    return check(record, read_as_recorded(record, frame, **dated)).to_keep()


def test_a_bad_last_month_is_not_lost_in_the_whole(cli, recorded, written):
    months = [month(n, 0.3 * (n == 12), dated=n) for n in range(1, 13)]
    months[0].loc[:9, "day"] = None
    record, path = recorded(capacity=400), written(pd.concat(months))
    assert cli("check", record, path, "--date", "").status == 0
    assert cli("check", record, path).status == 1
    done = cli("check", record, path, "--date", "day", "--format=json")
    periods = done.json()["periods"]
    assert (done.status, [p["holds"] for p in periods]) == (1, [True] * 11 + [False])
    assert [(p["period"], p["cases"]) for p in periods[:2]] == [
        ("2030-01", 17_990),
        ("2030-02", 18_000),
    ]
    assert "In 2030-12, it catches" in cli("check", record, path, "--date", "day").out


def test_slow_drift_that_no_month_shows(record):
    def slightly_worse(seed, step):
        frame, rng = SAMPLE.copy(), np.random.default_rng(seed)
        frauds = rng.permutation(frame.index[frame.is_fraud == 1])[:step]
        frame.loc[frauds, "score"] = frame.score[frame.is_fraud == 0].median() + seed * 1e-9
        return frame

    kept = [entry(record, slightly_worse(n, step)) for n, step in enumerate((0, 1, 2, 15, 16, 17))]
    history = history_of(record, kept)
    assert all(period.holds for period in history.periods)
    assert [test.code for test in history.drift.tests] == ["ranking_fell"]
    assert checks.course(history).fact.startswith(
        "Taken together from DataFrame (4) to DataFrame (6)"
    )
    assert history_of(record, kept[:3]).verdict == "holds"


def test_one_bad_month_that_was_mended_is_no_drift(record):
    kept = [entry(record, month(n, 0.8 * (n == 2), dated=n)) for n in range(1, 5)]
    said = checks.course(history_of(record, kept))
    assert (said.remedies, said.fact.endswith("It did not hold in 2030-02.")) == ((), True)


def test_the_saving_counts_each_month_once_and_only_with_outcomes(record):
    one, two, three = (month(n, dated=n) for n in (1, 2, 3))
    files = [two, one.drop(columns="is_fraud"), pd.concat([one, two]), three.assign(is_fraud=0)]
    history = history_of(record, [entry(record, frame) for frame in files])
    assert [(p.first, p.totals.cases) for p in history.periods] == [
        (f"2030-0{n}", 18_000) for n in (1, 2, 3)
    ]
    rows = pd.concat([one, two])
    before, after = (
        np.where(rows.score >= cut, 3.5, rows.is_fraud * (25 + rows.amount)).sum()
        for cut in (0.5, 0.193)
    )
    assert history.saving == pytest.approx(before - after)
    assert "against a threshold of 0.5, on the 36,000 cases" in checks.saving(history)


def test_the_store_keeps_totals_once_for_each_file(tmp_path, fraud):
    store, report = Store(tmp_path), mc.evaluate(fraud, SCENARIO)
    project = store.create("Fraud", fraud, SCENARIO)
    store.put_forward(project.id, report, report.best, None)
    record = store.record(project.id, store.meeting_of(project.id).motion.id, "Risk", date.today())
    (saved,) = store.decisions(project.id)
    copy, other = Record.from_json(record.to_json()), make_record(report)
    first, second = (entry(record, month(n, dated=n)) for n in (1, 2))
    for own in (first, second, first):
        store.keep_check(copy, own)
    store.keep_check(other, first)
    both = [first.to_dict(), second.to_dict()]
    assert [own.to_dict() for own in store.kept_checks(saved)] == both
    assert len(json.dumps(first.to_dict())) < 4000
    store.set_check_removed(saved, first.sha256, True)
    assert [own.sha256 for own in store.kept_checks(saved)] == [second.sha256]
    store.set_check_removed(saved, first.sha256, False)
    assert [own.to_dict() for own in store.kept_checks(saved)] == both
    store.delete(project.id)
    assert [len(store.kept_checks(own)) for own in (saved, other)] == [0, 1]


def segments_answer(frame):
    report = mc.evaluate(mc.load(frame, date="day"))
    whole = breakdown(report, period_groups(report.predictions), report.current)
    return " ".join(breakdowns.period_answer(report, whole))


def test_a_large_file_still_shows_its_bad_month():
    year = [month(n, 0.3 * (n == 9), dated=n) for n in range(1, 13)]
    findings = mc.evaluate(mc.load(pd.concat(year))).findings
    assert "in 2030-09" in next(f.message for f in findings if f.code == "model_got_worse")


def test_segments_by_month_sees_a_fall_at_the_threshold():
    place = np.arange(len(SAMPLE)) % 6 + 1
    frame = SAMPLE.assign(day=[f"2030-0{n}-15" for n in place])
    assert "no fall beyond chance" in segments_answer(frame)
    said = segments_answer(frame.assign(score=frame.score / np.where(place > 4, 2.1, 1)))
    assert "it catches 0% of fraud cases, against 2" in said and "scores have shifted" in said
