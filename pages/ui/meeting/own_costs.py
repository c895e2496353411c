"""Writing a proposal: the live panel, and help with a figure that is hard to name."""

import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from threading import BoundedSemaphore, Lock
from typing import Any

import streamlit as st

from metrics_core.analysis.choose.estimate import QUESTIONS, Estimate, estimate
from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport
from metrics_core.evaluation.binary.pooled import on_other_terms
from metrics_core.present.panel import panel_data, with_edits
from metrics_core.present.words import cost_lines, estimating
from metrics_core.present.words.meeting import beyond_the_pool
from metrics_core.scenario import Scenario, Words
from metrics_core.scenario.proposal import Part, changes_from, parts, standing, under
from metrics_core.scenario.scenario import Figure
from pages.ui.kit import text, widgets
from pages.ui.kit.panel import latest_edits, live_panel

UNREADABLE = "One of the costs above is not a number. Correct it before you submit."
Place = tuple[str, str]  # a part's id, and one of its figures
_estimating = Lock()
_waiting = BoundedSemaphore(8)  # a change by the analyst reruns everyone's page at once


@dataclass
class OwnCosts:
    """Only the changes are kept, so the other lines follow the analyst even during a visit."""

    key: str
    changes: tuple[Part, ...] = ()
    base: Scenario | None = None  # the analyst's, as the panel last showed it
    # Not from 0: a page that outlives its session must not take the new one's panel for its own.
    revision: int = field(default_factory=lambda: secrets.randbits(40))
    asked: Place | None = None  # the figure being estimated,
    answers: tuple[bool, ...] = ()  # the answers about it,
    asked_under: Scenario | None = None  # the figures that those answers were given at,
    estimated: Estimate | None = None  # and what they come to, while that is on screen
    unreadable: bool = False
    applied_at: object = None  # the time stamp of the last edits taken from the panel

    def take(self, full: Scenario, base: Scenario, held: Collection[str]) -> None:
        """An estimate stands until its own line is edited."""
        before, self.changes = self._asked_line(base), changes_from(base, full, held)
        if self._asked_line(base) != before:
            self.answers, self.estimated = (), None

    def _asked_line(self, base: Scenario) -> Part | None:
        lines = {part.id: part for part in parts(under(base, self.changes))}
        return lines.get(self.asked[0]) if self.asked else None

    def use_estimate(self) -> None:
        if (found := self.estimated) and self.base:
            held = [found.line.id, *(part.id for part in self.changes)]
            self.take(found.filled_into(under(self.base, self.changes)), self.base, held)
            self.reset_panel()

    def catch_up(self) -> None:
        edits = latest_edits(f"panel-{self.key}")
        if not isinstance(edits, dict) or self.base is None or edits.get("at") == self.applied_at:
            return
        if edits.get("revision") == self.revision:
            held = edits.get("held")
            self.take(
                with_edits(self.base, edits), self.base, held if isinstance(held, list) else ()
            )
            self.applied_at, self.unreadable = edits.get("at"), bool(edits.get("unreadable"))

    def finished(self) -> tuple[Part, ...]:
        """The changes on screen. A submit button's callback can run before the panel's own."""
        self.catch_up()
        if self.unreadable:
            raise InputError(UNREADABLE)
        self.use_estimate()
        return standing(self.base, self.changes) if self.base else self.changes

    def follow(self, base: Scenario) -> None:
        if self.base != base:
            self.base, self.changes = base, standing(base, self.changes)
            self.reset_panel()

    def reset_panel(self) -> None:
        self.revision, self.answers, self.unreadable = self.revision + 1, (), False
        self.estimated = None


def own_costs_for(key: str) -> OwnCosts:
    return st.session_state.setdefault(f"own-{key}", OwnCosts(key))


def _priced(report: BinaryReport, *, is_shared: bool) -> dict[str, Any]:
    """The saving on new cases is estimated for one person at a time.

    A few can wait their turn. Anyone else's headline gives the saving on the file, so that a crowd
    cannot hold up submissions.
    """
    if is_shared:  # on the analyst's figures, and so estimated once for everyone
        return panel_data(report)
    if not _waiting.acquire(blocking=False):
        return panel_data(report, estimated=False)
    try:
        with _estimating:
            note = beyond_the_pool(report)
            return panel_data(report) | {"notes": [{"text": note}] if note else []}
    finally:
        _waiting.release()


