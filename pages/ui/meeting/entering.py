"""Proposals that reach the analyst by word of mouth or by email."""

import streamlit as st

from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import listed
from metrics_core.scenario import Proposal, Scenario
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.scenario.scenario import LONGEST_REASON
from metrics_core.store import Meeting, Project, Store
from pages.ui import text, widgets
from pages.ui.meeting.draft import draft_for, edit


def _round() -> int:
    """Rises with each entry that is saved, which empties the forms. A refused one is kept."""
    return st.session_state.get("entries", 0)


def _enter(project: Project, proposals: list[Proposal]) -> None:
    store = Store()
    for proposal in proposals:  # none is entered if one is unusable
        store.check_proposal(project, proposal)
    for proposal in proposals:
        store.enter_proposal(project.id, proposal)
    st.session_state["entries"] = _round() + 1
    names = [proposal.name for proposal in proposals]
    everyone = [entry.proposal.name for entry in store.meeting_of(project.id).proposals]
    twice = [name for name in names if everyone.count(name) > 1]
    again = f" {listed(twice)} also proposed through the link: set one aside." if twice else ""
    st.session_state["done"] = f"Saved: {listed(names)}.{again}"


def by_hand(report: BinaryReport, project: Project) -> None:
    key = f"room-{project.id}-{_round()}"
    draft = draft_for(key)
    edit(draft, report)

    def submit() -> None:
        name, reason = (st.session_state[f"{field}-{key}"] for field in ("name", "reason"))
        _enter(project, [Proposal(name, draft.finished(), reason)])

    with st.form(key, border=False):
        st.text_input("Whose proposal is it?", max_chars=LONGEST_NAME, key=f"name-{key}")
        st.text_area("Their reason", max_chars=LONGEST_REASON, key=f"reason-{key}", height=70)
        st.form_submit_button(
            "Add this proposal", type="primary", on_click=widgets.attempt, args=(submit,)
        )


def from_files(project: Project) -> None:
    key = f"import-{_round()}"

    def read(source: str, content: str | bytes) -> Proposal:
        try:
            scenario = Scenario.from_json(content)
            if not scenario.costs:
                raise InputError("It has no cost lines. Ask for the proposal again.")
            return Proposal.of(scenario, project.scenario.costs)
        except InputError as error:
            raise InputError(f"{source}: {error}") from None

    def submit() -> None:
        found = [
            read(file.name, file.getvalue()) for file in st.session_state[f"files-{key}"] or []
        ]
        if pasted := st.session_state[f"text-{key}"].strip():
            # An email adds a greeting above it and a signature below.
            found.append(
                read(
                    "The pasted text",
                    pasted[max(0, pasted.find("{")) : pasted.rfind("}") + 1 or None],
                )
            )
        if not found:
            raise InputError("Choose a proposal file, or paste one, and then import it.")
        _enter(project, found)

    with st.form(key, border=False):
        st.file_uploader(
            "Proposal files", accept_multiple_files=True, key=f"files-{key}", max_upload_size=1
        )
        st.text_area("Or paste a proposal", key=f"text-{key}", height=70)
        st.form_submit_button("Import", type="primary", on_click=widgets.attempt, args=(submit,))


def setting_aside(meeting: Meeting) -> None:
    text.say(
        "One that is set aside plays no part in the compromise, but stays in the record.",
        quiet=True,
    )
    names = meeting.scenarios(set_aside=True)
    for entry in meeting.proposals:
        st.checkbox(
            text.literal(f"Set aside {names[entry.id].name}"),
            **widgets.bound(
                f"aside-{entry.id}",
                entry.set_aside,
                lambda aside, entry_id=entry.id: Store().set_aside(
                    meeting.project.id, entry_id, aside
                ),  # type: ignore[misc]
            ),
        )
