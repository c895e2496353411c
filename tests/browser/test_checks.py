"""The Check page, as a browser shows it."""

from datetime import date

from playwright.sync_api import expect

import metrics_core as mc
from tests.browser.driver import settle
from tests.browser.test_deciding_again import give
from tests.checking.months import month


def test_no_old_verdict_shows_while_a_file_loads(visit, server, store, project, fraud, tmp_path):
    report = mc.evaluate(fraud, project.scenario)
    store.put_forward(project.id, report, report.best, None)
    store.record(project.id, store.meeting_of(project.id).motion.id, "Risk", date.today())
    page = visit(f"{server.url}/check?project={project.id}")
    verdict = page.locator(".td-answer")
    give(page, month(1, dated=1), tmp_path / "january.csv")
    expect(verdict).to_have_text("Passes")

    held = []
    page.route("**/upload_file/**", lambda route: held.append(route))
    with page.expect_request("**/upload_file/**"):
        february = {"name": "february.csv", "mimeType": "text/csv"}
        content = month(2, hidden=0.6, dated=2).to_csv(index=False).encode()
        page.locator(".st-key-later-upload input").set_input_files(february | {"buffer": content})
    expect(verdict).to_be_hidden()
    page.evaluate("""() => (function watch() {
      const shown = document.querySelector('.td-answer');
      if (shown?.checkVisibility({ visibilityProperty: true }))
        (window.seen ??= new Set()).add(shown.textContent);
      requestAnimationFrame(watch);
    })()""")
    held[0].continue_()
    expect(verdict).to_have_text("Fails")
    settle(page)
    assert page.evaluate("[...seen]") == ["Fails"]

    page.get_by_role("button", name="Remove this check").click()
    page.reload()
    expect(verdict).to_have_text("Passes")
    page.get_by_text("Each kept check").click()
    page.get_by_role("button", name="Put back february").click()
    expect(verdict).to_have_text("Fails")
