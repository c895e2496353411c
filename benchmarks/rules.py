"""How much of the possible gain each kind of rule captures, in businesses whose truth is known.

A rule is chosen on one file and applied to a much larger fresh one, where each case's true chance
gives its expected cost. The possible gain is that of the best choices within the same limit.
"""

import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

import metrics_core as mc
from benchmarks.shared import MILLION, Row
from metrics_core.predictions import Model

FILES, FRESH = 100, 400_000
PAYMENTS = mc.Scenario(
    [
        mc.Cost("flagged", 3),
        mc.Cost("fn", 15, 1),
        mc.Cost("tp", 15 / 8, 1 / 8),
        mc.Cost("fp", per_amount=0.2 / 8),
        mc.Cost("fp", per_amount=0.2, action="decline"),
    ],
    actions=["review", "decline"],
    today="nothing",
)
RETENTION = mc.Scenario(
    [mc.Cost("tp", 7, spend=True), mc.Cost("fp", 9, spend=True), mc.Cost("tp", per_amount=-0.3)],
    today="nothing",
)


@dataclass(frozen=True)
class Business:
    name: str
    scenario: mc.Scenario
    cases: int
    odds: tuple[float, float]  # the mean and spread of the true log-odds
    amounts: tuple[float, float]
    shift: float = 0.0  # of the model's log-odds, as class weights give

    def file(self, rng: np.random.Generator, size: int) -> tuple[mc.Predictions, np.ndarray]:
        odds = rng.normal(*self.odds, size)
        chance, score = (1 / (1 + np.exp(-z)) for z in (odds, odds + self.shift))
        model, amount = Model("score", "score", score, True), rng.lognormal(*self.amounts, size)
        actual = rng.random(size) < chance
        return mc.Predictions("binary", actual, (model,), ("0", "1"), amount), chance

    def costs(self, p: np.ndarray, amount: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each case's expected cost under each choice, and what the first uses of the limit."""
        if not self.scenario.actions:
            spend = 7 * p + 9 * (1 - p)
            return np.array([0 * p, spend - 0.3 * p * amount]), spend
        loss, sale = p * (15 + amount), (1 - p) * 0.2 * amount
        return np.array([loss, 3 + (loss + sale) / 8, sale]), np.ones(len(p))

    def possible(self, costs: np.ndarray, used: np.ndarray, limited: bool) -> float:
        """The gain for one file's worth of cases."""
        others = np.delete(costs, 1, axis=0).min(axis=0)
        order = np.argsort((costs[1] - others) / used)
        limit = (self.scenario.capacity or self.scenario.budget if limited else None) or np.inf
        taken = order[np.cumsum(used[order]) <= limit * FRESH / self.cases]
        gain = (costs[0] - others).sum() + np.maximum(others - costs[1], 0)[taken].sum()
        return float(gain) * self.cases / FRESH


BUSINESSES = (
    Business("payments", PAYMENTS, 30_000, (-5.8, 2.0), (4, 1.1)),
    Business(
        "payments, 500 reviews", replace(PAYMENTS, capacity=500), 30_000, (-5.8, 2.0), (4, 1.1)
    ),
    Business(
        "retention, on a budget", replace(RETENTION, budget=16_000), 20_000, (-2.3, 1.2), (5, 0.9)
    ),
    Business("retention, class weights", RETENTION, 20_000, (-2.3, 1.2), (5, 0.9), shift=1.9),
)


def _kinds(scenario: mc.Scenario) -> dict[str, mc.Scenario]:
    kinds = {"one threshold": scenario, "per case": replace(scenario, rule="per_case")}
    if scenario.actions:
        one = replace(scenario, actions=(), costs=[c for c in scenario.costs if not c.action])
        return {"one threshold": one, "two cuts": scenario, "per case": kinds["per case"]}
    return kinds


def simulate(business: Business) -> Iterator[Row]:
    rng = np.random.default_rng(2025)
    fresh, chance = business.file(rng, FRESH)
    costs, used = business.costs(chance, fresh.amount)
    possible, each = business.possible(costs, used, True), np.arange(FRESH)
    gains, covered = defaultdict(list), defaultdict(list)
    for _ in range(FILES):
        rows, _ = business.file(rng, business.cases)
        for kind, scenario in _kinds(business.scenario).items():
            report = mc.evaluate(rows, scenario)
            choices = report.recommended.policy.choices(fresh)
            gain = (costs[0] - costs[choices, each]).sum() * business.cases / FRESH
            low, high = report.expected.saving_interval
            gains[kind].append(gain)
            covered[kind].append(low <= gain <= high)
    for kind, found in gains.items():
        work, goal = f"{business.name}, {kind}", 97 if kind == "per case" else -np.inf
        yield Row(work, "share of the possible gain", 100 * np.mean(found) / possible, "%", goal)
        yield Row(work, "the promised saving is covered", 100 * np.mean(covered[kind]), "%", 88)


def speed() -> Row:
    """Whole reports from rows in memory, by turns, on a million distinct scores."""
    business = replace(BUSINESSES[1], scenario=replace(PAYMENTS, capacity=15_000))
    rows, _ = business.file(np.random.default_rng(1), MILLION)
    table = pd.DataFrame({"actual": rows.actual, "score": rows.model.values, "amount": rows.amount})
    times = defaultdict(list)
    for kind, scenario in list(_kinds(business.scenario).items())[:2] * 3:
        start = time.perf_counter()
        mc.evaluate(mc.load(table), scenario).to_dict()
        times[kind].append(time.perf_counter() - start)
    one, two = map(min, times.values())
    return Row(
        "two cuts, 1M scores", f"{two:.2f} s; one cut {one:.2f} s", two / one, "×", at_most=3
    )


def run(scratch: Path) -> Iterator[Row]:
    yield speed()
    for business in BUSINESSES:
        yield from simulate(business)
