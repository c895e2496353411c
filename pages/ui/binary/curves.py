from functools import partial

import streamlit as st

from metrics_core.evaluation import BinaryReport
from metrics_core.formats import ratio
from metrics_core.present import verdict
from metrics_core.present.figures import curves
from pages.ui import state, text, widgets


def _clicked(key: str) -> None:
    for point in st.session_state[key]["selection"]["points"][:1]:
        if label := point.get("customdata"):  # the markers for today and so on have none
            widgets.set_view(float(label if isinstance(label, str) else label[0]))


def show(question: str, report: BinaryReport) -> None:
    if not report.has_score:
        widgets.empty(question, "Curves need a score, and this file has only predicted classes.")
    if not report.sweep.has_both_classes:
        widgets.empty(question, "Curves need both classes, and this file has only one.")
    point = state.in_view(report)
    text.answer(question, verdict.trade(point, report))
    widgets.threshold_control(report)
    marks = curves.marks_of(report, point)
    text.key(curves.key(marks))
    charts = (
        (
            curves.precision_recall,
            f"Precision and recall: area {ratio(report.average_precision)}",
            "How many flags are right as more is caught? Click a curve to move the threshold.",
        ),
        (
            curves.roc,
            f"ROC: area {ratio(report.roc_auc)}",
            "How many false alarms does each catch bring?",
        ),
        (
            curves.against_threshold,
            "Against the threshold",
            "Recall is the solid line, and precision the dashed one.",
        ),
        (curves.gains, "Cumulative gains", "How much does the top of the list catch?"),
    )
    for column, (draw, title, asks) in zip([*st.columns(2), *st.columns(2)], charts, strict=True):
        key = draw.__name__
        with column:
            text.heading(title, asks)
            widgets.chart(
                # Each chart that changes is redrawn, and gains need no marker to be read.
                draw(report, curves.marks_of(report) if draw is curves.gains else marks),
                title,
                key=key,
                selection_mode="points",
                on_select=partial(_clicked, key),
            )
