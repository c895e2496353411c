"""Proposals that reach the analyst by word of mouth or by email."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import listed
from metrics_core.present.exports.reply import read_pasted, surprises
from metrics_core.scenario import Proposal, Scenario
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.scenario.scenario import LONGEST_REASON
from metrics_core.store import Meeting, Project, Store
from pages.ui import text, widgets
from pages.ui.meeting.draft import draft_for, edit


def _round() -> int:
    """Rises with each entry that is saved, which empties the forms. A refused one is kept."""
    return st.session_state.get("entries", 0)


def _enter(project: Project, proposals: list[Proposal], notes: Sequence[str] = ()) -> None:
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
    st.session_state["done"] = "\n".join([f"Saved: {listed(names)}.{again}", *notes])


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


def from_email(project: Project) -> None:
    key, ours = f"import-{_round()}", project.scenario

    def in_file(content: bytes) -> list[Scenario]:
        return [Scenario.from_json(content)]

    def submit() -> None:
        sources: list[tuple[str, Callable[[], list[Scenario]]]] = [
            (file.name, partial(in_file, file.getvalue()))
            for file in st.session_state[f"files-{key}"] or []
        ]
        if pasted := st.session_state[f"text-{key}"].strip():
            sources.append(("The pasted text", partial(read_pasted, pasted, ours)))
        if not sources:
            raise InputError("Choose a proposal file, or paste a reply, and then import it.")
        held = [line.id for line in ours.costs] if st.session_state[f"held-{key}"] else []
        found, notes = [], []
        for source, read in sources:
            try:
                for sent in read():
                    if not sent.costs:
                        raise InputError("It has no cost lines. Ask for the proposal again.")
                    found.append(Proposal.of(sent, ours.costs, held))
                    notes += surprises(sent, found[-1], ours)
            except InputError as error:
                raise InputError(f"{source}: {error}") from None
        _enter(project, found, notes)

    with st.form(key, border=False):
        st.text_area(
            "Paste a reply", key=f"text-{key}", placeholder="The whole email, as it arrived"
        )
        st.file_uploader(
            "Or choose proposal files",
            accept_multiple_files=True,
            key=f"files-{key}",
            max_upload_size=1,
        )
        st.checkbox(
            "They stand by every figure. Otherwise those that match yours will follow yours.",
            key=f"held-{key}",
        )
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
