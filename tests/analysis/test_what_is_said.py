"""What is said beside a rule is true of that rule, and of today."""

from dataclasses import replace
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import metrics_core as mc
from metrics_core.present.exports.choices import cautions, chosen_rule
from metrics_core.present.words import answers, rules, verdict
from metrics_core.samples import SAMPLES
from tests.support import FRAUD_COSTS, report

OFFER = mc.Scenario(
    [mc.Cost("flagged", 1, times=["Offer"]), mc.Cost("tp", per_amount=-1, times=["Accepts"])],
    assumptions=[mc.Assumption("Offer", 5), mc.Assumption("Accepts", 0.3)],
    today="nothing",
)
TWO = mc.Scenario(
    [mc.Cost("flagged", 3), mc.Cost("fn", 50), mc.Cost("fp", 20, action="decline")],
    actions=["review", "decline"],
)


def customers(size=1500):
    rng = np.random.default_rng(1)
    p = np.round(rng.beta(1, 4, size), 4)
    return rng.random(size) < p, p, np.round(rng.lognormal(4.5, 1, size), 2)


def decided(labels, scenario, **options):
    y, p, amount = customers(len(labels))
    frame = pd.DataFrame({"actual": y, "score": p, "amount": amount, "was": labels})
    return mc.evaluate(mc.load(frame, today_column="was", **options), scenario)


@pytest.mark.parametrize("rule", ["threshold", "per_case"])
@pytest.mark.parametrize("budget", [None, 1000])
def test_a_figures_range_holds_for_the_recommended_rule_and_its_budget(rule, budget):
    y, p, amount = customers()
    scenario = replace(OFFER, rule=rule, budget=budget)
    result = report(y, p, scenario, amount=amount)
    flagged = result.recommended.policy.choices(result.predictions) > 0

    def holds(offer, accepts):
        def loss(called):
            return offer * called.sum() + accepts * amount[y & ~called].sum()

        called = [p >= cut for cut in np.unique(p)]
        if rule == "per_case":
            assert not result.recommended.policy.curve
            order = np.argsort(-p * amount)[: int((budget or 1e9) / offer + 1e-9)]
            called = [np.isin(np.arange(len(p)), order) & (p * amount * accepts >= offer)]
        fits = [offer * each.sum() <= (budget or np.inf) + 1e-6 for each in (flagged, *called)]
        least = min(loss(each) for each, fit in zip(called, fits[1:], strict=True) if fit)
        return fits[0] and loss(flagged) <= 1.05 * least + 1e-6

    offer, accepts = result.sensitivity.cost_ranges
    assert holds(offer.low * 1.001, 0.3) and holds(offer.high * 0.999, 0.3)
    assert holds(5, accepts.low * 1.001) and holds(5, accepts.high * 0.999)
    assert not holds(offer.low * 0.8, 0.3) and not holds(offer.high * 1.2, 0.3)


def test_more_capacity_is_priced_under_the_recommended_kind_of_rule():
    y, p, amount = customers()
    result = report(y, p, replace(OFFER, rule="per_case", capacity=100), amount=amount)
    assert not result.recommended.policy.curve and result.sensitivity.more_capacity
    gains = (0.3 * amount * y - 5)[np.argsort(-p * amount)]
    for extra, saving in result.sensitivity.more_capacity:
        assert saving == approx(gains[100 : 100 + int(extra)].sum())


def test_a_held_out_saving_is_not_said_to_be_on_this_file():
    y, p, amount = customers(6000)
    advice, _ = rules.kinds(report(y, p, replace(OFFER, capacity=300), amount=amount))
    assert "clearly better: by" in advice and advice.endswith("per 6,000 new cases.")


def test_an_assumed_threshold_is_never_passed_off_as_today():
    y, p, amount = customers()
    floors = report(y, p, mc.Scenario(min_recall=0.9))
    assert "instead of" not in " ".join(verdict.recommendation(floors)) and not rules.swap(floors)
    known = report(y, p, mc.Scenario(min_recall=0.9, threshold=0.5))
    assert f"instead of {(y & (p >= 0.5)).sum()}." in verdict.recommendation(known)[1]
    assert rules.swap(known).startswith("Against today, ")
    priced = report(y, p, mc.Scenario(FRAUD_COSTS), amount=amount)
    assert rules.swap(priced).startswith("Against the default threshold of 0.5, ")


def test_a_flagged_label_means_the_action_that_has_none():
    labels = ["approve", "review", "review", "reject"] * 50
    today = decided(labels, TWO, today_flagged="reject")
    assert [acted.cases for acted in today.current.actions] == [100, 50]


def test_a_decision_in_the_past_tense_matches_its_action():
    labels = ["approved", "flagged", "denied", "denied", None] * 40
    today = decided(labels, mc.Scenario(actions=["flag", "deny"]))
    assert [acted.cases for acted in today.current.actions] == [40, 80]


def test_a_decision_that_matches_no_action_is_asked_about():
    labels = ["approve", "review", "decline", "reject"] * 50
    with pytest.raises(mc.Question, match="does “reject” mean") as asked:
        decided(labels, TWO)
    answered = (decided(labels, TWO, today_means=choice) for choice in asked.value.choices)
    cases = [[acted.cases for acted in today.current.actions] for today in answered]
    assert cases == [[100, 50], [50, 100], [50, 50]]


