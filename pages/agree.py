"""Where do people differ, and what can all of them live with?"""

import streamlit as st

from metrics_core.present.meeting import disagreement
from pages.ui import project, text, widgets
from pages.ui.meeting import entering, views

QUESTION = "Where do people differ, and what can all of them live with?"

report, meeting = project.meeting_for(QUESTION)
together = views.with_proposals(report, meeting)
with st.container():
    if together.proposals:
        text.answer(QUESTION, *disagreement(together))
        views.proposals(together, meeting)
        st.page_link(
            "pages/decide.py", label="Put a decision forward", icon=":material/arrow_forward:"
        )
    else:
        text.answer(QUESTION, "No proposals yet.", "They appear here as they arrive.")
        st.page_link("pages/share.py", label="Send stakeholders the link", icon=":material/link:")

with widgets.folded("Enter a proposal for someone in the room", "by-hand") as fold:
    if fold.open:
        entering.by_hand(report, meeting.project)
with widgets.fold("Import proposals that came by email"):
    entering.from_email(meeting.project)
if meeting.proposals:
    with widgets.fold("Set a proposal aside"):
        entering.setting_aside(meeting)
project.follow(meeting.project)
