"""Our own controls and the offline report, under axe-core and by keyboard alone."""

import os

import pytest
from playwright.sync_api import expect

import metrics_core as mc
from metrics_core.store import Store
from tests.browser.driver import PHONE, settle
from tests.support import FRAUD, FRAUD_COSTS, FRAUD_FLAGS, ROOT

AXE = ROOT / ".venv" / "node_modules" / "axe-core" / "axe.min.js"
OURS = "[data-testid=stMain] :is([data-testid=stHtml], [data-testid^=stBidiComponent])"


@pytest.fixture
def serious():
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "run: npm install --prefix .venv axe-core"
        )

    def findings(page, within):
        page.evaluate(AXE.read_text("utf-8"))
        result = page.evaluate("(within) => axe.run(within, { preload: false })", within)
        assert {"label", "color-contrast"} <= {
            rule["id"] for rule in result["passes"] + result["violations"]
        }
        grave = [v for v in result["violations"] if v["impact"] in ("serious", "critical")]
        return [(v["id"], node["html"][:150]) for v in grave for node in v["nodes"]]

    return findings


@pytest.fixture
def project(server, fraud):
    store = Store(server.home)
    scenario = mc.Scenario(FRAUD_COSTS, capacity=400, min_recall=0.2)
    return store.set_shared(store.create("Fraud", fraud, scenario).id, True)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_panel_and_the_offline_report(visit, server, project, serious, cli, tmp_path, scheme):
    page = visit(f"{server.url}/costs?project={project.id}", color_scheme=scheme)
    page.get_by_role("button", name="Edit Review").click()
    page.get_by_text("How sure is this,").click()
    settle(page)
    assert serious(page, OURS) == []
    cli("report", FRAUD, *FRAUD_FLAGS, "--format", "html", "--output", tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    assert serious(page, "html") == []


def test_a_stakeholder_proposes_by_keyboard_alone(visit, server, project):
    page = visit(f"{server.url}/?share={project.link}", viewport=PHONE)

    def tab_to(control):
        for _ in range(25):
            page.keyboard.press("Tab")
            if control.evaluate("(node) => node.matches(':focus')"):
                return
        raise AssertionError(f"{control} cannot be reached")

    tab_to(page.get_by_role("slider", name="Review: for each case"))
    for _ in range(10):
        page.keyboard.press("ArrowRight")
    expect(page.get_by_text("Each check costs 4.90")).to_be_visible()
    tab_to(page.get_by_label("Your name or department"))
    page.keyboard.type("Operations")
    tab_to(page.get_by_role("button", name="Submit my numbers"))
    page.keyboard.press("Enter")
    expect(page.get_by_text("Your numbers are saved")).to_be_visible()
    (proposal,) = Store(server.home).meeting_of(project.id).scenarios().values()
    assert proposal.costs[0].each == 4.9
