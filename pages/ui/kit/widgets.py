"""Controls that several pages use."""

import math
from collections.abc import Callable
from html import escape
from typing import Any, NoReturn

import plotly.graph_objects as go
import streamlit as st

from metrics_core.errors import InputError
from metrics_core.present.figures.style import reworded
from metrics_core.typed import for_box, read_as
from pages.ui import internals
from pages.ui.kit import boxes, text


def attempt_at(slot: str, action: Callable[..., object], *arguments: Any, **keywords: Any) -> None:
    """Run an action. If it refuses its input, the message waits in the state under `slot`."""
    try:
        action(*arguments, **keywords)
    except InputError as error:
        st.session_state[slot] = error.note


def attempt(action: Callable[..., object], *arguments: Any, **keywords: Any) -> None:
    """As `attempt_at`, with the message at the top of the page."""
    attempt_at("problem", action, *arguments, **keywords)


def taken(file: Any) -> bytes:
    """An upload's bytes, of which the caller then holds the only copy."""
    internals.free_upload(file)
    return file.getvalue()


def show_messages() -> None:
    # The slot is always there: an element that comes and goes would remount all that follows it.
    with st.container(key="message-slot"):
        if problem := st.session_state.pop("problem", None):
            text.notice(problem, "error")
        if done := st.session_state.pop("done", None):
            text.notice(done, "success")


def bound(key: str, value: Any, apply: Callable[[Any], object]) -> dict[str, Any]:
    """Keywords for a widget that shows `value` and hands each change to `apply`."""
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: attempt(apply, st.session_state[key])}


def empty(question: str, message: str, page: str = "pages/data.py", label: str = "") -> NoReturn:
    """End the page with what to do next."""
    text.answer(question, message)
    st.page_link(page, label=label or "Go to the Data page", icon=":material/arrow_forward:")
    st.stop()


def fold(label: str, *, expanded: bool = False) -> Any:
    """An expander that stays as the user left it.

    Without a key it is known by its position, and shuts when a notice comes or goes above it.
    """
    return st.expander(label, expanded, key=f"fold-{label}-{expanded}")


def folded(label: str, key: str) -> Any:
    """As `fold`, for contents that are computed only while `.open` is true."""
    return st.expander(label, key=key, on_change="rerun")


def steps(labels: dict[str, str], first: str) -> tuple[str, Any]:
    """Tabs, and the name and place of the open one. The address holds it, as `?step=`."""
    step = st.query_params.get("step", "")
    if step not in labels:
        step = st.query_params["step"] = first
    names = {label: name for name, label in labels.items()}

    def turn(label: str) -> None:
        st.query_params["step"] = names[label]

    tabs = st.tabs(list(names), **bound(f"steps-{'-'.join(labels)}", labels[step], turn))
    return step, tabs[list(labels).index(step)]


def link_to_step(page: str, step: str, label: str) -> None:
    icon = ":material/arrow_forward:"
    st.page_link(f"pages/{page}.py", label=label, icon=icon, query_params={"step": step})


def charts_are_of(source: str) -> None:
    """From here on, each saved picture names this under its title."""
    st.session_state["chart-source"] = source


def chart(figure: go.Figure, title: str, **options: Any) -> None:
    """The title is for a screen reader, and for the picture that page.js saves."""
    figure, title = reworded(figure, text.glossary()), text.said(title)
    buttons = "".join(
        f'<button type="button" data-format="{kind.lower()}" '
        f'aria-label="Save as {kind}: {escape(title)}">{kind}</button>'
        for kind in ("SVG", "PNG")
    )
    source = st.session_state.get("chart-source")
    saved = f"{title}. {source}" if source else title
    with st.container(gap=None):
        st.plotly_chart(figure, config={"displayModeBar": False}, alt=title, **options)
        st.html(f'<p class="td-save" data-title="{escape(saved)}">Save as {buttons}</p>')


def number_box(
    label: str,
    key: str,
    value: float | None,
    apply: Callable[[Any], object],
    *,
    unit: str = "",
    low: float = -math.inf,
    high: float = math.inf,
    whole: bool = False,
    **options: Any,
) -> None:
    """Shows `value`, and hands each change to `apply`."""

    def parse(typed: str) -> None:
        number = boxes.number_from(typed, label, unit=unit, low=low, high=high, whole=whole)
        st.session_state[f"{key}-read"] = number
        apply(number)

    shown, last = (
        "" if value is None else for_box(value, boxes.mark()),
        st.session_state.get(f"{key}-read"),
    )
    typed_here = value is not None and last is not None and math.isclose(value, last)
    said = read_as(last or 0, boxes.mark(), unit) if typed_here else ""
    boxes.echoing_box(label, said=said, **bound(key, shown, parse), **options)
