"""A project's rounds, newest first, each with its file, decisions and checks."""

import streamlit as st

from metrics_core.decision.record import Record
from metrics_core.formats import counted
from metrics_core.present.words import rounds
from metrics_core.store import Project, Round, Store
from pages.ui.export.files import record_downloads
from pages.ui.kit import text, widgets
from pages.ui.session import project, state


def _decision(saved: Project, record: Record) -> None:
    standing = "in force" if record.number == saved.decision else "superseded"
    rule = record.policy.sentence(record.agreed.words)
    checked = rounds.last_check(Store().check_history(record))
    text.say(f"Decision {record.number} ({record.date}, {standing}): {rule}. {checked}")
    with st.container(horizontal=True):
        record_downloads(record)


def _look_at(saved: Project, earlier: Round) -> None:
    """As a file of its own, so that nothing which is tried there is saved."""
    rows, terms = Store().rows_of(saved.id, earlier), earlier.last_draft or earlier.last_terms
    assert terms
    state.start(rows, terms.scenario, options=rows.options)


def _go_back(saved: Project) -> None:
    Store().abandon_round(saved.id, saved.round.number)
    project.open_saved(saved.id)


def _earlier_actions(saved: Project, earlier: Round) -> None:
    key = f"{saved.id}-{earlier.number}"
    if st.button("Look at these rows", key=f"look-{key}"):
        _look_at(saved, earlier)
        st.switch_page("pages/overview.py")
    with st.popover("Delete these rows", key=f"deleting-{key}"):
        text.say("The rows go for good. The round's decision records and checks stay.")
        st.button(
            "Delete them",
            key=f"delete-{key}",
            on_click=widgets.attempt,
            args=(Store().delete_rows, saved.id, earlier.number),
        )


def _way_back(saved: Project) -> None:
    before = saved.round.number - 1
    with st.popover(f"Go back to round {before}", key=f"leaving-{saved.id}-{before}"):
        text.say(
            f"This deletes this round's rows, and brings back round {before}'s with its costs. "
            "Proposals stay, and whatever is put forward is withdrawn."
        )
        st.button("Go back", on_click=widgets.attempt, args=(_go_back, saved))


def listing(saved: Project) -> None:
    store = Store()
    records = {record.number: record for record in store.decisions(saved.id)}
    every = store.rounds(saved.id)
    for own, numbers in reversed(every):
        is_current = own.number == saved.round.number
        rows = counted(own.dataset["rows"], "row", "rows")
        if own.edition is None:
            rows += ", no longer kept"
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                text.heading(
                    f"Round {own.number}: {own.dataset['title'] or 'predictions'}",
                    f"{rows}. Added on {own.started_at[:10]}. {own.reason}",
                )
                if not is_current and own.edition:
                    _earlier_actions(saved, own)
                elif is_current and not numbers and len(every) > 1 and every[-2][0].edition:
                    _way_back(saved)
            for number in reversed(numbers):
                _decision(saved, records[number])
