"""The rule for production, and the cases that it flags and misses."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from metrics_core.analysis.point import Point
from metrics_core.evaluation import BinaryReport
from metrics_core.evaluation.record import Record
from metrics_core.formats import capital, counted
from metrics_core.present import verdict
from metrics_core.present.exports import cases, choices
from metrics_core.present.exports.rule import snippets
from pages.ui import state, text
from pages.ui.export.files import download


def _on_offer(report: BinaryReport, record: Record | None) -> dict[str, Callable[[], Point]]:
    """The first is the default. The per-case rule takes a while, so none is computed here."""
    offers: dict[str, Callable[[], Point]] = {}
    if record and choices.applies(record, report):
        rule = record.rule
        offers["The recorded decision"] = partial(report.following, rule["rule"], rule["threshold"])
    if chosen := report.recommended:
        offers["The recommendation"] = lambda: chosen
    offers["The threshold in view" if report.has_score else "As predicted"] = partial(
        state.in_view, report
    )
    if choices.offers_per_case(report):
        offers["The per-case rule"] = lambda: choices.chosen_rule(report, "per-case")[1]
    return offers


def _rows_flagged(report: BinaryReport, point: Point) -> str:
    rows = int(point.totals.positive_rows + point.totals.negative_rows)
    said = f"{capital(verdict.rule(point, report))}: {counted(rows, 'row', 'rows')} of this file"
    if report.predictions.count is not None or report.predictions.weight is not None:
        said += f", which make {counted(point.flagged, *report.words.forms('case'))} {report.scope}"
    if report.predictions.skipped:
        said += ", not counting any that were left out of the analysis"
    return said + "."


def show(report: BinaryReport, record: Record | None) -> None:
    text.heading("The rule for production")
    offers = _on_offer(report, record)
    which = st.radio("Which rule", list(offers), horizontal=True, label_visibility="collapsed")
    with st.spinner("Working out the rule…"):
        point = offers[which]()
        code = snippets(report, point)
    text.say(_rows_flagged(report, point))
    for caution in choices.cautions(report, point):
        text.notice(caution, "warning")
    sql, python = st.tabs(["SQL condition", "Python, on a pandas DataFrame"])
    sql.code(code.sql, "sql", wrap_lines=True)
    python.code(code.python, "python", wrap_lines=True)
    text.say(" ".join(code.assumes), quiet=True)
    name = report.predictions.name
    with st.container(horizontal=True, vertical_alignment="center"):
        download(
            "Flagged cases (CSV)", partial(cases.flagged_cases, report, point), name, "flagged.csv"
        )
        download(
            "Costliest misses (CSV)",
            partial(cases.costliest_misses, report, point),
            name,
            "misses.csv",
        )
        text.say("These are for you: they list single rows, by number and any id.", quiet=True)
