"""A regression file and a multiclass file, from upload to costs."""

from playwright.sync_api import expect

from metrics_core.samples import SAMPLES
from tests.browser.driver import go, settle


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
    type_in(page, "Each unit too low costs", "5")
    type_in(page, "Each unit too high costs", "1")
    expect(page.locator(".td-answer")).to_contain_text("Add 138.59 to every prediction")


def test_several_classes(server, visit):
    page = visit(server.url)
    upload(page, "pets.csv", b"actual,predicted\n" + b"cat,cat\ndog,cat\ndog,dog\nhen,hen\n" * 5)
    go(page, "Confusion matrix")
    expect(page.locator(".td-answer")).to_contain_text("taking “dog” for “cat”: 5 cases")
    go(page, "Costs")
    type_in(page, "with every mistake costing", "2")
    expect(page.locator(".td-answer")).to_contain_text("cost about 10 on")
    # The grid is a canvas: from its corner, the keys go to the row of dogs taken for cats.
    page.get_by_test_id("stDataFrame").click(position={"x": 20, "y": 88})
    selected = page.locator("[role=gridcell][aria-selected=true]")
    expect(selected).to_have_id("glide-cell-0-1")
    page.keyboard.press("ArrowRight")
    expect(selected).to_have_id("glide-cell-1-1")
    page.keyboard.press("Enter")
    editor = page.locator(".gdg-input")
    expect(editor).to_be_focused()
    editor.fill("7")
    settle(page)
    page.keyboard.press("Enter")
    expect(page.locator(".td-answer")).to_contain_text("cost about 35 on")
