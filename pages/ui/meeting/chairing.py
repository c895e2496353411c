"""The analyst's hand in the responses: entering one for someone, and ruling on which count."""

from collections.abc import Callable

import streamlit as st

from metrics_core.decision.meeting.minutes import response_entry
from metrics_core.decision.meeting.responses import repeats
from metrics_core.errors import InputError
from metrics_core.present.words import responses as wording
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.scenario.scenario import LONGEST_REASON
from metrics_core.store import Meeting, Motion, Response, Standing, Store
from pages.ui.kit import text, widgets


def _described(response: Response) -> str:
    entry = response_entry(response)
    answer = "accepts" if response.accepts else "objects"
    return f"{wording.who(entry)} {answer}, {response.at[11:16]} UTC"


def _button(label: str, key: str, action: Callable[..., object], *arguments: object) -> None:
    st.button(text.literal(label), key=key, on_click=widgets.attempt, args=(action, *arguments))


def repeated_names(meeting: Meeting) -> None:
    project_id = meeting.project.id

    def keep_apart(group: list[Response]) -> None:
        for response in group[1:]:
            Store().rule_on(project_id, response.id, Standing.NAMESAKE)

    with st.container():
        for group in repeats(meeting.responses):
            differ = len({response.accepts for response in group}) > 1
            stands = ", as an objection" if differ else ""
            text.notice(
                f"Until you say otherwise the name counts once{stands}. Is it one person?",
                "warning",
                f"{group[0].name} has answered more than once",
            )
            with st.container(horizontal=True):
                for kept in group:
                    label, ids = f"Merge, keeping: {_described(kept)}", [r.id for r in group]
                    merge = Store().merge_responses
                    _button(label, f"keep-{kept.id}", merge, project_id, kept.id, *ids)
                _button("They are different people", f"apart-{group[0].id}", keep_apart, group)


def in_the_room(meeting: Meeting, motion: Motion) -> None:
    # Each entry gets an empty form, or the next person would be given this one's comment.
    turn = st.session_state.get("heard-turn", 0)
    keys = f"heard-name-{turn}", f"heard-comment-{turn}"

    def enter(accepts: bool) -> None:
        name, comment = (st.session_state[key] for key in keys)
        Store().enter_response(meeting.project.id, motion.id, name, accepts, comment)
        st.session_state["heard-turn"] = turn + 1

    with (
        widgets.fold("Enter a response for someone in the room"),
        st.form(f"heard-{turn}", border=False, enter_to_submit=False),
    ):
        st.text_input("Who responded?", max_chars=LONGEST_NAME, key=keys[0])
        st.text_area("Their comment", max_chars=LONGEST_REASON, key=keys[1], height=70)
        with st.container(horizontal=True):
            for label, accepts in (("They accept", True), ("They object", False)):
                st.form_submit_button(label, on_click=widgets.attempt, args=(enter, accepts))


def rulings(meeting: Meeting) -> None:
    project_id, store = meeting.project.id, Store()
    current = {r.id: r for r in meeting.responses if r.standing is not Standing.EARLIER}
    with widgets.folded("Merge or set aside a response", "rulings") as fold:
        if not fold.open:
            return
        text.say("What a person said never changes, and the record keeps the trail.", quiet=True)
        for key, response in current.items():
            entry = response_entry(response)
            with st.container(horizontal=True, vertical_alignment="center"):
                text.say(_described(response) + wording.caveat(entry), wording.trail(entry))
                label, ruling = "Set aside", Standing.SET_ASIDE
                if response.standing in (Standing.MERGED, Standing.SET_ASIDE):
                    label, ruling = "Count it again", Standing.COUNTS
                _button(label, f"rule-{key}-{ruling}", store.rule_on, project_id, key, ruling)
        if len(current) > 1:
            _merging(project_id, current)


def _merging(project_id: str, current: dict[int, Response]) -> None:
    """For one person under two names."""
    labels = {
        "merge-other": "This response",
        "merge-kept": "is from the same person as, and gives way to",
    }

    def merge() -> None:
        other, kept = (st.session_state[key] for key in labels)
        if None in (other, kept) or other == kept:
            raise InputError("Choose two different responses to merge.")
        Store().merge_responses(project_id, kept, other)

    shown = {key: f"{n}. {_described(r)}" for n, (key, r) in enumerate(current.items(), 1)}
    with st.form("merging", border=False, enter_to_submit=False):
        for column, (key, label) in zip(st.columns(2), labels.items(), strict=True):
            column.selectbox(label, list(shown), None, shown.__getitem__, key=key)
        st.form_submit_button("Merge them", on_click=widgets.attempt, args=(merge,))
