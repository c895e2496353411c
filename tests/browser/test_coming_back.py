"""A stakeholder who reloads, loses the connection or changes device."""

import json
import re
from dataclasses import replace

from playwright.sync_api import expect

import metrics_core as mc
from metrics_core.scenario import Proposal
from metrics_core.store import Visit
from tests.browser.driver import PHONE, settle

ITEM = "threshold-desk-drafts"
KEPT = "We kept your changes"


def figure(page, line):
    return page.get_by_label(f"{line}: for each case, as a number")


def tick(page, line):
    return page.get_by_label(f"I stand by this figure: {line}")


def test_a_personal_link_carries_on_elsewhere_and_leaves_no_trace(visit, server, store, project):
    shared = f"{server.url}/?share={project.link}"
    Visit(store, project.link, "another").propose(Proposal("Operations"))
    laptop = visit(shared, wait=False)
    tick(laptop, "Review").check()
    laptop.get_by_label("Your name or department").fill("Finance")
    laptop.get_by_role("button", name="Submit my numbers").click()
    expect(laptop.locator("code")).to_contain_text("/personal#")
    personal = laptop.locator("code").text_content().strip()
    key = personal.rpartition(".")[2]

    phone, asked = visit("about:blank", wait=False, viewport=PHONE), []
    phone.on("request", lambda sent: asked.append(sent.url + sent.headers.get("referer", "")))
    phone.goto(shared)
    phone.wait_for_function("window.keptDraft")
    phone.get_by_label("Your reason").fill("The phone's owner")
    phone.goto(personal[:-1])
    expect(phone.get_by_text("incomplete or wrong")).to_be_visible()
    assert phone.url == f"{server.url}/personal"
    phone.evaluate("(address) => { location.href = address }", personal)
    expect(phone.get_by_text("You are here as Finance")).to_be_visible()
    assert phone.url == shared
    assert key[:-1] not in " ".join([*asked, server.output, phone.evaluate("document.cookie")])

    expect(tick(phone, "Review")).to_be_checked()
    figure(phone, "Chargeback").fill("30")
    phone.get_by_role("button", name="Update my numbers").click()
    expect(figure(laptop, "Chargeback")).to_have_value("30")
    review, chargeback = project.scenario.costs
    store.save(replace(project, scenario=mc.Scenario([replace(review, each=20), chargeback])))
    assert [
        (s.name, *(line.each for line in s.costs))
        for s in store.meeting_of(project.id).scenarios().values()
    ] == [("Operations", 20, 25), ("Finance", 3.5, 30)]

    phone.get_by_role("link", name="Not you?").click()
    expect(phone.get_by_label("Your reason")).to_have_value("The phone's owner")
    expect(phone.get_by_role("button", name="Submit my numbers")).to_be_visible()
    store.set_shared(project.id, False)
    phone.goto(personal)
    expect(phone.get_by_text("no longer does")).to_be_visible()
    assert key not in phone.url


def test_a_draft_outlives_a_lost_connection_and_a_reload(visit, server, store, project):
    page = visit("about:blank", wait=False, viewport=PHONE)
    cut = []

    def relay(socket):
        upstream = socket.connect_to_server()
        socket.on_message(lambda message: cut or upstream.send(message))

    page.route_web_socket("**/_stcore/stream", relay)
    page.goto(f"{server.url}/?share={project.link}")
    page.wait_for_function("window.keptDraft")
    others = [{"project": str(n), "at": 9e12} for n in range(12)]
    page.evaluate(
        "([item, drafts]) => localStorage.setItem(item, drafts)",
        [ITEM, json.dumps([{"project": "old", "at": 0}, *others])],
    )

    cut.append(True)  # from here the server hears nothing
    figure(page, "Review").fill("9")
    expect(tick(page, "Review")).to_be_checked()
    expect(page.locator(".unsent:visible")).to_have_count(1)
    page.get_by_label("Your name or department").fill("Operations")
    page.get_by_label("Your reason").fill("Overtime")
    review, chargeback = project.scenario.costs
    store.save(replace(project, scenario=mc.Scenario([review, replace(chargeback, each=40)])))
    page.goto("about:blank")
    cut.clear()
    page.go_back()

    expect(page.get_by_text(KEPT)).to_be_visible()
    expect(figure(page, "Review")).to_have_value("9")
    expect(figure(page, "Chargeback")).to_have_value("40")
    assert store.meeting_of(project.id).proposals == ()
    kept = [draft["project"] for draft in json.loads(page.evaluate(f"localStorage['{ITEM}']"))]
    assert kept == [project.id, *"012345678"]
    page.get_by_role("button", name="Submit my numbers").click()
    expect(page.get_by_text("Your numbers are saved")).to_be_visible()
    page.wait_for_function(f"!localStorage['{ITEM}'].includes('Overtime')")
    expect(page.locator(".unsent:visible")).to_have_count(0)
    (entry,) = store.meeting_of(project.id).proposals
    assert entry.proposal == Proposal("Operations", (replace(review, each=9),), "Overtime")

    tick(page, "Review").click()
    expect(figure(page, "Review")).to_have_value("3.5")
    page.reload()
    expect(page.get_by_text(KEPT)).to_be_visible()
    expect(figure(page, "Review")).to_have_value("3.5")
    page.get_by_role("button", name="Discard my changes").click()
    expect(figure(page, "Review")).to_have_value("9")
    page.wait_for_function(f"!localStorage['{ITEM}'].includes('{project.id}')")


def test_a_proposal_can_be_withdrawn_and_sent_again(visit, server, store, project):
    page = visit(f"{server.url}/?share={project.link}", viewport=PHONE)
    expect(page.get_by_role("button", name="Submit my numbers")).to_be_in_viewport()
    for each in ("5", "9"):  # the second waits in the browser until the button is touched
        figure(page, "Review").fill(each)
        page.keyboard.press("Enter")
    expect(page.locator(".headline")).to_contain_text("1,441")
    assert not re.search(r"log scale|scores 0\.|Threshold", page.locator(".td-panel").inner_text())
    page.get_by_label("Your name or department").fill("Operations")
    for button, sent in (("Submit my", [9]), ("Withdraw my", []), ("Submit my", [9])):
        page.get_by_role("button", name=button).click()
        settle(page)
        assert [s.costs[0].each for s in store.meeting_of(project.id).scenarios().values()] == sent