@pytest.mark.parametrize(
    ("rule", "said"), [("threshold", "No threshold is"), ("per_case", "The per-case rule is no")]
)
def test_decisions_that_beat_the_rule_are_kept_and_its_export_says_so(rule, said):
    y, _, _ = customers(400)
    scenario = mc.Scenario(FRAUD_COSTS, rule=rule)
    today = decided(np.where(y, "stop", "go"), scenario, today_flagged="stop")
    assert verdict.recommendation(today)[0].endswith(f"{said} cheaper.")
    assert any("than today's" in line for line in cautions(today, today.recommended))
    assert not cautions(today, today.current)


def test_a_loss_column_leaks_among_very_few_positives():
    _, p, amount = customers(400)
    y = np.arange(400) < 3
    result = report(y, p, mc.Scenario(FRAUD_COSTS, rule="per_case"), amount=amount * y)
    assert result.choice.per_case.leaking_columns and result.recommended.policy.cuts


@pytest.mark.parametrize(
    ("terms", "said"),
    [
        ({"capacity": 100}, "“decline” is treated as free"),
        ({"min_recall": 0.9}, "“decline” is treated as free"),
        ({"costs": TWO.costs[:2]}, "“decline” is treated as free"),
        ({"min_specificity": 0.9}, "Nothing says how many"),
        ({"min_specificity": 0.9, "min_recall": 0.9}, ""),
        ({"costs": TWO.costs}, ""),
    ],
)
def test_two_actions_need_something_to_hold_each_side(terms, said):
    y, p, _ = customers(200)
    findings = report(y, p, mc.Scenario(actions=TWO.actions, **terms)).findings
    gap = "".join(found.message for found in findings if found.code == "costs_one_sided")
    assert gap.startswith(said) and bool(gap) == bool(said)


def test_a_proposal_for_other_actions_is_refused():
    y, p, _ = customers(200)
    one, turned = mc.Scenario(TWO.costs[:2]), replace(TWO, actions=TWO.actions[::-1])
    for own, proposal in ((TWO, one), (one, TWO), (TWO, turned)):
        with pytest.raises(mc.InputError, match="same 'actions'"):
            report(y, p, own, [proposal])


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("turned", [False, True])
def test_the_cut_offs_say_which_way_the_rule_really_goes(lower, turned):
    y, p, amount = customers()
    scores, scenario = 600 + 100 * (-p if turned else p), replace(OFFER, rule="per_case")
    result = report(y, scores, scenario, amount=amount, lower_is_positive=lower)
    said, *_ = result.choice.per_case.offer.policy.explanation(result.words).parts
    assert ("downwards" if turned else "upwards") in said


def test_a_rule_that_is_only_another_threshold_is_seldom_clearly_better():
    wins, scenario = 0, mc.Scenario([mc.Cost("flagged", 6), mc.Cost("fn", 0, 1)])
    for seed in range(40):
        rng = np.random.default_rng(seed)
        p = 1 / (1 + np.exp(-rng.normal(-3.6, 1.6, 1000)))
        amount = rng.lognormal(4, 0.01, 1000)
        result = report(rng.random(1000) < p, p, scenario, amount=amount)
        wins += result.uncertainty.per_case_wins
    assert wins <= 2


@pytest.mark.parametrize("volume", [None, 1000])
def test_near_the_best_is_not_passed_off_as_5_percent_of_a_profit(volume):
    y, p, amount = customers()
    found = report(y, p, replace(OFFER, volume=volume), amount=amount)
    said = answers.near_best(found)
    margin = said.partition("comes within ")[2].split()[0]
    worst = max(point.cost for point in found.sensitivity.near_best_points) - found.best.cost
    assert "5%" not in said and 0.8 < worst / float(margin.replace(",", "")) < 1.001
    assert margin in answers.range_limits(found)[0]


@pytest.mark.parametrize(("budget", "is_tight"), [(1000, True), (20_000, False)])
def test_a_budget_that_is_only_just_met_is_not_promised(budget, is_tight):
    y, p, amount = customers()
    said = rules.spending(report(y, p, replace(OFFER, budget=budget), amount=amount))
    assert said.startswith("You spend") and ("exceed the budget" in said) == is_tight


def test_a_per_case_rule_outside_the_limits_names_only_the_limit_that_it_breaks():
    # At these amounts every case is worth a review, and half of them are positive.
    costs = [mc.Cost("flagged", 1), mc.Cost("fn", per_amount=1)]
    rows = {"y": [0, 1, 0, 1], "scores": [0.2, 0.4, 0.6, 0.8], "amount": [100, 200, 300, 100]}
    scenario = mc.Scenario(costs, rule="per_case", max_share=0.5, min_precision=0.5, sure=False)
    found = report(scenario=scenario, **rows)
    reason = "a capacity or a budget, and here misses “flag at most 50% of cases”."
    assert reason in next(f.message for f in found.findings if f.code == "per_case_unavailable")
    as_capacity = report(scenario=replace(scenario, max_share=None, capacity=2), **rows)
    assert as_capacity.recommended.policy.rule == "per_case"
    assert as_capacity.recommended.flagged == 2


def test_the_loans_sample_says_why_it_has_no_per_case_rule():
    loans = SAMPLES["loans"]
    found = mc.evaluate(mc.load(BytesIO(loans.content()), **loans.options), loans.scenario)
    with pytest.raises(mc.InputError, match="does not meet “approve at least 80% of applications”"):
        found.choice.refuse_unfit(chosen_rule(found, "per-case")[1])
