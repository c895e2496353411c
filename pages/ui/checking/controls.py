"""The controls of the Check page. What is checked here never replaces the loaded file."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

import streamlit as st

from metrics_core.decision.check import Check, check
from metrics_core.decision.later_files import open_as_recorded, read_as_recorded
from metrics_core.decision.record import Record
from metrics_core.errors import InputError, Question
from metrics_core.ingest import open_table
from metrics_core.ingest.table import Table
from metrics_core.notes import Message, worded
from metrics_core.predictions import Predictions
from metrics_core.store import Store
from pages.ui.kit import text, widgets
from pages.ui.kit.options import CHOICES
from pages.ui.session import state

T = TypeVar("T")
_DIFFERS = "If the file differs from the record's"
_ROLES = {
    "actual": "What happened",
    "score": "Score",
    "predicted": "Predicted class",
    "amount": "Amount",
}
_OFFERED = (*_ROLES, "labels", "id", "date", "volume", "own_rate")
_NONE = "None: the outcomes have not arrived"


class Problem(NamedTuple):
    headline: str
    detail: Message = ""


def on_page(message: Message) -> str:
    return worded(
        message, lambda r: r.action + f" under “{_DIFFERS}”" * (r.option in _OFFERED) + "."
    )


def _latest(name: str, key: object, compute: Callable[[], T]) -> T:
    """The latest result only, so that a rerun does not read the file again."""
    slot = f"check-{name}"
    if slot not in st.session_state or st.session_state[slot][0] != key:
        st.session_state[slot] = key, compute()
    return st.session_state[slot][1]


def _saved_decision() -> Record | None:
    """The open project's latest, until another is chosen."""
    store, work = Store(), state.current()
    names = {
        (project.id, record.number): f"{project.name}: decision {record.number}"
        for project in store.all_projects()
        for record in reversed(store.decisions(project.id))
    }
    if not names:
        return None
    own = work.project.id if work and work.project else None
    choices = sorted(names, key=lambda choice: choice[0] != own)
    label = "Or a saved decision"
    project, number = st.selectbox(label, choices, 0, names.__getitem__, key=f"check-saved-{own}")
    return next((record for record in store.decisions(project) if record.number == number), None)


def from_controls(asking: Any) -> tuple[Record | None, Check | None, Problem | None]:
    """The check once both inputs are there, or else any reason why they cannot be used.

    Questions about the file are put in `asking`.
    """
    left, right = st.columns(2, gap="medium")
    upload = left.file_uploader("Predictions file", key="check-file")
    given = right.file_uploader("Decision record (JSON)", key="check-record")
    record = None
    try:
        with right:
            record = Record.from_json(given.getvalue()) if given else _saved_decision()
        if record is None or upload is None:
            for name in ("table", "rows", "result"):
                st.session_state.pop(f"check-{name}", None)
            return record, None, None
        opened = partial(open_as_recorded, record, upload.getvalue(), name=upload.name)
        with st.spinner("Opening the file…"):
            table = _latest("table", (record, upload.file_id), opened)
        return record, _checked(record, table, f"check-{upload.file_id}", asking), None
    except Question:
        return record, None, Problem("One question about this file first.")
    except InputError as error:
        what = "file" if record else "record"
        return record, None, Problem(f"This {what} cannot be used as it is.", error.note)


def _checked(record: Record, table: Table, key: str, asking: Any) -> Check:
    with widgets.fold(_DIFFERS):
        options = _columns(record, table, key)
        outcomes = st.file_uploader("A second file with the outcomes", key=f"{key}-labels")
        if outcomes:
            options["id"] = st.selectbox("Matched on", table.columns, None, key=f"{key}-id")
        settings = _settings(record, key)
    options = {option: value for option, value in options.items() if value is not None}

    def read() -> Predictions:
        second = {"labels": open_table(outcomes.getvalue(), name=outcomes.name)} if outcomes else {}
        return read_as_recorded(record, table, **options, **second)

    def judged(rows: Predictions) -> Check:
        result = check(record, rows, **settings)
        result.to_dict()  # all the work, while the spinner shows and an error can be caught
        return result

    answered = set[str]()
    while True:
        reading = (record, key, dict(options), outcomes and outcomes.file_id)
        try:
            with st.spinner("Checking…"):
                rows = _latest("rows", reading, read)
                return _latest("result", (reading, settings), partial(judged, rows))
        except Question as asked:
            if asked.question in answered:
                raise InputError(asked.note) from None
            answered.add(asked.question)
            with asking:
                options |= _answer(asked, options, key)


def _answer(asked: Question, options: dict[str, Any], key: str) -> dict[str, Any]:
    """Raises the question again until it is answered."""
    shown = {choice: CHOICES.get(asked.option, {}).get(choice, choice) for choice in asked.choices}
    if any(remedy.option == "no_outcomes" for remedy in asked.note.remedies):
        shown[_NONE] = _NONE
    if asked.option == "renamed":
        shown = {choice: choice.replace("=", " is now ", 1) for choice in shown}
    label = text.literal(asked.note.text)
    answer = st.selectbox(label, list(shown), None, shown.__getitem__, key=f"{key}-{label}")
    if answer is None:
        raise asked
    if asked.option == "renamed":
        return {"renamed": [*options.get("renamed", ()), answer]}
    return {"no_outcomes": True} if answer == _NONE else {asked.option: answer}


def _columns(record: Record, table: Table, key: str) -> dict[str, Any]:
    roles = [role for role in _ROLES if record.file.columns.get(role)]
    *places, last = st.columns(len(roles) + 1)
    chosen = {
        role: place.selectbox(
            _ROLES[role], table.columns, None, key=f"{key}-{role}", placeholder="As in the record"
        )
        for role, place in zip(roles, places, strict=True)
    }
    dates = [name for name in table.columns[:200] if table.profile(name).kind == "date"]
    chosen["date"] = last.selectbox(
        "Date, to judge each period",
        [*dates, ""],
        None,
        lambda choice: choice or "None",
        key=f"{key}-date",
        placeholder="As in the record, or detect",
    )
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
