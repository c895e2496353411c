"""How many cases there are in a period, for any task."""

from collections.abc import Callable

import streamlit as st

from metrics_core.evaluation import Report
from metrics_core.evaluation.calendar import volumes
from metrics_core.formats import count, fractional
from metrics_core.lazy import remembered
from pages.ui.kit import text, widgets
from pages.ui.session import state

_PERIODS = ("day", "week", "month", "quarter", "year")


def controls(report: Report, beside: Callable[[], object]) -> None:
    """`beside` draws the row's third box."""
    scenario, in_file = report.scenario, remembered(report.predictions, volumes)

    def rebase(volume: float | None, period: str) -> None:
        state.change_scenario(volume=volume, period=period)
        totals = [key for key in ("capacity", "budget") if getattr(scenario, key) is not None]
        if totals and (volume or scenario.volume):
            basis = f"each {period}" if volume else "the whole file"
            what = " and the ".join(
                f"{key} of {fractional(getattr(scenario, key))}" for key in totals
            )
            st.session_state["done"] = (
                f"From now on the {what} will count for {basis}. If that is wrong, change it "
                "under Limits."
            )

    named = scenario.period or "month"
    volume, each, third = st.columns(3)
    with volume:
        widgets.number_box(
            f"We see this many {report.words.many('case')}",
            "volume",
            scenario.volume,
            lambda given: rebase(given, named),
            placeholder="as in the file",
        )
    each.selectbox(
        "each",
        list(dict.fromkeys([*_PERIODS, named])),  # a scenario file can name its own
        **widgets.bound(
            "period", named, lambda name: rebase(in_file.get(name, scenario.volume), name)
        ),
    )
    with third:
        beside()
    if named in in_file and in_file[named] != scenario.volume:
        label = f"Use the file's own dates: {count(in_file[named])} each {named}"
        st.button(
            text.literal(label), on_click=widgets.attempt, args=(rebase, in_file[named], named)
        )
