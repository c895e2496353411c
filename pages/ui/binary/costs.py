"""The live panel first, and the rest behind the questions that it answers."""

from typing import Any

import streamlit as st

from metrics_core.analysis.per_case import GainRule
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import count
from metrics_core.present import answers, measures, tables
from metrics_core.present.figures.cost_ranges import cost_ranges
from metrics_core.present.panel import panel_data, with_edits
from pages.ui import background, scenario_file, state, text, widgets
from pages.ui.binary import first_costs
from pages.ui.panel import live_panel


def _apply(edits: Any) -> None:
    scenario = st.session_state["work"].scenario
    state.set_scenario(with_edits(scenario, edits, analyst=True), from_panel=True)


def _slow_notes(report: BinaryReport) -> list[str]:
    return [
        answers.expected_saving(report),
        answers.per_case(report) if report.per_case_wins else "",
    ]


def _notes(report: BinaryReport) -> list[dict[str, Any]]:
    found = [f.message for f in report.findings if f.code in ("limits_conflict", "costs_one_sided")]
    notes: list[dict[str, Any]] = [
        {"text": said} for said in (*found, answers.floors(report)) if said
    ]
    if report.best is None:
        return notes
    slow = background.later("cost-notes", report, lambda: _slow_notes(report))
    pending = {"text": "Estimating the saving on new cases…", "pending": True}
    return [
        note for note in (pending if slow is None else {"text": slow[0]}, *notes) if note["text"]
    ]


def _staffing(report: BinaryReport) -> None:
    text.say(answers.at_capacity(report), answers.more_capacity(report), answers.workload(report))
    if report.limits.capacity is None:
        text.say("Set a capacity under Limits to see what the team can reach.", quiet=True)


def _production(report: BinaryReport) -> None:
    scenario, words = report.scenario, report.words
    text.say(
        "Give your real volume to see every figure per period. Give the real rate too if the file "
        "was sampled, for example by dropping most negatives.",
        quiet=True,
    )

    def rebase(volume: float | None, period: str) -> None:
        state.change_scenario(volume=volume, period=period)
        if scenario.capacity is not None and (volume or scenario.volume):
            basis = f"each {period}" if volume else "the whole file"
            st.session_state["done"] = (
                f"The capacity of {count(scenario.capacity)} now counts for {basis}. "
                "If that is wrong, change it under Limits."
            )

    named = scenario.period or "month"
    volume, period, rate = st.columns(3)
    volume.number_input(
        text.literal(f"We see this many {words.many('case')}"),
        format="%.0f",
        step=1000.0,
        placeholder="as in the file",
        value=None,
        **widgets.bound("volume", scenario.volume, lambda given: rebase(given, named)),
    )
    period.selectbox(
        "each",
        widgets.periods(named),
        **widgets.bound("period", named, lambda name: rebase(scenario.volume, name)),
    )
    with rate:
        widgets.number_box(
            "and this percentage is positive",
            "prevalence",
            scenario.prevalence and float(f"{scenario.prevalence * 100:.12g}"),
            lambda percent: state.change_scenario(prevalence=scenario_file.as_share(percent)),
            placeholder="as in the file",
        )


def _how_sure(report: BinaryReport) -> None:
    if report.recommended:
        text.say(answers.near_best(report))
        keys = ("recall", "precision")
        at_best = [measures.of_point(key, report.recommended, report) for key in keys]
        text.cards([*at_best, *measures.of_ranking(report)], formulas=False)
    if report.best is None:
        return
    text.say(
        "The headline is the saving on the cases that the threshold was tuned on. The figure for "
        "new cases chooses the threshold on nine tenths of the file and prices it on the rest, "
        "fifty times over. It is the one to promise.",
        quiet=True,
    )


def _wrong_costs(report: BinaryReport) -> None:
    if report.cost_ranges:
        text.heading(
            answers.most_sensitive(report),
            "Along each bar the recommended threshold stays within 5% of the best, with the other "
            "figures unchanged.",
        )
        widgets.chart(cost_ranges(report.cost_ranges, report.words), "How far each cost can move")
        text.say(
            *(answers.cost_range(span, report.words) for span in report.cost_ranges), quiet=True
        )
    text.say(*answers.implied_costs(report))


def _formula(rule: GainRule) -> None:
    st.code("\n".join(answers.gain_formula(rule)), language=None, wrap_lines=True)
    st.page_link("pages/calibration.py", label="Check the probabilities that it relies on")


def _per_case(report: BinaryReport) -> None:
    with st.spinner("Pricing the rule…"):
        rule = report.per_case
    if rule:
        text.say(answers.per_case(report))
        _formula(rule.rule)


def show(question: str, report: BinaryReport) -> None:
    work = st.session_state["work"]
    text.question(question)
    with st.container():
        text.findings(f for f in report.findings if f.code in ("one_class", "score_reversed"))
        if not report.scenario.costs and not report.scenario.has_limits:
            first_costs.ask(report)
        if work.project and work.project.link:
            text.say(
                "This project is shared, so a change here changes everyone's starting costs.",
                quiet=True,
            )
    data = {**panel_data(report, analyst=True), "revision": work.revision, "notes": _notes(report)}
    live_panel(f"panel-{work.key}", data, _apply)

    with st.container():
        slow = report.best and background.later("cost-notes", report, lambda: _slow_notes(report))
        if slow and slow[1] and report.per_case:
            text.notice(slow[1], "success", "A better rule than any threshold")
            _formula(report.per_case.rule)

    can_weigh = report.best and report.has_probabilities and report.predictions.amount is not None
    folds = (
        ("Can we staff it?", _staffing, report.recommended),
        ("How sure is this?", _how_sure, report.recommended),
        ("What if our costs are wrong?", _wrong_costs, report.sweep.has_both_classes),
        (
            "Where does the cost come from?",
            lambda r: text.table(tables.line_totals(r)),
            report.best,
        ),
        ("Would weighing each amount do better?", _per_case, can_weigh and not (slow and slow[1])),
        ("What does it mean per week or month?", _production, True),
        ("Save or load these costs", scenario_file.controls, True),
    )
    for position, (label, draw, applies) in enumerate(folds):
        if applies:
            with widgets.folded(label, f"costs-fold-{position}") as fold:
                if fold.open:
                    draw(report)
