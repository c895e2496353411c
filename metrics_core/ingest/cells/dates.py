"""Dates as people write them. Each different day and time of day is parsed only once."""

import re
import warnings
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from metrics_core.errors import Question
from metrics_core.ingest.cells.text import GAPS, MAYBE_GAPS, among, as_text, quoted

ORDERS = ("day-first", "month-first")
_LANGUAGES = ["de", "fr", "es", "it", "pt", "nl"]
# SAS, and the C library's form with the year last.
_TIME_LAST = (
    (r"^(\d\d[A-Za-z]{3}\d{2,4}):", r"\1 "),
    (r"^(\D+\d\d?) (\d\d:\d\d:\d\d)(?: [A-Z]+| [+-]\d{4})? (\d{4})$", r"\1 \3 \2"),
)
_AFTER_HOUR = (
    r"(?i)^(?:(?P<minute>[0-5]\d)(?::(?P<second>[0-6]\d(?:\.\d+)?))?\s*(?:(?P<half>[ap])\.?m\.?)?"
    r"\s*(?:[a-z]{1,4})?\s*(?:[+-]\d\d?(?::?\d\d)?)?)?$"
)
_LOOKS = re.compile(
    r"\d{4}[-/.年]\d{1,2}(?:[-/.月]\d{1,2}.*)?|\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}(?:[ T].*)?"
    r"|\d{1,2}\.?[ -]?[^\W\d]{3,10}\.?[ -]?\d{2,4}(?:[ :].*)?"
    r"|[^\W\d]{3,9}\.? (?:\d{1,2},? )?\d{4}.*"
)


def looks_like_date(cell: str) -> bool:
    return _LOOKS.fullmatch(cell[:60]) is not None


class Dates(NamedTuple):
    values: pd.Series  # on the clock they were written in
    unread: NDArray[np.bool_]  # the cells that hold something else
    order: str = ""  # of day and month, if it mattered


def parse_dates(cells: pa.Array, name: str, order: str | None) -> Dates:
    none = np.zeros(len(cells), bool)
    if pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
        local = pc.local_timestamp(cells) if getattr(cells.type, "tz", None) else cells
        return Dates(local.cast(pa.timestamp("us"), safe=False).to_pandas(), none)
    text = as_text(cells)
    gaps = among(text, GAPS | MAYBE_GAPS)
    try:
        return Dates(pc.if_else(gaps, None, text).cast(pa.timestamp("us")).to_pandas(), none)
    except pa.ArrowInvalid:
        pass
    for form, mended in _TIME_LAST:
        if re.search(form, text[int(gaps.argmin())].as_py()[:60]):
            text = pc.replace_substring_regex(text, form, mended)
    # Cut at the first colon, a million moments are a few thousand of each half.
    colon = pa.scalar(":", text.type)
    halves = pc.split_pattern(
        pc.binary_join_element_wise(text, pa.scalar("", text.type), colon), ":", max_splits=1
    )
    before, after = (pc.list_element(halves, half).dictionary_encode() for half in (0, 1))
    at, rest = before.indices.to_numpy(), after.indices.to_numpy()
    clock = _fields(pc.utf8_rtrim(after.dictionary, ":"), _AFTER_HOUR)
    timed = np.zeros(len(before.dictionary), bool)
    timed[at[(clock["minute"] != "").to_numpy(bool)[rest]]] = True
    start = _fields(before.dictionary, r"^(?P<day>.*?)(?:,? at |[ T,]+)(?P<hour>[01]?\d|2[0-3])$")
    days = start["day"].where(timed, before.dictionary.to_pandas())
    distinct = pd.Series(days[~among(before.dictionary, GAPS | MAYBE_GAPS)].dropna().unique())
    found, used = _days(distinct.astype(str), name, order)
    midnight = days.map(pd.Series(found.to_numpy(), distinct)).to_numpy("datetime64[us]")
    hours = pd.to_numeric(start["hour"].where(timed, "0")).to_numpy(float)[at]
    half = clock["half"].str.lower().map({"a": 0, "p": 12}).to_numpy(float)[rest]
    minutes, seconds = (
        pd.to_numeric(clock[unit].replace("", "0")) for unit in ("minute", "second")
    )
    time = np.where(np.isnan(half), hours, hours % 12 + half) * 3600
    time += (60 * minutes + seconds).to_numpy(float)[rest]
    dates = pd.Series(midnight[at] + (time * 1e6).round().astype("timedelta64[us]"))
    return Dates(dates, dates.isna().to_numpy() & ~gaps, used)


