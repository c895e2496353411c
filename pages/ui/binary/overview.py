import streamlit as st

from metrics_core.analysis.choose.point import Point
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import capital
from metrics_core.present.figures import curves
from metrics_core.present.figures.cost_curve import cost_curve
from metrics_core.present.figures.matrix import confusion_matrix
from metrics_core.present.outcomes import MUTED
from metrics_core.present.words import answers, earlier, in_view, measures, rules, verdict
from pages.ui.binary import backtest, basis, editor
from pages.ui.kit import text, widgets
from pages.ui.other_tasks import automating
from pages.ui.session import background, rereading, state


def _glance(report: BinaryReport) -> None:
    point, scope = state.in_view(report), in_view.scope(report)
    marks = curves.marks_of(report)
    if not any(point is marked for marked in marks.values()):
        marks = curves.marks_of(report, point)
    matrix = confusion_matrix(report, point, small=True)
    charts = [("matrix", "Confusion matrix", matrix, in_view.matrix_title(point, report))]
    if report.model.has_curves:
        title = "Precision and recall"
        charts.append(("curves", title, curves.precision_recall(report, marks), title))
        if report.scenario.is_priced:
            title = "Profit curve" if verdict.in_profit(report) else "Cost curve"
            charts.append(("costs", title, cost_curve(report, marks), f"{title}, {scope}"))
        else:
            title = "Cumulative gains"
            charts.append(("curves", title, curves.gains(report, marks), title))
    with st.container(gap=None, key="glance"):
        columns = st.columns(3 if len(charts) > 1 else 2)
        for column, (page, label, figure, title) in zip(columns, charts, strict=False):
            with column.container(gap=None):
                st.page_link(
                    f"pages/{page}.py",
                    label=f"**{label}**",
                    icon=":material/arrow_forward:",
                    icon_position="right",
                )
                widgets.chart(figure.update_layout(height=250), title)
        said = f"Totals {scope}. The matrix is for {in_view.name(point, report)}."
        key = curves.key(marks) if len(charts) > 1 else []
        if key and report.scenario.is_priced and report.scenario.has_limits:
            key.append(("– –", MUTED, "Outside the limits"))
        text.key([("", "", said), *key])


def _answer(report: BinaryReport, chosen: Point) -> None:
    def estimate() -> tuple[str, str]:
        return answers.caveat(report), rules.better_rule(report)

    ready = background.later("expected", report, estimate)
    caveat, better = ready or ("Estimating new cases…", "")
    headline, outcome = verdict.recommendation(report, estimated=ready is not None)
    text.heading(headline)
    text.say(f"{outcome} The rule: {verdict.rule(chosen, report)}.", caveat, answers.floors(report))
    if better:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                "Use the better rule",
                type="primary",
                on_click=widgets.attempt,
                args=(lambda: state.change_scenario(rule=report.choice.per_case.key),),
            )
            text.say(better)


def show(question: str, report: BinaryReport) -> None:
    text.answer(question, verdict.quality(report), verdict.basis(report))
    text.warnings(report)
    if (
        any(found.code == "score_reversed" for found in report.findings)
        and not report.predictions.automates
    ):
        st.page_link(
            "pages/data.py",
            label="Flip the direction on the Data page",
            icon=":material/swap_vert:",
        )
    if report.current is None and report.baseline.source != "decision":
        basis.threshold_box(
            report,
            "overview-today",
            help="These scores are not probabilities, so 0.5 means nothing for them.",
            placeholder="Type it to see what today costs",
            width=320,
        )

    if report.recommended:
        with st.container(border=True, gap="xsmall"):
            _answer(report, report.recommended)
    if not report.scenario.costs and not report.scenario.has_limits:
        editor.show(report, only_start=True)
    title, beside = earlier.without_baseline(report)
    with st.container():
        if beside:
            text.heading(title)
            text.parts(beside)
    if report.predictions.automates:
        automating.picture(report)
    else:
        _glance(report)

    now = report.current
    # Where today flags nothing, or people do it all, it has nothing to measure.
    if report.recommended and (report.predictions.automates or not (now and now.flagged)):
        now = report.recommended
        text.heading("Under the recommended rule")
    elif now and not report.baseline.is_today:
        text.heading(capital(report.baseline.when))
    elif now and now.rule == "threshold":
        text.heading(f"At today's threshold, {verdict.short_rule(now)}")
    else:
        text.heading("Under today's rule" if now and report.has_score else "The measures")
    text.cards(measures.headline_measures(report, now), formulas=False)
    backtest.show(report)
    advice = [f for f in report.findings if f.level == "advice"]
    if advice := [f for f in advice if f.code != "no_costs_given" or report.scenario.costs]:
        text.heading("Worth knowing")
        text.findings(advice)
    automating.offer(st.session_state["work"])
    rereading.ask(st.session_state["work"])
