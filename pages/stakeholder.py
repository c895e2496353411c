"""What do my numbers mean, and do I accept the proposal?"""

import streamlit as st

from metrics_core.evaluation import BinaryReport
from metrics_core.present.meeting import default_question, disagreement, introduction
from metrics_core.present.panel import panel_data
from metrics_core.scenario import Proposal
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.scenario.proposal import applied
from metrics_core.scenario.scenario import LONGEST_REASON
from metrics_core.store import Motion, Store, Visit
from pages.ui import gate, project, text, widgets
from pages.ui.meeting import views
from pages.ui.meeting.draft import UNREADABLE, draft_for, edit

store = Store()
visit = Visit(store, st.session_state["link"], gate.visitor_secret())
meeting = visit.read()
saved = meeting.project
report = BinaryReport(store.predictions(saved), saved.scenario)
mine = next((entry for entry in meeting.proposals if entry.owner == visit.owner), None)
said = [response for response in meeting.responses if response.owner == visit.owner]
my_name = mine.proposal.name if mine else said[-1].name if said else ""
draft = draft_for(saved.id, mine.proposal.changes if mine else ())


def show_refusal(form: str) -> None:
    """Beside the form, since on a phone the top of the page is out of sight."""
    if message := st.session_state.pop(f"refused-{form}", None):
        text.notice(message, "error", "Not saved")


def propose() -> None:
    visit.propose(
        Proposal(st.session_state["my-name"], draft.finished(), st.session_state["my-reason"])
    )


def respond(motion: Motion, accepts: bool) -> None:
    name, comment = (st.session_state[key] for key in (f"responder-{my_name}", "comment"))
    visit.respond(motion.id, name, accepts, comment)


def response_form(motion: Motion) -> None:
    if said and not said[-1].void:
        text.notice(
            f"Saved: you {'accept' if said[-1].accepts else 'object'}. You can change that below.",
            "success",
        )
    elif said:
        text.notice("This has changed since you responded, so please respond again.", "warning")
    with st.form("respond", border=False, enter_to_submit=False):
        st.text_input("Responding as", my_name, max_chars=LONGEST_NAME, key=f"responder-{my_name}")
        st.text_area("Comment", max_chars=LONGEST_REASON, key="comment", height=70)
        with st.container(horizontal=True):
            for label, accepts in (("I accept", True), ("I object", False)):
                st.form_submit_button(
                    label,
                    on_click=widgets.attempt_at,
                    args=("refused-response", respond, motion, accepts),
                )


@st.fragment
def my_costs() -> None:
    """A release reruns only this, which is what lets twenty people drag at once."""
    if {"problem", "done"} & st.session_state.keys() or project.has_changed(saved, visit.project):
        st.rerun()
    edit(draft, report)
    base = saved.scenario.costs
    with status.container():
        if "refused-proposal" in st.session_state:
            show_refusal("proposal")
        elif draft.unreadable:
            text.notice(UNREADABLE, "error")
        elif mine and applied(base, mine.proposal.changes) != applied(base, draft.changes):
            text.notice(
                "You have changed a figure since you submitted. Update to send it in.", "warning"
            )
        elif mine:
            aside = " The analyst has set them aside for now." if mine.set_aside else ""
            text.notice(
                f"Your numbers are saved. Open this link in this browser to revise them. "
                f"Costs that you left alone follow the analyst's.{aside}",
                "success",
            )


text.title(saved.question or default_question(report.words))
text.say(introduction(report), quiet=True)
with st.container():
    with st.spinner("Working out the figures…"):  # the first visit to a large project takes a while
        panel_data(report)
    if meeting.motion:
        with st.container(border=True):
            decided = meeting.motion.decided
            views.motion(
                report.predictions, meeting.motion, "Decided" if decided else "Up for decision"
            )
            views.responses(meeting)
            if not decided:
                response_form(meeting.motion)
            show_refusal("response")
        text.heading(
            "What your own costs would choose",
            "This is for comparison. It does not change the rule above.",
        )
news = meeting.motion and (meeting.motion.id, meeting.motion.decided)
if st.session_state.setdefault("news", news) != news:
    st.session_state["news"] = news
    st.toast("There is news of the decision at the top of the page.", duration="long")

costs = st.container()
with st.form("propose"):
    text.heading("Send in your numbers", "Everyone with this link can see them, and your reason.")
    st.text_input("Your name or department", my_name, max_chars=LONGEST_NAME, key="my-name")
    reason = mine.proposal.reason if mine else ""
    st.text_area("Your reason", reason, max_chars=LONGEST_REASON, key="my-reason", height=70)
    st.form_submit_button(
        "Update my numbers" if mine else "Submit my numbers",
        type="primary",
        key="submit",
        on_click=widgets.attempt_at,
        args=("refused-proposal", propose),
    )
status = st.empty()
with costs:
    my_costs()

with widgets.folded("What the others say", "others") as fold:
    if fold.open:
        together = views.with_proposals(report, meeting)
        if together.proposals:
            text.heading(*disagreement(together))
            views.proposals(together, meeting)
        else:
            text.say("Nobody has sent in numbers yet.")
project.refresh_on_change(saved, visit.project)
