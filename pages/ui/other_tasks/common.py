"""What the pages for regression and for several classes share."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from metrics_core.evaluation import Report
from metrics_core.evaluation.unthresholded import UnthresholdedReport
from pages.ui import scenario_file, volume
from pages.ui.kit import text, widgets
from pages.ui.session import state


def advice(report: Report) -> None:
    if found := [finding for finding in report.findings if finding.level == "advice"]:
        text.heading("Worth knowing")
        text.findings(found)


def saving_first(
    report: UnthresholdedReport, quality: tuple[str, str], advice: tuple[str, str]
) -> tuple[tuple[str, str], tuple[str, str]]:
    """The Overview's answer, and what goes beside its picture."""
    return (advice, quality) if (report.saving or 0) > 0 else (quality, advice)


def next_step(headline: str, detail: str) -> None:
    with st.container(border=True):
        text.heading(headline)
        text.say(detail)
        st.page_link("pages/costs.py", label="Go to Costs", icon=":material/tune:")


def link_to_rule(label: str) -> None:
    st.page_link("pages/export.py", label=label, icon=":material/download:")


def _basis(report: Report) -> None:
    words = report.scenario.words
    unit = widgets.bound(
        "currency", words.unit, lambda name: state.change_scenario(words=replace(words, unit=name))
    )
    volume.controls(
        report, lambda: st.text_input("Costs are in", placeholder="£, EUR, hours", **unit)
    )


def cost_folds(report: Report) -> None:
    folds: dict[str, Callable[[Report], None]] = {
        "Volume, period and currency": _basis,
        "Save or load these costs": scenario_file.controls,
    }
    for position, (label, draw) in enumerate(folds.items()):
        with widgets.folded(label, f"costs-fold-{position}") as fold:
            if fold.open:
                draw(report)
