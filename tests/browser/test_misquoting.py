"""Steps off the meeting's plain path, each of which once changed what someone was said to say."""

from dataclasses import replace

from playwright.sync_api import expect

import metrics_core as mc
from metrics_core.present.exports.record_page import record_page
from metrics_core.scenario import Proposal
from metrics_core.store import Store, Visit
from tests.browser.driver import PHONE, Server, go, settle
from tests.browser.test_coming_back import figure
from tests.browser.test_meeting import press, submit, type_cost
from tests.store.test_meeting import put_forward as table_motion
from tests.support import DATA, FRAUD


def figures(store, project):
    full = store.meeting_of(project.id).scenarios().values()
    return {s.name: [(line.on, line.each) for line in s.costs] for s in full}


def unfold(page, label):
    page.get_by_text(label, exact=True).click()
    settle(page)


def test_exploring_is_private_and_publishing_moves_nobodys_figure(visit, server, store, project):
    link = f"{server.url}/?share={project.link}"
    for name in ("finance", "operations", "customer_care"):
        sent = Proposal.of(mc.Scenario.read(DATA / f"{name}.json"), project.scenario)
        Visit(store, project.link, name).propose(sent)
    before, phone = figures(store, project), visit(link, viewport=PHONE)
    analyst = visit(f"{server.url}/costs?project={project.id}")
    type_cost(analyst, "Review", "20")
    expect(analyst.get_by_text("Review: from 3.50 to 20.")).to_be_visible()
    go(analyst, "Agree")
    expect(analyst.locator(".td-answer")).to_contain_text("1,643")
    expect(figure(phone, "Review")).to_have_value("3.5")
    assert figures(store, project) == before
    go(analyst, "Costs")
    press(analyst, "Discard")
    expect(figure(analyst, "Review")).to_have_value("3.5")

    phone.goto("about:blank")
    analyst.get_by_role("button", name="Edit Review").click()
    analyst.locator(".editor:visible").get_by_label("Applies to").select_option("fn")
    analyst.get_by_role("button", name="Add a cost or a gain").click()
    analyst.keyboard.type("Goodwill")
    analyst.keyboard.press("Tab")
    expect(analyst.get_by_label("“Goodwill” is the same cost as")).to_be_checked()
    expect(analyst.get_by_label("is the same cost as")).to_have_count(1)
    figure(analyst, "Goodwill").fill("10")
    analyst.get_by_role("button", name="Publish").dblclick()  # straight from the box
    expect(analyst.get_by_text("These are the published figures")).to_be_visible()
    after = figures(store, project)
    assert after["Operations"] == [("fn", 3.5), ("fn", 25), ("fp", 10), ("flagged", 9)]
    assert after["Customer care"] == [("fn", 3.5), ("fn", 25), ("fp", 15)]
    phone.goto(link)
    expect(phone.get_by_text("Added “Goodwill”: A false alarm costs 10.")).to_be_visible()


def test_each_person_has_one_answer_and_the_screen_is_what_is_sent(visit, server, store, project):
    for name in ("Finance", "Customer care"):
        store.enter_proposal(project.id, Proposal(name))
    analyst = visit(f"{server.url}/agree?step=decide&project={project.id}")

    def put_forward(typed):
        box = analyst.get_by_label("The threshold", exact=True)
        box.fill(typed)
        press(analyst, "Put this forward")  # with no Enter

    analyst.get_by_text("Another threshold").click()
    analyst.get_by_label("The threshold", exact=True).fill("20")
    analyst.keyboard.press("Enter")
    expect(analyst.get_by_text("20 is outside the scores")).to_be_visible()
    put_forward("abc")
    expect(analyst.get_by_role("alert")).to_contain_text("'abc' is not a number")
    put_forward("0.05")
    motion = store.meeting_of(project.id).motion
    assert motion.policy.threshold == 0.05

    phone = visit(f"{server.url}/?share={project.link}", viewport=PHONE)
    phone.get_by_label("Your name or department").fill("Operations")
    for comment, answer in (("Too many", "I object"), ("", "I accept"), ("Still no", "I object")):
        expect(phone.get_by_label("Comment")).to_have_value("")
        phone.get_by_label("Comment").fill(comment)
        press(phone, answer)
    for device, name in (("a", "Finance"), ("b", "FINANCE")):
        Visit(store, project.link, device).respond(motion.id, name, True)
    expect(phone.get_by_text("Not answered yet: Customer care.")).to_be_visible()
    expect(analyst.get_by_text("Finance has answered more than once")).to_be_visible()
    unfold(analyst, "Enter a response for someone in the room")
    analyst.get_by_label("Who responded?").fill("operations")
    press(analyst, "They accept")
    expect(analyst.locator(".td-answer")).to_have_text("Accepted by 1, objected to by 1.")
    analyst.get_by_role("button", name="Merge, keeping").filter(has_text="objects").click()
    expect(analyst.get_by_text("Operations has answered more than once")).to_have_count(0)
    analyst.get_by_label("Recorded by").fill("Analyst")
    analyst.get_by_role("button", name="Record the decision").dblclick()
    expect(analyst.locator(".td-answer")).to_contain_text("Decision 1 was recorded")
    settle(analyst)
    expect(analyst.locator(".td-error")).to_have_count(0)
    (record,) = store.decisions(project.id)
    assert [step.comment for step in record.responses[0].trail] == [
        "Too many",
        "",
        "Still no",
    ]
    printed = visit("about:blank", wait=False)
    printed.set_content(record_page(record))
    said = " ".join(printed.locator("dl").inner_text().split())
    assert "Accepted FINANCE Objected Operations Did not answer Customer care" in said

    unfold(analyst, "Put something else forward")
    press(analyst, "Put this forward")
    assert store.meeting_of(project.id).motion.policy.threshold == 0.05
    expect(phone.get_by_text("In force: decision 1")).to_be_visible()
    unfold(analyst, "Withdraw what is put forward")
    press(analyst, "Withdraw it")
    expect(phone.get_by_text("Decided: Check")).to_be_visible()


