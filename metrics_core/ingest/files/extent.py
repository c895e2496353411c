"""How large a zipped workbook would be in memory, found without holding any of it.

A sheet is held as a full rectangle, with a copy of the text in every cell, so a few kilobytes with
one far-off cell or one repeated row could exhaust memory. A sheet's stated size may be wrong.
"""

import re
import zipfile
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

import numpy as np

from metrics_core.errors import InputError, Question
from metrics_core.ingest import bounds
from metrics_core.ingest.cells.text import quoted
from metrics_core.ingest.files.blob import runs_of

_SHORT = 60  # strings no longer than this, tags included, are bounded by the limit on cells
_ATTRIBUTE = re.compile(r'\b(\w+)="([^"]*)"')
_TABLE_NAME = re.compile(rb'<table:table [^<]*?table:name="([^"]{0,200})"')
_ROW_NUMBER = re.compile(rb' r="[A-Z]*(\d+)"')
_SHARED = re.compile(rb' t="s"[^>]*><(?:\w+:)?v>(\d{1,9})<')
_HIDDEN_ROW = re.compile(rb'[<:]row [^<>]*hidden="(?:1|true)"[^<>]*(?<!/)>')
_INVISIBLE_ROW = re.compile(rb'[^<>]*table:visibility="(?:collapse|filter)"')
_ROWS_REPEATED = re.compile(rb'number-rows-repeated="(\d+)"')
_COLUMNS_REPEATED = re.compile(rb'number-columns-repeated="(\d+)"')
_TEXT_REPEATED = re.compile(rb'columns-repeated="(\d+)"[^>]*><text:p>[^<]{200}')


class Reach(NamedTuple):
    """Running totals, and how far the sheet that is being scanned goes."""

    cells: int
    text: int
    sheet: str = ""
    width: int = 0
    height: int = 0
    hidden: int = 0  # rows of that sheet


def check_extent(archive: zipfile.ZipFile, name: str, sheet: str | None) -> dict[str, int]:
    """Refuses a workbook that is too large, and gives the number of hidden rows in each sheet.

    An xlsx is read a sheet at a time, so with a `sheet` the others do not count.
    """
    bounds.check_size(sum(member.file_size for member in archive.infolist()), quoted(name))
    is_ods = "content.xml" in archive.namelist()
    names = {} if is_ods else _sheet_names(archive)
    hidden = {}
    for reach in _ods(archive) if is_ods else _xlsx(archive, names, sheet):
        hidden[reach.sheet] = reach.hidden
        if reach.cells > bounds.HELD_CELLS:
            raise _too_far(name, reach, [own for own in names.values() if own != reach.sheet])
        if reach.text > bounds.WORKBOOK_TEXT:
            raise InputError(
                f"The cells of {quoted(name)} hold more than {bounds.WORKBOOK_TEXT / 2**30:g} GB "
                "of text, which is the limit. Delete the columns of long text, or save it as CSV."
            )
    return hidden


def _too_far(name: str, reach: Reach, others: list[str]) -> InputError:
    from xlsxwriter.utility import xl_col_to_name

    message = f"The sheets of {quoted(name)} span more than {bounds.HELD_CELLS:,} cells, which is "
    message += "the limit."
    if reach.sheet and reach.width:
        column = xl_col_to_name(reach.width - 1)
        message += f" {quoted(reach.sheet)} reaches column {column} and row {reach.height:,}."
    message += " Delete any stray cells far from the table, or save the table as CSV."
    if not (others and reach.sheet):
        return InputError(message)
    return Question(f"{message} If the table is on another sheet, which?", "sheet", others)


def _sheet_names(archive: zipfile.ZipFile) -> dict[str, str]:
    """Of an xlsx, by the member that holds each."""

    def tags(member: str, tag: str) -> Iterator[dict[str, str]]:
        if member in archive.namelist():
            with archive.open(member) as file:
                for found in re.findall(
                    rf"<(?:\w+:)?{tag} [^<]*", file.read(2**20).decode("utf-8", "replace")
                ):
                    yield {key: unescape(value) for key, value in _ATTRIBUTE.findall(found)}

    members = {
        link.get("Id"): "xl/" + link.get("Target", "").removeprefix("/xl/")
        for link in tags("xl/_rels/workbook.xml.rels", "Relationship")
    }
    sheets = tags("xl/workbook.xml", "sheet")
    return {members[s["id"]]: s.get("name", "") for s in sheets if s.get("id", "") in members}


