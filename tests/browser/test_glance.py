"""Finding one's way, the charts, and work that outlasts a reload."""

import re
import struct
from xml.etree import ElementTree

from playwright.sync_api import expect

import metrics_core as mc
from metrics_core.store import Store
from tests.browser.driver import LAPTOP, drag, go, settle
from tests.support import FRAUD, FRAUD_COSTS, FRAUD_FLAGS


def with_sample(visit, server, title="Card fraud", **options):
    page = visit(server.url, **options)
    page.get_by_role("button", name=title).click()
    expect(page.get_by_role("button", name=title)).to_be_hidden()  # folded away
    settle(page)
    return page


def saved(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path().read_bytes()


def words_in(picture):
    return " ".join(ElementTree.fromstring(picture).itertext())


def test_the_overview_fits_and_its_charts_lead_on_follow_a_drag_and_save(visit, server, fraud):
    page = with_sample(visit, server, color_scheme="dark")
    expect(page.get_by_test_id("stSidebarNavLink")).to_have_count(10)
    go(page, "Overview")
    charts = page.locator(".js-plotly-plot")
    expect(charts.locator(".scatterlayer .trace")).not_to_have_count(0)
    boxes = [chart.bounding_box() for chart in charts.all()]
    assert len(boxes) == 4 and len({box["y"] for box in boxes}) == 1
    assert boxes[0]["y"] + boxes[0]["height"] < LAPTOP["height"]
    picture = saved(page, page.get_by_role("button", name="Save as SVG: Cost curve"))
    assert all(part in words_in(picture) for part in ("Cost curve, on this file", "fraud.csv"))
    picture = saved(page, page.get_by_role("button", name="Save as PNG: Precision"))
    assert picture[1:4] == b"PNG" and min(struct.unpack(">II", picture[16:24])) > 1200

    page.get_by_test_id("stMain").get_by_role("link", name="Confusion matrix").click()
    slider = page.get_by_role("slider", name="Threshold in view")
    expect(slider).to_have_attribute("aria-valuetext", "0.017")
    settle(page)
    drag(page, slider, 0.7)
    cut = slider.get_attribute("aria-valuetext")
    flagged = fraud.model.values >= float(cut)
    caught = (flagged & fraud.actual).sum()
    for in_box in ("0.017", cut):  # while it is held, and after it is released
        expect(page.get_by_label("Or type it")).to_have_value(in_box)
        expect(page.locator(".td-answer")).to_contain_text(f"you flag {flagged.sum():,} payments")
        expect(charts.first.locator(".annotation-text").first).to_have_text(str(caught))
        expect(page.locator(".td-measure").first).to_contain_text(f"{caught} are caught")
        page.mouse.up()

    go(page, "Curves")
    for trace, threshold in ((4, "0.017"), (3, "0.5")):  # the markers, and not their neighbours
        box = charts.first.locator(".scatterlayer .trace").nth(trace).bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2 + 3, box["y"] + box["height"] / 2, delay=150)
        expect(page.get_by_label("Or type it")).to_have_value(threshold)
        settle(page)
    go(page, "Costs")
    assert "Cheapest" in words_in(saved(page, page.get_by_role("button", name="SVG")))


def test_reloads_cost_no_tab_its_work_and_a_link_opens_it_in_a_new_tab(visit, server):
    page, other = with_sample(visit, server), with_sample(visit, server, "Spam filter")
    go(page, "Confusion matrix")
    page.get_by_label("Or type it").fill("0.193")
    page.keyboard.press("Enter")
    expect(page.locator(".td-answer")).to_contain_text("At 0.193")
    address = page.url
    page.goto("about:blank")
    for _ in range(9):
        before = other.url
        other.reload()
        expect(other).not_to_have_url(before)
    page.route("**/BidiComponent.*.js", lambda _: None)  # links must not wait for components
    page.goto(address)
    expect(page.locator(".td-answer")).to_contain_text("At 0.193, you flag 399 payments")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Curves").click(button="middle")
    expect(opened.value.locator(".td-answer")).to_contain_text("At 0.193, you catch 43%")
    expect(page.get_by_role("slider", name="Threshold in view")).to_have_count(0)  # still held back


def test_back_leaves_a_page_in_one_press(visit, server):
    page = with_sample(visit, server)
    for name in ("Overview", "Calibration", "Compare"):
        go(page, name)
    for question in ("trade away|be trusted", "Is this model any good", "What did I load"):
        page.go_back()
        expect(page.locator("h1")).to_have_text(re.compile(question))
        settle(page)


def test_back_leaves_a_page_that_was_opened_by_its_address(visit, server, project):
    page = visit(f"{server.url}/overview?project={project.id}")
    page.evaluate("history.back()")
    expect(page).to_have_url("about:blank")


def test_costs_folds_all_notes_but_the_first(visit, server, store, fraud):
    scenario = mc.Scenario(FRAUD_COSTS, capacity=400, min_precision=0.32, sure=False)
    page = visit(f"{server.url}/costs?project={store.create('Notes', fraud, scenario).id}")
    expect(page.locator(".notes > p")).to_contain_text("may fall short")
    offer = page.locator(".notes").get_by_text("A cut-off for each case would save")
    expect(offer).to_be_hidden()
    page.get_by_text("1 more note").click()
    expect(offer).to_be_visible()


def test_a_step_of_a_page_has_an_address(visit, server, fraud):
    project = Store(server.home).create("Moved", fraud, mc.Scenario(FRAUD_COSTS))
    page = visit("about:blank", wait=False)
    for address, shown in {
        "data?step=projects": "Moved",
        "curves?step=calibration": "Can the probabilities be trusted?",
        "agree?step=share": "How do stakeholders take part?",
        "agree?step=decide": "What do we decide?",
    }.items():
        page.goto(f"{server.url}/{address}&project={project.id}")
        expect(page.get_by_role("heading", name=shown)).to_be_visible()
    page.get_by_role("tab", name="2. Compare").click()
    expect(page.get_by_text("No proposals yet")).to_be_visible()
    page.reload()
    page.get_by_role("link", name="Send stakeholders the link").click()
    expect(page.get_by_role("button", name="Make the link")).to_be_visible()


def test_the_offline_report_keeps_a_readers_numbers_and_saves_its_charts(visit, cli, tmp_path):
    cli("report", FRAUD, *FRAUD_FLAGS, "--format", "html", "--output", tmp_path / "report.html")
    page = visit((tmp_path / "report.html").as_uri(), wait=False)
    box, headline = page.locator(".number input[type=text]").first, page.locator(".headline")
    given = headline.inner_text()
    box.fill("19")
    page.get_by_label("Your name or department").fill("Finance")
    expect(headline).not_to_have_text(given)
    theirs = headline.inner_text()
    page.reload()
    expect(box).to_have_value("19")
    expect(headline).to_have_text(theirs)
    expect(page.get_by_label("Your name or department")).to_have_value("Finance")
    page.locator("summary", has_text="The model").click()
    assert saved(page, page.locator(".curves").get_by_text("PNG").first)[1:4] == b"PNG"
    page.get_by_role("button", name="Back to the analyst's numbers").click()
    page.reload()
    expect(headline).to_have_text(given)
