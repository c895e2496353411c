"""What do my numbers mean, and do I accept the proposal? The page asks one of those at a time."""

from dataclasses import replace

import streamlit as st

from metrics_core.notes import for_readers, worded
from metrics_core.present.panel import panel_data
from metrics_core.present.words import changes
from metrics_core.present.words.meeting import default_question, disagreement
from metrics_core.store import Meeting, Store
from pages.ui.kit import text, widgets
from pages.ui.meeting import asked_again, responding, views
from pages.ui.meeting.proposing import Proposing
from pages.ui.meeting.seats import take_seat
from pages.ui.meeting.unsent import unsent_for
from pages.ui.server import gate, news, personal
from pages.ui.session import standing

store, link = Store(), st.session_state["link"]
seat = take_seat(store, link)
visit, meeting = seat.visit, seat.meeting
saved, motion = meeting.project, meeting.motion
mine = meeting.proposal_of(visit.owner)
unsent = unsent_for(seat, mine)
others_shown = bool(st.session_state.get("others"))


def as_shown(now: Meeting) -> object:
    """Another person's submission leaves this page as it is, unless their numbers are on it."""
    return now.seen_by(visit.owner), others_shown and now.proposals


def answered(now: Meeting) -> object:
    return now.motion and (now.responses, now.unanswered())


def show_moved() -> None:
    before = mine.starting if mine else unsent.seen
    theirs = mine.proposal.changes if mine else ()
    if before and (moved := changes.moved(before, saved.scenario, theirs, report.words)):
        since = "you sent your numbers" if mine else "you last looked"
        text.notice("\n".join(moved), "warning", f"What the analyst has changed since {since}")


def turn_to(figures: bool) -> None:
    st.session_state["on-figures"] = figures
    st.rerun()  # a click straight from the panel would rerun only that


def is_on_figures() -> bool:
    """A new motion takes the page over, unless they are in the middle of changing their figures."""
    stage = motion and (motion.id, motion.decided)
    if (before := st.session_state.setdefault("stage", stage)) != stage:
        st.session_state["stage"] = stage
        st.session_state["on-figures"] = unsent.has_new_figures(saved)
        was_decided = before and before[1]  # then a new round has begun
        if stage is None and not was_decided:
            st.toast("What was up for decision has been withdrawn.", duration="long")
        elif stage and st.session_state["on-figures"]:
            st.toast("There is news of the decision at the top of the page.", duration="long")
    return motion is None or bool(st.session_state.get("on-figures"))


watch = news.Watch(link, visit.read, meeting, as_shown, answered)
on_figures = is_on_figures()
with st.container(gap="xsmall", key="stakeholder-top"):
    question = st.empty()
    with st.spinner("Working out the figures…"):  # the first visit to a large project takes a while
        report = views.pooled_report(store.predictions(saved), meeting)
        if on_figures:
            panel_data(report)
    text.speak(report.say)
    text.keep(meeting)
    with question:
        text.question(saved.question or default_question(report.words))
    unsent.keep(saved)  # first, so that it is listening before there is anything to change
with st.container():
    seat.show()
    text.findings(replace(w, note=worded(w.note, for_readers)) for w in report.warnings)
    if (in_force := standing.of(saved)) and in_force.has_failed and in_force.is_of_this_round:
        title = f"Decision {in_force.record.number} has failed its check"
        text.notice(
            "It did not hold on later cases, so do not count on its saving.", "error", title
        )
    if not asked_again.show(seat, report.words) and on_figures:
        show_moved()
    if motion and on_figures:
        label = "See the decision" if motion.decided else "Answer the rule that is up for decision"
        st.button(label, on_click=turn_to, args=(False,), icon=":material/arrow_back:")
answers = None
with st.container():
    if motion and not on_figures:
        answers = responding.show(seat, motion, report)
        label = "Change my figures" if mine else "Give my own figures"
        if unsent.has_new_figures(saved):
            label = "Finish my figures"
        st.button(label, key="to-figures", on_click=turn_to, args=(True,))
with st.container():
    if on_figures:
        Proposing(seat, unsent, report, watch).show()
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
