"""Where do people differ, and what can all of them live with?"""

import streamlit as st

from metrics_core.evaluation import BinaryReport
from metrics_core.formats import listed
from metrics_core.present.words.meeting import disagreement
from metrics_core.store import Meeting
from pages.ui.kit import text, widgets
from pages.ui.meeting import entering, views

QUESTION = "Where do people differ, and what can all of them live with?"


def show(report: BinaryReport, meeting: Meeting) -> None:
    together = views.with_proposals(report, meeting)
    with st.container():
        if together.proposals:
            text.answer(QUESTION, *disagreement(together))
            if twice := listed(meeting.proposed_twice()):
                text.notice(
                    f"More than one proposal is from {twice}. If they are one person's, set the "
                    "older aside below.",
                    "warning",
                )
            views.proposals(together, meeting)
            widgets.link_to_step("agree", "decide", "Put a decision forward")
        elif meeting.proposals:
            text.answer(
                QUESTION, "No costs to compare.", "Those who have replied gave none that count."
            )
            views.proposals(together, meeting)
            widgets.link_to_step("agree", "decide", "Put a decision forward")
        else:
            text.answer(QUESTION, "No proposals yet.", "They appear here as they arrive.")
            widgets.link_to_step("agree", "share", "Send stakeholders the link")

    with widgets.folded("Enter a proposal for someone in the room", "by-hand") as fold:
        if fold.open:
            entering.by_hand(report, meeting.project)
    with widgets.fold("Import proposals that came by email"):
        entering.from_email(meeting.project)
    if meeting.proposals:
        with widgets.fold("Set a proposal aside"):
            entering.setting_aside(meeting)
