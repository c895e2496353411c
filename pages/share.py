"""How do stakeholders take part?"""

from dataclasses import replace
from urllib.parse import urlsplit

import streamlit as st

from metrics_core.store import Project, Store
from metrics_core.store.access import is_loopback
from metrics_core.store.projects import LONGEST_QUESTION
from pages.ui import gate, project, text, widgets

QUESTION = "How do stakeholders take part?"


def reword(saved: Project) -> None:
    Store().save(replace(saved, question=st.session_state["reworded"]))


report, meeting = project.meeting_for(QUESTION)
saved = meeting.project
if saved.link:
    text.answer(QUESTION, "Send them this link.", "They need no account, and it works on a phone.")
    st.code(f"{gate.base_url()}/?share={saved.link}", language=None, wrap_lines=True)
else:
    text.answer(
        QUESTION, "Make one link, and send it to all of them.", "Each gives their own costs."
    )
    st.button(
        "Make the link",
        type="primary",
        on_click=widgets.attempt,
        args=(Store().set_shared, saved.id, True),
    )

if is_loopback(urlsplit(gate.base_url()).hostname):
    text.notice(
        "To let colleagues on your network open it, stop the app and start it again with:\n"
        "threshold-desk serve --address 0.0.0.0\n"
        "(in a checkout: python dev.py serve --address 0.0.0.0)\n"
        "The project will still be here. Or agree by email: send the offline report from the "
        "Take away page, and import the replies on the Agree page.",
        "warning",
        "This link works only on this machine",
    )

hidden = "scores, outcomes and amounts" if report.sweep.has_amounts else "scores and outcomes"
text.heading("What the link gives")
text.say(
    "Anyone who has it sees this project's running totals by threshold, and everyone's proposals "
    f"and comments, and can add their own. The {hidden} of single cases can be worked out from "
    "those totals.",
    "It never gives rows, ids, other projects or your pages.",
)
with st.form("question"):
    st.text_input(
        "The question that they see", saved.question, max_chars=LONGEST_QUESTION, key="reworded"
    )
    st.form_submit_button("Change the question", on_click=widgets.attempt, args=(reword, saved))
if saved.link:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.page_link("pages/agree.py", label="See their proposals", icon=":material/arrow_forward:")
        with st.popover("Revoke the link"):
            text.say(
                "It stops working at once, also for those who have it open, and so does everyone's "
                "personal link. Proposals stay."
            )
            st.button(
                "Revoke it now",
                on_click=widgets.attempt,
                args=(Store().set_shared, saved.id, False),
            )
