"""How do stakeholders take part?"""

from dataclasses import replace
from urllib.parse import urlsplit

import segno
import streamlit as st

from metrics_core.evaluation import BinaryReport
from metrics_core.store import Meeting, Store
from metrics_core.store.projects import LONGEST_QUESTION
from metrics_core.store.signing_in import is_loopback
from pages.ui.kit import text, widgets
from pages.ui.server import gate
from pages.ui.session import project, publishing

QUESTION = "How do stakeholders take part?"


def reword(question: str) -> None:
    project.save_draft(replace(project.on_screen(), question=question.strip()))


def show(report: BinaryReport, meeting: Meeting) -> None:
    saved = meeting.project
    if saved.link:
        text.answer(
            QUESTION, "Send them this link.", "They need no account, and it works on a phone."
        )
        address = f"{gate.base_url()}/?share={saved.link}"
        st.code(address, language=None, wrap_lines=True)
        code = segno.make(address, error="m").svg_data_uri(scale=4, light="white")
        st.html(f'<img src="{code}" alt="The same link as a QR code">')
    else:
        text.answer(
            QUESTION,
            "Make one link, and send it to all of them.",
            "Each gives their own costs. Making the link publishes yours.",
        )
        publishing.share_button()

    if is_loopback(urlsplit(gate.base_url()).hostname):
        text.notice(
            "To let colleagues on your network open it, stop the app and start it again with:\n"
            "threshold-desk serve --address 0.0.0.0\n"
            "(in a checkout: python dev.py serve --address 0.0.0.0)\n"
            "The project will still be here. For a link that works anywhere, see docs/hosting.md. "
            "Or agree by email: send the offline report from the "
            "Take away page, and import the replies in the next step.",
            "warning",
            "This link works only on this machine",
        )

    text.heading("What the link gives")
    text.say(
        "Anyone who has it sees this project's totals, pooled so that no single case can be worked "
        "out, and everyone's proposals and comments, and can add their own.",
        "It never gives rows, ids, other projects or your pages.",
    )
    st.text_input(
        "The question that they see",
        max_chars=LONGEST_QUESTION,
        **widgets.bound("reworded", saved.working.question, reword),
    )
    if saved.link:
        with st.container(horizontal=True, vertical_alignment="center"):
            widgets.link_to_step("agree", "compare", "See their proposals")
            with st.popover("Revoke the link"):
                text.say(
                    "It stops working at once, also for those who have it open, and so does "
                    "everyone's personal link. Proposals stay."
                )
                st.button(
                    "Revoke it now",
                    on_click=widgets.attempt,
                    args=(Store().set_shared, saved.id, False),
                )
