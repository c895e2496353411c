"""The snippets are run, on the file as each engine reads it, and must flag what was counted."""

import csv
import json
import sqlite3

import duckdb
import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.evaluation.record import Record, make_record
from metrics_core.present.exports.rule import recorded_snippets, snippets
from tests.support import FRAUD, FRAUD_COSTS, FRAUD_FLAGS

SIZE = 240
COSTS = [mc.Cost("flagged", 3.5), mc.Cost("fn", 10)]
_RNG = np.random.default_rng(6)
# Three decimals, which is where 1 - x and x / 100 go wrong by a bit, and a few that already have.
P = np.r_[np.round(_RNG.random(SIZE - 4), 3), 1 - 0.7, 0.3, 1 - 0.93, 0.07]
Y = (_RNG.random(SIZE) < P).astype(int)
AMOUNT = np.round(_RNG.lognormal(2, 1, SIZE), 2)
WORDS = np.where(Y, "yes", "no")


def saved(tmp_path, **columns):
    path = tmp_path / "cases.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = zip(
            *(np.asarray(column, object).tolist() for column in columns.values()), strict=True
        )
        csv.writer(file).writerows([["n", *columns], *([n + 2, *r] for n, r in enumerate(rows))])
    return path


class Engines:
    """Each gives the row numbers that a snippet flags."""

    def __init__(self, path):
        self.frame = pd.read_csv(path)
        self.duck, self.lite = duckdb.connect(), sqlite3.connect(":memory:")
        self.duck.execute("SET autoinstall_known_extensions = false")
        # DuckDB would take a column that has "inf" in it for text.
        types = {"s": "DOUBLE"} if ",inf" in path.read_text("utf-8") else {}
        self.duck.read_csv(str(path), header=True, quotechar='"', dtype=types or None).create("t")
        self.frame.to_sql("t", self.lite, index=False)

    def flags(self, code):
        query, names = f"SELECT n FROM t WHERE {code.sql} ORDER BY n", {"df": self.frame.copy()}
        exec(code.python, names)
        return {
            "duckdb": [n for (n,) in self.duck.execute(query).fetchall()],
            "sqlite": [n for (n,) in self.lite.execute(query)],
            "pandas": self.frame.n[names["flagged"]].tolist(),
        }

    def agree(self, report, point, rows):
        assert len(rows) == point.totals.positive_rows + point.totals.negative_rows
        code = snippets(report, point)
        for engine, flagged in self.flags(code).items():
            assert flagged == list(rows), (engine, code)


def check_thresholds(path, expected_origin, **options):
    predictions = mc.load(path, actual="y", **options)
    assert {k: getattr(predictions.model.origin, k) for k in expected_origin} == expected_origin
    report, engines = mc.evaluate(predictions, mc.Scenario(COSTS)), Engines(path)
    scores, numbers = predictions.model.values, predictions.numbers_of(np.arange(predictions.rows))
    awkward = [
        t for t in np.unique(scores) if min(abs(t - np.array([0.3, 0.7, 0.07, 0.93]))) < 1e-9
    ]
    for threshold in [*np.unique(scores)[::9], *awkward, report.best.threshold]:
        flagged = scores <= threshold if predictions.lower_is_positive else scores >= threshold
        engines.agree(report, report.at(float(threshold)), numbers[flagged])
    engines.agree(report, report.flag_nothing, [])
    engines.agree(report, report.flag_everything, numbers)


