"""What is up for decision, as a stakeholder sees it, and their answer."""

from typing import Any

import streamlit as st

from metrics_core.decision.meeting.minutes import response_entry
from metrics_core.evaluation import BinaryReport
from metrics_core.evaluation.binary.pooled import on_other_terms
from metrics_core.present.words.meeting import by_own_costs
from metrics_core.present.words.responses import caveat
from metrics_core.scenario.proposal import under
from metrics_core.scenario.scenario import LONGEST_REASON
from metrics_core.store import Motion, Standing, Visit
from pages.ui.internals import Container
from pages.ui.kit import text
from pages.ui.meeting import views
from pages.ui.meeting.seats import NAME, Seat, act, name_box, show_refusal


def show(seat: Seat, motion: Motion, report: BinaryReport) -> Container:
    """Returns the place for everyone's responses, which change without the rest of the page."""
    yours = ""
    if mine := seat.meeting.proposal_of(seat.visit.owner):
        changes = mine.proposal.changes
        theirs = on_other_terms(report, under(report.scenario, changes))
        yours = by_own_costs(theirs, motion.policy, {part.id for part in changes})
    with st.container(key="motion", gap="xsmall"):
        status = "Decided" if motion.decided else "Up for decision"
        views.motion(report, seat.meeting, motion, status, yours)
        views.in_force(seat.meeting, brief=True)
        if not motion.decided:
            _form(seat, motion)
        else:
            if st.session_state.pop("waiting-response", None):
                text.notice("The decision was recorded before your answer was saved.", "warning")
            show_refusal("response")
        return st.container()


def _form(seat: Seat, motion: Motion) -> None:
    said = seat.meeting.responses_of(seat.visit.owner)
    last = said[-1] if said and said[-1].standing is not Standing.EARLIER else None
    # A comment belongs to one person's next answer to this motion, and to no other.
    comment_key = f"comment-{seat.number}-{motion.id}-{said[-1].id if said else ''}"

    def respond(accepts: bool) -> None:
        name, typed = st.session_state[NAME], st.session_state[comment_key]

        def sending(sender: Visit) -> None:
            again = last and last.owner == sender.owner and last.accepts == accepts
            sender.respond(
                motion.id, name, accepts, typed or (last.comment if last and again else "")
            )

        seat.send("response", name, sending)

    st.text_area(
        "Comment",
        max_chars=LONGEST_REASON,
        key=comment_key,
        height=70,
        persist_state="session",
        placeholder="Optional. It is kept with your answer.",
    )
    with st.bottom, st.container(gap="xsmall", key="pinned"):
        with st.container():
            held_up = seat.ask("response") or "refused-response" in st.session_state
            show_refusal("response")
            if last and not held_up:
                answer = "accept" if last.accepts else "object"
                kind: Any = "success" if last.counts else "warning"
                why = caveat(response_entry(last))
                text.notice(f"Saved: you {answer}{why}. You can change that.", kind)
            elif said and not held_up:
                text.notice("This has changed since you responded. Respond again.", "warning")
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            name_box(seat)
            for label, accepts in (("I accept", True), ("I object", False)):
                st.button(
                    label,
                    key=f"{label}-{motion.id}",  # a click never lands on what has just replaced it
                    on_click=act,
                    args=("response", respond, accepts),
                )