def edit(own: OwnCosts, report: BinaryReport, submitted: Sequence[Part] | None = None) -> None:
    """A stakeholder gives their `submitted` changes, and each line that differs is marked."""
    base = report.scenario
    own.follow(base)
    theirs = under(base, own.changes)
    mine = report if theirs == base else on_other_terms(report, theirs)

    given = [part.id for part in parts(base)]
    extra = {
        "revision": own.revision,
        "given": given,
        "held": [part.id for part in own.changes if part.id in given],
        "starting": [part.to_dict() for part in parts(base)],
        "submitted": None if submitted is None else [part.to_dict() for part in submitted],
        "brief": submitted is not None,
        # The questions below need the figures as they are now.
        "defers": submitted is not None and not st.session_state.get(f"estimate-{own.key}"),
    }
    live_panel(
        f"panel-{own.key}",
        _priced(mine, is_shared=mine is report) | extra,
        lambda _: own.catch_up(),
    )
    own.estimated = None
    if theirs.costs and mine.sweep.has_both_classes:
        with widgets.folded("Help me estimate", f"estimate-{own.key}") as fold:
            if fold.open:
                _estimate(own, mine)


def _titles(found: dict[Place, Figure], words: Words) -> dict[Place, str]:
    """A select box tells its options apart by their titles, so a repeat gets a number."""
    titles = [cost_lines.figure_title(*figure, words) for figure in found.values()]
    repeat = (titles[: n + 1].count(title) for n, title in enumerate(titles))
    return {k: f"{t} ({n})" if n > 1 else t for k, t, n in zip(found, titles, repeat, strict=True)}


def _estimate(own: OwnCosts, mine: BinaryReport) -> None:
    scenario, words = mine.scenario, mine.words
    unpriced = [(line, "each") for line in scenario.costs if not (line.each or line.per_amount)]
    figures = {(part.id, key): (part, key) for part, key in (*scenario.figures, *unpriced)}

    def answer(*answers: bool) -> None:
        own.answers = answers

    def ask_about(place: Place) -> None:
        own.asked, own.answers = place, ()

    if own.asked not in figures:
        ask_about(next(iter(figures)))
    # A folded box forgets its choice, so the choice is kept with the answers.
    chosen = st.selectbox(
        "Which cost is hard to put a figure on?",
        list(figures),
        format_func=_titles(figures, words).__getitem__,
        **widgets.bound(f"estimated-{own.key}", own.asked, ask_about),
    )
    if not (own.answers and own.asked_under):
        own.asked_under = scenario
    found = estimate(mine.sweep, own.asked_under, figures[chosen], own.answers)

    def fill_in() -> None:
        own.use_estimate()
        filled = next(p for p in parts(found.filled_into(scenario)) if p.id == found.line.id)
        st.session_state["done"] = f"Filled in: {cost_lines.sentence(filled, words)}."
        st.session_state[f"estimate-{own.key}"] = False

    if found.next_trade:
        step = f"Question {len(own.answers) + 1} of up to {QUESTIONS}. Figures are {mine.scope}."
        if scenario.has_limits:
            step += " Leave the limits aside for now."
        text.heading(estimating.either_or(found.next_trade, words, mine.actions), step)
    elif own.answers:
        own.estimated = found
        used = f"If you submit now, it is taken as {estimating.suggested(found, words)}."
        text.heading(estimating.estimated(found, words), used)
        text.say(estimating.in_money(found, mine))
        if caution := estimating.caution(found, own.base or scenario, words):
            text.notice(caution, "warning")
    else:
        text.heading(estimating.estimated(found, words, answered=False))
    with st.container(horizontal=True, key="one-click"):  # see page.js
        if found.next_trade:
            st.button("Yes, worth it", on_click=answer, args=(*own.answers, True))
            st.button("No, not worth it", on_click=answer, args=(*own.answers, False))
        elif own.answers:
            label = text.literal(f"Use {estimating.suggested(found, words)}")
            st.button(label, type="primary", on_click=widgets.attempt, args=(fill_in,))
        if own.answers:
            st.button("Start again", type="tertiary", on_click=answer)
