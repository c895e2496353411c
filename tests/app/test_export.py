import io
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
import streamlit as st
from pyarrow import parquet

import metrics_core as mc
from metrics_core.store import Store
from tests.exports.ways import WAYS
from tests.support import DATA, FRAUD


def sql(app):
    return app.test.code[0].value


def downloads(app):
    return [button.proto.label for button in app.test.get("download_button")]


def test_the_analyst_chooses_the_rule(app):
    page = app("fraud").go("export")
    assert sql(page).startswith("score >= 0.017 ")
    assert "2,797 rows" in page.text and "totals are pooled" in page.text
    assert len(downloads(page)) == 4
    assert page.widget("radio", "Which rule").options == ["The recommendation", "The per-case rule"]
    page.go("matrix").click("Today").go("export")
    assert sql(page.set("radio", "Which rule", "The threshold in view")).startswith("score >= 0.5 ")
    assert "2,102 rows" in page.set("radio", "Which rule", "The per-case rule").text


@pytest.mark.parametrize("name, buttons", [("ten_cases.csv", 4), ("demand.csv", 2)])
def test_files_with_no_threshold(app, name, buttons):
    assert len(downloads(app(DATA / name).go("export"))) == buttons


def test_nothing_loaded(app):
    assert "Load a predictions file" in app().go("export").text


def test_the_analyst_chooses_a_database_and_it_is_remembered(app):
    page = app("fraud").go("export")
    assert sql(page).startswith("score >= ")
    assert sql(page.set("selectbox", "Your database", "mysql")).startswith("`score` >= 0.017 ")
    assert sql(page.go("overview").go("export")).startswith("`score`")


def test_a_rule_that_a_database_cannot_express_says_so(app, tmp_path):
    table = WAYS["an array of records"].table().select(["y", "s"])
    parquet.write_table(table.rename_columns(["actual", "score"]), tmp_path / "cases.parquet")
    page = app(tmp_path / "cases.parquet").go("export")
    assert "Which database is the SQL for?" in page.text and "--" not in page.text
    assert "UNNEST" in sql(page.set("selectbox", "Your database", "bigquery"))


def test_after_a_decision_everything_is_at_the_agreed_costs(app, monkeypatch):
    page, store = app("fraud"), Store()
    report = page.work.report
    dearer = [mc.Cost("flagged", 9), mc.Cost("fn", 100, 1)]
    agreed = mc.evaluate(report.predictions, replace(report.scenario, costs=dearer))
    project = store.create("Fraud", report.predictions, agreed.scenario)
    store.put_forward(project.id, agreed, agreed.best, None)
    store.record(project.id, store.meeting_of(project.id).motion.id, "Risk", date.today())
    page.test.session_state["work"] = replace(page.work, project=store.project(project.id))
    builders = {}
    monkeypatch.setattr(
        st, "download_button", lambda n, build, *_, **__: builders.update({n: build})
    )
    rows = pd.read_csv(FRAUD)

    def holds(review, fee):
        page.set("radio", "Which rule", "The per-case rule")
        assert f"{(rows.score * (fee + rows.amount) >= review).sum():,} rows" in page.text
        missed = pd.read_csv(io.BytesIO(builders["Costliest misses (CSV)"]()))
        assert len(missed) and np.allclose(missed["cost of each miss"], missed.amount + fee)

    page.go("export")
    holds(9, 100)
    costs = page.widget("radio", "Costs for everything on this page")
    assert costs.options == ["Those agreed in decision 1", "Your private draft"]  # as published
    page.set("radio", "Costs for everything on this page", "Your private draft")
    holds(3.5, 25)


def test_a_recorded_decision_comes_first(app):
    page, store = app("fraud"), Store()
    report = page.work.report
    project = store.create("Fraud", report.predictions, report.scenario)
    for threshold in (0.1, 0.04):
        before = store.meeting_of(project.id).motion
        store.put_forward(project.id, report, report.at(threshold), before and before.id)
        store.record(project.id, store.meeting_of(project.id).motion.id, "Risk", date.today())
    page.test.session_state["work"] = replace(page.work, project=store.project(project.id))
    assert sql(page.go("export")).startswith("score >= 0.04 ")
    assert downloads(page).count("Page to print") == 2
    assert page.text.count("superseded") == 1
    page.go("check").set(
        "file_uploader", "Predictions file", ("f.csv", FRAUD.read_bytes(), "text/csv")
    )
    assert "Decision 2" in page.text and "its figures reproduce" in page.text
    rival = mc.evaluate(mc.load(FRAUD, score="challenger_score"), report.scenario)
    page.test.session_state["work"] = replace(page.work, report=rival)
    assert not any("The recorded decision" in r.options for r in page.go("export").test.radio)
