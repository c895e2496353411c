import json
from dataclasses import replace

import pytest

import metrics_core as mc
from metrics_core.present.exports.reply import read_file, reference
from metrics_core.scenario import Proposal
from metrics_core.store import Store, Visit
from metrics_core.store.sqlite import FILE_NAME
from pages.ui.server import gate
from tests.app.conftest import App
from tests.support import DATA, FRAUD, FRAUD_COSTS, FRAUD_FLAGS


@pytest.fixture
def saved(app):
    page = app("fraud").go("projects")
    page.test.multiselect(key=f"keep-{page.work.key}").set_value(["country_risk"])
    return page.click("Save the project")


def opened(**address):
    page = App()
    page.test.query_params.update(address)
    return page.run()


def set_beta(page, beta):
    page.widget("text_input", "Or any beta").set_value(beta)
    return page.run()


def test_a_project_saves_each_change_and_reopens_from_its_address(saved):
    set_beta(saved.go("matrix"), "3")
    again = opened(project=saved.work.project.id)
    assert (again.work.scenario.beta, again.work.scenario.words.case) == (3, "payment")
    assert list(again.work.predictions.kept) == ["country_risk"]
    assert "2,797" in again.go("overview").text
    again.go("projects").click("Delete for good")
    assert "no longer saved" in saved.run().text
    assert saved.work.report.best.flagged == 2797


@pytest.mark.parametrize(
    ("choice", "kept"), [("Use the other tab's", 3), ("Overwrite with mine", 4)]
)
def test_a_second_tab_is_asked_before_it_overwrites(saved, choice, kept):
    other = opened(project=saved.work.project.id).go("matrix")
    set_beta(saved.go("matrix"), "3")
    assert "This project is open twice" in set_beta(other, "4").text
    assert Store().all_projects()[0].scenario.beta == 3
    assert other.click(choice).work.scenario.beta == kept
    assert Store().all_projects()[0].scenario.beta == saved.run().work.scenario.beta == kept


def test_a_damaged_store_is_a_message_and_the_work_stays(saved, home):
    (home / FILE_NAME).write_bytes(b"x" * 5000)
    assert "damaged" in saved.go("projects").text
    text = saved.go("overview").text
    assert "not being saved" in text
    assert "2,797" in text


def test_a_local_link_says_how_to_serve_colleagues(saved):
    page = saved.go("share").click("Make the link")
    assert "works only on this machine" in page.text
    assert "--address 0.0.0.0" in page.text


def test_import_set_aside_and_pick_each_lines_value(saved):
    files = [
        (f"{n}.json", (DATA / f"{n}.json").read_bytes(), "application/json")
        for n in ("finance", "operations")
    ]
    saved.go("agree").test.file_uploader[0].set_value(files)
    saved.widget("text_area", "Paste a reply").set_value(
        f"Hello,\n{(DATA / 'customer_care.json').read_text()}\nThanks"
    )
    assert "1,643 payments" in saved.click("Import").text
    assert "(19.7%)" in saved.text
    assert "1,643" not in saved.set("checkbox", "Set aside Customer care", True).text

    saved.go("decide").set("selectbox", "Review", "9").set(
        "radio", "Threshold", "The cheapest for these costs"
    )
    saved.click("Put this forward")
    assert "Put forward: Review 1,441 payments" in saved.text
    assert "Give a name" in saved.click("Record the decision").text
    saved.widget("text_input", "Recorded by").set_value("Analyst")
    assert "Decision 1 was recorded" in saved.click("Record the decision").text
    assert Store().decisions(saved.work.project.id)[0].outcomes.cost == 24_005.98

    # Afterwards, in any tab, the agreed costs are where exports and the next decision start.
    later = opened(project=saved.work.project.id)
    assert "They go on to the best rule" not in later.go("export").text
    assert (
        "They go on to the best rule"
        in later.set("radio", "Costs for everything on this page", "The starting costs").text
    )
    again = f"again-{Store().meeting_of(saved.work.project.id).motion.id}"
    assert later.go("decide", again).widget("selectbox", "Review").value == "9"


