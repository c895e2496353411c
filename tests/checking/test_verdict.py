"""`check` passes only what it has checked."""

import json

import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.decision.check import check
from metrics_core.decision.check.history import history_of
from metrics_core.decision.later_files import read_as_recorded
from metrics_core.decision.record import Record
from metrics_core.present.words import checks
from tests.checking.conftest import failing
from tests.checking.months import SAMPLE, month

CUT = 0.193  # under a capacity of 400


@pytest.fixture
def run(cli, written):
    def checked(record, frame, *flags):
        done = cli("check", record, written(frame), "--format=json", *flags)
        verdict = done.json()["verdict"]
        assert done.status == {"holds": 0, "fails": 1, "inconclusive": 3}[verdict]
        assert done.json()["holds"] == (verdict == "holds")
        return verdict, failing(done), done.json()

    return checked


def by_code(result):
    return {test["code"]: test for test in result["signs"]}


@pytest.mark.parametrize("one_date_a_month", [False, True])
def test_the_records_date_column_finds_a_bad_last_month(run, recorded, one_date_a_month):
    record = recorded(mc.load(month(99, dated=1)), capacity=400)
    year = pd.concat([month(n, 0.3 * (n == 12), dated=n) for n in range(1, 13)])
    if one_date_a_month:
        year["day"] = year.day.str[:8] + "01"
    verdict, _, result = run(record, year)
    assert (verdict, [p["holds"] for p in result["periods"]]) == ("fails", [True] * 11 + [False])


@pytest.mark.parametrize("days", [28, 14, 1])
def test_a_capacity_is_held_to_the_months_own_volume(run, recorded, days):
    first = mc.load(SAMPLE.assign(day="2030-01-01"), date="day")
    record = recorded(first, capacity=400, volume=18_000, period="month")
    frame = pd.concat([month(1), month(2)])
    frame["day"] = [f"2030-02-{n % days + 1:02}" for n in range(len(frame))]
    verdict, codes, result = run(record, frame)
    in_a_month = (frame.score >= CUT).sum() * (2 if days == 14 else 1)
    assert (verdict, codes) == ("fails", ["capacity"])
    assert by_code(result)["capacity"]["value"] == pytest.approx(in_a_month)
    assert run(record, frame, "--volume", 18_000)[0] == "holds"


def test_one_busy_month_breaks_the_capacity_and_still_does_when_kept(recorded):
    record = Record.read(recorded(capacity=400, volume=18_000, period="month"))
    months = [month(n, dated=min(n, 6)) for n in range(1, 8)]
    result = check(record, read_as_recorded(record, pd.concat(months)))
    for history in (result.history, history_of(record, [result.to_keep()])):
        assert [period.fails for period in history.periods] == [False] * 5 + [True]


@pytest.mark.parametrize("times", [0, 0.01, 100, -1])
@pytest.mark.parametrize("outcomes", [True, False])
def test_a_cost_column_in_another_unit_fails(run, recorded, times, outcomes):
    frame = month(1).assign(amount=lambda f: f.amount * times)
    verdict, codes, result = run(recorded(), frame if outcomes else frame.drop(columns="is_fraud"))
    assert (verdict, "column_shifted" in codes) == ("fails", True)
    assert by_code(result)["column_shifted"]["column"] == "amount"


def test_prices_that_crept_up_are_no_shift(run, recorded):
    assert "column_shifted" not in run(recorded(), month(1).eval("amount = amount * 1.3"))[1]


def test_an_older_record_still_fails_a_column_of_zeros(run, recorded):
    data = json.loads((record := recorded()).read_text())
    del data["file"]["column_totals"], data["file"]["design_effects"]
    record.write_text(json.dumps(data))
    assert "column_shifted" in run(record, month(1).assign(amount=0))[1]


@pytest.mark.parametrize("rows", [1, 5, 100])
@pytest.mark.parametrize("dated", [None, 3])
def test_a_feed_that_was_cut_off_is_inconclusive(run, recorded, rows, dated):
    record, frame = recorded(capacity=400), month(1, dated=dated)[:rows]
    for later in (frame, frame.drop(columns="is_fraud")):
        verdict, _, result = run(record, later)
        assert verdict == "inconclusive" and "too few to show a failure" in result["warnings"][0]


def test_untypical_outcomes_are_not_judged_and_the_workload_is(run, recorded):
    record, frame = recorded(capacity=400), month(3, dated=3)
    reviewed = frame.assign(is_fraud=frame.is_fraud.where(frame.score >= CUT))
    verdict, _, result = run(record, reviewed)
    assert (verdict, set(by_code(result))) == ("inconclusive", {"capacity", "scores_shifted"})
    assert "recall_fell" in result["not_checked"] and "not typical" in result["warnings"][0]
    assert run(record, reviewed, "--volume", 36_000)[:2] == ("fails", ["capacity"])


def test_a_saving_that_is_gone_fails_though_the_cost_is_as_promised(run, recorded):
    """The frauds that only the new rule caught now score high enough for the old one too."""
    record = recorded(costs=[mc.Cost("flagged", 3.5), mc.Cost("fn", 150)], threshold=0.5)
    cut, frame = Record.read(record).policy.threshold, SAMPLE.copy()
    frame.loc[(frame.is_fraud == 1) & (frame.score >= cut), "score"] = 0.9
    verdict, codes, result = run(record, frame)
    before, after = (np.where(frame.score >= t, 3.5, 150 * frame.is_fraud) for t in (0.5, cut))
    assert (verdict, "saving_fell" in codes, "cost_rose" in codes) == ("fails", True, False)
    assert by_code(result)["saving_fell"]["value"] == pytest.approx(1000 * (before - after).mean())


def test_an_undated_check_never_outranks_a_later_or_failed_dated_one(recorded):
    record = Record.read(recorded(capacity=400))
    good, bad, good_dated, bad_dated = (
        check(record, read_as_recorded(record, month(n, 0.6 * (n % 2), dated=dated))).to_keep()
        for n, dated in enumerate([None, None, 3, 3])
    )
    for *kept, verdict in (
        (bad_dated, good, "fails"),
        (good, bad_dated, "fails"),
        (good_dated, bad, "fails"),
        (bad, good_dated, "holds"),
    ):
        assert history_of(record, kept).verdict == verdict


def test_a_verdict_names_no_date_outside_the_file(recorded):
    record, frame = Record.read(recorded(capacity=400)), month(1, 0.6, dated=11)
    result = check(record, read_as_recorded(record, frame))
    assert result.history.periods[0].first == "2030-11-01"  # a Friday
    assert "2030-10" not in checks.verdict(result).fact
