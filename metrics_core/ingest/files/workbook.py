"""Excel and OpenDocument workbooks."""

import zipfile
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import pyarrow as pa
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from metrics_core.errors import InputError, Question
from metrics_core.formats import counted
from metrics_core.ingest import bounds, conventions
from metrics_core.ingest.cells.text import quoted, some
from metrics_core.ingest.files import layout
from metrics_core.ingest.files.blob import Blob
from metrics_core.ingest.files.extent import check_extent
from metrics_core.ingest.files.reader import Held, Progress, Reader
from metrics_core.notes import Note, Remedy


def read_workbook(blob: Blob, sheet: str | None, progress: Progress) -> Reader:
    with blob.open() as file:
        is_zip = zipfile.is_zipfile(file)
        hidden = check_extent(zipfile.ZipFile(file), blob.name, sheet) if is_zip else {}
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
    worksheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    names = [s.name for s in worksheets]
    wanted = [s.name for s in worksheets if s.visible == SheetVisibleEnum.Visible] or names
    if sheet is not None:
        wanted = [choose_sheet(sheet, names)]
    readers: dict[str, Reader] = {}
    for index, name in enumerate(wanted):
        progress(index / len(wanted), "Reading the workbook")
        cells = book.get_sheet_by_name(name)
        bounds.check_shape(cells.width)
        if cells.height > 1:
            readers[name] = _read_sheet(cells.to_python(skip_empty_area=False))
            if hidden.get(name):
                readers[name].notes += (_hidden_rows(name, hidden[name]),)
    if not readers:
        where = quoted(blob.name) if sheet is None else f"The sheet {quoted(sheet)}"
        raise InputError(f"{where} holds no table. Choose one with a row for each case.")
    return pick_table(widest(readers), names, "sheet")


def _hidden_rows(sheet: str, rows: int) -> Note:
    return Note(
        f"The sheet {quoted(sheet)} has {counted(rows, 'row', 'rows')} hidden or filtered out. "
        "Hidden rows are read like the others.",
        Remedy("If only some rows are meant, choose them", "where"),
        code="hidden_rows",
    )


def widest(readers: dict[str, Reader]) -> dict[str, Reader]:
    """Drops tables of one column, unless all are: such a table may be a list of ids."""
    return {name: reader for name, reader in readers.items() if len(reader.columns) > 1} or readers


def choose_sheet(sheet: str, names: Sequence[str]) -> str:
    alike = [name for name in names if name.strip().casefold() == sheet.strip().casefold()]
    if sheet in names or alike:
        return sheet if sheet in names else alike[0]
    raise Question(f"There is no sheet called {quoted(sheet)}. Which one is meant?", "sheet", names)


def pick_table(readers: dict[str, Reader], names: Sequence[str], noun: str) -> Reader:
    """The one that looks like predictions; the user chooses among several that do."""

    def merit(reader: Reader) -> tuple[int, bool]:
        rows = len(reader.sample(reader.columns[0])) if reader.columns else 0
        return (conventions.roles_named(reader.columns) if rows > 1 else 0), rows >= 20

    merits = {name: merit(reader) for name, reader in readers.items()}
    best = [name for name in readers if merits[name] == max(merits.values())]
    if len(best) > 1:
        raise Question(f"More than one {noun} holds a table. Which one is meant?", "sheet", best)
    reader = readers[best[0]]
    reader.sheets, reader.sheet = tuple(names), best[0]
    if others := [name for name in names if name != best[0]]:
        reader.notes = (f"Read the {noun} {quoted(best[0])}, not {some(others)}.", *reader.notes)
    return reader


def _text(cell: Any) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _read_sheet(grid: list[list[Any]]) -> Reader:
    def texts(rows: list[list[Any]]) -> list[list[str]]:
        return [layout.trimmed([_text(cell) for cell in row]) for row in rows]

    top = next((index for index, row in enumerate(grid) if any(cell != "" for cell in row)), 0)
    place = layout.find_layout(texts(grid[top : top + layout.HEAD_ROWS]), top)
    body = grid[top + place.start :]
    while body and not "".join(map(str, body[-1])).strip():  # a stray space far below the table
        body.pop()
    dropped, trailer_notes = layout.trailer(texts(body[-60:]))
    body = body[: len(body) - dropped]
    header = place.header or ("",) * len(grid[0])
    names, name_notes = layout.column_names(header)
    cells = {}
    for position, name in enumerate(names):
        values = list(map(itemgetter(position), body))
        kinds = set(map(type, values))
        if kinds == {float} or (kinds == {str} and "" not in values):
            cells[name] = pa.array(values, pa.float64() if float in kinds else pa.string())
            continue
        values = [None if value == "" else value for value in values]
        kinds = set(map(type, values)) - {type(None)}
        if kinds and kinds <= {int, float}:
            cells[name] = pa.array([v if v is None else float(v) for v in values], pa.float64())
        elif kinds or header[position]:
            cells[name] = pa.array([v if v is None else _text(v) for v in values], pa.string())
    reader = Held(cells)
    reader.first_row = top + place.start + 1
    reader.headings = dict(zip(names, header, strict=True)) if place.header else {}
    if place.header:
        reader.spellings = layout.spellings(names, list(map(_text, grid[top + place.top])))
    reader.notes = (*place.notes, *trailer_notes, *name_notes)
    return reader
