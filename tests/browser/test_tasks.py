"""A regression file and a multiclass file, from upload to costs."""

from playwright.sync_api import expect

from metrics_core.samples import SAMPLES
from tests.browser.driver import drag, go, settle


def upload(page, name, content):
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    page.locator("input[type=file]").first.set_input_files(file)
    expect(page.get_by_test_id("stSidebarNav")).to_contain_text("Costs")
    settle(page)


def type_in(page, label, value):
    page.get_by_label(label).fill(value)
    page.get_by_label(label).press("Enter")
    settle(page)


def test_a_demand_forecast(server, visit):
    page = visit(server.url)
    content = SAMPLES["demand"].content().replace(b"typical", b"forecast")
    upload(page, "demand.csv", content)
    go(page, "Errors")
    expect(page.locator(".td-answer")).to_contain_text("8.7% of the squared error")
    go(page, "Costs")
    type_in(page, "Each unit too low costs, as a number", "5")
    type_in(page, "Each unit too high costs, as a number", "1")
    headline, panel = page.locator(".headline"), page.locator(".td-panel")
    expect(headline).to_contain_text("Add 138.59 to every prediction")
    drag(page, page.get_by_role("slider", name="Each unit too high costs"), 0.98)
    expect(panel).to_have_attribute("data-settled", "false")
    expect(headline).to_contain_text(" off every prediction")
    page.mouse.up()
    expect(panel).to_have_attribute("data-settled", "true")
    expect(headline).to_contain_text(" off every prediction")


def test_several_classes(server, visit):
    page = visit(server.url)
    upload(page, "pets.csv", b"actual,predicted\n" + b"cat,cat\ndog,cat\ndog,dog\nhen,hen\n" * 5)
    go(page, "Confusion matrix")
    expect(page.locator(".td-answer")).to_contain_text("taking “dog” for “cat”: 5 cases")
    go(page, "Costs")
    answer, cells = page.locator(".td-answer"), page.locator(".prices input")
    # Click from cell to cell, and then Tab, past the end and into "Start over".
    for number in range(5):
        cells.nth(number).click()
        page.keyboard.type(str(number + 1))
    for number in range(5, 10):
        page.keyboard.press("Tab")
        page.keyboard.type(str(number + 1), delay=150)
    page.keyboard.press("Tab")
    expect(answer).to_contain_text("cost about 95 on")  # five each at 1, 4, 5 and 9
    page.reload()
    for number in range(9):
        expect(cells.nth(number)).to_have_value(str(number + 1))
    page.get_by_label("with every mistake costing").fill("2")
    page.get_by_role("button", name="Replace all the costs").click()
    expect(answer).to_contain_text("cost about 10 on")
