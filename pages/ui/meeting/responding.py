"""What is up for decision, as a stakeholder sees it, and their answer."""

import streamlit as st

from metrics_core.evaluation import BinaryReport
from metrics_core.present.meeting import by_own_costs
from metrics_core.scenario import Proposal
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.scenario.scenario import LONGEST_REASON
from metrics_core.store import Motion, Visit
from pages.ui import text, widgets
from pages.ui.meeting import views
from pages.ui.meeting.seats import Seat


def show_refusal(form: str) -> None:
    """Beside the form, since on a phone the top of the page is out of sight."""
    if message := st.session_state.pop(f"refused-{form}", None):
        text.notice(message, "error", "Not saved")


def show(seat: Seat, motion: Motion, report: BinaryReport, mine: Proposal | None) -> None:
    with st.container(border=True, key="motion"):
        views.motion(report.predictions, motion, "Decided" if motion.decided else "Up for decision")
        if mine:
            text.say(by_own_costs(report, mine, motion.evidence["rule"]))
        views.responses(seat.meeting)
        if not motion.decided:
            _form(seat, motion)
        elif st.session_state.pop("waiting-response", None):
            text.notice("The decision was recorded before your answer was saved.", "warning")
        show_refusal("response")


def _form(seat: Seat, motion: Motion) -> None:
    said = [response for response in seat.meeting.responses if response.owner == seat.visit.owner]
    comment = said[-1].comment if said else ""
    # The keys change with what is saved, so that the boxes follow another device.
    keys = f"responder-{seat.name}", f"comment-{hash((seat.name, comment))}"

    def respond(accepts: bool) -> None:
        name, typed = (st.session_state[key] for key in keys)

        def sending(sender: Visit) -> None:
            sender.respond(motion.id, name, accepts, seat.own_words(sender, typed, comment))

        seat.send("response", name, sending)

    with st.container():
        if said and not said[-1].void:
            answer = "accept" if said[-1].accepts else "object"
            text.notice(f"Saved: you {answer}. You can change that below.", "success")
        elif said:
            text.notice("This has changed since you responded, so please respond again.", "warning")
    with st.form("respond", border=False, enter_to_submit=False):
        st.text_input("Responding as", seat.name, max_chars=LONGEST_NAME, key=keys[0])
        st.text_area("Comment", comment, max_chars=LONGEST_REASON, key=keys[1], height=70)
        with st.container(horizontal=True):
            for label, accepts in (("I accept", True), ("I object", False)):
                st.form_submit_button(
                    label, on_click=widgets.attempt_at, args=("refused-response", respond, accepts)
                )
    seat.ask("response")
