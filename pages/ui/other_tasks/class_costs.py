"""The Costs page for several classes: a matrix of what each mistake costs."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import streamlit as st

from metrics_core.errors import InputError
from metrics_core.evaluation import MulticlassReport
from metrics_core.present.panel import joined
from metrics_core.present.words import multiclass
from metrics_core.scenario import ClassCost
from metrics_core.scenario.valid import LARGEST
from pages.ui.kit import text, widgets
from pages.ui.kit.panel import live_panel
from pages.ui.other_tasks import common as direct
from pages.ui.session import state

MOST_CLASSES = 100  # beyond this nobody fills in a matrix by hand
_SCRIPT = joined("formats dom boxes history") + Path(__file__).with_name("grid.js").read_text(
    "utf-8"
)
_STYLE = Path(__file__).with_name("grid.css").read_text("utf-8")


def _apply(edits: Any) -> None:
    work = st.session_state["work"]
    labels = work.predictions.labels
    try:
        costs = [
            ClassCost(actual, answered, price)
            for actual, row in zip(labels, edits["prices"], strict=True)
            for answered, price in zip(labels, row, strict=True)
            if price
        ]
    except (KeyError, TypeError, ValueError):
        raise InputError("The grid's costs could not be read. Reload the page.") from None
    state.set_scenario(replace(work.scenario, class_costs=tuple(costs)), from_panel=True)


def _editor(report: MulticlassReport, work: state.Work) -> None:
    labels, prices = report.predictions.labels, report.class_prices
    text.heading(
        "What does each mistake cost?",
        "A row is what the case really is, and a column what the model answers. A cell at 0 is "
        "free.",
    )
    data = {
        "labels": labels,
        "prices": [[0] * len(labels) for _ in labels] if prices is None else prices.tolist(),
        "unit": report.words.unit,
        "most": LARGEST / 10,
        "revision": work.revision,
        "slot": work.key,
    }
    live_panel(f"class-costs-{work.key}", data, _apply, _SCRIPT, "mountGrid", _STYLE)


def show(question: str, report: MulticlassReport) -> None:
    with st.container(key="steady-answer"):  # so that a longer one does not move the grid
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
                text.table(dearest, totals_of=report)
        if (report.saving or 0) > 0:
            direct.link_to_rule("Take this rule away, as SQL, Python or a list of answers")
    direct.cost_folds(report)
