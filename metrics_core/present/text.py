"""The report as plain text, or as JSON."""

import json
import textwrap
from typing import Any

from metrics_core.evaluation import Report
from metrics_core.formats import printable
from metrics_core.notes import Message
from metrics_core.present.outline import Section, outline, sections
from metrics_core.present.words.summary import data_line
from metrics_core.present.words.tables import Grid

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


def as_json(data: dict[str, Any]) -> str:
    return json.dumps(data, indent=2, allow_nan=False) + "\n"


def heading(report: Report) -> str:
    predictions = report.predictions
    head = f"{predictions.title or 'Predictions'}: {data_line(predictions)}."
    if predictions.task == "binary":
        head += f" The positive class is '{predictions.positive}'."
    return head


def with_findings(report: Report) -> list[Section]:
    """The outline, with warnings before it and advice after it."""
    predictions = report.predictions
    said: dict[str, list[str]] = {"warning": [f"- {w}" for w in predictions.warnings], "advice": []}
    for found in report.findings:
        said[found.level].append(
            f"- {found.title}{'.' * found.title[-1].isalnum()} {found.message}"
        )
    first, last = (
        sections(("Read this first", said["warning"])),
        sections(("Findings", said["advice"])),
    )
    return [*first, *outline(report), *last]


def as_text(report: Report) -> str:
    lines = lines_of(heading(report))
    for section in with_findings(report):
        title = printable(section.title)
        lines += ["", title, "-" * len(title)]
        for part in section.parts:
            lines += lines_of(part)
    return "\n".join(lines) + "\n"
