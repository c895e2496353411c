"""Choosing the costs and the rule to put to the stakeholders."""

from dataclasses import replace
from typing import Any

import streamlit as st

from metrics_core.analysis.point import Point
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import counted, listed
from metrics_core.present import cost_lines, verdict
from metrics_core.present import meeting as wording
from metrics_core.scenario import Cost
from metrics_core.store import Meeting, Store
from pages.ui import text, widgets


def _agreed_costs(together: BinaryReport, meeting: Meeting) -> list[Cost]:
    """For each line, the starting value or any proposed. The last terms are the default."""
    base, words, agreed = together.scenario.costs, together.words, []
    last, key = meeting.motion.scenario if meeting.motion else None, meeting.project.id
    own = meeting.own_lines()
    groups = wording.lines_in_play(base, [*together.proposals, *filter(None, [last])])
    columns = st.columns(min(len(groups), 3))
    for position, versions in enumerate(groups):
        first = versions[0]
        lines: dict[str, Cost | None] = {} if first in base else {"Leave it out": None}
        backers: dict[str, list[str]] = {}
        for line in versions:
            lines.setdefault(wording.line_value(line, words), line)
        for proposal, theirs in zip(together.proposals, own, strict=True):
            if (held := wording.holds(proposal, versions)) and held.id in theirs:
                backers.setdefault(wording.line_value(held, words), []).append(proposal.name)
        # The choice is kept as the value itself, so a new proposal cannot shift what is selected.
        who = {v: listed(n) if len(n) < 3 else f"{len(n)} proposals" for v, n in backers.items()}
        if first in base:
            start = wording.line_value(first, words)
            who[start] = f"starting cost; {who[start]}" if start in who else "starting cost"
        shown = {value: f"{value} ({who[value]})" if value in who else value for value in lines}
        slot, before = f"pick-{key}-{first.id}", last and wording.holds(last, versions)
        wanted = st.session_state.setdefault("picks", {}).get(
            slot, before and wording.line_value(before, words)
        )
        options: Any = list(lines)
        picked: Any = columns[position % 3].selectbox(
            text.literal(cost_lines.title(first, words)),
            options,
            format_func=shown.__getitem__,
            **widgets.bound(
                slot,
                wanted if wanted in lines else next(iter(lines)),
                lambda value, slot=slot: st.session_state["picks"].update({slot: value}),  # type: ignore[misc]
            ),
        )
        if chosen := lines[picked]:
            agreed.append(chosen if first in base else replace(chosen, id=""))
    return agreed


def _rule(agreed: BinaryReport, together: BinaryReport, key: str) -> Point | None:
    middle = together.agreement and together.agreement.compromise
    options = {
        "The compromise": middle and agreed.following(middle.rule, middle.threshold),
        "The cheapest for these costs": agreed.best,
        "Today's": agreed.current,
    }
    points = {name: point for name, point in options.items() if point}
    typed = ["Another threshold"] * agreed.has_score
    choice = st.radio("Threshold", [*points, *typed], horizontal=True, key=f"rule-{key}")
    if choice in points:
        return points[choice]
    slot = f"typed-{key}"
    cut = st.session_state.get(slot)
    widgets.number_box(
        "The threshold", f"{slot}-box", cut, lambda t: st.session_state.update({slot: t}), width=220
    )
    return None if cut is None else agreed.at(cut)


def form(together: BinaryReport, meeting: Meeting) -> None:
    project, motion = meeting.project, meeting.motion
    costs = _agreed_costs(together, meeting)
    agreed = BinaryReport(together.predictions, replace(project.scenario, costs=costs))
    point = _rule(agreed, together, project.id)
    if point is None:
        return
    text.table(wording.beside_cheapest(agreed, point))
    if not agreed.limits.allow(point.totals):
        text.notice(f"To {verdict.rule(point, agreed)} is outside the limits.", "warning")
    if motion and not motion.decided and (live := sum(not r.void for r in meeting.responses)):
        text.say(f"A change voids the {counted(live, 'response', 'responses')} so far.", quiet=True)
    st.button(
        "Put this forward",
        type="primary",
        on_click=widgets.attempt,
        args=(Store().put_forward, project.id, agreed, point, motion and motion.id),
    )
