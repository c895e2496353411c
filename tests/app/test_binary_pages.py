import gc
import html
import json
import re
import weakref
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.present.figures.cost_curve import costs_by_cut
from metrics_core.present.trace import threshold_stops
from metrics_core.samples import SAMPLES
from pages.ui.session.state import Work
from tests.app.conftest import STEPS
from tests.support import DATA, FRAUD, FRAUD_COSTS, ROOT, predictions

FOLDS = [f"costs-{key}-fold" for key in ("sure", "wrong", "file")] + ["baseline"]
NOT_THE_ANALYSTS = {"__init__", "locked", "sign_in", "stakeholder"}
PAGES = sorted({path.stem for path in (ROOT / "pages").glob("*.py")} - NOT_THE_ANALYSTS | {*STEPS})


def test_every_page_says_what_to_do_with_nothing_loaded(app):
    empty = app()
    for page in PAGES:
        assert "td-answer" in empty.go(page).markup, page


def test_the_overview_sets_one_rule_beside_the_baseline_whatever_is_explored(app):
    page = app("fraud").go("matrix").set("text_input", "Or type it", "0.193").go("overview")
    for part in (
        "Flagged 2,797 Today: 122 Caught 290 Today: 66",
        "Precision 10% Today: 54% Cost 12,784 Today: 54,571",
        "Accuracy 85.9% always the commoner answer: 98.2%",
        "ROC AUC 0.948 0.940 to 0.957 guessing: 0.5",
        "Accuracy flatters",
    ):
        assert part in page.text
    assert cells(page) == ["290", "28", "2,507", "15,175"]


def test_with_no_costs_the_overview_asks(app):
    page = app(FRAUD).go("overview")
    assert "What does one review cost?" in page.test.get("bidi_component")[-1].proto.json
    assert "--cost" not in page.text


def test_the_matrix_shows_counts_money_and_worked_formulas(app):
    page = app("fraud").go("matrix").click("Today")
    notes = " ".join(
        n["text"]
        for n in json.loads(page.test.get("plotly_chart")[0].proto.spec)["layout"]["annotations"]
    )
    assert all(part in notes for part in ("252", "79%", "costs 54,144", "17,626"))
    assert "TP ÷ (TP + FP) = 66 ÷ (66 + 56) = 0.5410" in page.text
    assert (
        "(1 + 2²) × 66 ÷ ((1 + 2²) × 66 + 2² × 252 + 56) = 0.2367"
        in page.set("text_input", "Or any beta", "2").text
    )


def test_the_recommendation_is_in_view_until_the_user_moves_it(app):
    page = app("fraud").go("matrix")
    assert "At 0.017, you flag 2,797 payments" in page.text
    assert "In view" not in page.text
    page.set("text_input", "Or type it", "0.193")
    assert "At 0.193, you catch 43%" in page.go("curves").text
    assert "Today: 0.5 Recommended: 0.017 In view: 0.193" in page.text
    assert "'high' is not a number" in page.set("text_input", "Or type it", "high").text
    assert page.work.view == 0.193
    assert "At 0.017, you catch 91%" in page.click("Recommended").text


def test_the_threshold_slider_reaches_the_low_scores(fraud):
    stops = threshold_stops(mc.evaluate(fraud).sweep)
    assert sum(0.005 < stop < 0.05 for stop in stops) > 20


