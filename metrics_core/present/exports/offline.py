"""The report as one HTML file that needs no server and no network."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from metrics_core.evaluation import BinaryReport, Finding, Report
from metrics_core.formats import percent
from metrics_core.notes import for_readers, worded
from metrics_core.present import binary_sections, panel
from metrics_core.present.exports import drawings, method, reply
from metrics_core.present.exports.disclosure import for_sending, pooling
from metrics_core.present.exports.document import asset, render
from metrics_core.present.exports.sliders import offline_data
from metrics_core.present.matrix_cells import choice_heads
from metrics_core.present.outline import outline
from metrics_core.present.sections import Section, sections
from metrics_core.present.words import (
    answers,
    bands,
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
    decided: Sequence[str] = (),
    project_id: str = "",
    *,
    exact: bool = False,
    project: str = "",
    author: str = "",
) -> str:
    """Two classes get the live sliders; the other tasks get their outline and figures.

    With a decision's headline and detail as `decided`, that leads, and the sliders are folded.
    Unless it is `exact`, no single case can be worked out from it.
    """
    top: dict[str, Any] = {
        "byline": [project or report.predictions.title, author, date.today().isoformat()],
        "warnings": _for_readers(report.warnings),
        "findings": _for_readers(f for f in report.findings if f.level == "advice"),
    }
    if isinstance(report, BinaryReport):
        top |= {"title": question or meeting.default_question(report.words), "decided": decided}
        return _with_sliders(for_sending(report, exact=exact), top, project_id)
    top["title"] = question or _usual_question(report)
    return _without_sliders(report, top, exact)


def _for_readers(findings: Iterable[Finding]) -> list[Finding]:
    return [replace(found, note=worded(found.note, for_readers)) for found in findings]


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
    unless = " while spending stays as it is" if report.scenario.budget is not None else ""
    return (
        "To keep this page small, the sliders try a selection of thresholds. Each figure is "
        f"exact for its threshold, whose cost is within {percent(slack, 1)} of {least}{unless}."
    )


def _method(report: BinaryReport, slack: float, statement: str) -> list[Section]:
    sliders = _sliders(slack, statement, report)
    how = [*method.choosing(report), pooling(report), sliders, *method.source(report)]
    return sections(("Method", how))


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


def _with_sliders(report: BinaryReport, top: dict[str, Any], project_id: str) -> str:
    data, slack = offline_data(report)
    chosen = report.recommended
    notes = [note for note in (answers.caveat(report), rules.better_rule(report)) if note]
    points = drawings.named_points(report)
    return render(
        "binary.html",
        say=report.say.keeping(top["title"], top["byline"]),
        scripts=[f"{panel.SCRIPT}\n{asset('proposal.js')}"],
        styles=[panel.STYLE],
        data={
            **data,
            "notes": [{"text": note} for note in notes],
            "format": report.scenario.to_dict()["format"],
            "reply": reply.settings(report, project_id),
        },
        answer=verdict.recommendation(report),
        rule=verdict.rule(chosen, report) if chosen else "",
        notes=notes,
        costs=_line_totals(report) if report.prices and chosen else None,
        basis=verdict.basis(report),
        heads=choice_heads(report),
        limits=method.limits(report.scenario, report.words, report.scope),
        longest={"name": LONGEST_NAME, "reason": LONGEST_REASON},
        assumptions=meeting.assumptions(report.scenario, report.words),
        matrices=[
            (name, verdict.rule(point, report), drawings.matrix(report, point))
            for name, point in points.items()
        ],
        picture=drawings.accuracy(report),
        curves=drawings.curves(report),
        backtest=drawings.backtest(report),
        pictures=drawings.scores_and_benefit(report),
        benefit=bands.benefit(report) if report.model.net_benefit else "",
        all_bands=_all_bands(report),
        points=points,
        evidence=[
            *binary_sections.main_evidence(report),
            *binary_sections.further_evidence(report),
        ],
        method=_method(report, slack, data["statement"]),
        **top,
    )


def _usual_question(report: Report) -> str:
    if report.scenario.costs or report.scenario.class_costs:
        return "What do the mistakes cost, and what would make that less?"
    return "How good are these predictions?"


def _without_sliders(report: Report, top: dict[str, Any], exact: bool) -> str:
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
            first=first,
            figures=[title for title, _ in figures],
            omitted=omitted,
            rest=[*rest, *sections(("The file", method.source(report)))],
            **top,
        )
        if len(page.encode()) < MOST_BYTES or not figures:
            return page
        largest = max(figures, key=lambda entry: len(json.dumps(entry)))
        figures.remove(largest)
        omitted.append(largest[0])
