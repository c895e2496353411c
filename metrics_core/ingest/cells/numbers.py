"""Numbers as people and spreadsheets write them, each parsed to the nearest float."""

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from metrics_core.decimals import hundredth
from metrics_core.errors import Question
from metrics_core.ingest.cells.text import (
    GAPS,
    MAYBE_GAPS,
    among,
    as_text,
    is_number_type,
    mask,
    quoted,
)
from metrics_core.predictions import Floats

MARKS = {"point": ".", "comma": ","}
_SAMPLE = 2000
_CODES = "USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|SGD|HKD|KRW"
_CURRENCY = rf"(?:[A-Z]{{0,2}}[$€£¥₹₩₽₺₪₫฿₱₦￥]|{_CODES}|kr\.?|zł|Kč|Rs\.?|Fr\.|円|元)"
_GAP = "[ \u00a0\u202f\u2009'’]"
_PLAIN = r"^[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?|(?i:inf|infinity))$"
_POINT = r"^[+-]?(?:(?:\d*|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})\.\d*(?:[eE][+-]?\d+)?|[1-9]\d{0,2}(?:,\d{2,3})+,\d{3})$"  # noqa: E501
_COMMA = (
    r"^[+-]?(?:(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+),\d+(?:[eE][+-]?\d+)?|[1-9]\d{0,2}(?:\.\d{3}){2,})$"
)
_EITHER = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"
_LOOKS = re.compile(
    rf"['*(+\-−– ]*{_CURRENCY}?[(+\-−– ]*[.,]?\d(?:[\d.,]|{_GAP})*(?:[eE][+-]?\d+)?"
    rf"\s*(?:%|{_CURRENCY})?\s*[)-]?|[+-]?(?i:inf)"
)


@dataclass(frozen=True)
class Style:
    """What is known of a file's decimal mark before a column is looked at."""

    given: str = ""  # by the user
    seen: str = ""  # in the file's other columns
    separator: str = ""


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Floats  # NaN for a gap or for text
    text_at: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    percent: bool = False
    spellings: tuple[str, ...] = ()  # what was interpreted, for the notes
    unsure: str = ""  # says so, where a point was taken for decimals and could mark thousands


def looks_like_number(cell: str) -> bool:
    return len(cell) < 400 and _LOOKS.fullmatch(cell) is not None


def is_plain(cells: pa.Array) -> bool:
    """Whether a bare float parser would read these cells as `parse_numbers` does."""
    text = as_text(cells)
    plain = _matches(text, _PLAIN)
    if _matches(text, _EITHER).any() and "." not in marks_shown(text):
        return False
    return bool((plain | among(text, GAPS | MAYBE_GAPS)).all())


def marks_shown(text: pa.Array) -> set[str]:
    """The decimal marks that some cell leaves in no doubt."""
    text = _undressed(text)[0]
    sure = ~_matches(text, _EITHER)
    return {m for m, form in ((".", _POINT), (",", _COMMA)) if (_matches(text, form) & sure).any()}


def parse_numbers(cells: pa.Array, name: str, style: Style) -> Numbers:
    if pa.types.is_dictionary(cells.type):
        cells = cells.dictionary_decode()
    if pa.types.is_float16(cells.type):
        cells = cells.cast(pa.float32())
    if pa.types.is_float32(cells.type) or pa.types.is_decimal(cells.type):
        # Through the shortest decimal, so that 0.7 stays 0.7 as it would in a CSV.
        return Numbers(_floats(cells.cast(pa.large_string())))
    if is_number_type(cells.type) or pa.types.is_boolean(cells.type):
        return Numbers(_floats(cells))
    if len(cells) > 2 * _SAMPLE and (quick := _parse_alike(cells, name, style)):
        return quick
    return _parse_text(as_text(cells), name, style)


def _parse_alike(cells: pa.Array, name: str, style: Style) -> Numbers | None:
    """A long column is mostly written one way, which a few plain replacements then undo."""
    sample = as_text(cells.take(np.linspace(0, len(cells) - 1, _SAMPLE, dtype=int)))
    marks = marks_shown(sample)
    if len(marks) != 1 or style.given not in ("", *marks) or is_plain(sample):
        return None
    forms = pc.extract_regex(sample, r"^(?P<before>[^\d(+.,-]*)\d[\d.,]*(?P<after>[^\d.,)-]*)$")
    form = Counter(tuple(f.values()) for f in forms.to_pylist() if f).most_common(1)
    if (
        not form
        or not looks_like_number("1".join(form[0][0]))
        or {"%", "％", "−", "–"} & set(around := "".join(form[0][0]))
    ):
        return None
    mark, group = (",", ".") if marks == {","} else (".", ",")
    before, after = (f"\\Q{part}\\E" for part in form[0][0])
    text = cells.cast(pa.large_string())
    usual = _matches(
        text, rf"^{before}(?:\d+|[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+)(?:[{mark}]\d+)?{after}$"
    )
    rest = as_text(text.filter(~usual))
    if marks_shown(rest) - marks:
        return None
    bare = pc.if_else(usual, text, None) if len(rest) else text
    bare = pc.replace_substring(pc.utf8_trim(bare, around) if around else bare, group, "")
    values = _floats(pc.replace_substring(bare, ",", ".") if mark == "," else bare).copy()
    others, seen = (_parse_text(part, name, Style(mark)) for part in (rest, sample))
    values[~usual] = others.values
    text_at = np.flatnonzero(~usual)[others.text_at]
    return Numbers(values, text_at, others.percent, (*seen.spellings, *others.spellings))


