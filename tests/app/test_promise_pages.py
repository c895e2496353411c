"""The saving on new cases, the backtest, the better rule and missing outcomes, on the pages."""

from dataclasses import replace

import metrics_core as mc
from tests.analysis.test_promise import COSTS, by_month, calibrated, reviewed
from tests.support import DATA

SCENARIO = mc.Scenario(COSTS, 0.7)


def test_the_better_rule_is_one_click_from_the_answer(app):
    scenario = replace(mc.Scenario.read(DATA / "jobs" / "retention.json"), rule="threshold")
    page = app(DATA / "jobs" / "retention.csv", scenario, keep=list(scenario.columns))
    assert "A cut-off for each customer would earn about" in page.go("overview").text
    page.click("Use the better rule")
    assert page.work.scenario.rule == "per_case" and "would earn about" not in page.text


def test_a_dated_file_shows_its_backtest(app):
    page = app(by_month(calibrated(0)), SCENARIO)
    for name in ("overview", "segments"):
        assert page.go(name).widget("expander", "Had we chosen this way before").get("plotly_chart")
    assert "allow for cases that share" in page.go("costs", "costs-sure-fold").text


def test_every_page_opens_when_only_reviewed_cases_have_outcomes(app):
    page = app(by_month(reviewed(calibrated(0, centre=-1), 0.7)), SCENARIO)
    for name in ("overview", "costs"):
        assert "a wider rule may be better" in page.go(name).text
    assert "Curves need outcomes at all scores" in page.go("curves").text
    for name in ("matrix", "calibration", "segments", "compare", "export", "share", "data"):
        assert "you catch 100%" not in page.go(name).text
