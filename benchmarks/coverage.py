"""A seeded simulation with known truth: is the expected cost right, and do the intervals cover?

Scores are normal, two apart. A miss costs 40 false alarms, on average where amounts vary.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.stats import norm

import metrics_core as mc
from benchmarks.shared import Row
from metrics_core.predictions import Model

APART, TODAY, MISS = 2.0, 2.5, 40.0
BELOW = "the true saving is below its range"


@dataclass(frozen=True)
class World:
    name: str
    positives: int = 40  # on average
    cases: int = 1600
    sigma: float = 0.0  # of log-normal amounts
    today: float = TODAY
    keep: float = 1.0  # the share of negatives that reach the file
    weighted: bool = False  # the correction for that: weights, or else a prevalence

    @property
    def rate(self) -> float:
        return self.positives / self.cases

    def cost(self, threshold: float) -> float:
        """The true cost of a threshold, for a case."""
        return MISS * self.rate * norm.cdf(threshold - APART) + (1 - self.rate) * norm.sf(threshold)

    def precision(self, threshold: np.ndarray | float) -> np.ndarray:
        caught = self.rate * norm.sf(threshold - APART)
        return caught / (caught + (1 - self.rate) * norm.sf(threshold))

    def report(self, rng: np.random.Generator) -> mc.Report:
        y = rng.random(self.cases) < self.rate
        y = y[y | (rng.random(self.cases) < self.keep)]
        predictions = mc.Predictions(
            "binary",
            y,
            (Model("score", "score", rng.normal(APART * y)),),
            ("0", "1"),
            amount=MISS * rng.lognormal(-(self.sigma**2) / 2, self.sigma, len(y))
            if self.sigma
            else None,
            weight=np.where(y, 1, 1 / self.keep) if self.weighted else None,
        )
        miss = mc.Cost("fn", per_amount=1) if self.sigma else mc.Cost("fn", MISS)
        prevalence = self.rate if self.keep < 1 and not self.weighted else None
        scenario = mc.Scenario(
            [mc.Cost("fp", 1), miss], self.today, volume=self.cases, prevalence=prevalence
        )
        return mc.evaluate(predictions, scenario)


WORLDS = (
    World("40 positives"),
    World("200 positives", 200, 8000),
    World("40 positives, sigma 0.8", sigma=0.8),
    World("50 positives, sigma 1.5", 50, 2000, 1.5),
    World("50 positives, sigma 2", 50, 2000, 2.0),
    World("200 positives, sigma 1.5", 200, 8000, 1.5),
    World("50 positives, sigma 1.5, too many flagged today", 50, 2000, 1.5, today=0.3),
    World("40 positives, weights", keep=0.25, weighted=True),
    World("40 positives, prevalence", keep=0.25),
)


def simulate(world: World, files: int) -> tuple[float, float, dict[str, float]]:
    """The mean error of the expected cost and of the cost on the file, and each coverage."""
    rng, covered, costs = np.random.default_rng(2024), defaultdict(list), []
    average_precision = world.precision(APART + norm.ppf(np.linspace(0, 1, 20_001)[1:-1])).mean()
    for _ in range(files):
        report = world.report(rng)
        cut = np.inf if report.best.threshold is None else report.best.threshold
        truth = world.cases * world.cost(cut)
        costs.append((truth, report.expected.cost, report.best.cost))
        rates = report.uncertainty.intervals(report.current)
        flagged = world.rate * norm.sf(world.today - APART) + (1 - world.rate) * norm.sf(
            world.today
        )
        for name, interval, value in (
            ("ROC AUC", report.model.roc_auc_interval, norm.cdf(APART / 2**0.5)),
            ("average precision", report.model.average_precision_interval, average_precision),
            ("precision", rates["precision"], world.precision(world.today)),
            ("recall", rates["recall"], norm.sf(world.today - APART)),
            ("specificity", rates["specificity"], norm.cdf(world.today)),
            ("cost", report.expected.cost_interval, truth),
            (
                "saving",
                report.expected.saving_interval,
                world.cases * world.cost(world.today) - truth,
            ),
            (
                "workload",
                report.uncertainty.workload_at(report.current).interval,
                rng.binomial(world.cases, flagged),
            ),
        ):
            covered[name].append(interval is not None and interval[0] <= value <= interval[1])
            if name == "saving":
                covered[BELOW].append(value < interval[0])
    truth, expected, tuned = np.mean(costs, axis=0)
    return (
        expected / truth - 1,
        tuned / truth - 1,
        {k: float(np.mean(v)) for k, v in covered.items()},
    )


def short_of_floor(positives: int, sure: bool, studies: int) -> float:
    """How often a 95% recall floor, tuned on so many positives, falls short on new cases."""
    rng, short = np.random.default_rng(2024), []
    y = np.arange(7 * positives) < positives
    for _ in range(studies):
        rows = mc.Predictions(
            "binary", y, (Model("s", "score", rng.normal(APART * y)),), ("0", "1")
        )
        chosen = mc.evaluate(rows, mc.Scenario(min_recall=0.95, sure=sure)).recommended
        short.append(norm.sf(chosen.threshold - APART) < 0.95)
    return float(np.mean(short))


def run(scratch: Path) -> Iterator[Row]:
    for positives, sure in ((105, False), (105, True), (60, True), (300, True)):
        work = f"a recall floor of 95%{', sure' * sure}, {positives} positives"
        short = 100 * short_of_floor(positives, sure, 4000)
        yield Row(work, "falls short on new cases", short, "%", at_most=5 if sure else np.inf)
    for world in WORLDS:
        error, tuned, coverage = simulate(world, 1000)
        yield Row(world.name, f"expected cost's error; on the file {tuned:+.1%}", 100 * error, "%")
        yield Row(world.name, BELOW, 100 * coverage.pop(BELOW), "%", at_most=5)
        for name, share in coverage.items():
            bounds = (90, np.inf if world.sigma else 98) if name == "saving" else ()
            if name == "cost":
                bounds = (90, np.inf)
            yield Row(world.name, f"coverage: {name}", 100 * share, "%", *bounds)
