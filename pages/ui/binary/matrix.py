from typing import Any

import streamlit as st

from metrics_core.analysis.choose.point import Point
from metrics_core.evaluation import BinaryReport
from metrics_core.present.figures.matrix import confusion_matrix, matrix_change
from metrics_core.present.words import measures
from metrics_core.present.words.in_view import matrix_title, scope, what_happens
from pages.ui.binary import bands, in_view
from pages.ui.kit import text, widgets
from pages.ui.session import state

_BETAS = {0.5: "0.5: favour precision", 1.0: "1: even", 2.0: "2: favour recall"}


def _beta_control(beta: float) -> None:
    def apply(value: float | None) -> None:
        state.change_scenario(beta=1.0 if value is None else value)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.segmented_control(
            "Beta, for F-beta",
            list(_BETAS),
            format_func=_BETAS.__getitem__,
            **widgets.bound("beta-choice", beta if beta in _BETAS else None, apply),
        )
        widgets.number_box("Or any beta", "beta-box", beta, apply, width=110)


def _of_rule(report: BinaryReport, point: Point) -> list[measures.Measure]:
    return [measures.of_point(key, point, report) for key in (*measures.keys_for(report), "fbeta")]


def _preview(report: BinaryReport, point: Point) -> dict[str, Any]:
    return {
        "answer": what_happens(point, report),
        "measures": [text.live_parts(measure) for measure in _of_rule(report, point)],
        "charts": {"matrix": matrix_change(report, point)},
    }


def show(question: str, report: BinaryReport) -> None:
    point = state.in_view(report)
    text.answer(question, what_happens(point, report))
    in_view.control(report, _preview)
    picture, figures = st.columns([5, 6], gap="medium")
    with picture:
        widgets.chart(confusion_matrix(report, point), matrix_title(point, report), key="matrix")
        both = " The measures count both actions as flagged." if report.actions else ""
        text.say(f"Totals {scope(report)}. Shading shows the share of each row.{both}", quiet=True)
    with figures:
        has_ranking = report.has_score and report.sweep.has_both_classes
        ranking = measures.of_separation(report) if has_ranking else []
        text.measures([*_of_rule(report, point), *ranking])
        with widgets.fold("Weigh recall against precision"):
            _beta_control(report.scenario.beta)
    bands.show(st.session_state["work"])
