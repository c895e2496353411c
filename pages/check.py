"""Does a recorded decision still hold up?"""

import streamlit as st

from metrics_core.present.exports import checked
from pages.ui import text, widgets
from pages.ui.export import checking

QUESTION = "Does a recorded decision still hold up?"

top = st.container()
result, problem = checking.from_controls()
with top:
    if result is None:
        text.answer(
            QUESTION,
            "Give a decision record and a predictions file.",
            "Its own file shows whether the figures reproduce. A later one shows what the rule "
            "costs now, and whether the cheapest threshold has moved.",
        )
        if problem:
            text.notice(problem, "error")
    else:
        text.answer(QUESTION, checked.headline(result), checked.detail(result))
        for failure in checked.failures(result):
            text.notice(failure, "error")
        text.table(checked.table(result))
        for caution in checked.cautions(result):
            text.notice(caution, "warning")
if result and result.report.predictions.notes:
    with widgets.fold("How the file was read"):
        text.say(*map(text.in_app, result.report.predictions.notes))
