"""A report as headed sections of sentences and tables, for the text and HTML forms to lay out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import singledispatch

from metrics_core import formats
from metrics_core.analysis.point import Point
from metrics_core.evaluation import BinaryReport, MulticlassReport, RegressionReport, Report
from metrics_core.evaluation.slices import breakdown
from metrics_core.present import (
    answers,
    breakdowns,
    comparison,
    measures,
    multiclass,
    regression,
    tables,
    verdict,
)
from metrics_core.present.tables import Grid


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


@singledispatch
def outline(report: Report) -> list[Section]:
    """Each kind of report registers its own sections."""
    raise TypeError(f"No outline is registered for {type(report).__name__}.")


@outline.register
def _binary(report: BinaryReport) -> list[Section]:
    chosen, fit, words = report.recommended, report.calibration, report.words
    action = list(verdict.recommendation(report))
    if chosen:
        action += [
            f"The rule: {verdict.rule(chosen, report)}.",
            answers.expected_saving(report),
            answers.floors(report),
        ]
    per_case = [answers.per_case(report)]
    if report.per_case and report.per_case_wins:
        per_case += answers.gain_formula(report.per_case.rule)
    ranges = [answers.cost_range(span, words) for span in report.cost_ranges]
    if ranges:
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
        (f"The choices, {report.scope}", [tables.alternatives(report)]),
        ("Where the cost comes from", [tables.line_totals(report)] if report.best else []),
        ("Capacity", [answers.at_capacity(report), answers.more_capacity(report)]),
        ("Agreement", _agreement(report)),
        (
            "The model",
            [
                verdict.quality(report),
                measure_grid(measures.headline_measures(report)),
                calibration,
            ],
        ),
        ("How sure", [answers.workload(report), answers.near_best(report)]),
        ("If the costs are wrong", [*ranges, *answers.implied_costs(report)]),
        ("A rule for each case", per_case),
        *_across(report, report.current or chosen or report.best_f1),
    )


@outline.register
def _regression(report: RegressionReport) -> list[Section]:
    shown = [*regression.headline_measures(report), *regression.more_measures(report)]
    costs = [regression.cost_table(report)] if report.unit_costs else []
    worst: list[str | Grid] = [*regression.worst(report), regression.without_worst(report)]
    return sections(
        ("The model", [*regression.quality(report), measure_grid(shown)]),
        ("What to do", [*regression.recommendation(report), *costs]),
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
        ("What to do", multiclass.recommendation(report)),
        ("Confusions", [multiclass.commonest_mistake(report), mistakes] if mistakes.rows else []),
        (f"Each class, {report.scope}", [multiclass.class_table(report)]),
        ("Each class against the rest", ranking),
        *_across(report),
    )


def _across(report: Report, rule: Point | None = None) -> list[tuple[str, Sequence[str | Grid]]]:
    """Rival models, segments and periods. A binary model's groups are judged under `rule`."""
    entries: list[tuple[str, Sequence[str | Grid]]] = []
    if report.rivals:
        entries.append(("Other models", [*comparison.verdict(report), comparison.table(report)]))
    key = "In brackets: 95% ranges."
    if rule and isinstance(report, BinaryReport):
        key = f"The rule is to {verdict.rule(rule, report)}. {key}"
    for whole in filter(None, (*report.segments, report.periods)):
        groups = whole.groups
        if rule is not whole.rule:
            whole = breakdown(report, groups, rule)
        answer = breakdowns.period_answer if groups.unit else breakdowns.segment_answer
        parts: list[str | Grid] = [*answer(report, whole), key, breakdowns.table(report, whole)]
        entries.append((f"By {groups.unit or groups.column}", parts))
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
            formats.money(stand.best.cost, unit, exact=True),
            formats.money(stand.given_up, unit, exact=True),
            formats.DASH if agreement.regret_in_money else formats.percent(stand.regret, 2),
        ]
        for stand in agreement.proposals
    ]
    middle = agreement.compromise
    return [
        f"The compromise: {verdict.rule(middle, report)} "
        f"({formats.count(middle.flagged)} flagged).",
        Grid(["Proposal", "Own best", "Flagged", "Cost", "Gives up", "Share"], rows),
    ]
