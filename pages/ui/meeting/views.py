"""What the analyst and the stakeholders both see of the meeting."""

from threading import Lock

import streamlit as st
from cachetools import LRUCache

from metrics_core.analysis.uncertainty.expected import Expected
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import listed
from metrics_core.lazy import once
from metrics_core.predictions import Predictions
from metrics_core.present.figures.agreement import cost_curves, has_curves
from metrics_core.present.words import dependence, earlier, promises, rules
from metrics_core.present.words import meeting as wording
from metrics_core.present.words import responses as answered
from metrics_core.scenario import Scenario
from metrics_core.store import Meeting, Motion, Store
from pages.ui.kit import text, widgets

_lock = Lock()


def shared_report(rows: Predictions, scenario: Scenario, *proposals: Scenario) -> BinaryReport:
    """Everyone in a meeting looks at the same few reports, so each is worked out once."""
    recent: LRUCache = once(rows, "meeting reports", lambda: LRUCache(8))
    with _lock:
        report = recent.get((scenario, proposals))
    if report is None:
        report = BinaryReport(rows, scenario, proposals)
        with _lock:
            recent[scenario, proposals] = report
    return report


def with_proposals(report: BinaryReport, meeting: Meeting) -> BinaryReport:
    full = meeting.scenarios().values()
    return shared_report(report.predictions, meeting.project.scenario, *full)


def proposals(report: BinaryReport, meeting: Meeting) -> None:
    middle, curves = report.agreement, has_curves(report)
    if middle and curves:
        widgets.chart(cost_curves(report, middle), "Each proposal's cost curve")
    if report.proposals:
        text.table(wording.side_by_side(report, meeting.own_lines()))
        text.say(
            "* a figure that they gave or stand by; the rest follow the analyst's starting costs. "
            + "◆ marks each one's own best. " * curves
            + wording.how_compared(report),
            quiet=True,
        )
    if waiting := [e.proposal.name for e in meeting.proposals if meeting.is_unconfirmed(e)]:
        text.say(f"From an earlier round, and not yet confirmed: {listed(waiting)}.", quiet=True)
    aside = listed([entry.proposal.name for entry in meeting.proposals if entry.set_aside])
    text.say(aside and f"Set aside, and not counted: {aside}.", quiet=True)
    full = meeting.scenarios(set_aside=True)
    heard = (full[entry.id] for entry in meeting.proposals if not entry.set_aside)
    text.say(*(f"{p.name}: “{p.reason}”" for p in heard if p.reason))


def motion(
    predictions: Predictions, put: Motion, status: str, question: str, *, unfolded: bool = False
) -> None:
    """`question` is the one that is published now."""
    report, expected = shared_report(predictions, put.scenario), put.evidence.expected
    point = report.follow(put.policy)
    headline, detail = wording.what_it_does(report, point)
    text.heading(f"{status}: {headline}")
    if put.question != question:
        asked = put.question or wording.default_question(report.words)
        text.say(f"This answers the question as it was put, which the record keeps: “{asked}”")
    priced = point.cost is not None
    if priced:
        promise = promises.promise(report, Expected(**dict(expected)) if expected else None)
        text.say(f"{promise} {dependence.caveat(report)}".strip())
    text.say(detail)
    explanation = put.policy.explanation(report.words)
    text.parts(explanation.parts)
    text.say(" ".join(wording.assumptions(put.scenario, report.words)), quiet=True)
    title, beside = earlier.without_baseline(report)
    if beside and point.is_same(report.recommended):
        with widgets.fold(title):
            text.parts(beside)
    with widgets.fold(f"Beside the best rule, and {report.baseline.name}", expanded=unfolded):
        text.table(wording.beside_cheapest(report, point))
        if choices := rules.by_choice(point, report.words):
            text.table(choices)
    if explanation.formula:
        with widgets.fold("The formula"):
            text.say("\n".join(explanation.formula))


def rows_for(meeting: Meeting, put: Motion) -> Predictions:
    """With the baseline that it was put forward against: a decision is not its own baseline."""
    before = put.evidence.earlier
    return Store().rows_after(meeting.project, before.number if before else None)


def in_force(meeting: Meeting) -> None:
    """While something new is open, the last decision still holds."""
    if (record := meeting.latest) and meeting.in_force != meeting.motion:
        rule = record.policy.sentence(record.agreed.words)
        lineage = meeting.project.round.lineage
        is_of_old_model = meeting.in_force and meeting.in_force.round < meeting.project.round.number
        if is_of_old_model and lineage and not lineage.same_model:
            rule += " by the earlier model"
        text.notice(
            f"The rule: {rule}. It holds until another decision is recorded.",
            title=f"In force: decision {record.number}, of {record.date}",
        )


def responses(meeting: Meeting) -> None:
    with st.container():
        if meeting.responses:
            text.table(answered.table(meeting))
        text.say(answered.waiting(meeting))
