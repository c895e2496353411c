"""What did I load, and was it read correctly?"""

import streamlit as st

from metrics_core.ingest import load, open_table
from metrics_core.present.summary import data_line
from metrics_core.samples import SAMPLES, Sample
from metrics_core.scenario import Scenario
from pages.ui import state, text, widgets


def open_sample(sample: Sample) -> None:
    table = open_table(sample.content(), name=sample.file_name)
    predictions = load(table, **sample.options)
    state.start(
        predictions, sample.scenario, table=table, options=sample.options, sample=sample.key
    )


def open_upload() -> None:
    if upload := st.session_state["upload"]:
        table = open_table(upload.getvalue(), name=upload.name)
        state.start(load(table), Scenario(), table=table)


work = state.current()
text.answer(
    "What did I load, and was it read correctly?",
    data_line(work.predictions) if work else "Drop in a file of actual outcomes and scores.",
)
st.file_uploader("Predictions file", key="upload", on_change=widgets.attempt, args=(open_upload,))
for sample in SAMPLES.values():
    st.button(sample.title, on_click=open_sample, args=(sample,))
