"""What the analyst and the stakeholders both see of the meeting."""

from collections.abc import Callable, Hashable
from functools import partial
from threading import Condition

import streamlit as st
from cachetools import LRUCache, cached

from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.uncertainty.expected import Expected
from metrics_core.evaluation import BinaryReport
from metrics_core.evaluation.binary.pooled import Pool, PooledReport, on_other_terms
from metrics_core.formats import listed
from metrics_core.lazy import remembered
from metrics_core.predictions import Predictions
from metrics_core.present.figures.agreement import cost_curves, has_curves
from metrics_core.present.words import dependence, earlier, promises, rules, verdict
from metrics_core.present.words import meeting as wording
from metrics_core.present.words import responses as answered
from metrics_core.scenario import Scenario
from metrics_core.store import Meeting, Motion, Store
from pages.ui.kit import text, widgets


def _recent_reports(_: object) -> Callable[[Hashable, Callable[[], BinaryReport]], BinaryReport]:
    """Reports are large, so fewer are kept than `remembered` would keep."""
    return cached(LRUCache(8), key=lambda key, _: key, condition=Condition())(
        lambda _, make: make()
    )


def _shared(owner: object, key: Hashable, make: Callable[[], BinaryReport]) -> BinaryReport:
    """Everyone in a meeting looks at the same few reports, so each is worked out once."""
    return remembered(owner, _recent_reports)(key, make)


def shared_report(rows: Predictions, scenario: Scenario, *proposals: Scenario) -> BinaryReport:
    """Exact, and so for the analyst's pages only."""
    return _shared(rows, (scenario, proposals), lambda: BinaryReport(rows, scenario, proposals))


def pooled_report(rows: Predictions, meeting: Meeting) -> BinaryReport:
    """The stakeholders' report on the published terms. All that they are sent comes from it."""
    scenario, put = meeting.project.scenario, meeting.motion

    def make() -> BinaryReport:
        shown: list[Point] = []
        if put:
            then = shared_report(rows_for(meeting, put), put.scenario)
            shown = [point for point in (then.follow(put.policy), then.current) if point]
        return PooledReport(Pool(shared_report(rows, scenario), shown), rows, scenario)

    return _shared(rows, ("pooled", scenario, put and (put.policy, put.scenario)), make)


def _like(
    report: BinaryReport, rows: Predictions, scenario: Scenario, *proposals: Scenario
) -> BinaryReport:
    """Pooled if `report` is."""
    if not isinstance(report, PooledReport):
        return shared_report(rows, scenario, *proposals)
    make = partial(on_other_terms, report, scenario, proposals, rows)
    return _shared(report, (rows, scenario, proposals), make)


def with_proposals(report: BinaryReport, meeting: Meeting) -> BinaryReport:
    full = meeting.scenarios().values()
    return _like(report, report.predictions, meeting.project.scenario, *full)


def proposals(report: BinaryReport, meeting: Meeting) -> None:
    middle, curves = report.agreement, has_curves(report)
    if middle and curves:
        widgets.chart(cost_curves(report, middle), f"Each proposal's cost curve, {report.scope}")
    if report.proposals:
        text.table(wording.side_by_side(report, meeting.own_lines()), totals_of=report)
        key = "* a figure that they gave or stand by; the rest follow the analyst's starting costs."
        if curves:
            key += " ◆ marks each one's own best."
        text.say(f"{key} {wording.how_compared(report)}", quiet=True)
    if waiting := [e.proposal.name for e in meeting.proposals if meeting.is_unconfirmed(e)]:
        text.say(f"From an earlier round, and not yet confirmed: {listed(waiting)}.", quiet=True)
    aside = listed([entry.proposal.name for entry in meeting.proposals if entry.set_aside])
    text.say(aside and f"Set aside, and not counted: {aside}.", quiet=True)
    full = meeting.scenarios(set_aside=True)
    heard = (full[entry.id] for entry in meeting.proposals if not entry.set_aside)
    text.say(*(f"{p.name}: “{p.reason}”" for p in heard if p.reason))


def motion(
    published: BinaryReport, meeting: Meeting, put: Motion, status: str, yours: str = ""
) -> None:
    """For a stakeholder, whose report is pooled, thresholds and formulas are folded away."""
    report, expected = _like(published, rows_for(meeting, put), put.scenario), put.evidence.expected
    point, is_brief = report.follow(put.policy), isinstance(published, PooledReport)
    headline, detail = wording.what_it_does(report, point)
    text.heading(f"{status}: {headline}")
    if not put.decided and (broken := wording.newly_broken(published, report, put.policy)):
        text.notice(broken, "warning")
    if put.question != meeting.project.question:
        asked = put.question or wording.default_question(report.words)
        text.say(f"This answers the question as it was put, which the record keeps: “{asked}”")
    if point.cost is not None:
        promise = promises.promise(report, Expected(**dict(expected)) if expected else None)
        text.say(f"{promise} {dependence.caveat(report)}".strip())
    text.say(detail, yours)
    explanation = put.policy.explanation(report.words)
    with widgets.fold("The rule, and the costs behind it") if is_brief else st.container():
        text.say(f"The rule: {put.policy.sentence(report.words)}.")
        text.parts(explanation.parts)
        text.say(" ".join(wording.assumptions(put.scenario, report.words)), quiet=True)
    title, beside = earlier.without_baseline(report)
    if beside and point.is_same(report.recommended):
        with widgets.fold(title):
            text.parts(beside)
    with widgets.fold(f"Beside the best rule, and {report.baseline.name}", expanded=not is_brief):
        text.table(wording.beside_cheapest(report, point), totals_of=report)
        if choices := rules.by_choice(point, report.words):
            text.table(choices)
    if explanation.formula:
        with widgets.fold("The formula"):
            text.say("\n".join(explanation.formula))


def rows_for(meeting: Meeting, put: Motion) -> Predictions:
    """With the baseline that it was put forward against: a decision is not its own baseline."""
    before = put.evidence.earlier
    return Store().rows_after(meeting.project, before.number if before else None)


def in_force(meeting: Meeting, *, brief: bool = False) -> None:
    """While something new is open, the last decision still holds."""
    if (record := meeting.latest) and meeting.in_force != meeting.motion:
        rule = record.policy.sentence(record.agreed.words)
        lineage = meeting.project.round.lineage
        is_of_old_model = meeting.in_force and meeting.in_force.round < meeting.project.round.number
        if is_of_old_model and lineage and not lineage.same_model:
            rule += " by the earlier model"
        said = f"The rule: {rule}."
        if brief:
            acts = verdict.acts(record.outcomes, record.agreed.words)
            said = f"It was to {acts} {record.scope_elsewhere}."
        text.notice(
            f"{said} It holds until another decision is recorded.",
            title=f"In force: decision {record.number}, of {record.date}",
        )


def responses(meeting: Meeting) -> None:
    with st.container():
        if meeting.responses:
            text.table(answered.table(meeting))
        text.say(answered.waiting(meeting))
