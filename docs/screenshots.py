"""Remakes docs/images from the fraud sample: python -m docs.screenshots"""

import tempfile

from playwright.sync_api import sync_playwright

import metrics_core as mc
from metrics_core.samples import SAMPLES
from metrics_core.scenario import Proposal
from metrics_core.store import Project, Store
from tests.browser.driver import PHONE, ROOT, Server, launch, settle
from tests.support import DATA, FRAUD

WIDE = {"width": 1280, "height": 780}


def fraud_meeting(store: Store) -> Project:
    scenario, question = SAMPLES["fraud"].scenario, "How many payments should we review?"
    project = store.create("Card fraud", mc.load(FRAUD), scenario, question)
    for name in ("finance", "operations", "customer_care"):
        theirs = mc.Scenario.read(DATA / f"{name}.json")
        store.enter_proposal(project.id, Proposal.of(theirs, scenario))
    return store.set_shared(project.id, True)


def main() -> None:
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        project, browser = fraud_meeting(Store(home)), launch(playwright)
        unshared = Store(home).create("Fraud", mc.load(FRAUD), project.scenario)
        shots = {name: (f"{name}?project={unshared.id}", WIDE) for name in ("overview", "costs")}
        shots["agree"] = (f"agree?project={project.id}", WIDE)
        shots["stakeholder"] = (f"?share={project.link}", PHONE)
        with Server(home=home) as server:
            for name, (address, size) in shots.items():
                page = browser.new_page(viewport=size)
                server.admit(page.context)
                page.goto(f"{server.url}/{address}")
                settle(page)
                page.wait_for_timeout(1500)  # fonts and charts arrive after the script has run
                page.screenshot(path=ROOT / "docs" / "images" / f"{name}.png")


if __name__ == "__main__":
    main()
