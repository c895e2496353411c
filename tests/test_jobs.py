"""Four professionals' jobs. The expected figures come from a separate brute-force search."""

import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import metrics_core as mc
from metrics_core.evaluation.binary.pooled import on_other_terms, pooled
from metrics_core.present.exports.offline import offline_report
from metrics_core.present.words import answers, comparison, rules, verdict
from metrics_core.present.words.meeting import by_own_costs
from metrics_core.scenario.starting import started
from metrics_core.scenario.starts import STARTS
from tests.support import DATA, FRAUD, FRAUD_COSTS, REAL, report

JOBS = DATA / "jobs"
READ = {
    "payments": {"actual": "is_fraud", "score": "score"},
    "retention": {"actual": "churned", "score": "churn_prob"},
    "lending": {
        "actual": "bad",
        "score": "scorecard",
        "lower_is_positive": True,
        "today_column": "current_decision",
        "today_flagged": "decline",
    },
}


def job(name, read=(), **changes):
    scenario = replace(mc.Scenario.read(JOBS / f"{name}.json"), **changes)
    rows = mc.load(JOBS / f"{name}.csv", keep=list(scenario.columns), **READ[name] | dict(read))
    return mc.evaluate(rows, scenario)


def acted(point):
    return [(part.cases, part.positives) for part in point.actions]


def test_payments(cli):
    flags = ["--actual=is_fraud", "--score=score", f"--scenario={JOBS / 'payments.json'}"]
    data = cli("report", JOBS / "payments.csv", *flags, "--format=json").json()
    assert (data["best"]["rule"], data["best"]["cost"]) == ("bands", approx(40_565.43, abs=0.01))
    assert data["best"]["actions"] == [
        {"name": "review", "threshold": 0.0925, "cases": 500, "positives": 57},
        {"name": "decline", "threshold": 0.1507, "cases": 707, "positives": 217},
    ]
    assert (data["current"]["tp"], data["current"]["cost"]) == (74, approx(59_079.65, abs=0.01))
    assert [part["cases"] for part in data["per_case"]["actions"]] == [500, approx(808, rel=0.01)]
    assert data["per_case"]["cost"] == approx(35_000, rel=0.01)
    assert data["per_case_gain"]["interval"][0] > 0
    free = job("payments", capacity=None)
    assert (acted(free.best), free.best.cost) == (
        [(1816, 251), (131, 86)],
        approx(32_458.71, abs=0.01),
    )
    assert free.problem.flag_nothing.cost == approx(70_323.84)


@pytest.mark.parametrize(
    ("action", "capacity", "figures"),
    [("review", 500, (498, 180, 47_676.40)), ("decline", None, (648, 208, 46_699.98))],
)
def test_payments_with_one_action(action, capacity, figures):
    lines = mc.Scenario.read(JOBS / "payments.json").costs
    own = [line for line in lines if line.action in ("", action)]
    best = job("payments", costs=own, actions=[action], capacity=capacity).best
    assert (best.flagged, best.tp, best.cost) == approx(figures, abs=0.01)


def test_retention():
    result, free = job("retention"), job("retention", budget=None)
    for best, figures in (
        (result.best, (1972, 899, 15_950, -52_383.70)),
        (free.best, (9572, 2192, 81_764, -97_546.30)),
    ):
        assert (best.flagged, best.tp, best.spend, best.cost) == approx(figures)
    headline = "Call 1,972 customers and make a profit of about 52,000 "
    headline += "(47,000 to 59,000) per 20,000 new customers."
    assert verdict.recommendation(result)[0] == headline
    assert result.problem.return_on_spend(result.best) == approx(52_383.70 / 15_950)
    weighed = result.choice.per_case.on_raw_scores
    assert (weighed.flagged, weighed.cost) == approx((1920, -81_800), rel=0.01)
    assert weighed.spend <= 16_000
    assert (
        free.choice.per_case.on_raw_scores.flagged,
        free.choice.per_case.on_raw_scores.cost,
    ) == approx((6970, -113_200), rel=0.01)


