"""The downloads that go to other people. Each is built only when its button is pressed."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PurePath

import streamlit as st

from metrics_core.evaluation import BinaryReport, Report
from metrics_core.evaluation.record import Record
from metrics_core.present import verdict
from metrics_core.present.exports.offline import disclosure, offline_report
from metrics_core.present.exports.record_page import decided, record_page, rule_in_words
from metrics_core.present.exports.workbook import workbook
from metrics_core.present.text import as_json
from pages.ui import state, text

_TYPES = {
    "html": "text/html",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "json": "application/json",
    "csv": "text/csv",
}


def download(
    label: str, build: Callable[[], str | bytes], source: str, ending: str, *, main: bool = False
) -> None:
    """The file is named for its `source`, such as fraud.csv, and `ending`, such as report.html."""
    stem = "-".join(re.findall(r"\w+", PurePath(source).stem))[:60] or "predictions"
    st.download_button(
        label,
        build,
        f"{stem}-{ending}",
        _TYPES[ending.rpartition(".")[2]],
        key=f"download-{ending}",
        on_click="ignore",
        type="primary" if main else "secondary",
        icon=":material/download:",
    )


def costs_for(report: BinaryReport, record: Record) -> BinaryReport:
    """After a decision, what is sent out should not quietly go back to the starting costs."""
    agreed = f"Those agreed in decision {record.number}"
    if (
        st.radio(
            "Costs for the report and workbook", [agreed, "The starting costs"], horizontal=True
        )
        == agreed
    ):
        report = BinaryReport(report.predictions, record.agreed)
    if report.best and report.best.flagged != record.outcomes["flagged"]:
        text.notice(
            f"The report and workbook show the cheapest rule for these costs, which is to "
            f"{verdict.rule(report.best, report)}. Both open with the decision, which was to "
            f"{rule_in_words(record)}.",
        )
    return report


def to_send(work: state.Work, report: Report, record: Record | None = None) -> None:
    name = work.predictions.name
    question = work.project.question if work.project else ""
    decision = decided(record) if record else ""
    binary = isinstance(report, BinaryReport)
    left, right = st.columns(2, gap="medium", border=True)
    with left:
        about = "One file to email. It needs no server, and prints cleanly."
        if binary:
            about = "One file to email. Readers try their own costs, and send back a proposal."
        text.heading("The report", about)
        build = partial(offline_report, report, question, decision)
        download("Report (HTML)", build, name, "report.html", main=True)
    with right:
        if binary:
            text.heading("The workbook", "For finance: change a cost, and the formulas follow.")
            sheets = partial(workbook, report, question, decision)
            download("Workbook (Excel)", sheets, name, "costs.xlsx")
        else:
            text.heading("The figures", "For scripts: every number in the report.")
            download("Figures (JSON)", lambda: as_json(report.to_dict()), name, "report.json")
    text.notice(disclosure(report), title="Before you send it")


def decisions(records: Sequence[Record]) -> None:
    if not records:
        text.heading("Decision records", "None yet. A decision that you record appears here.")
        st.page_link("pages/decide.py", label="Go to Decide", icon=":material/arrow_forward:")
        return
    text.heading("Decision records", "Keep the JSON: “Check a decision” holds it against any file.")
    for record in reversed(records):
        standing = "" if record is records[-1] else ", superseded"
        ending = f"decision-{record.number}"
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            text.say(
                f"Decision {record.number} ({record.date}{standing}): {rule_in_words(record)}."
            )
            download(
                "Page to print", partial(record_page, record), record.project, f"{ending}.html"
            )
            download("Record (JSON)", record.to_json, record.project, f"{ending}.json")
