"""How far off is it, and where?"""

import streamlit as st

from metrics_core.evaluation import RegressionReport
from metrics_core.present.figures import errors, ranges
from metrics_core.present.words import breakdowns, regression
from pages.ui.kit import text, widgets
from pages.ui.session import needs

QUESTION = "How far off is it, and where?"

report = needs.work(QUESTION).report
if not isinstance(report, RegressionReport):
    widgets.empty(QUESTION, "This page is for predicted numbers.", "pages/overview.py", "Overview")

text.answer(QUESTION, *regression.worst(report))
left, right = st.columns(2, gap="medium")
with left:
    text.heading("The errors", "How often is it off by how much?")
    widgets.chart(errors.error_distribution(report), "The distribution of errors")
with right:
    text.heading("By size of prediction", "Are large predictions further off than small ones?")
    widgets.chart(ranges.by_group(report, report.by_size, "mae"), "Error by size of prediction")

if report.worst:
    with widgets.fold("The worst rows, and the measures without them"):
        text.table(regression.without_worst(report))
        text.table(regression.worst_rows(report))
with widgets.fold("Error and bias by size of prediction"):
    text.table(breakdowns.table(report, report.by_size))
    note = breakdowns.table_note(report, report.by_size)
    text.say(f"{note} A bias above 0 means too high.", quiet=True)
