"""The HTML report, opened from disk with the network off."""

from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

import metrics_core as mc
from metrics_core.formats import money
from metrics_core.present.exports.offline import offline_report
from metrics_core.present.exports.reply import read_pasted, reference
from metrics_core.present.words.verdict import recommendation
from metrics_core.samples import SAMPLES
from metrics_core.store import Store
from tests import support
from tests.browser.driver import PHONE, Server, drag, go, settle

STORY = SAMPLES["fraud"].scenario
MARKUP = "</script><img src=x>"


@pytest.fixture
def opened(visit, tmp_path):
    def open_report(report, **options):
        (tmp_path / "report.html").write_text(offline_report(report), "utf-8")
        return visit((tmp_path / "report.html").as_uri(), wait=False, offline=True, **options)

    return open_report


def saved(page, button, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def least_cost(page):
    return page.locator("[data-rule=Recommended] td").last


def test_the_whole_agreement_works_by_email(visit, fraud, home, tmp_path):
    project = Store().create("Fraud", fraud, STORY, "How much should we review?")
    with Server(home=home) as server:
        analyst = visit(f"{server.url}/export?project={project.id}")
        reader = visit(saved(analyst, "Report (HTML)", tmp_path).as_uri(), wait=False, offline=True)
        analyst.get_by_label("Your database").click()
        analyst.get_by_role("option", name="MySQL or MariaDB").click()
        expect(analyst.locator("code").first).to_contain_text("`score` >= 0.017")
        expect(reader.locator("h1")).to_have_text("How much should we review?")
        expect(least_cost(reader)).to_have_text("12,784.42")

        label = "Review: for each case"
        drag(reader, reader.get_by_role("slider", name=label), 0.7)
        each = float(reader.get_by_label(f"{label}, as a number").input_value())
        assert each > 7
        costs = (replace(STORY.costs[0], each=each), STORY.costs[1])
        python = mc.evaluate(fraud, replace(STORY, costs=costs))
        expect(reader.locator(".headline")).to_have_text(recommendation(python, estimated=False)[0])
        expect(least_cost(reader)).to_have_text(money(python.best.cost, exact=True))
        reader.mouse.up()

        reader.get_by_role("button", name="Save my numbers").click()
        expect(reader.locator("#said")).to_contain_text("Give your name")
        reader.get_by_label("Your name").fill("Operations")
        reader.get_by_label("Why these numbers").fill("Overtime.")
        proposal = saved(reader, "Save my numbers", tmp_path)

        go(analyst, "Agree")
        analyst.get_by_text("Import proposals that came by email").click()
        analyst.locator("input[type=file]").set_input_files(proposal)
        settle(analyst)
        analyst.get_by_role("button", name="Import", exact=True).click()
        expect(analyst.locator(".td-answer")).to_contain_text(f"{python.best.flagged:,} payments")
    (imported,) = Store().meeting_of(project.id).scenarios().values()
    assert (imported.name, imported.reason, imported.costs) == ("Operations", "Overtime.", costs)


def test_copying_and_starting_again_on_a_phone(opened, fraud):
    lines = [replace(STORY.costs[0], name=MARKUP), STORY.costs[1]]
    page = opened(mc.evaluate(fraud, replace(STORY, costs=lines)), viewport=PHONE)
    box = page.get_by_label(f"{MARKUP}: for each case, as a number")
    page.get_by_label("Your name").fill("Operations")
    box.fill("nine")
    page.get_by_role("button", name="Copy my numbers").click()
    expect(page.locator("#said")).to_contain_text("could not be read")
    box.fill("9")
    box.blur()
    expect(least_cost(page)).to_have_text("24,005.98")
    page.get_by_role("button", name="Copy my numbers").click()
    assert page.locator("#copied").input_value().splitlines() == [
        "My numbers for Threshold Desk",
        f"Reference: {reference(fraud.sha256, '')}",
        "Name: Operations",
        f"Cost 1 of 2, {MARKUP}: Each review costs 9.",
        "Cost 2 of 2, Chargeback: A missed fraud costs its amount plus 25.",
        "End of my numbers",
    ]
    assert page.evaluate("[document.documentElement.scrollWidth, document.images.length]") == [
        390,
        0,
    ]
    page.get_by_role("button", name="Back to the analyst's numbers").click()
    expect(least_cost(page)).to_have_text("12,784.42")
    expect(page.locator("#copied")).to_be_hidden()


@pytest.mark.parametrize("unit", ["£", "staff hours"])
def test_every_kind_of_line_comes_back_from_the_copied_message(opened, fraud, unit):
    figures = [(0, 0), (1234567.5, 0), (-0.004, 0), (0, -1), (-8, 0.125), (3, -2.5), (-1e-9, -1e-7)]
    lines = [
        mc.Cost(on, each, share, f"Fee: “{n}”" if n % 2 else "")
        for on in ("tp", "fp", "fn", "tn", "flagged")
        for n, (each, share) in enumerate(figures)
    ]
    scenario = mc.Scenario(lines, words=replace(STORY.words, unit=unit))
    page = opened(mc.evaluate(fraud, scenario))
    page.get_by_label("Your name").fill("Zoë's team")
    page.get_by_label("Why these numbers").fill("Overtime.\n> 5 hours")
    page.get_by_role("button", name="Copy my numbers").click()
    # With no lines of the analyst's to lean on, every figure must come from its sentence.
    (read,) = read_pasted(page.locator("#copied").input_value(), replace(scenario, costs=[]))
    assert (read.name, read.reason) == ("Zoë's team", "Overtime. > 5 hours")
    assert read.costs == scenario.costs


def test_the_answer_shows_with_scripts_blocked(opened, fraud):
    page = opened(mc.evaluate(fraud, STORY), java_script_enabled=False)
    expect(page.get_by_text("Review 2,797 payments instead of 122")).to_be_visible()
    for title in ("The model", "Each tenth of the scores"):
        page.locator("summary", has_text=title).click()
    expect(page.locator(".curves").get_by_role("img")).to_have_count(5)
    expect(page.get_by_role("button")).to_have_count(0)


def test_sliders_on_more_thresholds_than_the_page_holds(opened):
    rng = np.random.default_rng(7)
    y = rng.random(200_000) < 0.4
    rows = support.predictions(y, rng.normal(y * 1.5), amount=rng.pareto(1.2, len(y)) * 30)
    scenario = replace(STORY, capacity=90_000)
    page = opened(mc.evaluate(rows, scenario))
    for each in (0.01, 40, 900):
        page.get_by_label("Review: for each case, as a number").fill(str(each))
        page.evaluate("new Promise(requestAnimationFrame)")
        costs = [replace(STORY.costs[0], each=each), STORY.costs[1]]
        exact = mc.evaluate(rows, replace(scenario, costs=costs)).best.cost
        assert (
            exact - 0.01 <= float(least_cost(page).inner_text().replace(",", "")) <= exact * 1.001
        )


def test_a_regression_report_draws_its_figures(opened):
    sample = SAMPLES["demand"]
    page = opened(mc.evaluate(mc.load(sample.content(), **sample.options), sample.scenario))
    expect(page.locator(".js-plotly-plot")).to_have_count(page.locator("figure").count())
    expect(page.locator("figure .trace").first).to_be_attached()
    page.locator("summary", has_text="The model").click()
    expect(page.get_by_role("cell", name="120", exact=False).first).to_be_visible()
