"""The kept checks say what each check said, and count each case once."""

import json
from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.decision.check import check
from metrics_core.decision.check.history import Kept, history_of
from metrics_core.decision.later_files import read_as_recorded
from metrics_core.decision.record import make_record
from metrics_core.present.words import checks
from tests.checking.months import SAMPLE, month
from tests.support import FRAUD_COSTS

CUT = 0.193


@pytest.fixture(scope="module")
def record(fraud):
    return make_record(mc.evaluate(fraud, mc.Scenario(FRAUD_COSTS, capacity=400, threshold=0.5)))


def checked(record, frame, **terms):
    dated = {"date": "day"} if "day" in frame else {}
    return check(record, read_as_recorded(record, frame, **dated), **terms)


def stored(result):
    return Kept.from_dict(json.loads(json.dumps(result.to_keep().to_dict())))


def both(record, frame):
    """The check, and the history of it alone."""
    result = checked(record, frame)
    return result, history_of(record, [stored(result)])


def saved(rows):
    costs = [np.where(rows.score >= t, 3.5, rows.is_fraud * (25 + rows.amount)) for t in (0.5, CUT)]
    return (costs[0] - costs[1]).sum()


@pytest.mark.parametrize("dated", [None, 3])
def test_a_backlog_without_outcomes_breaks_the_capacity_when_kept(record, dated):
    frame = month(1, dated=dated)
    frame.loc[:599, ["score", "is_fraud", "amount"]] = 0.5, np.nan, np.nan
    result, history = both(record, frame)
    flagged = (frame.score >= CUT).sum()
    for said in (checks.verdict(result), checks.course(history)):
        assert f"needs {flagged:,} checks per 18,000 cases, against a capacity of 400" in said.fact
    assert history.periods[0].figures["workload"] == pytest.approx(flagged / 18_000)


def test_outcomes_for_the_flagged_alone_are_not_judged_when_kept(record):
    frame = month(1, dated=3)
    result, history = both(record, frame.assign(is_fraud=frame.is_fraud.where(frame.score >= CUT)))
    for said in (checks.verdict(result), checks.course(history)):
        assert said.headline == "The rule cannot be judged on these outcomes."
    assert history.saving is None and checks.periods_table(history).rows[1][1] == "Cannot be judged"


def test_a_bad_week_is_not_lost_in_its_month(record):
    days = np.arange(len(SAMPLE)) % 28 + 1
    frame = SAMPLE.assign(day=pd.Timestamp("2030-04-01") + pd.to_timedelta(days - 1, "D"))
    frame.loc[(days > 7) & (days <= 14) & (frame.score < 0.0002), "score"] = 0.0003
    result, history = both(record, frame)
    assert not result.holds and not any(test.fails for test in result.tests)
    assert checks.course(history).fact == checks.verdict(result).fact
    assert "the period from 2030-04-08" in checks.course(history).fact


def test_an_early_entry_still_opens(record):
    data = checked(record, frame := month(1, dated=1)).to_keep().to_dict()
    early = {key: data[key] for key in ("name", "sha256", "volume", "own_rate")}
    keys = ("label", "sums", "has_outcomes", "span")
    early["parts"] = [{key: part[key] for key in keys} for part in data["parts"]]
    assert history_of(record, [Kept.from_dict(early)]).saving == pytest.approx(saved(frame))


def test_no_case_is_counted_twice(record):
    april = month(4, dated=4)
    day = april.day.str[-2:].astype(int)
    rows = {
        "all": april,
        "1-10": april[day <= 10],
        "9-28": april[day >= 9],
        "11-28": april[day > 10],
    }
    kept = {name: stored(checked(record, frame)) for name, frame in rows.items()}
    for *names, counts in (
        ("all", "1-10", "all"),
        ("1-10", "9-28", "9-28"),
        ("1-10", "11-28", "all"),
    ):
        for order in permutations(names):
            history = history_of(record, [kept[name] for name in order])
            assert [period.totals.cases for period in history.periods] == [len(rows[counts])]
            assert history.saving == pytest.approx(saved(rows[counts]))
            assert len(history.left_out) == (counts in names)


def test_each_month_keeps_its_own_volume(record):
    kept = [
        stored(checked(record, month(n, dated=n), volume=volume))
        for n, volume in ((1, None), (2, 36_000), (3, None))
    ]
    for order in permutations(kept):
        history = history_of(record, order)
        assert ([p.holds for p in history.periods], history.drift) == ([True, False, True], None)
    flagged = 2 * (month(2, dated=2).score >= CUT).sum()
    assert (
        f"needs {flagged} checks per 36,000" in checks.course(history_of(record, kept[1::-1])).fact
    )


def test_each_month_keeps_its_own_rate(fraud):
    scenario = mc.Scenario(FRAUD_COSTS, prevalence=0.005, threshold=0.5)
    report = mc.evaluate(fraud, scenario)
    record, one, two = make_record(report, report.at(CUT)), month(1, dated=1), month(2, dated=2)
    kept = [stored(checked(record, one)), stored(checked(record, two, own_rate=True))]
    shares = {1: 0.005, 0: 0.995}
    reweighted = sum(
        saved(own) * shares[y] * 18_000 / len(own) for y, own in one.groupby("is_fraud")
    )
    for order in permutations(kept):
        assert history_of(record, order).saving == pytest.approx(reweighted + saved(two))


@pytest.mark.parametrize("lost", ["70%", "frauds", "a month"])
def test_a_feed_that_stops_scoring_fails_and_still_does_when_kept(record, lost):
    frame = pd.concat([month(1, dated=1), month(2, dated=2)], ignore_index=True)
    later, place = frame.day >= "2030-02", np.arange(len(frame))
    among = later & (frame.is_fraud == 1) if lost == "frauds" else later
    blank = among & {"70%": place % 10 < 7, "frauds": place % 5 == 0, "a month": True}[lost]
    result, history = both(record, frame.assign(score=frame.score.mask(blank)))
    assert not result.holds and [p.holds for p in history.periods] == [True, False]
    (test,) = (test for test in history.periods[1].tests if test.code == "scores_shifted")
    assert test.fails and "have no score" in checks.course(history).fact
    if lost != "70%":  # there the fact may be about either class
        assert test.value == pytest.approx(blank.sum() / among.sum())
    assert checks.verdict(result).remedies[0].startswith("Look at the feed")
    assert "nan" not in str(checks.periods_table(history).rows)


def test_an_amount_of_zero_fails_and_still_does_when_kept(record):
    result, history = both(record, month(1).assign(amount=0))
    assert checks.verdict(result).fact == "“amount” is now zero."
    assert checks.course(history).fact.endswith("“amount” is zero.")


def test_an_earlier_entrys_column_of_zeros_is_still_warned_of(record):
    data = checked(record, month(1)).to_keep().to_dict() | {"all_zero": ["amount"]}
    del data["warnings"], data["verdict"]
    kept = [Kept.from_dict(data)]
    (line,) = checks.kept_cautions(history_of(record, kept), kept)
    assert "“amount” is zero in every row" in line
