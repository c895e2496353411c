"""Choosing the costs and the rule to put to the stakeholders."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from metrics_core.analysis.choose.point import Point
from metrics_core.decision.meeting import agreeing
from metrics_core.decision.meeting.agreeing import FigureToAgree, Version, choices
from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import capital, counted, listed
from metrics_core.policy import AsDecided, FlagPolicy
from metrics_core.present.words import cost_lines, rules, verdict
from metrics_core.present.words import meeting as wording
from metrics_core.present.words.changes import outside_scores
from metrics_core.scenario import Words
from metrics_core.scenario.proposal import cases_of
from metrics_core.store import Meeting, Store
from pages.ui.kit import boxes, text, widgets
from pages.ui.meeting import views
from pages.ui.session import state


def _value(version: Version, words: Words) -> str:
    return cost_lines.value(version.line, words) if version.line else "Leave it out"


def _label(version: Version, words: Words) -> str:
    names = version.backers
    who = ["starting cost"] if version.starting else []
    if names:
        who.append(listed(names) if len(names) < 3 else f"{len(names)} proposals")
    value = _value(version, words)
    return f"{value} ({'; '.join(who)})" if who else value


_TYPED, _BOX = "Another threshold", "The threshold"


@dataclass(frozen=True)
class _Form:
    """The meeting as the page showed it. The controls are read when they are needed."""

    together: BinaryReport
    meeting: Meeting

    def key(self, name: str) -> str:
        """New with each motion, so that the controls start from it."""
        motion = self.meeting.motion
        return f"{name}-{self.meeting.project.id}-{motion and motion.id}"

    def versions(self, choice: FigureToAgree) -> dict[str, Version]:
        return {_value(version, self.together.words): version for version in choice.versions}

    def slot(self, choice: FigureToAgree) -> str:
        line = choice.line
        return self.key(f"pick-{line.id}-{cases_of(line, self.together.scenario)}-{line.name}")

    def picked(self, choice: FigureToAgree, held: Mapping[str, Any]) -> Version:
        """A pick is kept as the value itself, so a new proposal cannot shift what is selected."""
        return self.versions(choice).get(held.get(self.slot(choice), ""), choice.default)

    def agreed(self) -> BinaryReport:
        picked = [self.picked(c, st.session_state) for c in choices(self.meeting)]  # type: ignore[arg-type]
        return views.shared_report(self.together.predictions, agreeing.agreed(self.meeting, picked))

    def rules(self, agreed: BinaryReport) -> dict[str, FlagPolicy]:
        motion, agreement = self.meeting.motion, self.together.agreement
        name = wording.best_name(agreed).lower()
        best = f"The {name}" if agreed.choice.kind.follows_score else f"The rule {name}"
        points = {
            "The compromise": agreement.compromise if agreement else None,
            best: agreed.recommended,
            capital(agreed.baseline.rule): agreed.current,
        }
        rules = {"The last rule": motion.policy} if motion else {}
        rules |= {name: point.policy for name, point in points.items() if point}
        # Today's real decisions can be priced, but are no rule for new cases.
        usable = (name for name, rule in rules.items() if not isinstance(rule, AsDecided))
        return {name: rules[name] for name in usable if rules[name].actions == agreed.actions}

    def boxes(self) -> dict[str, str]:
        """The labels of the boxes for a rule that is typed, by key."""
        labels = [f"The threshold to {action}" for action in self.together.actions]
        return {self.key(f"typed-{n}"): label for n, label in enumerate(labels or [_BOX])}

    def point(self, agreed: BinaryReport) -> Point:
        choice = st.session_state[self.key("rule")]
        if policy := self.rules(agreed).get(choice):
            return agreed.follow(policy)
        if choice != _TYPED:
            raise InputError("No rule meets the limits with these costs. Choose another threshold.")
        typed = (boxes.read(label, key) for key, label in self.boxes().items())
        cuts = [None if number is None else agreed.score.typed(number) for number in typed]
        if agreed.actions and cuts != [None, None]:
            return agreed.problem.between(*cuts)
        if cuts[0] is None:
            raise InputError("Type the threshold to put forward.")
        return agreed.at(cuts[0])

    def send(self) -> None:
        agreed, motion = self.agreed(), self.meeting.motion
        replacing = motion.id if motion else None
        Store().put_forward(self.meeting.project.id, agreed, self.point(agreed), replacing)


def _kept(key: str, default: str, allowed: Container[str] | None = None) -> dict[str, Any]:
    """Keywords for a control whose value outlasts a reload."""
    value = st.session_state["work"].settings.get(key, default)
    value = value if allowed is None or value in allowed else default
    return widgets.bound(key, value, partial(state.set_setting, key))


def _costs(shown: _Form) -> None:
    words = shown.together.words
    found = [
        choice
        for choice in choices(shown.meeting)
        if not wording.is_undisputed(choice.line, (version.line for version in choice.versions))
    ]
    columns, picks = st.columns(min(len(found), 3) or 1), st.session_state["work"].settings
    for position, choice in enumerate(found):
        labels: Any = {k: _label(version, words) for k, version in shown.versions(choice).items()}
        slot, value = shown.slot(choice), _value(shown.picked(choice, picks), words)
        columns[position % 3].selectbox(
            text.literal(cost_lines.title(choice.line, words)),
            list(labels),
            format_func=labels.__getitem__,
            **widgets.bound(slot, value, partial(state.set_setting, slot)),
        )


def _preview(shown: _Form, agreed: BinaryReport) -> None:
    try:
        point = shown.point(agreed)
    except InputError as error:
        text.say(error.note, quiet=True)
        return
    if outside := outside_scores(agreed, point.policy):
        text.notice(outside, "warning")
    if not agreed.limits.allow(point.totals):
        text.notice(f"To {verdict.rule(point, agreed)} is outside the limits.", "warning")
    if given_up := rules.given_up(agreed, point):
        text.notice(f"{given_up} To put it forward instead, choose it on Costs.")
    text.table(wording.beside_cheapest(agreed, point), totals_of=agreed)


def form(together: BinaryReport, meeting: Meeting) -> None:
    shown, motion = _Form(together, meeting), meeting.motion
    _costs(shown)
    try:
        agreed = shown.agreed()
    except InputError as error:
        text.notice(error.note, "error", "These figures do not go together")
        return
    options = [*shown.rules(agreed), *([_TYPED] if agreed.has_score else [])]
    bound = _kept(shown.key("rule"), options[0], options)
    choice = st.radio("Threshold", options, horizontal=True, **bound)
    # The button comes before the preview, which would otherwise move it from under a click.
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if choice == _TYPED:
            for key, label in shown.boxes().items():
                boxes.typed_box(label, width=220, **_kept(key, ""))
        st.button(
            "Put this forward",
            key="put-forward",
            type="primary",
            on_click=widgets.attempt,
            args=(shown.send,),
        )
    if motion and not motion.decided and (live := sum(r.counts for r in meeting.responses)):
        text.say(f"A change voids the {counted(live, 'response', 'responses')} so far.", quiet=True)
    with st.container():
        _preview(shown, agreed)
