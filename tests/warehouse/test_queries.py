"""A query in place of a file, in real databases."""

import sys
import traceback

import pytest
import sqlalchemy as sa

import metrics_core as mc
from metrics_core.decision.record import make_record
from metrics_core.store import Store
from metrics_core.warehouse import database
from tests.support import FRAUD_COSTS, FRAUD_FLAGS, PASSWORD
from tests.warehouse.rows import ALL, in_each_database, payments

COSTS = mc.Scenario(FRAUD_COSTS)


@in_each_database
def test_a_query_gives_the_report_of_its_rows(url, hold, cli, monkeypatch):
    monkeypatch.setattr(database, "_BATCH", 700)
    hold(rows := payments(), amount=sa.Numeric(12, 2))
    query = "WITH p AS (SELECT * FROM t) SELECT * FROM p WHERE 'a:b;' LIKE 'a%' -- all\n;"
    run = cli("report", "--connection", url, "--query", query, *FRAUD_FLAGS, "--format", "json")
    found, expected = run.json(), mc.evaluate(mc.load(rows), COSTS).to_dict()
    for key in ("best", "expected", "dependence"):
        assert found[key] == expected[key]
    assert PASSWORD not in run.out + run.err


@in_each_database
def test_a_query_that_writes_changes_nothing(url, hold, execute):
    hold(payments(50))
    writes = [
        "DELETE FROM t",
        "DROP TABLE t",
        "SELECT * FROM t; DELETE FROM t",
        "SELECT * FROM t) q; COMMIT; DELETE FROM t; SELECT * FROM (SELECT 1",
        "WITH gone AS (DELETE FROM t RETURNING *) SELECT * FROM gone",
        "WITH p AS (SELECT 1) DELETE FROM t",
    ]
    if url.startswith("postgres"):
        body = "'DELETE FROM t; SELECT 1' LANGUAGE sql"
        execute(f"CREATE FUNCTION wipe() RETURNS INT AS {body}")
    elif url.startswith("mariadb"):
        execute("CREATE TABLE copy ENGINE=MyISAM AS SELECT * FROM t")  # it cannot roll back
        execute("CREATE FUNCTION wipe() RETURNS INT BEGIN DELETE FROM copy; RETURN 1; END")
    for query in (*writes, "SELECT *, wipe() AS w FROM t"):
        with pytest.raises(mc.InputError, match="query"):
            mc.load_sql(query, url)
    assert execute("SELECT COUNT(*) FROM t") == [(50,)]
    if url.startswith("mariadb"):
        assert execute("SELECT COUNT(*) FROM copy") == [(50,)]


@in_each_database
def test_a_bad_query_and_an_empty_result_are_named(url, hold, cli):
    hold(payments(50))
    for query, named in {
        "SELECT actual, scor FROM t": "scor",
        "SELECT * FROM no_such_table": "no_such_table",
        "SELECT * FROM t WHERE score > 2": "gave no rows",
        "SELECT 'open FROM t": "not closed",
        " ; ": "empty",
    }.items():
        run = cli("report", "--connection", url, "--query", query)
        assert run.status == 2 and named in run.err and run.err.count("\n") == 1, run.err


def test_a_missing_driver_or_database_is_named(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "pymysql", None)
    for url, named in {
        "mysql://me@localhost/db": r"threshold-desk\[mysql\]",
        "nosuch://me@localhost/db": "driver for 'nosuch'",
        f"sqlite:///{tmp_path}/absent.db": "no database at",
    }.items():
        with pytest.raises(mc.InputError, match=named):
            mc.load_sql(ALL, url)
    assert not (tmp_path / "absent.db").exists()