def cells(page):
    notes = json.loads(page.test.get("plotly_chart")[0].proto.spec)["layout"]["annotations"]
    return [html.unescape(note["text"][3:-4]) for note in notes[: len(notes) * 2 // 3 : 2]]


def test_two_actions_have_a_matrix_of_class_against_choice_and_cuts_that_cannot_cross(app):
    page = app("screening").go("matrix")
    ill, score = page.work.predictions.actual, page.work.predictions.model.values
    for action, typed, (test, treat) in (
        ("treat", "0.3", (page.work.report.recommended.threshold, 0.3)),
        ("test", "0.1", (0.1, 0.3)),
        ("test", "0.4", (0.4, 0.4)),
        ("treat", "0.2", (0.2, 0.2)),
    ):
        page.test.text_input(key=f"view-box-{int(action == 'treat')}").set_value(typed)
        page.run()
        choices = (score >= treat, (score >= test) & (score < treat), score < test)
        assert cells(page) == [f"{(row & c).sum():,}" for row in (ill, ~ill) for c in choices]
    assert "It is outside the limits" in page.text
    assert "outside the limits" not in page.click("Recommended").text


def test_with_two_actions_the_cost_curve_has_the_cheapest_second_cut_for_each_first():
    rng = np.random.default_rng(3)
    scores = rng.permutation(30) / 30
    y = rng.random(30) < scores
    costs = [mc.Cost("flagged", 1), mc.Cost("fp", 6, action="decline"), mc.Cost("fn", 4)]
    scenario = mc.Scenario(costs, actions=("review", "decline"), capacity=5)
    flagged, curve, _ = costs_by_cut(mc.evaluate(predictions(y, scores), scenario))
    ranked = y[np.argsort(-scores)]

    def cost(first, second):
        return first - second + 6 * (~ranked[:second]).sum() + 4 * ranked[first:].sum()

    assert flagged.tolist() == list(range(31))
    assert curve.tolist() == [
        min(cost(first, second) for second in range(max(0, first - 5), first + 1))
        for first in range(31)
    ]


def test_scaled_totals_say_what_they_are_for_and_a_matrix_has_no_decimals(app):
    scenario = mc.Scenario(FRAUD_COSTS, volume=1000, period="month", prevalence=0.005)
    page = app("fraud", scenario).go("matrix").set("text_input", "Or type it", "0.017")
    assert cells(page)[:2] == ["5", "<1"]  # 290 and 28 of 318, as 5 in all
    for name in ("matrix", "overview"):
        assert "Totals per month at a rate of 0.5%" in page.go(name).text
        assert "Totals are scaled to 1,000 cases per month at a rate of 0.5%" in page.text
    assert re.search(r"Caught \d Default 0.5: 1 ", page.text)  # 66 of 318, as 5 in all
    titles = re.findall(r'data-title="(.*?)"', page.go("curves").markup)
    source = "From “fraud.csv”, scaled to 1,000 cases per month at a rate of 0.5%."
    assert titles and all(title.endswith(source) for title in titles)


@pytest.mark.parametrize("sample", ["fraud", "screening", "churn", "loans"])
@pytest.mark.parametrize("rule", ["threshold", "per_case"])
def test_the_overview_has_four_charts_and_every_page_copes_with_the_rule(app, sample, rule):
    page = app(sample, replace(SAMPLES[sample].scenario, rule=rule)).go("overview")
    assert len(page.test.get("plotly_chart")) == 4
    assert cells(page)[-1] == f"{page.work.report.recommended.tn:,}"
    for name in ("matrix", "curves", "segments"):
        assert "cannot be shown" not in page.go(name).text


def test_the_costs_page_answers_the_meetings_questions(app):
    page = app("fraud", mc.Scenario(FRAUD_COSTS, capacity=400)).go("costs", *FOLDS)
    text = page.text
    for part in (
        "Of the top 400 cases, 138",
        "36,826 of the 64,523",
        "exceeds the capacity of 400",
        "The default threshold of 0.5 acts as if",
        "A cut-off for each case is clearly better",
    ):
        assert part in text
    assert page.work.report.choice.per_case.on_raw_scores.cost == pytest.approx(26_684, abs=0.5)
    page.set("radio", "The rule to use", "per_case")
    assert "gain = p × (“amount” + 25) − 3.5\nflag when gain ≥ " in page.test.code[0].value
    chosen = page.work.report.recommended
    assert (chosen.rule, chosen.flagged) == ("per_case", 400)


def test_production_figures(app):
    scenario = replace(SAMPLES["fraud"].scenario, volume=100_000, period="month", prevalence=0.005)
    page = app("fraud", scenario)
    assert page.go("costs", *FOLDS).work.report.best.cost == pytest.approx(42_164.17, abs=0.005)
    said = page.go("overview").text
    assert "catches 104 of 500 frauds (21%) per month" in said
    assert "0.5% are taken to be frauds. The file itself has 18,000, with 318 frauds" in said


def test_a_scenario_file_loads_and_a_bad_one_changes_nothing(app):
    page = app("fraud")
    for content, cause in (
        ((DATA / "operations.json").read_bytes(), ""),
        (b'{"costs": 3}', "must be a list"),
    ):
        page.go("costs", FOLDS[2]).test.file_uploader(key="scenario-upload").set_value(
            ("s.json", content, "application/json")
        )
        assert cause in page.go("costs", FOLDS[2]).text
        assert (page.work.report.best.cost, page.work.scenario.words.case) == (24_005.98, "payment")


def test_with_few_positives_no_saving_is_promised(app):
    text = (
        app(DATA / "awkward" / "labels_1_2.csv", mc.Scenario([mc.Cost("fp", 1), mc.Cost("fn", 5)]))
        .go("overview")
        .text
    )
    assert "nothing can be said of new cases" in text


def test_calibration(app):
    page = app("fraud").go("calibration", "recalibrate")
    assert "Brier score 0.0139" in page.text
    assert "Isotonic" in page.text


@pytest.mark.parametrize(
    ("sample", "opening"),
    [
        ("screening", "To meet the limits, test "),
        ("spam", "Block "),
        ("churn", "Call "),
        ("loans", "To stay within the limits, decline "),
    ],
)
def test_each_sample_tells_its_story(app, sample, opening):
    page = app(sample).go("costs", *FOLDS)
    assert opening in page.go("overview").text
    assert "--" not in page.text


def test_a_tab_lets_go_of_the_files_that_it_has_left(app):
    page, files = app(), []
    for size in (1000, 2000, 3000):
        rows = mc.load(pd.read_csv(FRAUD, nrows=size))
        files.append(weakref.ref(rows))
        page.test.session_state["work"] = Work(mc.evaluate(rows, mc.Scenario(FRAUD_COSTS)))
        for name in ("overview", "curves", "matrix", "costs", "export", "data"):
            page.go(name)
    gc.collect()
    assert [file() is None for file in files] == [True, True, False]
