import json

import pytest

import metrics_core as mc
from tests.support import DATA, FRAUD, FRAUD_COSTS, ROOT

FOLDS = [f"costs-fold-{n}" for n in range(7)]
NOT_THE_ANALYSTS = {"__init__", "locked", "stakeholder"}
PAGES = sorted({path.stem for path in (ROOT / "pages").glob("*.py")} - NOT_THE_ANALYSTS)


def test_every_page_says_what_to_do_with_nothing_loaded(app):
    empty = app()
    for page in PAGES:
        assert "td-answer" in empty.go(page).markup, page


def test_the_overview_sets_each_measure_beside_its_baseline(app):
    text = app("fraud").go("overview").text
    for part in (
        "Precision 54% flagging at random: 1.8%",
        "Accuracy 98.3% always the commoner answer: 98.2%",
        "ROC AUC 0.948 guessing: 0.5",
        "Accuracy flatters",
    ):
        assert part in text


def test_with_no_costs_the_overview_asks_and_a_half_answer_is_refused(app):
    page = app(FRAUD).go("overview").click("Find the cheapest threshold")
    assert "What does each mistake cost?" in page.text
    assert "Give both costs" in page.text
    assert "--cost" not in page.text


def test_the_matrix_shows_counts_money_and_worked_formulas(app):
    page = app("fraud").go("matrix")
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


def test_exploring_moves_only_the_threshold_in_view_and_it_holds_across_pages(app):
    page = app("fraud").go("matrix").click("Recommended")
    assert "At 0.017, you flag 2,797 payments" in page.text
    assert "At 0.017, you catch 91%" in page.go("curves").text
    assert page.work.report.current.threshold == 0.5
    assert "'high' is not a number" in page.set("text_input", "Or type it", "high").text
    assert page.work.view == 0.017


def test_the_threshold_slider_reaches_the_low_scores(app):
    stops = [float(stop) for stop in app("fraud").go("matrix").test.select_slider[0].options]
    assert sum(0.005 < stop < 0.05 for stop in stops) > 20
    assert max(stops) == 1


def test_the_threshold_table(app):
    table = (
        app("fraud").go("matrix", "threshold-table").test.dataframe[0].value.set_index("Threshold")
    )
    assert table.loc[0.017, ["Flagged", "Cost"]].tolist() == [2797, 12_784.42]


def test_the_costs_page_answers_the_meetings_questions(app):
    page = app("fraud", mc.Scenario(FRAUD_COSTS, capacity=400)).go("costs", *FOLDS)
    assert "gain = p × (amount + 25) − 3.5\nflag when gain ≥ 32" in page.test.code[0].value
    text = page.text
    for part in (
        "Of the top 400 cases, 138",
        "36,826 of the 64,523",
        "passes the capacity of 400",
        "Today's rule acts as if",
        "cost of 26,684",
    ):
        assert part in text


def test_production_figures(app):
    page = app("fraud").go("costs", FOLDS[5])
    page.test.number_input(key="volume").set_value(100_000)
    page.go("costs", FOLDS[5]).test.text_input(key="prevalence").set_value("0.5")
    assert page.go("costs", FOLDS[5]).work.report.best.cost == pytest.approx(42_164.17, abs=0.005)
    assert "per month" in page.go("overview").text


def test_a_scenario_file_loads_and_a_bad_one_changes_nothing(app):
    page = app("fraud")
    for content, cause in (
        ((DATA / "operations.json").read_bytes(), ""),
        (b'{"costs": 3}', "must be a list"),
    ):
        page.go("costs", FOLDS[6]).test.file_uploader(key="scenario-upload").set_value(
            ("s.json", content, "application/json")
        )
        assert cause in page.go("costs", FOLDS[6]).text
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
    ("sample", "favoured"), [("screening", "recall"), ("spam", "precision"), ("churn", "recall")]
)
def test_each_sample_tells_its_story(app, sample, favoured):
    report = app(sample).go("costs", *FOLDS).work.report
    assert getattr(report.best, favoured) > max(0.7, getattr(report.current, favoured))
