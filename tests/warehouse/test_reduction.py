"""The totals that the product has a database make, against the rows that they stand for."""

import numpy as np
import pandas as pd
import pytest
import sqlalchemy as sa

import metrics_core as mc
from metrics_core.decision.record import make_record
from metrics_core.warehouse import tables
from tests.support import FRAUD, FRAUD_COSTS, FRAUD_FLAGS, REAL
from tests.warehouse.rows import ALL, cost_of, in_each_database, payments

COSTS = mc.Scenario(FRAUD_COSTS)
DIALECTS = {"postgresql": "postgres", "mariadb": "mysql", "sqlite": "sqlite", "duckdb": "duckdb"}


def reduced(url, **options):
    return mc.load_sql(ALL, url, reduce=True, **options)


def some_points(report, most=60):
    steps = np.unique(np.linspace(1, len(report.sweep) - 2, most).astype(int))
    return [report.recommended, *map(report.problem.point, steps.tolist())]


def assert_the_sql_flags_those_counted(report, url, execute):
    points, dialect = some_points(report), DIALECTS[sa.make_url(url).get_backend_name()]
    sums = (f"SUM(CASE WHEN {point.policy.sql(dialect)} THEN 1 ELSE 0 END)" for point in points)
    assert list(execute(f"SELECT {', '.join(sums)} FROM t")[0]) == [p.flagged for p in points]


@in_each_database
def test_counts_and_costs_are_exact_and_the_rule_flags_those_rows(url, hold, execute):
    rows = payments(4000, days=12)
    edges = np.arange(100, 1000) / 10_000  # scores on a step, and just under one
    rows.loc[:1799, "score"] = [*edges, *np.nextafter(edges, 0)]
    rows["customer_id"] = np.arange(len(rows)) % 700
    hold(rows.rename(columns={"score": "Risk %"}), amount=sa.Numeric(12, 2))
    predictions = reduced(url, score="Risk %", group="customer_id")
    assert predictions.cases == 4000 and predictions.kept["created_at"].nunique() == 12
    assert 32 < predictions.kept["customer_id"].nunique() <= 64
    report = mc.evaluate(predictions, COSTS)
    for point in some_points(report):
        flagged = rows.score >= point.threshold
        assert (point.flagged, point.tp) == (flagged.sum(), rows.actual[flagged].sum())
        assert point.cost == pytest.approx(cost_of(rows, flagged), rel=1e-9)
    assert_the_sql_flags_those_counted(report, url, execute)


@pytest.mark.parametrize("url", ["postgres", "duckdb"], indirect=True)
@pytest.mark.parametrize("kind", [sa.REAL(), sa.Numeric(6, 4)], ids=str)
def test_scores_in_32_bits_or_as_decimals(url, hold, execute, kind):
    rows = payments(2000)
    hold(rows.assign(score=rows.score.round(3)), score=kind)
    assert_the_sql_flags_those_counted(mc.evaluate(reduced(url), COSTS), url, execute)


SCALES = {
    "percentages": (lambda s: 100 * s, {"score_is": "percent"}),
    "low is positive": (lambda s: 850 - 550 * s, {"lower_is_positive": True}),
    "log odds": (lambda s: np.log(s / (1 - s)), {}),
    "millions": (lambda s: 3e7 * s, {}),
    "narrow": (lambda s: 5000 + s / 10, {}),
    "tiny": (lambda s: s / 1000, {}),
    "near one": (lambda s: 1 - (1 - s) / 100, {}),
    "a code for none": (lambda s: s.where(s.index % 50 > 0, 9999), {"no_score": "9999"}),
    "not finite": (lambda s: s.where(s.index % 50 > 0, np.inf), {}),
}


@pytest.mark.parametrize("scale", SCALES)
def test_any_scale_of_score(url, hold, execute, scale):
    convert, options = SCALES[scale]
    rows = payments().drop(columns="created_at")
    hold(rows := rows.assign(score=convert(rows.score)))
    report = mc.evaluate(reduced(url, score="score", **options), COSTS)
    assert_the_sql_flags_those_counted(report, url, execute)
    full = mc.evaluate(mc.load(rows, score="score", **options), COSTS)
    assert full.best.cost <= report.best.cost + 1e-6 <= 1.01 * full.best.cost


def test_the_other_classs_probability(url, hold, execute):
    rows = payments()
    hold(rows.assign(prob_0=(1 - rows.score).round(4)).drop(columns="score"))
    predictions = reduced(url, positive="1")
    assert predictions.model.origin.complement
    assert_the_sql_flags_those_counted(mc.evaluate(predictions, COSTS), url, execute)


