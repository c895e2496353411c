"""The controls of the Check page. What is checked here never replaces the loaded file."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from metrics_core.errors import InputError, Question
from metrics_core.evaluation.check import Check, check
from metrics_core.evaluation.check_reading import open_as_recorded, read_as_recorded
from metrics_core.evaluation.record import Record
from metrics_core.ingest import open_table
from metrics_core.ingest.table import Table
from metrics_core.predictions import Predictions
from metrics_core.store import Store
from pages.ui import state, text, widgets
from pages.ui.options import CHOICES

T = TypeVar("T")
_DIFFERS = "If the file differs from the record's"
_ROLES = {
    "actual": "What happened",
    "score": "Score",
    "predicted": "Predicted class",
    "amount": "Amount",
}


def _kept(name: str, key: object, compute: Callable[[], T]) -> T:
    """The latest result only, so that a rerun does not read the file again."""
    slot = f"check-{name}"
    if slot not in st.session_state or st.session_state[slot][0] != key:
        st.session_state[slot] = key, compute()
    return st.session_state[slot][1]


def from_controls() -> tuple[Check | None, str]:
    """The check once both inputs are there, or else any reason why they cannot be used."""
    work = state.current()
    saved = Store().decisions(work.project.id) if work and work.project else []
    left, right = st.columns(2, gap="medium")
    given = left.file_uploader("Decision record (JSON)", key="check-record")
    upload = right.file_uploader("Predictions file", key="check-file")
    if saved and not given:
        with left:
            text.say(
                f"Without one, this project's decision {saved[-1].number} is used.", quiet=True
            )
    try:
        record = Record.from_json(given.getvalue()) if given else saved[-1] if saved else None
        if record is None or upload is None:
            for name in ("table", "rows", "result"):
                st.session_state.pop(f"check-{name}", None)
            return None, ""
        with st.spinner("Opening the file…"):
            table = _kept(
                "table",
                (record, upload.file_id),
                lambda: open_as_recorded(record, upload.getvalue(), name=upload.name),
            )
        return _checked(record, table, f"check-{upload.file_id}"), ""
    except InputError as error:
        return None, re.sub(r"with --[\w-]+", f"under “{_DIFFERS}”", str(error))


def _checked(record: Record, table: Table, key: str) -> Check | None:
    with widgets.fold(_DIFFERS):
        options = _columns(record, table, key)
        outcomes = st.file_uploader("A second file with the outcomes", key=f"{key}-labels")
        if outcomes:
            options["id"] = st.selectbox("Matched on", table.columns, None, key=f"{key}-id")
        settings = _settings(record, key)
    options = {option: value for option, value in options.items() if value}

    def read() -> Predictions:
        second = {"labels": open_table(outcomes.getvalue(), name=outcomes.name)} if outcomes else {}
        return read_as_recorded(record, table, **options, **second)

    while True:
        reading = (record, key, dict(options), outcomes and outcomes.file_id)
        try:
            with st.spinner("Checking…"):
                rows = _kept("rows", reading, read)
                return _kept(
                    "result", (reading, settings), partial(check, record, rows, **settings)
                )
        except Question as asked:
            if asked.option in options:
                raise
            label = text.literal(asked.question)
            worded = {c: CHOICES.get(asked.option, {}).get(c, c) for c in asked.choices}
            answer = st.selectbox(
                label, asked.choices, None, worded.__getitem__, key=f"{key}-asked-{asked.option}"
            )
            if answer is None:
                raise InputError("The file raises a question. Answer it below.") from None
            options[asked.option] = answer


def _columns(record: Record, table: Table, key: str) -> dict[str, Any]:
    roles = [role for role in _ROLES if record.file["options"].get(role)]
    return {
        role: place.selectbox(
            _ROLES[role], table.columns, None, key=f"{key}-{role}", placeholder="As in the record"
        )
        for role, place in zip(roles, st.columns(len(roles) or 1), strict=False)
    }


def _settings(record: Record, key: str) -> dict[str, Any]:
    agreed, settings = record.agreed, dict[str, Any]()
    if agreed.capacity is not None:
        settings["volume"] = st.number_input(
            "How many cases the capacity must now cover",
            min_value=1,
            value=None,
            key=f"{key}-volume",
            placeholder="As in the record",
        )
    if agreed.prevalence is not None:
        label = "Keep this file's own share of positives"
        settings["own_rate"] = st.checkbox(label, key=f"{key}-rate")
    return settings
