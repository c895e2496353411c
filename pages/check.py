"""Does a recorded decision still hold up?"""

import streamlit as st

from metrics_core.decision.check import Check
from metrics_core.present.exports import checked
from metrics_core.present.figures import checks as figures
from metrics_core.present.words import checks
from metrics_core.present.words.tables import Grid
from pages.ui.checking import controls, keeping
from pages.ui.kit import text, widgets

QUESTION = "Does a recorded decision still hold up?"


def show(result: Check) -> None:
    keeping.verdict(QUESTION, checks.verdict(result))
    for caution in checks.cautions(result):
        text.notice(controls.on_page(caution), "warning")
    if result.differences:
        text.table(checks.table(result))
    elif result.history and len(result.history.periods) > 1:
        widgets.chart(figures.over_time(result.history), keeping.CHART, key="check-periods")
    elif not result.same_file:
        widgets.chart(figures.against_promise(result), keeping.CHART, key="check-promise")


# Each part has its place on every run, so that nothing below is remounted when one fills.
top, asking, offer, over_time = (st.container() for _ in range(4))
record, result, problem = controls.from_controls(asking)
with top:
    if result:
        show(result)
    elif problem:
        text.answer(QUESTION, problem.headline, controls.on_page(problem.detail))
    elif not (record and keeping.history(record, QUESTION)):
        text.answer(
            QUESTION,
            "Give a later predictions file." if record else "Give a decision record and a file.",
            "It shows whether the rule still catches and costs what was promised. Before outcomes "
            "arrive, the scores alone show the workload. The record's own file shows whether its "
            "figures reproduce.",
        )
if result:
    with offer:
        with widgets.fold("The details"):
            for part in checked.details(result):
                if isinstance(part, Grid):
                    text.table(part)
                else:
                    text.say(controls.on_page(part))
            text.say(*map(controls.on_page, result.report.predictions.notes), quiet=True)
        keeping.offer(result)
    with over_time:
        keeping.history(result.record)
