import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

import metrics_core as mc
from metrics_core.store import Store
from tests.browser.driver import LAPTOP, RUNNING, Server, find_browser, launch, settle
from tests.support import FRAUD_COSTS

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    if find_browser() is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("NO BROWSER TESTS: put Chromium or Chrome on PATH, or in THRESHOLD_DESK_BROWSER")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    with Server(home=tmp_path_factory.mktemp("home")) as running:
        yield running
    assert "Traceback" not in running.output, running.output


@pytest.fixture
def visit(browser):
    """Open an address in a new browser profile. No page may ask another host, or throw.

    The profile has the analyst's key, unless the address is a stakeholder's or `key` is false.
    """
    profiles, faults = [], []

    def note(request):
        if urlsplit(request.url).hostname not in (None, "127.0.0.1", "localhost"):
            faults.append(f"asked for {request.url}")

    def open_page(url, *, wait=True, key=True, **options):
        profiles.append(browser.new_context(**{"viewport": LAPTOP, **options}))
        profiles[-1].set_default_timeout(60_000)
        profiles[-1].on("request", note)
        if key and not any(mark in url for mark in ("share=", "/personal", "key=")):
            for running in RUNNING:
                if url.startswith((running.url, "about:")):
                    running.admit(profiles[-1])
        page = profiles[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(url)
        if wait:
            settle(page)
        return page

    yield open_page
    for profile in profiles:
        profile.close()
    assert not faults


@pytest.fixture
def store(server):
    return Store(server.home)


@pytest.fixture
def project(store, fraud):
    return store.set_shared(store.create("Fraud", fraud, mc.Scenario(FRAUD_COSTS)).id, True)