def test_retention_with_class_weighted_probabilities():
    read = {"score": "weighted_prob"}
    assert job("retention", read, budget=None).choice.per_case.on_raw_scores.cost == approx(
        -73_975, abs=1
    )
    curved = job("retention", read, budget=None, rule="per_case")
    assert curved.recommended.cost == approx(-113_200, rel=0.01)
    assert curved.expected.cost == approx(-113_200, rel=0.02)
    said, table, *_ = curved.recommended.policy.explanation(curved.words).parts
    assert "customer_value" in said
    rows = curved.predictions
    for size, cut in table.rows:
        near = np.abs(rows.kept["customer_value"] / float(size.replace(",", "")) - 1) < 0.01
        clear = near & (np.abs(rows.model.values - float(cut.removeprefix("from "))) > 0.02)
        flagged = curved.recommended.policy.choices(rows)[clear] > 0
        assert (flagged == (rows.model.values[clear] > float(cut.removeprefix("from ")))).all()


def test_lending():
    result = job("lending")
    now, best = result.current, result.best
    assert (now.flagged, now.tp, now.cost) == (6090, 1022, approx(-4_646_915.25))
    assert (best.threshold, best.flagged, best.tp, best.cost) == (
        617,
        5601,
        1148,
        approx(-5_526_818.25),
    )
    assert result.to_dict()["swap"] == {
        "newly_flagged": {"cases": 1625, "positives": 256},
        "newly_passed": {"cases": 2114, "positives": 130},
    }
    assert result.expected.saving == approx(now.cost - result.expected.cost)
    free = job("lending", max_share=None, min_npv=None).best
    assert (free.threshold, free.flagged, free.tp, free.cost) == (
        610,
        4371,
        1016,
        approx(-5_594_111.25),
    )


@pytest.mark.skipif(not REAL.exists(), reason="the public prediction files are not here")
@pytest.mark.parametrize(
    ("sure", "missed", "bands"),
    [(False, 5, [(385, 46), (86, 54)]), (True, 1, [(489, 65), (61, 39)])],
)
def test_screening(sure, missed, bands):
    rows = mc.load(REAL / "dcurves_binary.csv", actual="cancer", score="cancerpredmarker")
    answers = {"found": 0.95, "spared": 0.95, "treat": True}
    scenario = started(STARTS["screening"], answers, mc.Scenario(sure=sure))
    chosen = mc.evaluate(rows, scenario).recommended
    assert (chosen.fn, acted(chosen)) == (missed, bands)


@pytest.mark.parametrize(
    ("name", "given", "limits"),
    [
        (
            "retention",
            {"call": 1, "offer": 20, "stays": 0.3, "takes": 0.4, "value": "customer_value"},
            {"budget": 16_000},
        ),
        (
            "lending",
            {
                "lent": "loan_amount",
                "margin": 0.06,
                "owed": "exposure",
                "lost": 0.75,
                "approve": 0.7,
            },
            {"min_npv": 0.96, "sure": False},
        ),
    ],
)
def test_a_start_gives_the_jobs_own_scenario(name, given, limits):
    ours = replace(started(STARTS[name], given, mc.Scenario()), job="", **limits)
    assert ours == replace(mc.Scenario.read(JOBS / f"{name}.json"), name="")


def test_the_plain_start_stays_plain_until_acting_can_fail():
    given = {"flag": 3.5, "miss": 25, "amount": "amount", "works": 1}
    plain = started(STARTS[""], given, mc.Scenario(), "amount")
    assert (plain.assumptions, len(plain.costs)) == ((), 2)
    partly = started(STARTS[""], given | {"works": 0.3}, mc.Scenario(), "amount")
    result = report([1, 1, 0], [0.9, 0.8, 0.1], partly, amount=[75, 175, 10])
    assert result.best.cost == approx(2 * 3.5 + 0.7 * 300)