def _parse_text(text: pa.Array, name: str, style: Style) -> Numbers:
    gap = among(text, GAPS | MAYBE_GAPS)
    if style.given != "," and is_plain(text[:2000]):
        try:
            numbers = Numbers(_floats(pc.if_else(gap, None, text)))
        except pa.ArrowInvalid:
            pass
        else:
            if "," not in (style.seen, style.given) or not _matches(text, _EITHER).any():
                return numbers
    return _parse_dressed(text, gap, name, style)


def _parse_dressed(original: pa.Array, gap: NDArray[np.bool_], name: str, style: Style) -> Numbers:
    text, percent, spellings = _undressed(original)
    either = _matches(text, _EITHER)
    point, comma = _matches(text, _POINT) & ~either, _matches(text, _COMMA) & ~either
    # No percentage has thousands, so 21,411% settles itself.
    comma |= either & percent & _matches(text, ",")
    either &= ~percent
    unsure = ""
    if either.any():
        example = text[int(either.argmax())].as_py()
        mark = _mark(bool(point.any()), bool(comma.any()), example, style)
        if not mark:
            small, large = example[:-4], example[:-4] + example[-3:]
            unsure = f"In {quoted(name)}, {example} could be about {small} or {large}."
            # Three decimals are not written beside whole numbers, but thousands are.
            mixed = point.any() or _matches(text, r"^[+-]?[1-9]\d{1,2}$").any()
            if "," in example or style.separator == ";" or mixed:
                raise ask_for_mark(unsure)
        if mark == ",":
            comma |= either
        else:
            point |= either
    with_point, with_comma = (mask(pc.match_substring(text, mark)) for mark in ".,")
    if (comma & with_comma).any():
        spellings.append("decimal commas")
    if (comma & with_point).any() or (point & with_comma).any():
        spellings.append("thousands separators")
    if comma.any():
        swapped = pc.replace_substring(pc.replace_substring(text, ".", ""), ",", ".")
        text = pc.if_else(comma, swapped, text)
    text = pc.if_else(point, pc.replace_substring(text, ",", ""), text)
    readable = _matches(text, _PLAIN)
    values = _floats(pc.if_else(readable, text, None))
    if percent.any():
        values = np.where(percent, hundredth(values), values)
    gap = gap | (among(text, MAYBE_GAPS) & ~readable)
    shares = bool((percent & readable).any())
    return Numbers(values, np.flatnonzero(~readable & ~gap), shares, tuple(spellings), unsure)


def _mark(point: bool, comma: bool, example: str, style: Style) -> str:
    """The decimal mark for cells such as 1,234 that can be read either way, or "" if unknown."""
    if style.given:
        return style.given
    if point != comma:
        return "." if point else ","
    if not point:
        if style.seen:
            return style.seen
        if style.separator == "," or ("." in example and style.separator not in (";", "\t")):
            return "."
    return ""


def ask_for_mark(unsure: str) -> Question:
    return Question(f"{unsure} Which mark does the file use for decimals?", "decimal", tuple(MARKS))


def _undressed(text: pa.Array) -> tuple[pa.Array, NDArray[np.bool_], list[str]]:
    """The cells without currency, spaces, brackets and percent signs."""
    spellings: list[str] = []
    if not _matches(text, r"[^0-9.,eE-]|-$").any():
        return text, np.zeros(len(text), bool), spellings
    if _matches(text, "[０-９]").any():
        text = pc.utf8_normalize(text, "NFKC")
    percent = _matches(text, "[%％]")
    for pattern, replacement, spelling in (
        (r'^(?:="(.*)"|"(.*)"|\'(.*))$', r"\1\2\3", ""),
        (r"^(?:tensor|np\.(?:float|int)\d+)\(([^,()]*)(?:, \w+=.*)?\)$", r"\1", ""),
        (r"^\*([01]\.?\d*)$", r"\1", ""),  # Weka marks the predicted class's probability
        ("[−–]", "-", ""),
        ("∞", "inf", ""),
        (rf"{_GAP}*{_CURRENCY}{_GAP}*", "", "currency signs"),
        (rf"^([^%％]*\d){_GAP}*[%％](\)?)$|^[%％]", r"\1\2", "percentages (50% is 0.5)"),
        (rf"{_GAP}(\d{{3}})", r"\1", "thousands separators"),
        (r"^\( *([\d.,]+) *\)$", r"-\1", "negatives in brackets"),
        (r"^([\d.,]*\d)-$", r"-\1", "a trailing minus"),
        (r"(\d)[.,]--?$", r"\1", ""),
        (r"^([+-]) +", r"\1", ""),
    ):
        if _matches(text, pattern).any():
            text = pc.replace_substring_regex(text, pattern, replacement)
            if spelling:
                spellings.append(spelling)
    return text, percent, spellings


def _matches(text: pa.Array, pattern: str) -> NDArray[np.bool_]:
    return mask(pc.match_substring_regex(text, pattern))


def _floats(cells: pa.Array) -> Floats:
    return np.asarray(cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False))
