"""Where the table is among the rows of a text file or a sheet: its header, and what follows it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from metrics_core.errors import InputError
from metrics_core.ingest import bounds, conventions
from metrics_core.ingest.cells.numbers import looks_like_number
from metrics_core.ingest.cells.text import GAPS, MAYBE_GAPS, SPACE, quoted, some

Row = Sequence[str]
HEAD_ROWS = 300
_JUDGED_COLUMNS = 60
_TOTAL = re.compile(
    r"(?i)(?:grand |sub-?)?(?:totals?|totale|totaal|totaux|sum|summe|suma|somme|gesamt\w*|ergebnis"
    r"|overall|summary|accuracy|average|avg|mean|mittelwert|moyenne|итого|всего|合計|合计|总计)"
    r"(?: (?:g[eé]n[eé]ral|result|geral|rows|cases|amount))?[ :]*(?:\(.*\))?"
)
_RULER = re.compile(r"[-=+:| ]*[-=]{2}[-=+:| ]*|```\w*")
_UNIT = re.compile(r"\[[^\d]*\]|\([^\d]*\)|[-%$€£¥]|USD|EUR|GBP")
_ORANGE_TYPES = {"continuous", "discrete", "string", "time"}
_ORANGE_ROLES = {"", "class", "meta", "weight", "ignore"}


@dataclass(frozen=True)
class Layout:
    start: int  # index of the first row of data
    header: tuple[str, ...] | None
    notes: tuple[str, ...]
    top: int = 0  # index of the header


def trimmed(row: Row) -> list[str]:
    return [cell.strip(SPACE) for cell in row]


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def find_layout(rows: Sequence[Row], offset: int = 0) -> Layout:
    """Judge the first rows, already trimmed, by how unlike the rows below them they are."""
    used = [i for i, row in enumerate(rows) if any(row) and not _RULER.fullmatch("".join(row))]
    if not used:
        raise InputError("The file is empty. Choose one with a row for each case.")
    body = [rows[i] for i in used[len(used) // 2 :]]
    typical = sorted(map(_filled, body))[len(body) // 2]
    numeric, repeating = _column_kinds(body)
    seen = Counter((c, cell) for row in {tuple(rows[i]) for i in used} for c, cell in _cells(row))
    copies = Counter(tuple(rows[i]) for i in used)

    def strangeness(row: Row) -> int:
        text = sum(c in numeric and not _number_or_gap(cell) for c, cell in _cells(row))
        if any(c in numeric and re.fullmatch(r"-?\d*[.,]\d+", cell) for c, cell in _cells(row)):
            # A header may hold numbers, such as quantiles, but only beside names over numbers.
            named = any(c in numeric and conventions.is_known(cell) for c, cell in _cells(row))
            first = row is rows[used[0]] and not any(
                seen[at] > 1 for at in _cells(row) if not _number_or_gap(at[1])
            )
            return text if named or (text > 1 and first) else 0
        if not text and any(c in numeric and len(cell) > 1 for c, cell in _cells(row)):
            return known(row)  # numbers over numbers: a first case, unless a name says otherwise
        rare = copies[tuple(row)] == 1 or any(map(conventions.is_known, row[:_JUDGED_COLUMNS]))
        return text + sum(
            rare and c in repeating and seen[c, cell] == 1 and not _number_or_gap(cell)
            for c, cell in _cells(row)
        )

    def known(row: Row) -> int:
        return sum(conventions.is_known(cell) and not known_below(c) for c, cell in _cells(row))

    @cache
    def known_below(column: int) -> bool:
        """Ids such as P0004 read like the heading of a probability, but so do all the others."""
        cells = {cell for row in body[-8:] for cell in row[column : column + 1] if cell}
        return len(cells) > 1 and all(map(conventions.is_known, cells))

    lead: list[int] = []
    for place, index in enumerate(used[:100]):
        run = [rows[i] for i in used[place : place + 2]]
        if all(2 * _filled(row) > typical and not strangeness(row) for row in run):
            break
        lead.append(index)
    wide = [i for i in lead if 2 * _filled(rows[i]) >= typical and strangeness(rows[i])]
    if _is_orange(rows[used[0] + 1 : used[0] + 3]):
        top = used[0]
    elif wide:
        top = max(wide, key=lambda i: (min(_filled(rows[i]), typical), known(rows[i]), -i))
        rivals = [i for i in wide if i > top and _filled(rows[i]) >= _filled(rows[top])]
        for index in rivals:  # a caption as wide as the table stands apart from it
            if known(rows[index]) >= known(rows[top]) and not any(rows[index - 1]):
                top = index
    else:
        top = next((i for i in used if 2 * _filled(rows[i]) > typical), used[0])
        first = rows[top]
        words = not numeric and all(seen[c, cell] == 1 for c, cell in _cells(first))
        words = words and bool(known(first) or len(used) < 4 or max(seen.values()) > 1)
        if not words and not _over_ids(first, body) and not _numbered(first, body):
            note = "The table has no header, so its columns are numbered."
            return Layout(top, None, (*_above(used, top, offset), note))
    start = _after_header(rows, top)
    notes = _above(used, top, offset)
    if any(top < i < start for i in used):
        notes.append("Skipped the rows under the header that give types or units.")
    return Layout(start, tuple(rows[top]), tuple(notes), top)


def _cells(row: Row) -> list[tuple[int, str]]:
    return [(column, cell) for column, cell in enumerate(row[:_JUDGED_COLUMNS]) if cell]


def _number_or_gap(cell: str) -> bool:
    return looks_like_number(cell) or cell.lower() in GAPS or cell.lower() in MAYBE_GAPS


def _column_kinds(body: Sequence[Row]) -> tuple[set[int], set[int]]:
    columns: dict[int, list[str]] = {}
    for row in body:
        for column, cell in _cells(row):
            columns.setdefault(column, []).append(cell)
    numeric = {
        column
        for column, cells in columns.items()
        if 2 * sum(map(_number_or_gap, cells)) > len(cells) and any(map(looks_like_number, cells))
    }
    repeating = {c for c, cells in columns.items() if 2 * len(set(cells)) <= len(cells) + 1}
    return numeric, repeating - numeric


def _over_ids(row: Row, body: Sequence[Row]) -> bool:
    """Words over codes and dates, as in a list of ids."""

    def has_digit(cell: str) -> bool:
        return any(map(str.isdigit, cell))

    if any(map(has_digit, row)) or not any(row) or row in body:
        return False
    return any(
        conventions.rank(cell, "id") is not None
        or all(has_digit(other[column]) for other in body if len(other) > column)
        for column, cell in _cells(row)
        if not _number_or_gap(cell)
    )


def _numbered(row: Row, body: Sequence[Row]) -> bool:
    """The header 0,1,2 that pandas gives to columns without names."""
    cells = [cell for cell in row if cell]
    if len(cells) < 2 or cells != [str(n) for n in range(len(cells))]:
        return False
    return not row[0] or not any(list(other[-1:]) == cells[-1:] for other in body)


def _above(used: list[int], top: int, offset: int) -> list[str]:
    note = f"The table starts at row {offset + top + 1}; the text above it was skipped."
    return [note] if used[0] < top else []


def _is_orange(below: Sequence[Row]) -> bool:
    """Orange puts each column's type and role in two rows under the header."""
    if len(below) < 2 or not any(below[0]) or any(map(looks_like_number, below[0])):
        return False
    types = _ORANGE_TYPES.intersection(below[0]) or set(below[0]) <= {"c", "d", "s", "t"}
    roles = {cell.split(" ")[0] for cell in below[1]}
    return bool(types) and roles <= _ORANGE_ROLES and bool(roles & {"class", "meta"})


