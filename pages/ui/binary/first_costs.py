"""The two questions that get an analyst to a first recommendation."""

from dataclasses import replace

import streamlit as st

from metrics_core import formats
from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport
from metrics_core.scenario import Cost
from pages.ui import state, text, widgets


def _apply(report: BinaryReport) -> None:
    given = {name: st.session_state.get(f"first-{name}") for name in ("flag", "miss", "amount")}
    given["amount"] = given["amount"] and report.predictions.amount is not None
    if not given["flag"] or not (given["miss"] or given["amount"]):
        raise InputError("Give both costs, even roughly. You can refine them afterwards.")
    action = formats.capital(report.words.one("action"))
    state.change_scenario(
        costs=[
            Cost("flagged", given["flag"], name=action),
            Cost("fn", given["miss"] or 0, 1 if given["amount"] else 0, name="Miss"),
        ],
        words=replace(report.scenario.words, unit=st.session_state["first-unit"]),
    )


def ask(report: BinaryReport) -> None:
    words = report.words
    with st.form("first-costs"):
        text.heading(
            "What does each mistake cost?", "Rough figures will do. You can refine them afterwards."
        )
        flag, miss, unit = st.columns([3, 3, 2], vertical_alignment="bottom")
        for column, key, label in (
            (flag, "flag", f"Each {words.one('action')} of a flagged {words.one('case')} costs"),
            (miss, "miss", f"A missed {words.one('positive')} costs"),
        ):
            column.number_input(
                text.literal(label), 0.0, value=None, format="%g", key=f"first-{key}"
            )
        unit.text_input("In (optional)", words.unit, placeholder="£, EUR, hours", key="first-unit")
        if amount := report.predictions.amount is not None and report.predictions.columns.get(
            "amount"
        ):
            st.checkbox(
                text.literal(f"A miss also loses its amount (the column “{amount}”)"),
                True,
                key="first-amount",
            )
        st.form_submit_button(
            "Find the cheapest threshold",
            type="primary",
            on_click=widgets.attempt,
            args=(_apply, report),
        )
