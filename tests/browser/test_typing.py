"""Numbers typed key by key, in an English and a German browser."""

import random

import pytest
from playwright.sync_api import expect

import metrics_core as mc
from metrics_core.present.exports.offline import offline_report
from metrics_core.present.panel import SCRIPT
from metrics_core.store import Store
from metrics_core.typed import decimal_mark, read_as, typed_number
from tests.browser.driver import go, settle
from tests.browser.test_coming_back import figure
from tests.browser.test_meeting import press
from tests.support import FRAUD_COSTS
from tests.test_typed import READINGS

SLOW_LINK = """(lag) => {
  const send = (window.plainSend ??= WebSocket.prototype.send);
  WebSocket.prototype.send = function (message) {
    const copy = message.slice();
    setTimeout(() => send.call(this, copy), lag);
  };
}"""


def key_in(box, text):
    box.select_text()
    box.press_sequentially(text, delay=15)


def ambiguous(box, text, meant):
    """An English browser asks what is meant by a point before three digits; a German one knows."""
    key_in(box, text)
    if box.page.evaluate("navigator.language") == "en-GB":
        expect(box.page.get_by_text("Which do you mean?")).to_be_visible()
        box.page.get_by_role("button", name=meant, exact=True).click()


def test_the_script_reads_as_python_does(visit):
    rng, page = random.Random(0), visit("about:blank", wait=False)
    made_up = ("".join(rng.choices("0011259..,, '-€%e", k=rng.randint(1, 8))) for _ in range(4000))
    typed = [*(case[:2] for case in READINGS), *((t, rng.choice(["", "%", "€"])) for t in made_up)]
    cases = [[text, unit, mark] for text, unit in typed for mark in ".,"]
    values = [[value, "EUR", mark] for value in (0.125, -1234.5, 1e7, 999) for mark in ".,"]
    languages = ["en-US", "en-IN", "de-DE", "de-CH", "fr-CA", "es-MX", "es", "pt-BR", "ja", "pl"]
    read, said, marks = page.evaluate(
        f"([cases, values, languages]) => {{ {SCRIPT}; return [cases.map((c) => typedNumber(...c)),"
        "values.map((v) => readAs(...v)), languages.map(decimalMark)]; }",
        [cases, values, languages],
    )
    assert read == [typed_number(text, mark, unit) for text, unit, mark in cases]
    assert sum(number is not None for number in read) > 1000
    assert said == [read_as(value, mark, unit) for value, unit, mark in values]
    assert marks == [decimal_mark(language) for language in languages]


@pytest.mark.parametrize(
    ("language", "each", "said", "beta"),
    [("en-GB", 2.5, "Read as 2.5", 1200), ("de-DE", 2500, "Read as 2\u202f500", 1.2)],
)
def test_every_kind_of_box_follows_the_browser(visit, server, fraud, language, each, said, beta):
    store, thousand = Store(server.home), 1000 if language == "de-DE" else 1
    costs = [FRAUD_COSTS[0], mc.Cost("fn", 1.125, 1, "Chargeback")]
    project = store.set_shared(store.create("Fraud", fraud, mc.Scenario(costs)).id, True)
    page = visit(f"{server.url}/?share={project.link}", locale=language)
    ambiguous(figure(page, "Review"), "2.500 €", "2.5")
    expect(page.get_by_text(said)).to_be_visible()
    figure(page, "Chargeback").press("End")
    page.keyboard.type(" ")  # what the box showed is read again, and must not become 1125
    key_in(page.get_by_label("Chargeback: percent of the amount, as a number"), "0,5%")
    page.get_by_label("Your name or department").fill("Finance")
    press(page, "Submit my numbers")
    (sent,) = store.meeting_of(project.id).scenarios().values()
    assert [(line.each, line.per_amount) for line in sent.costs] == [(each, 0), (1.125, 0.005)]

    server.admit(page.context)
    page.goto(f"{server.url}/matrix?project={project.id}")
    page.get_by_text("Weigh recall against precision").click()
    settle(page)
    key_in(page.get_by_label("Or any beta"), "1,200" if language == "en-GB" else "1,2")
    page.keyboard.press("Enter")
    expect(page.get_by_text(read_as(beta, decimal_mark(language)))).to_be_visible()
    assert store.project(project.id).working.scenario.beta == beta

    go(page, "Costs")
    page.get_by_label("Add a limit").select_option("capacity")
    ambiguous(page.get_by_label("Capacity, as a number"), "2.000", "2")
    page.get_by_label("limits are for").select_option("month")
    ambiguous(page.get_by_label("does that month have"), "100.000", "100")
    press(page, "Publish")  # straight from the box
    expect(page.get_by_text("These are the published figures")).to_be_visible()
    published = store.project(project.id).scenario
    assert (published.capacity, published.volume) == (2 * thousand, 100 * thousand)

    page.goto("about:blank")
    page.set_content(offline_report(mc.evaluate(fraud, project.scenario)))
    ambiguous(figure(page, "Review"), "2.500", "2.5")
    expect(page.get_by_text(said)).to_be_visible()
    key_in(figure(page, "Review"), "12,50")
    expect(page.locator(".sentence").first).to_contain_text("costs 12.50")


def test_a_link_or_a_download_straight_after_typing_finds_the_edit(visit, server, store, fraud):
    project = store.create("Fraud", fraud, mc.Scenario(FRAUD_COSTS, capacity=3000))
    page = visit(f"{server.url}/costs?project={project.id}")
    for capacity in (400, 500, 600):
        page.locator(".limit input[type=text]").fill(str(capacity))
        page.get_by_test_id("stSidebarNav").get_by_role("link", name="Overview").click()
        expect(page.get_by_text("Is this model any good")).to_be_visible()
        settle(page)
        assert store.project(project.id).working.scenario.capacity == capacity
        go(page, "Costs")

    go(page, "Take away")
    for name, held, lag in (("Risk team", 0, 0), ("Finance team", 100, 0), ("Far away", 100, 600)):
        page.evaluate(SLOW_LINK, lag)
        page.get_by_label("Your name, for its top").fill(name)
        with page.expect_download() as caught:
            page.get_by_role("button", name="Report (HTML)").click(delay=held)
        assert name in caught.value.path().read_text("utf-8")
