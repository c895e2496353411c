"""What the pages for regression and for several classes share."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from metrics_core.evaluation import Report
from pages.ui import scenario_file, state, text, widgets


def advice(report: Report) -> None:
    if found := [finding for finding in report.findings if finding.level == "advice"]:
        text.heading("Worth knowing")
        text.findings(found)


def next_step(headline: str, detail: str) -> None:
    with st.container(border=True):
        text.heading(headline)
        text.say(detail)
        st.page_link("pages/costs.py", label="Set the costs", icon=":material/tune:")


def _basis(report: Report) -> None:
    scenario = report.scenario
    named = scenario.period or "month"
    volume, period, unit = st.columns(3)
    volume.number_input(
        text.literal(f"We see this many {report.words.many('case')}"),
        value=None,
        placeholder="as in the file",
        format="%.0f",
        **widgets.bound(
            "direct-volume",
            scenario.volume,
            lambda n: state.change_scenario(volume=n, period=named),
        ),
    )
    periods = widgets.periods(named)
    period.selectbox(
        "each",
        periods,
        **widgets.bound("direct-period", named, lambda name: state.change_scenario(period=name)),
    )
    unit.text_input(
        "Costs are in",
        placeholder="£, EUR, hours",
        **widgets.bound(
            "direct-unit",
            scenario.words.unit,
            lambda name: state.change_scenario(words=replace(scenario.words, unit=name)),
        ),
    )


def cost_folds(report: Report) -> None:
    folds: dict[str, Callable[[Report], None]] = {
        "Volume, period and currency": _basis,
        "Save or load these costs": scenario_file.controls,
    }
    for position, (label, draw) in enumerate(folds.items()):
        with widgets.folded(label, f"direct-fold-{position}") as fold:
            if fold.open:
                draw(report)
