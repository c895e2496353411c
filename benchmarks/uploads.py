"""Fifty different files through one server's uploader."""

from collections.abc import Iterator
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from benchmarks.shared import MILLION, Row, csv_file
from tests.browser.driver import LAPTOP, Server, go, launch, settle


def run(scratch: Path) -> Iterator[Row]:
    memory = []
    with Server(home=scratch / "home") as server, sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport=LAPTOP)
        page.set_default_timeout(120_000)
        page.goto(server.url)
        for seed in range(100, 150):
            file = csv_file(scratch, MILLION, seed)
            page.locator(".st-key-data-file input[type=file]").set_input_files(file)
            page.get_by_test_id("stSidebar").get_by_text(file.name).wait_for()
            settle(page)
            for title in ("Curves", "Data"):
                go(page, title)
            memory.append(psutil.Process(server.process.pid).memory_info().rss / 1e6)
            file.unlink()
    early, late = max(memory[10:20]), max(memory[40:])
    measured = f"{late:,.0f} MB over loads 41 to 50; {early:,.0f} MB over loads 11 to 20"
    yield Row("50 loads of 1M rows", measured, late / early, "×", at_most=1.1)
