"""The rule for production, and the cases that it flags and misses."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from metrics_core.analysis.choose.point import Point
from metrics_core.decision.record import Record
from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import capital, count, counted, listed
from metrics_core.notes import for_readers, worded
from metrics_core.policy import DIALECTS, Policy
from metrics_core.present.exports import answers, cases, choices
from pages.ui.export.files import download
from pages.ui.kit import text
from pages.ui.session import rereading, state
from pages.ui.session.standing import DecisionInForce

_RECORDED = "The recorded decision"
_LONGEST_SHOWN = 20_000  # characters


def _name_of(in_view: Point, report: BinaryReport) -> str:
    if in_view is report.current and in_view.policy.rule in ("column", "none"):
        return capital(report.baseline.rule)
    return "The threshold in view" if report.has_score else "As predicted"


def _is_identical(point: Point, other: Point) -> bool:
    """Two thresholds that flag the same rows of this file are still two rules."""
    return point.is_same(other) and point.policy.label == other.policy.label


def _on_offer(report: BinaryReport, record: Record | None) -> dict[str, Callable[[], Point]]:
    """The first is the default. The per-case rule takes a while, so none is computed here."""
    in_view = state.in_view(report)
    named = {
        _RECORDED: choices.decided_point(record, report) if record else None,
        "The recommendation": report.recommended,
        _name_of(in_view, report): in_view,
    }
    distinct: dict[str, Point] = {}
    for name, point in named.items():
        if point and not any(_is_identical(point, other) for other in distinct.values()):
            distinct[name] = point
    offers: dict[str, Callable[[], Point]] = {
        name: partial(distinct.__getitem__, name) for name in distinct
    }
    if choices.offers_per_case(report) and report.choice.kind.follows_score:
        offers["The per-case rule"] = lambda: choices.chosen_rule(report, "per-case")[1]
    return offers


def _rows_flagged(report: BinaryReport, point: Point) -> str:
    rows = int(point.totals.positive_rows + point.totals.negative_rows)
    sentence = capital(point.policy.sentence(report.words))
    said = f"{sentence}: {counted(rows, 'row', 'rows')} of this file"
    if report.predictions.count is not None or report.predictions.weight is not None:
        said += f", which make {counted(point.flagged, *report.words.forms('case'))} {report.scope}"
    if report.predictions.skipped:
        said += ", not counting any that were left out of the analysis"
    split = [f"{count(act.cases)} to {act.name}" for act in point.actions or ()]
    return f"{said}. That is {listed(split)} {report.scope}." if split else f"{said}."


def _listing(code: str, language: str, ending: str) -> None:
    """The code for many classes is too long to read, and is offered as a file."""
    if len(code) > _LONGEST_SHOWN:
        source = st.session_state["work"].predictions.name
        download(f"Download {ending}", lambda: f"{code}\n", source, ending)
    else:
        st.code(code, language, wrap_lines=True, height=320 if len(code) > 2_000 else "content")


def _sql(policy: Policy) -> None:
    titles = {"": "Not chosen"} | {name: entry.title for name, entry in DIALECTS.items()}
    # A tab keeps its choice while other pages are visited, which a widget's own key does not.
    dialect = st.selectbox(
        "Your database",
        list(titles),
        list(titles).index(st.session_state.get("dialect", "")),
        format_func=titles.__getitem__,
        key="dialect-box",
        on_change=lambda: st.session_state.update(dialect=st.session_state["dialect-box"]),
        width=280,
    )
    try:
        _listing(policy.sql(dialect), "sql", "rule.sql")
    except InputError as error:
        text.notice(worded(error.note, for_readers), "warning")
        return
    text.say(*(worded(note, for_readers) for note in policy.sql_notes(dialect)), quiet=True)


def _code(policy: Policy, sql_title: str) -> None:
    sql, python = st.tabs([sql_title, "Python, on a pandas DataFrame"])
    with sql:
        _sql(policy)
    with python:
        _listing(policy.python(), "python", "rule.py")
    text.say(" ".join(policy.assumes()), quiet=True)


def _is_withheld(in_force: DecisionInForce | None, which: str) -> bool:
    """Any rule from the decision's own file is as much out of date as the decision."""
    if not (in_force and in_force.has_failed):
        return False
    if not (in_force.is_of_this_round or which == _RECORDED):
        return False
    number = in_force.record.number
    text.notice(
        f"Decision {number} has failed its check on later cases, and this rule rests on the same "
        "file. Decide again before it goes into production.",
        "error",
    )
    return not st.checkbox("Show it anyway", key=f"anyway-{in_force.record.id}")


def show(work: state.Work, report: BinaryReport, in_force: DecisionInForce | None) -> None:
    text.heading("The rule for production")
    offers = _on_offer(report, in_force.record if in_force else None)
    which = next(iter(offers))
    if len(offers) > 1:
        which = st.radio("Which rule", list(offers), horizontal=True, label_visibility="collapsed")
    if _is_withheld(in_force, which):
        return
    try:
        with st.spinner("Working out the rule…"):
            point = offers[which]()
            report.choice.refuse_unfit(point)
    except InputError as error:
        text.notice(worded(error.note, for_readers), "warning")
        return
    policy = point.policy
    text.say(_rows_flagged(report, point))
    if in_force and which != _RECORDED:
        text.notice(f"This is not decision {in_force.record.number}, which is in force.", "warning")
    for caution in choices.cautions(report, point):
        text.notice(caution, "warning")
    _code(policy, "SQL expression" if policy.actions else "SQL condition")
    if report.predictions.is_reduced:
        text.say(cases.ONLY_TOTALS, quiet=True)
        return
    name = report.predictions.name
    with st.container(horizontal=True, vertical_alignment="center"):
        download(
            "Flagged cases (CSV)", partial(cases.flagged_cases, report, point), name, "flagged.csv"
        )
        download(
            "Costliest misses (CSV)",
            partial(cases.costliest_misses, report, point),
            name,
            "misses.csv",
        )
        rereading.offer_id(work)
        text.say("These are for you: they list single rows, by number and any id.", quiet=True)


def show_answers(work: state.Work, report: answers.AnsweringReport) -> None:
    """For a buffer, or the cheapest class."""
    text.heading("The rule for production")
    try:
        policy = answers.recommended_policy(report)
    except InputError as error:
        text.say(error.note.text)
        st.page_link("pages/costs.py", label="Go to Costs", icon=":material/tune:")
        return
    text.say(f"{capital(policy.sentence(report.words))}.")
    for caution in answers.cautions(report):
        text.notice(caution, "warning")
    _code(policy, "SQL expression")
    if report.predictions.is_reduced:
        text.say(cases.ONLY_TOTALS, quiet=True)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        listed_answers = partial(answers.answers_csv, report)
        download("Answers (CSV)", listed_answers, report.predictions.name, "answers.csv")
        rereading.offer_id(work)
        text.say("This is for you: it lists single rows, by number and any id.", quiet=True)
