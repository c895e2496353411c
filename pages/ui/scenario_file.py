"""Downloading a scenario, and loading one."""

from dataclasses import replace

import streamlit as st

from metrics_core.evaluation import Report
from metrics_core.scenario import Scenario, Words
from pages.ui.kit import widgets
from pages.ui.session import sizes


def _load(now: Scenario) -> None:
    if upload := st.session_state["scenario-upload"]:
        read = Scenario.from_json(upload.getvalue())
        # Today's threshold and the nouns belong to the data, unless the file gives its own.
        words = now.words if read.words == Words() else read.words
        today = now.threshold if read.threshold is None and not read.today else read.threshold
        sizes.set_scenario(replace(read, words=words, threshold=today))


def controls(report: Report) -> None:
    scenario = report.scenario
    st.download_button(
        "Download costs and limits",
        scenario.to_json(),
        "scenario.json",
        "application/json",
        on_click="ignore",
    )
    st.file_uploader(
        "Load costs and limits from a JSON file",
        key="scenario-upload",
        max_upload_size=1,
        on_change=widgets.attempt,
        args=(_load, scenario),
    )
