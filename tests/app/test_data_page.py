import csv
import io
import json

import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.ingest import open_table
from metrics_core.samples import SAMPLES
from metrics_core.store import Store
from pages.ui.data.review import left_out_csv
from tests.app.conftest import App
from tests.app.test_other_tasks import reopen
from tests.support import DATA, FRAUD, FRAUD_COSTS, dig

CLEAN = "id,actual,score\na,1,0.9\nb,0,0.2\nc,0,0.6\nd,1,0.4\n"


def upload(page, content, name="mine.csv", label="Predictions file"):
    content = content.encode() if isinstance(content, str) else content
    return page.set("file_uploader", label, (name, content, "application/octet-stream"))


def paste(page, content):
    page.widget("text_area", "Cells copied from a spreadsheet, with their header").set_value(
        content
    )
    return page.click("Read the table")


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_a_sample_opens_in_one_click_and_says_it_is_synthetic(app, sample):
    page = app().click(sample.title)
    assert page.work.scenario == sample.scenario
    assert f"A synthetic sample. {sample.story}" in page.text


def test_guesses_are_shown_and_can_be_corrected_without_losing_the_costs(app):
    page = app(FRAUD, mc.Scenario(FRAUD_COSTS, threshold=0.3))
    assert "18,000 cases, 318 of them fraud (1.8%)" in page.text
    assert page.widget("selectbox", "What really happened").value == "is_fraud"
    assert "To compare, name each under “Score”" in page.text
    assert "--" not in page.text
    page.set("multiselect", "Score", ["challenger_score"])
    assert page.work.report.best.flagged == 1731
    assert page.work.scenario.threshold is None and "Not kept" in page.text
    assert page.set("selectbox", "Class to flag", "0").work.predictions.positives == 17_682


def test_todays_threshold_and_the_users_words(app):
    page = app(FRAUD).set_baseline("0.017").go("data")
    assert page.work.report.current.flagged == 2797
    page.set("text_input", "One row is a", "payment")
    assert page.work.scenario.words == mc.Words("payment")


def test_scores_that_are_not_probabilities_ask_for_the_threshold(app):
    assert "Give the threshold in use" in paste(app(), "actual\tscore\n1\t720\n0\t310\n").text


@pytest.mark.parametrize("content", [b"\x00\x01" * 99 + b"\x02" * 99, "just words", "a,b\n"])
def test_a_failed_load_leaves_what_was_loaded(app, content):
    page = upload(app("fraud"), content)
    assert "td-error" in page.markup
    assert page.work.predictions.rows == 18_000


def test_a_pasted_path_is_only_text(app):
    page = paste(app(), str(FRAUD))
    assert "is not a table" in page.text
    assert "work" not in page.test.session_state


def test_questions_come_one_at_a_time_and_the_old_file_waits(app):
    content = "outcome,a,b\n1,9,3\n0,2,4\nunknown,5,1\n0,1,8\n1,7,6\n0,3,3\n"
    page = upload(app("fraud"), content)
    assert "Which label's rows should be left out?" in page.text
    page.test.button(key="data-answer-0").click()
    assert "Which column holds the model's score?" in page.run().text
    assert page.work.predictions.rows == 18_000
    assert page.click("b").work.predictions.model.values.tolist() == [3, 4, 8, 6, 3]
    assert "Left out 1 row where 'outcome' is 'unknown': row 4." in page.text


def test_a_change_that_cannot_be_read_can_be_undone(app):
    page = app(FRAUD).set("selectbox", "Cases in each row", "amount")
    assert "must be a whole number" in page.text
    assert "18,000 cases, 318" in page.click("Undo this change").text
    assert page.widget("selectbox", "Cases in each row").value is None


def test_a_sheet_is_asked_for_and_can_be_changed(app):
    frame = pd.read_csv(io.StringIO(CLEAN))
    with pd.ExcelWriter(out := io.BytesIO()) as writer:
        frame.to_excel(writer, sheet_name="Train")
        frame[:3].to_excel(writer, sheet_name="Test")
    page = upload(app(), out.getvalue(), "book.xlsx").click("Test")
    assert page.work.predictions.rows == 3
    assert page.set("selectbox", "Sheet", "Train").work.predictions.rows == 4


