"""Controls that several pages use."""

import math
from collections.abc import Callable
from typing import Any, NoReturn

import plotly.graph_objects as go
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import plain
from metrics_core.present.trace import threshold_stops
from pages.ui import state, text


def attempt_at(slot: str, action: Callable[..., object], *arguments: Any, **keywords: Any) -> None:
    """Run an action. If it refuses its input, the message waits in the state under `slot`."""
    try:
        action(*arguments, **keywords)
    except InputError as error:
        st.session_state[slot] = str(error)


def attempt(action: Callable[..., object], *arguments: Any, **keywords: Any) -> None:
    """As `attempt_at`, with the message at the top of the page."""
    attempt_at("problem", action, *arguments, **keywords)


def taken(file: UploadedFile) -> bytes:
    """An upload's bytes. Streamlit would otherwise keep its copy until the visitor leaves."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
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


def loaded(question: str) -> state.Work:
    return state.current() or empty(question, "Load a predictions file, or open a sample, first.")


def binary(question: str) -> BinaryReport:
    report = loaded(question).report
    if not isinstance(report, BinaryReport):
        empty(
            question, "This page is for a file with two classes.", "pages/overview.py", "Overview"
        )
    return report


def fold(label: str, *, expanded: bool = False) -> Any:
    """An expander that stays as the user left it.

    Without a key it is known by its position, and shuts when a notice comes or goes above it.
    """
    return st.expander(label, expanded, key=f"fold-{label}-{expanded}")


def folded(label: str, key: str) -> Any:
    """As `fold`, for contents that are computed only while `.open` is true."""
    return st.expander(label, key=key, on_change="rerun")


def chart(figure: go.Figure, alt: str, **options: Any) -> Any:
    return st.plotly_chart(figure, config={"displayModeBar": False}, alt=alt, **options)


def number_box(
    label: str, key: str, value: float | None, apply: Callable[[Any], object], **options: Any
) -> None:
    """A text box, because a number input rounds what it shows and a threshold needs every digit."""

    def parse(typed: str) -> None:
        try:
            number = float(typed.replace(",", ".")) if typed.strip() else None
        except ValueError:
            number = float("nan")
        if number is not None and number - number != 0:
            raise InputError(f"{label}: '{typed}' is not a number. Write it like 0.25.")
        apply(number)

    st.text_input(label, **bound(key, "" if value is None else plain(value), parse), **options)


def periods(named: str) -> list[str]:
    """The usual periods, and a scenario file's own if it names another."""
    return list(dict.fromkeys(["day", "week", "month", "quarter", "year", named]))


def set_view(threshold: float | None) -> None:
    state.update(view=threshold)


def threshold_control(report: BinaryReport) -> None:
    """Moves the threshold in view, by rank, so that it is as usable at 1% positives as at 50%."""
    if not report.has_score:
        return
    stops, shown = threshold_stops(report.sweep), state.in_view(report).threshold
    # The slider's far end flags nothing, which also gives a constant score two stops.
    lower = report.sweep.lower_is_positive
    beyond = float(math.ceil(stops[0]) - 1 if lower else math.floor(stops[-1]) + 1)
    shown = beyond if shown is None else shown
    options = [plain(stop) for stop in sorted({*stops, shown, beyond})]
    slider, box, buttons = st.columns([5, 1.6, 2.9], vertical_alignment="bottom")
    slider.select_slider(
        "Threshold in view",
        options,
        **bound("view-slider", plain(shown), lambda label: set_view(float(label))),
    )
    with box:
        number_box("Or type it", "view-box", shown, set_view)
    with buttons.container(horizontal=True):
        for name, point in (("Today's", report.current), ("Recommended", report.recommended)):
            if point:
                target = beyond if point.threshold is None else point.threshold
                st.button(name, on_click=set_view, args=(target,))
