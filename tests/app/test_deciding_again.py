"""A project's later files, on the pages."""

from dataclasses import replace
from datetime import date

import pytest

import metrics_core as mc
from metrics_core.decision.record import make_record
from metrics_core.present.words import changes, comparison
from metrics_core.scenario import Proposal
from metrics_core.store import Store, Visit
from pages.ui.kit.text import literal
from tests.app.conftest import App
from tests.checking.months import SAMPLE, cheapest, cost_of, month, retrained
from tests.support import FRAUD, FRAUD_COSTS

AGREED = mc.Scenario([replace(FRAUD_COSTS[0], each=9), FRAUD_COSTS[1]])
CUT, _ = cheapest(SAMPLE, "score", 9)
DECAYED = retrained(month(6, hidden=0.6, dated=6))
NEW_MODEL = DECAYED.drop(columns="score").rename(columns={"retrained": "score"})
ADD = "Add a later file, to check the decision or decide again"


def decided(name, fraud):
    store = Store()
    project = store.create(name, fraud, mc.Scenario(FRAUD_COSTS, 0.3))
    report = mc.evaluate(fraud, replace(AGREED, threshold=0.3))
    store.put_forward(project.id, report, report.best, None)
    store.record(project.id, store.meeting_of(project.id).motion.id, "Risk", date(2999, 1, 1))
    return project.id


def opened(project_id):
    page = App()
    page.test.query_params["project"] = project_id
    return page.run()


def upload(page, label, frame, name="later.csv"):
    return page.set("file_uploader", label, (name, frame.to_csv(index=False).encode(), "text/csv"))


@pytest.fixture
def project_id(fraud):
    return decided("Cards", fraud)


def test_a_retrained_file_on_the_data_page_is_asked_about_and_carries_no_threshold(project_id):
    page = upload(opened(project_id), "Predictions file", NEW_MODEL)
    assert "what is it for?" in page.text
    assert (
        "have moved since decision 1"
        in page.go("project").click("Decide again").test.radio[0].label
    )
    assert Store().project(project_id).round.number == 1
    page.test.radio[0].set_value("new-model")
    report = page.run().go("overview").work.report
    assert (report.scenario.costs, report.scenario.threshold) == (AGREED.costs, None)
    assert (report.current, report.best.cost) == (
        None,
        pytest.approx(cheapest(NEW_MODEL, "score", 9)[1]),
    )
    assert "no saving to give" in page.text and "Decision 1, as recorded" in page.text
    assert not any("The recorded decision" in r.options for r in page.go("export").test.radio)
    assert len(Store().all_projects()) == 1


def test_a_failed_check_is_in_sight_and_holds_the_rule_back(project_id):
    page = upload(opened(project_id).go("check"), "Predictions file", DECAYED)
    assert "Fails" in page.text
    for name in ("projects", "overview", "export"):
        assert "Last check: fails (2030-06). Review by 2999-01-01." in page.go(name).text
    assert not page.test.code
    phone = App()
    phone.test.query_params["share"] = Store().set_shared(project_id, True).link
    assert "Decision 1 has failed its check" in phone.run().text
    assert page.set("checkbox", "Show it anyway", True).test.code[0].value.startswith("score >= ")

    page.go("check").click("Remove this check")
    assert "Not checked yet" in page.go("export").text and page.test.code
    page.go("check").click(literal("Put back later.csv"))
    assert "has failed its check" in page.go("overview").text


def test_deciding_again_on_a_checked_file_and_going_back(project_id):
    page = upload(opened(project_id).go("check"), "Predictions file", DECAYED)
    report = page.click("Decide again").work.report
    assert report.current.cost == pytest.approx(cost_of(DECAYED, DECAYED.score >= CUT, 9))
    assert "failed its check" in Store().project(project_id).round.reason
    assert page.go("project").click("Go back").work.predictions.name == FRAUD.name


def test_scores_that_were_checked_under_a_new_name_stay_the_same_model(project_id):
    later = month(1)
    page = opened(project_id).go("check")
    upload(page, "Predictions file", later.rename(columns={"score": "risk"}))
    assert "Passes" in page.set("selectbox", "Score", "risk").text
    report = page.click("Decide again").work.report
    assert report.current.cost == pytest.approx(cost_of(later, later.score >= CUT, 9))


def test_one_click_points_out_a_newer_model_and_the_rule_that_is_not_yet_decided(project_id):
    page = upload(opened(project_id).go("check"), "Predictions file", DECAYED).click("Decide again")
    assert "The file also has 'retrained'" in page.text
    assert "This is not decision 1" not in page.go("export").text
    assert "This is not decision 1" in page.set("radio", "Which rule", "The recommendation").text


