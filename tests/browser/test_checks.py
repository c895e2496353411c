"""Following a decision month by month."""

from datetime import date

from playwright.sync_api import expect

import metrics_core as mc
from metrics_core.store import Store
from tests.browser.driver import Server, settle
from tests.checking.months import month
from tests.support import FRAUD_COSTS


def test_six_months_of_checks_outlive_a_restart(visit, tmp_path, fraud):
    store, scenario = Store(tmp_path / "home"), mc.Scenario(FRAUD_COSTS, capacity=400)
    project, report = store.create("Fraud", fraud, scenario), mc.evaluate(fraud, scenario)
    store.put_forward(project.id, report, report.best, None)
    store.record(project.id, store.meeting_of(project.id).motion.id, "Risk", date.today())
    months = {n: month(n, hidden=0.6 * (n == 6), dated=n) for n in range(1, 7)}

    def keep(page, n, kept):
        months[n].to_csv(path := tmp_path / f"month {n}.csv", index=False)
        page.locator("input[type=file]").first.set_input_files(path)
        expect(page.locator(".td-table").nth(2)).to_contain_text(f"2030-0{n}-1")
        settle(page)
        page.get_by_role("button", name="Keep this check").dblclick()
        expect(page.locator(".td-table").last.locator("tbody tr")).to_have_count(kept + 1)

    with Server(home=store.database.folder) as server:
        page = visit(f"{server.url}/check")
        for n, kept in ((1, 1), (2, 2), (3, 3), (2, 3)):
            keep(page, n, kept)
        page.close()
    with Server(home=store.database.folder) as again:
        page = visit(f"{again.url}/check")
        expect(page.locator(".td-answer")).to_contain_text("Nothing shows")
        for n in (4, 5, 6):
            keep(page, n, n)
        page.reload()
        last = months[6]
        caught = (last.score[last.is_fraud == 1] >= 0.193).mean()
        expect(page.locator(".td-top")).to_contain_text(f"In 2030-06, it catches {caught:.0%} of")
        expect(page.get_by_text("against a threshold of 0.5, on the 108,000 cases")).to_be_visible()
        drawn = page.locator(".js-plotly-plot")
        expect(drawn).to_have_count(1)
        expect(drawn.locator(".scatterlayer .point")).to_have_count(3 * (6 + 1))
        page.get_by_text("Each kept check").click()
        page.get_by_role("button", name="Remove month 6").click()
        expect(page.locator(".td-answer")).to_contain_text("Nothing shows")
        page.close()
    assert "Traceback" not in server.output + again.output
