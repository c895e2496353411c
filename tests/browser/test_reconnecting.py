"""Pages that stay open while their session goes."""

import re

import pytest
from playwright.sync_api import expect

import metrics_core as mc
from metrics_core.store import Store
from tests.browser.driver import PHONE, Server, settle
from tests.browser.test_coming_back import figure
from tests.browser.test_meeting import press
from tests.store.test_meeting import put_forward
from tests.support import FRAUD_COSTS

LOST = "The connection is lost"


@pytest.fixture
def meeting(home, fraud):
    store = Store(home)
    project = store.set_shared(store.create("Fraud", fraud, mc.Scenario(FRAUD_COSTS)).id, True)
    put_forward(store, project, 0.017)
    with Server(home=home) as server:
        yield server, store, project
    assert "Traceback" not in server.output, server.output


def test_open_pages_catch_up_after_a_restart_and_keep_what_was_typed(visit, meeting):
    server, store, project = meeting
    phone = visit(f"{server.url}/?share={project.link}", viewport=PHONE)
    deciding = visit(f"{server.url}/agree?step=decide&project={project.id}")
    costs = visit(f"{server.url}/costs?project={project.id}")
    phone.get_by_label("Your name or department").fill("Operations")
    phone.get_by_label("Comment").fill("Too many")
    deciding.get_by_label("Recorded by").fill("Analyst")
    settle(phone)

    server.kill()
    for page in (phone, deciding, costs):
        expect(page.get_by_text(LOST)).to_be_visible()
    figure(costs, "Review").fill("6")
    costs.keyboard.press("Tab")
    server.start()
    for page in (phone, deciding, costs):
        expect(page.get_by_text(LOST)).to_have_count(0, timeout=90_000)
        settle(page)
    expect(costs.get_by_text("Review: from 3.50 to 6.")).to_be_visible()
    press(phone, "I object")
    (said,) = store.meeting_of(project.id).responses
    assert (said.name, said.accepts, said.comment) == ("Operations", False, "Too many")
    expect(deciding.get_by_text("An objection stands")).to_be_visible()
    press(deciding, "Record the decision")
    assert [record.recorded_by for record in store.decisions(project.id)] == ["Analyst"]

    server.kill()
    put_forward(store, project, 0.2)
    server.start()
    expect(phone.get_by_text(re.compile("Up for decision: Check 3"))).to_be_visible(timeout=90_000)


def test_a_tap_into_a_dead_connection_is_refused_aloud(visit, meeting):
    """As on a phone that was locked: the browser does not know yet that its connection has gone."""
    server, store, project = meeting
    phone, sockets, deaf = visit("about:blank", wait=False, viewport=PHONE), [], []

    def relay(socket):
        sockets.append(socket)
        upstream = socket.connect_to_server()
        socket.on_message(lambda message: deaf or upstream.send(message))

    phone.route_web_socket("**/_stcore/stream", relay)
    phone.goto(f"{server.url}/?share={project.link}")
    phone.get_by_label("Your name or department").fill("Operations")
    phone.get_by_label("Comment").fill("Too many")
    deaf.append(True)
    phone.get_by_role("button", name="I object").click()
    warning = phone.get_by_text("“I object” may not have been saved")
    expect(warning).to_be_visible()
    assert store.meeting_of(project.id).responses == ()

    deaf.clear()
    sockets[-1].close()
    expect(phone.get_by_text(LOST)).to_be_visible()
    expect(warning).to_be_visible()
    expect(phone.get_by_label("Comment")).to_have_value("Too many")
    phone.get_by_role("button", name="I object").click()
    expect(phone.get_by_text("Saved: you object")).to_be_visible()
    expect(warning).to_have_count(0)
    assert [said.comment for said in store.meeting_of(project.id).responses] == ["Too many"]
    unknown = phone.request.get(f"{server.url}/_news", headers={"Watch": "forgotten"})
    assert unknown.status == 205
