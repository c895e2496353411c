"""Automation in the app: the offer, and the words on every page."""

from dataclasses import replace

import pytest

import metrics_core as mc
from tests.routing import FORBIDDEN, SHAPES, routed

OFFER = "Automate, or refer to a person"


def labels_of(app):
    """What the widgets and charts say. The panel is read in a browser."""
    kinds = ("button", "radio", "selectbox", "multiselect", "toggle", "text_input", "expander")
    widgets = [w for kind in (*kinds, "download_button") for w in app.test.get(kind)]
    said = [w.proto.label for w in widgets]
    said += [option for w in widgets for option in getattr(w.proto, "options", ())]
    return " | ".join([*said, *(chart.proto.spec for chart in app.test.get("plotly_chart"))])


def test_the_tickets_sample_is_one_click_away_and_one_back(app):
    tickets = app("tickets")
    several = tickets.test.session_state["work"] = replace(tickets.work, sample="tickets")
    tickets.go("overview").click(OFFER)
    assert "of tickets automatically" in tickets.text and "“urgent” answered as" in tickets.text
    assert tickets.work.scenario.class_costs == several.scenario.class_costs
    assert tickets.click("Back to all classes").work.report is several.report


@pytest.mark.parametrize("shape", ["confidence", "one probability", "two classes and a confidence"])
def test_it_is_offered_for_any_confidence(app, tmp_path, shape):
    table, _, confidence, wrong = SHAPES[shape](routed(0))
    table.to_csv(path := tmp_path / "cases.csv", index=False)
    rows = app(path).go("overview").click(OFFER).work.predictions
    assert (rows.actual == wrong).all() and (rows.model.values == confidence).all()


def test_no_page_speaks_of_flags(app):
    scenario = mc.Scenario([mc.Cost("referred", 1), mc.Cost("wrong", 8)], min_accuracy=0.9)
    tickets, found = app("tickets", scenario, task="automate"), []
    for page in (
        "overview",
        "costs",
        "matrix",
        "curves",
        "calibration",
        "segments",
        "compare",
        "export",
    ):
        said = f"{tickets.go(page).text} {labels_of(tickets)}"
        found += [(page, said[m.start() - 40 : m.end() + 40]) for m in FORBIDDEN.finditer(said)]
    assert not found
