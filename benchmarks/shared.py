"""Made-up predictions, a stopwatch and a row of the results."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

import metrics_core as mc

MILLION = 1_000_000
COSTS = [mc.Cost("flagged", 3.5, name="Review"), mc.Cost("fn", 25, 1, name="Chargeback")]
COST_FLAGS = ["--cost", "flagged=3.5", "--cost", "fn=25", "--cost-per-amount", "fn=1"]


@dataclass(frozen=True)
class Row:
    work: str
    measured: str
    value: float
    unit: str
    at_least: float = -math.inf
    at_most: float = math.inf

    @property
    def met(self) -> bool:
        return self.at_least <= self.value <= self.at_most

    def __str__(self) -> str:
        ends = (("≥", self.at_least), ("≤", self.at_most))
        target = ", ".join(f"{sign} {end:g}" for sign, end in ends if math.isfinite(end))
        verdict = ("yes" if self.met else "NO") if target else ""
        result = f"{self.value:.3g}{self.unit}"
        return f"| {self.work} | {self.measured} | {result} | {target} | {verdict} |"


def label(rows: int) -> str:
    return f"{rows // MILLION}M" if rows >= MILLION and not rows % MILLION else f"{rows:,}"


def columns(rows: int, rate: float = 0.02, seed: int = 0) -> dict[str, np.ndarray]:
    """True probabilities from two normal classes, nearly all distinct, with skewed amounts."""
    rng = np.random.default_rng(seed)
    y = rng.random(rows) < rate
    odds = math.log(rate / (1 - rate)) + 2 * rng.normal(2.0 * y) - 2
    amount = np.round(rng.lognormal(4, 1.1, rows), 2)
    return {"is_fraud": y, "score": 1 / (1 + np.exp(-odds)), "amount": amount}


def csv_file(folder: Path, rows: int, seed: int = 0) -> Path:
    path = folder / f"predictions-{rows}-{seed}.csv"
    if not path.exists():
        made = columns(rows, seed=seed)
        made |= {"is_fraud": made["is_fraud"].astype(np.int8), "score": made["score"].round(10)}
        pyarrow.csv.write_csv(pa.table(made), path)
    return path


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least of a few runs, which is the one that other programs disturbed least."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)
