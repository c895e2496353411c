"""The cost editors, off the happy path."""

import re

import pandas as pd
from playwright.sync_api import expect

from tests.browser.driver import go, settle
from tests.browser.test_jobs import JOBS, edit, start
from tests.browser.test_meeting import press
from tests.browser.test_upload import upload
from tests.support import FRAUD


def test_a_refused_change_is_undone_and_a_second_action_comes_and_goes(visit, server, tmp_path):
    rows = pd.read_csv(JOBS / "payments.csv", nrows=4000)
    rows.assign(gappy=rows.amount.where(rows.index != 4)).to_csv(tmp_path / "p.csv", index=False)
    page = visit(server.url)
    upload(page, tmp_path / "p.csv")
    start(page, "Catching fraud", {"one review": "3", "refused sale": "20"})
    headline, line = page.locator(".headline"), page.locator(".line").nth(1)
    expect(headline).to_contain_text("Review")
    before = headline.inner_text()

    line.get_by_role("button", name="Edit").click()
    edit(page, line.get_by_label("Takes its size from").select_option, "+gappy")
    expect(page.get_by_text("That change was undone")).to_contain_text("gappy")
    expect(line.get_by_label("Takes its size from")).to_have_value("+")
    expect(headline).to_have_text(before)

    if (folded := page.get_by_text("Would another kind of rule do better?")).count():
        folded.click()
    page.get_by_role("radiogroup", name="The rule to use").get_by_text("for each payment").click()
    settle(page)
    expect(page.locator(".outcome")).to_contain_text("by the money that it is expected to save")
    weighed = headline.inner_text()
    page.get_by_role("button", name="Add a second action").click()
    page.keyboard.type("decline")
    page.get_by_role("button", name="Add it").click()
    expect(page.get_by_text("Say what it costs")).to_be_visible()
    expect(headline).to_have_text(weighed)
    page.get_by_label("What is at stake").fill("40")
    edit(page, page.get_by_role("button", name="Add it").click)
    expect(headline).to_contain_text("and decline")

    page.get_by_text("The two actions").click()
    page.get_by_label("The stronger action").fill("block")
    edit(page, page.get_by_role("button", name="Swap their order").click)
    expect(headline).to_contain_text("Block")
    expect(page.get_by_text("A false alarm (block) costs 40")).to_be_visible()
    expect(page.get_by_text("Each review costs 3")).to_be_visible()
    edit(page, page.get_by_role("button", name="Remove the milder action").click)
    expect(headline).to_have_text(weighed)


def cost(page):
    return page.locator('[data-rule="Recommended"] td').last


def test_the_fraud_story_keeps_its_fee_and_each_answer_is_one_figure(visit, server):
    page = visit(server.url)
    upload(page, FRAUD)
    go(page, "Costs")
    page.get_by_text("Catching fraud").click()
    page.get_by_label("fee on top").fill("25")
    page.get_by_label("refused sale").fill("20")
    page.reload()  # before the questions are finished
    start(page, "Catching fraud", {"one review": "3.5"})
    expect(cost(page)).to_have_text("12,784.42")
    expect(page.get_by_label("Margin, as a number")).to_have_value("20")

    right = page.get_by_label("A reviewer is right, as a number")
    right.fill("250")
    expect(page.get_by_text("the most is 100")).to_be_visible()
    edit(page, right.fill, "50")
    edit(page, page.get_by_label("Chargeback fee: for each case, as a number").fill, "300")
    page.get_by_text("How these combine").click()
    expect(page.get_by_text("A caught fraud costs 300 ×")).to_be_visible()
    page.get_by_role("button", name="Edit Chargeback fee").click()
    edit(page, page.get_by_role("button", name="Remove this line").dblclick)
    expect(page.locator(".line strong")).to_have_count(6)
    expect(page.locator(".td-panel")).not_to_contain_text("hargeback")

    edit(page, page.get_by_role("button", name="Start again").click)
    page.get_by_text("Something else").click()
    assert not re.search("payment|review|good customer", page.locator(".questions").inner_text())
    for _ in range(4):
        edit(page, page.get_by_role("button", name="Undo").click)
    expect(cost(page)).to_have_text("12,784.42")


def test_a_figure_that_is_still_being_typed_outlasts_a_reload(visit, server):
    page = visit(server.url)
    upload(page, FRAUD)
    start(page, "Catching fraud", {"one review": "3.5"})
    expect(cost(page)).to_have_text("12,084.42")
    expect(page.locator(".td-panel")).to_have_attribute("data-settled", "true")
    review = page.get_by_label("Review: for each case, as a number")
    review.fill("9")
    page.reload()
    expect(review).to_have_value("9")
    edit(page, page.get_by_role("button", name="Undo").click)
    expect(cost(page)).to_have_text("12,084.42")


def test_the_class_grid_can_be_undone(visit, server):
    page = visit(server.url)
    press(page, "Support tickets")
    go(page, "Costs")
    box = page.get_by_label("Really urgent, answered billing")
    box.fill("77")
    page.get_by_label("Start over with").fill("5")
    press(page, "Replace all the costs")
    expect(box).to_have_value("5")
    press(page, "Undo")
    expect(box).to_have_value("77")
