"""The Overview and Costs pages for predicted numbers."""

from typing import Any

import streamlit as st

from metrics_core.evaluation import RegressionReport
from metrics_core.present.figures import errors
from metrics_core.present.panel import joined
from metrics_core.present.panel.adjusting import adjusting_data, with_unit_costs
from metrics_core.present.words import regression
from pages.ui.kit import text, widgets
from pages.ui.kit.panel import live_panel
from pages.ui.other_tasks import common as direct
from pages.ui.session import state

_SCRIPT = joined("formats ledger dom boxes saving markers chart adjusting")


def overview(question: str, report: RegressionReport) -> None:
    text.answer(question, *regression.quality(report))
    text.warnings(report)
    picture, step = st.columns([3, 2], gap="medium")
    with picture:
        widgets.chart(errors.predicted_against_actual(report), "Predicted against actual values")
    with step:
        text.say(
            "Dots above the dotted line were predicted too high, and dots below it too low.",
            quiet=True,
        )
        direct.next_step(*regression.recommendation(report))
    text.cards(regression.headline_measures(report))
    direct.advice(report)
    with widgets.fold("Bias, median error and WAPE"):
        text.cards(regression.more_measures(report))


def _apply(edits: Any) -> None:
    state.set_scenario(with_unit_costs(st.session_state["work"].scenario, edits), from_panel=True)


def costs(question: str, report: RegressionReport) -> None:
    work = st.session_state["work"]
    text.question(question)
    data = adjusting_data(report) | {"revision": work.revision}
    live_panel(f"adjusting-{work.key}", data, _apply, _SCRIPT, "mountAdjusting")
    with st.container():
        if report.unit_costs:
            text.table(regression.cost_table(report))
    direct.cost_folds(report)
