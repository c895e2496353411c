import streamlit as st

from metrics_core.evaluation import BinaryReport
from metrics_core.present import answers, measures, verdict
from pages.ui import background, state, text, widgets
from pages.ui.binary import first_costs


def _ask_for_today(report: BinaryReport) -> None:
    widgets.number_box(
        "Threshold in use today",
        "overview-today",
        None,
        lambda threshold: state.change_scenario(threshold=threshold),
        help="These scores are not probabilities, so 0.5 means nothing for them.",
        placeholder="Type it to see what today costs",
        width=320,
    )


def show(question: str, report: BinaryReport) -> None:
    text.answer(question, verdict.quality(report))
    text.warnings(report)
    if any(found.code == "score_reversed" for found in report.findings):
        st.page_link(
            "pages/data.py",
            label="Flip the direction on the Data page",
            icon=":material/swap_vert:",
        )
    if report.today is None:
        _ask_for_today(report)

    if report.recommended:
        with st.container(border=True):
            headline, outcome = verdict.recommendation(report)
            text.heading(headline)
            expected = background.later("expected", report, lambda: answers.expected_saving(report))
            rule = f"The rule: {verdict.rule(report.recommended, report)}."
            text.say(
                f"{outcome} {rule}",
                "Estimating new cases…" if expected is None else expected,
                answers.floors(report),
            )
            st.page_link(
                "pages/costs.py", label="Try other costs and limits", icon=":material/tune:"
            )
    if not report.scenario.costs:
        first_costs.ask(report)

    now = report.current
    text.heading(
        f"At today's threshold, {verdict.short_rule(now)}"
        if now and report.has_score
        else "The measures"
    )
    text.cards(measures.headline_measures(report), formulas=False)
    advice = [f for f in report.findings if f.level == "advice"]
    if advice := [f for f in advice if f.code != "no_costs_given" or report.scenario.costs]:
        text.heading("Worth knowing")
        text.findings(advice)
