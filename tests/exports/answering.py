"""Buffers and cheapest classes, on each way of storing their columns, with the right answers."""

import json

import numpy as np
import pyarrow as pa
from pyarrow import parquet

import metrics_core as mc
from metrics_core.scenario import ClassCost
from tests.exports.ways import ODD, _decimals

SIZE = 150
_RNG = np.random.default_rng(8)
FORECAST = _RNG.integers(-3, 400, SIZE) / 4
FORECAST[4:7] = 0, -0.5, 0.25
DEMAND = (FORECAST + _RNG.normal(0, 1 + np.abs(FORECAST) / 4)).round().clip(0)
FORECASTS = {  # the column's name, its cells, and what is taken off the actual values
    "plain": ("f", pa.array([*ODD, *FORECAST[4:]]), 0),
    "either sign": ("f", pa.array([None, *FORECAST[1:]]), 5),
    "whole numbers": ("f", pa.array(FORECAST.astype(np.int16)), 0),
    "32 bits": ("f", pa.array(FORECAST, pa.float32()), 0),
    "decimals": ("f", _decimals(FORECAST, 2), 0),
    "an untidy name": (" next week's", pa.array(FORECAST), 0),
}


def _loaded(table, folder, **options):
    parquet.write_table(table, folder / "cases.parquet")
    return mc.load(folder / "cases.parquet", actual="y", id="n", **options)


def buffers_on(name, folder):
    """The table, and each report with a rule and its answers."""
    column, cells, shift = FORECASTS[name]
    table = pa.table({"n": range(SIZE), "y": DEMAND - shift, column: cells})
    rows = _loaded(table, folder, predicted=column.strip(), task="regression")
    known = [
        None if cell is None or not np.isfinite(float(cell)) else float(cell)
        for cell in cells.to_pylist()
    ]
    found = []
    for under, over in ((4, 1), (1, 3)):
        report = mc.evaluate(rows, mc.Scenario([mc.Cost("under", under), mc.Cost("over", over)]))
        for rule, power in zip(report.choice.tried, (0, 1, 0.5), strict=True):
            floor, value = -np.inf if shift else 0, rule.policy.value
            right = [f if f is None else max(floor, f + value * abs(f) ** power) for f in known]
            found.append((report, rule.policy, right))
    return table, found


def _columns(labels, chances):
    return {f"prob_{label}": pa.array(own) for label, own in zip(labels, chances.T, strict=True)}


def _with_gaps(labels, chances):
    columns = _columns(labels, chances)
    return columns | {f"prob_{labels[1]}": pa.array([*ODD, *chances[4:, 1]])}


def _objects(labels, chances):
    return {"probs": [json.dumps(dict(zip(labels, row, strict=True))) for row in chances.tolist()]}


_PETS = ("ant", "bee", "cat", "dog")
CLASSES = {
    "columns": (_PETS, _columns),
    "gaps": (_PETS, _with_gaps),
    "percentages": (_PETS, lambda labels, p: _columns(labels, (p * 100).round())),
    "decimal columns": (
        _PETS,
        lambda labels, p: {
            f"prob_{c}": _decimals(own, 2) for c, own in zip(labels, p.T, strict=True)
        },
    ),
    "JSON objects": (_PETS, _objects),
    "odd labels": (("ant", "it's out", "révisé"), _columns),
    "many classes": (tuple(f"k{n:03}" for n in range(130)), _columns),
}


def _prices(size):
    """All different; alike but for one; mostly free; and by distance, which makes many ties."""
    rng, places = np.random.default_rng(size), np.arange(size)
    usual, free = 3 - 3 * np.eye(size, dtype=int), np.zeros((size, size), int)
    usual[2, 0], free[1, 0] = 12, 9
    if size > 10:
        return [usual]
    return [rng.integers(-2, 30, (size, size)), usual, free, abs(places - places[:, None])]


def classes_on(name, folder):
    """As `buffers_on`. Probabilities are twentieths, and the answers are worked out exactly."""
    (labels, stored), rng = CLASSES[name], np.random.default_rng(9)
    size = len(labels)
    parts = np.array([rng.multinomial(20, p) for p in rng.dirichlet([2 / size] * size, SIZE)])
    parts[-size:] = 0
    parts[-size:] += 19 * np.eye(size, dtype=int) + np.roll(np.eye(size, dtype=int), 1, axis=1)
    actual = [rng.choice(labels, p=row / 20) for row in parts[:-size]] + list(labels)
    table = pa.table({"n": range(SIZE), "y": actual, **stored(labels, parts / 20)})
    rows, found = _loaded(table, folder, task="multiclass"), []
    for prices in _prices(size):
        costs = [ClassCost(labels[a], labels[p], float(v)) for (a, p), v in np.ndenumerate(prices)]
        report = mc.evaluate(rows, mc.Scenario(class_costs=costs))
        right = [
            labels[min(range(size), key=lambda said: (total[said], -row[said]))]
            for row, total in zip(parts, parts @ prices, strict=True)
        ]
        if stored is _with_gaps:
            right[:4] = [None] * 4
        found.append((report, report.recommended.policy, right))
    return table, found


def answering_rules(name, folder):
    return buffers_on(name, folder) if name in FORECASTS else classes_on(name, folder)


ANSWERING = [*FORECASTS, *CLASSES]
