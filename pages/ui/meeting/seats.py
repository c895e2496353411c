"""Several people at one device. Each has a seat, so that none overwrites what another sent."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape

import streamlit as st

from metrics_core.errors import InputError
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.scenario.proposal import name_key, person
from metrics_core.store import Meeting, Store, Visit
from pages.ui.kit import text, widgets
from pages.ui.server import account, gate, personal

MOST_SEATS = 20
NAME = "my-name"  # the key of the one box for a name
Sending = Callable[[Visit], None]


def act(form: str, action: Callable[..., object], *arguments: object) -> None:
    """A button's callback on the stakeholder's page. A refusal waits beside its `form`.

    A click that comes straight from the panel arrives as part of the panel's own rerun, which
    would draw nothing else.
    """
    st.session_state.pop(f"refused-{form}", None)
    widgets.attempt_at(f"refused-{form}", action, *arguments)
    st.rerun()


def show_refusal(form: str) -> None:
    """Beside the form, since on a phone the top of the page is out of sight."""
    if message := st.session_state.pop(f"refused-{form}", None):
        text.notice(message, "error", "Not saved")


@dataclass(frozen=True)
class Seat:
    link: str
    visit: Visit
    meeting: Meeting
    carried_on: bool  # by a personal link, from another browser
    number: int

    @property
    def name(self) -> str:
        return self.visit.user or self.meeting.name_of(self.visit.owner)

    def _at_this_device(self) -> list[tuple[int, Visit, str]]:
        visits = (gate.visit(Store(), self.link, number)[0] for number in range(MOST_SEATS))
        return [(n, visit, self.meeting.name_of(visit.owner)) for n, visit in enumerate(visits)]

    def show(self) -> None:
        """Say whose answers these are, wherever they could be someone else's."""
        if self.visit.user:
            with st.container(horizontal=True, width="content", vertical_alignment="center"):
                text.say(f"You are signed in as {self.name}.")
                account.sign_out_button()
            return
        seats = self._at_this_device()
        others = [(n, name) for n, visit, name in seats if name and visit.owner != self.visit.owner]
        if not (self.carried_on or others or self.name):
            return
        with st.container(horizontal=True, width="content", vertical_alignment="center"):
            if self.name or self.carried_on:
                text.say(f"You are here as {self.name or 'the owner of a personal link'}.")
            if self.carried_on:
                out = escape(personal.way_out(self.link))
                st.html(f'<a href="{out}" style="color: inherit">Not you?</a>', width="content")
                return
            for number, name in others:
                label = text.literal(f"Switch to {name}")
                st.button(label, key=f"seat-{number}", on_click=act, args=("seat", _sit, number))
            if self.name and (free := [n for n, _, name in seats if not name]):
                st.button("I am someone else", on_click=act, args=("seat", _sit, free[0]))

    def send(self, form: str, name: str, sending: Sending) -> None:
        """Under another name than before, it waits for `ask` to learn who is sending it."""
        name = self.visit.user or person(name)
        st.session_state.pop(f"waiting-{form}", None)
        if self.name and name_key(name) != name_key(self.name):
            st.session_state[f"waiting-{form}"] = name, sending
        else:
            sending(self.visit)

    def ask(self, form: str, if_so: str = "") -> bool:
        """Put the question, if something from this form is waiting for its answer."""
        if not (waiting := st.session_state.get(f"waiting-{form}")):
            return False
        name, sending = waiting

        def answer(action: Callable[[], None]) -> None:
            st.session_state.pop(f"waiting-{form}", None)
            act(form, action)

        question = f"This device last answered as {self.name}. Is {name} someone else?"
        if_not = f"If not, this replaces what {self.name} sent, and goes under the name {name}."
        text.notice(" ".join(filter(None, [question, if_so, if_not])), "warning", "Not saved yet")
        answers = {
            "Yes, keep both": lambda: self._as_another(name, sending),
            f"No, I am {text.literal(self.name)}": lambda: sending(self.visit),
            "Cancel": lambda: None,
        }
        with st.container(horizontal=True):
            for position, (label, action) in enumerate(answers.items()):
                key = f"who-{form}-{position}"
                st.button(label, key=key, on_click=answer, args=(action,))
        return True

    def _as_another(self, name: str, sending: Sending) -> None:
        seats = self._at_this_device()
        own = [seat for seat in seats if name_key(seat[2]) == name_key(name)]
        free = [seat for seat in seats if not seat[2]]
        if not (own or free):
            raise InputError(f"{MOST_SEATS} people have answered from this device. Use another.")
        number, visit, _ = (own or free)[0]
        sending(visit)
        _sit(number)


def name_box(seat: Seat) -> None:
    """The same box serves a proposal and a response, so the name is asked once."""
    st.text_input(
        "Your name or department",
        max_chars=LONGEST_NAME,
        key=NAME,
        persist_state="session",
        disabled=bool(seat.visit.user),
    )


def _sit(number: int) -> None:
    st.query_params["seat"] = str(number)  # in the address, so that a reload keeps the person


def take_seat(store: Store, link: str) -> Seat:
    number = {str(n): n for n in range(MOST_SEATS)}.get(st.query_params.get("seat", ""))
    visit, carried_on = gate.visit(store, link, number)
    return Seat(link, visit, visit.read(), carried_on, number or 0)