def test_an_estimate_stays_with_its_cost_and_a_phone_can_be_passed_on(
    visit, server, store, project
):
    phone = visit(f"{server.url}/?share={project.link}", viewport=PHONE)
    unfold(phone, "Help me estimate")
    phone.get_by_label("Which cost is hard").click()
    phone.get_by_role("option", name="Chargeback (fixed part)").click()
    settle(phone)
    while phone.get_by_role("button", name="Yes, worth it").count():
        press(phone, "Yes, worth it")
    for _ in "12":
        unfold(phone, "Help me estimate")
    expect(phone.get_by_text("Your answers put “Chargeback” above")).to_be_visible()
    used = phone.get_by_role("button", name="Use ").inner_text()
    type_name = phone.get_by_label("Your name or department")
    submit(phone, "Finance", "Fees")
    estimate = float(used.removeprefix("Use").replace("\u2060", "").replace(",", ""))
    assert figures(store, project) == {"Finance": [("flagged", 3.5), ("fn", estimate)]}

    type_cost(phone, "Review", "9")
    type_name.fill("Operations")
    press(phone, "Update my numbers")
    press(phone, "Yes, keep both")
    assert figures(store, project)["Operations"] == [("flagged", 9), ("fn", 25)]
    press(phone, "I am someone else")
    expect(figure(phone, "Review")).to_have_value("3.5")
    expect(type_name).to_have_value("")
    review, chargeback = project.scenario.costs
    press(phone, "Switch to Operations")
    store.save(replace(project, scenario=mc.Scenario([replace(review, each=4), chargeback])))
    expect(phone.get_by_text("Review: from 3.50 to 4. Yours stays at 9.")).to_be_visible()


def test_a_reload_or_a_stray_key_puts_no_words_in_a_mouth(visit, server, store, project):
    table_motion(store, project, 0.017)
    phone = visit(link := f"{server.url}/?share={project.link}", viewport=PHONE)
    phone.get_by_label("Comment").fill("Fine by us")
    press(phone, "Give my own figures")
    submit(phone, "Finance")
    phone.get_by_role("button", name="Answer the rule").click()
    press(phone, "I accept")
    press(phone, "I am someone else")
    press(phone, "Give my own figures")
    phone.get_by_label("Your reason").fill("Overtime")
    phone.reload()
    press(phone, "Give my own figures")
    expect(phone.get_by_label("Your reason")).to_have_value("Overtime")
    expect(phone.get_by_label("Your name or department")).to_have_value("")
    phone.get_by_role("button", name="Answer the rule").click()
    phone.get_by_label("Comment").fill("0.017 is far too low")
    table_motion(store, project, 0.2)
    expect(phone.get_by_text("scores 0.2 or more")).to_be_attached()
    settle(phone)  # until the page is redrawn, the old box stands beside the new one
    expect(phone.get_by_label("Comment")).to_have_value("")
    phone.get_by_label("Your name or department").fill("Operations")
    press(phone, "I object")
    said = [(r.name, r.accepts, r.comment) for r in store.meeting_of(project.id).responses]
    assert said == [("Finance", True, "Fine by us"), ("Operations", False, "")]

    phone.goto(link)
    press(phone, "Change my figures")
    unfold(phone, "Help me estimate")
    expect(phone.get_by_label("Your reason")).to_have_value("")  # Finance's seat again
    phone.get_by_role("button", name="Yes, worth it").dblclick(delay=150)
    settle(phone)
    expect(phone.get_by_text("Question 2 of up to")).to_be_visible()

    analyst = visit(f"{server.url}/costs?project={project.id}")
    figure(analyst, "Review").clear()
    figure(analyst, "Review").press_sequentially("2k")
    press(analyst, "Publish")
    expect(analyst.get_by_text("so nothing was published")).to_be_visible()
    assert store.project(project.id).scenario == project.scenario
    press(analyst, "Discard")
    expect(figure(analyst, "Review")).to_have_value("3.5")
    analyst.goto(f"{server.url}/agree?step=decide&project={project.id}")
    analyst.get_by_label("Recorded by").fill("Analyst")
    analyst.keyboard.press("Enter")
    settle(analyst)
    assert store.decisions(project.id) == []


def test_a_double_click_saves_one_project(visit, home):
    with Server(FRAUD, "--scenario", DATA / "finance.json", home=home) as server:
        page = visit(f"{server.url}/agree")
        page.get_by_role("button", name="Save the project").dblclick(delay=30)
        page.get_by_label("The question that they see").fill("Which payments?")
        press(page, "Make the link")
        expect(page.locator("code")).to_contain_text("share=")
        expect(page.locator(".td-error")).to_have_count(0)
    assert [project.question for project in Store(home).all_projects()] == ["Which payments?"]
