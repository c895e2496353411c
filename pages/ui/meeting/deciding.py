"""What do we decide?"""

from datetime import date, timedelta

import streamlit as st

from metrics_core.decision.meeting.minutes import SOME_VERIFIED
from metrics_core.decision.record import NAMES
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import count, listed
from metrics_core.grid import Grid
from metrics_core.present.words import changes, responses
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.scenario.scenario import LONGEST_REASON
from metrics_core.store import Meeting, Motion, Store
from pages.ui.kit import text, widgets
from pages.ui.meeting import chairing, putting_forward, views
from pages.ui.server import gate

QUESTION = "What do we decide?"


def record(shown: Meeting, motion: Motion) -> None:
    who, review, why = (st.session_state[f"record-{key}"] for key in ("by", "review", "why"))
    user = gate.user()
    said = user or who, review or date.min, why
    Store().record(shown.project.id, motion.id, *said, verified=bool(user), read=shown.responses)


def recording(meeting: Meeting, motion: Motion) -> None:
    user = gate.user()
    with st.form("record", enter_to_submit=False):
        text.heading(
            "Record the decision", f"A record never changes. {SOME_VERIFIED if user else NAMES}"
        )
        standing = [response for response in meeting.responses if response.counts]
        with st.container():
            if objectors := listed(
                [response.name for response in standing if not response.accepts]
            ):
                text.notice(
                    f"An objection stands, from {objectors}. The record will say so.", "warning"
                )
            elif not standing:
                text.notice("Nobody has accepted this yet. The record will say so.", "warning")
        who, when = st.columns(2)
        who.text_input(
            "Recorded by", user, max_chars=LONGEST_NAME, key="record-by", disabled=bool(user)
        )
        when.date_input(
            "Review it on", date.today() + timedelta(90), format="YYYY-MM-DD", key="record-review"
        )
        st.text_area("Why", max_chars=LONGEST_REASON, key="record-why", height=70)
        st.form_submit_button(
            "Record the decision",
            key=f"record-{motion.id}",  # so that a click cannot land on what has just replaced it
            type="primary",
            on_click=widgets.attempt,
            args=(record, meeting, motion),
        )


def withdrawing(meeting: Meeting, motion: Motion) -> None:
    with widgets.fold("Withdraw what is put forward"):
        stays = f" Decision {meeting.latest.number} stays in force." if meeting.latest else ""
        text.say(f"Stakeholders no longer see it, and their responses become void.{stays}")
        st.button(
            "Withdraw it",
            on_click=widgets.attempt,
            args=(Store().withdraw, meeting.project.id, motion.id),
        )


def history(project_id: str) -> None:
    records = Store().decisions(project_id)
    rows = [
        [
            f"{entry.number} ({'in force' if entry is records[-1] else 'superseded'})",
            str(entry.date),
            entry.recorded_by,
            str(entry.review_date),
            entry.policy.label,
            f"{count(entry.outcomes.flagged)} {entry.scope_elsewhere}",
        ]
        for entry in reversed(records)
    ]
    text.heading("Decisions on record")
    text.table(
        Grid(["Decision", "Date", "Recorded by", "Review on", "Threshold", "Flagged"], rows, 4)
    )
    st.page_link(
        "pages/export.py", label="Take away the record and the rule", icon=":material/download:"
    )


def show(report: BinaryReport, meeting: Meeting) -> None:
    motion = meeting.motion
    together = views.with_proposals(report, meeting)
    if motion is None:
        text.answer(
            QUESTION,
            "Pick the agreed costs and a rule, and put them forward.",
            "Stakeholders then accept or object on their link.",
        )
        views.in_force(meeting)
        putting_forward.form(together, meeting)
    else:
        tally = responses.tally(meeting)
        if motion.decided and meeting.latest:
            text.answer(
                QUESTION,
                f"Decision {meeting.latest.number} was recorded on {meeting.latest.date}.",
                tally,
            )
        else:
            text.answer(QUESTION, tally)
        with st.container(border=True):
            views.motion(report, meeting, motion, "Decided" if motion.decided else "Put forward")
            views.responses(meeting)
        if not motion.decided:
            with st.container():
                if outside := changes.outside_scores(report, motion.policy):
                    text.notice(outside, "warning")
            chairing.repeated_names(meeting)
            recording(meeting, motion)
            chairing.in_the_room(meeting, motion)
            chairing.rulings(meeting)
        with widgets.folded("Put something else forward", f"again-{motion.id}") as fold:
            if fold.open:
                putting_forward.form(together, meeting)
        if not motion.decided:
            withdrawing(meeting, motion)
    if meeting.latest:
        history(meeting.project.id)