def test_a_pasted_reply_says_what_it_left_out_and_can_be_stood_by(saved):
    def paste(sentence):
        saved.widget("text_area", "Paste a reply").set_value(
            f"Hi,\n> My numbers for Threshold Desk\n> Name: Finance\n> Cost 1 of 1, Review: "
            f"{sentence}\n> End of my numbers\nThanks"
        )
        return saved.click("Import").text

    saved.go("agree")
    assert "Cost 1 cannot be read" in paste("Each review costs 3,5.")
    assert Store().meeting_of(saved.work.project.id).proposals == ()
    saved.test.checkbox[0].check()
    said = paste("Each review costs 3.50.")
    assert "did not list “Chargeback”, which is taken as: A missed fraud costs nothing" in said
    assert "Finance 3.50 * nothing *" in said
    assert saved.go("decide").widget("selectbox", "Review").options == [
        "3.50 (starting cost; Finance)"
    ]


def test_a_page_says_what_is_not_submitted_and_follows_another_device(shared):
    store, project = Store(), shared
    page = opened(share=project.link)
    assert "Not submitted" not in page.text
    assert not page.test.code
    assert "Not submitted yet" in page.set("text_input", "Your name or department", "Ops ").text
    assert "Your numbers are saved" in page.click("Submit my numbers").text
    assert "Not submitted yet" in page.set("text_area", "Your reason", "Overtime").text

    phone = Visit(store, project.link, "phone")
    assert phone.carry_on(page.test.code[0].value.rpartition(".")[2])
    phone.propose(Proposal("Operations", (replace(project.scenario.costs[0], each=9),), "Nights"))
    assert "Your numbers are saved" in page.run().text
    page.click("Update my numbers")
    (theirs,) = store.meeting_of(project.id).scenarios().values()
    assert (theirs.name, theirs.reason, theirs.costs[0].each) == ("Operations", "Nights", 9)


@pytest.fixture
def shared(fraud):
    store = Store()
    return store.set_shared(store.create("Fraud", fraud, mc.Scenario(FRAUD_COSTS)).id, True)


def test_a_second_person_at_one_device_does_not_erase_the_first(shared):
    def names():
        return [entry.proposal.name for entry in Store().meeting_of(shared.id).proposals]

    def send(name, button="Update my numbers"):
        return page.set("text_input", "Your name or department", name).click(button)

    page = opened(share=shared.link)
    send("Finance", "Submit my numbers")
    assert "Is Treasury someone else?" in send("Treasury").text
    assert names() == ["Finance"]
    assert "You are here as Treasury" in page.run().click("Yes, keep both").text
    assert names() == ["Finance", "Treasury"]
    page.click("Switch to Finance")
    assert page.widget("text_input", "Your name or department").value == "Finance"
    send("Group finance").click("No, I am Finance")
    send("treasury").click("Yes, keep both")
    assert names() == ["Group finance", "treasury"]


def test_a_vote_is_seen_by_ones_own_costs_and_is_not_erased_by_the_next_voter(shared, fraud):
    def votes():
        return [(r.name, r.accepts, r.comment) for r in Store().meeting_of(shared.id).responses]

    page = opened(share=shared.link)
    page.set("text_input", "Your name or department", "Finance").click("Submit my numbers")
    report = mc.evaluate(fraud, shared.scenario)
    Store().put_forward(shared.id, report, report.current, None)
    said = page.run().text  # 54,571.21 today, less 12,784.42 at the cheapest
    assert "It costs 41,787 more than the best rule" in said
    assert "yours follow, it costs 54,571, which is at least 41,787 more than your best" in said

    page.widget("text_area", "Comment").set_value("Too few")
    page.click("I object")
    assert page.widget("text_area", "Comment").value == ""
    page.widget("text_input", "Your name or department").set_value("Legal")
    page.click("I accept")
    assert votes() == [("Finance", False, "Too few")]
    page.click("Yes, keep both")
    assert votes() == [("Finance", False, "Too few"), ("Legal", True, "")]


def test_an_import_lists_the_figures_that_it_took_as_the_senders_own(saved):
    file = ("operations.json", (DATA / "operations.json").read_bytes(), "text/json")
    saved.go("agree").widget("file_uploader", "Or choose proposal files").set_value([file])
    assert "own: Review, 9 (yours: 3.50)." in saved.click("Import").text


