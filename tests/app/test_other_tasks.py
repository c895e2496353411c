"""The pages for regression, several classes, rival models and segments."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.present.figures.labels import label_axis
from metrics_core.present.panel.buffer import buffer_data, with_unit_costs
from metrics_core.present.text import as_text
from metrics_core.scenario import ClassCost
from pages.ui.analysis_pages import ANALYSIS
from tests.support import FRAUD, FRAUD_COSTS

FOLDS = ("class-table", "costs-fold-0", "costs-fold-1")

CHALLENGER = "saves about 1,200 (from an extra cost of 550 to a saving of 2,900)"


def saved(tmp_path, **columns):
    pd.DataFrame(columns).to_csv(tmp_path / "file.csv", index=False)
    return tmp_path / "file.csv"


@pytest.mark.parametrize(
    ("sample", "shown", "hidden"),
    [
        ("demand", {"errors", "costs", "compare"}, {"matrix", "curves", "calibration"}),
        ("tickets", {"matrix", "curves", "costs", "segments"}, {"errors", "calibration"}),
    ],
)
def test_only_the_pages_that_apply_are_listed_and_all_open(app, sample, shown, hidden):
    page = app(sample)
    listed = {entry.name for entry in ANALYSIS if entry.applies(page.work.report)}
    assert shown <= listed and not hidden & listed
    for name in ("overview", "segments", "compare", *shown, *hidden):
        assert 'class="td-question"' in page.go(name, *FOLDS).markup
        assert "cannot be shown" not in page.text


def test_regression_costs_move_the_buffer(app):
    page = app("demand", mc.Scenario()).go("costs")
    assert "Say what a unit too low" in buffer_data(page.work.report)["answer"][0]
    assert "A buffer needs to know what errors cost" in page.go("export").text
    terms = [{"on": "under", "column": "", "rate": 5}, {"on": "over", "column": "", "rate": 1}]
    page = app("demand", with_unit_costs(page.work.report, {"terms": terms})).go("costs")
    rows = page.work.predictions
    errors = np.maximum(rows.model.values + page.work.report.best_offset, 0) - rows.actual
    assert f"{np.maximum(errors, -5 * errors).sum():,.2f}" in page.text
    assert "Add 138.59 to" in page.go("overview").text
    assert "+ 138.59" in page.go("export").test.code[0].value
    assert "make 8.7% of the squared error" in page.go("errors").text


def test_the_cheapest_class_can_be_taken_away(app):
    page = app("tickets").go("export")
    sql, python = (block.value for block in page.test.code)
    assert "THEN 'billing'" in sql and python.splitlines()[-1].startswith("cheapest = ")
    unpriced = app("tickets", mc.Scenario()).go("export")
    assert "needs to know what each mistake costs" in unpriced.text and not unpriced.test.code


def test_a_report_states_the_class_costs_and_their_breakdown_adds_up(app, tmp_path):
    path = saved(tmp_path, actual=list("aabbcc") * 5, predicted=list("abbbca") * 5)
    costs = [ClassCost("a", "b", 7), ClassCost("b", "b", 2)]
    page = app(path, mc.Scenario(class_costs=costs)).go("costs")
    assert page.work.report.cost == 5 * 7 + 10 * 2
    assert "a b 5 50% 35 Right answers 20 20" in page.text
    said = " ".join(as_text(page.work.report).split())
    assert "Each mistake costs 0 and a right answer nothing, except:" in said
    assert "a b 7 b b 2" in said


def test_one_class_opens_the_binary_pages_and_there_is_a_way_back(app):
    page = app("tickets").go("overview")
    before = page.work.report
    page.set("selectbox", "Or choose a threshold for one class against the rest", "urgent")
    report = page.work.report
    assert report.predictions.positive == "urgent" and not report.rivals
    assert report.model.roc_auc == pytest.approx(before.curves[-1].roc_auc)
    assert page.click("Back to all classes").work.report is before


def test_the_class_costs_outlast_a_visit_to_one_class_against_the_rest(app):
    page = app("tickets").go("overview")
    before = page.work.scenario.class_costs
    page.set("selectbox", "Or choose a threshold for one class against the rest", "urgent")
    assert before and not page.work.scenario.class_costs
    del page.test.session_state["all-classes"]  # as after a reload
    task = next(box for box in page.go("data").test.selectbox if box.value == "binary")
    task.set_value("multiclass")
    assert page.run().work.scenario.class_costs == before


def test_a_rival_is_chosen_on_the_page(app):
    page = app("fraud").go("compare")
    assert "Choose another model's column" in page.text
    page.test.multiselect[0].set_value(["challenger_score"])
    assert CHALLENGER in page.run().text and "about 41,000" in page.text
    page.test.multiselect[0].set_value([])
    assert not page.run().work.report.rivals


def test_a_rival_comes_from_a_second_file(app, tmp_path):
    rng, ids = np.random.default_rng(0), [f"k{n}" for n in range(300)]
    y = rng.integers(0, 2, 300)
    page = app(saved(tmp_path, id=ids, actual=y, score=rng.random(300))).go("compare")
    second = pd.DataFrame({"id": ids, "score": (y + rng.random(300)) / 2})[::-1]
    page.test.file_uploader[0].set_value(
        ("new.csv", second.to_csv(index=False).encode(), "text/csv")
    )
    assert "“score (new.csv)” ranks the cases better" in page.run().text
    page.test.multiselect[0].set_value([])
    assert not page.run().work.report.rivals


def test_segments_follow_the_threshold_in_view(app):
    page = app("fraud").go("segments")
    assert "Choose a column to divide" in page.text
    assert "none of 96" not in page.set("selectbox", "Divide by", "country_risk").text
    assert "catches none of 96 frauds" in page.click("Today").text
    assert "or more" in page.set("selectbox", "Divide by", "amount").text
    assert page.work.view == "today" and list(page.work.predictions.kept) == ["amount"]
    assert "or more" in page.set("selectbox", "Divide by", None).text


def test_without_the_file_the_kept_columns_still_serve(app):
    def reopened(sample, **options):
        page = app(sample, **options)
        page.test.session_state["work"] = replace(page.work, table=None)
        return page

    page = reopened("fraud", keep=["country_risk", "challenger_score"])
    page.go("segments").set("selectbox", "Divide by", "country_risk")
    assert "none of 96" in page.click("Today").text
    page.go("compare").test.multiselect[0].set_value(["challenger_score"])
    assert CHALLENGER in page.run().text
    page = reopened("tickets", date="", keep="opened")
    assert "Over 6 months" in page.go("segments").set("selectbox", "Divide by", "opened").text
    assert "To compare models, load a file" in page.go("compare").text


def test_dates_that_could_be_either_way_round_get_a_question(app, tmp_path):
    days = [f"0{day}/0{month}/2025" for day in (1, 2) for month in (3, 4, 5)] * 4
    path = saved(tmp_path, actual=[0, 1, 1] * 8, score=np.linspace(0, 1, 24), when=days)
    page = app(path, date="").go("segments").set("selectbox", "Divide by", "when")
    assert "Which comes first?" in page.text
    page.click("Day first").set("selectbox", "For each", "month")
    assert all(month in page.text for month in ("2025-03", "2025-04", "2025-05"))


def test_many_odd_labels_stay_text_and_pages_stay_small(app, tmp_path):
    rng = np.random.default_rng(0)
    labels = np.array([f"<img src=x> $a$ {'класс' * 9} {n}" for n in range(90)])
    path = saved(tmp_path, actual=rng.choice(labels, 30_000), predicted=rng.choice(labels, 30_000))
    page = app(path)
    for name in ("overview", "matrix", "costs"):
        charts = [chart.proto.spec for chart in page.go(name, *FOLDS).test.get("plotly_chart")]
        sent = page.markup + "".join(charts)
        assert "<img" not in sent and "u003cimg" not in sent and len(sent) < 450_000


def test_long_labels_that_differ_only_in_the_middle_stay_apart():
    labels = [f"Complaint about billing at level {n} of the escalation path" for n in (1, 2)]
    assert label_axis(labels)["ticktext"] == ["…level 1 of …", "…level 2 of …"]


def reopen(app, project):
    page = app().go("projects")
    page.test.button(key=f"open-{project.id}").click()
    return page.run()


def test_columns_picked_after_saving_are_added_in_one_click(app, tmp_path):
    frame = pd.read_csv(FRAUD)
    path = saved(tmp_path, **frame.assign(challenger_score=-frame.challenger_score))
    page = app(path, mc.Scenario(FRAUD_COSTS)).go("projects")
    page.test.multiselect(key=f"keep-{page.work.key}").set_value([])
    page.click("Save the project").go("segments").set("selectbox", "Divide by", "country_risk")
    page.go("compare").test.multiselect[0].set_value(["challenger_score"])
    assert "No verdict" in page.run().text
    assert "under “Scores that run the other way” on the Compare page" in page.text
    page.set("multiselect", "Scores that run the other way", ["challenger_score"])
    assert CHALLENGER in page.text and "(low scores flagged)" in page.text
    assert "“country_risk” and “challenger_score” is not in the saved project" in page.text
    assert "not in the saved project" not in page.click("Add to the project").text

    page = reopen(app, page.work.project)
    assert page.work.table is None and "none of 96" in page.go("segments").click("Default 0.5").text
    assert CHALLENGER in page.go("compare").text
    assert "No verdict" in page.set("multiselect", "Scores that run the other way", []).text


def test_a_project_keeps_its_rivals_groups_and_dates_unasked_but_no_ids(app, tmp_path):
    frame = pd.read_csv(FRAUD).head(3000)[["is_fraud", "score", "challenger_score", "country_risk"]]
    names, days = [f"person {n}" for n in range(3000)], ["13/02/2025", "03/04/2025"] * 1500
    page = app(saved(tmp_path, **frame, customer=names, when=days)).go("projects")
    page = reopen(app, page.click("Save the project").work.project)
    assert set(page.work.predictions.kept) == {"challenger_score", "country_risk", "when"}
    assert "challenger_score" in page.go("compare").test.multiselect[0].options
    assert "country_risk" in page.go("segments").widget("selectbox", "Divide by").options


def test_a_reopened_project_can_single_out_a_class(app):
    page = app("tickets").go("projects").click("Save the project")
    project, choice = page.work.project, "Or choose a threshold for one class against the rest"
    from_file = page.go("overview").set("selectbox", choice, "urgent").work.report
    page = reopen(app, project).go("overview").set("selectbox", choice, "urgent")
    assert (page.work.report.current, page.work.project) == (from_file.current, None)
    assert page.click("Back to all classes").work.project.id == project.id


def test_a_class_keeps_its_column_when_only_their_order_says_which(app, tmp_path):
    chances = np.random.default_rng(0).dirichlet([1, 1, 1], 60)
    path = saved(tmp_path, actual=list("xyz") * 20, **dict(zip("abc", chances.T, strict=True)))
    page = app(path, task="multiclass", score=list("abc")).go("overview")
    page.set("selectbox", "Or choose a threshold for one class against the rest", "z")
    assert [model.name for model in page.work.predictions.models] == ["c"]
