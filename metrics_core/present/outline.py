"""A report as headed sections of sentences and tables, for the text and HTML forms to lay out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import singledispatch
from typing import Any

from metrics_core import formats
from metrics_core.analysis.choose.point import Point
from metrics_core.evaluation import BinaryReport, MulticlassReport, RegressionReport, Report
from metrics_core.evaluation.across.segments import breakdown
from metrics_core.present.words import (
    answers,
    backtest,
    bands,
    breakdowns,
    comparison,
    cost_lines,
    dependence,
    earlier,
    measures,
    multiclass,
    regression,
    rules,
    tables,
    verdict,
)
from metrics_core.present.words.tables import Grid


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[str | Grid]


def sections(*entries: tuple[str, Sequence[str | Grid]]) -> list[Section]:
    """Sections without the parts that are empty, and without those that have none left."""
    made = [Section(title, [part for part in parts if part]) for title, parts in entries]
    return [section for section in made if section.parts]


def measure_grid(shown: Sequence[measures.Measure]) -> Grid:
    rows = [
        [
            m.name,
            m.value,
            m.meaning if m.value == formats.DASH else m.baseline,
            m.interval.removeprefix("95% range "),
        ]
        for m in shown
    ]
    return Grid(["Measure", "Value", "Baseline", "95% range"], rows, text_columns=4)


def band_parts(report: BinaryReport) -> list[str | Grid]:
    if not report.model.bands:
        return []
    rows, picked = bands.rows(report), bands.chosen(report)
    return [bands.answer(report, rows), bands.table(rows, picked), bands.note(report, picked)]


@singledispatch
def outline(report: Report) -> list[Section]:
    """Each kind of report registers its own sections."""
    raise TypeError(f"No outline is registered for {type(report).__name__}.")


@outline.register
def _binary(report: BinaryReport) -> list[Section]:
    chosen, fit, words = verdict.standing(report), report.model.calibration, report.words
    headline, outcome = verdict.recommendation(report)
    action: list[Any] = [headline, answers.caveat(report), rules.better_rule(report)]
    action += [outcome, verdict.basis(report)]
    if chosen:
        action += [
            f"The rule: {verdict.rule(chosen, report)}.",
            rules.by_choice(chosen, words),
        ]
    if chosen and chosen.is_same(report.recommended):
        action += [
            rules.swap(report),
            rules.spending(report),
            answers.floors(report),
        ]
    per_case: list[str | Grid] = [*(rules.kinds(report) or ()), answers.per_case(report)]
    weighed = report.choice.per_case.offer
    if weighed and (report.uncertainty.per_case_wins or weighed is chosen):
        explanation = weighed.policy.explanation(words)
        per_case += [*explanation.parts, *explanation.formula]
    ranges = [answers.cost_range(span, words) for span in report.sensitivity.cost_ranges]
    if ranges:
        ranges += answers.range_limits(report)
        ranges.insert(
            0, "Changing one figure at a time, the recommendation stays within 5% of the best:"
        )
    calibration = ""
    if fit:
        calibration = (
            f"Brier score {formats.ratio(fit.brier, 4)} and log loss "
            f"{formats.ratio(fit.log_loss, 4)}, against {formats.ratio(fit.brier_baseline, 4)} and "
            f"{formats.ratio(fit.log_loss_baseline, 4)} for always answering the positive rate."
        )
    return sections(
        ("What to do", action),
        earlier.without_baseline(report),
        (f"The choices, {report.scope}", [tables.alternatives(report)]),
        ("Where the cost comes from", [tables.line_totals(report)] if report.best else []),
        ("Assumptions", [f"{cost_lines.sentence(a, words)}." for a in report.scenario.assumptions]),
        ("Capacity", [answers.at_capacity(report), answers.more_capacity(report)]),
        ("Budget", [answers.more_budget(report)]),
        ("Agreement", _agreement(report)),
        (
            "The model",
            [
                verdict.quality(report),
                measure_grid(measures.all_measures(report)),
                calibration,
            ],
        ),
        ("Each tenth of the scores", band_parts(report)),
        (
            "How sure",
            [
                answers.expected_saving(report),
                dependence.basis(report),
                answers.workload(report),
                answers.near_best(report),
            ],
        ),
        (backtest.TITLE, backtest.parts(report)),
        ("If the costs are wrong", [*ranges, *answers.implied_costs(report)]),
        ("A rule for each case", per_case),
        *_across(report, _rules(report)),
    )


@outline.register
def _regression(report: RegressionReport) -> list[Section]:
    shown = [*regression.headline_measures(report), *regression.more_measures(report)]
    costs = [regression.cost_table(report)] if report.unit_costs else []
    worst: list[str | Grid] = [*regression.worst(report), regression.without_worst(report)]
    return sections(
        ("The model", [*regression.quality(report), measure_grid(shown)]),
        ("What to do", [*regression.recommendation(report), *costs]),
        ("How sure", [dependence.caveat(report), dependence.basis(report)]),
        ("The worst cases", worst if report.worst else []),
        ("What the measures mean", [f"{m.name}: {m.meaning}" for m in shown]),
        *_across(report),
    )


@outline.register
def _multiclass(report: MulticlassReport) -> list[Section]:
    shown, curves = multiclass.headline_measures(report), multiclass.ranked_curves(report)
    mistakes = multiclass.mistake_table(report)
    ranking: list[str | Grid] = (
        [multiclass.separation(curves), multiclass.area_table(curves)] if curves else []
    )
    return sections(
        ("The model", [*multiclass.quality(report), measure_grid(shown)]),
        ("What to do", [*multiclass.recommendation(report), *multiclass.costs(report)]),
        ("How sure", [dependence.caveat(report), dependence.basis(report)]),
        ("Confusions", [multiclass.commonest_mistake(report), mistakes] if mistakes.rows else []),
        (f"Each class, {report.scope}", [multiclass.class_table(report)]),
        ("Each class against the rest", ranking),
        *_across(report),
    )


def _rules(report: BinaryReport) -> list[Point | None]:
    """Today's rule, unless there is a recommendation and today flags nothing; then the chosen."""
    now, chosen = report.current, report.recommended
    if now is None or chosen is None:
        return [now or chosen or report.choice.best_f1]
    if not now.flagged:
        return [chosen]
    return [now] if now.is_same(chosen) else [now, chosen]


