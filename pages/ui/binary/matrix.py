import pandas as pd
import streamlit as st

from metrics_core.evaluation import BinaryReport
from metrics_core.formats import plain
from metrics_core.present import measures, threshold_table, verdict
from metrics_core.present.figures.matrix import confusion_matrix
from pages.ui import state, text, widgets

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


def _threshold_table(report: BinaryReport) -> None:
    """The thresholds are the user's; the other columns follow from them."""
    name = f"thresholds-{st.session_state['work'].key}"
    cuts = st.session_state.get(name)
    frame = threshold_table.at(report, threshold_table.suggested(report) if cuts is None else cuts)
    editor = f"{name}-{st.session_state.get('table-edits', 0)}"

    def apply() -> None:
        edits, typed = st.session_state[editor], dict(enumerate(frame["Threshold"]))
        typed |= {int(row): cells.get("Threshold") for row, cells in edits["edited_rows"].items()}
        kept = [cut for row, cut in typed.items() if row not in edits["deleted_rows"]]
        added = [row.get("Threshold") for row in edits["added_rows"]]
        if None not in added:  # a new row is empty until its threshold is typed
            st.session_state[name] = [cut for cut in kept + added if not pd.isna(cut)]
            st.session_state["table-edits"] = st.session_state.get("table-edits", 0) + 1

    text.say("Change a threshold, or add one in the last row.", quiet=True)
    styles = {  # in the order shown: a phone has room for the first two
        "Cost": "%,.2f",
        "Flagged": "%,.0f",
        "Precision": "%.1f%%",
        "Recall": "%.1f%%",
        "F1": "%.3f",
    }
    st.data_editor(
        frame.assign(Precision=frame["Precision"] * 100, Recall=frame["Recall"] * 100),
        key=editor,
        on_change=apply,
        num_rows="dynamic",
        hide_index=True,
        placeholder="–",
        disabled=list(styles),
        column_order=[name for name in ("Threshold", *styles) if name in frame],
        column_config={
            column: st.column_config.NumberColumn(format=style)
            for column, style in {"Threshold": "plain", **styles}.items()
        },
    )
    csv = frame.assign(Threshold=frame["Threshold"].map(plain)).to_csv(index=False)
    st.download_button("Download this table", csv, "thresholds.csv", "text/csv", on_click="ignore")


def show(question: str, report: BinaryReport) -> None:
    point = state.in_view(report)
    text.answer(question, verdict.what_happens(point, report))
    widgets.threshold_control(report)
    picture, figures = st.columns([5, 6], gap="medium")
    with picture:
        widgets.chart(confusion_matrix(report, point), "The confusion matrix")
        text.say(f"Totals {report.scope}. Shading shows the share of each row.", quiet=True)
    with figures:
        keys = ("recall", "precision", "specificity", "accuracy", "balanced_accuracy", "mcc")
        text.cards([measures.of_point(key, point, report) for key in keys])
    card, control = st.columns([5, 6], gap="medium", vertical_alignment="center")
    with card:
        text.cards([measures.of_point("fbeta", point, report)])
    with control:
        _beta_control(report.scenario.beta)
    if report.has_score:
        with widgets.folded("Compare several thresholds", "threshold-table") as fold:
            if fold.open:
                _threshold_table(report)
