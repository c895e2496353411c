"""The report as plain text."""

import textwrap

from metrics_core.evaluation import BinaryReport, Finding, Report
from metrics_core.formats import printable
from metrics_core.grid import Grid
from metrics_core.notes import Message, flag
from metrics_core.present.outline import brief_outline, outline
from metrics_core.present.sections import Section, sections
from metrics_core.present.words.summary import data_line

_WIDTH = 100


def lines_of(part: Message | Grid) -> list[str]:
    if not isinstance(part, Grid):
        return textwrap.wrap(
            printable(str(part)), _WIDTH, subsequent_indent="  ", break_on_hyphens=False
        )
    rows = [[printable(cell) for cell in row] for row in (part.head, *part.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell.ljust(width) if position < part.text_columns else cell.rjust(width)
            for position, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    ]


def heading(report: Report) -> str:
    predictions = report.predictions
    head = f"{predictions.title or 'Predictions'}: {data_line(predictions)}."
    if predictions.task == "binary" and not predictions.automates:
        head += f" The positive class is '{predictions.positive}'."
    return head


def _line(found: Finding) -> str:
    title = found.title if found.title.endswith("?") else f"{found.title}."
    return f"- {title} {found.message}"


def with_findings(report: Report, body: list[Section]) -> list[Section]:
    """With warnings before the sections and advice after them."""
    advice = [found for found in report.findings if found.level == "advice"]
    first, last = map(_line, report.warnings), map(_line, advice)
    return report.say(sections(("Read this first", first), *body, ("Findings", last)))


def as_text(report: Report, *, full: bool = True) -> str:
    lines = lines_of(heading(report))
    for section in with_findings(report, outline(report) if full else brief_outline(report)):
        lines += ["", f"== {printable(section.title)}"]
        for part in section.parts:
            lines += lines_of(part)
    if not full and isinstance(report, BinaryReport):
        lines += ["", f"For the rest of the evidence, add {flag('full')}."]
    return "\n".join(lines) + "\n"
