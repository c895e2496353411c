"""The Overview and Costs pages for predicted numbers."""

from dataclasses import replace
from functools import partial

import streamlit as st

from metrics_core.evaluation import RegressionReport
from metrics_core.present import regression
from metrics_core.present.figures import errors
from metrics_core.scenario import Cost, Scenario
from pages.ui import direct, state, text, widgets


def overview(question: str, report: RegressionReport) -> None:
    text.answer(question, *regression.quality(report))
    text.warnings(report)
    picture, step = st.columns([3, 2], gap="medium")
    with picture:
        widgets.chart(errors.predicted_against_actual(report), "Predicted against actual values")
    with step:
        text.say(
            "Dots above the dotted line were predicted too high, and dots below it too low.",
            quiet=True,
        )
        direct.next_step(*regression.recommendation(report))
    text.cards(regression.headline_measures(report))
    direct.advice(report)
    with widgets.fold("Bias, median error and WAPE"):
        text.cards(regression.more_measures(report))


def _set_cost(scenario: Scenario, on: str, each: float | None) -> None:
    """The box shows the sum of a direction's lines, so it becomes one line."""
    line = next((line for line in scenario.costs if line.on == on), Cost(on))
    others = [line for line in scenario.costs if line.on != on]
    state.change_scenario(costs=[*others, replace(line, each=each)] if each else others)


def costs(question: str, report: RegressionReport) -> None:
    text.answer(question, *regression.recommendation(report))
    unit = f" ({report.words.unit})" if report.words.unit else ""
    controls, picture = st.columns([2, 5], gap="medium")
    for on, way, example in (("under", "low", "a lost sale"), ("over", "high", "unsold stock")):
        each = float(getattr(report.unit_costs, on)) or None
        controls.number_input(
            text.literal(f"Each unit too {way} costs{unit}"),
            0.0,
            value=None,
            step=0.5,
            format="%g",
            placeholder=f"such as {example}",
            **widgets.bound(f"unit-cost-{on}", each, partial(_set_cost, report.scenario, on)),
        )
    if report.unit_costs:
        with picture:
            widgets.chart(errors.cost_by_adjustment(report), "Total cost at each adjustment")
    with st.container():
        if report.unit_costs:
            text.table(regression.cost_table(report))
    direct.cost_folds(report)
