"""Rules that refer, on each way of storing a confidence, with the right answers."""

import json
from dataclasses import replace

import numpy as np
import pyarrow as pa
from pyarrow import parquet

import metrics_core as mc
from tests.exports.ways import ODD, _decimals

SIZE, GAPS = 150, len(ODD)
_RNG = np.random.default_rng(10)
_AMOUNTS = _RNG.integers(1, 40, SIZE)


def _gapped(values, kind=None):
    return pa.array([*ODD, *values[GAPS:]], kind)


def _columns(labels, p, scale=1, kind=None):
    first, *rest = (p * 100).round().T / (100 / scale)
    cells = [_gapped(first, kind), *(pa.array(own, kind) for own in rest)]
    return {f"prob_{label}": own for label, own in zip(labels, cells, strict=True)}


def _confidence(store):
    return lambda labels, p: {"predicted": labels[p.argmax(1)], "confidence": store(p.max(1))}


def _with_nulls(cells):
    return pa.concat_arrays([pa.nulls(GAPS, cells.type), cells[GAPS:]])


def _objects(labels, p):
    cells = [json.dumps(dict(zip(labels, row, strict=True))) for row in p.tolist()]
    return {"probs": _with_nulls(pa.array(cells))}


REFERRING = {  # the number of classes, and the model's columns
    "a confidence": (4, _confidence(_gapped)),
    "32 bits": (4, _confidence(lambda top: _gapped(top, pa.float32()))),
    "decimals": (4, _confidence(lambda top: _with_nulls(_decimals(top, 2)))),
    "probabilities": (4, _columns),
    "32-bit probabilities": (4, lambda labels, p: _columns(labels, p, kind=pa.float32())),
    "percentages": (4, lambda labels, p: _columns(labels, p, 100)),
    "JSON objects": (4, _objects),
    "one probability": (2, lambda labels, p: {f"prob_{labels[1]}": _gapped(p[:, 1])}),
    "many classes": (60, _columns),
}


def referring_rules(name, folder):
    """The table, and each report with a point and whom it refers. The first rows have gaps."""
    (size, stored), rng = REFERRING[name], np.random.default_rng(11)
    labels = np.array([f"k{n:02}" for n in range(size)])
    parts = np.array([rng.multinomial(20, p) for p in rng.dirichlet([1 / size] * size, SIZE)])
    parts[-size:] = 19 * np.eye(size, dtype=int) + np.roll(np.eye(size, dtype=int), 1, axis=1)
    actual = [rng.choice(labels, p=row / 20) for row in parts[:-size]] + list(labels)
    table = pa.table(
        {"n": range(SIZE), "y": actual, "amount": _AMOUNTS, **stored(labels, parts / 20)}
    )
    parquet.write_table(table, folder / "cases.parquet")
    rows = mc.load(folder / "cases.parquet", actual="y", id="n", task="automate")
    flat = mc.Scenario([mc.Cost("referred", 1), mc.Cost("wrong", 4)])
    report, top = mc.evaluate(rows, flat), parts.max(1)
    found = [(report, report.at(cut / 20), top <= cut) for cut in (11, 14, 18)]
    found.append((report, report.problem.flag_everything, top > 0))
    sized = [mc.Cost("referred", 3.03), mc.Cost("wrong", per_amount=1)]
    weighed = mc.evaluate(rows, replace(flat, costs=sized))
    pays = (1 - top / 20) * _AMOUNTS > 3.03
    found.append((weighed, weighed.choice.per_case.on_raw_scores, pays))
    answers = [(*entry, [True] * GAPS + mask[GAPS:].tolist()) for *entry, mask in found]
    return table, [*answers, (report, report.problem.flag_nothing, [False] * SIZE)]
