"""Putting words on a page. Everything here shows its text literally, whoever wrote it."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from typing import Literal

import streamlit as st

from metrics_core.evaluation import Finding, Report
from metrics_core.glossary import USUAL, Glossary, written_in
from metrics_core.grid import Grid
from metrics_core.notes import Message
from metrics_core.present.words.in_view import scaling
from metrics_core.present.words.measures import Measure
from metrics_core.present.words.tables import as_html, cell_html
from metrics_core.present.words.tiles import Tile
from pages.ui.kit.options import on_page


def literal(text: str) -> str:
    """For the places that take only Markdown: widget labels, options and help.

    A backslash disarms most marks, but links, emoji and arrows are found after that, so an
    invisible joiner breaks those up.
    """
    joined = re.sub(r"([:.@<>~=-])(?=\S)", "\\1\u2060", " ".join(text.split()))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", joined)


def speak(terms: Glossary) -> None:
    """From here on, show texts and charts in these terms. A fragment's rerun keeps them."""
    st.session_state["glossary"] = terms


def glossary() -> Glossary:
    return st.session_state.get("glossary", USUAL)


def keep(*parts: object) -> None:
    """What people wrote in a meeting or a record is shown as they wrote it."""
    if glossary().terms:
        speak(glossary().keeping(written_in(parts)))


def said(text: str) -> str:
    return glossary()(text)


def _tag(name: str, text: Message, style: str = "") -> str:
    text = said(on_page(text, elsewhere=True))
    return f'<{name} class="{style}">{as_html(text)}</{name}>' if text else ""


def answer(question: str, headline: str, *details: Message) -> None:
    """The top of a page: its question, small, and its answer, large."""
    parts = (
        _tag("h1", question, "td-question"),
        _tag("p", headline, "td-answer"),
        *(_tag("p", detail) for detail in details),
    )
    st.html(f'<div class="td-top">{"".join(parts)}</div>')


def headline(text: str, detail: str = "") -> None:
    """A page's answer, where its controls stand between that and the question."""
    st.html(f'<div class="td-top">{_tag("p", text, "td-answer")}{_tag("p", detail)}</div>')


def question(text: str) -> None:
    st.html(_tag("h1", text, "td-question"))


def heading(text: str, detail: Message = "") -> None:
    st.html(_tag("h2", text, "td-heading") + _tag("p", detail, "td-quiet"))


def say(*sentences: Message, quiet: bool = False) -> None:
    """One paragraph for each sentence that is not empty."""
    if any(sentences):
        st.html("".join(_tag("p", text, "td-quiet" if quiet else "td-text") for text in sentences))


def parts(entries: Iterable[Message | Grid]) -> None:
    """A section of the outline: its sentences and tables, in order."""
    for part in entries:
        if isinstance(part, Grid):
            table(part)
        else:
            say(part)


def key(entries: Iterable[tuple[str, str, str]]) -> None:
    """A chart's key, from (sign, colour, meaning)."""
    parts = (
        f'<span><b aria-hidden="true" style="color:{colour}">{sign}</b> {escape(meaning)}</span>'
        for sign, colour, meaning in glossary()(list(entries))
    )
    st.html(f'<p class="td-key-line">{"".join(parts)}</p>')


def notice(
    message: Message,
    kind: Literal["advice", "warning", "error", "success"] = "advice",
    title: str = "",
) -> None:
    role = "alert" if kind == "error" else "status" if kind == "success" else "note"
    body = _tag("b", title) + _tag("p", message)
    st.html(f'<div class="td-notice td-{kind}" role="{role}">{body}</div>')


def findings(found: Iterable[Finding]) -> None:
    for finding in found:
        notice(finding.note, finding.level, finding.title)


def warnings(report: Report) -> None:
    """What should be read before any of the report's numbers."""
    findings(report.warnings)


def tiles(shown: Sequence[Tile]) -> None:
    made = (
        f'<div class="td-card" title="{escape(said(tile.tip))}">'
        f"{_tag('span', tile.name, 'td-name')}{_tag('b', tile.value)}"
        f"{_tag('span', tile.baseline, 'td-quiet')}</div>"
        for tile in shown
    )
    st.html(f'<div class="td-tiles">{"".join(made)}</div>')


def live_parts(m: Measure) -> list[str]:
    """What a slider changes in a row of `measures`, in the order of its elements."""
    return [m.value, m.interval.removeprefix("95% range "), m.baseline, m.meaning, m.working]


def measures(shown: Sequence[Measure]) -> None:
    """A row for each metric, which opens to show its meaning, other names and working."""

    def row(m: Measure) -> str:
        value, ends, baseline, meaning, working = (
            _tag(name, part or " ", "td-live")  # a slider may fill an empty part
            for name, part in zip(("b", "span", "span", "p", "pre"), live_parts(m), strict=True)
        )
        name = f"<details>{_tag('summary', m.name, 'td-name')}</details>"
        return (
            f'<tbody class="td-measure"><tr title="{escape(said(m.meaning))}">'
            f'<th scope="row">{name}</th><td>{value}</td><td>{ends}</td><td>{baseline}</td></tr>'
            f'<tr><td colspan="4">{meaning}{_tag("p", m.also, "td-also")}{working}</td></tr>'
            "</tbody>"
        )

    names = ("Measure", "Value", "95% range", "With no model")
    head = "".join(f'<th scope="col">{name}</th>' for name in names)
    body = "".join(map(row, shown))
    st.html(f'<table class="td-measures"><thead><tr>{head}</tr></thead>{body}</table>')


def _is_long(cell: str) -> bool:
    """Whether it must wrap, rather than push other columns off the screen."""
    return len(cell) > 26 or any(len(word) > 20 for word in cell.split())


def table(grid: Grid, *, totals_of: Report | None = None) -> None:
    """If it has totals of a report, and they are scaled, a line below says what they are for."""
    grid = glossary()(grid)

    def row(cells: Sequence[str], tag: str) -> str:
        styles = (
            ("td-number" if n >= grid.text_columns else "") + (" td-long" if _is_long(cell) else "")
            for n, cell in enumerate(cells)
        )
        made = (
            f'<{tag} class="{style}" data-head="{escape(head)}">{cell_html(cell)}</{tag}>'
            for cell, style, head in zip(cells, styles, grid.head, strict=True)
        )
        return f"<tr>{''.join(made)}</tr>"

    body = "".join(row(cells, "td") for cells in grid.rows)
    st.html(
        f'<div class="td-table" tabindex="0"><table><thead>{row(grid.head, "th")}</thead>'
        f"<tbody>{body}</tbody></table></div>"
        + _tag("p", scaling(totals_of) if totals_of else "", "td-quiet")
    )
