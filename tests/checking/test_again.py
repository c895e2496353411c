"""`report --after`, and its Python keywords: a second decision, measured against the first."""

import json
from dataclasses import replace

import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.decision.check import check
from metrics_core.decision.later_files import read_as_recorded
from metrics_core.decision.record import Record, make_record
from metrics_core.present.exports.offline import offline_report
from metrics_core.present.exports.record_page import record_page
from metrics_core.present.exports.workbook import workbook
from metrics_core.present.text import as_text
from tests.checking.months import SAMPLE, cheapest, cost_of, month, retrained
from tests.support import DATA, FRAUD_COSTS, REAL

CUT = 0.017  # the cheapest on the sample
LATER = retrained(month(5, hidden=0.6))
UNDER_OLD_NAME = LATER.drop(columns="score").rename(columns={"retrained": "score"})


@pytest.fixture(scope="module")
def record(fraud):
    made = make_record(mc.evaluate(fraud, mc.Scenario(FRAUD_COSTS, 0.3)), project="Fraud")
    assert made.policy.threshold == CUT
    return made


@pytest.fixture
def after(cli, tmp_path):
    def run(record, frame, *flags):
        (tmp_path / "decision.json").write_text(record.to_json(), "utf-8")
        frame.to_csv(tmp_path / "later.csv", index=False)
        return cli("report", tmp_path / "later.csv", "--after", tmp_path / "decision.json", *flags)

    return run


def figures(run):
    assert run.status == 0, run.err
    data = run.json()
    return data["current"] and data["current"]["cost"], data["best"]["cost"], data["saving"]


def expected(frame, column, flagged_before):
    before, best = cost_of(frame, flagged_before), cheapest(frame, column)[1]
    return pytest.approx((before, best, before - best))


def test_the_baseline_is_the_decision_on_the_new_rows(after, record):
    run = after(record, LATER, "--format=json")
    assert figures(run) == expected(LATER, "score", LATER.score >= CUT)
    assert run.json()["baseline"] == {"source": "decision", "decision": 1}
    text = after(record, LATER).out
    assert "decision 1" in text and "0.5" not in text.split("\n\n")[1]


def test_after_a_retrain_the_baseline_reads_the_old_column(after, record):
    gaps = LATER.assign(score=LATER.score.mask(LATER.index % 7 == 0))  # production passes those
    for frame in (LATER, gaps):
        run = after(record, frame, "--score=retrained", "--format=json")
        assert figures(run) == expected(frame, "retrained", frame.score >= CUT)
    rules = [
        after(record, LATER, "--score=retrained", "--format=sql", f"--rule={rule}").out
        for rule in ("today", "recommended")
    ]
    assert rules[0].startswith(f"score >= {CUT}") and rules[1].startswith("retrained >= ")


def test_scores_that_moved_under_the_same_name_are_asked_about(after, record):
    run = after(record, UNDER_OLD_NAME)
    assert (run.status, run.out) == (2, "")
    assert "have moved" in run.err and "--same-model or --new-model" in run.err
    run = after(record, UNDER_OLD_NAME, "--same-model", "--format=json")
    assert figures(run) == expected(UNDER_OLD_NAME, "score", UNDER_OLD_NAME.score >= CUT)


@pytest.mark.parametrize(
    ("frame", "flags"),
    [
        (UNDER_OLD_NAME, ["--new-model"]),
        (UNDER_OLD_NAME.assign(score=UNDER_OLD_NAME.score * 900 - 50), ["--new-model"]),
        (LATER.drop(columns="score"), ["--score=retrained"]),
        (LATER, ["--score=retrained", "--new-model"]),
    ],
    ids=["same name", "another scale", "another name", "both columns are new"],
)
def test_without_the_old_model_there_is_no_saving(after, record, frame, flags):
    run = after(record, frame, *flags, "--format=json")
    cut, cost = cheapest(LATER, "retrained")
    assert figures(run) == (None, pytest.approx(cost), None)
    data = run.json()
    assert (data["baseline"], data["expected"]["saving"]) == (None, None)
    then, now = (data["earlier"]["per_1000"][side] for side in ("recorded", "recommended"))
    assert then["cost"] == pytest.approx(1000 * cost_of(SAMPLE, SAMPLE.score >= CUT) / len(SAMPLE))
    assert now["flagged"] == pytest.approx(1000 * (LATER.retrained >= cut).mean())
    assert "Beside decision 1, per 1,000" in after(record, frame, *flags).out


def test_the_old_model_may_have_another_name(after, record):
    renamed = LATER.rename(columns={"score": "v1"})
    run = after(
        record, renamed.drop(columns="retrained"), "--score=v1", "--same-model", "--format=json"
    )
    assert figures(run) == expected(renamed, "v1", renamed.v1 >= CUT)
    both = renamed.rename(columns={"retrained": "score"})
    run = after(record, both, "--old-score=v1", "--format=json")
    assert figures(run) == expected(both, "score", both.v1 >= CUT)


def test_both_sides_are_priced_at_the_new_costs(after, record, tmp_path):
    (tmp_path / "new.json").write_text(
        mc.Scenario([replace(FRAUD_COSTS[0], each=9), FRAUD_COSTS[1]]).to_json()
    )
    run = after(record, LATER, "--scenario", tmp_path / "new.json", "--format=json")
    before, best = cost_of(LATER, LATER.score >= CUT, 9), cheapest(LATER, "score", 9)[1]
    assert figures(run) == pytest.approx((before, best, before - best))


