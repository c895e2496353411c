"""Each job from an upload to a recorded decision, with the figures of a brute-force search."""

import duckdb
from playwright.sync_api import expect

from metrics_core.store import Store
from tests.browser.driver import PHONE, go, settle
from tests.browser.test_meeting import JARGON, press, submit
from tests.browser.test_upload import choose, upload
from tests.support import DATA

JOBS = DATA / "jobs"


def start(page, job, answers):
    go(page, "Costs")
    page.get_by_text(job).click()
    settle(page)
    for question, answer in answers.items():
        page.get_by_label(question).first.fill(answer)
    press(page, "Find the cheapest threshold")


def edit(page, change, *args):
    change(*args)
    expect(page.locator(".td-panel")).to_have_attribute("data-settled", "true")
    settle(page)


def limit(page, key, label, value):
    edit(page, page.get_by_label("Add a limit").select_option, key)
    page.get_by_label(f"{label}, as a number").fill(value)
    edit(page, page.keyboard.press, "Tab")


def share(page, name):
    go(page, "Share")
    page.get_by_label("Project name").fill(name)
    press(page, "Save the project")
    press(page, "Make the link")
    return page.locator("code").first.inner_text().strip()


def record(page, server, name):
    page.get_by_label("Recorded by").fill("Analyst")
    press(page, "Record the decision")
    store = Store(server.home)
    (project,) = (project for project in store.all_projects() if project.name == name)
    (decision,) = store.decisions(project.id)
    return decision


def decide_alone(page, server, name):
    share(page, name)
    go(page, "Decide")
    press(page, "Put this forward")
    return record(page, server, name)


def test_retention_on_a_budget(visit, server):
    page = visit(server.url)
    upload(page, JOBS / "retention.csv")
    choose(page, "score", "churn_prob")
    answers = {"one call": "1", "the offer cost": "20", "take it and stay": "30"}
    start(page, "Keeping customers", answers | {"loyal customer take it": "40"})
    expect(page.locator(".headline")).to_contain_text("9,572 customers")
    limit(page, "budget", "Budget", "16000")
    expect(page.locator(".headline")).to_contain_text("1,972 customers")
    expect(page.locator(".td-panel")).not_to_contain_text("−52")
    page.get_by_role("button", name="Add a cost or a gain").click()
    added = page.locator(".line:has(.editor:visible)")
    edit(page, added.get_by_label("Applies to").select_option, "flagged")
    expect(added.get_by_label("Counts towards the budget")).to_be_checked()
    edit(page, added.get_by_role("button", name="Remove this line").click)
    outcomes = decide_alone(page, server, "Retention").outcomes
    assert (outcomes.flagged, outcomes.tp, round(outcomes.cost, 2)) == (
        1972,
        899,
        -52383.7,
    )


def test_lending_against_the_decisions_really_made(visit, server):
    page = visit(server.url)
    upload(page, JOBS / "lending.csv")
    press(page, "scorecard")
    page.get_by_text("Low scores are flagged").last.click()
    settle(page)
    answers = {"good loan earn": "6", "of that is lost": "75", "must be approved": "70"}
    start(page, "Approving loans", answers)
    limit(page, "min_npv", "Bad rate", "4")
    edit(page, page.get_by_label("be 95% sure").uncheck)
    expect(page.locator(".headline")).to_contain_text("decline 5,601 applications")
    page.get_by_role("button", name="Baseline:").click()
    settle(page)
    page.get_by_text("A column holds the decisions").click()
    settle(page)
    page.get_by_label("The column of decisions").first.click()
    page.get_by_role("option", name="current_decision").click()
    press(page, "decline")
    expect(page.locator(".headline")).to_contain_text("instead of 6,090")
    settle(page)
    if not page.get_by_test_id("stPopoverBody").count():  # it shuts when its label changes
        page.get_by_role("button", name="Baseline:").click()
    expect(page.get_by_test_id("stPopoverBody")).to_contain_text("1,625")
    page.keyboard.press("Escape")
    settle(page)
    decision = decide_alone(page, server, "Lending")
    assert (decision.outcomes.flagged, round(decision.outcomes.cost, 2)) == (
        5601,
        -5526818.25,
    )
    assert decision.policy.label == "617"


def test_payments_reviewed_or_declined_through_a_meeting(visit, server):
    page = visit(server.url)
    upload(page, JOBS / "payments.csv")
    go(page, "Costs")
    page.get_by_text("Catching fraud").click()
    settle(page)
    page.get_by_label("reviewer right").first.fill("87.5")
    start(page, "Catching fraud", {"one review": "3", "refused sale": "20"})
    limit(page, "capacity", "Capacity", "500")
    expect(page.locator(".headline")).to_contain_text("498 payments")
    page.get_by_role("button", name="Add a second action").click()
    page.keyboard.type("decline")
    page.get_by_label("What is at stake").fill("amount")
    page.get_by_label("What share of that is lost").fill("Margin")
    edit(page, page.get_by_role("button", name="Add it").click)
    expect(page.locator(".headline")).to_contain_text("Review 500 payments and decline 707")

    link = share(page, "Payments")
    people = {name: visit(link, viewport=PHONE) for name in ("Finance", "Sales")}
    people["Sales"].get_by_label("Margin, as a number").fill("35")
    for name, phone in people.items():
        submit(phone, name)
    go(page, "Decide")
    press(page, "Put this forward")
    for phone in people.values():
        press(phone, "I accept")
        assert not JARGON.search(phone.locator("body").inner_text())
    expect(page.locator(".td-answer")).to_contain_text("Accepted by 2")
    decision = record(page, server, "Payments")

    query = f"SELECT {decision.policy.sql('duckdb')}, count(*) FROM read_csv(?) GROUP BY 1"
    counts = dict(duckdb.execute(query, [str(JOBS / "payments.csv")]).fetchall())
    assert counts["decline"] < 707  # a lost sale is dearer to Sales
    said = f"Review {counts['review']:,} payments and decline {counts['decline']:,}"
    expect(people["Finance"].get_by_text(f"Decided: {said}")).to_be_visible()
