"""The table of bands on its page."""

import pytest

from metrics_core.samples import SAMPLES

CUTS = "Cuts, with a space or a semicolon between them"
FOLD = "bands-fold"


def change(page, kind, label, value):
    page.test.session_state[FOLD] = True  # AppTest does not send back that it is open
    return page.set(kind, label, value)


def test_own_cuts_and_measures_outlast_a_slip_and_a_change_of_page(app):
    page = change(app("fraud").go("matrix", FOLD), "radio", "Bands", "My own cuts")
    change(page, "multiselect", "Measures", ["flagged", "cost"])
    change(page, "text_input", CUTS, "0.017 0.3")
    row = "0.017 to under 0.3 (recommended) 2,797 12,784"
    assert row in page.text
    change(page, "text_input", CUTS, "0.2 half")
    assert "'half' is not a number" in page.text and row in page.text
    assert page.widget("text_input", CUTS).value == "0.2 half"
    assert row in page.go("curves").go("matrix", FOLD).text


@pytest.mark.parametrize("sample", [key for key in SAMPLES if key not in ("demand", "tickets")])
def test_each_sample_has_its_bands(app, sample):
    page = change(app(sample).go("matrix", FOLD), "toggle", "Show 95% ranges", True)
    assert "The first band has" in page.text and "Gini" in page.text
