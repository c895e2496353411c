"""Single facts about exported rules. test_one_rule.py holds all their forms equal."""

import html
import io
import json
import re
import sqlite3
import subprocess
import sys

import duckdb
import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.decision.record import Record, make_record
from metrics_core.errors import InputError
from metrics_core.policy import DIALECTS, Cut, Score, Threshold
from metrics_core.present.exports.record_page import record_page
from metrics_core.reading import Origin
from tests.exports.ways import WAYS
from tests.support import FRAUD, FRAUD_COSTS, FRAUD_FLAGS, ROOT

ROWS = pd.read_csv(FRAUD)[["is_fraud", "score", "amount"]]


def on_column(name, threshold=0.5, **origin):
    return Threshold(Score(Origin(name, **origin)), cut=Cut(threshold))


def rescaled(tmp_path, **column):
    path = tmp_path / "rescaled.csv"
    ROWS.drop(columns="score").assign(**column).to_csv(path, index=False)
    return path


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
    policy = mc.evaluate(fraud, mc.Scenario(FRAUD_COSTS)).best.policy
    assert policy.sql() == "score >= 0.017 AND score BETWEEN -1e308 AND 1e308"
    assert policy.sql("mysql") == "`score` >= 0.017 AND ABS(`score`) < 1e308"
    assert "\n" not in policy.python()


def test_a_dialect_on_both_commands(cli, fraud, tmp_path):
    record = tmp_path / "decision.json"
    record.write_text(make_record(mc.evaluate(fraud, mc.Scenario(FRAUD_COSTS))).to_json(), "utf-8")
    for command in (["report", FRAUD, *FRAUD_FLAGS], ["record", record]):
        assert cli(*command, "--format", "sql").out.startswith("score >= ")
        named = cli(*command, "--format", "sql", "--dialect", "sqlserver")
        assert named.out.startswith("[score] >= 0.017 ")
        assert "parser only" in named.err
        unknown = cli(*command, "--format", "sql", "--dialect", "db2")
        assert unknown.status == 2 and all(name in unknown.err for name in DIALECTS)
        assert "goes with --format sql" in cli(*command, "--dialect", "mysql").err