def test_no_message_holds_the_password(cli, mariadb_url, tmp_path, caplog):
    nowhere = f"/db?host={tmp_path}"  # a folder with no socket in it
    for url in (
        mariadb_url.replace(PASSWORD, f"{PASSWORD}-mistyped"),
        f"{mariadb_url}&nonsense={PASSWORD}",
        f"postgresql://me:{PASSWORD}@{nowhere}",
        f"postgresql://me@{nowhere}&password={PASSWORD}",
        f"postgresql://me:x@{PASSWORD}@{nowhere}",
        f"postgresql://me:{PASSWORD}",
        f"postgresql:/me:{PASSWORD}@{nowhere}",
    ):
        with pytest.raises(mc.InputError) as refusal:
            mc.load_sql(ALL, url)
        assert PASSWORD not in "".join(traceback.format_exception(refusal.value))
    for arguments in ([mariadb_url], ["--query", ALL, "file.csv", mariadb_url]):
        run = cli("report", *arguments)
        assert run.status == 2 and PASSWORD not in run.err
    assert PASSWORD not in caplog.text


@pytest.mark.parametrize("url", ["mariadb"], indirect=True)
@pytest.mark.parametrize("reduce", [False, True])
def test_a_project_remembers_its_query_and_no_password(url, hold, home, reduce):
    hold(payments())
    predictions = mc.load_sql(ALL, url, reduce=reduce)
    project = Store().create("Payments", predictions, COSTS)
    saved = Store().predictions(Store().project(project.id))
    assert saved.query == {"connection": "mariadb+pymysql://analyst@localhost/desk", "sql": ALL}
    assert saved.is_reduced == reduce
    assert PASSWORD not in make_record(mc.evaluate(saved, COSTS)).to_json()
    files = [path for path in home.rglob("*") if path.is_file()]
    assert files and not any(PASSWORD.encode() in path.read_bytes() for path in files)


@pytest.mark.parametrize("flags", [[], ["--reduce"]])
def test_a_scheduled_check_uses_a_configured_connection(
    url, hold, cli, tmp_path, monkeypatch, flags
):
    """The record's threshold has more digits than the steps, and some rows have no score."""
    report = mc.evaluate(mc.load(payments()), mc.Scenario(FRAUD_COSTS, threshold=0.3))
    record = make_record(report, report.at(0.0612345))
    (path := tmp_path / "decision.json").write_text(record.to_json(), "utf-8")
    later = payments(seed=1)
    later.loc[:19, "score"] = [0.0612344, 0.0612345] * 10
    later.loc[20:59, "score"] = None
    later.loc[50:79, "actual"] = None
    hold(later)
    later.to_parquet(file := tmp_path / "later.parquet")
    monkeypatch.setenv("THRESHOLD_DESK_CONNECTION_RISK", url)
    run = cli("check", path, "--connection", "risk", "--query", ALL, *flags, "--format", "json")
    on_file = cli("check", path, "--format", "json", file)
    assert run.status == on_file.status, run.err
    found, expected = run.json(), on_file.json()
    assert found["verdict"] == expected["verdict"]
    for key in ("flagged", "tp", "cost"):
        assert found["agreed"][key] == pytest.approx(expected["agreed"][key], rel=1e-9)
    assert [s["code"] for s in found["signs"]] == [s["code"] for s in expected["signs"]]


def test_an_engine_is_left_as_it_was():
    engine = sa.create_engine("sqlite://")
    payments(200).to_sql("t", engine, index=False)
    stages = []
    assert mc.load_sql(ALL, engine, progress=lambda _, doing: stages.append(doing)).rows == 200
    assert stages[:2] == ["Counting the rows", "Reading 200 rows"]
    payments(10).to_sql("t", engine, index=False, if_exists="append")
    assert mc.load_sql(ALL, engine).rows == 210


def test_a_configured_duckdb_reads_no_other_file(url, hold, tmp_path, monkeypatch):
    hold(payments(200))
    query = f"SELECT * FROM '{tmp_path}/rows.parquet'"
    assert mc.load_sql(query, url).rows == 200
    monkeypatch.setenv("THRESHOLD_DESK_CONNECTION_RISK", url)
    with pytest.raises(mc.InputError, match="Permission"):
        mc.load_sql(query, "risk")


@pytest.mark.parametrize(
    "arguments", [[], ["--query", ALL], ["--connection", "sqlite://"], ["a.csv", "--reduce"]]
)
def test_a_source_is_a_file_or_a_whole_query(cli, arguments):
    run = cli("report", *arguments)
    assert run.status == 2 and "FILE" in run.err
