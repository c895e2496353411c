"""Can the probabilities be trusted?"""

import streamlit as st

from metrics_core.evaluation import BinaryReport
from metrics_core.present.figures.calibration import reliability, score_distribution
from metrics_core.present.words import calibration as trust
from pages.ui.kit import text, widgets

QUESTION = "Can the probabilities be trusted?"


def show(report: BinaryReport) -> None:
    fit = report.model.calibration or widgets.empty(
        QUESTION, "This needs scores that are probabilities, from 0 to 1. The file has none."
    )

    text.answer(QUESTION, *trust.verdict(report, fit))
    left, right = st.columns(2, gap="medium")
    with left:
        text.heading("Reliability", "When the model gives a chance, does it happen that often?")
        widgets.chart(
            reliability(fit, report.words), "Observed rates against predicted probabilities"
        )
    with right:
        text.heading("Scores by class", "How far apart does the model put the two classes?")
        widgets.chart(score_distribution(fit, report.words), "The share of each class by score")
    text.measures(trust.measures(fit))

    with widgets.fold("The counts behind the charts"):
        text.table(trust.bin_table(fit))
    with widgets.folded("Would recalibrating help?", "recalibrate") as fold:
        if fold.open:
            with st.spinner("Fitting and scoring ten models…", show_time=True):
                sentence, grid = trust.recalibration(report, fit)
            text.say(sentence)
            text.table(grid)
            text.say(
                "This is a diagnosis only: every rule here uses the file's own score.", quiet=True
            )
