"""Writing a proposal: the live panel, and help with a figure that is hard to name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from metrics_core.analysis.estimate import QUESTIONS, estimate
from metrics_core.evaluation import BinaryReport
from metrics_core.present import cost_lines, meeting
from metrics_core.present.panel import panel_data, with_edits
from metrics_core.scenario import Cost, Scenario
from metrics_core.scenario.proposal import applied, changes_from
from pages.ui import text, widgets
from pages.ui.panel import live_panel


@dataclass
class Draft:
    """Only the changes are kept, so the other lines follow the analyst even during a visit."""

    key: str
    changes: tuple[Cost, ...]
    base: Scenario | None = None  # the analyst's, as the panel last showed it
    revision: int = 0
    answers: tuple[bool, ...] = ()

    def take(self, costs: Sequence[Cost], base: Scenario) -> None:
        self.changes, self.answers = changes_from(base.costs, costs), ()


def draft_for(key: str, saved: tuple[Cost, ...] = ()) -> Draft:
    return st.session_state.setdefault(f"draft-{key}", Draft(key, saved))


def edit(draft: Draft, report: BinaryReport) -> None:
    base = report.scenario
    if draft.base != base:
        draft.base, draft.revision, draft.answers = base, draft.revision + 1, ()
    mine = BinaryReport(report.predictions, replace(base, costs=applied(base.costs, draft.changes)))

    def apply(edits: Any) -> None:
        draft.take(with_edits(base, edits).costs, base)

    extra = {"revision": draft.revision, "given": [line.id for line in base.costs]}
    live_panel(f"panel-{draft.key}", panel_data(mine) | extra, apply)
    if mine.scenario.costs and mine.sweep.has_both_classes:
        with widgets.folded("Help me estimate", f"estimate-{draft.key}") as fold:
            if fold.open:
                _estimate(draft, mine, base)


def _estimate(draft: Draft, mine: BinaryReport, base: Scenario) -> None:
    costs, words = mine.scenario.costs, mine.words
    lines = {line.id: line for line in costs}

    def answer(*answers: bool) -> None:
        draft.answers = answers

    chosen = st.selectbox(
        "Which cost is hard to put a figure on?",
        list(lines),
        format_func=lambda line_id: cost_lines.title(lines[line_id], words),
        key=f"estimated-{draft.key}",
        on_change=answer,
    )
    found = estimate(mine.sweep, costs, lines[chosen], draft.answers)

    def fill_in() -> None:
        draft.take([found.filled_in if line.id == chosen else line for line in costs], base)
        draft.revision += 1
        st.session_state[f"estimate-{draft.key}"] = False

    if found.next_trade:
        step = f"Question {len(draft.answers) + 1} of up to {QUESTIONS}. Figures are {mine.scope}."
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
