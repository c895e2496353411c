"""The GROUP BY in the manual, run in DuckDB, against the rows that it reduces."""

import re

import duckdb
import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from tests.support import FRAUD, FRAUD_COSTS, ROOT

MANUAL = (ROOT / "docs" / "performance.md").read_text("utf-8")
QUERY = re.search(r"```sql\n(.*?)```", MANUAL, re.S)[1]


def reduced(rows, query=QUERY):
    with duckdb.connect() as db:
        db.register("predictions", rows)
        return mc.load(db.sql(query).df(), count="cases", amount="amount")


@pytest.mark.parametrize("digits", [None, 4, 2])  # short scores sit exactly on the rounding's edges
def test_every_threshold_of_the_reduced_file_is_exact_on_the_rows(digits):
    rows = pd.read_csv(FRAUD).rename(columns={"is_fraud": "actual"})
    if digits:
        rows["score"] = rows.score.round(digits)
    edges = np.arange(1, 9000, 7) / 10_000
    rows.loc[: len(edges) - 1, "score"] = np.nextafter(edges, 0)
    report = mc.evaluate(reduced(rows), mc.Scenario(FRAUD_COSTS))
    assert report.predictions.rows < report.predictions.cases == 18_000
    scores, loss = rows.score.to_numpy(), (rows.actual * (25 + rows.amount)).to_numpy()
    for point in map(report.problem.point, range(1, len(report.sweep))):
        flagged = scores >= point.threshold
        assert point.flagged == flagged.sum()
        assert point.cost == pytest.approx(3.5 * flagged.sum() + loss[~flagged].sum(), rel=1e-9)


def test_the_fraud_sample_keeps_its_answer():
    rows = pd.read_csv(FRAUD).rename(columns={"is_fraud": "actual"})
    report = mc.evaluate(reduced(rows), mc.Scenario(FRAUD_COSTS))
    assert (report.best.threshold, report.best.flagged) == (0.017, 2797)
    assert report.best.cost == pytest.approx(12_784.42)
    assert report.model.roc_auc == pytest.approx(0.948327, abs=1e-3)


def test_grouping_by_a_band_of_amount_keeps_the_per_case_rule_close():
    band = re.search(r"such as `(FLOOR.*?)`", MANUAL)[1]
    rows = pd.read_csv(FRAUD).rename(columns={"is_fraud": "actual"})
    banded = reduced(rows, f"{QUERY}, {band}")
    report = mc.evaluate(banded, mc.Scenario(FRAUD_COSTS, capacity=400))
    assert report.choice.per_case.on_raw_scores.cost == pytest.approx(26_684.09, rel=0.01)
