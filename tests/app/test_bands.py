"""The table of bands on its page."""

import pytest

from metrics_core.samples import SAMPLES

CUTS = "Cuts, with a space or a semicolon between them"


def test_own_cuts_and_measures_outlast_a_slip_and_a_change_of_page(app):
    page = app("fraud").go("matrix").set("radio", "Bands", "My own cuts")
    page.set("multiselect", "Measures", ["flagged", "cost"]).set("text_input", CUTS, "0.017 0.3")
    row = "0.017 to under 0.3 (recommended) 2,797 12,784"
    assert row in page.text
    page.set("text_input", CUTS, "0.2 half")
    assert "'half' is not a number" in page.text and row in page.text
    assert page.widget("text_input", CUTS).value == "0.2 half"
    assert row in page.go("curves").go("matrix").text


@pytest.mark.parametrize("sample", [key for key in SAMPLES if key not in ("demand", "tickets")])
def test_each_sample_has_its_bands(app, sample):
    page = app(sample).go("matrix").set("toggle", "Show 95% ranges", True)
    assert "The first band has" in page.text and "Gini" in page.text
