"""Who sees which pages, and what surrounds each of them."""

from pathlib import Path

import streamlit as st

from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport
from metrics_core.present.summary import data_line
from metrics_core.present.verdict import short_rule
from pages.ui import background, gate, project, resume, state, text, widgets
from pages.ui.analysis_pages import ANALYSIS, Entry, is_binary

_STYLE = Path(__file__).with_name("style.css")
_ALWAYS = (
    Entry("projects", "Projects", "folder"),
    Entry("check", "Check a decision", "fact_check"),
)
_DECISION = (
    Entry("share", "Share", "link", is_binary),
    Entry("agree", "Agree", "groups", is_binary),
    Entry("decide", "Decide", "gavel", is_binary),
    Entry("export", "Take away", "download"),
)


def _page(entry: Entry, work: state.Work | None) -> st.Page:
    # A page that does not apply is hidden rather than absent, so that its address still explains.
    shown = entry in _ALWAYS or (work is not None and entry.applies(work.report))
    return st.Page(
        f"pages/{entry.name}.py",
        title=entry.title,
        icon=f":material/{entry.icon}:",
        visibility="visible" if shown else "hidden",
    )


def _status(work: state.Work, saved: str) -> None:
    report, lines = work.report, [saved]
    if isinstance(report, BinaryReport) and report.has_score:
        points = {
            "Today's threshold": report.current,
            "Recommended": report.recommended,
            "In view": state.in_view(report),
        }
        lines[:0] = [f"{name}: {short_rule(point)}" for name, point in points.items() if point]
    text.heading(work.predictions.name or "Predictions", data_line(work.predictions))
    text.say(*lines, quiet=True)


def _for_analyst() -> st.Page:
    resume.restore()
    with st.container(key="project-slot"):
        saved = project.synchronise()
    work = state.current()
    data = st.Page(
        "pages/data.py", title="Data", icon=":material/table:", url_path="home", default=True
    )
    address = st.Page("pages/data.py", title="Data", url_path="data", visibility="hidden")
    page = st.navigation(
        {
            "": [data, address, *(_page(entry, work) for entry in _ALWAYS)],
            "Examine the model": [_page(entry, work) for entry in ANALYSIS],
            "Reach a decision": [_page(entry, work) for entry in _DECISION],
        },
        expanded=True,
    )
    resume.remember()
    if work:
        with st.sidebar:
            _status(work, saved)
    return page


def _only(name: str) -> st.Page:
    """One page, at whichever address was typed."""
    addresses = ["data", *(entry.name for entry in (*ANALYSIS, *_DECISION, *_ALWAYS))]
    file = f"pages/{name}.py"
    pages = [st.Page(file, title="Threshold Desk", url_path=address) for address in addresses]
    return st.navigation(
        [st.Page(file, title="Threshold Desk", default=True), *pages], position="hidden"
    )


def navigate() -> None:
    # An emoji, because a Material icon here would be fetched from another host.
    st.set_page_config("Threshold Desk", page_icon="⚖️", layout="wide", initial_sidebar_state=250)
    st.html(_STYLE)
    if "share" in st.query_params:
        st.session_state["link"] = st.query_params["share"]
    if "link" in st.session_state:  # for good: a visit that began on a link stays a stakeholder's
        page = _only("stakeholder")
    else:
        page = _for_analyst() if gate.is_analyst() else _only("locked")
    widgets.show_messages()
    try:
        page.run()
    except InputError as error:
        text.answer("Threshold Desk", "This page cannot be shown.", text.in_app(str(error)))
    background.watch()