def test_a_records_own_nouns_are_no_change_of_terms(fraud):
    store, scenario = Store(), mc.Scenario(FRAUD_COSTS)
    project = store.set_shared(store.create("Cards", fraud, scenario).id, True)
    Visit(store, project.link, "finance").propose(Proposal("Finance", (AGREED.costs[0],)))
    report = mc.evaluate(fraud, scenario)
    store.put_forward(project.id, report, report.best, None)
    store.record(project.id, store.meeting_of(project.id).motion.id, "Risk", date(2999, 1, 1))
    radios = opened(project.id).go("export").test.radio
    assert not any("Costs for" in radio.label for radio in radios)

    upload(opened(project.id).go("project"), ADD, month(1)).click("Decide again")
    meeting = store.meeting_of(project.id)
    (entry,) = meeting.proposals
    assert changes.moved(entry.starting, meeting.project.scenario, (), report.words) == []


def test_a_new_models_saving_is_not_put_down_to_its_threshold(fraud, project_id):
    (record,) = Store().decisions(project_id)
    report = mc.evaluate(mc.load(DECAYED, after=record, score=["retrained", "score"]))
    detail = comparison.verdict(report)[1]
    assert "against decision 1" in detail and "threshold alone" not in detail


def test_another_column_of_the_new_file_can_be_decided_on_with_no_upload(project_id):
    page = upload(opened(project_id).go("project"), ADD, DECAYED).click("Decide again")
    page.go("data").set("multiselect", "Score", ["retrained"])
    assert "This is not part of “Cards”" in page.run().text
    for name in ("export", "costs", "overview"):
        assert "No saving here is against decision 1" in page.go(name).text
    work = page.click("Decide again on it").work
    assert (work.project.round.number, work.predictions.model.name) == (2, "retrained")
    assert work.report.current.cost == pytest.approx(cost_of(DECAYED, DECAYED.score >= CUT, 9))


def test_a_stakeholder_is_not_told_that_the_old_decisions_count_is_for_the_new_file(project_id):
    upload(opened(project_id).go("project"), ADD, DECAYED).click("Decide again")
    page = App()
    page.test.query_params["share"] = Store().set_shared(project_id, True).link
    assert f"check {(SAMPLE.score >= CUT).sum():,} cases per 18,000 cases." in page.run().text


def test_a_tab_that_was_open_follows_the_project_to_its_new_round(project_id):
    old = opened(project_id).go("overview")
    upload(opened(project_id).go("project"), ADD, DECAYED).click("Decide again")
    assert "was moved to later.csv in another tab" in old.run().text
    assert old.work.predictions.name == "later.csv"


def test_check_never_picks_a_decision_by_itself(app, project_id, fraud):
    page = upload(app().go("check"), "Predictions file", month(1))
    assert "Choose a decision" in page.text and "Passes" not in page.text
    (record,) = Store().decisions(project_id)
    assert "Passes" in page.set("selectbox", "Which decision", record.id).text

    other = decided("Loans", fraud)  # opening it must not judge the same file against it
    page.go("projects").test.button(key=f"open-{other}").click()
    assert "Passes" not in page.run().go("check").text
    assert Store().kept_checks(Store().decisions(other)[0]) == []


def test_a_record_from_elsewhere_can_be_decided_again(app, fraud):
    record = make_record(mc.evaluate(fraud, AGREED), project="Theirs").to_json().encode()
    page = app().go("check")
    page.set("file_uploader", "Decision record (JSON)", ("r.json", record, "text/json"))
    work = upload(page, "Predictions file", DECAYED).click("Decide again").work
    assert (work.project.name, work.report.baseline.name) == ("Theirs", "decision 1")


@pytest.mark.parametrize(("frame", "kept"), [(month(1), 0.3), (NEW_MODEL, None)])
def test_before_any_decision_a_later_file_can_replace_the_first(fraud, frame, kept):
    saved = Store().create("Cards", fraud, mc.Scenario(FRAUD_COSTS, 0.3))
    link = Store().set_shared(saved.id, True).link
    page = upload(opened(saved.id), "Predictions file", frame).click("Use it in that project")
    project = page.work.project
    assert (project.link, project.dataset["name"]) == (link, "later.csv")
    assert project.scenario.threshold == kept


def test_the_overview_offers_the_costs_that_were_agreed(project_id):
    page = opened(project_id).go("overview")
    assert "not the agreed ones" in page.text
    report = page.click("Use the agreed costs").work.report
    assert (report.scenario.costs, report.best.cost) == (AGREED.costs, report.current.cost)
    assert "not the agreed ones" not in page.text
