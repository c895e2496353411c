from dataclasses import replace
from datetime import date

import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.evaluation.record import make_record
from metrics_core.store import Store
from tests.support import DATA, FRAUD, FRAUD_COSTS


def sql(app):
    return app.test.code[0].value


def downloads(app):
    return [button.proto.label for button in app.test.get("download_button")]


def test_the_analyst_chooses_the_rule(app):
    page = app("fraud").go("export")
    assert sql(page).startswith('"score" >= 0.017 ')
    assert "2,797 rows" in page.text and "can be worked out" in page.text
    assert len(downloads(page)) == 4
    assert sql(page.set("radio", "Which rule", "The threshold in view")).startswith(
        '"score" >= 0.5 '
    )
    assert "2,102 rows" in page.set("radio", "Which rule", "The per-case rule").text


@pytest.mark.parametrize("name, buttons", [("ten_cases.csv", 4), ("demand.csv", 2)])
def test_files_with_no_threshold(app, name, buttons):
    assert len(downloads(app(DATA / name).go("export"))) == buttons


def test_nothing_loaded(app):
    assert "Load a predictions file" in app().go("export").text


@pytest.fixture
def checking(app, fraud):
    def start(content, record=None):
        record = record or make_record(mc.evaluate(fraud, mc.Scenario(FRAUD_COSTS))).to_json()
        page = app().go("check")
        page.set(
            "file_uploader", "Decision record (JSON)", ("r.json", record.encode(), "text/json")
        )
        return page.set("file_uploader", "Predictions file", ("next.csv", content, "text/csv"))

    return start


def test_check_needs_nothing_loaded(checking):
    assert "own file, and its figures reproduce" in checking(FRAUD.read_bytes()).text
    assert "not a decision record" in checking(FRAUD.read_bytes(), "{}").text


def test_check_asks_about_a_file_that_differs(checking):
    frame = pd.read_csv(FRAUD)[["is_fraud", "score", "amount"]]
    frame = frame.assign(risk=frame.pop("score") / 10)
    frame.loc[0, "amount"] = None
    page = checking(frame.to_csv(index=False).encode())
    assert "'score'" in page.text
    assert "raises a question" in page.set("selectbox", "Score", "risk").text
    page.test.selectbox[-1].set_value("leave-out")
    assert "no longer holds up" in page.run().text
    assert "per 1,000 cases" in page.text


def test_a_recorded_decision_comes_first(app):
    page, store = app("fraud"), Store()
    report = page.work.report
    project = store.create("Fraud", report.predictions, report.scenario)
    for threshold in (0.1, 0.04):
        before = store.meeting_of(project.id).motion
        store.put_forward(project.id, report, report.at(threshold), before and before.id)
        store.record(project.id, store.meeting_of(project.id).motion.id, "Risk", date.today())
    page.test.session_state["work"] = replace(page.work, project=store.project(project.id))
    assert sql(page.go("export")).startswith('"score" >= 0.04 ')
    assert downloads(page).count("Page to print") == 2
    assert page.text.count("superseded") == 1
    page.go("check").set(
        "file_uploader", "Predictions file", ("f.csv", FRAUD.read_bytes(), "text/csv")
    )
    assert "Decision 2" in page.text and "its figures reproduce" in page.text
    rival = mc.evaluate(mc.load(FRAUD, score="challenger_score"), report.scenario)
    page.test.session_state["work"] = replace(page.work, report=rival)
    assert "The recorded decision" not in page.go("export").widget("radio", "Which rule").options
