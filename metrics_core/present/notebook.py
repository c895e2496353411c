"""A report in a notebook: as HTML for a cell, and as figures and tables to pick from."""

from html import escape

import pandas as pd
import plotly.graph_objects as go

from metrics_core.evaluation import BinaryReport, Report
from metrics_core.grid import Grid
from metrics_core.present.figures import calibration, curves
from metrics_core.present.figures.agreement import cost_curves, has_curves
from metrics_core.present.figures.automation import accuracy_curve
from metrics_core.present.figures.cost_ranges import cost_ranges
from metrics_core.present.figures.gallery import gallery
from metrics_core.present.figures.matrix import confusion_matrix
from metrics_core.present.figures.style import reworded
from metrics_core.present.outline import outline
from metrics_core.present.sections import Section
from metrics_core.present.text import heading, with_findings
from metrics_core.present.words.automation import PICTURE

_ALWAYS_OPEN = ("Read this first", "What to do", "The model")
# Jupyter would set what lies between two dollar signs as a formula.
_NO_FORMULAS = "tex2jax_ignore mathjax_ignore"


def _html(part: str | Grid) -> str:
    if isinstance(part, str):
        return f"<p>{escape(part)}</p>"

    def line(cells: list[str], tag: str) -> str:
        sides = ("left" if n < part.text_columns else "right" for n in range(len(cells)))
        return "".join(
            f'<{tag} style="text-align: {side}">{escape(cell)}</{tag}>'
            for cell, side in zip(cells, sides, strict=True)
        )

    body = "".join(f"<tr>{line(list(row), 'td')}</tr>" for row in part.rows)
    head = f"<thead><tr>{line(list(part.head), 'th')}</tr></thead>"
    return f'<table style="margin-left: 0">{head}<tbody>{body}</tbody></table>'


def _folded(section: Section) -> str:
    return (
        f"<details{' open' if section.title in _ALWAYS_OPEN else ''}>"
        f"<summary><b>{escape(section.title)}</b></summary>"
        f"{''.join(map(_html, section.parts))}</details>"
    )


def as_html(report: Report) -> str:
    """With no script or style sheet, so that it also shows in a notebook that is not trusted."""
    read = (
        [Section("How the file was read", [str(note) for note in report.notes])]
        if report.notes
        else []
    )
    body = "".join(map(_folded, [*with_findings(report, outline(report)), *read]))
    return f'<div class="{_NO_FORMULAS}">{_html(heading(report))}{body}</div>'


def tables(report: Report) -> dict[str, pd.DataFrame]:
    found = {}
    for section in report.say(outline(report)):
        grids = (part for part in section.parts if isinstance(part, Grid))
        for number, grid in enumerate(grids, 1):
            title = section.title if number == 1 else f"{section.title} ({number})"
            found[title] = pd.DataFrame(list(grid.rows), columns=list(grid.head))
    return found


def _binary(report: BinaryReport) -> dict[str, go.Figure]:
    marks = curves.marks_of(report)
    found = {
        f"Confusion matrix: {name.lower()}": confusion_matrix(report, point)
        for name, point in marks.items()
    }
    if report.predictions.automates:
        found = {PICTURE: accuracy_curve(report, marks), **found}
    if report.model.has_curves:
        for title, draw in (
            ("Precision and recall", curves.precision_recall),
            ("ROC", curves.roc),
            ("Against the threshold", curves.against_threshold),
            ("Cumulative gains", curves.gains),
        ):
            figure = found[title] = draw(report, marks)
            # A page has one key for all four; here each stands alone.
            figure.for_each_trace(lambda trace: trace.update(showlegend=bool(trace.name)))
            figure.update_layout(showlegend=True)
    if fit := report.model.calibration:
        found["Reliability"] = calibration.reliability(fit, report.words)
        found["Scores by class"] = calibration.score_distribution(fit, report.words)
    if report.sensitivity.cost_ranges:
        found["If the costs are wrong"] = cost_ranges(report.sensitivity.cost_ranges, report.words)
    if report.agreement and has_curves(report):
        found["Agreement"] = cost_curves(report, report.agreement)
    return found


def figures(report: Report) -> dict[str, go.Figure]:
    own = _binary(report) if isinstance(report, BinaryReport) else {}
    return {title: reworded(f, report.say) for title, f in (own | dict(gallery(report))).items()}