def test_automation(url, hold, execute):
    rows = payments()
    hold(pd.DataFrame({"is_right": 1 - rows.actual, "sure": 1 - rows.score}))
    predictions = reduced(url, correct="is_right", confidence="sure")
    assert predictions.is_reduced and predictions.positives == rows.actual.sum()
    report = mc.evaluate(predictions, mc.Scenario([mc.Cost("flagged", 1), mc.Cost("fn", 8)]))
    assert_the_sql_flags_those_counted(report, url, execute)


def test_counts_weights_segments_and_further_columns_stay_exact(url, hold):
    rng, rows = np.random.default_rng(0), pd.read_csv(FRAUD).rename(columns={"is_fraud": "actual"})
    size = len(rows)
    rows = rows.assign(fee=rng.integers(5, 40, size), n=rng.integers(0, 4, size))
    rows = rows.assign(w=rng.uniform(1, 3, size), split=rng.choice(["train", "test"], size))
    hold(rows)
    predictions = reduced(url, count="n", weight="w", keep="fee", segment="country_risk")
    costs = [
        mc.Cost("flagged", 3),
        mc.Cost("tp", 0, 0.3),
        mc.Cost("fn", 0, 1),
        mc.Cost("fn", 0, 1, column="fee"),
        mc.Cost("fp", 0, 0.3, action="decline"),
    ]
    best = mc.evaluate(predictions, mc.Scenario(costs, actions=["review", "decline"])).best
    rows = rows[rows.split == "test"]
    mild, strong = (rows.score >= action.threshold for action in best.actions)
    each = np.select(
        [strong, mild],
        [(1 - rows.actual) * rows.amount * 0.3, 3 + 0.3 * rows.actual * rows.amount],
        rows.actual * (rows.amount + rows.fee),
    )
    assert 0 < strong.sum() < mild.sum()
    assert best.cost == pytest.approx((each * rows.n * rows.w).sum(), rel=1e-9)
    by_segment = pd.Series(predictions.count).groupby(predictions.kept["country_risk"]).sum()
    assert by_segment.to_dict() == rows.groupby("country_risk").n.sum().to_dict()


def test_a_large_result_is_reduced_unasked_even_if_sorted(url, hold, monkeypatch):
    monkeypatch.setattr(tables, "REDUCE_ABOVE", 5000)
    monkeypatch.setattr(tables, "SAMPLE_ROWS", 1000)
    hold(rows := payments(6000, days=5).sort_values(["actual", "created_at"]))
    first, again = mc.load_sql(ALL, url), mc.load_sql(ALL, url)
    assert first.is_reduced and first.rows < 6000 and first.sha256 == again.sha256
    assert (first.cases, first.positives) == (6000, rows.actual.sum())
    assert first.options == mc.load(rows).options  # so a record of it applies to a plain file
    assert "6,000 rows were reduced" in str(first.notes[0])
    assert not mc.load_sql(ALL, url, reduce=False).is_reduced
    assert not mc.load_sql(f"{ALL} LIMIT 5000 OFFSET 1000", url).is_reduced


def test_a_predicted_class_is_the_baseline_even_if_the_sample_shows_a_cut(url, hold, monkeypatch):
    monkeypatch.setattr(tables, "SAMPLE_ROWS", 500)
    rows = payments(6000, days=3)
    rows["predicted"] = (rows.score >= 0.2345).astype(int)
    rows.loc[rows.score.idxmax(), "predicted"] = 0
    hold(rows)
    current = mc.evaluate(reduced(url), COSTS).current
    assert current.cost == pytest.approx(cost_of(rows, rows.predicted == 1))


def test_gaps_are_counted_in_cases(url, hold):
    rows = payments(days=3)
    rows.loc[:199, "score"], rows.loc[200:349, "amount"] = None, None
    hold(rows)
    with pytest.raises(mc.Question, match="no amount"):
        reduced(url, amount="amount")
    predictions = reduced(url, amount="amount", missing_amount="leave-out")
    said = " ".join(map(str, predictions.notes))
    assert "200 cases where 'score' is missing" in said and "150 cases where 'amount'" in said
    assert [str(note)[:30] for note in predictions.warnings] == ["12% of the cases (350) were le"]
    filled = reduced(url, amount="amount", missing_amount="median")
    expected = rows.amount.fillna(rows.amount.median())[200:].sum()
    assert filled.amount @ filled.count == pytest.approx(expected, rel=0.005)


def test_what_needs_single_rows_gets_them_or_is_refused(url, hold, cli, monkeypatch):
    rows = payments()
    hold(rows.assign(forecast=rows.amount * (0.9 + rows.score)))
    forecast = {"actual": "amount", "predicted": "forecast"}
    with pytest.raises(mc.InputError, match="forecast's errors need single rows"):
        reduced(url, **forecast)
    monkeypatch.setattr(tables, "REDUCE_ABOVE", 100)
    monkeypatch.setattr(tables, "SAMPLE_ROWS", 1000)
    assert mc.load_sql(ALL, url, **forecast).rows == 3000
    run = cli("report", "--connection", url, "--query", ALL, *FRAUD_FLAGS, "--format", "flagged")
    assert run.status == 2 and "no single cases" in run.err


