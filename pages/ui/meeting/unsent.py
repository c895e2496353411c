"""What a stakeholder has typed but not submitted. Their browser keeps it: see keeper.js."""

import hashlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st

from metrics_core.errors import InputError
from metrics_core.scenario import Proposal, Scenario, checks
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.scenario.proposal import applied, changes_from
from metrics_core.scenario.scenario import LONGEST_REASON
from metrics_core.store import Project, Store
from pages.ui.meeting.draft import Draft, draft_for
from pages.ui.meeting.seats import Seat
from pages.ui.state import fresh_id

NAME, REASON = "my-name", "my-reason"  # the keys of the two text boxes
_DAYS_KEPT, _MOST_PROJECTS = 30, 10
_SCRIPT = Path(__file__).with_name("keeper.js").read_text("utf-8")


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


@dataclass
class Unsent:
    """A draft lies over one version of the proposal. A submission from any device replaces it."""

    draft: Draft
    slot: str  # in the browser: the project's, or another for someone on a personal link
    submitted: Proposal | None = None
    known_as: str = ""  # the name on their proposal, or else on their response
    turn: str = field(default_factory=fresh_id)  # when it changes, the browser looks at its copy
    restore: bool = True  # and hands that over, or else drops it
    restored: bool = False

    @property
    def _saved(self) -> tuple[Any, str, str]:
        sent = self.submitted
        return (sent.changes, sent.name, sent.reason) if sent else ((), self.known_as, "")

    def exists(self, project: Project) -> bool:
        changes, name, reason = self._saved
        base = project.scenario.costs
        return (
            {line.id for line in changes} != {line.id for line in self.draft.changes}
            or applied(base, changes) != applied(base, self.draft.changes)
            or (name, reason) != (st.session_state[NAME].strip(), st.session_state[REASON].strip())
        )

    def show_submitted(self) -> None:
        self.draft.changes, st.session_state[NAME], st.session_state[REASON] = self._saved
        self.draft.reset_panel()

    def settle(self, submitted: Proposal | None) -> None:
        """Nothing is waiting any longer, so the browser's copy goes."""
        self.submitted, self.turn, self.restore, self.restored = submitted, fresh_id(), False, False

    def discard(self) -> None:
        self.settle(self.submitted)
        self.show_submitted()

    def take_back(self, kept: Any, project: Project) -> None:
        """The browser's copy is checked like any other input, and dropped if it is unusable."""
        if not (self.restore and isinstance(kept, dict) and kept.get("turn") == self.turn):
            return
        changes, name, reason = self._saved
        base = project.scenario.costs
        try:
            name = checks.text(kept.get("name", name), "The name", LONGEST_NAME)
            reason = checks.text(kept.get("reason", reason), "The reason", LONGEST_REASON)
            if "changes" in kept:
                lines = Scenario.from_dict({"costs": kept["changes"]}).costs
                changes = changes_from(base, applied(base, lines), [line.id for line in lines])
                Store().check_proposal(project, Proposal("Draft", changes))
        except InputError:
            self.discard()
            return
        self.draft.changes, st.session_state[NAME], st.session_state[REASON] = changes, name, reason
        self.draft.reset_panel()
        self.restore, self.restored = False, self.exists(project)

    def keep(self, project: Project) -> None:
        """Mount the script that does the keeping."""
        changed = self.draft.changes != self._saved[0]
        st.components.v2.component("draft_keeper", js=_SCRIPT)(
            key="keeper",
            data={
                "project": self.slot,
                "over": _digest(self.submitted),
                "turn": self.turn,
                "restore": self.restore,
                "revision": self.draft.revision,
                "changes": [asdict(line) for line in self.draft.changes] if changed else None,
                "boxes": {"name": NAME, "reason": REASON},
                "days": _DAYS_KEPT,
                "most": _MOST_PROJECTS,
            },
            on_kept_change=lambda: self.take_back(st.session_state["keeper"].get("kept"), project),
        )


def unsent_for(seat: Seat, submitted: Proposal | None) -> Unsent:
    project, known_as = seat.meeting.project, seat.name
    unsent: Unsent | None = st.session_state.get("unsent")
    if unsent is None or unsent.draft.key != project.id:
        guest = _digest(seat.visit.owner) if seat.carried_on else ""
        unsent = Unsent(draft_for(project.id), project.id + guest, submitted, known_as)
        st.session_state["unsent"] = unsent
        unsent.show_submitted()
    if unsent.draft.base and unsent.draft.base.costs != project.scenario.costs:
        st.toast("The analyst has changed the costs. Figures without a tick have followed.")
    unsent.draft.follow(project.scenario)
    if unsent.submitted != submitted:
        unsent.settle(submitted)
        unsent.show_submitted()
    if unsent.known_as != known_as and st.session_state[NAME] == unsent.known_as:
        st.session_state[NAME] = known_as
    unsent.known_as = known_as
    return unsent
