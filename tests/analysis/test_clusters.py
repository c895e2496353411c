"""Cases that share a day or a customer, against textbook formulas and simulations."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import metrics_core as mc
from benchmarks import clusters
from metrics_core.analysis.uncertainty.cross_validation import cross_validation
from metrics_core.analysis.uncertainty.sample import Sample
from metrics_core.analysis.uncertainty.variance import variance_of
from metrics_core.decision.check import check
from metrics_core.decision.record import make_record
from tests.support import REAL, flat, predictions

COSTS = mc.Scenario([mc.Cost("flagged", 1), mc.Cost("fn", 10)], 0.5)
WORLDS = {world.name: world for world in clusters.WORLDS}


def clustered(rows, **columns):
    kept = {role: pd.Series(values) for role, values in columns.items()}
    return replace(rows, kept=kept, columns={role: role for role in columns})


def days(numbers):
    return np.datetime64("2030-01-01", "s") + np.asarray(numbers).astype("m8[D]")


def shocked(seed, count=40, size=50, shock=1.0):
    rng, ids = np.random.default_rng(seed), np.repeat(np.arange(count), size)
    log_odds = rng.normal(-2, 1, len(ids))
    y = rng.random(len(ids)) < 1 / (1 + np.exp(-log_odds - shock * rng.normal(size=count)[ids]))
    return predictions(y, (1 / (1 + np.exp(-log_odds))).round(3)), ids


def test_the_design_effect_is_the_variance_of_cluster_totals_over_that_of_cases():
    rows, ids = shocked(0)
    values = rows.actual * 1.0
    effect = variance_of(Sample.of(clustered(rows, group=ids)).totals(values)).effect
    by_cluster = np.bincount(ids, values).var(ddof=1) * 40
    assert effect.ratio == pytest.approx(by_cluster / (values.var(ddof=1) * len(values)))
    assert (effect.column, effect.clusters, effect.df) == ("group", 40, 39)
    assert effect.inflation == pytest.approx(
        effect.ratio * (stats.t.ppf(0.975, 39) / stats.norm.ppf(0.975)) ** 2
    )


def test_copies_of_a_case_add_no_evidence():
    rows, _ = shocked(1, shock=0)
    source = np.repeat(np.arange(rows.rows), 8)
    once, copied = (
        mc.evaluate(own, COSTS).to_dict()
        for own in (rows, clustered(rows.take(source), group=source))
    )
    for key in ("roc_auc_interval", "average_precision_interval"):
        assert copied["ranking"][key] == pytest.approx(once["ranking"][key], abs=0.002)
    assert flat(copied["intervals"]["best"]) == pytest.approx(
        flat(once["intervals"]["best"]), rel=0.01
    )


def test_neighbouring_days_that_are_alike_make_blocks():
    rows, ids = shocked(2, 20, 250)
    values, date = rows.actual * 1.0, days(np.arange(rows.rows) // 50)  # five days to each shock
    by_day, in_truth = (
        variance_of(Sample.of(clustered(rows, **column)).totals(values)).effect
        for column in ({"date": date}, {"group": ids})
    )
    assert by_day.days_in_block >= 5 and 0.5 < by_day.ratio / in_truth.ratio < 2


@pytest.mark.parametrize("role", ["date", "group"])
def test_folds_keep_clusters_whole(role):
    rows, ids = shocked(3)
    cv = cross_validation(clustered(rows, **{role: days(ids) if role == "date" else ids}))
    for folds in cv.repeats:
        assert pd.Series(folds).groupby(ids).nunique().max() == 1
        assert np.bincount(folds).tolist() == [200] * 10


def test_rows_in_no_cluster_still_count():
    rows, ids = shocked(4, size=100)
    whole, gaps = (
        mc.evaluate(clustered(rows, group=own), COSTS).expected
        for own in (ids, np.where(np.arange(rows.rows) % 10, ids, np.nan))
    )
    assert gaps.saving_interval == pytest.approx(whole.saving_interval, rel=0.15)


def test_a_sure_floor_keeps_a_wider_margin():
    rows, _ = shocked(5, shock=0)
    source = np.repeat(np.arange(rows.rows), 20)
    copies, floor = rows.take(source), mc.Scenario(min_recall=0.8)
    once, as_new, as_copies = (
        mc.evaluate(own, floor).recommended.recall
        for own in (rows, copies, clustered(copies, group=source))
    )
    assert as_new < 0.815 < 0.83 < as_copies == pytest.approx(once, abs=0.01)


def test_a_forecasts_interval_allows_for_its_days():
    rng, ids = np.random.default_rng(0), np.repeat(np.arange(30), 40)
    errors = rng.normal(size=30)[ids] + rng.normal(size=len(ids))
    frame = pd.DataFrame({"actual": rng.normal(100, 20, len(ids)), "store_id": ids})
    frame["predicted"] = frame.actual + errors
    low, high = mc.evaluate(mc.load(frame, group="store_id")).intervals["bias"]
    means = np.bincount(ids, errors) / 40
    assert high - low == pytest.approx(2 * stats.t.ppf(0.975, 29) * stats.sem(means), rel=0.05)


def test_a_later_file_without_dates_gets_the_records_design_effects():
    world, rng = WORLDS["shocks by day, 60 days"], np.random.default_rng(0)
    failed = {"dated": 0, "undated": 0}
    for _ in range(12):
        first, later = world.draw(rng), mc.load(world.draw(rng).drop(columns="date"))
        for name, frame in (("dated", first), ("undated", first.drop(columns="date"))):
            failed[name] += check(make_record(mc.evaluate(mc.load(frame), COSTS)), later).fails
    assert failed["dated"] <= 1 < failed["undated"]


@pytest.mark.parametrize("name", ["flights, 40 days", "households, 300"])
def test_real_clusters_are_covered_with_no_column_named(name):
    if not REAL.exists():
        pytest.skip(f"{REAL} is absent")
    found = clusters.simulate(WORLDS[name], 25)
    assert found["coverage: saving"] >= 0.88
    assert max(found["false alarm: check"], found["false alarm: model_got_worse"]) <= 0.12
