"""Where does this project stand, and what comes next?"""

import streamlit as st

from metrics_core.decision.record import Record
from metrics_core.errors import InputError, Question
from metrics_core.present.words import rounds as wording
from metrics_core.scenario import Scenario
from pages.ui.checking import again, reading, rounds
from pages.ui.data import loading
from pages.ui.kit import text, widgets
from pages.ui.kit.options import on_page
from pages.ui.session import later, standing, state

QUESTION = "Where does this project stand, and what comes next?"


def start_afresh(file: later.LaterFile, record: Record) -> None:
    source = (
        loading.Upload(file.source, file.name) if isinstance(file.source, bytes) else file.source
    )
    loading.begin(loading.Attempt(source, scenario=Scenario(words=record.agreed.words)))
    later.put(None)
    st.switch_page("pages/data.py")


def offer(file: later.LaterFile, record: Record) -> None:
    text.heading(f"{file.name}: what is it for?")
    text.say(
        f"A check says whether decision {record.number} still holds. Deciding again starts from "
        "its costs and limits, measures the saving against it, and asks the same stakeholders.",
        quiet=True,
    )
    choices, buttons = st.container(), st.container(horizontal=True)
    if buttons.button("Check the decision", type="primary"):
        st.session_state.pop("check-follows", None)
        st.switch_page("pages/check.py")
    deciding = buttons.button("Decide again", type="primary")
    if buttons.button("Start a new project with it"):
        start_afresh(file, record)
    buttons.button("Cancel", on_click=later.put, args=(None,))
    with choices:
        table = reading.opened(file, record, st.container())
        chosen = again.model_choices(record, table, f"choice-{file.key}")
    if deciding:
        opening = (later.current() or file).options
        later.update(options={**opening, **chosen}, is_for_new_round=True)
        st.rerun()


def step_back(file: later.LaterFile) -> None:
    """To the choice of what the file is for, with none of the answers so far."""
    later.put(later.LaterFile(file.source, file.name, file.record))


def take(file: later.LaterFile, record: Record) -> None:
    try:
        if not file.is_for_new_round:
            return offer(file, record)
        text.heading(f"Deciding again, on {file.name}")
        again.carry_out(file, record, st.container())
        st.switch_page("pages/overview.py")
    except Question:
        pass  # it is on the page
    except InputError as error:
        text.notice(on_page(error.note), "error", "This file cannot be used as it is.")
    if file.is_for_new_round:
        st.button("Back", on_click=step_back, args=(file,))
    return None


work, file = state.current(), later.current()
saved = work.project if work else None
in_force = standing.of(saved)
if file and file.record and (file.is_for_new_round or not saved):
    given_for: Record | None = file.record
else:
    is_ours = file and file.record and in_force and file.record.id == in_force.record.id
    given_for = in_force.record if in_force and is_ours else None
if not (saved or given_for):
    widgets.empty(QUESTION, "Open a saved project, or save one, first.")

if in_force and not (given_for and given_for.id != in_force.record.id):
    detail = f"{wording.last_check(in_force.history)} {wording.review(in_force.record)}"
    text.answer(QUESTION, wording.in_force(in_force.record), detail)
elif given_for:
    text.answer(QUESTION, wording.in_force(given_for), f"It is from “{given_for.project}”.")
else:
    text.answer(
        QUESTION,
        "No decision has been recorded yet.",
        "To move the project on to a later file, load that on the Data page.",
    )
with st.container(border=bool(given_for)):
    if file and given_for:
        take(file, given_for)
if in_force:
    reading.uploader("Add a later file, to check the decision or decide again", in_force.record)
if saved:
    rounds.listing(saved)
