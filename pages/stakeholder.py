"""What do my numbers mean, and do I accept the proposal?"""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from metrics_core.evaluation import BinaryReport
from metrics_core.present.meeting import default_question, disagreement, introduction
from metrics_core.present.panel import panel_data
from metrics_core.scenario import Proposal
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.scenario.scenario import LONGEST_REASON
from metrics_core.store import Store, Visit
from pages.ui import gate, personal, project, text, widgets
from pages.ui.meeting import responding, views
from pages.ui.meeting.draft import UNREADABLE, edit
from pages.ui.meeting.seats import take_seat
from pages.ui.meeting.unsent import NAME, REASON, unsent_for

NOT_YET = "Not submitted yet"

store, link = Store(), st.session_state["link"]
seat = take_seat(store, link)
visit, meeting = seat.visit, seat.meeting
saved = meeting.project
report = BinaryReport(store.predictions(saved), saved.scenario)
mine = next((entry for entry in meeting.proposals if entry.owner == visit.owner), None)
unsent = unsent_for(seat, mine.proposal if mine else None)


def propose() -> None:
    proposal = Proposal(st.session_state[NAME], unsent.draft.finished(), st.session_state[REASON])

    def sending(sender: Visit) -> None:
        reason = seat.own_words(sender, proposal.reason, mine.proposal.reason if mine else "")
        sent = replace(proposal, reason=reason)
        sender.propose(sent)
        unsent.settle(sent)
        st.session_state[REASON] = reason

    seat.send("proposal", proposal.name, sending)


def show_status() -> None:
    if unsent.draft.unreadable:
        text.notice(UNREADABLE, "error")
    elif unsent.exists(saved):
        seen = "what you submitted before" if mine else "nothing from you"
        text.notice(f"Until you press the button, the others see {seen}.", "warning", NOT_YET)
    elif mine:
        aside = " The analyst has set them aside for now." if mine.set_aside else ""
        own = {line.id for line in mine.proposal.changes}
        loose = any(line.id not in own for line in saved.scenario.costs)
        follow = " Figures without a tick follow the analyst's." * loose
        text.notice(f"Your numbers are saved, and you can revise them.{follow}{aside}", "success")
    else:
        st.empty()


@st.fragment
def my_costs(status: DeltaGenerator | None) -> None:
    """A release reruns only this, which is what lets twenty people drag at once."""
    if {"problem", "done"} & st.session_state.keys() or project.is_overdue(saved, visit.project):
        st.rerun()
    edit(unsent.draft, report, mine.proposal.changes if mine else ())
    if status:
        with status:
            show_status()


def my_numbers() -> None:
    with st.container(gap=None):
        unsent.keep(saved)  # first, so that it is listening before there is anything to change
        kept, costs = st.container(), st.container()
    with kept:
        if unsent.restored and unsent.exists(saved):
            text.notice(
                "We kept your changes from last time. Send them in below.", "warning", NOT_YET
            )
            st.button("Discard my changes", on_click=unsent.discard)
            st.space("xxsmall")
    with st.container(border=True):
        text.heading(
            "Send in your numbers", "Everyone with this link can see them, and your reason."
        )
        st.text_input(
            "Your name or department", max_chars=LONGEST_NAME, key=NAME, persist_state="session"
        )
        st.text_area(
            "Your reason", max_chars=LONGEST_REASON, key=REASON, height=70, persist_state="session"
        )
        st.button(
            "Update my numbers" if mine else "Submit my numbers",
            type="primary",
            key="submit",
            on_click=widgets.attempt_at,
            args=("refused-proposal", propose),
        )
        held_up = seat.ask("proposal") or "refused-proposal" in st.session_state
        responding.show_refusal("proposal")
        status = None if held_up else st.empty()
    with costs:
        my_costs(status)


text.title(saved.question or default_question(report.words))
text.say(introduction(report), quiet=True)
with st.container():
    seat.show()
    with st.spinner("Working out the figures…"):  # the first visit to a large project takes a while
        panel_data(report)
    if meeting.motion:
        responding.show(seat, meeting.motion, report, mine.proposal if mine else None)
        text.heading(
            "What your own costs would choose",
            "This is for comparison. It does not change the rule above.",
        )
news = meeting.motion and (meeting.motion.id, meeting.motion.decided)
if st.session_state.setdefault("news", news) != news:
    st.session_state["news"] = news
    st.toast("There is news of the decision at the top of the page.", duration="long")

my_numbers()
with st.container():
    if seat.name:
        with widgets.fold("Carry on from another device"):
            text.say(
                "Open this personal link there. Keep it to yourself: whoever has it can change "
                "your numbers and respond in your name."
            )
            st.code(
                personal.address(gate.base_url(), link, visit.personal_key),
                language=None,
                wrap_lines=True,
            )
with widgets.folded("What the others say", "others") as fold:
    if fold.open:
        together = views.with_proposals(report, meeting)
        if together.proposals:
            text.heading(*disagreement(together))
            views.proposals(together, meeting)
        else:
            text.say("Nobody has sent in numbers yet.")
project.refresh_on_change(saved, visit.project)
