"""The live panel first, then the kind of rule, and the rest behind its questions."""

from typing import Any

import streamlit as st

from metrics_core.evaluation import BinaryReport
from metrics_core.grid import Grid
from metrics_core.notes import for_readers, worded
from metrics_core.present import binary_sections
from metrics_core.present.figures.cost_ranges import cost_ranges
from metrics_core.present.words import answers, rules, verdict
from pages.ui import scenario_file
from pages.ui.binary import basis, editor
from pages.ui.kit import text, widgets
from pages.ui.session import background, state

_IN_PANEL = ("limits_conflict", "costs_one_sided", "ties_at_the_limit", "few_cases_make_the_money")


def _compared(report: BinaryReport) -> tuple[str, Grid] | None:
    """The advice on the kinds of rule and their table, once they are ready."""
    if not (report.best and (report.problem.measures or report.scenario.rule == "per_case")):
        return None
    return (background.later("kinds", report, lambda: [rules.kinds(report)]) or [None])[0]


def _notes(report: BinaryReport, caveat: str | None) -> list[dict[str, Any]]:
    """The most pressing first, since the panel folds the others away."""
    said = [worded(f.note, for_readers) for f in report.findings if f.code in _IN_PANEL]
    if report.best and caveat is None:
        pending = {"text": "Estimating the saving on new cases…", "pending": True}
        return [pending, *({"text": note} for note in said)]
    is_warned = any(found.code == "few_positives" for found in report.warnings)
    if caveat and (report.expected or not is_warned):
        said.append(caveat)
    said.append(answers.floors(report))
    if _compared(report) and (better := rules.better_rule(report)):
        said.append(f"{better} You can choose it under the sliders.")
    return [{"text": note} for note in said if note]


def _kinds(report: BinaryReport) -> None:
    """Only where a richer rule would pay, or is in use: the plain job stays plain."""
    in_use = report.scenario.rule == "per_case"
    advice = (found for found in report.findings if found.level == "advice")
    text.findings(found for found in advice if found.code == "column_leaks_outcome")
    compared = _compared(report)
    if not (compared or (in_use and report.best)):
        return
    if in_use or report.uncertainty.per_case_wins:
        _choose_kind(report, compared)
    else:
        with widgets.fold("Would another kind of rule do better?"):
            _choose_kind(report, compared)


def _choose_kind(report: BinaryReport, compared: tuple[str, Grid] | None) -> None:
    chosen, words = report.recommended, report.words
    names = {kind.key: kind.name for kind in (report.choice.cuts, report.choice.per_case)}
    left, right = st.columns([5, 6], gap="medium")
    with left:
        text.heading(compared[0] if compared else "Which kind of rule?")
        st.radio(
            "The rule to use",
            list(names),
            format_func=lambda kind: text.literal(names[kind]),
            horizontal=True,
            label_visibility="collapsed",
            **widgets.bound(
                "rule-kind", report.scenario.rule, lambda k: state.change_scenario(rule=k)
            ),
        )
    if compared:
        with right:
            text.table(compared[1], totals_of=report)
    if chosen and (explanation := chosen.policy.explanation(words)).formula:
        text.parts(explanation.parts)
        with widgets.fold("The formula"):
            st.code("\n".join(explanation.formula), None, wrap_lines=True)


def _how_sure(report: BinaryReport) -> None:
    text.parts(binary_sections.how_sure(report).parts)
    text.say(verdict.basis(report), rules.spending(report))
    text.parts(binary_sections.limits(report).parts)
    if report.best:
        text.say(
            "A rule looks better on the cases that it was tuned on, as in the table. The headline "
            "chooses the rule on nine tenths of the file and prices it on the rest, for each "
            "tenth in turn. It is the one to promise.",
            quiet=True,
        )


def _wrong_costs(report: BinaryReport) -> None:
    if spans := [span for span in report.sensitivity.cost_ranges if span.value]:
        widgets.chart(cost_ranges(spans, report.words), "How far each cost can move")
    elif not report.scenario.costs:
        text.say("There are no costs yet. Add one above to see how far it can move.")
    elif not report.choice.kind.is_quick:
        text.say("For a per-case rule on a file this large, move the sliders to find out.")
    text.parts(binary_sections.if_costs_are_wrong(report).parts)


def show(question: str, report: BinaryReport) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        text.question(question)
        basis.control(report)
    with st.container():
        text.findings(found for found in report.warnings if found.code not in _IN_PANEL)
    caveat = background.later("promise", report, lambda: answers.caveat(report))
    editor.show(report, _notes(report, caveat), estimated=caveat is not None)
    with st.container():
        _kinds(report)

    folds = (
        ("sure", "How sure is this, and can we staff it?", _how_sure, report.recommended),
        ("wrong", "What if our costs are wrong?", _wrong_costs, report.sweep.has_both_classes),
        ("file", "Save or load these costs", scenario_file.controls, True),
    )
    for key, label, draw, applies in folds:
        if applies:
            with widgets.folded(label, f"costs-{key}-fold") as fold:
                if fold.open:
                    draw(report)