CONFIDENT = {
    "y": WORDS,
    "said": np.where(P >= 0.5, "yes", "no"),
    "c": np.round(np.maximum(P, 1 - P), 3),
}
AS_CONFIDENCE = {"score": "c", "predicted": "said", "score_is": "confidence"}
KINDS = {
    "plain": ({"y": Y, "s": P}, {"score": "s"}, {"divisor": 1}),
    "every digit": ({"y": Y, "s": P**7 / 3}, {"score": "s"}, {"divisor": 1}),
    "negative": ({"y": Y, "s": P * 9 - 5}, {"score": "s"}, {"divisor": 1}),
    "low is positive": (
        {"y": Y, "s": np.rint(850 - 500 * P).astype(int)},
        {"score": "s", "lower_is_positive": True},
        {"divisor": 1},
    ),
    "percent": (
        {"y": Y, "s": np.round(P * 100, 1)},
        {"score": "s", "score_is": "percent"},
        {"divisor": 100},
    ),
    "computed percent": (
        {"y": Y, "s": P * 100},
        {"score": "s", "score_is": "percent"},
        {"divisor": 100},
    ),
    "the other class": (
        {"y": WORDS, "prob_no": P[::-1]},
        {"score": "prob_no", "positive": "yes"},
        {"complement": True},
    ),
    "the other class in percent": (
        {"y": WORDS, "prob_no": np.round(100 - P * 100, 1)},
        {"score": "prob_no", "positive": "yes", "score_is": "percent"},
        {"complement": True, "divisor": 100},
    ),
    "confidence": (CONFIDENT, AS_CONFIDENCE, {"predicted_column": "said"}),
    "list": (
        {"y": Y, "s": [json.dumps([1 - p, p]) for p in P.tolist()]},
        {"score": "s"},
        {"element": 1},
    ),
    "labelled": (
        {
            "y": np.where(Y, "it's.bad", "fine"),
            "s": [json.dumps({"fine": 1 - p, "it's.bad": p}) for p in P.tolist()],
        },
        {"score": "s", "positive": "it's.bad"},
        {"element": "it's.bad"},
    ),
    "gaps": (
        {"y": Y, "s": ["", "inf", "-inf", "NaN", *P[4:].tolist()]},
        {"score": "s"},
        {"divisor": 1},
    ),
    "codes for no score": (
        {"y": Y, "s": [9999, -1, 9999, -1, *P[4:].tolist()]},
        {"score": "s", "no_score": [9999, -1]},
        {"divisor": 1},
    ),
    "a code for no score, low is positive": (
        {"y": Y, "s": [0, 0, *np.rint(850 - 500 * P[2:]).tolist()]},
        {"score": "s", "no_score": 0, "lower_is_positive": True},
        {"divisor": 1},
    ),
    "gaps, low is positive": (
        {"y": Y, "s": ["", "inf", "-inf", "NaN", *P[4:].tolist()]},
        {"score": "s", "lower_is_positive": True},
        {"divisor": 1},
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_threshold_flags_the_counted_rows(tmp_path, kind):
    columns, options, origin = KINDS[kind]
    check_thresholds(saved(tmp_path, **columns), origin, **options)


@pytest.mark.parametrize("name", ['a"; DROP TABLE t; --', "it's \\ ]{0} %s", "select", "größe 分"])
def test_a_column_name_stays_a_name(tmp_path, name):
    check_thresholds(saved(tmp_path, y=Y, **{name: P}), {"column": name}, score=name)


@pytest.mark.parametrize(
    "positive, negative",
    [
        (["1"], "0"),
        (["1.0"], "0.0"),
        (["True"], "False"),
        (["yes"], "no"),
        (["O'Neil"], "x"),
        (["Fraud", "FRAUD", " fraud"], "ok"),
        (["Überfällig"], "bezahlt"),
    ],
)
def test_predicted_classes(tmp_path, positive, negative):
    said = [positive[n % len(positive)] if p >= 0.6 else negative for n, p in enumerate(P)]
    said[0] = ""
    path = saved(tmp_path, y=np.where(Y, positive[0], negative), said=said)
    predictions = mc.load(path, actual="y", predicted="said", score="", positive=positive[0])
    report, engines = mc.evaluate(predictions), Engines(path)
    engines.agree(report, report.current, np.flatnonzero(P[1:] >= 0.6) + 3)
    engines.agree(report, report.flag_everything, range(3, SIZE + 2))
    engines.agree(report, report.flag_nothing, [])


@pytest.mark.parametrize(
    "cell",
    [
        lambda p: f"[{1 - p} {p}]",
        lambda p: json.dumps({"type": 1, "values": [1 - p, p]}),
        lambda p: str([{"label": "no", "score": 1 - p}, {"label": "yes", "score": p}]),
    ],
)
def test_python_reads_lists_that_sql_cannot(tmp_path, cell):
    path = saved(tmp_path, y=WORDS, s=["", *map(cell, P[1:].tolist())])
    report = mc.evaluate(mc.load(path, actual="y", score="s"))
    code, names = snippets(report, report.at(0.4)), {"df": pd.read_csv(path)}
    exec(code.python, names)
    assert names["flagged"].tolist() == [False, *(P[1:] >= 0.4)]
    assert "The SQL takes" in code.assumes[0]


@pytest.mark.parametrize(
    "kind", ["plain", "percent", "the other class", "confidence", "list", "codes for no score"]
)
@pytest.mark.parametrize("missing", ["leave-out", "median", "zero"])
def test_the_per_case_rule(tmp_path, kind, missing):
    columns, options, _ = KINDS[kind]
    path = saved(tmp_path, **columns, amount=[""] * 20 + AMOUNT[20:].tolist())
    predictions = mc.load(path, actual="y", amount="amount", missing_amount=missing, **options)
    engines, costs = Engines(path), [mc.Cost("flagged", 3.5), mc.Cost("fn", 5, 0.5)]
    for settings in ({}, {"capacity": 50}, {"capacity": 0}, {"prevalence": 0.2}):
        report = mc.evaluate(predictions, mc.Scenario(costs, **settings))
        point = report.per_case.point
        by_engine = engines.flags(snippets(report, point))
        assert by_engine["duckdb"] == by_engine["sqlite"] == by_engine["pandas"]
        outcomes = Y[np.array(by_engine["pandas"], int) - 2]
        counted = point.totals.positive_rows, point.totals.negative_rows
        assert (outcomes.sum(), (1 - outcomes).sum()) == counted


def test_a_case_that_just_breaks_even_is_flagged(tmp_path):
    path = saved(tmp_path, y=["no", "yes", "no"], prob_no=[0.9, 0.81, 0.95], amount=[100] * 3)
    predictions = mc.load(path, actual="y", score="prob_no", positive="yes", amount="amount")
    report = mc.evaluate(predictions, mc.Scenario([mc.Cost("flagged", 10), mc.Cost("fn", 0, 1)]))
    Engines(path).agree(report, report.per_case.point, [2, 3])


@pytest.mark.parametrize("kind", ["confidence", "codes for no score"])
def test_a_record_gives_the_same_rule(tmp_path, kind):
    columns, options, _ = KINDS[kind]
    predictions = mc.load(saved(tmp_path, **columns), actual="y", **options)
    report = mc.evaluate(predictions, mc.Scenario(COSTS))
    record = Record.from_json(make_record(report).to_json())
    assert recorded_snippets(record) == snippets(report, report.best)


@pytest.mark.parametrize(
    "flags, count",
    [
        ([], 2797),
        (["--capacity", 400], 399),
        (["--rule", "today"], 122),
        (["--rule", "per-case"], 2102),
        (["--rule", "per-case", "--capacity", 400], 400),
    ],
)
def test_the_command_line_on_the_fraud_sample(cli, flags, count):
    sql = cli("report", FRAUD, *FRAUD_FLAGS, *flags, "--format", "sql").out
    assert len(duckdb.read_csv(str(FRAUD)).filter(sql)) == count
    names = {"df": pd.read_csv(FRAUD)}
    exec(cli("report", FRAUD, *FRAUD_FLAGS, *flags, "--format", "python").out, names)
    assert names["flagged"].sum() == count


def test_an_ordinary_rule_reads_simply(fraud):
    report = mc.evaluate(fraud, mc.Scenario(FRAUD_COSTS))
    code = snippets(report, report.best)
    assert code.sql == '"score" >= 0.017 AND ABS("score") < 1e308'
    assert "\n" not in code.python
