"""One project through two decisions, with each saving held to a calculation of its own."""

import re

import pytest
from playwright.sync_api import expect

from metrics_core.store import Store
from tests.browser.driver import PHONE, Server, go, settle
from tests.browser.test_meeting import press, submit, type_cost
from tests.checking.months import SAMPLE, cheapest, cost_of, month, retrained
from tests.support import DATA, FRAUD


def give(page, frame, path):
    frame.to_csv(path, index=False)
    page.locator(".st-key-later-upload input[type=file]").set_input_files(path)
    expect(page.get_by_text(path.name).first).to_be_visible()
    settle(page)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).click()
    settle(page)


def agree(analyst, stakeholders, number):
    press(analyst, "Put this forward")
    for page in stakeholders:
        expect(page.get_by_role("button", name="I accept")).to_be_visible()
        settle(page)
        press(page, "I accept")
    expect(analyst.locator(".td-answer")).to_contain_text("Accepted by 2")
    analyst.get_by_label("Recorded by").fill("Analyst")
    press(analyst, "Record the decision")
    expect(analyst.locator(".td-answer")).to_contain_text(f"Decision {number} was recorded")


def assert_saves(record, frame, column, flagged_before):
    before, (_, after) = cost_of(frame, flagged_before, 9), cheapest(frame, column, 9)
    assert (record.today.cost, record.outcomes.cost) == pytest.approx((before, after))
    low, high = record.expected.saving_interval
    assert low < before - after < high
    assert record.expected.saving == pytest.approx(before - after, rel=0.1)


def test_decide_check_fail_retrain_and_decide_again(visit, home, tmp_path):
    store, cut = Store(home), cheapest(SAMPLE, "score", 9)[0]
    with Server(FRAUD, "--scenario", DATA / "finance.json", home=home) as server:
        analyst = visit(server.url)
        go(analyst, "Share")
        press(analyst, "Save the project")
        press(analyst, "Make the link")
        link = analyst.locator("code").first.inner_text().strip()
        finance, operations = stakeholders = [visit(link, viewport=PHONE) for _ in range(2)]
        submit(finance, "Finance")
        type_cost(operations, "Review", "9")
        submit(operations, "Operations")
        go(analyst, "Decide")
        choose(analyst, "Review", re.compile(r"^9"))
        analyst.get_by_text("The cheapest for these costs").click()
        settle(analyst)
        agree(analyst, stakeholders, 1)
        (project,) = store.all_projects()
        assert_saves(store.decisions(project.id)[0], SAMPLE, "score", SAMPLE.score >= 0.5)

        go(analyst, "Check a decision")
        for n in range(1, 6):
            give(analyst, month(n, hidden=0.6 * (n == 5), dated=n), tmp_path / f"month {n}.csv")
            expect(analyst.get_by_text(f"on month {n}.csv")).to_be_visible()
            expect(analyst.locator(".td-answer")).to_have_text("Fails" if n == 5 else "Passes")
        expect(analyst.locator(".js-plotly-plot")).to_have_count(1)
        expect(analyst.locator(".scatterlayer .point")).to_have_count(3 * (5 + 1))
        expect(analyst.get_by_role("button", name="Decide again")).to_be_visible()

        server.kill()
        server.start()
        analyst.goto(server.url)
        analyst.get_by_text("Save this as a project, or open one").click()
        expect(analyst.get_by_text("Last check: fails (2030-05)")).to_be_visible()
        settle(analyst)
        analyst.locator(f".st-key-open-{project.id} button").click()
        expect(analyst.get_by_text("Decision 1 has failed its check")).to_be_visible()
        go(analyst, "Take away")
        expect(analyst.locator("code")).to_have_count(0)

        june = retrained(month(6, hidden=0.6, dated=6))
        go(analyst, "Project")
        give(analyst, june, tmp_path / "june.csv")
        choose(analyst, "Scores to decide on", "retrained")
        press(analyst, "Decide again")
        expect(analyst.get_by_text("Deciding again, on june.csv")).to_be_visible()
        flagged = (june.retrained >= cheapest(june, "retrained", 9)[0]).sum()
        instead = f"{flagged:,} cases instead of {(june.score >= cut).sum():,}"
        expect(analyst.get_by_text(instead).first).to_be_visible()

        for page in stakeholders:
            page.reload()
            expect(page.get_by_text("Decision 1 failed its check. In 2030-05")).to_be_in_viewport()
            expect(page.get_by_text("There is a new model")).to_be_visible()
            expect(page.get_by_text("Review: from 3.50 to 9")).to_be_visible()
            expect(page.get_by_role("button", name="My figures still hold")).to_be_in_viewport()
            settle(page)
            press(page, "My figures still hold")
            expect(page.get_by_text("your figures are confirmed")).to_be_visible()
        go(analyst, "Decide")
        agree(analyst, stakeholders, 2)

        first, second = store.decisions(project.id)
        assert_saves(second, june, "retrained", june.score >= cut)
        assert (second.supersedes, second.baseline.name) == (1, "decision 1")
        assert [(p.name, p.unconfirmed) for p in second.proposals] == [
            ("Finance", False),
            ("Operations", False),
        ]
        assert [p.link for p in store.all_projects()] == [link.partition("share=")[2]]

        go(analyst, "Project")
        press(analyst, "Delete these rows")
        press(analyst, "Delete them")
        expect(analyst.get_by_text("no longer kept")).to_be_visible()
        with analyst.expect_download() as download:
            analyst.get_by_role("button", name="Record (JSON)").last.click()
        assert download.value.path().read_text("utf-8") == first.to_json()
    assert "Traceback" not in server.output
