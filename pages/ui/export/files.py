"""The downloads that go to other people. Each is built only when its button is pressed."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath

import streamlit as st

from metrics_core.decision.meeting.publishing import has_begun
from metrics_core.decision.record import Record
from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport, Report
from metrics_core.evaluation.nouns import words_for
from metrics_core.formats import as_json
from metrics_core.lazy import remembered
from metrics_core.notes import for_readers, worded
from metrics_core.policy.earlier import EarlierDecision
from metrics_core.predictions import Predictions
from metrics_core.present.exports import choices
from metrics_core.present.exports.disclosure import disclosure
from metrics_core.present.exports.offline import offline_report
from metrics_core.present.exports.record_page import record_page, rule_in_words
from metrics_core.present.exports.workbook import workbook
from metrics_core.present.words import verdict
from metrics_core.present.words.meeting import default_question
from metrics_core.scenario import Scenario
from metrics_core.store import Store, Terms
from pages.ui.kit import text, widgets
from pages.ui.meeting.views import shared_report
from pages.ui.session import state

_TYPES = {
    "html": "text/html",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "json": "application/json",
    "csv": "text/csv",
    "sql": "text/plain",
    "py": "text/plain",
}


def download(
    label: str, build: Callable[[], str | bytes], source: str, ending: str, *, main: bool = False
) -> None:
    """The file is named for its `source`, such as fraud.csv, and `ending`, such as report.html."""
    stem = "-".join(re.findall(r"\w+", PurePath(source).stem))[:60] or "predictions"
    st.download_button(
        text.said(label),
        build,
        f"{stem}-{ending}",
        _TYPES[ending.rpartition(".")[2]],
        key=f"download-{ending}",
        on_click="ignore",
        type="primary" if main else "secondary",
        icon=":material/download:",
    )


def _on_offer(work: state.Work, record: Record | None) -> dict[str, Terms]:
    """The first is the default: what is sent out should be neither stale nor a private draft."""
    saved, offers = work.project, {}
    own = Terms(work.scenario, saved.working.question if saved else "")
    is_private = bool(saved and saved.draft and has_begun(Store().meeting_of(saved.id)))
    if record:
        offers[f"Those agreed in decision {record.number}"] = Terms(record.agreed, record.question)
    if is_private:
        offers |= {"Those you published": saved.published, "Your private draft": own}
    else:
        offers["The starting costs"] = own
    names: dict[tuple[Scenario, str], str] = {}
    for name, terms in offers.items():
        # A record spells out the words and the question that a project leaves to their defaults.
        words = words_for(work.predictions, terms.scenario)
        question = terms.question or default_question(words)
        names.setdefault((replace(terms.scenario, words=words), question), name)
    return {name: offers[name] for name in names.values()}


def _against(rows: Predictions, earlier: EarlierDecision | None) -> Predictions:
    return replace(rows, earlier=earlier)


def chosen_terms(work: state.Work, record: Record | None) -> tuple[Report, str]:
    """The report and question that everything on the page is made from."""
    offers, report = _on_offer(work, record), work.report
    which = next(iter(offers))
    if len(offers) > 1:
        which = st.radio("Costs for everything on this page", list(offers), horizontal=True)
    scenario = offers[which].scenario
    rows = work.predictions
    if record and rows.earlier:  # what the decision saves is against what came before it
        before = Store().rows_after(work.project, record.supersedes).earlier
        rows = remembered(rows, _against, before)
    if scenario != report.scenario or rows is not work.predictions:
        try:
            report = shared_report(rows, scenario)
        except InputError as error:
            title = "Those costs do not fit this file, so your own are used"
            text.notice(worded(error.note, for_readers), "warning", title=title)
    if record and isinstance(report, BinaryReport) and (chosen := report.recommended):
        decision = choices.decided_point(record, report)
        if not (decision and chosen.is_same(decision)):
            text.notice(
                "The report and workbook open with the decision, to "
                f"{verdict.acts(record.outcomes, record.agreed.words)}. They go on to the best "
                f"rule for these costs, which is to {verdict.acts(chosen, report.words)}."
            )
    return report, offers[which].question


def to_send(work: state.Work, report: Report, question: str, decision: Sequence[str]) -> None:
    name, project_id = work.predictions.name, work.project.id if work.project else ""
    binary, exact = isinstance(report, BinaryReport), bool(st.session_state.get("exact"))
    left, right = st.columns(2, gap="medium", border=True)
    with left:
        about = "One file to email. It needs no server, and prints cleanly."
        if binary:
            about = "One file to email. Readers try their own costs, and send back a proposal."
        text.heading("The report", about)
        author = st.text_input("Your name, for its top", key="author", persist_state="session")
        top = {"project": work.project.name if work.project else "", "author": author}
        build = partial(offline_report, report, question, decision, project_id, exact=exact, **top)
        download("Report (HTML)", build, name, "report.html", main=True)
    with right:
        if binary:
            text.heading("The workbook", "For finance: change a cost, and the formulas follow.")
            sheets = partial(workbook, report, question, decision, exact=exact)
            download("Workbook (Excel)", sheets, name, "costs.xlsx")
        else:
            text.heading("The figures", "For scripts: every number in the report.")
            download("Figures (JSON)", lambda: as_json(report.to_dict()), name, "report.json")
    if binary or report.predictions.task == "regression":
        st.checkbox("Exact totals, which disclose single cases", key="exact")
    said = disclosure(report, exact=exact)
    if exact:
        text.notice(said, "warning", "Before you send it")
    else:
        text.say(said, quiet=True)


def decisions(records: Sequence[Record]) -> None:
    if not records:
        text.heading("Decision records", "None yet. A decision that you record appears here.")
        widgets.link_to_step("agree", "decide", "Go to Decide")
        return
    text.heading("Decision records", "Keep the JSON: “Check a decision” holds it against any file.")
    for record in reversed(records):
        standing = "" if record is records[-1] else ", superseded"
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            text.say(
                f"Decision {record.number} ({record.date}{standing}): {rule_in_words(record)}."
            )
            record_downloads(record)


def record_downloads(record: Record) -> None:
    ending = f"decision-{record.number}"
    download("Page to print", partial(record_page, record), record.project, f"{ending}.html")
    download("Record (JSON)", record.to_json, record.project, f"{ending}.json")
