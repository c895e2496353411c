"""What does any threshold trade away, and can the probabilities be trusted?"""

import streamlit as st

from metrics_core.evaluation import MulticlassReport
from pages.ui.binary import calibration, curves
from pages.ui.kit import widgets
from pages.ui.other_tasks import multiclass
from pages.ui.session import needs

QUESTION = "What does any threshold trade away?"
STEPS = {"trade-offs": "Trade-offs", "calibration": "Calibration"}

report = needs.work(QUESTION).report
if isinstance(report, MulticlassReport):
    multiclass.curves("How well does each class stand out from the rest?", report)
elif (report := needs.binary(QUESTION)).problem.has_probabilities:
    step, place = widgets.steps(STEPS, "trade-offs")
    with place:
        if step == "calibration":
            calibration.show(report)
        else:
            curves.show(QUESTION, report)
elif st.query_params.get("step") == "calibration":
    calibration.show(report)  # which says why there is none
else:
    curves.show(QUESTION, report)
