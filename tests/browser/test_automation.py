"""Automation from an upload, through two stakeholders, to a record and a check."""

import re

from playwright.sync_api import expect

from metrics_core.store import Store
from tests.browser.driver import PHONE, Server, drag, go, settle
from tests.browser.test_deciding_again import agree, choose, give
from tests.browser.test_meeting import press, submit, type_cost
from tests.browser.test_upload import upload
from tests.routing import FORBIDDEN, SHAPES, cheapest, routed

REASON = "We flag too much already"


def assert_in_its_own_words(page):
    """Icons are letters too, and what a person wrote stays as it is."""
    parts = page.locator("[data-testid=stMain], .td-panel").all_inner_texts()
    labelled = "nodes => nodes.map(node => node.getAttribute('aria-label'))"
    parts += page.locator("[data-testid=stMain] [aria-label]").evaluate_all(labelled)
    said = " ".join(parts).replace(REASON, "")
    assert not [said[m.start() - 40 : m.end() + 40] for m in FORBIDDEN.finditer(said)]


def headline(confidence, wrong, referral):
    referred = cheapest(confidence, referral, 8 * wrong)[0]
    right = f"{1 - wrong[~referred].mean():.1%}".replace(".0%", "%")
    return (
        f"Answer {1 - referred.mean():.0%} of cases automatically, {right} of them correctly, "
        f"and refer {referred.sum():,}"
    )


def test_from_an_upload_to_a_record_and_a_check(visit, home, tmp_path):
    table, _, confidence, wrong = SHAPES["confidence"](routed(1, 1500))
    table.to_csv(path := tmp_path / "router.csv", index=False)
    with Server(home=home) as server:
        analyst = visit(server.url)
        upload(analyst, path)
        analyst.get_by_role("button", name="Automate, or refer to a person").click()
        expect(analyst.locator(".td-answer")).to_contain_text(f"{wrong.sum()} of them answered")
        go(analyst, "Overview")
        analyst.get_by_label("What does it cost to refer one case").fill("1")
        analyst.get_by_label("What does a wrong answer cost?").fill("8")
        press(analyst, "Find the cheapest threshold")
        expect(analyst.get_by_text(headline(confidence, wrong, 1))).to_be_visible()
        expect(analyst.get_by_role("heading", name="Accuracy against the share")).to_be_visible()
        settle(analyst)
        assert_in_its_own_words(analyst)

        go(analyst, "Costs")
        assert_in_its_own_words(analyst)
        # While the slider is held, the script writes the sentence.
        drag(analyst, analyst.get_by_role("slider", name="Referral"), 0.6)
        held = float(analyst.get_by_label("Referral: for each case, as a number").input_value())
        expect(analyst.locator(".headline")).to_contain_text(headline(confidence, wrong, held))
        analyst.mouse.up()
        type_cost(analyst, "Referral", "1")

        go(analyst, "Share")
        press(analyst, "Save the project")
        press(analyst, "Make the link")
        link = analyst.locator("code").first.inner_text().strip()
        finance, support = stakeholders = [visit(link, viewport=PHONE) for _ in range(2)]
        expect(finance.locator("h1")).to_have_text("How many cases should we refer?")
        assert_in_its_own_words(finance)
        submit(finance, "Finance", REASON)
        type_cost(support, "Referral", "2")
        submit(support, "Support")
        go(analyst, "Agree")
        expect(analyst.get_by_text(REASON)).to_be_visible()
        assert_in_its_own_words(analyst)
        go(analyst, "Decide")
        choose(analyst, "Referral", re.compile(r"^2"))
        analyst.get_by_text("The cheapest for these costs").click()
        settle(analyst)
        assert_in_its_own_words(analyst)
        agree(analyst, stakeholders, 1)
        expect(support.get_by_text(headline(confidence, wrong, 2))).to_be_visible()
        for page in (analyst, support):
            assert_in_its_own_words(page)

        store = Store(home)
        (record,) = store.decisions(store.all_projects()[0].id)
        referred, cost = cheapest(confidence, 2, 8 * wrong)
        assert (record.outcomes.cost, record.today.cost) == (cost, 8 * wrong.sum())
        assert record.policy.apply(table).tolist() == referred.tolist()

        go(analyst, "Check a decision")
        for seed, slip, verdict in ((2, 0.0, "Passes"), (3, 0.3, "Fails")):
            later = SHAPES["confidence"](routed(seed, 1500, slip))[0]
            give(analyst, later, tmp_path / f"month {seed}.csv")
            expect(analyst.locator(".td-answer")).to_have_text(verdict)
            assert_in_its_own_words(analyst)
        go(analyst, "Project")
        assert_in_its_own_words(analyst)
    assert "Traceback" not in server.output
