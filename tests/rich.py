"""Random problems with columns, assumptions, two actions and every limit, and a brute force."""

from dataclasses import replace
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
from scipy.stats import beta

import metrics_core as mc
from tests.support import exact, predictions, random_problem

OUTCOMES = ["tp", "fp", "fn", "tn", "flagged"]


def rich_problem(rng, *, two, most=40):
    y, scores, amount = random_problem(rng, most)
    sizes = {"weight": rng.integers(1, 9, len(y)) / 4} if rng.random() < 0.4 else {}
    sizes |= {"count": rng.integers(1, 30, len(y))} if rng.random() < 0.4 else {}
    rows = predictions(y, scores, amount=amount, **sizes)
    rows = replace(rows, kept={"fee": pd.Series(rng.integers(0, 40, len(y)) / 4)})
    actions = ["review", "decline"] if two else []
    lines = [
        mc.Cost("flagged", rng.integers(1, 9) / 10, spend=True),
        mc.Cost("fn", rng.integers(5, 40) / 10),
    ]
    if two:
        lines += [
            mc.Cost("fp", rng.integers(0, 30) / 10, action="decline"),
            mc.Cost("tp", rng.integers(0, 30) / 10, unless=["works"]),
        ]
    for on in map(str, rng.choice(OUTCOMES, rng.integers(1, 4))):
        spend = rng.random() < 0.4
        each, rate = rng.integers(-9 * (not spend), 9, 2) / 10
        lines.append(
            mc.Cost(
                on,
                each,
                rate,
                column="fee" if spend or rng.random() < 0.5 else "",
                times=["offer"] * int(rng.random() < 0.5),
                unless=["works"] * int(rng.random() < 0.3),
                spend=bool(spend),
                action=str(rng.choice(actions)) if two and on not in ("fn", "tn") else "",
            )
        )
    total = len(y) if rows.mass is None else rows.mass.sum()
    limits = {
        "capacity": int(total * rng.uniform(0, 0.5)),
        "budget": int(total * rng.uniform(0, 2)),
        "max_share": rng.integers(2, 10) / 10,
        **{
            f"min_{k}": rng.integers(1, 10) / 10
            for k in ("recall", "precision", "specificity", "npv")
        },
    }
    limits = {key: value for key, value in limits.items() if rng.random() < 0.25}
    assumptions = [
        mc.Assumption("offer", rng.integers(1, 6)),
        mc.Assumption("works", rng.integers(0, 9) / 8),
    ]
    sure = bool(rng.random() < 0.3)
    return rows, mc.Scenario(lines, assumptions=assumptions, actions=actions, sure=sure, **limits)


def row_costs(rows, scenario, lines):
    """For each choice, what each row costs, in exact fractions and straight from the definition."""
    values = {entry.name: exact(entry.value) for entry in scenario.assumptions}
    mass = np.ones(rows.rows) if rows.mass is None else rows.mass
    costs = np.full((3, rows.rows), Fraction(0))
    for line, n in ((line, n) for line in lines for n in range(rows.rows)):
        size = rows.kept[line.column][n] if line.column else rows.amount[n]
        cost = exact(line.each) + exact(line.per_amount) * exact(size)
        for factor in (*(values[k] for k in line.times), *(1 - values[k] for k in line.unless)):
            cost *= factor
        if line.on == "flagged" or (line.on in ("tp", "fn")) == rows.actual[n]:
            choice = 0 if line.on in ("fn", "tn") else 1 + (line.action == "decline")
            costs[choice, n] += cost * exact(mass[n])
    return costs


def allowed(rows, scenario, choices, spent):
    y, mass = rows.actual, np.ones(rows.rows) if rows.mass is None else rows.mass
    squares = mass if rows.weight is None else mass * rows.weight
    strongest = choices == (2 if scenario.has_two_actions else 1)
    shares = {
        "min_recall": (choices > 0, y),
        "min_npv": (~y, choices == 0),
        "min_precision": (y, strongest),
        "min_specificity": (~strongest, ~y),
    }
    totals = {
        "capacity": exact(mass[choices == 1].sum()),
        "budget": spent,
        "max_share": exact(mass[choices > 0].sum()) / exact(mass.sum()),
    }
    for key, value in scenario.limits.items():
        if key in totals:
            if totals[key] > exact(value):
                return False
            continue
        hits, among = shares[key]
        if not (hits & among).any():
            return False
        share = exact(mass[hits & among].sum()) / exact(mass[among].sum())
        cases = mass[among].sum() ** 2 / squares[among].sum()
        bound = (
            beta.ppf(0.05, float(share) * cases, float(1 - share) * cases + 1)
            if scenario.sure
            else share
        )
        if bound < exact(value):
            return False
    return True


def every_rule(rows, scenario):
    """(cost, choices) of each allowed rule, from the fewest flagged and fewest with the second."""
    scores, each = rows.model.values, np.arange(rows.rows)
    costs = row_costs(rows, scenario, scenario.costs)
    spent = row_costs(rows, scenario, [line for line in scenario.costs if line.spend])
    cuts = [np.inf, *np.unique(scores)[::-1]]
    pairs = combinations_with_replacement(range(len(cuts)), 2)
    for first, second in sorted((i, j) for j, i in pairs if scenario.has_two_actions or not j):
        choices = (scores >= cuts[first]).astype(int) + (scores >= cuts[second])
        if allowed(rows, scenario, choices, spent[choices, each].sum()):
            yield costs[choices, each].sum(), choices