@pytest.mark.parametrize(("months", "flagged"), [(1, 400), (3, 1200)])
def test_a_capacity_keeps_its_meaning_on_a_longer_file(fraud, months, flagged):
    record = make_record(mc.evaluate(fraud, mc.Scenario(FRAUD_COSTS, capacity=400)))
    frame = pd.concat([month(seed) for seed in range(months)], ignore_index=True)
    rule = mc.evaluate(mc.load(frame, after=record)).recommended.policy
    assert 0.9 * flagged < rule.apply(frame).sum() <= flagged


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--same-model", "--new-model"], "not both"),
        (["--threshold=0.2"], "the baseline is decision 1"),
        (["--old-score=absent"], "absent"),
    ],
)
def test_flags_that_do_not_go_together(after, record, flags, cause):
    run = after(record, LATER, *flags)
    assert (run.status, cause in run.err) == (2, True), run.err


def test_a_new_decision_needs_outcomes_and_the_flags_need_a_record(after, record):
    assert "needs outcomes" in after(record, LATER.assign(is_fraud=None)).err
    with pytest.raises(mc.InputError, match="only with an earlier decision"):
        mc.load(LATER, new_model=True)


@pytest.mark.parametrize("column", ["score", "retrained"])
def test_the_new_record_supersedes_and_says_what_differs(record, tmp_path, column):
    LATER.to_csv(path := tmp_path / "later.csv", index=False)
    dearer = mc.Scenario([replace(FRAUD_COSTS[0], each=9), FRAUD_COSTS[1]])
    made = make_record(mc.evaluate(mc.load(path, after=record, score=column), dearer))
    second = Record.from_json(made.to_json())
    assert (second.project, second.number, second.supersedes) == ("Fraud", 2, 1)
    assert second.today.cost == pytest.approx(cost_of(LATER, LATER.score >= CUT, 9))
    assert check(second, read_as_recorded(second, path)).differences == ()
    page = record_page(second)
    assert "against decision 1" in page and "from 3.50 to 9" in page and str(CUT) in page
    assert ("A new one, in “retrained”" in page) == (column == "retrained")
    if column == "score":  # another model's baseline is carried as recorded
        edited = json.loads(second.to_json())
        edited["today"]["cost"] += 1000
        altered = Record.from_json(json.dumps(edited))
        assert check(altered, read_as_recorded(altered, path)).differences


@pytest.mark.skipif(not REAL.exists(), reason="the public flights (../shared/real) are not here")
def test_the_flights(after):
    flights = pd.read_parquet(REAL / "flights.parquet")
    april, july = (flights[flights.date.dt.month == number] for number in (4, 7))
    costs = mc.Scenario([mc.Cost("flagged", 30), mc.Cost("fn", 150)])
    first = make_record(mc.evaluate(mc.load(april, actual="late", score="score"), costs))
    assert (first.policy.threshold, first.outcomes.flagged, first.outcomes.cost) == (
        0.1343,
        2667,
        380_610,
    )
    for flags, best in (([], (3731, 555_630)), (["--score=retrained"], (7105, 492_150))):
        data = after(first, july, *flags, "--format=json").json()
        points = [(data[key]["flagged"], data[key]["cost"]) for key in ("current", "best")]
        assert (points, data["saving"]) == ([(2009, 569_670), best], 569_670 - best[1])
    swapped = july.drop(columns="score").rename(columns={"retrained": "score"})
    assert "have moved" in after(first, swapped).err
    assert figures(after(first, swapped, "--new-model", "--format=json")) == (None, 492_150, None)


@pytest.mark.parametrize(
    "scores",
    [LATER.retrained * 900 - 50, LATER.retrained * 100, 1 - LATER.score, LATER.score**0.5],
    ids=["points", "percentages", "reversed", "recalibrated"],
)
def test_any_new_scale_under_the_old_name_is_asked_about(record, scores):
    with pytest.raises(mc.Question, match="have moved"):
        mc.load(LATER.drop(columns="retrained").assign(score=scores), after=record)


def test_healthy_months_of_any_size_are_not_asked_about(record):
    for seed, rows in enumerate((500, 2000, 18_000)):
        assert mc.load(month(seed).head(rows), after=record).earlier.lineage.same_model


@pytest.mark.parametrize("column", ["score", "retrained"])
@pytest.mark.parametrize("job", ["lending", "payments", "retention"])
def test_any_kind_of_rule_can_be_the_baseline(job, column):
    """Two actions, per-case rules and low scores. The exported rule is the independent count."""
    frame = pd.read_csv(DATA / "jobs" / f"{job}.csv")
    scenario = mc.Scenario.read(DATA / "jobs" / f"{job}.json")
    first, later = frame.iloc[::2], frame.iloc[1::2].reset_index(drop=True)
    scenario = replace(scenario, rule="per_case") if job == "retention" else scenario
    rows = mc.load(first, keep=list(scenario.columns), lower_is_positive=job == "lending")
    record, name = make_record(mc.evaluate(rows, scenario)), rows.model.name
    later = later.assign(retrained=later[name] ** 2)
    report = mc.evaluate(mc.load(later, after=record, score=name if column == "score" else column))
    done = record.policy.apply(later)
    flagged = (done != "none").sum() if record.policy.actions else done.sum()
    assert report.current.totals.positive_rows + report.current.totals.negative_rows == flagged
    assert report.current.policy.apply(later).equals(done)
    assert "decision 1" in record_page(make_record(report))
    assert "ecision 1" in offline_report(report) and workbook(report)


def test_without_the_old_scores_no_measure_asks_for_a_threshold_that_would_be_refused(record):
    said = as_text(mc.evaluate(mc.load(UNDER_OLD_NAME, after=record, new_model=True)))
    assert "Needs the scores that decision 1 reads." in said and "in use today" not in said
