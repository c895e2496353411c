"""The controls of the Check page: which decision, which file, and how that file differs."""

from functools import partial
from typing import Any

import streamlit as st

from metrics_core.decision.check import Check, check
from metrics_core.decision.later_files import read_as_recorded
from metrics_core.decision.record import Record
from metrics_core.ingest import Table, open_table
from metrics_core.notes import Message, worded
from metrics_core.predictions import Predictions
from metrics_core.store import Store
from pages.ui.checking import reading
from pages.ui.kit import widgets
from pages.ui.session import later, state

_DIFFERS = "If the file differs from the record's"
_ROLES = {
    "actual": "What happened",
    "score": "Score",
    "predicted": "Predicted class",
    "amount": "Amount",
}
_OFFERED = (*_ROLES, "labels", "id", "date", "volume", "own_rate")


def on_page(message: Message) -> str:
    def with_place(remedy: Any) -> str:
        place = f" under “{_DIFFERS}”" if remedy.option in _OFFERED else ""
        return f"{remedy.action}{place}."

    return worded(message, with_place)


def _saved_decisions() -> dict[str, tuple[str, Record]]:
    """By id, each with its label. Within a project, the one in force comes first."""
    store, found = Store(), {}
    for project in store.all_projects():
        for record in reversed(store.decisions(project.id)):
            standing = "in force" if record.number == project.decision else "superseded"
            label = f"{project.name}: decision {record.number} of {record.date} ({standing})"
            found[record.id] = label, record
    return found


def _follow_open_project() -> None:
    """The open project's decision is the only one that is ever chosen for the analyst."""
    work = state.current()
    project = work.project if work else None
    followed = project and (project.id, project.decision)
    if st.session_state.get("check-follows", ()) == followed:
        return
    st.session_state["check-follows"] = followed
    record = Store().decisions(project.id)[-1] if project and project.decision else None
    st.session_state["check-chosen"] = record and record.id


def chosen_decision() -> Record | None:
    def choose(record_id: str | None) -> None:
        st.session_state["check-chosen"] = record_id
        if (file := later.current()) and file.record:  # it was given for the last decision
            later.put(None)

    saved = _saved_decisions()
    _follow_open_project()
    place = st.container()
    with widgets.fold("Or a record from elsewhere") if saved else st.container():
        upload = st.file_uploader("Decision record (JSON)", key="check-record")
    chosen = st.session_state["check-chosen"]
    chosen = chosen if chosen in saved and not upload else None
    if saved:
        place.selectbox(
            "Which decision",
            list(saved),
            None,
            lambda record_id: saved[record_id][0],
            placeholder="The record below" if upload else "Choose one",
            disabled=bool(upload),
            **widgets.bound("check-decision", chosen, choose),
        )
    if upload:
        return Record.from_json(upload.getvalue())
    return saved[chosen][1] if chosen else None


def file_for(record: Record) -> later.LaterFile | None:
    """A file that was given for one decision is never judged against another."""
    file = later.current()
    if file and file.record is None:
        later.update(record=record)
    elif file and file.record and file.record.id != record.id:
        later.put(None)
    return later.current()


def checked(record: Record, file: later.LaterFile, asking: Any) -> tuple[Check, reading.Options]:
    """The check, and the keywords with which the file was read. Questions go in `asking`."""
    table = reading.opened(file, record, asking)
    key = f"check-{file.key}"
    with widgets.fold(_DIFFERS):
        options = _columns(record, table, key)
        outcomes = st.file_uploader("A second file with the outcomes", key=f"{key}-labels")
        if outcomes:
            if matched := st.selectbox("Matched on", table.columns, None, key=f"{key}-id"):
                options["id"] = matched
            second = partial(open_table, outcomes.getvalue(), name=outcomes.name)
            options["labels"] = reading.latest("labels", outcomes.file_id, second)
        settings = _settings(record, key)

    def judged(rows: Predictions) -> Check:
        result = check(record, rows, **settings)
        result.to_dict()  # all the work, while the spinner shows and an error can be caught
        return result

    def attempt(given: reading.Options) -> Check:
        inputs = (record.id, table, given)
        with st.spinner("Checking…"):
            rows = reading.latest("rows", inputs, partial(read_as_recorded, record, table, **given))
            return reading.latest("check", (inputs, settings), partial(judged, rows))

    return reading.with_answers(attempt, options, key, asking)


def _columns(record: Record, table: Table, key: str) -> reading.Options:
    roles = [role for role in _ROLES if record.file.columns.get(role)]
    *places, last = st.columns(len(roles) + 1)
    chosen = {}
    for role, place in zip(roles, places, strict=True):
        name = place.selectbox(
            _ROLES[role], table.columns, None, key=f"{key}-{role}", placeholder="As in the record"
        )
        if name:
            chosen[role] = name
    dates = [name for name in table.columns[:200] if table.profile(name).kind == "date"]
    date = last.selectbox(
        "Date, to judge each period",
        [*dates, ""],
        None,
        lambda choice: choice or "None",
        key=f"{key}-date",
        placeholder="As in the record, or detect",
    )
    if date is not None:
        chosen["date"] = date
    return chosen


def _settings(record: Record, key: str) -> dict[str, Any]:
    agreed, settings, slot = record.agreed, dict[str, Any](), f"{key}-cases"
    if limits := [name for name in ("capacity", "budget") if name in agreed.limits]:
        settings["volume"] = st.session_state.get(slot)
        widgets.number_box(
            f"How many cases the {' and '.join(limits)} must now cover",
            f"{key}-volume",
            settings["volume"],
            partial(st.session_state.__setitem__, slot),
            low=1,
            placeholder="As in the record",
        )
    if agreed.prevalence is not None:
        label = "Keep this file's own share of positives"
        settings["own_rate"] = st.checkbox(label, key=f"{key}-rate")
    return settings
