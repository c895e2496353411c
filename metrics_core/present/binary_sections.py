"""The sections of a report on two classes. A page asks for one, and a report for all in order."""

from metrics_core.evaluation import BinaryReport
from metrics_core.formats import ratio
from metrics_core.grid import Grid
from metrics_core.present.sections import Section, measure_grid, section, sections
from metrics_core.present.words import (
    answers,
    automation,
    backtest,
    bands,
    cost_lines,
    dependence,
    earlier,
    measures,
    meeting,
    rules,
    tables,
    verdict,
)


def answer(report: BinaryReport) -> Section:
    headline, outcome = verdict.recommendation(report)
    parts = [headline, answers.caveat(report), rules.better_rule(report), outcome]
    if chosen := verdict.standing(report):
        parts.append(f"The rule: {verdict.rule(chosen, report)}.")
    if chosen and chosen.is_same(report.recommended):
        parts += [rules.spending(report), answers.floors(report)]
    return section("What to do", [*parts, verdict.basis(report)])


def how_sure(report: BinaryReport) -> Section:
    saving = answers.expected_saving(report).removesuffix(report.baseline.reminder)  # said above
    parts = [saving, dependence.basis(report), answers.workload(report)]
    return section("How sure", parts if report.recommended else [], "sure")


def choices(report: BinaryReport) -> Section:
    chosen = verdict.standing(report)
    parts: list[str | Grid | None] = [tables.alternatives(report)]
    if chosen:
        parts += [rules.by_choice(chosen, report.words)]
        parts += chosen.policy.explanation(report.words).parts
    if chosen and chosen.is_same(report.recommended):
        parts.append(rules.swap(report))
    return section(f"The choices, {report.scope}", parts, "choices")


def limits(report: BinaryReport) -> Section:
    """What the capacity holds, and what more of it or of the budget would bring."""
    top = answers.at_capacity(report) if report.choice.kind.follows_score else ""
    more = answers.more_capacity(report), answers.more_budget(report)
    return section("Capacity and budget", [top, *more])


def agreement(report: BinaryReport) -> Section:
    if not report.proposals:
        return section("Agreement", [])
    parts = *meeting.disagreement(report), meeting.side_by_side(report)
    return section("Agreement", [*parts, meeting.how_compared(report)])


def model(report: BinaryReport) -> Section:
    parts = verdict.quality(report), measure_grid(measures.all_measures(report))
    return section("The model", parts, "model")


def costs(report: BinaryReport) -> Section:
    assumed = [f"{cost_lines.sentence(a, report.words)}." for a in report.scenario.assumptions]
    assumed += cost_lines.class_costs(report.scenario, report.words)
    totals = tables.line_totals(report) if report.best else None
    return section("Where the cost comes from", [totals, *assumed])


def if_costs_are_wrong(report: BinaryReport) -> Section:
    parts = [answers.most_sensitive(report)]
    if ranges := report.sensitivity.cost_ranges:
        parts.append("Changing one figure at a time, the rule stays within 5% of the best:")
        parts += [answers.cost_range(span, report.words) for span in ranges]
        parts += answers.range_limits(report)
    parts += [answers.near_best(report), *answers.implied_costs(report)]
    return section("If the costs are wrong", parts)


def per_case(report: BinaryReport) -> Section:
    """Beside the cuts. Where it is in use, its cut-offs are among the choices."""
    parts: list[str | Grid] = [*(rules.kinds(report) or ()), answers.per_case(report)]
    if rule := report.choice.per_case.offer:
        explanation = rule.policy.explanation(report.words)
        if rule is report.recommended:
            parts += ["The formula:", *explanation.formula]
        elif report.uncertainty.per_case_wins:
            parts += [*explanation.parts, "The formula:", *explanation.formula]
    return section("A rule for each case", parts)


def scores(report: BinaryReport) -> Section:
    parts: list[str | Grid] = []
    if report.model.bands:
        rows, picked = bands.rows(report), bands.chosen(report)
        parts += [bands.answer(report, rows), bands.table(rows, picked), bands.note(report, picked)]
    if fit := report.model.calibration:
        parts.append(
            f"Brier score {ratio(fit.brier, 4)} and log loss {ratio(fit.log_loss, 4)}, against "
            f"{ratio(fit.brier_baseline, 4)} and {ratio(fit.log_loss_baseline, 4)} for always "
            "answering the positive rate."
        )
    return section("Each tenth of the scores", parts, "scores")


def main_evidence(report: BinaryReport) -> list[Section]:
    return sections(
        earlier.without_baseline(report),
        how_sure(report),
        choices(report),
        *automation.tables(report, verdict.standing(report)),
        limits(report),
        agreement(report),
        model(report),
    )


def further_evidence(report: BinaryReport) -> list[Section]:
    return sections(
        costs(report),
        section(backtest.TITLE, backtest.parts(report), "backtest"),
        if_costs_are_wrong(report),
        per_case(report),
        scores(report),
    )