def test_a_saving_against_an_assumed_threshold_says_so(fraud):
    for threshold, says in ((None, True), (0.5, False)):
        headline, _ = verdict.recommendation(
            mc.evaluate(fraud, mc.Scenario(FRAUD_COSTS, threshold))
        )
        assert ("against the default threshold of 0.5" in headline) == says


@pytest.mark.parametrize("by_column", [True, False])
def test_outcomes_that_todays_rule_prevented(by_column):
    table = pd.read_csv(JOBS / "lending.csv", nrows=2000)
    declined = table.current_decision == "decline" if by_column else table.scorecard <= 610
    read = (
        READ["lending"]
        if by_column
        else {"actual": "bad", "score": "scorecard", "lower_is_positive": True}
    )
    for missing, warns in ((declined, True), (table.index % 5 == 0, False)):
        rows = mc.load(table.assign(bad=table.bad.mask(missing)), **read, blank_outcome="leave-out")
        codes = {f.code for f in mc.evaluate(rows, mc.Scenario(threshold=610)).findings}
        assert ("outcomes_missing_where_flagged" in codes) == warns


def test_a_daily_capacity_is_judged_by_the_real_days():
    rng = np.random.default_rng(0)
    days = np.repeat(np.arange(30), np.where(np.arange(30) % 7 < 2, 500, 100))
    p = rng.random(len(days)) ** 4
    dates = pd.Timestamp("2026-03-01") + pd.to_timedelta(days, "D")
    table = pd.DataFrame({"actual": rng.random(len(p)) < p, "score": p, "day": dates})
    costs = [mc.Cost("fp", 1), mc.Cost("fn", 9)]
    scenario = mc.Scenario(costs, capacity=50, volume=len(days) / 30, period="day")
    result = mc.evaluate(mc.load(table, date="day"), scenario)
    work = np.bincount(days, p >= result.best.threshold)
    load = result.uncertainty.workload_at(result.best)
    assert load.interval[0] <= work.min() < work.max() <= load.interval[1]
    assert f"in {(work > 50).sum()} of the file's 30 days" in answers.workload(result)


@pytest.mark.parametrize(
    ("scenario", "cause"),
    [
        ({"costs": [{"on": "fn", "per_amount": 1, "column": "worth"}]}, "worth"),
        (
            {"costs": [{"on": "fn", "per_amount": 1, "column": "gaps"}]},
            "“gaps”, which is empty or infinite in 1 row, first in row 3",
        ),
        ({"costs": [{"on": "fn", "per_amount": 1, "column": "kind"}]}, "“kind”, which holds text"),
        (
            {"costs": [{"on": "fn", "per_amount": 1, "column": "huge"}]},
            "“huge” holds numbers beyond",
        ),
        ({"costs": [{"on": "fn", "each": 1, "times": ["Rate"]}]}, "“Rate”, which is not among"),
        (
            {
                "costs": [{"on": "fn", "each": 1, "unless": ["Rate"]}],
                "assumptions": [{"name": "Rate", "value": 30}],
            },
            "“Rate” is a rate.* from 0 to 1",
        ),
        ({"costs": [{"on": "fp", "each": 1, "action": "block"}]}, "“block”, which is not among"),
        ({"costs": [{"on": "tp", "each": -1, "spend": True}]}, "Spending cannot be negative"),
        ({"costs": [{"on": "fn", "each": 1}], "budget": 5}, "no cost line counts towards it"),
        ({"actions": ["a", "b", "c"]}, "3 actions"),
        ({"volume": 1e-300}, "'volume': 1e-300 is too small"),
    ],
)
def test_bad_costs_are_refused_by_name(cli, tmp_path, scenario, cause):
    table, file = tmp_path / "cases.csv", tmp_path / "s.json"
    table.write_text("actual,score,gaps,kind,huge\n1,.9,1,a,1e308\n0,.2,,b,1e308\n1,.4,3,a,1\n")
    file.write_text(json.dumps(scenario))
    result = cli("report", table, "--actual=actual", "--score=score", "--scenario", file)
    assert result.status == 2
    assert re.search(cause, result.err)