def test_flipping_the_class_swaps_the_nouns_and_flipping_back_finds_the_project(saved):
    project = saved.work.project
    saved.go("data").set("selectbox", "Class to flag", "0")
    assert (saved.work.project, saved.work.scenario.words.positive) == (None, "good customer")
    saved.set("selectbox", "Class to flag", "1")
    assert (saved.work.project.id, saved.work.scenario) == (project.id, project.scenario)


def test_a_stakeholder_estimates_a_line_and_other_lines_follow_the_analyst(fraud):
    store = Store()
    project = store.set_shared(store.create("Fraud", fraud, mc.Scenario(FRAUD_COSTS)).id, True)
    page, fold = opened(share=project.link), f"estimate-{project.id}"
    for label in ("", *["No, not worth it", "Yes, worth it"] * 2):
        if label:
            assert "Would you check" in page.text
            page.widget("button", label).click()
        page.test.session_state[fold] = True
        page.run()
    assert "Your answers put “Review” between" in page.text
    page.test.session_state[fold] = True
    page.click(next(button.label for button in page.test.button if button.label.startswith("Use")))
    review, chargeback = project.scenario.costs
    store.save(replace(project, scenario=mc.Scenario([review, replace(chargeback, each=40)])))

    assert "Give a name" in page.click("Submit my numbers").text
    page.widget("text_input", "Your name or department").set_value("Operations")
    assert "Your numbers are saved" in page.click("Submit my numbers").text
    (proposal,) = store.meeting_of(project.id).scenarios().values()
    assert proposal.costs[0].each > 3.5
    assert proposal.costs[1].each == 40


def test_a_link_never_opens_the_analysts_side(fraud, monkeypatch):
    store = Store()
    project = store.set_shared(
        store.create("Secret name", fraud, mc.Scenario(FRAUD_COSTS)).id, True
    )
    store.enter_proposal(project.id, Proposal("<b>Finance</b>", reason="<img src=x>"))
    page = opened(share=project.link, project=project.id)
    page.test.session_state["others"] = True
    assert "&lt;img src=x&gt;" in page.run().markup
    assert "work" not in page.test.session_state
    assert "does not work" in opened(share="guess", project=project.id).text
    monkeypatch.setenv("THRESHOLD_DESK_PUBLIC_URL", "https://desk.example")
    assert "needs the analyst's key" in opened(project=project.id).text


def test_proposals_given_to_serve_join_the_project(cli, monkeypatch):
    monkeypatch.setattr("runpy.run_module", lambda *args, **options: None)  # the server itself
    monkeypatch.setattr("sys.argv", [])
    monkeypatch.setenv("THRESHOLD_DESK_START", "")
    files = [
        f"--proposal={DATA / name}.json" for name in ("finance", "operations", "customer_care")
    ]
    assert cli("serve", FRAUD, *FRAUD_FLAGS, *files).status == 0
    assert "1,643 cases" in opened().go("agree").click("Save the project").text


def test_a_run_whose_visitor_has_gone_is_not_the_analysts():
    assert gate.site().is_private
    assert not gate.is_analyst()  # outside AppTest, and with no request's headers


def test_a_second_reply_replaces_the_first_and_another_projects_is_refused(saved):
    def paste(name, each, place):
        saved.widget("text_area", "Paste a reply").set_value(
            f"My numbers for Threshold Desk\nReference: {place}\nName: {name}\n"
            f"Cost 1 of 1, Review: Each review costs {each}.\nEnd of my numbers"
        )
        return saved.click("Import").text

    sha256, project = saved.work.predictions.sha256, saved.go("agree").work.project
    assert "replaces" not in paste("Finance", 4, reference(sha256, project.id))
    assert "replaces the earlier proposal from Finance" in paste("FINANCE", 5, reference(sha256))
    for elsewhere in (reference(sha256, "0123456789"), reference("abcdef0123")):
        assert "report of another project" in paste("Finance", 6, elsewhere)
        file = json.dumps({"name": "A", "costs": [{"on": "fp"}], "reference": elsewhere})
        with pytest.raises(mc.InputError, match="another project"):
            read_file(file, reference(sha256, project.id))
    (theirs,) = Store().meeting_of(project.id).scenarios().values()
    assert theirs.costs[0].each == 5
