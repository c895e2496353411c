"""Made-up payments for the tests of queries."""

import numpy as np
import pandas as pd
import pytest

ALL = "SELECT * FROM t"
in_each_database = pytest.mark.parametrize(
    "url", ["postgres", "mariadb", "sqlite", "duckdb"], indirect=True
)


def payments(size=3000, days=60, seed=0):
    """Some days have more fraud than their scores say, so a day's cases are alike."""
    rng = np.random.default_rng(seed)
    day = rng.integers(days, size=size)
    odds = rng.normal(-3, 1.6, size)
    chance = 1 / (1 + np.exp(-odds - rng.normal(0, 0.5, days)[day]))
    seconds = day * 86_400 + rng.integers(86_400, size=size)
    return pd.DataFrame(
        {
            "actual": (rng.random(size) < chance).astype(int),
            "score": 1 / (1 + np.exp(-odds)),
            "amount": rng.lognormal(3.5, 1.1, size).round(2),
            "created_at": pd.Timestamp("2025-01-01") + pd.to_timedelta(seconds, "s"),
        }
    )


def cost_of(rows, flagged):
    """At FRAUD_COSTS."""
    return 3.5 * flagged.sum() + (rows.actual * (25 + rows.amount))[~flagged].sum()
