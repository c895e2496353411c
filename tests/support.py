"""Shared by the tests: sample paths, random problems and slow reference versions."""

from fractions import Fraction
from pathlib import Path

import numpy as np

import metrics_core as mc
from metrics_core.predictions import Model

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
FRAUD = ROOT / "metrics_core" / "samples" / "fraud.csv"
REAL = ROOT.parent / "shared" / "real"
PASSWORD = "a-secret-password"  # of the tests' PostgreSQL
FRAUD_COSTS = [mc.Cost("flagged", 3.5, name="Review"), mc.Cost("fn", 25, 1, name="Chargeback")]
FRAUD_FLAGS = ["--cost", "flagged=3.5", "--cost", "fn=25", "--cost-per-amount", "fn=1"]


def predictions(y, scores, **columns):
    scores = np.asarray(scores, float)
    model = Model("score", "score", scores, bool(scores.min() >= 0 and scores.max() <= 1))
    arrays = {k: np.asarray(v, float) if np.ndim(v) else v for k, v in columns.items()}
    return mc.Predictions("binary", np.asarray(y, bool), (model,), ("0", "1"), **arrays)


def report(y, scores, scenario=None, proposals=(), **columns):
    return mc.evaluate(predictions(y, scores, **columns), scenario, proposals)


def random_problem(rng, most=150):
    """Both classes, with ties and negative scores more often than not."""
    size = int(rng.integers(4, most))
    y = rng.random(size) < rng.uniform(0.05, 0.7)
    y[:2] = True, False
    scores = np.round(rng.normal(y * rng.uniform(-0.5, 2)), int(rng.integers(0, 4)))
    return y, scores, np.round(rng.lognormal(2, 1, size) - rng.choice([0, 0, 8]), 2)


def random_costs(rng):
    """Tenths, which are inexact in binary and so test the tie rule; gains included."""
    lines = [
        mc.Cost("fp", int(rng.integers(1, 9)) / 10),
        mc.Cost("fn", int(rng.integers(1, 30)) / 10),
    ]
    for on in rng.choice(["tp", "fp", "fn", "tn", "flagged"], rng.integers(0, 3)):
        lines.append(
            mc.Cost(str(on), int(rng.integers(-9, 9)) / 10, float(rng.choice([0, 0.1, -0.1])))
        )
    return lines


def exact(value):
    return Fraction(str(float(value)))


def brute_force(y, scores, amount, costs):
    """(flagged, caught, cost) at every threshold, row by row and in exact fractions."""

    def price(cell, value):
        covering = [c for c in costs if c.on == cell or (c.on == "flagged" and cell[1] == "p")]
        return sum(exact(c.each) + exact(c.per_amount) * exact(value) for c in covering)

    passed = np.array([price("fn" if p else "tn", a) for p, a in zip(y, amount, strict=True)])
    flagged = np.array([price("tp" if p else "fp", a) for p, a in zip(y, amount, strict=True)])
    masks = [scores >= threshold for threshold in [np.inf, *np.unique(scores)[::-1]]]
    return [(int(m.sum()), int(y[m].sum()), np.where(m, flagged, passed).sum()) for m in masks]


def dig(data, path):
    for key in path.split("."):
        data = data[int(key) if isinstance(data, list) else key]
    return data


def flat(value, path=""):
    """Nested JSON as one dict, for pytest.approx."""
    if not isinstance(value, dict | list):
        return {path: value}
    entries = value.items() if isinstance(value, dict) else enumerate(value)
    return {k: v for key, entry in entries for k, v in flat(entry, f"{path}.{key}").items()}


def assert_holds_all_of(now, then):
    """A newer format may add keys, and must keep every value."""
    now, then = flat(now), {k: v for k, v in flat(then).items() if not k.endswith(".format")}
    changed = {key: (value, now.get(key)) for key, value in then.items() if now.get(key) != value}
    assert not changed, changed
