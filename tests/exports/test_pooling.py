"""What leaves the analyst gives away no single case: each test does the subtraction."""

import io
import json
import re
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import openpyxl
import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.evaluation.binary.pooled import on_other_terms, pooled
from metrics_core.present.exports.disclosure import disclosure
from metrics_core.present.exports.offline import offline_report
from metrics_core.present.exports.workbook import workbook
from metrics_core.present.panel import panel_data
from metrics_core.present.words.meeting import beyond_the_pool
from tests.exports.test_offline import data_of, rows_of, words_of

_RNG = np.random.default_rng(8)
_CHANCE = _RNG.beta(0.6, 9, 2000)
ROWS = pd.DataFrame(
    {
        "actual": (_RNG.random(2000) < _CHANCE).astype(int),
        "score": _CHANCE,
        "amount": _RNG.lognormal(4, 1, 2000),
        "decided": np.where(_CHANCE + _RNG.normal(0, 0.01, 2000) > 0.2, "flag", "pass"),
    }
)
COSTS = [mc.Cost("flagged", 6), mc.Cost("fn", 10, 1)]
TWO = mc.Scenario(
    [*COSTS, mc.Cost("tp", 0, 0.3), mc.Cost("fp", 0, 0.15, action="decline")],
    0.3,
    actions=["review", "decline"],
)
KINDS = {
    "threshold": (mc.Scenario(COSTS, 0.2), {}),
    "limits": (mc.Scenario(COSTS, 0.2, capacity=900, min_recall=0.5), {}),
    "two cuts": (TWO, {}),
    "per case": (mc.Scenario(COSTS, 0.2, rule="per_case"), {}),
    "two per case": (replace(TWO, rule="per_case"), {}),
    "decisions": (mc.Scenario(COSTS), {"today_column": "decided", "today_flagged": "flag"}),
}


def evaluated(kind):
    scenario, options = KINDS[kind]
    return mc.evaluate(mc.load(ROWS, amount="amount", **options), scenario)


def amounts_given_away(totals):
    """The cases whose amount is the difference of two totals."""
    totals = np.unique(totals)
    gaps = np.abs(totals[:, None] - totals).ravel()
    return int(np.isin(ROWS.amount.round(7), gaps.round(7)).sum())


def flagged_totals(data):
    """For each rule and action or stronger: positives, negatives, and their amounts."""
    rows = pd.DataFrame([row[1:] for row in json.loads(data["rows"])], columns=data["cells"])
    keys = ("p:cases", "n:cases", "p:amount", "n:amount")
    second = np.column_stack([rows.get(f"2{key}", 0 * rows[f"1{key}"]) for key in keys])
    return [rows[[f"1{key}" for key in keys]].to_numpy() + second, second]


def assert_pooled(levels, by_counts=True):
    for totals in levels:
        for side in (0, 1):
            assert amounts_given_away(totals[:, 2 + side]) == 0
            assert not by_counts or np.diff(np.unique(totals[:, side])).min(initial=5) >= 5


def test_the_subtraction_works_on_an_exact_report():
    flagged, _ = flagged_totals(data_of(offline_report(evaluated("threshold"), exact=True)))
    assert amounts_given_away(flagged[:, 2]) >= 0.95 * ROWS.actual.sum()


@pytest.mark.parametrize("kind", KINDS)
def test_the_offline_report_and_the_workbook_are_pooled_and_keep_the_answer(kind):
    report = evaluated(kind)
    data = data_of(page := offline_report(report))
    levels = flagged_totals(data)
    assert_pooled(levels, by_counts=kind != "two per case")
    assert len(levels[0]) > 5 and "totals are pooled" in words_of(page)
    for mark, point in (("best", report.recommended), ("today", report.current)):
        assert levels[0][data["marks"][mark], :2].tolist() == [point.tp, point.fp]

    book = openpyxl.load_workbook(io.BytesIO(workbook(report)), data_only=True)
    head, *rows = book["Thresholds"].iter_rows(min_row=7, values_only=True)
    table = pd.DataFrame(rows, columns=head)
    for name in ("Amount: missed", "Amount: left alone"):
        assert amounts_given_away(table[name].to_numpy(float)) == 0
    # The tenths are cuts too, and must be among the same ones.
    if kind == "threshold":
        head, *tenths = book["Bands"].iter_rows(min_row=6, max_row=12, values_only=True)
        assert {row[head.index("Flagged")] for row in tenths} - {None} <= set(table["Flagged"])


def test_the_curves_turn_only_at_pooled_rules():
    page = offline_report(evaluated("threshold"))
    caught = {row[1] for row in rows_of(page)}
    roc = re.findall(r'<path class="model" d="([^"]+)"', page)[1]
    heights = np.array(re.findall(r" ([\d.]+)", roc), float)
    assert set(np.rint((212 - heights) / 200 * ROWS.actual.sum())) == caught


