"""A stakeholder's own figures: changing them, sending them in, and taking them back."""

from dataclasses import dataclass

import streamlit as st

from metrics_core.evaluation import BinaryReport
from metrics_core.present.words.meeting import introduction
from metrics_core.scenario import Proposal
from metrics_core.scenario.proposal import Part, without
from metrics_core.scenario.scenario import LONGEST_REASON
from metrics_core.store import Submitted, Visit
from pages.ui.internals import Container
from pages.ui.kit import text, widgets
from pages.ui.meeting.own_costs import UNREADABLE, edit
from pages.ui.meeting.seats import NAME, Seat, act, name_box, show_refusal
from pages.ui.meeting.unsent import REASON, Unsent
from pages.ui.server.news import Watch

NOT_YET = "Not submitted yet"


@dataclass(frozen=True)
class Proposing:
    seat: Seat
    unsent: Unsent
    report: BinaryReport  # on the published terms
    watch: Watch

    @property
    def _mine(self) -> Submitted | None:
        return self.seat.meeting.proposal_of(self.seat.visit.owner)

    @property
    def _submitted(self) -> tuple[Part, ...]:
        return self._mine.proposal.changes if self._mine else ()

    def _send(self) -> None:
        visit, mine, published = self.seat.visit, self._mine, self.report.scenario
        name = visit.user or st.session_state[NAME]
        proposal = Proposal(name, self.unsent.own.finished(), st.session_state[REASON])

        def sending(sender: Visit) -> None:
            sent = proposal
            if mine and sender.owner != visit.owner:  # what the last person left is not this one's
                reason = "" if sent.reason == mine.proposal.reason else sent.reason
                sent = Proposal(name, without(published, sent.changes, self._submitted), reason)
            sender.propose(sent)
            self.unsent.settle(sent)

        self.seat.send("proposal", proposal.name, sending)

    def _withdraw(self) -> None:
        """The figures stay on the page, so that submitting them again undoes it."""
        self.seat.visit.withdraw_proposal()
        self.unsent.settle(None)
        self.unsent.known_as = ""  # so that the name stays in its box
        st.session_state["done"] = "Your numbers are withdrawn. Submit them to take part again."

    def _status(self) -> None:
        mine = self._mine
        if self.unsent.own.unreadable:
            text.notice(UNREADABLE, "error")
        elif self.unsent.exists(self.seat.meeting.project):
            seen = "what you submitted before" if mine else "nothing from you"
            text.notice(f"{NOT_YET}: the others see {seen}.", "warning")
        elif mine:
            said = "Your numbers are saved."
            if self.seat.meeting.is_unconfirmed(mine):
                said = "Your numbers from last time still count."
            if mine.set_aside:
                said += " The analyst has set them aside for now."
            text.notice(said, "success")
        else:
            st.empty()

    def _bar(self) -> Container | None:
        """Pinned to the foot of the screen. Returns the place for the status, if that is free."""
        seat, left = self.seat, ""
        if self._submitted:
            left = (
                f"If so, {seat.name}'s figures are left out: any that you did not change go back "
                "to the analyst's."
            )
        with st.bottom, st.container(gap="xsmall", key="pinned"):
            with st.container():
                held_up = seat.ask("proposal", left) or "refused-proposal" in st.session_state
                show_refusal("proposal")
                status = None if held_up else st.empty()
            with st.container(horizontal=True, vertical_alignment="bottom"):
                name_box(seat)
                st.button(
                    "Update my numbers" if self._mine else "Submit my numbers",
                    type="primary",
                    key="submit",
                    on_click=act,
                    args=("proposal", self._send),
                )
        return status

    def show(self) -> None:
        @st.fragment
        def my_costs(status: Container | None) -> None:
            """What the panel sends reruns only this."""
            if {"problem", "done"} & st.session_state.keys() or self.watch.is_stale():
                st.rerun()
            edit(self.unsent.own, self.report, self._submitted)
            if status:
                with status:
                    self._status()

        with st.container():
            if self.unsent.restored and self.unsent.exists(self.seat.meeting.project):
                text.notice("We kept your changes from last time.", "warning")
                st.button(
                    "Discard my changes", on_click=act, args=("proposal", self.unsent.discard)
                )
        my_costs(self._bar())
        st.text_area(
            "Your reason",
            max_chars=LONGEST_REASON,
            key=REASON,
            height=70,
            persist_state="session",
            placeholder="Optional. Everyone with this link sees your numbers and your reason.",
        )
        if self._mine:
            st.button("Withdraw my proposal", on_click=act, args=("proposal", self._withdraw))
        with widgets.fold("What is this about?"):
            text.say(introduction(self.report))
