"""Which pages there are, and what surrounds each of them."""

from pathlib import Path

import streamlit as st

from metrics_core.evaluation import BinaryReport
from metrics_core.present.summary import data_line
from metrics_core.present.verdict import short_rule
from pages.ui import background, resume, state, text, widgets
from pages.ui.analysis_pages import ANALYSIS, Entry

_STYLE = Path(__file__).with_name("style.css")


def _page(entry: Entry, work: state.Work | None) -> st.Page:
    # A page that does not apply is hidden rather than absent, so that its address still explains.
    shown = work is not None and entry.applies(work.report)
    return st.Page(
        f"pages/{entry.name}.py",
        title=entry.title,
        icon=f":material/{entry.icon}:",
        visibility="visible" if shown else "hidden",
    )


def _status(work: state.Work) -> None:
    text.heading(work.predictions.name or "Predictions", data_line(work.predictions))
    report = work.report
    if isinstance(report, BinaryReport) and report.has_score:
        points = {
            "Today's threshold": report.current,
            "Recommended": report.recommended,
            "In view": state.in_view(report),
        }
        text.say(*(f"{name}: {short_rule(p)}" for name, p in points.items() if p), quiet=True)


def navigate() -> None:
    # An emoji, because a Material icon here would be fetched from another host.
    st.set_page_config("Threshold Desk", page_icon="⚖️", layout="wide")
    st.html(_STYLE)
    resume.restore()
    work = state.current()
    page = st.navigation(
        [
            st.Page(
                "pages/data.py",
                title="Data",
                icon=":material/table:",
                url_path="home",
                default=True,
            ),
            st.Page("pages/data.py", title="Data", url_path="data", visibility="hidden"),
            *(_page(entry, work) for entry in ANALYSIS),
        ],
        expanded=True,
    )
    resume.remember()
    if work:
        with st.sidebar:
            _status(work)
    widgets.show_problem()
    page.run()
    background.watch()
