"""Keeping a tab's work and its saved project in step."""

import math
import time
import weakref
from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport, evaluate
from metrics_core.formats import counted, listed
from metrics_core.ingest import read_column
from metrics_core.present.meeting import default_question
from metrics_core.scenario import Proposal
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.store import Conflict, Meeting, Project, Store, StoreError
from metrics_core.store.additions import unsaved
from metrics_core.store.datasets import is_same_reading
from metrics_core.store.projects import LONGEST_QUESTION
from pages.ui import state, text, widgets

_POLL_SECONDS = 2


def open_saved(project_id: str) -> None:
    store = Store()
    project = store.project(project_id)
    predictions = store.predictions(project)
    state.start(predictions, project.scenario, options=predictions.options, project=project)


def _adopt(stored: Project) -> None:
    state.set_scenario(stored.scenario)
    state.update(project=stored)


def _keep_mine(stored: Project) -> None:
    state.update(project=Store().save(replace(stored, scenario=st.session_state["work"].scenario)))


def synchronise() -> str:
    """Save this tab's changes, or take another tab's. Returns the state in a few words."""
    work = state.current()
    table, left = st.session_state.get("left-project", (lambda: None, None))
    if (
        work
        and left
        and work.table
        and table() is work.table
        and is_same_reading(left.dataset, work.predictions)
    ):
        del st.session_state["left-project"]  # the file is read as it was saved again
        state.update(project=work.project or left)
        work = state.current()
    if work is None or work.project is None:
        return "Not saved as a project."
    if not is_same_reading(work.project.dataset, work.predictions):
        state.update(project=None)
        if work.table:
            st.session_state["left-project"] = weakref.ref(work.table), work.project
        text.notice("The rows are now read differently, so the saved project stays as it was.")
        return "Not saved as a project."
    store = Store()
    try:
        stored = store.project(work.project.id)
        if work.scenario in (work.project.scenario, stored.scenario):
            _adopt(stored)
        elif stored.scenario == work.project.scenario:
            _keep_mine(stored)
        else:
            _ask_whose(stored)
            return "Your last change is not saved."
    except (StoreError, Conflict) as error:
        text.notice(str(error), "error", "Your changes are not being saved")
        return "Your last change is not saved."
    except InputError as error:
        state.update(project=None)
        text.notice(f"{error} Your work is still here, but is no longer saved.", "warning")
        return "Not saved as a project."
    if lacking := len(unsaved(stored.dataset, work.predictions)):
        return f"Saved as “{stored.name}”, except for {counted(lacking, 'column', 'columns')}."
    return f"Saved as “{stored.name}”."


def _add_columns() -> None:
    work = st.session_state["work"]
    with st.spinner(f"Saving {work.predictions.rows:,} rows…"):
        added = Store().add_columns(work.project.id, work.predictions)
    # The scenario stays as this tab last saw it, so that another tab's change is still noticed.
    state.update(project=replace(work.project, dataset=added.dataset))
    st.session_state.pop("tried-segment", None)


def offer_columns() -> None:
    """Nothing more from the file is stored unless the analyst asks."""
    work = state.current()
    names = unsaved(work.project.dataset, work.predictions) if work and work.project else []
    with st.container():
        if not names:
            return
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            chosen = listed([f"“{name}”" for name in names])
            text.say(f"Your choice of {chosen} is not in the saved project yet.")
            st.button("Add to the project", on_click=widgets.attempt, args=(_add_columns,))


def _ask_whose(stored: Project) -> None:
    text.notice(
        "Its costs or limits were changed in another tab, so your change has not been saved.",
        "warning",
        "This project is open twice",
    )
    with st.container(horizontal=True):
        st.button("Use the other tab's", on_click=widgets.attempt, args=(_adopt, stored))
        st.button("Overwrite with mine", on_click=widgets.attempt, args=(_keep_mine, stored))


def _create(key: str) -> None:
    work, typed = st.session_state["work"], st.session_state
    predictions, names = work.predictions, typed.get(f"keep-{key}", [])
    if names:
        kept = {
            name: predictions.kept[name]
            if name in predictions.kept
            else read_column(work.table, predictions, name)
            for name in dict.fromkeys([*predictions.kept, *names])
        }
        predictions = replace(predictions, kept=kept)
    question = typed.get(f"question-{key}", "")
    with st.spinner(f"Saving {predictions.rows:,} rows…"):
        project = Store().create(typed[f"name-{key}"], predictions, work.scenario, question)
    state.update(project=project, report=evaluate(predictions, work.scenario), proposals=())
    for number, given in enumerate(work.proposals, 1):
        named = replace(given, name=given.name or f"Proposal {number}")
        Store().enter_proposal(project.id, Proposal.of(named, work.scenario.costs))


def save_form(work: state.Work) -> None:
    predictions, key = work.predictions, work.key
    with st.form(f"save-{key}"):
        name = predictions.name.rsplit(".", 1)[0][:LONGEST_NAME]
        st.text_input("Project name", name, max_chars=LONGEST_NAME, key=f"name-{key}")
        if isinstance(work.report, BinaryReport):
            st.text_input(
                "The question for stakeholders",
                default_question(work.report.words),
                max_chars=LONGEST_QUESTION,
                key=f"question-{key}",
            )
        used = [
            n
            for names in predictions.columns.values()
            for n in (names if isinstance(names, list | tuple) else [names])
        ]
        if spare := [n for n in (work.table.columns if work.table else ()) if n not in used]:
            st.multiselect(
                "Other columns to keep, such as ids, dates, segments or rival scores",
                spare,
                key=f"keep-{key}",
                placeholder="None",
            )
        text.say(
            "Only the columns in use are saved. Others can be added while the file is loaded.",
            quiet=True,
        )
        st.form_submit_button(
            "Save the project", type="primary", on_click=widgets.attempt, args=(_create, key)
        )


def meeting_for(question: str) -> tuple[BinaryReport, Meeting]:
    """For the pages that need a saved project with costs. Otherwise the page ends, saying why."""
    report = widgets.binary(question)
    work = st.session_state["work"]
    if not report.scenario.costs:
        widgets.empty(
            question, "Give the costs first, as a starting point.", "pages/costs.py", "Go to Costs"
        )
    if work.project is None:
        text.answer(question, "Save this as a project first.", "What people say is kept with it.")
        save_form(work)
        st.stop()
    return report, Store().meeting_of(work.project.id)


def _has_changed(seen: Project, read: Callable[[], Project]) -> bool:
    """Whether anyone has changed the project since, or it can no longer be read."""
    st.session_state["looked"] = time.monotonic()
    try:
        return read().activity != seen.activity
    except InputError:
        return True


def is_overdue(seen: Project, read: Callable[[], Project]) -> bool:
    """A change that the page's own polling should have found, had its browser kept that up."""
    late = time.monotonic() - st.session_state.get("looked", -math.inf) > 1.5 * _POLL_SECONDS
    return late and _has_changed(seen, read)


def refresh_on_change(seen: Project, read: Callable[[], Project]) -> None:
    @st.fragment(run_every=_POLL_SECONDS)
    def poll() -> None:
        if _has_changed(seen, read):
            st.rerun()

    poll()


def follow(seen: Project) -> None:
    refresh_on_change(seen, lambda: Store().project(seen.id))
