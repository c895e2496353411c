"""Writing a proposal: the live panel, and help with a figure that is hard to name."""

import secrets
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, replace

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
    changes: tuple[Cost, ...] = ()
    base: Scenario | None = None  # the analyst's, as the panel last showed it
    # Not from 0: a page that outlives its session must not take the new one's panel for its own.
    revision: int = field(default_factory=lambda: secrets.randbits(40))
    answers: tuple[bool, ...] = ()
    unreadable: bool = False
    applied_at: object = None  # the time stamp of the last edits taken from the panel

    def take(self, costs: Sequence[Cost], base: Scenario, held: Collection[str]) -> None:
        self.changes, self.answers = changes_from(base.costs, costs, held), ()

    def catch_up(self) -> None:
        edits = latest_edits(f"panel-{self.key}")
        if not isinstance(edits, dict) or self.base is None or edits.get("at") == self.applied_at:
            return
        if edits.get("revision") == self.revision:
            held = edits.get("held")
            costs = with_edits(self.base, edits).costs
            self.take(costs, self.base, held if isinstance(held, list) else ())
            self.applied_at, self.unreadable = edits.get("at"), bool(edits.get("unreadable"))

    def finished(self) -> tuple[Cost, ...]:
        """The changes on screen. A submit button's callback can run before the panel's own."""
        self.catch_up()
        if self.unreadable:
            raise InputError(UNREADABLE)
        return self.changes

    def follow(self, base: Scenario) -> None:
        if self.base != base:
            self.base = base
            self.reset_panel()

    def reset_panel(self) -> None:
        self.revision, self.answers, self.unreadable = self.revision + 1, (), False


def draft_for(key: str) -> Draft:
    return st.session_state.setdefault(f"draft-{key}", Draft(key))


def edit(draft: Draft, report: BinaryReport, submitted: Sequence[Cost] | None = None) -> None:
    """Given the `submitted` changes, the panel marks each line that differs from them."""
    base = report.scenario
    draft.follow(base)
    mine = BinaryReport(report.predictions, replace(base, costs=applied(base.costs, draft.changes)))

    given = [line.id for line in base.costs]
    extra = {
        "revision": draft.revision,
        "given": given,
        "held": [line.id for line in draft.changes if line.id in given],
        "starting": [asdict(line) for line in base.costs],
        "submitted": None if submitted is None else [asdict(line) for line in submitted],
    }
    live_panel(f"panel-{draft.key}", panel_data(mine) | extra, lambda _: draft.catch_up())
    if mine.scenario.costs and mine.sweep.has_both_classes:
        with widgets.folded("Help me estimate", f"estimate-{draft.key}") as fold:
            if fold.open:
                _estimate(draft, mine, base)


def _estimate(draft: Draft, mine: BinaryReport, base: Scenario) -> None:
    costs, words = mine.scenario.costs, mine.words
    lines = {
        (line.id, part): line
        for line in costs
        for part in ("per_amount", "each")
        if getattr(line, part) or (part == "each" and not line.per_amount)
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
        filled = [found.filled_in if line.id == chosen[0] else line for line in costs]
        draft.take(filled, base, [chosen[0], *(line.id for line in draft.changes)])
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
