"""With no flags, a rule that leaves is right, and its doubts and its baseline go with it."""

import io
import json
import re

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest

import metrics_core as mc
from metrics_core.decision.record import Record, make_record
from metrics_core.present.exports.offline import offline_report
from metrics_core.present.exports.record_page import record_page
from metrics_core.present.exports.workbook import workbook
from metrics_core.present.text import as_text
from metrics_core.store import Store
from tests.exports import databases
from tests.support import DATA, FRAUD, FRAUD_COSTS, FRAUD_FLAGS

SAMPLE = pd.read_csv(FRAUD)[["is_fraud", "score", "amount"]].head(3000)
COSTS = mc.Scenario(FRAUD_COSTS)
UNFIT = {
    "score_reversed": SAMPLE.assign(score=1 - SAMPLE.score),
    "one_class": SAMPLE.assign(is_fraud=0),
}


def saved(frame, folder):
    frame.to_csv(folder / "cases.csv", index=False)
    return folder / "cases.csv"


@pytest.mark.parametrize("code", UNFIT)
@pytest.mark.parametrize("rule", ["recommended", "today", "per-case"])
@pytest.mark.parametrize("form", ["sql", "python", "flagged"])
def test_no_rule_leaves_a_file_that_cannot_give_one(cli, tmp_path, code, rule, form):
    file = saved(UNFIT[code], tmp_path)
    done = cli(
        "report", file, "--actual", "is_fraud", *FRAUD_FLAGS, "--format", form, "--rule", rule
    )
    assert (done.status, done.out) == (2, "")
    assert "no rule can be given" in done.err


@pytest.mark.parametrize("code", UNFIT)
def test_nor_is_one_recommended_put_forward_or_recorded(home, code):
    rows = mc.load(UNFIT[code], actual="is_fraud")
    report = mc.evaluate(rows, COSTS, [COSTS])
    assert (report.recommended, report.expected, report.agreement) == (None, None, None)
    assert report.findings[0].code == code
    assert "No rule can be recommended" in as_text(report)
    book = io.BytesIO(workbook(report))
    assert (
        "No rule can be recommended"
        in openpyxl.load_workbook(book, data_only=True)["Summary"]["A2"].value
    )
    formulas = openpyxl.load_workbook(book)
    ((sheet, cell),) = formulas.defined_names["CheapestRow"].destinations
    assert formulas[sheet][cell].value == '="–"'  # so no change of costs brings a rule back
    store = Store(home)
    project = store.create("Fraud", rows, COSTS)
    for leave in (
        lambda: make_record(report),
        lambda: make_record(report, report.at(0.5)),
        lambda: store.put_forward(project.id, report, report.best, None),
    ):
        with pytest.raises(mc.InputError, match="no rule can be given"):
            leave()


@pytest.mark.parametrize("rule", ["today", "per-case"])
def test_a_rule_that_breaks_a_limit_does_not_leave(cli, rule):
    flags = [FRAUD, *FRAUD_FLAGS, "--min-recall", 0.95, "--format", "python"]
    done = cli("report", *flags, "--rule", rule)
    assert (done.status, done.out) == (2, "") and "95%" in done.err
    names = {"df": (frame := pd.read_csv(FRAUD))}
    exec(cli("report", *flags).out, names)
    assert names["flagged"][frame.is_fraud == 1].mean() >= 0.95


def test_nor_is_it_recorded(fraud):
    report = mc.evaluate(fraud, mc.Scenario(FRAUD_COSTS, capacity=400))
    with pytest.raises(mc.InputError, match=r"does not meet .*400"):
        make_record(report, report.at(0.017))


@pytest.fixture(scope="module")
def engines():
    with databases.postgres() as postgres, databases.mariadb() as mariadb:
        yield [postgres, mariadb, *databases.in_process()]


@pytest.mark.parametrize(
    "header", ["score ", " score", "model\nscore", "model  score", "score\xa0", "model\tscore"]
)
@pytest.mark.parametrize("rule", ["threshold", "per_case"])
def test_exports_use_the_tables_own_spelling(engines, tmp_path, header, rule):
    frame = SAMPLE.head(600).rename(columns={"score": header, "amount": "order  amount"})
    rows = mc.load(saved(frame, tmp_path), amount="order amount")
    report = mc.evaluate(rows, mc.Scenario(FRAUD_COSTS, rule=rule))
    policy, flagged = (
        Record.from_json(make_record(report).to_json()).policy,
        report.recommended.flagged,
    )
    names = {"df": pd.read_csv(tmp_path / "cases.csv")}
    exec(policy.python(), names)
    assert 0 < names["flagged"].sum() == policy.apply(frame).sum() == flagged < len(frame)
    with pytest.raises(mc.Question, match="Which database"):
        policy.sql()
    for database in engines:
        if database.dialect != "mysql" or header == header.rstrip():  # it has no such names
            database.hold(pa.Table.from_pandas(frame))
            query = f"SELECT COUNT(*) FROM t WHERE {policy.sql(database.dialect)}"
            assert database.rows(query)[0][0] == flagged


