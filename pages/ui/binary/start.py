"""The few questions that get an analyst from a file to a first recommendation."""

from dataclasses import replace

import streamlit as st

from metrics_core.evaluation import BinaryReport
from metrics_core.present.words import cost_lines
from metrics_core.scenario import starting
from metrics_core.scenario.starts import STARTS, Ask, Start
from metrics_core.typed import for_box
from pages.ui.kit import boxes, text, widgets
from pages.ui.session import sizes, state


def _key(start: Start, ask: Ask) -> str:
    return f"start-{st.session_state['work'].key}-{start.key}-{ask.key}"


def _answer(start: Start, ask: Ask, question: str, columns: list[str]) -> starting.Answer:
    given = st.session_state.get(_key(start, ask))
    if ask.kind == "tick" or given is None or (ask.kind == "size" and given in columns):
        return given
    if ask.kind != "rate":
        return boxes.number_from(
            given, question, unit=st.session_state.get("start-unit", ""), low=0
        )
    percent = boxes.number_from(given, question, unit="%", low=0, high=100)
    return percent and float(f"{percent / 100:.12g}")


def _apply(start: Start, report: BinaryReport, columns: list[str]) -> None:
    words = starting.nouns(start, report.scenario.words)
    answers = {a.key: _answer(start, a, starting.asked(a, words), columns) for a in start.asks}
    unit = st.session_state.get("start-unit", words.unit)
    before = replace(report.scenario, words=replace(report.scenario.words, unit=unit))
    scenario = starting.started(start, answers, before, report.predictions.columns.get("amount"))
    sizes.set_scenario(scenario)
    words = st.session_state["work"].report.words
    parts = [*(line for line in scenario.costs if not line.only_combines), *scenario.assumptions]
    said = [cost_lines.sentence(part, words) for part in parts]  # type: ignore[arg-type]
    said += cost_lines.limits(scenario, words, report.scope)
    st.session_state["done"] = f"Taken as: {'; '.join(said)}."


def _control(start: Start, ask: Ask, question: str, columns: list[str], amount: str | None) -> None:
    key = _key(start, ask)
    if ask.kind == "tick":
        st.checkbox(text.literal(question), key=key)
    elif ask.kind == "size":
        likely = starting.column_for(ask, columns, amount)
        st.selectbox(
            text.literal(question),
            columns,
            index=None if likely is None else columns.index(likely),
            placeholder="A column, or type a sum" if ask.needed else "Nothing",
            accept_new_options=True,
            key=key,
        )
    else:
        if ask.usual is not None:
            st.session_state.setdefault(key, for_box(ask.usual * 100, boxes.mark()))
        unit = "%" if ask.kind == "rate" else ""
        optional = "optional" if not ask.needed and unit else None
        boxes.typed_box(question + " (%)" * bool(unit), key, unit, placeholder=optional)


def ask(report: BinaryReport) -> None:
    work = state.current()
    assert work
    columns, amount = sizes.on_offer(work), report.predictions.columns.get("amount") or None
    with st.container(border=True):
        text.heading(
            "What does each mistake cost?", "Rough figures will do. You can refine them afterwards."
        )
        job = st.radio(
            "What is the model for?",
            list(STARTS),
            index=len(STARTS) - 1,
            format_func=lambda key: STARTS[key].title,
            horizontal=True,
            key="start-job",
            persist_state="session",
        )
        start = STARTS[job]
        words = starting.nouns(start, report.scenario.words if job else report.words)
        asks = [a for a in start.asks if a.kind != "size" or a.needed or columns]
        with st.form(f"start-{job}", border=False):
            places = [place for _ in range(2) for place in st.columns(3, vertical_alignment="top")]
            for place, question in zip(places, asks, strict=False):
                with place:
                    _control(start, question, starting.asked(question, words), columns, amount)
            if start.lines:
                places[len(asks)].text_input(
                    "In (optional)", words.unit, placeholder="£, EUR, hours", key="start-unit"
                )
            st.form_submit_button(
                "Find the cheapest threshold" if start.lines else "Find the threshold",
                type="primary",
                on_click=widgets.attempt,
                args=(_apply, start, report, columns),
            )