def _runs(archive: zipfile.ZipFile, member: str, end: bytes) -> Iterator[bytes]:
    with archive.open(member) as file:
        yield from runs_of(file, end)


def _xlsx(archive: zipfile.ZipFile, names: dict[str, str], sheet: str | None) -> Iterator[Reach]:
    members, parts, tags = archive.namelist(), [np.zeros(0, np.int32)], 0
    for member in (m for m in members if m.lower().endswith("sharedstrings.xml")):
        yield Reach(0, archive.getinfo(member).file_size)
        for run in _runs(archive, member, b"si>"):
            tags += run.count(b"si>")
            yield Reach(tags // 2, 0)
        for run in _runs(archive, member, b"si>"):
            parts.append(np.fromiter(map(len, run.split(b"si>")[:-1]), np.int32))
    lengths = np.concatenate(parts)[1::2]  # a string's text comes before its second tag
    longest, cells, text = int(lengths.max(initial=0)), 0, 0
    for member in (m for m in members if re.fullmatch(r"xl/worksheets/[^/]+\.xml", m)):
        own = names.get(member, "")
        if own and sheet is not None and own.strip().casefold() != sheet.strip().casefold():
            continue
        widest, height, filled, area, hidden = b"", 0, 0, 0, 0
        for run in _runs(archive, member, b"row>"):
            last = max(run.rfind(b"</c>"), run.rfind(b":c>"))
            if last < 0:
                continue
            here = run.count(b"c>")
            hidden += len(_HIDDEN_ROW.findall(run)) if b" hidden=" in run else 0
            widest = max([widest, *_beyond(widest).findall(run)], key=lambda c: (len(c), c))[:7]
            if row := _ROW_NUMBER.match(run, max(run.rfind(b' r="', 0, last), 0)):
                height = max(height, int(row[1][:12]))
            width = sum((letter - 64) * 26**power for power, letter in enumerate(widest[::-1]))
            filled += here
            area = max(filled, width * height)
            if longest > _SHORT:
                used = np.array(_SHARED.findall(run), "S9").astype(np.int64)
                text += int(lengths.take(used, mode="clip").sum())
            if b"is>" in run:  # text that is written in the cell itself
                text += max(len(run) - 100 * here, 0)
            yield Reach(cells + area, text, own, width, height, hidden)
        cells += area


def _beyond(column: bytes) -> re.Pattern[bytes]:
    """Finds the filled cells to the right of a column."""
    forms = [b"[A-Z]{%d,}" % (len(column) + 1)]
    for place, letter in enumerate(column):
        if letter < ord("Z"):
            forms.append(
                b"%b[%c-Z][A-Z]{%d}" % (column[:place], letter + 1, len(column) - place - 1)
            )
    return re.compile(rb' r="(%b)\d+"[^>]*(?<!/)>' % b"|".join(forms))


def _ods(archive: zipfile.ZipFile) -> Iterator[Reach]:
    """Equal rows and cells are written once, with a count."""
    cells = text = rows = height = width = hidden = 0
    sheet = ""
    for run in _runs(archive, "content.xml", b"</table:table-row>"):
        for part in run.split(b"</table:table-row>"):
            before, _, row = part.rpartition(b"<table:table-row")  # columns are styled before it
            if b"</table:table>" in before:
                yield Reach(cells + height * width, text, sheet, width, height, hidden)
                cells, rows, height, width, hidden = cells + height * width, 0, 0, 0, 0
            if named := _TABLE_NAME.findall(before):
                sheet = unescape(named[-1].decode("utf-8", "replace"))
            repeated = _ROWS_REPEATED.search(row)
            times = int(repeated[1][:12]) if repeated else 1
            rows += times
            if (last := row.rfind(b"value-type=")) < 0:
                continue
            hidden += times if _INVISIBLE_ROW.match(row) else 0
            spans = [int(n[:12]) for n in _COLUMNS_REPEATED.findall(row, 0, row.find(b">", last))]
            written = row.count(b"table-cell ", 0, last) + row.count(b"table-cell/>", 0, last)
            height, width = rows, max(width, written + sum(spans) - len(spans))
            copies = max((int(n[:12]) for n in _TEXT_REPEATED.findall(row)), default=1)
            text += max(len(row) - 200 * written, 0) * times * copies
        yield Reach(cells + height * width, text, sheet, width, height, hidden)
