"""The report as one HTML file that needs no server and no network."""

import json
from datetime import date
from typing import Any

from metrics_core.evaluation import BinaryReport, Finding, Report
from metrics_core.formats import percent
from metrics_core.present import answers, measures, meeting, panel, tables, verdict
from metrics_core.present.exports import drawings, method, reply
from metrics_core.present.exports.document import asset, render
from metrics_core.present.exports.sliders import offline_data
from metrics_core.present.outline import Section, measure_grid, outline, sections
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.scenario.scenario import FORMAT, LONGEST_REASON

MOST_BYTES = 6_000_000


def offline_report(report: Report, question: str = "", decided: str = "") -> str:
    """Two classes get the live sliders; the other tasks get their outline and figures."""
    if isinstance(report, BinaryReport):
        return _with_sliders(report, question or meeting.default_question(report.words), decided)
    return _without_sliders(report, question or "How good are these predictions?")


def disclosure(report: Report) -> str:
    """What someone who is sent the file can learn from it."""
    if not isinstance(report, BinaryReport):
        return (
            "An export holds totals and charts, for any segments and periods too, but no ids or "
            "row numbers. Single cases can show as points in a chart."
        )
    single = "scores and outcomes"
    if report.sweep.has_amounts:
        single = "amounts, scores and outcomes"
    return (
        "An export holds running totals by threshold, and no ids or other columns. Single cases' "
        f"{single} can be worked out from those totals, so send it only to people who may see them."
    )


def _findings(report: Report) -> list[Finding]:
    warnings = report.predictions.warnings
    return [*(Finding("file", "About the file", w, "warning") for w in warnings), *report.findings]


def _evidence(report: BinaryReport, slack: float) -> list[Section]:
    ranges = [answers.cost_range(span, report.words) for span in report.cost_ranges]
    leeway = "Any one of these can change, and the rule still costs within 5% of the best:"
    sliders = "The sliders try every threshold, so their answers are exact."
    if slack:
        sliders = (
            "To keep this page small, the sliders try a selection of thresholds. Each figure is "
            f"exact for its threshold, whose cost is within {percent(slack, 1)} of the least."
        )
    sure = [answers.expected_saving(report), answers.workload(report), answers.near_best(report)]
    capacity = [answers.at_capacity(report), answers.more_capacity(report)]
    per_case = answers.per_case(report) if report.per_case_wins else ""
    basis = "Recall, precision and accuracy are for today's rule." if report.current else ""
    return sections(
        ("How sure are we?", sure),
        ("How good is the model?", [basis, measure_grid(measures.headline_measures(report))]),
        ("What if the costs are wrong?", [leeway, *ranges] if ranges else []),
        ("What else would help?", [*capacity, per_case]),
        ("Method", [*method.choosing(report), sliders, *method.source(report)]),
    )


def _line_totals(report: BinaryReport) -> tables.Grid:
    """Without the column of sentences, so that it fits a phone."""
    grid = tables.line_totals(report)
    head, *rows = ([row[0], *row[2:]] for row in (grid.head, *grid.rows))
    return tables.Grid(head, rows)


def _with_sliders(report: BinaryReport, question: str, decided: str) -> str:
    data, slack = offline_data(report)
    chosen, findings = report.recommended, _findings(report)
    notes = [answers.expected_saving(report), answers.more_capacity(report)]
    if any(found.level == "warning" for found in findings):
        notes.append("Take care: there are warnings about these figures under “Findings” below.")
    notes = [note for note in notes if note]
    agreement: list[Any] = []
    if report.proposals:
        agreement = [*meeting.disagreement(report), meeting.side_by_side(report)]
    points = drawings.named_points(report)
    return render(
        "binary.html",
        scripts=[f"{panel.SCRIPT}\n{asset('proposal.js')}"],
        styles=[panel.STYLE],
        data={
            **data,
            "notes": [{"text": note} for note in notes],
            "format": FORMAT,
            "reply": {"opening": reply.OPENING, "closing": reply.CLOSING},
        },
        title=question,
        made=date.today().isoformat(),
        decided=decided,
        answer=verdict.recommendation(report),
        rule=verdict.rule(chosen, report) if chosen else "",
        notes=notes,
        costs=_line_totals(report) if report.best else None,
        limits=method.limits(report.scenario, report.words, report.scope),
        longest={"name": LONGEST_NAME, "reason": LONGEST_REASON},
        agreement=sections(("The proposals so far", agreement)),
        assumptions=meeting.assumptions(report.scenario, report.words),
        scope=report.scope,
        quality=verdict.quality(report),
        matrices=[
            (name, verdict.rule(point, report), drawings.matrix(report, point))
            for name, point in points.items()
        ],
        choices=tables.alternatives(report),
        curves=drawings.curves(report),
        ticks=drawings.ticks(),
        points=points,
        findings=findings,
        evidence=_evidence(report, slack),
    )


def _without_sliders(report: Report, question: str) -> str:
    from plotly.offline import get_plotlyjs

    from metrics_core.present.figures.gallery import gallery

    figures = []
    for title, figure in gallery(report):
        drawn = json.loads(figure.to_json())
        drawn["layout"].pop("template", None)  # the page has its own light and dark colours
        figures.append((title, drawn))
    first, *rest = outline(report)
    omitted: list[str] = []
    while True:
        page = render(
            "plain.html",
            scripts=[get_plotlyjs(), asset("figures.js")] if figures else [],
            data=[drawn for _, drawn in figures],
            title=question,
            made=date.today().isoformat(),
            first=first,
            figures=[title for title, _ in figures],
            omitted=omitted,
            findings=_findings(report),
            rest=[*rest, *sections(("The file", method.source(report)))],
        )
        if len(page.encode()) < MOST_BYTES or not figures:
            return page
        largest = max(figures, key=lambda entry: len(json.dumps(entry)))
        figures.remove(largest)
        omitted.append(largest[0])
