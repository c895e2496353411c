from functools import partial
from typing import Any

import streamlit as st

from metrics_core.analysis.choose.point import Point
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import ratio
from metrics_core.present.figures import curves
from metrics_core.present.words.in_view import trade
from pages.ui.binary import bands, in_view
from pages.ui.kit import text, widgets
from pages.ui.session import state


def _clicked(report: BinaryReport, key: str) -> None:
    marked: dict[str, state.View] = {report.baseline.label: "today", "Recommended": None}
    for point in st.session_state[key]["selection"]["points"][:1]:
        label = point["customdata"]
        label = label if isinstance(label, str) else label[0]
        if label in marked:
            in_view.set_view(marked[label])
        else:
            cut = report.score.typed(float(label))
            in_view.set_view(in_view.moved(report, state.in_view(report), 0, cut))


def _preview(report: BinaryReport, point: Point) -> dict[str, Any]:
    return {"answer": trade(point, report), "charts": curves.marker_changes(report, point)}


def show(question: str, report: BinaryReport) -> None:
    if not report.has_score:
        widgets.empty(question, "Curves need a score, and this file has only predicted classes.")
    if not report.sweep.has_both_classes:
        widgets.empty(question, "Curves need both classes, and this file has only one.")
    if not report.model.has_curves:
        widgets.empty(question, "Curves need outcomes at all scores, and some scores have none.")
    point = state.in_view(report)
    text.answer(question, trade(point, report))
    in_view.control(report, _preview)
    marks = curves.marks_of(report, point)
    text.key(curves.key(marks))
    charts = (
        (
            curves.precision_recall,
            f"Precision and recall: area {ratio(report.model.average_precision)}",
            "How many flags are right as more is caught? Click a curve to move the threshold.",
        ),
        (
            curves.roc,
            f"ROC: area {ratio(report.model.roc_auc)}",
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
                draw(report, marks),
                title,
                key=key,
                selection_mode="points",
                on_select=partial(_clicked, report, key),
            )
    bands.decision_curve(st.session_state["work"])
