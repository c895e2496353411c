"""The sweep, against scikit-learn, a bare sort and the fastest peer; and recalibration."""

import sys
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import metrics

import metrics_core as mc
from benchmarks.shared import MILLION, Row, columns, label, seconds
from metrics_core.analysis.probabilities.recalibration import recalibrated
from metrics_core.analysis.ranking.sweep import sweep_of
from metrics_core.predictions import Model


def ours(y: np.ndarray, scores: np.ndarray, **extra: Any) -> tuple[Any, Any]:
    curve = mc.sweep(y, scores, **extra)
    if curve.has_amounts:  # amounts are summed only on demand, so demand them, for both classes
        totals = curve.at(0.5)
        assert totals.amount("tp") + totals.amount("fp") > 0
    return curve.roc_auc, curve.average_precision


def theirs(y: np.ndarray, scores: np.ndarray, weight: np.ndarray | None) -> tuple[Any, Any]:
    metrics.roc_curve(y, scores, sample_weight=weight)
    metrics.precision_recall_curve(y, scores, sample_weight=weight)
    return (
        metrics.roc_auc_score(y, scores, sample_weight=weight),
        metrics.average_precision_score(y, scores, sample_weight=weight),
    )


def peer(y: np.ndarray, scores: np.ndarray) -> tuple[float, float]:
    """scors, in Rust. Sorting once for both areas, it beats polars-ds and rapidstats."""
    scors = import_module("scors")
    order = scors.argsort(scores)
    labels, ordered = y[order], scores[order]
    given = {"order": scors.Order.ASCENDING}
    return scors.roc_auc(labels, ordered, **given), scors.average_precision(
        labels, ordered, **given
    )


def at_ten_million() -> Iterator[Row]:
    for name, rate, target in (("2% positive", 0.02, 10), ("balanced", 0.5, 5)):
        data = columns(10 * MILLION, rate)
        y, scores = data["is_fraud"], data["score"]
        if find_spec("scors"):
            np.testing.assert_allclose(ours(y, scores), peer(y, scores), rtol=1e-9)
            fast, slow = (seconds(partial(work, y, scores), 5) for work in (ours, peer))
            measured = f"{fast:.3f} s; scors {slow:.2f} s"
            yield Row(f"two areas, 10M rows, {name}", measured, slow / fast, "× faster", target)
        else:
            print("To compare with the fastest peer, pip install scors.", file=sys.stderr)
        rows = mc.Predictions("binary", y, (Model("score", "score", scores, True),), ("0", "1"))
        sweep_of(rows)
        wait = seconds(partial(recalibrated, rows), 1)
        yield Row(f"recalibration, 10M rows, {name}", "ten fits", wait, " s", at_most=5)


def run(scratch: Path) -> Iterator[Row]:
    yield from at_ten_million()
    for rows in (MILLION, 10 * MILLION):
        skewed = columns(rows)
        rounded = skewed | {"score": skewed["score"].round(3)}
        weights = {"weight": np.random.default_rng(1).uniform(0.5, 2, rows)}
        amounts = {"amount": skewed["amount"]}
        cases = (
            ("2% positive", skewed, {}, 40),
            ("balanced", columns(rows, 0.5), {}, 8),
            ("weights", skewed, weights, 8),
            ("amounts", skewed, amounts, 8),
            ("weights, three-digit scores", rounded, weights, 8),
            ("amounts, three-digit scores", rounded, amounts, 8),
        )
        for name, data, extra, target in cases:
            y, scores, areas = data["is_fraud"], data["score"], []
            slow = seconds(
                lambda: areas.append(theirs(y, scores, extra.get("weight"))),  # noqa: B023
                3 if rows == MILLION else 1,
            )
            np.testing.assert_allclose(ours(y, scores, **extra), areas[0], rtol=1e-9)
            fast, work = (
                seconds(partial(ours, y, scores, **extra)),
                f"sweep, {label(rows)} rows, {name}",
            )
            yield Row(
                work, f"{fast:.3f} s; scikit-learn {slow:.2f} s", slow / fast, "× faster", target
            )
            if target == 40:
                sort = seconds(partial(np.sort, scores))
                yield Row(
                    work, f"{fast:.3f} s; np.sort {sort:.3f} s", fast / sort, "×", at_most=2.5
                )
