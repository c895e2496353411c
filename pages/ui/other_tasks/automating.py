"""The offer to automate the confident answers, and that task's own part of the Overview."""

from dataclasses import replace

import streamlit as st

from metrics_core.decision.carrying import for_another_task
from metrics_core.evaluation import BinaryReport
from metrics_core.evaluation.automation import JOB, OFFER, can_automate
from metrics_core.present.figures import curves
from metrics_core.present.figures.automation import accuracy_curve
from metrics_core.present.words import automation, cost_lines, verdict
from metrics_core.samples import SAMPLES
from pages.ui.kit import text, widgets
from pages.ui.session import rereading, state

LABEL = "Automate, or refer to a person"


def _automate() -> None:
    work: state.Work = st.session_state["work"]
    if work.predictions.automates:  # a second click
        return
    scenario = for_another_task(work.scenario, work.predictions, automates=True)
    if work.sample in SAMPLES:
        scenario = replace(scenario, costs=SAMPLES[work.sample].referral)
    # A predicted class that showed today's rule is now the answer.
    is_answer = work.predictions.columns.get("today") in work.predictions.columns.get(
        "predicted", ()
    )
    today = {"today_column": None, "today_flagged": None} if is_answer else {}
    rereading.reread(work.other_tasks.get(JOB, scenario), task=JOB, **today)
    st.session_state["all-classes"] = work


def offer(work: state.Work) -> None:
    """Without its file, a project can be read this way only from its class probabilities."""
    rows = work.predictions
    has_columns = work.table or any(model.kind == "probabilities" for model in rows.models)
    if can_automate(rows) and has_columns and not rows.earlier:
        st.button(
            LABEL,
            icon=":material/alt_route:",
            type="tertiary" if rows.task == "binary" else "secondary",
            help=OFFER.text,
            on_click=widgets.attempt,
            args=(_automate,),
        )


def picture(report: BinaryReport) -> None:
    if report.model.has_curves:
        marks = curves.marks_of(report)
        text.heading(automation.PICTURE)
        widgets.chart(accuracy_curve(report, marks).update_layout(height=320), automation.PICTURE)
        text.key(entry for entry in curves.key(marks) if entry[-1] in marks)
    for title, parts in automation.tables(report, verdict.standing(report)):
        with widgets.fold(title):
            text.parts(parts)
    if prices := cost_lines.class_costs(report.scenario, report.words):
        with widgets.fold("The class costs"):
            text.say(*prices)
