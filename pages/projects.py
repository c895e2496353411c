"""What have I saved?"""

from dataclasses import replace

import streamlit as st

from metrics_core.formats import counted
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.store import Project, Store
from pages.ui import project, state, text, widgets

QUESTION = "What have I saved?"


def rename(saved: Project) -> None:
    Store().save(replace(saved, name=st.session_state[f"rename-{saved.id}"]))


def delete(saved: Project) -> None:
    Store().delete(saved.id)
    if (work := state.current()) and work.project and work.project.id == saved.id:
        state.update(project=None)


def entry(saved: Project) -> None:
    about, actions = st.columns([3, 2], vertical_alignment="center")
    rows = counted(saved.dataset["rows"], "row", "rows")
    with about:
        shared = ", shared" if saved.link else ""
        text.heading(
            saved.name, f"{saved.dataset['name']}, {rows}, saved {saved.saved_at[:10]}{shared}"
        )
    with actions.container(horizontal=True, horizontal_alignment="right"):
        if st.button("Open", key=f"open-{saved.id}", type="primary"):
            project.open_saved(saved.id)
            st.switch_page("pages/overview.py")
        with (
            st.popover("Rename", key=f"renaming-{saved.id}"),
            st.form(f"form-{saved.id}", border=False),
        ):
            st.text_input("New name", saved.name, max_chars=LONGEST_NAME, key=f"rename-{saved.id}")
            st.form_submit_button("Rename it", on_click=widgets.attempt, args=(rename, saved))
        with st.popover("Delete", key=f"deleting-{saved.id}"):
            text.say("This deletes its rows, proposals and decision records for good.")
            st.button(
                "Delete for good",
                key=f"delete-{saved.id}",
                on_click=widgets.attempt,
                args=(delete, saved),
            )


work, projects = state.current(), Store().all_projects()
if not projects and work is None:
    widgets.empty(QUESTION, "Nothing yet. Load a file, and you can save it here.")
text.answer(
    QUESTION,
    f"{counted(len(projects), 'project', 'projects')}." if projects else "Nothing yet.",
    "A project keeps a file's columns, your nouns and your costs, and saves each change by itself.",
)
if work and work.project is None:
    project.save_form(work)
project.offer_columns()
for saved in projects:
    with st.container(border=True):
        entry(saved)