def _after_header(rows: Sequence[Row], top: int) -> int:
    below = rows[top + 1 : top + 3]
    if _is_orange(below):
        return top + 3
    if below and any(below[0]):
        ruler = _RULER.fullmatch("".join(below[0]))
        if ruler or all(_UNIT.fullmatch(cell) for cell in below[0] if cell):
            return top + 2
    return top + 1


def trailer(rows: Sequence[Row]) -> tuple[int, list[str]]:
    """How many of these last rows are blank, totals or a footnote, with a note for each."""
    notes: list[str] = []
    end = len(rows)
    while end > 1 and len(notes) < 8:
        row = rows[end - 1]
        cells = [cell for cell in row if cell]
        if cells and not _RULER.fullmatch("".join(cells)):
            texts = [cell for cell in cells if not _number_or_gap(cell)]
            if not texts or any(texts[0] in other for other in rows[: end - 1]):
                break
            lone = len(cells) == 1 and any(_filled(other) > 1 for other in rows)
            apart = not any(rows[end - 2]) and sum(not any(other) for other in rows[: end - 1]) < 4
            if _TOTAL.fullmatch(texts[0]) and not _is_case(row, texts, rows[: end - 1]):
                notes.append(f"Skipped the {quoted(texts[0])} row at the end of the table.")
            elif cells[0].startswith("# ") or (lone and (apart or re.search("[ \x1a]", cells[0]))):
                notes.append(f"Skipped the text under the table: {quoted(cells[0])}.")
            else:
                break
        end -= 1
    return len(rows) - end, notes


def _is_case(row: Row, texts: Sequence[str], above: Sequence[Row]) -> bool:
    """A row with a word such as "average" may be as full as the others, with their classes."""
    columns = [
        set(cells) - {""}
        for cells in zip(*(r for r in above[1:] if len(r) == len(row)), strict=True)
    ]
    at = list(row).index(texts[0])
    few = [c for c, cells in enumerate(columns) if 0 < len(cells) <= min(5, len(above) / 2)]
    classes = [row[c] in columns[c] for c in few if c != at]
    if len(texts) > 1:
        return all(classes)
    if not columns or _filled(row) < sum(map(bool, columns)):
        return False
    return (
        not any(map(looks_like_number, columns[at]))
        and all(classes)
        and bool(classes or (at in few and at > 0))
    )


def spellings(names: Sequence[str], header: Sequence[str]) -> dict[str, str]:
    """Each column's heading as the file spells it, unless that is empty or another has it too."""
    uses = Counter(header)
    pairs = zip(names, header, strict=False)
    return {name: cell for name, cell in pairs if cell.strip(SPACE) and uses[cell] == 1}


def column_names(header: Sequence[str]) -> tuple[list[str], list[str]]:
    """A distinct name for each column, and a note where one had to be changed."""
    bounds.check_shape(len(header))
    names: dict[str, None] = {}
    uses: Counter[str] = Counter()
    for position, cell in enumerate(header):
        name = base = " ".join(cell.strip(SPACE).split()) or f"column {position + 1}"
        while name in names:
            uses[base] += 1
            name = f"{base} ({uses[base] + 1})"
        names[name] = None
    note = f"More than one column is called {some(list(uses))}; the later ones are numbered."
    return list(names), [note] if uses else []
