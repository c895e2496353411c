"""The Overview, Confusion matrix and Curves pages for several classes."""

from dataclasses import replace

import streamlit as st

from metrics_core.evaluation import MulticlassReport
from metrics_core.present.figures import classes, overlays, ranges
from metrics_core.present.words import multiclass
from pages.ui.kit import overlaid, text, widgets
from pages.ui.other_tasks import automating
from pages.ui.other_tasks import common as direct
from pages.ui.session import rereading, state


def _single_out(label: str | None) -> None:
    work: state.Work = st.session_state["work"]
    if label is None:
        return
    st.session_state["all-classes"] = work
    rereading.reread(replace(work.scenario, class_costs=()), task="binary", positive=label)


def _one_against_the_rest(report: MulticlassReport) -> None:
    st.selectbox(
        "Or choose a threshold for one class against the rest",
        [result.label for result in report.confusion.classes if result.actual],
        index=None,
        placeholder="Choose the class to flag",
        **widgets.bound("single-out", None, _single_out),
    )
    rereading.ask(st.session_state["work"])


def way_back(work: state.Work) -> None:
    """From automation or one class against the rest, to the classes and their costs."""
    before = st.session_state.get("all-classes")
    if (
        before
        and before.table is work.table
        and before.predictions.sha256 == work.predictions.sha256
    ):
        label = "Back to all classes"
        if before.predictions.task == "binary":
            label = "Back to the two classes"
        if before.predictions.options != work.predictions.options:
            st.button(label, icon=":material/undo:", on_click=state.put, args=(before,))
    elif before:
        del st.session_state["all-classes"]  # another file's rows need not stay in memory


def overview(question: str, report: MulticlassReport) -> None:
    answer, aside = direct.saving_first(
        report, multiclass.quality(report), multiclass.recommendation(report)
    )
    text.answer(question, *answer)
    text.warnings(report)
    picture, step = st.columns([3, 2], gap="medium")
    with picture:
        widgets.chart(ranges.recall_by_class(report), "The share of each class that is recognised")
        if (size := len(report.confusion.labels)) > ranges.MOST_CLASSES:
            text.say(f"The {ranges.MOST_CLASSES} weakest of {size:,} classes.", quiet=True)
    with step:
        direct.next_step(*aside)
        automating.offer(st.session_state["work"])
        _one_against_the_rest(report)
    text.measures(multiclass.headline_measures(report))
    direct.advice(report)


def matrix(question: str, report: MulticlassReport) -> None:
    text.answer(question, multiclass.commonest_mistake(report))
    size = len(report.confusion.labels)
    most = min(size, classes.MOST_CLASSES)
    if size > classes.WITH_NUMBERS:
        most = st.radio(
            "Classes shown",
            [most, classes.WITH_NUMBERS],
            format_func=lambda n: f"All {n}" if n == size else f"The {n} most confused",
            horizontal=True,
        )
    widgets.chart(classes.class_matrix(report, most), "The confusion matrix")
    text.say(
        f"Totals {report.scope}. Right answers are on the diagonal, in green, and mistakes are in "
        "orange. The deeper the shade, the larger the share of that row's class; "
        "the worst mistake has the deepest orange.",
        quiet=True,
    )
    if (mistakes := multiclass.mistake_table(report)).rows:
        with widgets.fold("The commonest confusions", expanded=size > classes.WITH_NUMBERS):
            text.table(mistakes, totals_of=report)
    with widgets.folded("Precision and recall of each class", "class-table") as fold:
        if fold.open:
            widgets.number_box(
                "Beta: recall counts this many times as much as precision",
                "class-beta",
                report.scenario.beta,
                lambda beta: state.change_scenario(beta=1.0 if beta is None else beta),
                width=420,
            )
            text.table(multiclass.class_table(report), totals_of=report)
            text.say("A dash means undefined; the averages leave those out.", quiet=True)


def curves(question: str, report: MulticlassReport) -> None:
    with st.spinner("Setting each class against the rest…"):
        ranked = multiclass.ranked_curves(report)
    if not ranked:
        widgets.empty(question, "Curves need a probability for each class, and two actual classes.")
    text.answer(question, multiclass.separation(ranked))
    shown = ranked
    if len(ranked) > overlays.MOST_CURVES:
        names = [curve.name for curve in ranked]
        chosen = st.multiselect(
            "Classes, the hardest first", names, names[:3], max_selections=overlays.MOST_CURVES
        )
        shown = [curve for curve in ranked if curve.name in chosen]
    overlaid.show(shown)
    with widgets.fold("The areas of each class"):
        text.table(multiclass.area_table(ranked))