@pytest.mark.parametrize("kind", KINDS)
def test_moving_the_sliders_many_times_reveals_no_more(kind):
    shared, seen = pooled(evaluated(kind)), []
    for each in np.geomspace(0.5, 80, 25):
        figure = shared.scenario.costs[0], "each"
        theirs = on_other_terms(shared, shared.scenario.with_figure(figure, each))
        seen.append(flagged_totals(panel_data(theirs)))
    assert_pooled([np.vstack(level) for level in zip(*seen, strict=True)], kind != "two per case")


@pytest.mark.parametrize("seed", range(25))
def test_any_two_rules_differ_by_none_or_five_with_ties_and_counts(seed):
    rng = np.random.default_rng(seed)
    size = rng.integers(8, 200)
    table = pd.DataFrame({"score": rng.integers(0, rng.integers(3, 150), size) / 150})
    table["actual"] = np.r_[0, 1, rng.random(size - 2) < table.score[2:]]
    table["n"] = rng.integers(1, 4, size) if seed % 2 else 1
    costs = [mc.Cost("fp", 1), mc.Cost("fn", rng.integers(1, 6))]
    rows = mc.load(table, actual="actual", score="score", count="n", positive="1")
    report = mc.evaluate(rows, mc.Scenario(costs, 0.3))
    totals = pooled(report).sweep.totals()
    ends = report.problem.flag_nothing, report.problem.flag_everything
    shown = {(p.tp, p.fp) for p in (report.recommended, report.current, *ends) if p}
    rules = set(zip(totals.tp, totals.fp, strict=True))
    close = [
        {one, other}
        for one, other in combinations(rules, 2)
        if any(0 < abs(a - b) < 5 for a, b in zip(one, other, strict=True))
    ]
    assert shown <= rules and all(pair <= shown for pair in close)
    assert bool(close) == ("The exception" in disclosure(report))


@pytest.mark.parametrize("kind", ["threshold", "limits"])
def test_the_stated_bound_covers_what_any_pool_hides(kind):
    report = evaluated(kind)
    page = offline_report(report)
    stated = float(re.search(r"at most ([\d,]+), at the", words_of(page))[1].replace(",", ""))
    ranked = ROWS.sort_values("score", ascending=False)
    cost = np.r_[0, np.cumsum(6 - ranked.actual * (10 + ranked.amount))]
    ends = sorted({int(row[1] + row[2]) for row in rows_of(page)})
    pick = max if kind == "limits" else min
    hidden = [pick(cost[a], cost[b]) - cost[a : b + 1].min() for a, b in pairwise(ends)]
    assert 0 < max(hidden) <= stated < 10 * max(hidden)


def test_a_regression_shows_single_cases_only_when_asked():
    table = pd.DataFrame({"actual": ROWS.amount[:50], "predicted": ROWS.amount[:50] * 0.9 + 3})
    report = mc.evaluate(mc.load(table))
    assert "as means of 5" in offline_report(report)
    assert "as means of 5" not in offline_report(report, exact=True)
    assert report.pooled_cloud.cases.tolist() == [5] * 10


def test_a_readers_saving_is_that_of_the_rule_that_they_are_shown():
    spending = [mc.Cost("flagged", 6, spend=True), COSTS[1]]
    scenario = mc.Scenario(spending, budget=900, rule="per_case", today="nothing")
    shared = pooled(mc.evaluate(mc.load(ROWS, amount="amount"), scenario))
    for each in (7, 9, 12, 17):
        theirs = on_other_terms(shared, scenario.with_figure((scenario.costs[0], "each"), each))
        flagged = np.asarray(theirs.recommended.policy.apply(ROWS), bool)
        saving = ((10 + ROWS.amount) * ROWS.actual - each)[flagged].sum()
        assert 900 / 2 < each * flagged.sum() <= 900  # the pool has rules for a dearer check
        optimism = max(0, theirs.exact.choice.per_case.optimism)
        assert theirs.expected.saving == pytest.approx(saving - optimism, rel=0.02)
        is_far = theirs.recommended.cost > 1.05 * theirs.exact.recommended.cost
        assert ("the analyst will find one" in beyond_the_pool(theirs)) == is_far


def test_a_per_case_compromise_is_in_money_and_one_proposal_gets_its_own_rule():
    rows, scenario = mc.load(ROWS, amount="amount"), mc.Scenario(COSTS, rule="per_case")
    cheap, dear = (mc.Scenario([mc.Cost("flagged", each), COSTS[1]]) for each in (2, 20))
    (stake,) = mc.evaluate(rows, scenario, [cheap, dear]).agreement.compromise.policy.stakes
    assert dict(stake.benefit)["amount"] == pytest.approx(1)  # as both of them say
    assert 2 < dict(stake.harm)["cases"] < 20
    assert mc.evaluate(rows, scenario, [dear]).agreement.proposals[0].given_up == 0
