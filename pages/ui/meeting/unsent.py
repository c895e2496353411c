"""What a stakeholder has typed but not submitted. Their browser keeps it: see keeper.js."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import streamlit as st

from metrics_core.decision.meeting.publishing import renamed
from metrics_core.errors import InputError
from metrics_core.scenario import Proposal, Scenario, valid
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.scenario.proposal import Part, changes_from, linked, part_from, standing, under
from metrics_core.scenario.scenario import LONGEST_REASON
from metrics_core.store import Project, Store, Submitted
from pages.ui.meeting.own_costs import OwnCosts, own_costs_for
from pages.ui.meeting.seats import NAME, Seat
from pages.ui.session.state import fresh_id

REASON = "my-reason"  # the key of its text box
_DAYS_KEPT, _MOST_PROJECTS = 30, 10
_SCRIPT = Path(__file__).with_name("keeper.js").read_text("utf-8")


def _digest(value: object) -> str:
    """Browsers hold digests from before a line had these fields."""
    written = repr(value).replace(", same_as=''", "").replace("spend=None", "spend=False")
    written = written.replace(", column='', times=(), unless=(), spend=False, action=''", "")
    return hashlib.sha256(written.encode()).hexdigest()[:16]


def _parts_in(kept: Any) -> list[Part]:
    try:
        return [part_from(part) for part in kept]
    except (TypeError, AttributeError):
        raise InputError("What the browser kept cannot be read.") from None


def _as_sent(entry: Submitted | None) -> Proposal | None:
    return replace(entry.proposal, changes=entry.sent) if entry else None


@dataclass
class Unsent:
    """It lies over one version of the proposal. A submission from any device replaces it."""

    own: OwnCosts
    slot: str  # in the browser: the project's, or another for anyone but its first user
    owner: str
    entry: Submitted | None = None
    over: Proposal | None = None  # that proposal as it was sent
    known_as: str = ""  # the name on their proposal, or else on their response
    turn: str = field(default_factory=fresh_id)  # when it changes, the browser looks at its copy
    restore: bool = True  # and hands that over, or else drops it
    restored: bool = False
    seen: Scenario | None = None  # the published figures that they knew before this visit

    @property
    def _saved(self) -> tuple[Any, str, str]:
        sent = self.entry and self.entry.proposal
        return (sent.changes, sent.name, sent.reason) if sent else ((), self.known_as, "")

    def has_new_figures(self, project: Project) -> bool:
        base = project.scenario
        return set(standing(base, self._saved[0])) != set(standing(base, self.own.changes))

    def exists(self, project: Project) -> bool:
        typed = st.session_state[NAME].strip(), st.session_state[REASON].strip()
        return self.has_new_figures(project) or typed != self._saved[1:]

    def show_submitted(self) -> None:
        self.own.changes, st.session_state[NAME], st.session_state[REASON] = self._saved
        self.own.reset_panel()

    def settle(self, sent: Proposal | None) -> None:
        """Nothing is waiting any longer, so the browser's copy goes."""
        self.over, self.turn, self.restore, self.restored = sent, fresh_id(), False, False

    def discard(self) -> None:
        self.settle(_as_sent(self.entry))
        self.show_submitted()

    def recall(self, seen: Any) -> None:
        """What the browser says was published when it was last here."""
        with suppress(InputError):
            self.seen = Scenario.from_json(seen) if isinstance(seen, str) else self.seen

    def take_back(self, kept: Any, project: Project) -> None:
        """The browser's copy is checked like any other input, and dropped if it is unusable."""
        if not (self.restore and isinstance(kept, dict) and kept.get("turn") == self.turn):
            return
        changes, name, reason = self._saved
        base = project.scenario
        try:
            name = valid.text(kept.get("name", name), "The name", LONGEST_NAME)
            reason = valid.text(kept.get("reason", reason), "The reason", LONGEST_REASON)
            if "changes" in kept:
                lines = _parts_in(kept["changes"])
                if self.entry:
                    lines = renamed(lines, self.entry.sent, self.entry.proposal.changes)
                held = [part.id for part in linked(base, lines)]
                changes = changes_from(base, under(base, lines), held)
                Store().check_proposal(project, Proposal("Unsent", changes))
        except InputError:
            self.discard()
            return
        self.own.changes, st.session_state[NAME], st.session_state[REASON] = changes, name, reason
        self.own.reset_panel()
        self.restore, self.restored = False, self.exists(project)

    def keep(self, project: Project) -> None:
        """Mount the script that does the keeping."""
        changed = self.own.changes != self._saved[0]
        st.components.v2.component("draft_keeper", js=_SCRIPT)(
            key="keeper",
            data={
                "project": self.slot,
                "over": _digest(self.over),
                "published": project.scenario.to_json(),
                "turn": self.turn,
                "restore": self.restore,
                "revision": self.own.revision,
                "changes": [line.to_dict() for line in self.own.changes] if changed else None,
                "boxes": {"name": NAME, "reason": REASON},
                "days": _DAYS_KEPT,
                "most": _MOST_PROJECTS,
            },
            on_kept_change=lambda: self.take_back(st.session_state["keeper"].get("kept"), project),
            on_seen_change=lambda: self.recall(st.session_state["keeper"].get("seen")),
        )


def unsent_for(seat: Seat, entry: Submitted | None) -> Unsent:
    project, known_as, owner = seat.meeting.project, seat.name, seat.visit.owner
    unsent: Unsent | None = st.session_state.get("unsent")
    slot = project.id + _digest(owner) * bool(seat.carried_on or seat.visit.user or seat.number)
    if unsent is None or unsent.own.key != project.id:
        own = own_costs_for(project.id)
        unsent = Unsent(own, slot, owner, entry, _as_sent(entry), known_as)
        unsent.seen = project.scenario
        st.session_state["unsent"] = unsent
        unsent.show_submitted()
    if unsent.own.base and unsent.own.base != project.scenario:
        st.toast("The analyst has published changes. They are listed at the top of the page.")
    before, unsent.entry = unsent.entry, entry
    if unsent.owner != owner or unsent.over != _as_sent(entry):
        unsent.owner, unsent.slot, unsent.known_as = owner, slot, known_as
        unsent.discard()
    elif before and entry and before.sent == entry.sent:
        moves = before.proposal.changes, entry.proposal.changes
        unsent.own.changes = tuple(renamed(unsent.own.changes, *moves))
    unsent.own.follow(project.scenario)
    if unsent.known_as != known_as and st.session_state[NAME] == unsent.known_as:
        st.session_state[NAME] = known_as
    unsent.known_as = known_as
    return unsent
