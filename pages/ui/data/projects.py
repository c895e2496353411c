"""The saved projects, each with its buttons."""

import io
import zipfile
from dataclasses import replace
from functools import partial

import streamlit as st

from metrics_core.formats import counted
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.store import Project, Store, StoreError
from pages.ui.kit import text, widgets
from pages.ui.session import project, standing, state


def rename(saved: Project) -> None:
    store = Store()
    store.save(replace(store.project(saved.id), name=st.session_state[f"rename-{saved.id}"]))


def delete(saved: Project) -> None:
    if any(other.id == saved.id for other in Store().all_projects()):  # not after a double click
        Store().delete(saved.id)
    if (work := state.current()) and work.project and work.project.id == saved.id:
        state.update(project=None)


def records_zip(saved: Project) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for record in Store().decisions(saved.id):
            archive.writestr(f"decision-{record.number}.json", record.to_json())
    return content.getvalue()


def _show_standing(saved: Project) -> standing.DecisionInForce | None:
    try:
        in_force = standing.of(saved)
    except StoreError as error:  # one damaged record must not hide every project
        text.notice(error.note, "error")
        return None
    if in_force and in_force.has_failed:
        text.notice(in_force.summary, "error")
    elif in_force:
        text.say(in_force.summary, quiet=True)
    return in_force


def entry(saved: Project) -> None:
    about, actions = st.columns([3, 2], vertical_alignment="center")
    rows = counted(saved.dataset["rows"], "row", "rows")
    with about:
        shared = ", shared" if saved.link else ""
        text.heading(
            saved.name, f"{saved.dataset['title']}, {rows}, saved {saved.saved_at[:10]}{shared}"
        )
        in_force = _show_standing(saved)
    with actions.container(horizontal=True, horizontal_alignment="right"):
        if st.button("Open", key=f"open-{saved.id}", type="primary"):
            project.open_saved(saved.id)
            st.switch_page("pages/overview.py")
        if in_force and st.button("Add a file", key=f"add-{saved.id}"):
            project.open_saved(saved.id)
            st.switch_page("pages/project.py")
        with (
            st.popover("Rename", key=f"renaming-{saved.id}"),
            st.form(f"form-{saved.id}", border=False, enter_to_submit=False),
        ):
            st.text_input("New name", saved.name, max_chars=LONGEST_NAME, key=f"rename-{saved.id}")
            st.form_submit_button("Rename it", on_click=widgets.attempt, args=(rename, saved))
        with st.popover("Delete", key=f"deleting-{saved.id}"):
            text.say("This deletes its rows, proposals and decision records for good.")
            if in_force:
                st.download_button(
                    "Download its records first",
                    partial(records_zip, saved),
                    "decision-records.zip",
                    "application/zip",
                    key=f"records-{saved.id}",
                    on_click="ignore",
                )
            st.button(
                "Delete for good",
                key=f"delete-{saved.id}",
                on_click=widgets.attempt,
                args=(delete, saved),
            )


def listing(projects: list[Project]) -> None:
    for saved in projects:
        with st.container(border=True):
            entry(saved)