def test_deciding_again_on_a_large_result(url, hold, monkeypatch):
    monkeypatch.setattr(tables, "REDUCE_ABOVE", 100)
    record = make_record(mc.evaluate(mc.load(payments()), COSTS))
    later = payments(seed=1)
    hold(later := later.assign(retrained=later.score**0.5))
    expected = cost_of(later, later.score >= record.policy.threshold)
    for options in ({}, {"score": "retrained"}):
        predictions = mc.load_sql(ALL, url, after=record, same_model=True, **options)
        assert predictions.is_reduced == (not options)
        assert mc.evaluate(predictions).current.cost == pytest.approx(expected)


def width(interval):
    return interval[1] - interval[0]


def assert_close(rows, url, scenario, **options):
    report = mc.evaluate(reduced(url, **options), scenario)
    found, full = report.to_dict(), mc.evaluate(mc.load(rows, **options), scenario).to_dict()
    ratios = {
        "cost": [each["best"]["cost"] for each in (found, full)],
        "saving": [each["expected"]["saving"] for each in (found, full)],
        "interval": [width(each["expected"]["saving_interval"]) for each in (found, full)],
        "design effect": [each["dependence"]["design_effect"] for each in (found, full)],
        "backtest": [sum(p["realised"] for p in each["backtest"]) for each in (found, full)],
        "per-case cost": [each["per_case"]["cost"] for each in (found, full)],
        "roc auc": [each["ranking"]["roc_auc"] for each in (found, full)],
    }
    ratios = {name: ours / theirs for name, (ours, theirs) in ratios.items()}
    print(report.predictions.rows, ratios)
    assert ratios == pytest.approx(dict.fromkeys(ratios, 1), abs=0.02)
    assert [p["cases"] for p in found["backtest"]] == [p["cases"] for p in full["backtest"]]
    return report


@pytest.mark.parametrize("most_totals", [1_000_000, 100], ids=["finest", "coarsest"])
def test_intervals_backtest_and_per_case_rule_stay_close(url, hold, monkeypatch, most_totals):
    monkeypatch.setattr(tables, "MOST_TOTALS", most_totals)
    hold(rows := payments(40_000, days=40))
    report = assert_close(rows, url, COSTS)
    rule = mc.evaluate(report.predictions, mc.Scenario(FRAUD_COSTS, rule="per_case")).recommended
    flagged = rule.policy.apply(rows)
    print(flagged.sum() / rule.flagged, cost_of(rows, flagged) / rule.cost)
    assert flagged.sum() == pytest.approx(rule.flagged, rel=0.03)
    assert cost_of(rows, flagged) == pytest.approx(rule.cost, rel=0.01)


@pytest.mark.skipif(not REAL.exists(), reason="needs ../shared/real")
def test_real_flights_stay_close(url, hold, monkeypatch):
    monkeypatch.setattr(tables, "MOST_TOTALS", 100_000)
    rows = pd.read_parquet(REAL / "flights.parquet")
    amounts = np.random.default_rng(0).lognormal(6, 1, len(rows))  # the file has none
    hold(rows := rows.assign(amount=amounts))
    costs = [mc.Cost("flagged", 20), mc.Cost("fn", 50, 0.1)]
    assert_close(rows, url, mc.Scenario(costs), actual="late", score="score")


def test_a_group_is_kept_in_sets_or_its_loss_is_a_warning(url, hold, monkeypatch):
    rng = np.random.default_rng(0)
    customer = rng.integers(500, size=20_000)
    odds = rng.normal(-1.5, 1, len(customer))
    chance = 1 / (1 + np.exp(-odds - rng.normal(0, 1, 500)[customer]))
    rows = pd.DataFrame({"customer_id": customer, "score": 1 / (1 + np.exp(-odds))})
    hold(rows := rows.assign(actual=(rng.random(len(rows)) < chance).astype(int)))

    def interval(predictions):
        report = mc.evaluate(predictions, mc.Scenario([mc.Cost("fp", 1), mc.Cost("fn", 4)]))
        return width(report.to_dict()["expected"]["saving_interval"])

    full = interval(mc.load(rows))
    assert interval(mc.load(rows, group="")) < 0.6 * full
    assert interval(reduced(url)) == pytest.approx(full, rel=0.2)
    monkeypatch.setattr(tables, "MOST_TOTALS", 1000)
    assert [note.code for note in reduced(url).warnings] == ["group_not_kept"]
