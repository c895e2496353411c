"""A regression file and a multiclass file, from upload to costs."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect
from pytest import approx

import metrics_core as mc
from metrics_core.present.words import buffers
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
    expect(headline).to_contain_text("Add 138.59 to every forecast")
    drag(page, page.get_by_role("slider", name="Each unit too high costs"), 0.98)
    expect(panel).to_have_attribute("data-settled", "false")
    expect(headline).to_contain_text(" off every forecast")
    page.mouse.up()
    expect(panel).to_have_attribute("data-settled", "true")
    expect(headline).to_contain_text(" off every forecast")


def test_a_buffer_priced_by_a_column_is_taken_away(server, visit):
    rng = np.random.default_rng(0)
    forecast = np.exp(rng.uniform(2, 7, 800)).round(1)
    sales = pd.DataFrame(
        {"actual": (forecast * rng.normal(1, 0.2, 800)).round(), "forecast": forecast}
    )
    sales["list"], sales["holed"] = rng.integers(100, 900, 800) / 100, [None, *[1.5, 2.5] * 399, 1]
    page = visit(server.url)
    upload(page, "sales.csv", sales.to_csv(index=False).encode())
    go(page, "Costs")
    headline, panel = page.locator(".headline"), page.locator(".td-panel")
    page.get_by_label("Each unit too high costs, as a number").fill("0.5")
    columns = page.get_by_label("Each unit too low costs: add a share of a column")
    columns.select_option("holed")
    expect(page.get_by_text("“holed”, which is empty or infinite in 1 row")).to_be_visible()
    expect(page.get_by_text("plus this share of its")).to_have_count(0)
    columns.select_option("list")
    page.get_by_label("Each unit too low costs, share of “list”, as a number").fill("40")
    lines = [mc.Cost("under", 0, 0.4, column="list"), mc.Cost("over", 0.5)]
    report = mc.evaluate(mc.load(sales, keep=["list"]), mc.Scenario(lines))
    assert report.recommended.policy.kind == "percent"
    expect(headline).to_have_text(buffers.recommendation(report)[0])
    page.get_by_role("button", name="remove “list”").click()
    expect(page.get_by_text("plus this share of its")).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_label("share of “list”, as a number")).to_have_value("40")
    expect(headline).to_have_text(buffers.recommendation(report)[0])
    drag(page, page.get_by_role("slider", name="share of “list”"), 0.05)
    expect(panel).to_have_attribute("data-settled", "false")
    expect(headline).to_contain_text("% off every forecast")
    moving = headline.inner_text().split()[1]
    page.mouse.up()
    expect(panel).to_have_attribute("data-settled", "true")
    assert float(headline.inner_text().split()[1][:-1]) == approx(float(moving[:-1]), abs=1)
    settle(page)
    go(page, "Take away")
    expect(page.locator("code").first).to_contain_text("ABS(CAST(forecast")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Answers (CSV)").click()
    answers = pd.read_csv(saved.value.path())
    assert len(answers) == 800 and (answers.buffered < answers.forecast).all()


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
