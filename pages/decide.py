"""What do we decide?"""

from datetime import date, timedelta

import streamlit as st

from metrics_core.evaluation.record import NAMES
from metrics_core.formats import count, listed, plain
from metrics_core.present.tables import Grid
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.scenario.scenario import LONGEST_REASON
from metrics_core.store import Motion, Store
from pages.ui import project, text, widgets
from pages.ui.meeting import putting_forward, views

QUESTION = "What do we decide?"

report, meeting = project.meeting_for(QUESTION)
motion, project_id = meeting.motion, meeting.project.id


def record(motion: Motion) -> None:
    who, review, why = (st.session_state[f"record-{key}"] for key in ("by", "review", "why"))
    Store().record(project_id, motion.id, who, review or date.min, why)


def enter_response(motion: Motion, accepts: bool) -> None:
    name, comment = st.session_state["heard-name"], st.session_state["heard-comment"]
    Store().enter_response(project_id, motion.id, name, accepts, comment)


def open_motion(motion: Motion) -> None:
    with st.form("record"):
        text.heading("Record the decision", f"A record never changes. {NAMES}")
        standing = [response for response in meeting.responses if not response.void]
        if objectors := listed([response.name for response in standing if not response.accepts]):
            text.notice(
                f"An objection stands, from {objectors}. The record will say so.", "warning"
            )
        elif not standing:
            text.notice("Nobody has accepted this yet. The record will say so.", "warning")
        who, when = st.columns(2)
        who.text_input("Recorded by", max_chars=LONGEST_NAME, key="record-by")
        when.date_input(
            "Review it on", date.today() + timedelta(90), format="YYYY-MM-DD", key="record-review"
        )
        st.text_area("Why", max_chars=LONGEST_REASON, key="record-why", height=70)
        st.form_submit_button(
            "Record the decision", type="primary", on_click=widgets.attempt, args=(record, motion)
        )
    with widgets.fold("Enter a response for someone in the room"), st.form("heard", border=False):
        st.text_input("Who responded?", max_chars=LONGEST_NAME, key="heard-name")
        st.text_area("Their comment", max_chars=LONGEST_REASON, key="heard-comment", height=70)
        with st.container(horizontal=True):
            for label, accepts in (("They accept", True), ("They object", False)):
                st.form_submit_button(
                    label, on_click=widgets.attempt, args=(enter_response, motion, accepts)
                )


def history() -> None:
    records = Store().decisions(project_id)
    rows = [
        [
            f"{entry.number} ({'in force' if entry is records[-1] else 'superseded'})",
            entry.date,
            entry.recorded_by,
            entry.review_date,
            plain(entry.rule["threshold"])
            if entry.rule["rule"] == "threshold"
            else entry.rule["rule"].replace("_", " "),
            count(entry.outcomes["flagged"]),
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


together = views.with_proposals(report, meeting)
if motion is None:
    text.answer(
        QUESTION,
        "Pick the agreed costs and a threshold, and put them forward.",
        "Stakeholders then accept or object on their link.",
    )
    putting_forward.form(together, meeting)
else:
    live = [response.accepts for response in meeting.responses if not response.void]
    tally = (
        f"Accepted by {sum(live)}, objected to by {len(live) - sum(live)}."
        if live
        else "Nobody had responded."
        if motion.decided
        else "Nobody has responded yet."
    )
    if motion.decided and meeting.latest:
        text.answer(
            QUESTION,
            f"Decision {meeting.latest.number} was recorded on {meeting.latest.date}.",
            tally,
        )
    else:
        text.answer(QUESTION, tally)
    with st.container(border=True):
        views.motion(
            report.predictions,
            motion,
            "Decided" if motion.decided else "Put forward",
            unfolded=True,
        )
        views.responses(meeting)
    if not motion.decided:
        open_motion(motion)
    with widgets.folded("Put something else forward", f"again-{motion.id}") as fold:
        if fold.open:
            putting_forward.form(together, meeting)
if meeting.latest:
    history()
project.follow(meeting.project)
