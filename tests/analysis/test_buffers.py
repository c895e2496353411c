"""A forecast's buffer, against a brute force and against real demand."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import metrics_core as mc
from metrics_core.analysis.uncertainty.cross_validation import cross_validation
from metrics_core.errors import InputError, Question
from metrics_core.present.outline import outline
from metrics_core.present.panel.buffer import buffer_data, with_unit_costs
from metrics_core.present.words import buffers
from tests.support import REAL

SIZES = {"flat": np.ones_like, "percent": np.abs, "root": lambda f: np.sqrt(np.abs(f))}
FOUR_TO_ONE = mc.Scenario([mc.Cost("under", 4), mc.Cost("over", 1)])


def loaded(table, **options):
    return mc.load(table, actual="actual", predicted="forecast", task="regression", **options)


def cost_of(table, forecasts, under, over):
    short = table.actual.to_numpy() - np.asarray(forecasts)
    return np.where(short > 0, short * under, -short * over)


def demand(rng, kind, rows=1500):
    """Errors that grow with the forecast as that kind of buffer does."""
    forecast = np.round(np.exp(rng.uniform(3, 8, rows)), 1)
    spread = {"flat": 4, "percent": 0.2, "root": 1}[kind] * SIZES[kind](forecast)
    actual = np.maximum(0, forecast + rng.normal(0, spread)).round()
    return pd.DataFrame({"actual": actual, "forecast": forecast})


@pytest.mark.parametrize("seed", range(12))
def test_each_kind_equals_a_brute_force(seed):
    rng, rows = np.random.default_rng(seed), 40
    forecast = rng.integers(-2, 40, rows) / 2
    actual = (forecast + rng.normal(0, 5, rows)).round()
    stops = seed % 2 == 0
    table = pd.DataFrame({"actual": actual.clip(0) if stops else actual, "forecast": forecast})
    table["price"], table["w"] = rng.integers(0, 9, rows) * 1.5, rng.integers(1, 9, rows) / 4
    fixed, share, over = map(float, rng.integers(1, 6, 3))
    lines = [mc.Cost("under", fixed, share / 10, column="price"), mc.Cost("over", over)]
    predictions = loaded(table, weight="w", keep=["price"])
    report = mc.evaluate(predictions, mc.Scenario(lines))
    under, weight = fixed + share / 10 * table.price.to_numpy(), table.w.to_numpy()

    def cheapest(size, weights):
        values = [0.0, *(table.actual - forecast)[size > 0] / size[size > 0]]
        total = [weights @ cost_of(table, forecast + v * size, under, over) for v in values]
        tied = [v for v, own in zip(values, total, strict=True) if own < min(total) + 1e-9]
        return min(tied, key=abs)

    def each(size, value):
        buffered = forecast + value * size
        return cost_of(table, buffered.clip(0) if stops else buffered, under, over)

    now = cost_of(table, forecast, under, over)
    repeats = cross_validation(predictions, ["column:price"]).repeats
    for found in report.to_dict()["regression"]["buffers"]:
        size = SIZES[found["kind"]](forecast)
        value = cheapest(size, weight)
        assert (found["value"], found["cost"]) == approx((value, weight @ each(size, value)))
        if seed < 2:
            held_out = sum(
                (weight * (folds == n)) @ each(size, cheapest(size, weight * (folds != n)))
                for folds in repeats
                for n in range(10)
            )
            saving = weight @ now - held_out / len(repeats)
            assert found["expected_saving"]["value"] == approx(saving)
    size = SIZES[report.recommended.policy.kind](forecast)
    on_curve = [weight @ each(size, value) for value in report.curve.values]
    assert report.curve.costs(report.unit_costs) == approx(on_curve)


@pytest.mark.parametrize("kind", SIZES)
def test_the_kind_that_made_the_errors_is_recommended_and_covers_every_size(kind):
    report = mc.evaluate(loaded(demand(np.random.default_rng(1), kind, 6000)), FOUR_TO_ONE)
    found = report.to_dict()["regression"]
    assert found["buffer"]["kind"] == kind and found["buffer"] in found["buffers"]
    assert found["best_offset"] == found["buffers"][0]["value"]
    assert [own["before"] for own in found["coverage"]] == approx([0.5] * 6, abs=0.05)
    assert [own["after"] for own in found["coverage"]] == approx([0.8] * 6, abs=0.05)
    assert outline(report)[0].parts[0].startswith("Add ")


def test_the_simplest_kind_stands_where_the_kinds_are_alike():
    kinds = []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        forecast = rng.uniform(95, 105, 150)
        table = pd.DataFrame({"actual": forecast + rng.normal(0, 10, 150), "forecast": forecast})
        kinds.append(mc.evaluate(loaded(table), FOUR_TO_ONE).recommended.policy.kind)
    assert kinds.count("flat") >= 18


def test_a_buffer_that_would_not_pay_on_new_cases_is_not_recommended():
    errors = np.r_[-10:0, 1:12] * 1.0
    table = pd.DataFrame({"actual": 100 + errors, "forecast": 100.0})
    report = mc.evaluate(loaded(table), mc.Scenario([mc.Cost("under", 1), mc.Cost("over", 1)]))
    assert report.best_offset == 1 and report.recommended.policy.value == 0
    assert buffers.recommendation(report)[0].startswith("Keep the forecasts as they are")


def test_counted_rows_and_the_order_of_rows_change_nothing():
    rng = np.random.default_rng(2)
    table = demand(rng, "percent", 60).assign(n=rng.integers(1, 5, 60))
    written_out = table.loc[table.index.repeat(table.n)].sample(frac=1, random_state=0)
    one, other = (
        mc.evaluate(rows, FOUR_TO_ONE).choice.tried
        for rows in (loaded(table, count="n"), loaded(written_out.drop(columns="n")))
    )
    for ours, theirs in zip(one, other, strict=True):
        assert ours.policy == theirs.policy
        assert ours.expected_saving.value == approx(theirs.expected_saving.value)
        assert ours.expected_saving.interval == approx(theirs.expected_saving.interval)


def test_rows_of_one_store_are_held_out_together():
    rng = np.random.default_rng(3)
    store = np.repeat(np.arange(12), 60)
    actual = 100 + rng.normal(0, 10, 12)[store] + rng.normal(0, 1, 720)
    table = pd.DataFrame({"actual": actual, "forecast": 100.0, "store": store})
    alone, together = (
        mc.evaluate(loaded(table, group=group), FOUR_TO_ONE).choice.tried[0].expected_saving
        for group in ("", "store")
    )
    assert together.value < alone.value
    assert np.ptp(together.interval) > 4 * np.ptp(alone.interval)


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (None, "“price”, which is empty .* first in row 5"),
        (-2.0, "“price”, is below zero .* row 5"),
    ],
)
def test_a_bad_price_is_named(cell, message):
    table = demand(np.random.default_rng(0), "flat", 30).assign(price=2.5)
    table.loc[3, "price"] = cell
    lines = [mc.Cost("under", per_amount=0.3, column="price"), mc.Cost("over", 0.1)]
    with pytest.raises(InputError, match=message):
        mc.evaluate(loaded(table, keep=["price"]), mc.Scenario(lines))


def test_a_gap_in_the_amount_is_asked_about():
    table = demand(np.random.default_rng(0), "flat", 30).assign(price=[None, *[2.5] * 29])
    with pytest.raises(Question, match="'price' has no amount at row 2"):
        loaded(table, amount="price")


def test_the_panel_gives_back_the_costs_that_it_was_given_and_keeps_their_names():
    table = demand(np.random.default_rng(0), "flat", 30).assign(price=2.5, cost=1.5)
    lines = [mc.Cost("under", 1, 0.3, "Lost sale"), mc.Cost("over", 0, 0.1, column="cost")]
    report = mc.evaluate(loaded(table, amount="price", keep=["cost"]), mc.Scenario(lines))
    terms = buffer_data(report)["terms"]
    assert with_unit_costs(report, {"terms": terms}) == report.scenario
    terms[1]["rate"] = 0.5
    moved = mc.evaluate(report.predictions, with_unit_costs(report, {"terms": terms}))
    assert moved.cost == approx(cost_of(table, table.forecast, 1 + 0.5 * 2.5, 0.15).sum())
    assert moved.scenario.costs[0].name == "Lost sale"
    assert buffers.costs(moved) == (
        "Each unit too low costs 50% of its “price” plus 1, and each unit too high 10% of its "
        "“cost”."
    )


@pytest.mark.skipif(not REAL.exists(), reason="the public files in ../shared/real are absent")
@pytest.mark.parametrize(
    ("under", "over", "cost", "values", "savings"),
    [
        (4, 1, 171_168, (12.1, 0.125), (19_280, 38_833, 37_282)),
        (1, 3, 116_655, (-11.8, -0.140), (11_228, 19_719, 20_445)),
    ],
)
def test_grocery_demand(under, over, cost, values, savings):
    table = pd.read_csv(REAL / "grocery_demand.csv")
    earlier, later = table[table.week <= 31], table[table.week > 31]
    scenario = mc.Scenario([mc.Cost("under", under), mc.Cost("over", over)])
    report = mc.evaluate(loaded(earlier), replace(scenario, volume=len(later)))
    tried = [rule.policy for rule in report.choice.tried]
    assert [buffer.value for buffer in tried[:2]] == approx(values, abs=5e-4)
    now = cost_of(later, later.forecast, under, over).sum()
    saved = [now - cost_of(later, buffer.apply(later), under, over).sum() for buffer in tried]
    assert [now, *saved] == approx([cost, *savings], abs=0.51)
    assert report.recommended.policy.kind != "flat"
    # The later weeks are as noisy as the earlier ones, so the difference has twice the variance.
    promised, realised = report.expected_saving, saved[tried.index(report.recommended.policy)]
    assert abs(realised - promised.value) < 2**0.5 * np.ptp(promised.interval) / 2
    assert report.to_dict()["dependence"]["column"] == "week"
