"""From a file to the cheapest threshold, in a real browser."""

from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

import metrics_core as mc
from metrics_core.present.panel import SCRIPT, STYLE, panel_data
from metrics_core.present.words import cost_lines, verdict
from metrics_core.samples import SAMPLES
from tests.browser.driver import LAPTOP, PHONE, drag, go, settle
from tests.rich import rich_problem
from tests.support import FRAUD, FRAUD_COSTS, predictions, random_costs, random_problem


def upload(page, file):
    page.locator("input[type=file]").first.set_input_files(file)
    expect(page.get_by_test_id("stSidebarNav").get_by_role("link", name="Overview")).to_be_visible()
    settle(page)


def row(page, rule):
    return page.locator(f'[data-rule="{rule}"] td')


def test_upload_visit_each_page_and_drag_a_cost(visit, server, fraud):
    page = visit(server.url)
    upload(page, FRAUD)
    go(page, "Overview")
    page.get_by_label("of a flagged case costs").fill("3.5")
    page.get_by_label("A missed fraud case costs").fill("25")
    page.get_by_role("button", name="Find the cheapest threshold").click()
    expect(page.get_by_text("Check 2,797 cases instead of 122")).to_be_visible()

    go(page, "Curves")
    dot = (
        page.locator(".js-plotly-plot")
        .first.locator(".scatterlayer .trace")
        .nth(1)
        .locator(".point")
        .nth(45)
    )
    box = dot.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=150)
    expect(page.get_by_label("Or type it")).not_to_have_value("0.017")
    cut = page.get_by_label("Or type it").input_value()
    go(page, "Confusion matrix")
    flagged = (fraud.model.values >= float(cut)).sum()
    expect(page.locator(".td-answer")).to_contain_text(f"At {cut}, you flag {flagged:,} cases")
    go(page, "Calibration")
    expect(page.get_by_text("0.0139")).to_be_visible()

    go(page, "Costs")
    expect(row(page, "Recommended")).to_have_text(["0.017", "2,797", "12,784.42"])
    expect(row(page, "Today")).to_have_text(["0.5", "122", "54,571.21"])
    panel, curve = page.locator(".td-panel"), page.locator(".curve.outside").get_attribute("d")
    drag(page, page.get_by_role("slider", name="Check: for each case"), 0.7)
    expect(panel).to_have_attribute("data-settled", "false")
    expect(page.locator(".notes")).to_have_class("notes stale")
    page.evaluate("new Promise(requestAnimationFrame)")  # the panel redraws once a frame
    each = float(page.get_by_label("Check: for each case, as a number").input_value())
    python = mc.evaluate(fraud, mc.Scenario([mc.Cost("flagged", each), FRAUD_COSTS[1]]))
    assert python.best.flagged < 2797
    expected = [str(python.best.threshold), f"{python.best.flagged:,}", f"{python.best.cost:,.2f}"]
    for settled in ("false", "true"):  # while it is held, and after it is released
        expect(panel).to_have_attribute("data-settled", settled)
        expect(row(page, "Recommended")).to_have_text(expected)
        headline, _ = verdict.recommendation(python, estimated=settled == "true")
        expect(page.locator(".headline")).to_have_text(headline)
        expect(page.locator('[data-cell="tp"] b')).to_have_text(str(python.best.tp))
        assert page.locator(".curve.outside").get_attribute("d") != curve
        page.mouse.up()

    page.reload()
    expect(row(page, "Recommended")).to_have_text(expected)


def test_a_capacity_always_applies_and_outlasts_a_reload(visit, server):
    page = visit(server.url)
    page.get_by_role("button", name="Card fraud").click()
    go(page, "Costs")
    page.get_by_label("Add a limit").select_option("capacity")
    page.keyboard.type("400")
    expect(row(page, "Recommended")).to_have_text(["0.193", "399", "33,593.59"])
    expect(page.locator(".chart").get_by_text("Outside the limits")).to_be_visible()
    expect(page.get_by_role("heading", name="each payment is clearly better")).to_be_visible()

    page.get_by_label("limits are for").select_option("week")
    settle(page)
    page.reload()
    expect(page.get_by_text("limits are still for this whole file")).to_be_visible()
    expect(row(page, "Recommended").nth(1)).to_have_text("399")
    page.get_by_label("How many payments does that week have?").fill("1,800")
    page.keyboard.press("Enter")
    expect(page.locator(".headline")).to_contain_text(
        "Review 280 payments instead of 12 and save about 4,100 (3,200 to 5,200) per week"
    )
    box = page.get_by_label("Review: for each case, as a number")
    box.fill("cheap")
    box.press("Enter")
    expect(page.get_by_text("That is not a number")).to_be_visible()