@pytest.mark.parametrize("flag", ["--amount=huge", "--weight=tiny"])
def test_extreme_numbers_get_a_message(cli, tmp_path, flag):
    table = tmp_path / "cases.csv"
    table.write_text(
        "actual,score,huge,tiny\n1,.9,1e308,1e-320\n0,.2,1,1e-320\n1,.4,1e308,1e-320\n"
    )
    result = cli(
        "report", table, "--actual=actual", "--score=score", flag, "--cost=fp=1", "--cost=fn=3"
    )
    assert (result.status, "Rescale" in result.err or "rescale" in result.err) == (2, True)


def test_today_is_said_in_one_way(cli):
    assert (
        cli("report", FRAUD, "--today-nothing", "--format=json").json()["current"]["flagged"] == 0
    )
    assert cli("report", FRAUD, "--today-nothing", "--threshold=0.2").status == 2


def test_a_per_case_rule_has_its_own_leeway_offline_too():
    result = job("retention", rule="per_case")
    table = pd.read_csv(JOBS / "retention.csv")
    called, left = result.recommended.policy.choices(result.predictions) > 0, table.churned == 1
    spent = called.sum() + 20 * (0.3 * (called & left).sum() + 0.4 * (called & ~left).sum())
    missed = 0.3 * table.customer_value[left & ~called].sum()
    margin = answers.range_limits(result)[0]
    assert f"together: {0.05 * (spent + missed):,.0f} at" in margin
    assert margin in offline_report(result)


def test_models_are_compared_in_profit_where_there_are_gains():
    grid = comparison.table(job("retention", {"score": ["churn_prob", "weighted_prob"]}))
    assert ("Cost" not in grid.head, grid.rows[0][grid.head.index("Profit")]) == (True, "52,383.70")


def test_a_matrix_of_choices_holds_whole_cases():
    result = job("payments", volume=500, period="day", capacity=8, prevalence=0.005)
    frauds, good, _ = rules.by_choice(result.best, result.words).rows
    assert all(re.fullmatch(r"<1|\d+", cell) for cell in (*frauds[1:], *good[1:]))


@pytest.mark.parametrize(
    ("name", "rule", "drawn"),
    [("retention", "threshold", True), ("retention", "per_case", False), ("payments", "", False)],
)
def test_cost_curves_are_drawn_only_for_a_compromise_on_one_cut(name, rule, drawn):
    own = job(name, **{"rule": rule} if rule else {})
    proposals = [replace(own.scenario, name="Finance")]
    assert ("Agreement" in mc.evaluate(own.predictions, own.scenario, proposals).figures()) == drawn


def test_a_loss_under_a_per_case_rule_is_the_same_in_the_meeting_and_at_ones_own_figures():
    own = job("retention", rule="per_case", budget=None)
    rows, scenario = own.predictions, own.scenario
    call, *rest = scenario.costs
    dearer = replace(scenario, name="Sales", costs=[replace(call, each=5 * call.each), *rest])
    meeting = mc.evaluate(rows, scenario, [replace(scenario, name="Finance"), dearer]).agreement
    theirs = mc.evaluate(rows, dearer)
    # The figures are such that only one of the two reports puts the scores through a curve.
    assert bool(theirs.recommended.policy.curve) != bool(own.recommended.policy.curve)
    loss = theirs.follow(meeting.compromise.policy).cost - theirs.recommended.cost
    assert meeting.proposals[1].given_up == approx(loss)
    assert meeting.proposals[1].best.flagged == theirs.recommended.flagged

    # Among the stakeholders' few rules, a loss can be more or less than that, and is no bound.
    said = by_own_costs(on_other_terms(pooled(own), dearer), own.recommended.policy, [call.id])
    assert "of the few rules on this page" in said and "at least" not in said
