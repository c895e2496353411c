"""Who sees which pages, and what surrounds each of them."""

from pathlib import Path

import streamlit as st

from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport
from metrics_core.glossary import USUAL
from metrics_core.present.panel import SAVING, joined
from metrics_core.present.words import in_view
from metrics_core.present.words.summary import data_line
from pages.ui import internals
from pages.ui.analysis_pages import ANALYSIS, Entry, is_binary
from pages.ui.kit import text, widgets
from pages.ui.server import account, gate, lifeline
from pages.ui.session import background, project, publishing, resume, state

_KIT = Path(__file__).parent / "kit"
_STYLE = f"<style>{(_KIT / 'style.css').read_text('utf-8')}{joined('saving', 'css')}</style>"
_SCRIPT = f"<script>(() => {{{SAVING}{(_KIT / 'page.js').read_text('utf-8')}}})()</script>"
_CHECK = Entry("check", "Check a decision", "fact_check")  # needs no file to be loaded
_PROJECT = Entry("project", "Project", "history")
_DECISION = (
    Entry("agree", "Agree", "groups", is_binary),
    Entry("export", "Take away", "download"),
    _CHECK,
    _PROJECT,
)


def _page(entry: Entry, work: state.Work | None) -> st.Page:
    # A page that does not apply is hidden rather than absent, so that its address still explains.
    shown = entry is _CHECK or (work is not None and entry.applies(work.report))
    if entry is _PROJECT:
        shown = bool(work and work.project)
    return st.Page(
        f"pages/{entry.name}.py",
        title=entry.title,
        icon=f":material/{entry.icon}:",
        visibility="visible" if shown else "hidden",
    )


def _status(work: state.Work, saved: str) -> None:
    report, scaling = work.report, in_view.scaling(work.report)
    lines = [scaling]
    if isinstance(report, BinaryReport) and report.has_score:
        lines += in_view.rules(report, state.in_view(report))
    held = ("The file has " if scaling else "") + data_line(work.predictions)
    text.heading(work.predictions.title or "Predictions", held)
    text.say(*lines, saved, quiet=True)


def _for_analyst() -> st.Page:
    resume.restore()
    pressed = publishing.wanted()
    with (slot := st.container(key="project-slot")):
        saved = project.synchronise()
    work = state.current()
    if pressed and work and work.project and saved != project.UNSAVED:
        widgets.attempt(publishing.carry_out, *pressed)
    work = state.current()
    text.speak(work.report.say if work else USUAL)
    text.keep(work and work.project)
    data = st.Page(
        "pages/data.py", title="Data", icon=":material/table:", url_path="home", default=True
    )
    address = st.Page("pages/data.py", title="Data", url_path="data", visibility="hidden")
    page = st.navigation(
        {
            "": [data, address],
            "Examine the model": [_page(entry, work) for entry in ANALYSIS],
            "Reach a decision": [_page(entry, work) for entry in _DECISION],
        },
        expanded=True,
    )
    resume.remember()
    if work and page.url_path in [entry.name for entry in ANALYSIS]:
        widgets.charts_are_of(in_view.source(work.report))
    else:  # these pages chart other files, and other people's costs
        widgets.charts_are_of("")
    if work and work.project and saved != project.UNSAVED:
        with slot:
            widgets.attempt(publishing.bar, work.project, always=page.url_path == "costs")
    if work and not work.project and page.title not in ("Data", _CHECK.title, _PROJECT.title):
        with slot:  # Data has the offer in a place of its own
            widgets.attempt(lambda: project.offer_new_round(only_if_decided=True))
    if work:
        with st.sidebar:
            _status(work, saved)
    if page.title == "Data":  # it shows a file's own cells, and other projects
        text.speak(USUAL)
    with st.sidebar:
        account.signed_in_line()
    return page


def _only(name: str) -> st.Page:
    """One page, at whichever address was typed."""
    addresses = ["data", *(entry.name for entry in (*ANALYSIS, *_DECISION))]
    file = f"pages/{name}.py"
    pages = [st.Page(file, title="Threshold Desk", url_path=address) for address in addresses]
    return st.navigation(
        [st.Page(file, title="Threshold Desk", default=True), *pages], position="hidden"
    )


def navigate() -> None:
    # An emoji, because a Material icon here would be fetched from another host.
    st.set_page_config("Threshold Desk", page_icon="⚖️", layout="wide", initial_sidebar_state=250)
    internals.forget_old_callbacks()
    st.html(_STYLE)
    with (scripts := st.container(key="script-slot")):
        # A component would start later than the page's text and links, so a quick click beats it.
        st.html(_SCRIPT, unsafe_allow_javascript=True)
        lifeline.mount()
    if "share" in st.query_params:
        st.session_state["link"] = st.query_params["share"]
    with st.container(key="cookie-slot"):
        account.own_tab_notice()
    if gate.must_sign_in() or ("link" not in st.session_state and gate.awaits_voucher()):
        page = _only("sign_in")
    elif "link" in st.session_state:  # for good: a visit that began on a link stays a stakeholder's
        page = _only("stakeholder")
    else:
        page = _for_analyst() if gate.is_analyst() else _only("locked")
        with scripts:
            gate.collect_key()
    widgets.show_messages()
    try:
        page.run()
    except InputError as error:
        text.answer("Threshold Desk", "This page cannot be shown.", error.note)
        background.retry_after(error)
    background.watch()
