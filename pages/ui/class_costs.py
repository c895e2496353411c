"""The Costs page for several classes: a matrix of what each mistake costs."""

import numpy as np
import pandas as pd
import streamlit as st

from metrics_core.evaluation import MulticlassReport
from metrics_core.predictions import Floats
from metrics_core.present import multiclass
from metrics_core.scenario import ClassCost
from pages.ui import direct, state, text, widgets

MOST_CLASSES = 100  # beyond this nobody fills in a matrix by hand


def _save(labels: tuple[str, ...], prices: Floats) -> None:
    cells = np.argwhere(prices).tolist()
    state.change_scenario(
        class_costs=[ClassCost(labels[a], labels[p], float(prices[a, p])) for a, p in cells]
    )


def _editor(report: MulticlassReport, work: state.Work) -> None:
    labels = report.predictions.labels
    size = len(labels)
    prices = np.zeros((size, size)) if report.class_prices is None else report.class_prices
    # Columns go by position, because a label could be anything, "Actual class" included.
    frame = pd.DataFrame(prices, columns=[str(code) for code in range(size)])
    frame.insert(0, "actual", labels)
    key = f"class-costs-{work.key}-{work.revision}"

    def apply() -> None:
        edited = prices.copy()
        for row, cells in st.session_state[key]["edited_rows"].items():
            for column, value in cells.items():
                edited[int(row), int(column)] = value or 0
        _save(labels, edited)

    def fill(each: float | None) -> None:
        if each is not None:
            _save(labels, np.where(np.eye(size, dtype=bool), prices, each))

    text.heading(
        "What does each mistake cost?",
        "A row is what the case really is, and a column what the model answers. Click a cell and "
        "type. A cell at 0 is free.",
    )
    columns = {
        str(code): st.column_config.NumberColumn(label, format="localized")
        for code, label in enumerate(labels)
    }
    st.data_editor(
        frame,
        key=key,
        on_change=widgets.attempt,
        args=(apply,),
        hide_index=True,
        disabled=["actual"],
        column_config={"actual": st.column_config.TextColumn("Really is", pinned=True), **columns},
    )
    st.number_input(
        "Start over, with every mistake costing",
        0.0,
        value=None,
        format="%g",
        placeholder="such as 10",
        width=320,
        **widgets.bound("every-mistake", None, fill),
    )


def show(question: str, report: MulticlassReport) -> None:
    text.answer(question, *multiclass.recommendation(report))
    if len(report.predictions.labels) <= MOST_CLASSES:
        _editor(report, st.session_state["work"])
    else:
        text.notice(
            "There are too many classes for a matrix. Load the costs from a file below, or set one "
            "class against the rest on the Overview."
        )
    with st.container():
        if report.cost and (dearest := multiclass.mistake_table(report, by_cost=True)).rows:
            with widgets.fold("Where does the cost come from?"):
                text.table(dearest)
    direct.cost_folds(report)
