"""The manual's GROUP BY for several cost columns, against the rows that it reduces."""

import re

import duckdb
import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from tests.support import FRAUD, ROOT


def test_a_pair_of_cuts_costs_the_same_on_the_rows():
    manual = (ROOT / "docs" / "performance.md").read_text("utf-8")
    query, rng = re.findall(r"```sql\n(.*?)```", manual, re.S)[1], np.random.default_rng(0)
    rows = pd.read_csv(FRAUD).rename(columns={"is_fraud": "actual"})
    rows = rows.assign(fee=rng.integers(5, 40, len(rows)), margin_rate=rng.random(len(rows)))
    with duckdb.connect() as db:
        db.register("predictions", rows)
        reduced = mc.load(db.sql(query).df(), count="cases", keep=["fee", "margin"])
    costs = [
        mc.Cost("flagged", 3),
        mc.Cost("tp", 0, 0.3),
        mc.Cost("fn", 0, 1),
        mc.Cost("fn", 0, 1, column="fee"),
        mc.Cost("fp", 0, 1, column="margin", action="decline"),
    ]
    best = mc.evaluate(reduced, mc.Scenario(costs, actions=["review", "decline"])).best
    mild, strong = (rows.score >= action.threshold for action in best.actions)
    each = np.select(
        [strong, mild],
        [(1 - rows.actual) * rows.amount * rows.margin_rate, 3 + 0.3 * rows.actual * rows.amount],
        rows.actual * (rows.amount + rows.fee),
    )
    assert 0 < strong.sum() < mild.sum() == best.flagged
    assert best.cost == pytest.approx(each.sum(), rel=1e-9)
