"""The saving that is promised: its headline, its backtest, and where outcomes are missing."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import metrics_core as mc
from metrics_core.decision.check import check
from metrics_core.decision.record import make_record
from metrics_core.present.exports.offline import offline_report
from metrics_core.present.text import as_text
from metrics_core.present.words import backtest, comparison, dependence, rules, verdict
from tests.support import DATA, FRAUD_COSTS, REAL, brute_force

COSTS = [mc.Cost("flagged", 1), mc.Cost("fn", 10)]


def calibrated(seed, size=6000, centre=-2.0):
    rng = np.random.default_rng(seed)
    score = (1 / (1 + np.exp(-rng.normal(centre, 1.5, size)))).round(3)
    return pd.DataFrame({"actual": (rng.random(size) < score) * 1, "score": score})


def by_month(frame, months=6):
    days = np.arange(len(frame)) * 28 * months // len(frame)
    return frame.assign(date=[f"2030-{day // 28 + 1:02}-{day % 28 + 1:02}" for day in days])


def evaluated(frame, costs=COSTS, threshold=0.5, **terms):
    return mc.evaluate(mc.load(frame), mc.Scenario(costs, threshold, **terms))


def codes(report):
    return [found.code for found in report.findings]


def test_each_period_is_priced_at_the_best_cut_of_the_earlier_ones():
    frame = by_month(calibrated(0, 1500))
    found, month = evaluated(frame).to_dict()["backtest"], frame.date.str[:7]
    assert [entry["period"] for entry in found] == [f"2030-0{n}" for n in range(2, 7)]
    for entry in found:
        train, test = frame[month < entry["period"]], frame[month == entry["period"]]
        y, scores = train.actual.to_numpy(bool), train.score.to_numpy()
        flagged, _, _ = min(brute_force(y, scores, 0 * scores, COSTS), key=lambda row: row[2])
        cuts = 0.5, np.sort(scores)[-flagged]
        on_train, on_test = (
            np.subtract(*(np.where(own.score >= cut, 1, 10 * own.actual).sum() for cut in cuts))
            for own in (train, test)
        )
        assert (entry["cases"], entry["realised"]) == (len(test), on_test)
        assert 0.7 < entry["promised"] / (on_train * len(test) / len(train)) < 1


def test_the_backtest_is_for_each_periods_own_cases_and_needs_dates():
    frame = by_month(calibrated(0))
    as_it_is, per_week = (evaluated(frame, **terms) for terms in ({}, {"volume": 77}))
    for ours, theirs in zip(*(r.to_dict()["backtest"] for r in (as_it_is, per_week)), strict=True):
        assert ours == pytest.approx(theirs)
    undated = evaluated(frame.drop(columns="date"))
    assert undated.to_dict()["backtest"] is undated.to_dict()["dependence"] is None
    assert as_text(undated).count("to be independent") == 1
    assert "Had we chosen this way before" in as_it_is.figures()
    assert "Had we chosen this way before" in offline_report(as_it_is)
    savings = [cell for row in backtest.parts(as_it_is)[1].rows for cell in row[2:]]
    assert savings and all(len(re.sub(r"\D", "", cell).strip("0")) <= 2 for cell in savings)


def test_a_shortfall_leads_the_findings_and_reaches_the_record():
    frame = by_month(calibrated(1, 12_000))
    assert "backtest_fell_short" not in codes(evaluated(frame))
    frame.loc[(frame.date >= "2030-06") & (frame.score < 0.5), "actual"] = 0
    report = evaluated(frame)
    assert codes(report)[0] == "backtest_fell_short"
    assert "for 2030-06" in make_record(report).warnings[0] and "lost about" in as_text(report)


@pytest.mark.skipif(not REAL.exists(), reason=f"{REAL} is absent")
@pytest.mark.parametrize("name, column", [("flights", "date"), ("households", "household_id")])
def test_real_cases_count_as_fewer(name, column):
    report = mc.evaluate(mc.load(REAL / f"{name}.parquet"), mc.Scenario(COSTS))
    found = report.to_dict()["dependence"]
    assert found["column"] == column and found["design_effect"] > 5
    assert "count as about" in dependence.caveat(report)


def test_too_few_dates_are_said_to_be_so():
    frame = calibrated(0).assign(date=["2030-01-01", "2030-01-02", "2030-01-03"] * 2000)
    assert "only 3 dates, too few to measure" in " ".join(as_text(evaluated(frame)).split())


def test_the_headline_is_the_saving_on_new_cases():
    report = evaluated(calibrated(2, 500))
    (low, high), headline = report.expected.saving_interval, verdict.recommendation(report)[0]
    saving, low, high = (round(value, -1) for value in (report.expected.saving, low, high))
    assert saving < round(report.to_dict()["saving"], -1)
    assert f"save about {saving:.0f} ({low:.0f} to {high:.0f}) per 500 new cases." in headline
    assert "on this file" in verdict.recommendation(report, estimated=False)[0]


@pytest.mark.parametrize("today", [0.07, 0.14])
def test_a_range_that_includes_no_gain_says_so(today):
    report = evaluated(calibrated(2), threshold=today)
    assert report.expected.saving_interval[0] < 0
    assert verdict.recommendation(report)[0].endswith("Today's rule may be as good.")


def test_a_clearly_better_rule_is_right_under_the_answer(fraud):
    scenario = mc.Scenario.read(DATA / "jobs" / "retention.json")
    rows = mc.load(DATA / "jobs" / "retention.csv", keep=list(scenario.columns))
    report = mc.evaluate(rows, mc.Scenario.from_dict(scenario.to_dict() | {"rule": "threshold"}))
    assert "A cut-off for each" in as_text(report).split("The rule:")[0]
    assert rules.given_up(report, report.best).endswith("This rule gives that up.")
    assert not rules.better_rule(mc.evaluate(fraud, mc.Scenario(FRAUD_COSTS)))


def reviewed(frame, low=0.0, high=1.1):
    return frame.assign(actual=frame.actual.where(frame.score.between(low, high)))


@pytest.mark.parametrize("seed", range(3))
def test_no_rule_rests_on_scores_without_outcomes(cli, tmp_path, seed):
    """The best cut is 0.1, and only the cases from 0.7 up were reviewed."""
    frame = reviewed(calibrated(seed, centre=-1), 0.7)
    report = evaluated(frame, threshold=0.7)
    data, found = report.to_dict(), report.findings[0]
    assert (found.code, data["recommended"]) == ("outcomes_missing_by_score", None)
    assert "a wider rule may be better" in found.message
    # To measure a rate of 0.1 to within 0.025: 1.96² * 0.1 * 0.9 / 0.025² = 553.
    assert "a random sample of about 550" in found.message
    unknown = data["current"]["recall"], data["current"]["fn"], *data["ranking"].values()
    assert set(unknown) == {None} and data["current"]["precision"] > 0.7
    assert "cannot be judged" in as_text(report) and "cannot be judged" in offline_report(report)
    frame.to_csv(path := tmp_path / "reviewed.csv", index=False)
    assert cli("report", path, "--cost=flagged=1", "--cost=fn=10", "--format=python").status == 2


def test_a_best_cut_well_inside_the_known_scores_stands():
    frame, costs = calibrated(0, 20_000, -1), [mc.Cost("flagged", 6), mc.Cost("fn", 10)]
    report = evaluated(reviewed(frame, 0.3), costs, 0.3)
    assert report.recommended.threshold == evaluated(frame, costs).recommended.threshold
    assert codes(report)[0] == "outcomes_missing_by_score" and "wider" not in as_text(report)
    assert evaluated(reviewed(frame, 0.3), costs, 0.3, min_recall=0.5).recommended is None


def test_declined_cases_without_outcomes_hide_a_narrower_rule():
    frame, costs = calibrated(0, 20_000), [mc.Cost("flagged", 6), mc.Cost("fn", 10)]
    report = evaluated(reviewed(frame, high=0.3), costs, 0.3)
    assert report.recommended is None and "narrower rule" in report.findings[0].message
    assert evaluated(reviewed(frame, high=0.3), threshold=0.3).recommended.threshold < 0.15


def test_outcomes_that_are_missing_at_random_change_nothing():
    frame = calibrated(0)
    report = evaluated(frame.assign(actual=frame.actual[::3]))
    assert "outcomes_missing_by_score" not in codes(report) and report.current.recall


def with_rival(frame):
    noise = np.random.default_rng(1).normal(0, 0.2, len(frame))
    return frame.assign(rival=(frame.score + noise).clip(0, 1).round(3))


@pytest.mark.parametrize(
    ("low", "high", "flagging", "known"), [(0.3, 1.1, 6, "precision"), (0, 0.5, 1, "npv")]
)
def test_no_part_of_the_json_takes_the_known_misses_for_all(low, high, flagging, known):
    frame = with_rival(by_month(reviewed(calibrated(0, 12_000, -1), low, high), 3))
    frame["region"] = np.resize(["north", "south"], len(frame))
    rows = mc.load(frame, score=["score", "rival"], segment=["region"])
    scenario = mc.Scenario([mc.Cost("flagged", flagging), mc.Cost("fn", 10)], 0.4)
    report = mc.evaluate(rows, scenario, [scenario])
    data, checked = report.to_dict(), check(make_record(report), rows).to_dict()

    groups, (main, rival) = [*data["segments"], *data["periods"]], data["models"]
    points = [
        *(group["current"] for group in groups),
        *(group["recommended"] for group in data["segments"]),
        main["best"],
        rival["best"],
        data["agreement"]["compromise"],
        data["agreement"]["proposals"][0]["best"],
        checked["agreed"],
        checked["best"],
    ]
    assert {point[key] for point in points for key in ("fn", "recall", "f1")} == {None}
    for group in groups:
        assert group["recall"] is group["false_alarm_rate"] is group["intervals"]["recall"] is None
        assert (group["precision"] is not None) == (known == "precision")
    assert rival["roc_auc"] is rival["best"][known] is None
    assert "ROC AUC" not in " ".join(comparison.verdict(report))

    north = frame[frame.region == "north"].dropna()
    positives = north.actual.groupby(north.score >= 0.4).mean()
    wanted = positives[True] if known == "precision" else 1 - positives[False]
    assert data["segments"][0]["current"][known] == pytest.approx(wanted)
    assert not any(title.startswith(("Recall by", "Precision and")) for title in report.figures())


def test_a_reversed_score_is_measured_on_the_cases_with_outcomes():
    frame = with_rival(reviewed(calibrated(0, centre=-1), 0.3))
    frame["score"] = 1 - frame.score
    area = roc_auc_score(frame.dropna().actual, frame.dropna().score)
    report = mc.evaluate(mc.load(frame, score=["score", "rival"]), mc.Scenario(COSTS))
    said = {found.code: found.message for found in report.findings}
    assert f"ROC AUC is {area:.3f}," in said["score_reversed"]
    assert f"ROC AUC of {area:.3f} as it stands" in said["rival_reversed"]


def test_wrong_answers_are_unknown_where_confident_ones_were_never_checked():
    frame = reviewed(calibrated(0, 20_000, -1), 0.3)
    answers = pd.DataFrame({"correct": 1 - frame.actual, "confidence": (1 - frame.score).round(3)})
    rows = mc.load(answers, task="automate", correct="correct", confidence="confidence")
    report = mc.evaluate(rows, mc.Scenario([mc.Cost("flagged", 6), mc.Cost("fn", 10)]))
    found = report.to_dict()["automation"]
    assert found["wrong"] is found["accuracy"] is None
    assert found["referred"] == (answers.confidence <= found["threshold"]).sum()
