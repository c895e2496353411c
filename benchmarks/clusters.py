"""Do intervals cover, and do tests stay quiet, when cases share a day or a customer?

Each world is a large file whose clusters are drawn with replacement, so the truth is that file's
own figure. Days get new dates in the order drawn. No column is named: each file goes through
`load`. The flights and households are read from ../shared/real, and skipped where it is absent.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import expit
from sklearn.metrics import roc_auc_score

import metrics_core as mc
from benchmarks.shared import Row
from metrics_core.decision.check import check
from metrics_core.decision.later_files import read_as_recorded
from metrics_core.decision.record import make_record
from metrics_core.lazy import lazy

REAL = Path(__file__).parents[2] / "shared" / "real"
FILES = 300  # for each world
START = pd.Timestamp("2030-01-01")


def _real(name: str, outcome: str) -> pd.DataFrame:
    frame = pd.read_parquet(REAL / name).rename(columns={outcome: "actual"})
    return frame.drop(columns="retrained", errors="ignore")


def _made_up(
    column: str, clusters: int, size: int, shock: float, memory: float = 0
) -> pd.DataFrame:
    """Each cluster shifts both the scores and the outcomes. `memory` links neighbouring ones."""
    rng = np.random.default_rng(0)
    shocks = lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.normal(0, shock, (2, clusters)))
    seen, unseen = np.repeat(shocks, size, axis=1)
    log_odds = rng.normal(-3 + seen / 2, 1.3)
    actual = rng.random(len(log_odds)) < expit(log_odds + unseen)
    ids = np.repeat(np.arange(clusters), size)
    return pd.DataFrame({column: ids, "actual": actual * 1, "score": expit(log_odds).round(4)})


@dataclass(frozen=True)
class World:
    name: str
    make: Callable[[], pd.DataFrame]
    column: str
    clusters: int  # in one file
    flag: float = 1.0
    miss: float = 10.0
    in_order: bool = False  # a file is a run of neighbouring days
    file: str = ""

    @lazy
    def whole(self) -> pd.DataFrame:
        return self.make()

    @lazy
    def members(self) -> list[np.ndarray]:
        return list(self.whole.groupby(self.column).indices.values())

    def draw(self, rng: np.random.Generator) -> pd.DataFrame:
        drawn = rng.integers(len(self.members), size=self.clusters)
        if self.in_order:
            drawn = (drawn[0] + np.arange(self.clusters)) % len(self.members)
        rows = [self.members[n] for n in drawn]
        labels = np.repeat(np.arange(self.clusters), [len(own) for own in rows])
        values = START + pd.to_timedelta(labels, "D") if self.column == "date" else labels
        frame = self.whole.iloc[np.concatenate(rows)].reset_index(drop=True)
        return frame.assign(**{self.column: values})

    def cost(self, threshold: float | None) -> float:
        """The true cost of a threshold, for a case."""
        flagged = self.whole.score.to_numpy() >= (np.inf if threshold is None else threshold)
        return float(np.where(flagged, self.flag, self.miss * self.whole.actual).mean())

    def recall(self, threshold: float) -> float:
        return float((self.whole.score[self.whole.actual == 1] >= threshold).mean())

    @property
    def scenario(self) -> mc.Scenario:
        return mc.Scenario([mc.Cost("flagged", self.flag), mc.Cost("fn", self.miss)], 0.5)


WORLDS = (
    World(
        "flights, 40 days",
        lambda: _real("flights.parquet", "late"),
        "date",
        40,
        flag=20,
        miss=150,
        file="flights.parquet",
    ),
    World(
        "households, 300",
        lambda: _real("households.parquet", "lapsed"),
        "household_id",
        300,
        flag=3,
        file="households.parquet",
    ),
    World("shocks by day, 60 days", lambda: _made_up("date", 3000, 200, 0.7), "date", 60),
    World(
        "shocks that last for days, 120 days",
        lambda: _made_up("date", 9000, 100, 0.7, 0.6),
        "date",
        120,
        in_order=True,
    ),
    World(
        "shocks by customer, 300",
        lambda: _made_up("customer_id", 20_000, 30, 1.2),
        "customer_id",
        300,
    ),
    World("independent, 60 days", lambda: _made_up("date", 3000, 200, 0.0), "date", 60),
)


def simulate(world: World, files: int) -> dict[str, float]:
    """How often each interval covers the truth, and each alarm is raised with no cause."""
    rng, found = np.random.default_rng(2024), defaultdict(list)
    area = roc_auc_score(world.whole.actual, world.whole.score)
    for _ in range(files):
        rows = mc.load(world.draw(rng))
        report = mc.evaluate(rows, world.scenario)
        result = report.to_dict()
        cost = world.cost(cut := result["best"]["threshold"])
        for name, interval, truth in (
            (
                "saving",
                result["expected"]["saving_interval"],
                rows.cases * (world.cost(0.5) - cost),
            ),
            ("cost", result["expected"]["cost_interval"], rows.cases * cost),
            ("ROC AUC", result["ranking"]["roc_auc_interval"], area),
            ("recall", result["intervals"]["best"]["recall"], world.recall(cut or np.inf)),
        ):
            found[f"coverage: {name}"].append(interval[0] <= truth <= interval[1])
        codes = {finding["code"] for finding in result["findings"]}
        for code in ("model_got_worse", "backtest_fell_short"):
            found[f"false alarm: {code}"].append(code in codes)
        record = make_record(report)
        later = check(record, read_as_recorded(record, world.draw(rng)))
        found["false alarm: check"].append(not later.holds)
        sure = mc.evaluate(rows, replace(world.scenario, costs=[], min_recall=0.8)).recommended
        found["missed: a sure recall floor of 80%"].append(world.recall(sure.threshold) < 0.8)
    return {name: float(np.mean(each)) for name, each in found.items()}


def run(_: Path) -> Iterator[Row]:
    for world in WORLDS:
        if world.file and not (REAL / world.file).exists():
            print(f"| {world.name} | skipped: {REAL / world.file} is absent | | | |")
            continue
        for name, share in simulate(world, FILES).items():
            bounds = (88, 99) if name.startswith("coverage") else (-np.inf, 10)
            yield Row(world.name, name, 100 * share, "%", *bounds)
