"""The Overview and Costs pages for predicted numbers."""

from contextlib import suppress
from typing import Any

import streamlit as st

from metrics_core.errors import InputError
from metrics_core.evaluation import RegressionReport
from metrics_core.present.figures import errors
from metrics_core.present.panel import joined
from metrics_core.present.panel.buffer import buffer_data, with_unit_costs
from metrics_core.present.words import buffers, regression
from pages.ui.kit import text, widgets
from pages.ui.kit.panel import live_panel
from pages.ui.other_tasks import common as direct
from pages.ui.session import sizes, state

_SCRIPT = joined("formats ledger dom boxes history saving markers chart buffer")


def overview(question: str, report: RegressionReport) -> None:
    answer, aside = direct.saving_first(
        report, regression.quality(report), buffers.recommendation(report)
    )
    text.answer(question, *answer)
    text.warnings(report)
    picture, step = st.columns([3, 2], gap="medium")
    with picture:
        widgets.chart(errors.predicted_against_actual(report), "Predicted against actual values")
    with step:
        text.say(
            "Dots above the dotted line were predicted too high, and dots below it too low.",
            quiet=True,
        )
        direct.next_step(*aside)
    text.measures(regression.headline_measures(report))
    direct.advice(report)
    with widgets.fold("Bias, median error and WAPE"):
        text.measures(regression.more_measures(report))


def _apply(edits: Any) -> None:
    work = st.session_state["work"]
    try:
        sizes.set_scenario(with_unit_costs(work.report, edits), from_panel=True)
    except InputError as error:
        # A figure that was typed just before a column was chosen arrives with it, and must stay.
        with suppress(InputError):
            state.set_scenario(with_unit_costs(work.report, edits, new_columns=False))
        # Left as it is, the panel would go on showing costs that no other page has.
        state.update(revision=st.session_state["work"].revision + 1)
        raise InputError(error.note.after("That change was undone. ")) from None


def costs(question: str, report: RegressionReport) -> None:
    work = st.session_state["work"]
    text.question(question)
    data = buffer_data(report, sizes.on_offer(work)) | {"revision": work.revision}
    live_panel(f"buffer-{work.key}", data, _apply, _SCRIPT, "mountBuffer")
    with st.container():
        if report.recommended:
            text.heading("Covered, by size of forecast", buffers.coverage_note(report))
            widgets.chart(errors.coverage_by_size(report), "Share covered, by size of forecast")
            with widgets.fold("Which kind of buffer, and where the cost comes from"):
                text.table(buffers.kinds_table(report))
                text.say(buffers.kinds_note(report), quiet=True)
                text.table(buffers.cost_table(report))
            direct.link_to_rule("Export this buffer")
    direct.cost_folds(report)
