"""The whole story, each person in a browser profile of their own."""

import re

from playwright.sync_api import expect

import metrics_core as mc
from metrics_core.store import Store
from tests.browser.driver import PHONE, Server, go, settle
from tests.support import DATA, FRAUD, FRAUD_COSTS

JARGON = re.compile(
    r"precision|recall|false positive|false negative|\b(TP|FP|FN|TN|F1|AUC|ROC)\b", re.I
)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def type_cost(page, label, value):
    box = page.get_by_label(f"{label}: for each case, as a number")
    box.fill(value)
    box.press("Enter")
    expect(page.locator(".td-panel")).to_have_attribute("data-settled", "true")


def submit(page, name, reason=""):
    page.get_by_label("Your name or department").fill(name)
    page.get_by_label("Your reason").fill(reason)
    press(page, "Submit my numbers")
    expect(page.get_by_text("Your numbers are saved")).to_be_visible()


def test_share_propose_restart_accept_record(visit, home):
    # A public URL makes everyone without the key a stranger, although all are on this machine.
    server = Server(FRAUD, "--scenario", DATA / "finance.json", home=home, public=True)
    with server:
        analyst = visit(re.search(r"http\S+key=\S+", server.output)[0])
        assert "key=" not in analyst.url
        go(analyst, "Share")
        press(analyst, "Save the project")
        press(analyst, "Make the link")
        expect(analyst.get_by_text("no single case can be worked out")).to_be_visible()
        expect(analyst.get_by_alt_text("QR code")).to_be_visible()
        link = analyst.locator("code").inner_text().strip()
        go(analyst, "Agree")

        finance, operations, care = (visit(link, viewport=PHONE) for _ in range(3))
        expect(finance.locator(".headline")).to_contain_text(
            "2,797 cases instead of 122 and save about 41,000"
        )
        submit(finance, "Finance", "![x](http://127.0.0.1:9/x.png) <b>as given</b>")
        type_cost(operations, "Review", "9")
        submit(operations, "Operations")
        care.get_by_role("button", name="Add a cost that your department bears").click()
        care.keyboard.type("Lost goodwill")
        care.keyboard.press("Tab")
        type_cost(care, "Lost goodwill", "15")
        submit(care, "Customer care")
        expect(analyst.locator(".td-answer")).to_contain_text("compromise is to check 1,643 cases")
        expect(
            analyst.get_by_text("![x](http://127.0.0.1:9/x.png) <b>as given</b>")
        ).to_be_visible()

        go(analyst, "Decide")
        press(analyst, "Put this forward")
        server.kill()
        server.start()

        for page in (finance, operations, care):
            page.reload()
            settle(page)
            press(page, "I accept")
            expect(page.get_by_text("Saved: you accept")).to_be_visible()
        for page in (operations, care):
            press(page, "Change my figures")
        expect(operations.get_by_label("Review: for each case, as a number")).to_have_value("9")
        care.get_by_text("What the others say").click()
        expect(care.get_by_role("cell", name="Operations").last).to_be_visible()
        settle(care)
        assert not JARGON.search(
            care.locator("body").inner_text() + care.locator(".td-panel").inner_text()
        )
        assert (
            care.evaluate("document.querySelector('[data-testid=stMain]').scrollWidth")
            <= PHONE["width"]
        )

        analyst.reload()
        expect(analyst.locator(".td-answer")).to_contain_text("Accepted by 3")
        analyst.get_by_label("Recorded by").fill("Analyst")
        press(analyst, "Record the decision")
        expect(finance.get_by_text("Decided: Check 1,643 cases")).to_be_visible()

        for address in (
            "/agree",
            f"/data?{link.partition('?')[2]}",
            f"/overview?{analyst.url.partition('?')[2]}",
        ):
            care.goto(server.url + address)
            settle(care)
            expect(care.get_by_test_id("stSidebar")).to_have_count(0)
            expect(care.locator("h1")).to_have_text(re.compile("Threshold Desk|How many cases"))

        go(analyst, "Share")
        analyst.get_by_role("button", name="Revoke the link").click()
        press(analyst, "Revoke it now")
        expect(finance.get_by_text("This link does not work")).to_be_visible()
        expect(finance.get_by_text("Decided")).to_have_count(0)

    (project,) = Store(home).all_projects()
    (record,) = Store(home).decisions(project.id)
    assert record.outcomes.flagged == 1643
    assert [p.name for p in record.proposals] == ["Finance", "Operations", "Customer care"]
    assert [r.accepts for r in record.responses] == [True] * 3
    assert "Traceback" not in server.output


def test_the_figure_on_screen_is_the_one_submitted(visit, server, fraud):
    store = Store(server.home)
    project = store.set_shared(store.create("Fraud", fraud, mc.Scenario(FRAUD_COSTS)).id, True)
    page = visit(f"{server.url}/?share={project.link}", viewport=PHONE, has_touch=True)
    page.get_by_label("Your name or department").fill("Operations")
    box, button = (
        page.get_by_label("Review: for each case, as a number"),
        page.get_by_role("button", name="my numbers"),
    )
    for typed, saved, said in (
        ("9", 9, "are saved"),
        ("abc", 9, "is not a number. Correct"),
        ("7", 7, "are saved"),
    ):
        box.fill(typed)
        button.tap()  # straight from the box, with no Enter or Tab
        expect(page.get_by_text(said)).to_be_visible()
        (proposal,) = store.meeting_of(project.id).scenarios().values()
        assert proposal.costs[0].each == saved