def test_sqlglot_is_imported_only_for_a_dialect():
    code = (
        "import sys; from metrics_core.policy import *; rule = Threshold(Score(), cut=Cut(0.5));"
        "rule.sql(); assert 'sqlglot' not in sys.modules;"
        "rule.sql('spark'); assert 'sqlglot' in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


def test_a_rule_that_sql_cannot_express_is_refused_and_still_printed(cli, tmp_path):
    predictions = WAYS["an array of records"].load(tmp_path)
    flags = ["--actual", "y", "--score", "s", *FRAUD_FLAGS, "--format", "sql"]
    result = cli("report", tmp_path / "cases.parquet", *flags)
    assert (result.status, result.out) == (2, "")
    assert "Which database" in result.err and "--dialect" in result.err
    result = cli("report", tmp_path / "cases.parquet", *flags, "--dialect", "mysql")
    assert "BigQuery" in result.err and "--format python" in result.err
    record = make_record(mc.evaluate(predictions, mc.Scenario(FRAUD_COSTS)))
    assert "It depends on the database" in record_page(record)


def test_what_the_databases_that_are_only_parsed_lack():
    assert "1e308" not in on_column("s").sql("oracle")
    with pytest.raises(InputError, match="no number of the size of 1e-200"):
        on_column("s", 1e-200).sql("oracle")
    confident = on_column("s", predicted_column="said", positive_spellings=("ü",))
    assert "N'ü'" in confident.sql("sqlserver") and "CASE" not in confident.sql("sqlserver")
    assert "<> ''" not in confident.sql("oracle")
    assert "match in case" in confident.sql_notes("snowflake")[0]
    with pytest.raises(InputError, match="does not say how"):
        on_column("s", element="yes").sql("postgres")


def test_sqlite_takes_neither_a_gap_nor_a_wrong_name_for_a_high_score():
    lite = sqlite3.connect(":memory:")
    lite.executescript("CREATE TABLE t (s REAL); INSERT INTO t VALUES (''), ('NaN'), ('0.7')")
    query = "SELECT s FROM t WHERE {}"
    assert lite.execute(query.format(on_column("s").sql("sqlite"))).fetchall() == [(0.7,)]
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        lite.execute(query.format(on_column("score").sql("sqlite")))


def test_scores_in_32_bits_at_the_cut(tmp_path):
    scores = ROWS.score.round(2)
    ROWS.assign(score=scores.astype(np.float32)).to_parquet(tmp_path / "single.parquet")
    point = mc.evaluate(mc.load(tmp_path / "single.parquet")).at(0.02)
    widened = pd.DataFrame({"score": scores.astype(np.float32).astype(float)})
    assert (widened.score >= 0.02).sum() == 2117
    assert point.flagged == len(duckdb.from_df(widened).filter(point.policy.sql())) == 3024


@pytest.mark.parametrize("scale", [lambda p: p * 100, lambda p: (1 - p) * 100])
def test_percentages_with_the_dust_of_arithmetic(scale):
    p = np.r_[np.arange(0, 1000, 7) / 1000, 1 - 0.7, 0.3, 1 - 0.93, 0.07]
    name = "prob_no" if scale(0) else "prob_yes"
    frame = pd.DataFrame({"y": np.where(p > 0.6, "yes", "no"), name: scale(p)})
    report = mc.evaluate(mc.load(frame, actual="y", score=name, positive="yes"))
    for point in map(report.problem.point, range(len(report.sweep))):
        assert point.policy.apply(frame).sum() == point.flagged
        assert len(duckdb.from_df(frame).filter(point.policy.sql())) == point.flagged


def test_a_case_that_just_breaks_even_is_flagged():
    frame = pd.DataFrame({"y": ["no", "yes", "no"], "prob_no": [0.9, 0.81, 0.95], "amount": 100})
    predictions = mc.load(frame, actual="y", score="prob_no", positive="yes", amount="amount")
    report = mc.evaluate(predictions, mc.Scenario([mc.Cost("flagged", 10), mc.Cost("fn", 0, 1)]))
    assert report.choice.per_case.on_raw_scores.policy.apply(frame).tolist() == [True, True, False]
    assert len(duckdb.from_df(frame).filter(report.choice.per_case.on_raw_scores.policy.sql())) == 2


def test_apply_keeps_the_index_and_names_what_is_wrong():
    rule = on_column("s")
    frame = pd.DataFrame({"s": pd.array([0.9, None, 0.1], "Float64")}, index=["a", "a", "b"])
    flagged = rule.apply(frame)
    assert flagged.dtype == bool and list(flagged.items()) == [("a", 1), ("a", 0), ("b", 0)]
    assert rule.apply(frame[:0]).empty
    for wrong, cause in (
        (frame.rename(columns={"s": "t"}), "“s”, and the table has none"),
        (pd.concat([frame, frame], axis=1), "2 of that name"),
        (pd.DataFrame({"s": ["0,25"]}), "“s” must hold plain numbers"),
    ):
        with pytest.raises(InputError, match=cause):
            rule.apply(wrong)
    with pytest.raises(InputError, match="must hold lists"):
        on_column("s", element=1).apply(pd.DataFrame({"s": ["not a list"]}))


@pytest.mark.parametrize("costs", [[], ["--cost", "fp=0"]])
@pytest.mark.parametrize("form", ["sql", "python", "flagged"])
def test_without_costs_or_limits_there_is_no_rule(cli, costs, form):
    result = cli("report", FRAUD, *costs, "--format", form)
    assert (result.status, result.out) == (2, "") and "there is no rule" in result.err


def test_a_threshold_that_could_be_on_either_scale_is_warned_of(cli, tmp_path):
    path = rescaled(tmp_path, probability=(ROWS.score * 100).round(10))

    def today(threshold):
        found = cli("report", path, "--threshold", threshold, "--format", "json").json()
        return found["current"]["flagged"], " ".join(found["data"]["warnings"])

    assert today(20) == ((ROWS.score >= 0.2).sum(), "")
    assert today("1%") == ((ROWS.score >= 0.01).sum(), "")
    flagged, warning = today(1)
    assert flagged == 0 and "100%" in warning and "--threshold 1%" in warning
    page = cli("report", path, "--threshold", 1, "--format", "html").out
    assert "taken as a share" in page and "--threshold" not in page


def test_a_per_case_record_keeps_its_rule(cli, fraud, tmp_path):
    report = mc.evaluate(fraud, mc.Scenario(FRAUD_COSTS))
    path = tmp_path / "decision.json"
    path.write_text(make_record(report, report.choice.per_case.on_raw_scores).to_json(), "utf-8")
    assert len(duckdb.from_df(ROWS).filter(cli("record", path, "--format", "sql").out)) == 2102
    assert Record.read(path).policy.apply(ROWS).sum() == 2102
    checked = cli("check", path, FRAUD, "--format", "json")
    assert checked.status == 0 and json.loads(checked.out)["agreed"]["flagged"] == 2102


@pytest.mark.parametrize(
    "name, values, said",
    [
        ("probability", (ROWS.score * 100).round(10), ("1.7", "more")),
        ("prob_0", (1 - ROWS.score).round(12), ("0.983", "less")),
    ],
)
def test_the_printed_record_can_be_followed_as_written(cli, tmp_path, name, values, said):
    path = rescaled(tmp_path, **{name: values})
    report = mc.evaluate(mc.load(path, score=name, positive="1"), mc.Scenario(FRAUD_COSTS))
    page = html.unescape(record_page(make_record(report)))
    assert re.search(r"scores ([\d.]+) or (more|less)", page).groups() == said
    cut = float(said[0])
    followed = values[values >= cut if said[1] == "more" else values <= cut]
    assert len(followed) == 2797
    content = cli(
        "report", path, "--score", name, "--positive", 1, *FRAUD_FLAGS, "--format", "flagged"
    )
    listed = pd.read_csv(io.StringIO(content.out))["score on the file's scale"]
    assert sorted(listed) == pytest.approx(sorted(followed))
