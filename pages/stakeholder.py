"""What do my numbers mean, and do I accept the proposal?"""

import streamlit as st

from metrics_core.present.panel import panel_data
from metrics_core.present.words import changes
from metrics_core.present.words.meeting import default_question, disagreement, introduction
from metrics_core.scenario import Proposal
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.scenario.proposal import parts, without
from metrics_core.scenario.scenario import LONGEST_REASON
from metrics_core.store import Meeting, Store, Visit
from pages.ui.internals import Container
from pages.ui.kit import text, widgets
from pages.ui.meeting import asked_again, responding, views
from pages.ui.meeting.own_costs import UNREADABLE, edit
from pages.ui.meeting.seats import act, take_seat
from pages.ui.meeting.unsent import NAME, REASON, unsent_for
from pages.ui.server import gate, news, personal

NOT_YET = "Not submitted yet"

store, link = Store(), st.session_state["link"]
seat = take_seat(store, link)
visit, meeting = seat.visit, seat.meeting
saved = meeting.project
report = views.shared_report(store.predictions(saved), saved.scenario)
mine = meeting.proposal_of(visit.owner)
unsent = unsent_for(seat, mine)
theirs = mine.proposal.changes if mine else ()
others_shown = bool(st.session_state.get("others"))


def propose() -> None:
    name = visit.user or st.session_state[NAME]
    proposal = Proposal(name, unsent.own.finished(), st.session_state[REASON])

    def sending(sender: Visit) -> None:
        sent = proposal
        if mine and sender.owner != visit.owner:  # what the last person left is not this one's
            reason = "" if sent.reason == mine.proposal.reason else sent.reason
            sent = Proposal(name, without(saved.scenario, sent.changes, theirs), reason)
        sender.propose(sent)
        unsent.settle(sent)

    seat.send("proposal", proposal.name, sending)


def as_shown(now: Meeting) -> object:
    """Another person's submission leaves this page as it is, unless their numbers are on it."""
    return now.seen_by(visit.owner), others_shown and now.proposals


def answered(now: Meeting) -> object:
    return now.motion and (now.responses, now.unanswered())


def show_moved() -> None:
    before = mine.starting if mine else unsent.seen
    if before and (moved := changes.moved(before, saved.scenario, theirs, report.words)):
        since = "you sent your numbers" if mine else "you last looked"
        text.notice("\n".join(moved), "warning", f"What the analyst has changed since {since}")


def show_status() -> None:
    if unsent.own.unreadable:
        text.notice(UNREADABLE, "error")
    elif unsent.exists(saved):
        seen = "what you submitted before" if mine else "nothing from you"
        text.notice(f"Until you press the button, the others see {seen}.", "warning", NOT_YET)
    elif mine:
        aside = " The analyst has set them aside for now." if mine.set_aside else ""
        own = {line.id for line in mine.proposal.changes}
        loose = any(part.id not in own for part in parts(saved.scenario))
        follow = " Figures without a tick follow the analyst's." * loose
        text.notice(f"Your numbers are saved, and you can revise them.{follow}{aside}", "success")
    else:
        st.empty()


@st.fragment
def my_costs(status: Container | None) -> None:
    """A release reruns only this, which is what lets twenty people drag at once."""
    if {"problem", "done"} & st.session_state.keys() or watch.is_stale():
        st.rerun()
    edit(unsent.own, report, theirs)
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
            st.button("Discard my changes", on_click=act, args=("proposal", unsent.discard))
            st.space("xxsmall")
    with st.container(border=True):
        text.heading(
            "Send in your numbers", "Everyone with this link can see them, and your reason."
        )
        st.text_input(
            "Your name or department",
            max_chars=LONGEST_NAME,
            key=NAME,
            persist_state="session",
            disabled=bool(visit.user),
        )
        st.text_area(
            "Your reason", max_chars=LONGEST_REASON, key=REASON, height=70, persist_state="session"
        )
        st.button(
            "Update my numbers" if mine else "Submit my numbers",
            type="primary",
            key="submit",
            on_click=act,
            args=("proposal", propose),
        )
        left = f"If so, {seat.name}'s figures are left out: any that you did not change go back "
        left = f"{left}to the analyst's." * bool(theirs)
        held_up = seat.ask("proposal", left) or "refused-proposal" in st.session_state
        responding.show_refusal("proposal")
        status = None if held_up else st.empty()
    with costs:
        my_costs(status)


watch = news.Watch(link, visit.read, meeting, as_shown, answered)
text.title(saved.question or default_question(report.words))
text.say(introduction(report), quiet=True)
with st.container():
    seat.show()
with st.container():
    if not asked_again.show(seat, report.words):
        show_moved()
answers = None
with st.container():
    with st.spinner("Working out the figures…"):  # the first visit to a large project takes a while
        panel_data(report)
    if meeting.motion:
        answers = responding.show(seat, meeting.motion, report, mine.proposal if mine else None)
        text.heading(
            "What your own costs would choose",
            "This is for comparison. It does not change the rule above.",
        )
stage = meeting.motion and (meeting.motion.id, meeting.motion.decided)
if st.session_state.setdefault("stage", stage) != stage:
    st.session_state["stage"] = stage
    said = "There is news of the decision at the top of the page."
    st.toast(said if stage else "What was up for decision has been withdrawn.", duration="long")

my_numbers()
with st.container():
    if seat.name and not visit.user:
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
        else:
            text.say("Nobody has sent in numbers to compare yet.")
        views.proposals(together, meeting)
with answers or st.container():
    news.mount(watch, views.responses if answers else None)
