"""Writing a proposal: the live panel, and help with a figure that is hard to name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import streamlit as st

from metrics_core.analysis.estimate import QUESTIONS, estimate
from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport
from metrics_core.present import cost_lines, meeting
from metrics_core.present.panel import panel_data, with_edits
from metrics_core.scenario import Cost, Scenario
from metrics_core.scenario.proposal import applied, changes_from
from pages.ui import text, widgets
from pages.ui.panel import latest_edits, live_panel

UNREADABLE = "One of the costs above is not a number. Correct it before you submit."


@dataclass
class Draft:
    """Only the changes are kept, so the other lines follow the analyst even during a visit."""

    key: str
    changes: tuple[Cost, ...]
    base: Scenario | None = None  # the analyst's, as the panel last showed it
    revision: int = 0
    answers: tuple[bool, ...] = ()
    unreadable: bool = False
    applied_at: object = None  # the time stamp of the last edits taken from the panel

    def take(self, costs: Sequence[Cost], base: Scenario) -> None:
        # A figure of their own stays theirs, even while the analyst happens to have the same.
        changed = {line.id: line for line in changes_from(base.costs, costs)}
        held = {line.id: line for line in self.changes if line in costs}
        self.changes, self.answers = tuple((held | changed).values()), ()

    def catch_up(self) -> None:
        edits = latest_edits(f"panel-{self.key}")
        if not isinstance(edits, dict) or self.base is None or edits.get("at") == self.applied_at:
            return
        if edits.get("revision") == self.revision:
            self.take(with_edits(self.base, edits).costs, self.base)
            self.applied_at, self.unreadable = edits.get("at"), bool(edits.get("unreadable"))

    def finished(self) -> tuple[Cost, ...]:
        """The changes on screen. A submit button's callback can run before the panel's own."""
        self.catch_up()
        if self.unreadable:
            raise InputError(UNREADABLE)
        return self.changes

    def reset_panel(self) -> None:
        self.revision, self.answers, self.unreadable = self.revision + 1, (), False


def draft_for(key: str, saved: tuple[Cost, ...] = ()) -> Draft:
    return st.session_state.setdefault(f"draft-{key}", Draft(key, saved))


def edit(draft: Draft, report: BinaryReport) -> None:
    base = report.scenario
    if draft.base != base:
        draft.base = base
        draft.reset_panel()
    mine = BinaryReport(report.predictions, replace(base, costs=applied(base.costs, draft.changes)))

    extra = {"revision": draft.revision, "given": [line.id for line in base.costs]}
    live_panel(f"panel-{draft.key}", panel_data(mine) | extra, lambda _: draft.catch_up())
    if mine.scenario.costs and mine.sweep.has_both_classes:
        with widgets.folded("Help me estimate", f"estimate-{draft.key}") as fold:
            if fold.open:
                _estimate(draft, mine, base)


def _estimate(draft: Draft, mine: BinaryReport, base: Scenario) -> None:
    costs, words = mine.scenario.costs, mine.words
    lines = {
        (line.id, field): line
        for line in costs
        for field in ("per_amount", "each")
        if getattr(line, field) or (field == "each" and not line.per_amount)
    }

    def answer(*answers: bool) -> None:
        draft.answers = answers

    chosen = st.selectbox(
        "Which cost is hard to put a figure on?",
        list(lines),
        format_func=lambda key: cost_lines.figure_title(lines[key], key[1], words),
        key=f"estimated-{draft.key}",
        on_change=answer,
    )
    found = estimate(mine.sweep, costs, lines[chosen], chosen[1], draft.answers)

    def fill_in() -> None:
        draft.take([found.filled_in if line.id == chosen[0] else line for line in costs], base)
        draft.reset_panel()
        st.session_state["done"] = f"Filled in: {cost_lines.sentence(found.filled_in, words)}."
        st.session_state[f"estimate-{draft.key}"] = False

    if found.next_trade:
        step = f"Question {len(draft.answers) + 1} of up to {QUESTIONS}. Figures are {mine.scope}."
        step += " Leave the limits aside for now." * mine.scenario.has_limits
        text.heading(meeting.either_or(found.next_trade, words), step)
    else:
        text.heading(meeting.estimated(found, words))
    with st.container(horizontal=True):
        if found.next_trade:
            st.button("Yes, worth it", on_click=answer, args=(*draft.answers, True))
            st.button("No, not worth it", on_click=answer, args=(*draft.answers, False))
        elif draft.answers:
            st.button(
                text.literal(f"Use {meeting.suggested(found, words)}"),
                type="primary",
                on_click=fill_in,
            )
        if draft.answers:
            st.button("Start again", type="tertiary", on_click=answer)