def test_second_files_bring_outcomes_and_a_rival(app):
    page = upload(app(), "id,score\na,0.9\nb,0.2\nc,0.6\n")
    assert "second file, add it under “Outcomes file”" in page.text
    upload(page, "id,label\nc,0\nb,0\na,1\n", "truth.csv", "Outcomes file")
    assert page.work.predictions.actual.tolist() == [True, False, False]
    upload(page, "id,score\nb,0.1\na,0.7\nc,0.3\n", "new.csv", "Rival model's file")
    assert page.work.predictions.models[1].values.tolist() == [0.7, 0.1, 0.3]
    page.test.button(key="data-no-rival").click()
    assert len(page.run().work.predictions.models) == 1


def test_the_task_can_be_changed(app):
    page = app("tickets").set("selectbox", "Kind of prediction", "binary").click("urgent")
    assert (page.work.predictions.positive, page.work.predictions.model.kind) == ("urgent", "score")
    assert len(page.widget("selectbox", "Class to flag").options) == 5
    assert (
        len(page.set("selectbox", "Kind of prediction", "multiclass").work.predictions.labels) == 5
    )


def test_four_typed_counts(app):
    page = app().click("Use these counts")
    assert "All four counts are zero" in page.text
    for cell, value in {"tp": 3, "fp": 2, "fn": 1, "tn": 4}.items():
        page.test.text_input(key=f"data-{cell}").set_value(str(value))
    assert page.click("Use these counts").work.report.current.precision == 0.6


def test_the_next_export_keeps_the_scenario_and_another_file_does_not(app):
    page = upload(app(), CLEAN).set_baseline("0.3").go("data")
    assert "were kept" in upload(page, CLEAN + "e,0,0.1\n").text
    assert page.work.scenario.threshold == 0.3
    assert upload(page, CLEAN.replace("actual", "churn")).work.scenario.threshold is None


def test_left_out_rows_stay_text_in_a_spreadsheet():
    table = open_table(b"actual,score,=note\n1,0.9,a\n0,,=1+1\n0,0.1,b\n,0.3, @SUM(A1)\n")
    content = left_out_csv(table, mc.load(table)).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(content))) == [
        ["Row in file", "Left out because", "actual", "score", "'=note"],
        ["3", "'score' is missing", "0", "", "'=1+1"],
        ["5", "'actual' is missing", "", "0.3", "'@SUM(A1)"],
    ]


def test_a_list_of_positives_gets_one_question_that_lapses_with_the_list(app):
    page = upload(app(), "id,score\na,0.9\nb,0.2\nc,0.6\n")
    upload(page, "id\nc\n", "chargebacks.csv", "Outcomes file")
    assert "'chargebacks.csv' lists 1 of the 3 cases" in page.text
    assert page.click("The others are negative").work.predictions.actual.tolist() == [0, 0, 1]
    assert (
        page.set("selectbox", "Cases not in the outcomes file", "leave-out").work.predictions.rows
        == 1
    )
    assert "lists 2 of the 3" in upload(page, "id\na\nb\n", "later.csv", "Outcomes file").text


def test_each_score_keeps_its_direction_whichever_is_the_main_one(app):
    page = app(FRAUD, score=["score", "challenger_score"], reverse=["challenger_score"])
    page.set("multiselect", "Score", ["score", "challenger_score", "amount"])
    assert page.work.predictions.reversed == ("challenger_score",)
    read = page.set("multiselect", "Score", ["challenger_score", "score"]).work.predictions
    assert (read.lower_is_positive, read.reversed) == (True, ("score",))
    read = page.set("multiselect", "Score", ["score"]).work.predictions
    assert (read.lower_is_positive, read.reversed) == (False, ())


MISREAD = [e for e in json.loads((DATA / "misread/expected.json").read_text()) if not e["args"]]


def test_files_that_are_easily_misread_by_upload(app):
    page = app()
    for entry in MISREAD:
        page.test.session_state["work"] = None
        upload(page, (DATA / "misread" / entry["file"]).read_bytes(), entry["file"])
        if page.work is None:
            assert "One question" in page.text and entry.keys() & {"may_ask", "asks", "names"}, (
                entry
            )
        elif "names" in entry:
            assert entry["names"] in page.text
        else:
            found = {path: dig(page.work.report.to_dict(), path) for path in entry["expected"]}
            assert found == pytest.approx(entry["expected"], abs=1e-7)


