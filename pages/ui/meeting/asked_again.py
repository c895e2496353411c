"""What a stakeholder sees first when a project has moved on to a later file."""

import streamlit as st

from metrics_core.present.words import changes, cost_lines
from metrics_core.scenario import Words
from metrics_core.scenario.proposal import parts, under
from metrics_core.store import Meeting, Submitted
from pages.ui.kit import text
from pages.ui.meeting import views
from pages.ui.meeting.seats import Seat, act, show_refusal


def is_asked_again(meeting: Meeting) -> bool:
    """Until the new round has a decision of its own."""
    in_force, number = meeting.in_force, meeting.project.round.number
    return number > 1 and not (in_force and in_force.round == number)


def _figures(meeting: Meeting, mine: Submitted, words: Words) -> list[str]:
    published = meeting.project.scenario
    theirs = parts(under(published, mine.proposal.changes))
    moved = changes.moved(mine.starting, published, mine.proposal.changes, words)
    listed = "; ".join(
        f"{cost_lines.title(p, words)}: {cost_lines.value(p, words)}" for p in theirs
    )
    return [
        f"Your figures. {listed}.",
        f"Changed since you sent them. {' '.join(moved)}" if moved else "",
    ]


def show(seat: Seat, words: Words) -> bool:
    """Whether their figures wait to be confirmed, in which case this has said what has changed."""
    meeting = seat.meeting
    if not is_asked_again(meeting):
        return False
    mine, own = meeting.proposal_of(seat.visit.owner), meeting.project.round
    is_waiting = bool(mine and meeting.is_unconfirmed(mine))
    if meeting.motion and not is_waiting:  # the rule and its buttons need the first screen
        text.say(own.reason, quiet=True)
        return False
    with st.container(border=True, key="asked-again"):
        text.heading("We are deciding again" if meeting.latest else "There is a later file")
        text.say(own.reason)
        if mine and is_waiting:
            text.say(*_figures(meeting, mine, words))
            st.button(
                "My figures still hold",
                type="primary",
                on_click=act,
                args=("confirm", seat.visit.confirm),
            )
        elif mine:
            text.notice("Saved: your figures are confirmed.", "success")
        show_refusal("confirm")
    if meeting.motion is None:
        views.in_force(meeting, brief=True)
    return is_waiting
