"""The dashboard of one rule: the answer, its tiles and four charts, with the rest folded."""

from typing import NamedTuple

import plotly.graph_objects as go
import streamlit as st

from metrics_core.analysis.choose.point import Point
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import capital, ratio
from metrics_core.present.figures import curves
from metrics_core.present.figures.cost_curve import cost_curve
from metrics_core.present.figures.matrix import confusion_matrix
from metrics_core.present.outcomes import MUTED
from metrics_core.present.words import answers, earlier, in_view, measures, rules, verdict
from metrics_core.present.words.tiles import tiles
from pages.ui.binary import backtest, basis, editor
from pages.ui.kit import text, widgets
from pages.ui.other_tasks import automating
from pages.ui.session import background, rereading, state


class _Chart(NamedTuple):
    page: str  # where its heading leads
    heading: str
    figure: go.Figure
    title: str  # of its saved picture


def _curves(report: BinaryReport, marks: curves.Marks) -> list[_Chart]:
    precision = f"Precision-recall: area {ratio(report.model.average_precision)}"
    roc = f"ROC: area {ratio(report.model.roc_auc)}"
    charts = [
        _Chart("curves", precision, curves.precision_recall(report, marks), precision),
        _Chart("curves", roc, curves.roc(report, marks), roc),
    ]
    if report.scenario.is_priced:
        name = "Profit curve" if verdict.in_profit(report) else "Cost curve"
        title = f"{name}, {in_view.scope(report)}"
        charts.append(_Chart("costs", name, cost_curve(report, marks), title))
    else:
        name = "Cumulative gains"
        charts.append(_Chart("curves", name, curves.gains(report, marks), name))
    return [chart._replace(figure=curves.compact(chart.figure)) for chart in charts]


def _glance(report: BinaryReport, point: Point) -> None:
    marks = curves.marks_of(report)
    if not any(point is marked for marked in marks.values()):
        marks = curves.marks_of(report, point)
    matrix = confusion_matrix(report, point, small=True)
    charts = [_Chart("matrix", "Confusion matrix", matrix, in_view.matrix_title(point, report))]
    if report.model.has_curves:
        charts += _curves(report, marks)
    with st.container(gap=None, key="glance"):
        for column, chart in zip(st.columns(max(2, len(charts))), charts, strict=False):
            with column.container(gap=None):
                st.page_link(
                    f"pages/{chart.page}.py",
                    label=f"**{chart.heading}**",
                    icon=":material/arrow_forward:",
                    icon_position="right",
                )
                widgets.chart(chart.figure.update_layout(height=240), chart.title)
        if report.model.has_curves:
            key = curves.key(marks)
            if report.scenario.is_priced and report.scenario.has_limits:
                key.append(("– –", MUTED, "Outside the limits"))
            text.key(key)


def _recommendation(question: str, report: BinaryReport, chosen: Point) -> None:
    def estimate() -> tuple[str, str]:
        return answers.caveat(report), rules.better_rule(report)

    ready = background.later("expected", report, estimate)
    caveat, better = ready or ("Estimating new cases…", "")
    headline, _ = verdict.recommendation(report, estimated=ready is not None)
    rule = f"The rule: {verdict.rule(chosen, report)}."
    text.answer(question, headline, rule, verdict.quality(report))
    text.say(caveat, "" if report.scenario.sure else answers.floors(report))
    if better:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                "Use the better rule",
                type="primary",
                on_click=widgets.attempt,
                args=(lambda: state.change_scenario(rule=report.choice.per_case.key),),
            )
            text.say(better)


def _next_steps(report: BinaryReport) -> None:
    """What the answer still lacks."""
    if report.model.is_reversed and not report.predictions.automates:
        st.page_link(
            "pages/data.py",
            label="Flip the direction on the Data page",
            icon=":material/swap_vert:",
        )
    if report.current is None and report.baseline.source != "decision":
        basis.link("Give the threshold in use, to see a saving")
    if not report.scenario.costs and not report.scenario.has_limits:
        editor.show(report, only_start=True)


def _caption(report: BinaryReport, point: Point) -> str:
    """What the tiles and the charts are for."""
    name = capital(in_view.name(point, report))
    if not (report.recommended or report.current) and point is report.choice.best_f1:
        name += ", which has the best F1"
    both = "Both actions count as flagged." if report.actions else ""
    said = (f"{name}. Totals {in_view.scope(report)}.", both, verdict.basis(report))
    return " ".join(filter(None, said))


def _detail(report: BinaryReport, point: Point) -> None:
    advice = [f for f in report.findings if f.level == "advice"]
    if advice := [f for f in advice if f.code != "no_costs_given" or report.scenario.costs]:
        with widgets.fold(f"Worth knowing ({len(advice)})"):
            text.findings(advice)
    with widgets.fold("The measures, with their ranges"):
        text.measures(measures.headline_measures(report, point))
        if report.scenario.sure:  # no caveat then, but the price of being sure
            text.say(answers.floors(report))
    backtest.show(report)


def show(question: str, report: BinaryReport) -> None:
    # Not the threshold that other pages are exploring: all here is for the headline's rule.
    point = state.point_at(report, None)
    with st.container(gap="xsmall"):
        if report.recommended:
            _recommendation(question, report, point)
        else:
            text.answer(question, verdict.quality(report))
        text.warnings(report)
    _next_steps(report)
    title, beside = earlier.without_baseline(report)
    with st.container(gap="xsmall"):
        if beside:
            text.heading(title)
            text.parts(beside)
        text.say(_caption(report, point), quiet=True)
        text.tiles(tiles(report, point))
    if report.predictions.automates:
        automating.picture(report)
    else:
        _glance(report, point)
    _detail(report, point)
    automating.offer(st.session_state["work"])
    rereading.ask(st.session_state["work"])