def test_names_that_differ_only_in_case_need_a_dialect():
    rows = mc.load(SAMPLE.assign(Score=SAMPLE.score**2), score="Score")
    with pytest.raises(mc.Question, match="Which database"):
        mc.evaluate(rows, COSTS).recommended.policy.sql()


def test_the_code_for_todays_decisions_knows_every_spelling():
    said = ["decline", "Decline.", "decline", "approve", "\tdecline", "approve"] * 5
    frame = SAMPLE.head(30).assign(is_fraud=[1, 0] * 15, decided=said)
    today = mc.evaluate(mc.load(frame, today_column="decided", today_flagged="decline")).current
    duck = databases.in_process()[1]
    duck.hold(pa.Table.from_pandas(frame))
    in_sql = duck.rows(f"SELECT COUNT(*) FROM t WHERE {today.policy.sql('duckdb')}")[0][0]
    assert today.flagged == today.policy.apply(frame).sum() == in_sql == 20


def everywhere(report):
    """The words of each thing that leaves the analyst."""
    book = openpyxl.load_workbook(io.BytesIO(workbook(report)), data_only=True)
    cells = (cell for sheet in book for row in sheet.iter_rows(values_only=True) for cell in row)
    pages = offline_report(report), record_page(make_record(report))
    return [
        as_text(report),
        " ".join(cell for cell in cells if isinstance(cell, str)),
        *(re.sub(r"(?s)<(script|style).*?</\1>|<[^>]*>", "", page) for page in pages),
    ]


def test_an_assumed_threshold_is_never_called_today_or_before():
    for words in everywhere(mc.evaluate(mc.load(SAMPLE), COSTS)):
        words = " ".join(words.split())
        assert "the default threshold of 0.5" in words
        assert not re.findall(r"(?i).{30}(?:\btoday|rule before|\bbefore \d).{30}", words)


def test_a_warning_about_the_file_goes_wherever_the_figures_go(cli, tmp_path):
    lost = (SAMPLE.is_fraud == 1) & (np.arange(len(SAMPLE)) % 2 == 0)
    file = saved(SAMPLE.assign(score=SAMPLE.score.mask(lost)), tmp_path)
    report = mc.evaluate(mc.load(file), COSTS)
    assert all("mostly in one class" in " ".join(words.split()) for words in everywhere(report))
    (record := tmp_path / "decision.json").write_text(make_record(report).to_json(), "utf-8")
    for command in (["report", file, *FRAUD_FLAGS], ["record", record]):
        (line,) = [s for s in cli(*command, "--format", "sql").err.splitlines() if "one class" in s]
        assert line.startswith("Warning: ")


@pytest.mark.parametrize(
    ("columns", "flags", "source"),
    [
        ({}, [], "assumed"),
        ({}, ["--threshold", 0.5], "given"),
        ({}, ["--today-nothing"], "given"),
        ({"predicted": (SAMPLE.score >= 0.3).astype(int)}, [], "file"),
        ({"done": np.where(SAMPLE.amount > 99, "yes", "no")}, ["--today-column", "done"], "file"),
        ({"score": SAMPLE.score * 900 + 200}, [], None),
    ],
)
def test_the_json_names_the_baselines_source(cli, tmp_path, columns, flags, source):
    file = saved(SAMPLE.assign(**columns), tmp_path)
    found = cli("report", file, *FRAUD_FLAGS, *flags, "--format", "json").json()
    assert found["baseline"] == (source and {"source": source})


@pytest.mark.parametrize(
    ("name", "source"),
    [("bands", "assumed"), ("per_case", "given"), ("budget", "given"), ("lending", "file")],
)
def test_an_older_record_gains_its_baselines_source(name, source):
    path = DATA / "released_2" / "records" / f"{name}.json"
    assert "baseline" not in json.loads(path.read_text("utf-8"))
    assert Record.read(path).baseline.source == source
