"""Taking in a later file, and asking whatever is needed to read it."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from metrics_core.decision.again import WhichModel
from metrics_core.decision.later_files import open_as_recorded
from metrics_core.decision.record import Record
from metrics_core.errors import InputError, Question
from metrics_core.ingest import Table
from metrics_core.options import OPTIONS
from pages.ui.kit import text, widgets
from pages.ui.kit.options import CHOICES
from pages.ui.session import later

T = TypeVar("T")
Options = dict[str, Any]

_NO_OUTCOMES = "None: the outcomes have not arrived"
_MODELS = {"same-model": "It is the same model", "new-model": "It is a new model"}
OPENING = ("sheet", "encoding")


def uploader(label: str, record: Record | None) -> None:
    """Emptied after each file, so that a file which shows in it is one that is still arriving."""
    key = f"later-upload-{st.session_state.get('later-uploads', 0)}"

    def received() -> None:
        if file := st.session_state[key]:
            st.session_state["later-uploads"] = st.session_state.get("later-uploads", 0) + 1
            later.put(later.LaterFile(widgets.taken(file), file.name, record))

    with st.container(key="later-upload"):
        st.file_uploader(label, key=key, on_change=received)


def latest(name: str, inputs: object, compute: Callable[[], T]) -> T:
    """Keeps one result under each name, so that a rerun does not read the file again."""
    results = st.session_state.setdefault("later-results", {})
    if name not in results or results[name][0] != inputs:
        results[name] = inputs, compute()
    return results[name][1]


def has_result(name: str) -> bool:
    return name in st.session_state.get("later-results", {})


def opened(file: later.LaterFile, record: Record, asking: Any) -> Table:
    def open_with(options: Options) -> Table:
        with st.spinner("Opening the file…"):
            return latest(
                "table",
                (file.key, record.id, options),
                lambda: open_as_recorded(record, file.source, name=file.name, **options),
            )

    given = {key: file.options[key] for key in OPENING if key in file.options}
    table, given = with_answers(open_with, given, file.key, asking)
    later.update(options={**file.options, **given})
    return table


def with_answers(
    attempt: Callable[[Options], T], options: Options, key: str, asking: Any
) -> tuple[T, Options]:
    """Puts each `Question` in `asking`, and raises it until it is answered."""
    asked = set[str]()
    while True:
        try:
            return attempt(options), options
        except Question as question:
            if question.question in asked:
                raise InputError(question.note) from None
            asked.add(question.question)
            with asking:
                options = options | _answer(question, options, key)


def _answer(question: Question, options: Options, key: str) -> Options:
    option, label = question.option, text.literal(question.note.text)
    if isinstance(question, WhichModel):
        model = st.radio(label, list(_MODELS), None, _MODELS.__getitem__, key=f"{key}-{label}")
        if model is None:
            raise question
        return {model.replace("-", "_"): True}
    shown = {choice: CHOICES.get(option, {}).get(choice, choice) for choice in question.choices}
    if any(remedy.option == "no_outcomes" for remedy in question.note.remedies):
        shown[_NO_OUTCOMES] = _NO_OUTCOMES
    if option == "renamed":
        shown = {choice: choice.replace("=", " is now ", 1) for choice in shown}
    answer = st.selectbox(label, list(shown), None, shown.__getitem__, key=f"{key}-{label}")
    if answer is None:
        raise question
    if answer == _NO_OUTCOMES:
        return {"no_outcomes": True}
    if option == "renamed" or (option in OPTIONS and OPTIONS[option].several):
        return {option: [*options.get(option, ()), answer]}
    return {option: answer}
