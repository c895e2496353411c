"""What is up for decision, as a stakeholder sees it, and their answer."""

from typing import Any

import streamlit as st

from metrics_core.decision.meeting.minutes import response_entry
from metrics_core.evaluation import BinaryReport
from metrics_core.present.words.meeting import by_own_costs
from metrics_core.present.words.responses import caveat
from metrics_core.scenario import Proposal
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.scenario.proposal import under
from metrics_core.scenario.scenario import LONGEST_REASON
from metrics_core.store import Motion, Standing, Visit
from pages.ui.internals import Container
from pages.ui.kit import text
from pages.ui.meeting import views
from pages.ui.meeting.seats import Seat, act


def show_refusal(form: str) -> None:
    """Beside the form, since on a phone the top of the page is out of sight."""
    if message := st.session_state.pop(f"refused-{form}", None):
        text.notice(message, "error", "Not saved")


def show(seat: Seat, motion: Motion, report: BinaryReport, mine: Proposal | None) -> Container:
    """Returns the place for everyone's responses, which change without the rest of the page."""
    views.in_force(seat.meeting)
    with st.container(border=True, key="motion"):
        status = "Decided" if motion.decided else "Up for decision"
        views.motion(
            views.rows_for(seat.meeting, motion), motion, status, seat.meeting.project.question
        )
        if mine:
            theirs = BinaryReport(report.predictions, under(report.scenario, mine.changes))
            text.say(by_own_costs(theirs, motion.policy))
        if not motion.decided:
            _form(seat, motion)
        elif st.session_state.pop("waiting-response", None):
            text.notice("The decision was recorded before your answer was saved.", "warning")
        show_refusal("response")
        # Last, so that someone else's answer does not move the buttons from under a finger.
        return st.container()


def _form(seat: Seat, motion: Motion) -> None:
    said = seat.meeting.responses_of(seat.visit.owner)
    last = said[-1] if said and said[-1].standing is not Standing.EARLIER else None
    # A comment belongs to one person's next answer to this motion, and to no other.
    answer_to = f"{seat.number}-{motion.id}-{said[-1].id if said else ''}"
    keys = f"responder-{seat.name}", f"comment-{answer_to}"

    def respond(accepts: bool) -> None:
        name, typed = (st.session_state[key] for key in keys)

        def sending(sender: Visit) -> None:
            again = last and last.owner == sender.owner and last.accepts == accepts
            sender.respond(
                motion.id, name, accepts, typed or (last.comment if last and again else "")
            )

        seat.send("response", name, sending)

    with st.container():
        if last:
            answer = "accept" if last.accepts else "object"
            why = caveat(response_entry(last))
            kind: Any = "success" if last.counts else "warning"
            text.notice(f"Saved: you {answer}{why}. You can change that below.", kind)
        elif said:
            text.notice("This has changed since you responded, so please respond again.", "warning")
    with st.form("respond", border=False, enter_to_submit=False):
        fixed = bool(seat.visit.user)
        st.text_input(
            "Responding as", seat.name, max_chars=LONGEST_NAME, key=keys[0], disabled=fixed
        )
        st.text_area("Comment", max_chars=LONGEST_REASON, key=keys[1], height=70)
        with st.container(horizontal=True):
            for label, accepts in (("I accept", True), ("I object", False)):
                st.form_submit_button(
                    label,
                    key=f"{label}-{motion.id}",  # a click never lands on what has just replaced it
                    on_click=act,
                    args=("response", respond, accepts),
                )
    seat.ask("response")