def _fields(text: pa.Array, form: str) -> pd.DataFrame:
    return (
        pa.table({"": pc.extract_regex(text, form)})
        .flatten()
        .to_pandas()
        .rename(columns=lambda name: name[1:])
    )


def _days(written: pd.Series, name: str, order: str | None) -> tuple[pd.Series, str]:
    numbers = pd.to_numeric(written.str.replace(",", "."), errors="coerce")
    if numbers.notna().all():
        return _from_numbers(numbers.astype(float)), ""
    text = written.str.replace(r"(?<=\d)[-/. 年月]+(?=\d)", "-", regex=True).str.rstrip("日")
    dates, used = _parsed(text, "ISO8601"), ""
    if len(short := text[text.str.fullmatch(r"\d\d?-\d\d?-(?:\d\d){1,2}")]):
        each = {
            first: _parsed(short, f"{form}-%Y").where(
                short.str[-3] != "-", _parsed(short, f"{form}-%y")
            )
            for first, form in zip(ORDERS, ("%d-%m", "%m-%d"), strict=True)
        }
        day, month = each.values()
        if not order and day.notna().all() and month.notna().all() and (day != month).any():
            example = quoted(written[(day != month).idxmax()])
            question = f"In {quoted(name)}, {example} could start with the day or the month."
            raise Question(f"{question} Which comes first?", "date_order", ORDERS)
        used = order or ORDERS[int(month.count() > day.count())]
        dates[short.index] = each[used]
    worded = written[dates.isna() & written.str.contains(r"\d\d.*[A-Za-z]|[A-Za-z].*\d\d")]
    dates[worded.index] = _parsed(
        worded.where(worded.str.contains(r"\d{4}|\d\D+\d\d"), ""), "mixed"
    )
    for row, cell in written[worded.index[dates[worded.index].isna()]].items():
        import dateparser

        whole = {"REQUIRE_PARTS": ["month", "year"], "PREFER_DAY_OF_MONTH": "first"}
        settings = whole | {"PARSERS": ["absolute-time"], "RETURN_AS_TIMEZONE_AWARE": False}
        if (day := dateparser.parse(cell[:60], languages=_LANGUAGES, settings=settings)) is None:
            break
        dates[row] = day
    return dates, used


def _parsed(text: pd.Series, form: str) -> pd.Series:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        dates = pd.to_datetime(text, format=form, errors="coerce", utc=True)
    return dates.dt.tz_localize(None).astype("datetime64[us]")


def _from_numbers(numbers: pd.Series) -> pd.Series:
    """20250331, 202503, 2025, a spreadsheet's day number, or time since 1970."""
    low, high = numbers.min(), numbers.max()
    for form, scale in (("%Y%m%d", 10_000), ("%Y%m", 100), ("%Y", 1)):
        if 1900 * scale <= low and high < 2200 * scale and (numbers % 1 == 0).all():
            return _parsed(numbers.astype("int64").astype(str), form)
    if low >= 20_000 and high < 80_000:
        return pd.to_datetime(numbers, unit="D", origin="1899-12-30").dt.round("s")
    for unit, scale in (("s", 1), ("ms", 10**3), ("us", 10**6), ("ns", 10**9)):
        if 3e8 * scale <= low and high < 5e9 * scale:
            return pd.to_datetime(numbers, unit=unit)
    return pd.Series(pd.NaT, index=numbers.index)
