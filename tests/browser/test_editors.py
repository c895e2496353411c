"""The cost editors, off the happy path."""

import pandas as pd
from playwright.sync_api import expect

from tests.browser.driver import settle
from tests.browser.test_jobs import JOBS, edit, start
from tests.browser.test_upload import upload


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

    page.get_by_role("radiogroup", name="The rule to use").get_by_text("for each payment").click()
    settle(page)
    expect(page.locator(".outcome")).to_contain_text("by the money that it is expected to save")
    weighed = headline.inner_text()
    page.get_by_role("button", name="Add a stronger action").click()
    page.keyboard.type("decline")
    edit(page, page.keyboard.press, "Enter")
    expect(page.locator(".td-panel .notes")).to_contain_text("“decline” is treated as free")
    edit(page, page.get_by_role("button", name="and its lines").click)
    expect(headline).to_have_text(weighed)
