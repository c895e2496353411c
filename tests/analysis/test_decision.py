"""The choice of threshold, against a brute force in exact fractions."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import metrics_core as mc
from tests.support import brute_force, exact, random_costs, random_problem, report


def random_limits(rng, size):
    options = {
        "capacity": int(rng.integers(0, size)),
        "min_recall": int(rng.integers(1, 11)) / 10,
        "min_precision": int(rng.integers(1, 9)) / 10,
    }
    return {name: value for name, value in options.items() if rng.random() < 0.4}


def meets(row, positives, capacity=np.inf, min_recall=0, min_precision=0):
    flagged, caught, _ = row
    precise = not min_precision or (flagged and Fraction(caught, flagged) >= exact(min_precision))
    return bool(flagged <= capacity and caught >= exact(min_recall) * positives and precise)


def as_losses(costs):
    opposite = {"tp": ["fn"], "fn": ["tp"], "fp": ["tn"], "tn": ["fp"], "flagged": ["fn", "tn"]}
    return [
        mc.Cost(on, **{field: abs(getattr(line, field))})
        for line in costs
        for field in ("each", "per_amount")
        for on in (opposite[line.on] if getattr(line, field) < 0 else [line.on])
    ]


@pytest.mark.parametrize("seed", range(120))
def test_best_limits_and_near_best(seed):
    rng = np.random.default_rng(seed)
    y, scores, amount = random_problem(rng, 90)
    costs, limits = random_costs(rng), random_limits(rng, len(y))
    result = report(y, scores, mc.Scenario(costs, sure=False, **limits), amount=amount)
    rows = brute_force(y, scores, amount, as_losses(costs))
    allowed = [n for n, row in enumerate(rows) if meets(row, int(y.sum()), **limits)]
    if "capacity" in limits:
        assert result.choice.at_capacity.flagged == max(
            r[0] for r in rows if r[0] <= limits["capacity"]
        )
    if not allowed:
        assert result.best is None
        assert "limits_conflict" in [finding.code for finding in result.findings]
        for name, value in result.choice.conflict.nearest.items():
            eased = {**result.choice.conflict.limits, name: value}
            assert report(y, scores, mc.Scenario(costs, sure=False, **eased), amount=amount).best
        return
    best = min(allowed, key=lambda n: rows[n][2])
    assert result.choice.conflict is None
    assert (result.best.flagged, result.best.tp) == rows[best][:2]
    assert result.best.cost == pytest.approx(float(brute_force(y, scores, amount, costs)[best][2]))

    near = [n for n in allowed if rows[n][2] <= rows[best][2] + abs(rows[best][2]) / 20]
    first = last = best
    while first - 1 in near:
        first -= 1
    while last + 1 in near:
        last += 1
    flagged = [int((scores >= cut).sum()) for cut in result.sensitivity.near_best or []]
    assert flagged == ([rows[last][0], rows[max(first, 1)][0]] if last else [])


def test_the_search_agrees_with_a_full_scan_on_a_long_sweep():
    rng = np.random.default_rng(3)
    y = rng.random(100_000) < 0.05
    scores, amount = rng.normal(1.5 * y), rng.lognormal(3, 1.5, len(y)) - 5
    order = np.argsort(-scores)
    for on_miss, on_alarm, capacity in [(1, 0, None), (0.2, 0.1, None), (3, 0.02, 9000)]:
        costs = [mc.Cost("fn", 5, on_miss), mc.Cost("fp", 2, on_alarm)]
        added = np.where(y, -5 - on_miss * amount, 2 + on_alarm * amount)[order]
        best = np.r_[0, added.cumsum()][: capacity and capacity + 1].argmin()
        assert (
            report(y, scores, mc.Scenario(costs, capacity=capacity), amount=amount).best.flagged
            == best
        )


def test_equally_cheap_thresholds_go_to_the_fewest_flagged_despite_rounding():
    # Three false alarms at 0.1 equal one miss at 0.3, though 3 * 0.1 != 0.3 in binary.
    for fp, fn in ((0.1, 0.3), (0.7, 2.1)):
        costs = [mc.Cost("fp", fp), mc.Cost("fn", fn)]
        assert report([0, 0, 0, 1], [4, 3, 2, 1], mc.Scenario(costs)).best.rule == "none"


@pytest.mark.parametrize("beta", [0.5, 1, 2])
def test_best_fbeta(beta):
    for seed in range(25):
        y, scores, amount = random_problem(np.random.default_rng(seed), 60)
        b2, rows = exact(beta) ** 2, brute_force(y, scores, amount, [])
        best = max(rows, key=lambda row: (1 + b2) * row[1] / (b2 * int(y.sum()) + row[0]))
        assert report(y, scores).choice.best_fbeta(beta).flagged == best[0]


def test_without_costs_a_recall_target_is_met_with_the_fewest_flags():
    result = report([1, 0, 1, 0, 1, 0], [6, 5, 4, 3, 2, 1], mc.Scenario(min_recall=0.6, sure=False))
    assert (result.best, result.recommended.flagged) == (None, 3)


def test_a_conflict_names_only_the_limits_that_clash_and_the_nearest_that_work():
    limits = mc.Scenario(capacity=2, min_recall=1, min_precision=0.1, sure=False)
    conflict = report([1, 0, 1, 0, 1, 0], [6, 5, 4, 3, 2, 1], limits).choice.conflict
    assert conflict.limits == {"capacity": 2, "min_recall": 1}
    assert conflict.nearest == pytest.approx({"capacity": 5, "min_recall": 1 / 3})
    precision = report(
        [0, 1, 1, 0], [4, 3, 2, 1], mc.Scenario(min_precision=0.9, sure=False)
    ).choice.conflict
    assert precision.nearest == pytest.approx({"min_precision": 2 / 3})


def test_the_compromise_has_the_least_largest_regret():
    for seed in range(30):
        rng = np.random.default_rng(seed)
        y, scores, amount = random_problem(rng, 60)
        amount, capacity = np.abs(amount), int(rng.integers(len(y) // 3, len(y) + 1))
        proposals = [mc.Scenario(random_costs(rng)) for _ in range(3)]
        tables = [
            [
                row
                for row in brute_force(y, scores, amount, as_losses(p.costs))
                if row[0] <= capacity
            ]
            for p in proposals
        ]
        own = [min(row[2] for row in table) for table in tables]
        regrets = [
            [row[2] / least - 1 if min(own) else row[2] - least for row in table]
            for table, least in zip(tables, own, strict=True)
        ]
        step = min(range(len(tables[0])), key=lambda n: max(regret[n] for regret in regrets))
        found = report(
            y, scores, mc.Scenario(capacity=capacity), proposals, amount=amount
        ).agreement
        assert found.compromise.flagged == tables[0][step][0]
        assert [p.regret for p in found.proposals] == pytest.approx(
            [float(r[step]) for r in regrets]
        )


def test_regret_is_money_where_a_best_cost_is_zero():
    proposals = [mc.Scenario([mc.Cost("fn", 10)]), mc.Scenario([mc.Cost("flagged", 3)])]
    found = report([1, 0], [2, 1], None, proposals).agreement
    assert (found.regret_in_money, [p.regret for p in found.proposals]) == (True, [0, 3])


def test_cost_ranges_end_exactly_where_the_recommendation_is_five_percent_off():
    ends = 0
    for seed in range(15):
        rng = np.random.default_rng(seed)
        y, scores, amount = random_problem(rng, 60)
        amount = np.abs(amount)
        result = report(y, scores, mc.Scenario(random_costs(rng)), amount=amount)
        for span in result.sensitivity.cost_ranges:
            assert span.low <= span.value <= span.high
            for end in {span.low, span.high} - {0, np.inf}:
                signed = {span.field: np.copysign(end, getattr(span.line, span.field))}
                costs = [
                    replace(c, **signed) if c is span.line else c for c in result.scenario.costs
                ]
                rows = brute_force(y, scores, amount, as_losses(costs))
                ours = next(row[2] for row in rows if row[0] == result.best.flagged)
                assert float(ours) == pytest.approx(1.05 * float(min(row[2] for row in rows)))
                ends += 1
    assert ends > 30


def test_implied_ratio_is_the_slope_of_the_hull():
    # Hull corners (false alarms, caught): (0, 2), (1, 3), (4, 4).
    y = [1, 1, 0, 1, 0, 0, 0, 1, 0]
    result = report(y, range(9, 0, -1))
    assert result.sensitivity.implied_ratio(result.at(6)) == (1, 3)
    assert result.sensitivity.implied_ratio(result.at(4)) == (3, 3)
    assert result.sensitivity.implied_ratio(result.at(8)) == (0, 1)
    assert result.sensitivity.implied_ratio(result.at(2)) == (3, np.inf)


def test_prevalence_undoes_downsampled_negatives():
    rng = np.random.default_rng(0)
    y, scores, amount = random_problem(rng)
    copies = np.where(y, 1, 10)
    costs = [mc.Cost("fp", 1), mc.Cost("fn", 5, 1)]
    whole = report(
        y.repeat(copies), scores.repeat(copies), mc.Scenario(costs), amount=amount.repeat(copies)
    )
    scenario = mc.Scenario(costs, volume=copies.sum(), prevalence=y.sum() / copies.sum())
    corrected = report(y, scores, scenario, amount=amount)
    assert corrected.best.to_dict() == pytest.approx(whole.best.to_dict())
    assert corrected.model.average_precision == pytest.approx(whole.model.average_precision)


def test_the_per_case_rule_flags_break_even_cases_and_never_splits_ties():
    costs = [mc.Cost("flagged", 3), mc.Cost("fn", per_amount=1)]
    rows = {"y": [1, 0, 1, 0], "scores": [0.1, 0.5, 0.5, 0.2], "amount": [30, 100, 100, 10]}
    assert report(scenario=mc.Scenario(costs), **rows).choice.per_case.on_raw_scores.flagged == 3
    assert (
        report(
            scenario=mc.Scenario(costs, capacity=2), **rows
        ).choice.per_case.on_raw_scores.policy.capacity_charge
        == 47
    )
    assert (
        report(
            scenario=mc.Scenario(costs, capacity=1), **rows
        ).choice.per_case.on_raw_scores.flagged
        == 0
    )


def test_the_per_case_rule_mirrors_and_is_not_offered_outside_the_limits():
    costs = [mc.Cost("flagged", 3), mc.Cost("fn", per_amount=1)]
    y, p, amount = [1, 0, 1, 0], np.array([0.125, 0.5, 0.75, 0.25]), [100, 2, 2, 10]
    low = report(y, 1 - p, mc.Scenario(costs), amount=amount, lower_is_positive=True)
    assert (low.choice.per_case.on_raw_scores.flagged, low.choice.per_case.on_raw_scores.cost) == (
        1,
        5,
    )
    floored = report(y, p, mc.Scenario(costs, min_recall=1, sure=False), amount=amount)
    assert (floored.to_dict()["per_case_rule"]["meets_limits"], floored.choice.per_case.offer) == (
        False,
        None,
    )


def test_a_given_threshold_outranks_the_files_own_cut():
    cut = mc.load(b"actual,predicted,score\n1,1,0.82\n0,0,0.78\n")
    assert mc.evaluate(cut).current.threshold == 0.8
    assert mc.evaluate(cut, mc.Scenario(threshold=0)).current.threshold == 0
