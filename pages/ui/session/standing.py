"""Where a project's decision stands, wherever its rule or its rows are shown."""

from functools import lru_cache
from typing import NamedTuple

import streamlit as st

from metrics_core.decision.check.history import History
from metrics_core.decision.record import Record
from metrics_core.present.words import checks, rounds
from metrics_core.store import Project, Store
from pages.ui.kit import text, widgets
from pages.ui.session import sizes, state


class DecisionInForce(NamedTuple):
    record: Record
    history: History | None
    is_of_this_round: bool

    @property
    def has_failed(self) -> bool:
        return bool(self.history and self.history.failure)

    @property
    def summary(self) -> str:
        record = self.record
        return (
            f"{rounds.in_force(record)} {rounds.last_check(self.history)} {rounds.review(record)}"
        )


def of(project: Project | None) -> DecisionInForce | None:
    if project is None or project.decision is None:
        return None
    return _read(Store().database, project.id, project.activity, project.saved_at)


@lru_cache(64)
def _read(_: object, project_id: str, *version: object) -> DecisionInForce | None:
    """Judging the kept checks is slow, and any change to them changes their project's version."""
    store = Store()
    meeting = store.meeting_of(project_id)
    if meeting.latest is None or meeting.in_force is None:
        return None
    is_of_this_round = meeting.in_force.round == meeting.project.round.number
    return DecisionInForce(meeting.latest, store.check_history(meeting.latest), is_of_this_round)


def offer_agreed_costs(in_force: DecisionInForce | None) -> None:
    """A meeting seldom agrees on the analyst's own figures, which the other pages go on using."""
    work = state.current()
    with st.container(key="agreed-costs"):
        if not (work and in_force and in_force.is_of_this_round):
            return
        agreed = work.scenario.with_costs_of(in_force.record.agreed)
        if agreed != work.scenario:
            with st.container(horizontal=True, vertical_alignment="center"):
                text.say(
                    "The figures below are at your own costs, not the agreed ones.", quiet=True
                )
                st.button(
                    "Use the agreed costs",
                    on_click=widgets.attempt,
                    args=(sizes.set_scenario, agreed),
                )


def strip(project: Project | None) -> DecisionInForce | None:
    """One line, with the next step if the rule has failed."""
    found = of(project)
    text.keep(found and found.record)
    with st.container(key="standing"):
        if project is None or found is None:
            return None
        if not found.is_of_this_round:
            title = f"Deciding again, on {project.dataset['title'] or 'a later file'}"
            text.notice(found.summary, title=title)
        elif found.history and found.has_failed:
            fact = checks.course(found.history).fact
            title = f"Decision {found.record.number} has failed its check"
            text.notice(f"{fact} {found.summary}", "error", title)
            label = "Add a later file, and decide again"
            st.page_link("pages/project.py", label=label, icon=":material/arrow_forward:")
        else:
            text.notice(found.summary)
    return found
