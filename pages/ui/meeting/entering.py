"""Proposals that reach the analyst by word of mouth or by email."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from metrics_core.decision.meeting.meeting import entered_for
from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import listed
from metrics_core.present.exports.reply import read_file, read_pasted, reference, surprises
from metrics_core.scenario import Proposal, Scenario
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.scenario.proposal import name_key, parts
from metrics_core.scenario.scenario import LONGEST_REASON
from metrics_core.store import Meeting, Project, Store
from pages.ui.kit import text, widgets
from pages.ui.meeting.own_costs import edit, own_costs_for


def _round() -> int:
    """Rises with each entry that is saved, which empties the forms. A refused one is kept."""
    return st.session_state.get("entries", 0)


def _enter(project: Project, proposals: list[Proposal], notes: Sequence[str] = ()) -> None:
    store = Store()
    for proposal in proposals:  # none is entered if one is unusable
        store.check_proposal(project, proposal)
    said = []
    for proposal in proposals:
        before = store.meeting_of(project.id).proposal_of(entered_for(proposal.name))
        store.enter_proposal(project.id, proposal)
        if before and before.proposal != proposal:
            aside = " It is still set aside." if before.set_aside else ""
            said.append(f"This replaces the earlier proposal from {before.proposal.name}.{aside}")
    st.session_state["entries"] = _round() + 1
    names = list({name_key(proposal.name): proposal.name for proposal in proposals}.values())
    repeated = set(map(name_key, store.meeting_of(project.id).proposed_twice()))
    if twice := listed([name for name in names if name_key(name) in repeated]):
        said.append(f"{twice} also proposed through the link: set one aside.")
    st.session_state["done"] = "\n".join([" ".join([f"Saved: {listed(names)}.", *said]), *notes])


def by_hand(report: BinaryReport, project: Project) -> None:
    key = f"room-{project.id}-{_round()}"
    own = own_costs_for(key)
    edit(own, report)

    def submit() -> None:
        name, reason = (st.session_state[f"{field}-{key}"] for field in ("name", "reason"))
        _enter(project, [Proposal(name, own.finished(), reason)])

    with st.form(key, border=False, enter_to_submit=False):
        st.text_input("Whose proposal is it?", max_chars=LONGEST_NAME, key=f"name-{key}")
        st.text_area("Their reason", max_chars=LONGEST_REASON, key=f"reason-{key}", height=70)
        st.form_submit_button(
            "Add this proposal", type="primary", on_click=widgets.attempt, args=(submit,)
        )


def from_email(project: Project) -> None:
    key, ours = f"import-{_round()}", project.scenario
    here = reference(project.dataset["sha256"], project.id)

    def submit() -> None:
        sources: list[tuple[str, Callable[[], list[Scenario]]]] = [
            (file.name, partial(read_file, file.getvalue(), here))
            for file in st.session_state[f"files-{key}"] or []
        ]
        if pasted := st.session_state[f"text-{key}"].strip():
            sources.append(("The pasted text", partial(read_pasted, pasted, ours, here)))
        if not sources:
            raise InputError("Choose a proposal file, or paste a reply, and then import it.")
        held = [part.id for part in parts(ours)] if st.session_state[f"held-{key}"] else []
        found, notes = [], []
        for source, read in sources:
            try:
                for sent in read():
                    if not sent.costs:
                        raise InputError("It has no cost lines. Ask for the proposal again.")
                    found.append(Proposal.of(sent, ours, held))
                    notes += surprises(sent, found[-1], ours)
            except InputError as error:
                raise InputError(error.note.after(f"{source}: ")) from None
        _enter(project, found, notes)

    with st.form(key, border=False, enter_to_submit=False):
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
