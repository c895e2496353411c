"""A report as headed sections of sentences and tables, for the text and HTML forms to lay out."""

from collections.abc import Sequence
from functools import singledispatch

from metrics_core.analysis.choose.point import Point
from metrics_core.evaluation import BinaryReport, MulticlassReport, RegressionReport, Report
from metrics_core.evaluation.across.segments import breakdown
from metrics_core.grid import Grid
from metrics_core.present import binary_sections
from metrics_core.present.sections import Section, measure_grid, sections
from metrics_core.present.words import (
    breakdowns,
    buffers,
    comparison,
    dependence,
    multiclass,
    regression,
    verdict,
)

Entry = tuple[str, Sequence[str | Grid]]  # a section's title and parts


@singledispatch
def outline(report: Report) -> list[Section]:
    """Every section, the answer first. Each kind of report registers its own."""
    raise TypeError(f"No outline is registered for {type(report).__name__}.")


def brief_outline(report: Report) -> list[Section]:
    """What fits on a screen, and any comparison that the analyst asked for by naming a column."""
    if not isinstance(report, BinaryReport):
        return outline(report)
    compared = _across(report, _rules(report), periods=False)
    return sections(
        binary_sections.answer(report), *binary_sections.main_evidence(report), *compared
    )


@outline.register
def _binary(report: BinaryReport) -> list[Section]:
    return sections(
        binary_sections.answer(report),
        *binary_sections.main_evidence(report),
        *binary_sections.further_evidence(report),
        *_across(report, _rules(report)),
    )


@outline.register
def _regression(report: RegressionReport) -> list[Section]:
    shown = [*regression.headline_measures(report), *regression.more_measures(report)]
    model: Entry = ("The model", [*regression.quality(report), measure_grid(shown)])
    first: list[Entry] = [model, ("What to do", buffers.recommendation(report))]
    if report.recommended:
        totals: list[str | Grid] = [buffers.costs(report), buffers.cost_table(report)]
        covered: list[str | Grid] = [buffers.coverage_table(report), buffers.coverage_note(report)]
        first = [
            ("What to do", [*buffers.recommendation(report), *totals]),
            ("By size of forecast", covered),
            ("Kinds of buffer", [buffers.kinds_table(report), buffers.kinds_note(report)]),
            model,
        ]
    worst: list[str | Grid] = [*regression.worst(report), regression.without_worst(report)]
    return sections(
        *first,
        ("How sure", _dependence(report)),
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
    model: Entry = ("The model", [*multiclass.quality(report), measure_grid(shown)])
    action: Entry = ("What to do", [*multiclass.recommendation(report), *multiclass.costs(report)])
    return sections(
        *((model, action) if report.cost is None else (action, model)),
        ("How sure", _dependence(report)),
        ("Confusions", [multiclass.commonest_mistake(report), mistakes] if mistakes.rows else []),
        (f"Each class, {report.scope}", [multiclass.class_table(report)]),
        ("Each class against the rest", ranking),
        *_across(report),
    )


def _dependence(report: RegressionReport | MulticlassReport) -> list[str]:
    """A headline's saving already has the caveat beside it."""
    is_said = (report.saving or 0) > 0
    return ["" if is_said else dependence.caveat(report), dependence.basis(report)]


def _rules(report: BinaryReport) -> list[Point | None]:
    """Today's rule, unless there is a recommendation and today flags nothing; then the chosen."""
    now, chosen = report.current, report.recommended
    if now is None or chosen is None:
        return [now or chosen or report.choice.best_f1]
    if not now.flagged:
        return [chosen]
    return [now] if now.is_same(chosen) else [now, chosen]


def _across(
    report: Report, rules: Sequence[Point | None] = (None,), *, periods: bool = True
) -> list[Entry]:
    """Rival models, segments under each rule, and periods under the first."""
    entries: list[Entry] = []
    if report.rivals:
        entries.append(("Other models", [*comparison.verdict(report), comparison.table(report)]))
    for usual in filter(None, (*report.segments, report.periods if periods else None)):
        groups = usual.groups
        answer = breakdowns.period_answer if groups.unit else breakdowns.segment_answer
        for position, rule in enumerate(rules[:1] if groups.unit else rules):
            whole = usual if rule is usual.rule else breakdown(report, groups, rule)
            key = breakdowns.table_note(report, whole)
            if rule and isinstance(report, BinaryReport):
                key = f"The rule is to {verdict.rule(rule, report)}. {key}"
            title = f"By {groups.unit or groups.column}"
            if position:
                title += ", as recommended"
            entries.append((title, [*answer(report, whole), key, breakdowns.table(report, whole)]))
    return entries
