"""The ways in: a file, a query, a pasted table, four counts or a sample."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from metrics_core.ingest import from_counts
from metrics_core.samples import SAMPLES, SampleFile
from metrics_core.scenario import Scenario
from metrics_core.warehouse.connections import configured
from pages.ui.data import loading, querying
from pages.ui.data.loading import Attempt, Upload
from pages.ui.kit import boxes, text, widgets
from pages.ui.session import state

_COUNTS = {
    "tp": "Caught (TP)",
    "fn": "Missed (FN)",
    "fp": "False alarms (FP)",
    "tn": "Left alone (TN)",
}


def uploader(label: str, name: str, take: Callable[[Upload], None]) -> None:
    """Emptied after each file, so that the same one can be dropped in again."""
    key = f"data-upload-{name}-{st.session_state.get('data-uploads', 0)}"

    def received() -> None:
        if file := st.session_state[key]:
            st.session_state["data-uploads"] = st.session_state.get("data-uploads", 0) + 1
            take(Upload(widgets.taken(file), file.name))

    with st.container(key=f"data-{name}"):
        st.file_uploader(label, key=key, on_change=received)


def own_data() -> None:
    tabs, work = ["Upload a file", "Paste a table", "Type four counts"], state.current()
    if configured():
        tabs.append("Run a query")
    first = tabs[-1] if configured() and work and work.predictions.query else None
    file, paste, counts, *query = st.tabs(tabs, default=first)
    if query:
        with query[0]:
            querying.form(lambda given: loading.begin(Attempt(given)))
    with file:
        uploader("Predictions file", "file", lambda upload: loading.begin(Attempt(upload)))
        text.say(
            "One row for each case, with what happened and what the model said. CSV, Excel, "
            "Parquet or JSON, zipped or not, just as it was exported. Zip one of over 1 GB.",
            quiet=True,
        )
    with paste, st.form("data-paste", border=False, enter_to_submit=False):
        st.text_area(
            "Cells copied from a spreadsheet, with their header",
            key="data-pasted",
            placeholder="actual\tscore\n1\t0.91\n0\t0.12",
        )
        st.form_submit_button("Read the table", on_click=_paste)
    with counts, st.form("data-counts", border=False, enter_to_submit=False):
        for column, (cell, label) in zip(st.columns(4), _COUNTS.items(), strict=True):
            with column:
                boxes.typed_box(label, f"data-{cell}", placeholder="0")
        st.form_submit_button("Use these counts", on_click=_use_counts)


def _paste() -> None:
    content = st.session_state["data-pasted"].encode(errors="replace")
    loading.begin(Attempt(Upload(content, "Pasted table")))


def _use_counts() -> None:
    def start() -> None:
        read = partial(boxes.read, low=0, whole=True)
        counts = {cell: read(label, f"data-{cell}") or 0 for cell, label in _COUNTS.items()}
        predictions = from_counts(**counts)
        work = state.current()
        retyped = work and work.predictions.name == predictions.name and work.table is None
        state.start(predictions, work.scenario if work and retyped else Scenario())
        loading.begin(None)

    widgets.attempt(start)


def samples() -> None:
    text.heading("Or open a sample", "All are synthetic. Each comes with its own costs.")
    every = list(SAMPLES.values())
    for start in range(0, len(every), 3):
        for column, sample in zip(st.columns(3), every[start : start + 3], strict=False):
            with column.container(border=True, height="stretch", gap="xsmall"):
                st.button(sample.title, on_click=_open_sample, args=(sample,), width="stretch")
                text.say(sample.story, quiet=True)


def _open_sample(sample: SampleFile) -> None:
    upload = Upload(sample.content(), sample.file_name)
    loading.begin(Attempt(upload, sample.options, sample.scenario, sample=sample.key))
