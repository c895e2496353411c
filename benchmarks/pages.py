"""The pages in Chromium: frames during a drag, time to settle, and bytes sent."""

import statistics
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, Page, sync_playwright

import metrics_core as mc
from benchmarks.shared import COSTS, MILLION, Row, columns, label
from tests.browser.driver import LAPTOP, Server, drag, go, launch, settle

_SIZES = (18_000, 10 * MILLION)

# One move of the slider on each frame for three seconds; counts the frames that were painted.
_FRAMES = """async (slider) => {
  const frame = () => new Promise(requestAnimationFrame);
  const start = await frame();
  let now = start, frames = 0;
  while (now - start < 3000) {
    slider.value = 40 + (frames++ % 120);
    slider.dispatchEvent(new Event("input"));
    now = await frame();
  }
  return (1000 * frames) / (now - start);
}"""

_PLAIN_SLIDER = """() => document.body.insertAdjacentHTML("beforeend",
  '<input id="plain" type="range" max="200" style="position: fixed; top: 9px; z-index: 999999">')"""

# From the release to the last change on the page that belongs to the rerun which it caused.
_STOPWATCH = """() => {
  const app = document.querySelector("[data-test-script-state]");
  window.timed = new Promise((resolve) => addEventListener("pointerup", () => {
    const start = performance.now();
    let ran = false, last = start;
    const state = () => app.dataset.testScriptState;
    const watcher = new MutationObserver(() => {
      ran ||= state() !== "notRunning";
      requestAnimationFrame(() => (last = performance.now()));
    });
    const all = { subtree: true, childList: true, attributes: true, characterData: true };
    const panels = [...document.querySelectorAll("*")].flatMap((node) => node.shadowRoot ?? []);
    watcher.observe(app, { attributes: true });
    const roots = [document.querySelector("[data-testid=stMain]"), ...panels];
    roots.forEach((root) => watcher.observe(root, all));
    const timer = setInterval(() => {
      if (!ran || state() !== "notRunning" || performance.now() - last < 200) return;
      watcher.disconnect();
      clearInterval(timer);
      resolve(last - start);
    }, 20);
  }, { once: true, capture: true }));
}"""


def _release_times(page: Page, hold: str) -> float:
    """The median of eleven, in milliseconds, after one to warm up."""
    times = []
    for turn in range(12):
        share = 0.3 + 0.04 * turn
        if hold == "ours":
            drag(page, page.locator(".td-panel [type=range]").first, share)
        else:
            track = page.get_by_test_id("stSlider").first.bounding_box()
            thumb = page.get_by_test_id("stSliderThumbValue").first.bounding_box()
            y = thumb["y"] + thumb["height"] + 6
            page.mouse.move(thumb["x"] + thumb["width"] / 2, y)
            page.mouse.down()
            page.mouse.move(track["x"] + track["width"] * share, y, steps=4)
        page.wait_for_timeout(60)
        page.evaluate(_STOPWATCH)
        page.mouse.up()
        times.append(
            page.evaluate("Promise.race([timed, new Promise((_, no) => setTimeout(no, 6e4))])")
        )
    return statistics.median(times[1:])


def _open(browser: Browser, url: str) -> tuple[Page, list[int]]:
    page, received = browser.new_page(viewport=LAPTOP), []
    page.set_default_timeout(180_000)
    page.on("websocket", lambda ws: ws.on("framereceived", lambda f: received.append(len(f))))
    page.goto(url)
    settle(page)
    return page, received


def _with_three_columns(scratch: Path, rows: int) -> list[object]:
    """The arguments of `serve`, for costs that read the amount, a fee and a margin."""
    made, file, costs = columns(rows), scratch / "pages.parquet", scratch / "pages.json"
    rng = np.random.default_rng(1)
    made |= {"fee": rng.integers(15, 40, rows), "margin": (made["amount"] * rng.random(rows) / 9)}
    pd.DataFrame(made).to_parquet(file)
    more = [mc.Cost("fn", 0, 1, column="fee"), mc.Cost("fp", 0, 0.1, column="margin")]
    costs.write_text(mc.Scenario([*COSTS, *more]).to_json(), "utf-8")
    return [file, "--score", "score", "--amount", "amount", "--scenario", costs]


def _measure(browser: Browser, scratch: Path, rows: int) -> dict[str, float]:
    with Server(*_with_three_columns(scratch, rows), home=scratch / "home") as server:
        page, received = _open(browser, server.url)
        sent = [sum(received)]
        links = page.get_by_test_id("stSidebarNavLink")
        for position in range(1, links.count()):
            received.clear()
            links.nth(position).click()
            settle(page)
            sent.append(sum(received))
        found = {"sent": max(sent) / 1000, "pages": len(sent)}
        for title in ("Confusion matrix", "Curves"):
            go(page, title)
            found[title] = _release_times(page, "ours")
        go(page, "Costs")
        page.locator(".headline", has_text="new cases").wait_for()
        slider = page.locator(".td-panel [type=range]").first
        found["frames"] = statistics.median(slider.evaluate(_FRAMES) for _ in range(5))
        page.evaluate(_PLAIN_SLIDER)
        found["plain"] = statistics.median(
            page.locator("#plain").evaluate(_FRAMES) for _ in range(5)
        )
        page.locator("#plain").evaluate("(node) => node.remove()")
        found["Costs"] = _release_times(page, "ours")
        page.close()
    return found


def run(scratch: Path) -> Iterator[Row]:
    with sync_playwright() as playwright:
        browser = launch(playwright)
        with Server(home=scratch / "home", bare="benchmarks/bare_page.py") as server:
            page, _ = _open(browser, server.url)
            bare = _release_times(page, "streamlit's")
            page.close()
        small, large = (_measure(browser, scratch, rows) for rows in _SIZES)
    for rows, found in zip(_SIZES, (small, large), strict=True):
        frames = f"{found['frames']:.1f}; a slider that does nothing {found['plain']:.1f}"
        yield Row(
            f"dragging a cost, {label(rows)} rows",
            frames,
            round(found["frames"]),
            " frames a second",
            60,
        )
        yield Row(
            f"data sent, {label(rows)} rows",
            f"the largest of {found['pages']} pages",
            found["sent"],
            " kB",
            at_most=500,
        )
    for title in ("Costs", "Confusion matrix", "Curves"):
        work, few, many = f"settling, {title}", small[title], large[title]
        yield Row(
            f"{work}, 18,000 rows",
            f"{few:.0f} ms; bare page {bare:.0f} ms",
            few / bare,
            "×",
            at_most=2,
        )
        yield Row(
            f"{work}, 10M rows",
            f"{many:.0f} ms; 18,000 rows {few:.0f} ms",
            many / few,
            "×",
            at_most=1.5,
        )