def test_labels_and_column_names_stay_text(visit, server):
    label = "![x](http://localhost:9/x.png) <i>$a$</i>"
    rows = "".join(
        f"{label if n % 3 == 0 else '> 50K'},{(n % 7 + (n % 3 == 0) * 3) / 10}\n" for n in range(90)
    )
    page = visit(server.url)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    upload(
        page,
        {"name": "**a**.csv", "mimeType": "text/csv", "buffer": f"actual,score\n{rows}".encode()},
    )
    expect(page.get_by_text(label).first).to_be_visible()
    for title in ("Overview", "Confusion matrix", "Costs"):
        go(page, title)
        expect(
            page.locator("[data-testid=stMain] :is(img, i, .katex, a[href*='localhost:9'])")
        ).to_have_count(0)
    assert not [url for url in requests if "x.png" in url]


@pytest.mark.parametrize("address", ["data", "overview", "costs", "agree"])
def test_a_page_opens_by_its_own_address(visit, server, address):
    page = visit(f"{server.url}/{address}")
    expect(page.get_by_text("Page not found")).to_have_count(0)
    expect(page.locator(".td-answer")).to_be_visible()


def test_the_script_says_what_python_says(visit, fraud):
    """Each problem's rules go to the panel with figures and limits that Python has not priced."""
    page = visit("about:blank", wait=False)
    page.set_content(f"<style>{STYLE}</style><script>{SCRIPT}</script>")
    for seed in range(120):
        rng = np.random.default_rng(seed)
        rich = seed >= 60
        rows, scenario = rich_problem(rng, two=seed % 2 == 0, most=45)
        if not rich:
            y, scores, amount = random_problem(rng)
            rows = fraud if seed < 12 else predictions(y, scores, amount=amount)
            limits = [{}, {"capacity": 20}, {"min_recall": 0.8}, {"min_precision": 0.5}][seed % 4]
            scenario = mc.Scenario(random_costs(rng) if seed % 10 else [], **limits)
        scenario = replace(
            scenario,
            threshold=None if seed % 7 == 0 else 0.3,
            today="nothing" * (seed % 14 == 0),
            words=mc.Words(unit=["", "£", "hours"][seed % 3]),
            sure=False,
        )
        python = mc.evaluate(rows, scenario)
        unpriced = [replace(line, each=0, per_amount=0) for line in scenario.costs]
        blank = replace(scenario, costs=unpriced, **dict.fromkeys(scenario.limits))
        live = page.evaluate(
            """([shown, state]) => {
              const data = prepared(shown), { headline, outcome } = solve(data, state, false);
              return [headline, outcome, partsOf(state).map((part) => lineSentence(data, part))];
            }""",
            [panel_data(mc.evaluate(rows, blank), analyst=True), panel_data(python, analyst=True)],
        )
        parts = (*scenario.costs_in_full, *scenario.assumptions)
        sentences = [cost_lines.sentence(part, python.words) for part in parts]
        assert live == [*verdict.recommendation(python, estimated=False), sentences], seed


@pytest.mark.parametrize("screen", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_the_names_on_the_cost_curve_stand_clear_of_it(visit, screen):
    page = visit("about:blank", wait=False, viewport=screen)
    page.set_content(f"<style>{STYLE}</style><script>{SCRIPT}</script><main></main>")
    page.evaluate("window.panel = mountPanel(document.querySelector('main'), () => {})")
    for name, capacity in [("fraud", None), ("fraud", 400), ("spam", None), ("churn", None)]:
        sample = SAMPLES[name]
        rows = mc.load(sample.content(), **sample.options)
        data = panel_data(mc.evaluate(rows, replace(sample.scenario, capacity=capacity)))
        crossed = page.evaluate(
            """async (data) => {
              panel.update(data);
              await new Promise(requestAnimationFrame);
              const curve = document.querySelector(".curve.outside");
              const length = curve.getTotalLength();
              const points = Array.from({ length }, (_, along) => curve.getPointAtLength(along));
              // The middle of each name, so that the installed fonts do not matter.
              return [...document.querySelectorAll(".chart .label")].map((label) => {
                const [x, y] = ["x", "y"].map((axis) => +label.getAttribute(axis));
                const half = label.textContent.length * 3.2;
                return points.some((p) => Math.abs(p.x - x) < half && Math.abs(p.y - y + 4) < 6);
              });
            }""",
            {**data, "revision": f"{name} {capacity}"},
        )
        assert crossed == [False, False], (name, capacity)
