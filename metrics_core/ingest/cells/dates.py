"""Dates as people write them. Each different day is parsed only once."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from metrics_core.errors import Question
from metrics_core.formats import listed
from metrics_core.ingest.cells.labels import encoded
from metrics_core.ingest.cells.text import GAPS, MAYBE_GAPS, among, as_text, quoted

_FORMATS = {"day-first": "%d-%m-%y", "month-first": "%m-%d-%y", "year-first": "%y-%m-%d"}
_LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl"]
_NO_DATE = {"0000-00-00", "0000-00-00 00:00:00", "00000000", "00.00.0000"}  # MySQL's and SAP's
_MOST_UNREAD = 20  # worded cells that are not dates. dateparser is slow to give up on each
# The day, a time with its zone, and the year where that comes last, as the C library writes it.
_DAY_AND_TIME = (
    r"(?i)^(?P<day>.*?)(?:(?:^|,? at |[ T,:]+)(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-6]\d(?:\.\d+)?))?\s*(?:(?P<half>[ap])\.?m\.?)?\s*[a-z]{0,4}"
    r"\s*(?:[+-]\d\d?(?::?\d\d)?)?(?P<year> \d{4})?)?$"
)
_NUMERIC_DAY_AND_TIME = r"^(?:\d+[-/.]\d+[-/.]\d+ (?:[01]?\d|2[0-3]):[0-5]\d.*)?$"
_LOOKS = re.compile(
    r"\d{4}[-/.年]\d{1,2}(?:[-/.月]\d{1,2}.*)?|\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}(?:[ T].*)?"
    r"|\d{1,2}\.?[ -]?[^\W\d]{3,10}\.?[ -]?\d{2,4}(?:[ :].*)?"
    r"|(?:[^\W\d]{3,9},? )?[^\W\d]{3,9}\.? (?:\d{1,2},? )?\d{4}.*"
)


class Dates(NamedTuple):
    values: pd.Series  # on the clock they were written in
    unread: NDArray[np.bool_]  # the cells that hold something else
    order: str = ""  # of day, month and year, if it mattered


def looks_like_date(cell: str) -> bool:
    return _LOOKS.fullmatch(cell[:60]) is not None


def parse_dates(cells: pa.Array, name: str, order: str | None) -> Dates:
    none = np.zeros(len(cells), bool)
    if pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
        local = pc.local_timestamp(cells) if getattr(cells.type, "tz", None) else cells
        return Dates(local.cast(pa.timestamp("us"), safe=False).to_pandas(), none)
    cells = encoded(cells)
    written = pa.concat_arrays([as_text(cells.dictionary), pa.array([""], pa.large_string())])
    rows = cells.indices.cast(pa.int32()).fill_null(len(written) - 1).to_numpy()
    gaps = among(written, GAPS | MAYBE_GAPS | _NO_DATE)
    text = pc.if_else(gaps, None, written)
    try:  # ISO 8601 is the usual form in long files, and Arrow reads it many times faster
        _iso(text[:20])  # a cast that fails still visits every cell
        moments, used = _iso(text), ""
    except pa.ArrowInvalid:
        moments, used = _moments(text, name, order)
    return Dates(pd.Series(moments[rows]), (np.isnat(moments) & ~gaps)[rows], used)


def _iso(text: pa.Array) -> NDArray[np.datetime64]:
    return np.asarray(pc.utf8_rtrim(text, "Z").cast(pa.timestamp("us")).to_numpy(False))


def _moments(text: pa.Array, name: str, order: str | None) -> tuple[NDArray[np.datetime64], str]:
    text = text.fill_null("")
    if pc.all(pc.match_substring_regex(text, _NUMERIC_DAY_AND_TIME)).as_py():
        # Split at the space, a million moments are a few thousand days and times.
        padded = pc.if_else(pc.equal(text, ""), " ", text)
        halves = pc.split_pattern(padded, " ", max_splits=1)
        day, time = (pc.list_element(halves, half).dictionary_encode() for half in (0, 1))
        since_midnight = _day_and_time(time.dictionary)[1][time.indices.to_numpy()]
    else:
        written, since_midnight = _day_and_time(text)
        day = written.dictionary_encode()
    midnights, used = _days(day.dictionary.to_pandas(), name, order)
    return midnights.to_numpy("datetime64[us]")[day.indices.to_numpy()] + since_midnight, used


def _day_and_time(text: pa.Array) -> tuple[pa.Array, NDArray[np.timedelta64]]:
    day, hour, minute, second, half, year = pc.extract_regex(text, _DAY_AND_TIME).flatten()
    hour, minute, second = (
        pc.if_else(pc.equal(part, ""), "0", part).cast(pa.float64()).to_numpy(False)
        for part in (hour, minute, second)
    )
    half = pc.utf8_lower(half).to_numpy(False)
    hour = np.select([half == "a", half == "p"], [hour % 12, hour % 12 + 12], hour)
    seconds = hour * 3600 + minute * 60 + second
    whole = pc.binary_join_element_wise(day, year, pa.scalar("", day.type)).fill_null("")
    return whole, (seconds * 1e6).round().astype("timedelta64[us]")


def _days(written: pd.Series, name: str, order: str | None) -> tuple[pd.Series, str]:
    numbers = pd.to_numeric(written.str.replace(",", "."), errors="coerce").astype(float)
    if 2 * numbers.count() >= len(numbers):
        return _from_numbers(numbers), ""
    text = written.str.replace(r"(?<=\d)[-/. 年月]+(?=\d)", "-", regex=True).str.rstrip("日")
    dates, used = _parsed(text.where(text.str.fullmatch(r"\d{4}(?:-\d\d?)+")), "ISO8601"), ""
    if len(short := text[text.str.fullmatch(r"\d\d?-\d\d?-(?:\d\d){1,2}")]):
        readings = {first: _in_order(short, form) for first, form in _FORMATS.items()}
        used = order or _only_order(readings, written, name)
        dates[short.index] = readings[used]
    unread = 0
    for row, cell in written[dates.isna() & written.str.contains(r"\d\d")].items():
        if unread < _MOST_UNREAD and re.search(r"[^\W\d]{3}", cell):
            dates[row] = day = _worded(cell[:60])
            unread += day is None
    return dates, used


def _in_order(text: pd.Series, form: str) -> pd.Series:
    return _parsed(text, form).fillna(_parsed(text, form.replace("%y", "%Y")))


def _only_order(readings: dict[str, pd.Series], written: pd.Series, name: str) -> str:
    """The order that reads the most cells. Raises a question if several give different dates."""
    most = max(dates.count() for dates in readings.values())
    fitting = {first: dates for first, dates in readings.items() if dates.count() == most}
    # Taking the day of the month for the year scatters a few weeks over decades.
    spans = {first: (dates.max() - dates.min()).days for first, dates in fitting.items() if most}
    longest = max(3 * 365, 5 * min(spans.values(), default=0))
    orders = [first for first in fitting if spans.get(first, 0) <= longest]
    differ = pd.DataFrame({first: fitting[first] for first in orders}).nunique(axis=1) > 1
    if differ.any():
        starts = listed([f"the {first.removesuffix('-first')}" for first in orders], "or")
        question = (
            f"In {quoted(name)}, {quoted(written[differ.idxmax()])} could start with {starts}."
        )
        raise Question(f"{question} Which comes first?", "date_order", orders)
    return orders[0]


def _worded(cell: str) -> object:
    import dateparser

    settings = {
        "REQUIRE_PARTS": ["month", "year"],
        "PREFER_DAY_OF_MONTH": "first",
        "PARSERS": ["absolute-time"],
        "RETURN_AS_TIMEZONE_AWARE": False,
    }
    return dateparser.parse(cell, languages=_LANGUAGES, settings=settings)


def _parsed(text: pd.Series, form: str) -> pd.Series:
    return pd.to_datetime(text, format=form, errors="coerce").astype("datetime64[us]")


def _from_numbers(numbers: pd.Series) -> pd.Series:
    """20250331, 202503, 2025, a spreadsheet's day number, or time since 1970."""
    low, high = numbers.min(), numbers.max()
    for form, scale in (("%Y%m%d", 10_000), ("%Y%m", 100), ("%Y", 1)):
        if 1900 * scale <= low and high < 2200 * scale and not (numbers % 1 > 0).any():
            return _parsed(numbers.astype("Int64").astype(str), form)
    if low >= 20_000 and high < 80_000:
        return pd.to_datetime(numbers, unit="D", origin="1899-12-30").dt.round("s")
    for unit, scale in (("s", 1), ("ms", 10**3), ("us", 10**6), ("ns", 10**9)):
        if 3e8 * scale <= low and high < 5e9 * scale:
            return pd.to_datetime(numbers, unit=unit)
    return pd.Series(pd.NaT, index=numbers.index)
