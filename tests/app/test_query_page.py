"""A query on the Data page."""

import pytest
import sqlalchemy as sa

from metrics_core.store import Store
from tests.warehouse.rows import ALL, payments

QUERY = "Query, with one row for each case"


@pytest.fixture
def engine(tmp_path, monkeypatch):
    url = f"sqlite:///{tmp_path}/warehouse.db"
    monkeypatch.setenv("THRESHOLD_DESK_CONNECTION_RISK", url)
    engine = sa.create_engine(url, poolclass=sa.NullPool)
    payments(1000).assign(region=["north", "south"] * 500).to_sql("t", engine, index=False)
    return engine


def test_with_no_connection_none_is_offered(app):
    assert "Run the query" not in [button.label for button in app().test.button]


def test_a_refused_query_is_kept_to_be_corrected(app, engine):
    page = app()
    page.widget("text_area", QUERY).set_value("SELECT scor FROM t")
    assert "no such column: scor" in page.click("Run the query").text
    assert page.widget("text_area", QUERY).value == "SELECT scor FROM t"


@pytest.mark.parametrize("reduce", [False, True])
def test_a_project_offers_its_query_again(app, engine, reduce):
    page = app()
    page.widget("text_area", QUERY).set_value(ALL)
    page.widget("checkbox", "Total the rows in the database").set_value(reduce)
    page.click("Run the query")
    assert (page.work.predictions.cases, page.work.predictions.is_reduced) == (1000, reduce)
    for name in ("overview", "segments", "compare", "export", "data"):
        page.go(name)
    page.click("Save the project")

    payments(200, seed=1).to_sql("t", engine, index=False, if_exists="append")
    later = app()
    del later.test.session_state["tab"]
    later.test.query_params["project"] = Store().all_projects()[0].id
    later.run()
    assert later.widget("text_area", QUERY).value == ALL
    assert later.click("Run the query").work.predictions.cases == 1200