def test_pooled_rows_get_one_question_and_a_filter(app):
    page = upload(app(), (DATA / "misread/split_binary.csv").read_bytes())
    assert "(only split=test)" in page.work.predictions.title
    assert (page.work.predictions.rows, page.work.predictions.warnings) == (18, ())
    page.set("multiselect", "Use only the rows where", [])
    assert page.work.predictions.rows == 58 and "training rows flatter" in page.text
    page = upload(app(), (DATA / "misread/long_models_binary.csv").read_bytes())
    assert "Is the other model better?" in page.click("Compare them").text
    assert (page.work.predictions.rows, len(page.work.report.rivals)) == (24, 1)


def test_the_next_file_keeps_the_direction_and_a_chosen_amount(app):
    month = "bad,points,loan\n1,510,100\n0,700,200\n0,640,300\n1,580,400\n"
    page = upload(app(), month).click("points").set("selectbox", "Money at stake", "loan")
    page.set("toggle", "Low scores are flagged", True)
    page.set_baseline("600").go("data")
    upload(page, month + "1,400,5\n", "june.csv")
    assert (page.work.report.current.tp, page.work.predictions.amount.sum()) == (3, 1005)
    assert "Low scores are flagged." in page.text


def test_a_reversed_scorecard_is_put_right_in_one_click(app):
    rows = "".join(f"{int(n < 20)},{500 + n}\n" for n in range(100))
    page = upload(app(), f"actual,score\n{rows}")
    assert page.work.report.model.roc_auc == 0 and "point the wrong way" in page.text
    page.click("Flag low scores instead")
    assert page.work.report.model.roc_auc == 1 and "point the wrong way" not in page.text


def test_a_reversed_scorecard_is_put_right_in_a_reopened_project_too():
    rows = "".join(f"{int(n < 20)},{500 + n}\n" for n in range(100))
    store, page = Store(), App()
    project = store.create("Loans", mc.load(f"actual,score\n{rows}".encode()), mc.Scenario())
    page.test.query_params["project"] = project.id
    page.run().click("Flag low scores instead").click("Use it in that project")
    assert page.work.project.id == project.id
    assert mc.evaluate(store.predictions(store.project(project.id))).model.roc_auc == 1


def test_todays_threshold_is_typed_on_the_files_own_scale(app):
    page = upload(app(), "actual,prob_pct\n1,90\n0,20\n0,0.5\n1,0.9\n")
    page.set_baseline("0.8")
    assert page.work.report.current.flagged == 3
    assert page.widget("text_input", "Threshold in use today").value == "0.8"


def test_a_rival_that_lacks_cases_says_so_on_compare(app):
    page = upload(
        upload(app(), CLEAN), "id,score\na,0.8\nb,0.1\nd,0.7\n", "new.csv", "Rival model's file"
    )
    assert "25% of the rows (1) were left out because 'id' has no match" in page.go("compare").text


def test_a_saved_project_s_group_can_be_cleared_and_chosen_again(app):
    lines = [f"{n % 20},{int(n % 7 < 2)},{int(n % 9 < 3)},{n / 100}" for n in range(100)]
    page = upload(app(), "\n".join(["user_id,actual,predicted,score", *lines]))
    project = page.go("projects").click("Save the project").work.project
    page = reopen(app, project).go("data")
    page.set("selectbox", "Cases that belong together", None).click("Add to the project")
    page = reopen(app, project).go("data")
    assert "group" not in page.work.predictions.columns
    page.set("selectbox", "Cases that belong together", "user_id")
    assert page.work.predictions.columns["group"] == "user_id"


def test_a_decision_that_matches_no_action_is_asked_about_on_the_page(app):
    page = upload(app(), "actual,score,was\n1,0.9,held\n0,0.2,approved\n0,0.7,let go\n1,0.6,held\n")
    page.set("selectbox", "What was decided today", "was")
    assert page.work.report.current is None and "does “held” mean" in page.text
    assert page.click("Check").click("Nothing was done").work.report.current.flagged == 2
