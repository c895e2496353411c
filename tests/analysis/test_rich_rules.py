"""Columns, assumptions, a second action and every limit, against a brute force."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression

import metrics_core as mc
from metrics_core.analysis.choose import pairs, search
from metrics_core.analysis.uncertainty.cross_validation import SEED
from tests.rich import every_rule, rich_problem, row_costs
from tests.support import FRAUD_COSTS, flat, predictions, report

TWO = mc.Scenario(
    [
        mc.Cost("flagged", 3),
        mc.Cost("fn", 5, 1),
        mc.Cost("tp", per_amount=0.2),
        mc.Cost("fp", per_amount=0.3, action="decline"),
    ],
    actions=["review", "decline"],
)


def payments(seed, size):
    rng = np.random.default_rng(seed)
    p = 1 / (1 + np.exp(-rng.normal(-3, 1.8, size)))
    return rng.random(size) < p, p, np.round(rng.lognormal(3, 1, size), 2)


@pytest.mark.parametrize("two", [False, True], ids=["one cut", "two cuts"])
@pytest.mark.parametrize("seed", range(90))
def test_the_best_cuts_are_the_brute_forces(seed, two, monkeypatch):
    # Small files would otherwise be priced whole, and the bounds never used.
    monkeypatch.setattr(search, "FEW_STEPS", 0)
    monkeypatch.setattr(pairs, "FIRST_PARTS", 2)
    monkeypatch.setattr(pairs, "EXACTLY", 20 * (seed % 2))
    rows, scenario = rich_problem(np.random.default_rng(seed), two=two)
    result = mc.evaluate(rows, scenario)
    cheapest = min(every_rule(rows, scenario), key=lambda rule: rule[0], default=None)
    assert (result.best is None) == (cheapest is None) == (result.choice.conflict is not None)
    if cheapest:
        assert result.best.cost == approx(float(cheapest[0]), abs=1e-9)
        assert result.best.policy.choices(rows).tolist() == cheapest[1].tolist()
        return
    for key, value in result.choice.conflict.nearest.items():
        others = dict.fromkeys(set(scenario.limits) - set(result.choice.conflict.limits))
        eased = value * (1 - 1e-9 if key.startswith("min") else 1 + 1e-9)
        assert next(
            every_rule(
                rows,
                replace(
                    scenario, **others, **{key: min(eased, 1) if key == "max_share" else eased}
                ),
            ),
            None,
        )


@pytest.mark.parametrize("limits", [{}, {"capacity": 90}, {"budget": 200, "min_precision": 0.6}])
def test_two_cuts_among_thousands_of_scores(limits):
    y, p, amount = payments(1, 2500)
    y, amount = (column[np.argsort(-p)] for column in (y, amount))
    passed, reviewed = np.where(y, 5 + amount, 0), 3 + np.where(y, 0.2 * amount, 0)
    first, second, hits = (
        np.r_[0, np.cumsum(v)] for v in (reviewed - passed, ~y * 0.3 * amount - reviewed, y)
    )
    i, j = np.indices((2501, 2501))
    fits = (j <= i) & (i - j <= min(limits.get("capacity", 1e9), limits.get("budget", 1e9) / 3))
    if "min_precision" in limits:
        fits &= (hits[j] >= 0.6 * j) & (j > 0)
    costs = np.where(fits, passed.sum() + first[i] + second[j], np.inf)
    best = report(y, np.sort(p)[::-1], replace(TWO, sure=False, **limits), amount=amount).best
    assert (best.flagged, best.actions[1].cases) == np.unravel_index(costs.argmin(), costs.shape)
    assert best.cost == approx(costs.min())


def test_two_cuts_are_chosen_again_in_each_fold():
    y, p, amount = payments(2, 600)
    order = np.lexsort((amount, -p, ~y))
    y, p, amount = y[order], p[order], amount[order]
    splitter, total = np.random.default_rng(SEED), 0.0
    for _ in range(5):
        fold = np.concatenate(
            [splitter.permutation(np.arange(n) % 10) for n in (y.sum(), (~y).sum())]
        )
        for held in (fold == n for n in range(10)):
            training = replace(TWO, capacity=40 * (~held).mean())
            best = report(y[~held], p[~held], training, amount=amount[~held]).best
            ranked = np.r_[np.inf, np.sort(p[~held])[::-1]]
            choices = sum(p[held] >= ranked[n] for n in (best.flagged, best.actions[1].cases))
            new = predictions(y[held], p[held], amount=amount[held])
            total += float(row_costs(new, TWO, TWO.costs)[choices, np.arange(new.rows)].sum()) / 5
    assert report(y, p, replace(TWO, capacity=40), amount=amount).expected.cost == approx(total)


def test_each_case_gets_its_cheapest_choice_and_the_charge_is_the_least_that_fits():
    y, p, amount = payments(3, 3000)
    expected = np.array([p * (5 + amount), 3 + p * 0.2 * amount, (1 - p) * 0.3 * amount])
    free = report(y, p, TWO, amount=amount)
    assert (
        free.choice.per_case.on_raw_scores.policy.choices(free.predictions)
        == expected.argmin(axis=0)
    ).all()
    policy = report(
        y, p, replace(TWO, capacity=50), amount=amount
    ).choice.per_case.on_raw_scores.policy
    margins = np.sort(expected[[0, 2]].min(axis=0) - expected[1])[::-1]
    assert margins[50] < policy.capacity_charge <= margins[49]
    charged = expected + np.array([[0], [policy.capacity_charge - 1e-9], [0]])
    assert (policy.choices(free.predictions) == charged.argmin(axis=0)).all()


def test_a_capacity_and_a_budget_both_hold_per_case():
    y, p, amount = payments(4, 3000)
    costs = [*TWO.costs, mc.Cost("flagged", 2, action="decline")]
    point = report(
        y, p, replace(TWO, costs=costs, capacity=40, budget=300), amount=amount
    ).choice.per_case.on_raw_scores
    reviewed, declined = (acted.cases for acted in point.actions)
    assert reviewed <= 40
    assert 295 <= point.spend == 3 * reviewed + 2 * declined <= 300


@pytest.mark.parametrize("scorecard", [False, True])
def test_the_curve_is_scikit_learns(scorecard):
    y, p, amount = payments(5, 1200)
    odds = np.log(p / (1 - p))
    scores = 600 - 30 * odds if scorecard else 1 / (1 + np.exp(-(odds + 3)))
    scenario = mc.Scenario(FRAUD_COSTS, rule="per_case")
    result = report(y, scores, scenario, amount=amount, lower_is_positive=scorecard)
    theirs = LogisticRegression(C=1e9, tol=1e-9).fit(odds[:, None], y).predict_proba(odds[:, None])
    assert result.recommended.policy.chance(scores) == approx(theirs[:, 1], abs=1e-4)


@pytest.mark.parametrize(
    ("loss", "leaks"),
    [
        (lambda y, a, rng: y * a, True),
        (lambda y, a, rng: y * a * (rng.random(len(y)) < 0.3), True),
        (lambda y, a, rng: y * a + rng.random(len(y)) / 10, True),
        (lambda y, a, rng: np.where(y, 0, a), True),
        (lambda y, a, rng: a * (y | (rng.random(len(y)) < 0.06)), True),
        (lambda y, a, rng: a * (1 + 2 * y), False),
        (lambda y, a, rng: a * (rng.random(len(y)) < 0.2), False),
        (lambda y, a, rng: np.full(len(y), 7.0), False),
    ],
)
def test_a_column_that_gives_the_outcome_away_enters_no_rule(loss, leaks):
    y, p, amount = payments(6, 2000)
    scenario = mc.Scenario(FRAUD_COSTS, rule="per_case")
    result = report(y, p, scenario, amount=loss(y, amount, np.random.default_rng(0)))
    assert ("column_leaks_outcome" in {found.code for found in result.findings}) == leaks
    assert (result.choice.per_case.offer is None, result.recommended == result.best) == (
        leaks,
        leaks,
    )


@pytest.mark.parametrize("seed", range(12))
def test_each_figures_range_ends_where_the_rule_is_5_percent_off(seed):
    rows, scenario = rich_problem(np.random.default_rng(seed), two=seed % 2 == 0)
    rows = replace(rows, amount=np.abs(rows.amount))
    scenario = replace(scenario, **dict.fromkeys(scenario.limits))
    if mc.evaluate(rows).model.is_reversed:
        rows = replace(rows, lower_is_positive=not rows.lower_is_positive)
    result = mc.evaluate(rows, scenario)
    assert {span.line.name for span in result.sensitivity.cost_ranges} >= {
        n for c in scenario.costs for n in c.assumptions
    }
    for span in result.sensitivity.cost_ranges:
        sign = np.copysign(1, getattr(span.line, span.field))
        for end in {span.low, span.high} - {0, 1, np.inf}:
            moved = mc.evaluate(rows, scenario.with_figure((span.line, span.field), sign * end))
            assert moved.problem.loss(moved.follow(result.best.policy)) == approx(
                1.05 * moved.problem.loss(moved.best)
            )


@pytest.mark.parametrize("rule", ["threshold", "per_case"])
def test_row_order_changes_nothing_and_all_of_it_pickles(rule):
    y, p, amount = payments(7, 500)
    fee, order = np.arange(500) % 3 * 10.0, np.random.default_rng(0).permutation(500)
    costs = [*TWO.costs, mc.Cost("fn", per_amount=1, column="fee")]
    results = []
    for rows in (slice(None), order):
        read = predictions(y[rows], p.round(2)[rows], amount=amount.round(-1)[rows])
        read = replace(read, kept={"fee": pd.Series(fee[rows])})
        results.append(mc.evaluate(read, replace(TWO, costs=costs, capacity=30, rule=rule)))
    ours = flat(results[0].to_dict())
    assert flat(results[1].to_dict()) == approx(ours)
    assert flat(pickle.loads(pickle.dumps(results[0])).to_dict()) == ours
    assert pickle.loads(pickle.dumps(results[0].recommended)) == results[0].recommended


def test_a_question_and_its_notes_pickle():
    with pytest.raises(mc.InputError) as refused:
        report([1, 0], [0.9, 0.1], mc.Scenario(FRAUD_COSTS))
    again = pickle.loads(pickle.dumps(refused.value))
    assert (str(again), again.note.remedies[0].option) == (str(refused.value), "amount")
    asked = pickle.loads(pickle.dumps(mc.Question("Which?", "score", ["a", "b"])))
    assert (asked.option, asked.choices, "--score" in str(asked)) == ("score", ("a", "b"), True)


def test_a_precision_floor_a_hair_out_of_reach():
    counts = [5000, 1, 50, 5004]
    result = report(
        [0, 0, 1, 1], [0.1, 1, 0.1, 1], mc.Scenario(min_precision=0.9999, sure=False), count=counts
    )
    assert result.to_dict()["conflict"]["nearest"] == {"min_precision": approx(5004 / 5005)}


def test_being_sure_allows_one_miss_in_105_and_says_how_many_cases_it_takes():
    y, scores = np.arange(300) < 105, np.linspace(1, 0, 300)
    floor = mc.Scenario(min_recall=0.95, sure=False)
    assert report(y, scores, floor).recommended.fn == 5
    assert report(y, scores, replace(floor, sure=True)).recommended.fn == 1
    few = report(y[50:], scores[50:], replace(floor, sure=True))
    assert (
        "at least 59 real cases with no mistake among them, and the file has 55"
        in few.findings[0].message
    )


def test_the_compromise_between_per_case_rules_beats_every_blend_on_a_grid():
    y, p, amount = payments(8, 3000)
    views = [mc.Scenario([mc.Cost("flagged", each), FRAUD_COSTS[1]]) for each in (2, 12)]
    result = report(y, p, replace(views[0], rule="per_case"), views, amount=amount)
    chance = result.recommended.policy.chance(p)

    def costs(review):
        flagged = chance * (25 + amount) >= review
        return np.array([each * flagged.sum() + (y * ~flagged) @ (25 + amount) for each in (2, 12)])

    own = np.array([costs(2)[0], costs(12)[1]])
    least = min((costs(review) / own - 1).max() for review in np.linspace(2, 12, 41))
    assert result.agreement.compromise.rule == "per_case"
    assert max(stand.regret for stand in result.agreement.proposals) <= least + 0.01
