"""The report as one HTML file that needs no server and no network."""

import json
from dataclasses import replace
from datetime import date
from typing import Any

from metrics_core.evaluation import BinaryReport, Finding, Report
from metrics_core.formats import percent
from metrics_core.notes import for_readers, worded
from metrics_core.present import panel
from metrics_core.present.exports import drawings, method, reply
from metrics_core.present.exports.disclosure import for_sending, pooling
from metrics_core.present.exports.document import asset, render
from metrics_core.present.exports.sliders import offline_data
from metrics_core.present.matrix_cells import choice_heads
from metrics_core.present.outline import Section, band_parts, measure_grid, outline, sections
from metrics_core.present.words import (
    answers,
    backtest,
    bands,
    dependence,
    measures,
    meeting,
    rules,
    tables,
    verdict,
)
from metrics_core.scenario.costs import LONGEST_NAME
from metrics_core.scenario.scenario import LONGEST_REASON

MOST_BYTES = 6_000_000


def offline_report(
    report: Report,
    question: str = "",
    decided: str = "",
    project_id: str = "",
    *,
    exact: bool = False,
) -> str:
    """Two classes get the live sliders; the other tasks get their outline and figures.

    Unless it is `exact`, no single case can be worked out from it.
    """
    if isinstance(report, BinaryReport):
        question = question or meeting.default_question(report.words)
        return _with_sliders(for_sending(report, exact=exact), question, decided, project_id)
    return _without_sliders(report, question or "How good are these predictions?", exact)


def _findings(report: Report) -> list[Finding]:
    found = [*report.warnings, *(each for each in report.findings if each.level == "advice")]
    return [replace(f, note=worded(f.note, for_readers)) for f in found]


def _sliders(slack: float, statement: str, report: BinaryReport) -> str:
    if statement:
        return (
            f"The sliders try {statement}. Each figure is exact for its rule, but for your own "
            "numbers the analyst may find a better rule than any of these."
        )
    if not slack:
        return (
            ""
            if pooling(report)
            else "The sliders try every threshold, so their answers are exact."
        )
    least = "the least among the pooled ones" if pooling(report) else "the least"
    unless = " while spending stays as it is" * (report.scenario.budget is not None)
    return (
        "To keep this page small, the sliders try a selection of thresholds. Each figure is "
        f"exact for its threshold, whose cost is within {percent(slack, 1)} of {least}{unless}."
    )


def _evidence(report: BinaryReport, slack: float, statement: str) -> list[Section]:
    sure, basis = (
        [answers.expected_saving(report), dependence.basis(report), answers.workload(report)],
        "",
    )
    leeway = [answers.cost_range(span, report.words) for span in report.sensitivity.cost_ranges]
    more: list[str] = []
    if report.choice.kind.follows_score:  # these are about cuts, and say nothing of another rule
        sure.append(answers.near_best(report))
        more = [answers.at_capacity(report), answers.more_capacity(report)]
    if leeway:
        leeway.insert(0, "Any one of these can change, and the rule stays within 5% of the best:")
        leeway += answers.range_limits(report)
    kinds = rules.kinds(report) if report.uncertainty.per_case_wins or statement else None
    if report.current:
        basis = f"The measures that depend on a rule are for {report.baseline.rule}."
    how = [
        *method.choosing(report),
        pooling(report),
        _sliders(slack, statement, report),
        *method.source(report),
    ]
    return sections(
        ("How sure are we?", sure),
        (backtest.TITLE, backtest.parts(report)),
        ("How good is the model?", [basis, measure_grid(measures.all_measures(report))]),
        ("What if the costs are wrong?", leeway),
        ("What else would help?", more),
        ("Which kind of rule?", kinds or ()),
        ("Method", how),
    )


def _detail(report: BinaryReport) -> list[str | tables.Grid]:
    """What the matrices do not say about the recommended rule."""
    if (chosen := report.recommended) is None:
        return []
    parts = [
        rules.swap(report) if report.current and not report.current.policy.cuts else "",
        rules.spending(report),
        *chosen.policy.explanation(report.words).parts,
    ]
    return [part for part in parts if part]


def _all_bands(report: BinaryReport) -> list[str | tables.Grid]:
    """Every measure that has a range, and what each is called elsewhere."""
    if not report.model.bands:
        return []
    rows, known = bands.rows(report), bands.columns(report)
    ranged = {key: column for key, column in known.items() if key in rows[0].intervals}
    shown = bands.chosen(report) | ranged
    keys = list(ranged)
    threes = ({key: ranged[key] for key in keys[n : n + 3]} for n in range(0, len(keys), 3))
    grids = [bands.table(rows, some, True) for some in threes]  # more would not fit the page
    return [bands.note(report, ranged, True), *grids, bands.glossary(shown)]


def _line_totals(report: BinaryReport) -> tables.Grid:
    """Without the column of sentences, so that it fits a phone."""
    grid = tables.line_totals(report)
    head, *rows = ([row[0], *row[2:]] for row in (grid.head, *grid.rows))
    return tables.Grid(head, rows)


def _with_sliders(report: BinaryReport, question: str, decided: str, project_id: str) -> str:
    data, slack = offline_data(report)
    chosen, findings = report.recommended, _findings(report)
    notes = [answers.caveat(report), rules.better_rule(report)]
    if report.choice.kind.follows_score:
        notes.append(answers.more_capacity(report))
    if any(found.level == "warning" for found in findings):
        notes.append("Take care: there are warnings about these figures under “Findings” below.")
    notes = [note for note in notes if note]
    agreement: list[Any] = []
    if report.proposals:
        agreement = [*meeting.disagreement(report), meeting.side_by_side(report)]
        agreement += filter(None, [meeting.how_compared(report)])
    points = drawings.named_points(report)
    return render(
        "binary.html",
        scripts=[f"{panel.SCRIPT}\n{asset('proposal.js')}"],
        styles=[panel.STYLE],
        data={
            **data,
            "notes": [{"text": note} for note in notes],
            "format": report.scenario.to_dict()["format"],
            "reply": reply.settings(report, project_id),
        },
        title=question,
        made=date.today().isoformat(),
        decided=decided,
        answer=verdict.recommendation(report),
        rule=verdict.rule(chosen, report) if chosen else "",
        notes=notes,
        costs=_line_totals(report) if report.prices and chosen else None,
        basis=verdict.basis(report),
        detail=_detail(report),
        steps=chosen.policy.explanation(report.words).formula if chosen else (),
        heads=choice_heads(report),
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
        backtest=drawings.backtest(report),
        pictures=drawings.scores_and_benefit(report),
        benefit=bands.benefit(report) if report.model.net_benefit else "",
        bands=[part for part in band_parts(report) if part],
        all_bands=_all_bands(report),
        points=points,
        findings=findings,
        evidence=_evidence(report, slack, data["statement"]),
    )


def _without_sliders(report: Report, question: str, exact: bool) -> str:
    from plotly.offline import get_plotlyjs

    from metrics_core.present.figures.gallery import gallery

    figures = []
    for title, figure in gallery(report, single_cases=exact):
        drawn = json.loads(figure.to_json())
        drawn["layout"].pop("template", None)  # the page has its own light and dark colours
        figures.append((title, drawn))
    first, *rest = outline(report)
    omitted: list[str] = []
    while True:
        page = render(
            "plain.html",
            scripts=[get_plotlyjs(), panel.SAVING + asset("figures.js")] if figures else [],
            styles=[panel.joined("saving", "css")],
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