def _across(
    report: Report, rules: Sequence[Point | None] = (None,)
) -> list[tuple[str, Sequence[str | Grid]]]:
    """Rival models, segments under each rule, and periods under the first."""
    entries: list[tuple[str, Sequence[str | Grid]]] = []
    if report.rivals:
        entries.append(("Other models", [*comparison.verdict(report), comparison.table(report)]))
    for usual in filter(None, (*report.segments, report.periods)):
        groups = usual.groups
        answer = breakdowns.period_answer if groups.unit else breakdowns.segment_answer
        for position, rule in enumerate(rules[:1] if groups.unit else rules):
            whole = usual if rule is usual.rule else breakdown(report, groups, rule)
            key = breakdowns.table_note(report, whole)
            if rule and isinstance(report, BinaryReport):
                key = f"The rule is to {verdict.rule(rule, report)}. {key}"
            title = f"By {groups.unit or groups.column}" + ", as recommended" * position
            entries.append((title, [*answer(report, whole), key, breakdowns.table(report, whole)]))
    return entries


def _agreement(report: BinaryReport) -> list[str | Grid]:
    agreement, unit = report.agreement, report.words.unit
    if agreement is None:
        return []
    rows = [
        [
            stand.name,
            verdict.short_rule(stand.best),
            formats.count(stand.best.flagged),
            tables.total(report, stand.best.cost),
            formats.money(stand.given_up, unit, exact=True),
            formats.DASH if agreement.regret_in_money else formats.percent(stand.regret, 2),
        ]
        for stand in agreement.proposals
    ]
    middle = agreement.compromise
    return [
        f"The compromise: {verdict.rule(middle, report)} "
        f"({formats.count(middle.flagged)} flagged).",
        Grid(
            ["Proposal", "Own best", "Flagged", tables.total_name(report), "Gives up", "Share"],
            rows,
        ),
    ]
