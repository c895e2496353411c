"""Files in which only some outcomes have arrived, and advice that fits the cause."""

import numpy as np
import pandas as pd

from metrics_core.decision.check import check
from metrics_core.decision.check.history import history_of
from metrics_core.decision.later_files import read_as_recorded
from metrics_core.decision.record import Record
from tests.checking.conftest import failing
from tests.checking.months import month


def waiting(times):
    second = month(2, dated=2)
    second = second.assign(is_fraud=np.nan, score=(second.score * times).clip(0, 1))
    return pd.concat([month(1, dated=1), second])


def test_rows_that_await_their_outcomes_count_for_the_workload(cli, recorded, written):
    record, frame = recorded(capacity=400), waiting(8)
    done = cli("check", record, written(frame), "--date", "", "--format", "json")
    (capacity,) = (test for test in done.json()["signs"] if test["code"] == "capacity")
    flagged = (frame.score >= Record.read(record).policy.threshold).sum()
    assert (done.status, set(failing(done))) == (1, {"capacity", "scores_shifted"})
    assert round(capacity["value"], 6) == flagged / 2
    dated = cli("check", record, written(frame), "--format", "json")
    first, *_, last = dated.json()["periods"]
    assert (dated.status, first["holds"], last["holds"]) == (1, True, False)
    assert cli("check", record, written(waiting(1)), "--date", "day").status == 0


def test_a_month_that_awaits_its_outcomes_is_kept_and_later_replaced(recorded, written):
    record = Record.read(recorded(capacity=400))
    early, late = (
        check(record, read_as_recorded(record, written(frame), date="day")).to_keep()
        for frame in (waiting(8), month(2, dated=2))
    )

    def months(*kept):
        return [(p.totals.has_outcomes, p.holds) for p in history_of(record, kept).periods]

    assert months(early) == [(True, True), (False, False)]
    assert months(early, late) == months(late, early) == [(True, True), (True, True)]


def test_outcomes_for_the_flagged_alone_do_not_condemn_the_model(cli, recorded, written):
    record, frame = recorded(capacity=400), month(3)
    reviewed = frame.score >= Record.read(record).policy.threshold
    for known in (reviewed, frame.score < 0.3):
        done = cli("check", record, written(frame.assign(is_fraud=frame.is_fraud.where(known))))
        assert done.status == 3
        assert "cannot be judged" in done.out and "Retrain" not in done.out


def test_a_file_that_lost_many_scores_is_not_said_to_hold_up(cli, recorded, written):
    frame = month(3)
    done = cli("check", recorded(), written(frame.assign(score=frame.score[::2])))
    assert "The rule holds up" not in done.out and "'score' is missing" in done.out


def test_missing_outcomes_do_not_explain_a_smaller_share_caught(cli, recorded, written):
    done = cli("check", recorded(old=True, capacity=400), written(month(1, hidden=0.6, gone=0.5)))
    assert "It now catches" in done.out.split("Details")[0]
