"""Dates as people write them."""

import re
import warnings

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from metrics_core.errors import InputError, Question
from metrics_core.ingest.cells.text import GAPS, MAYBE_GAPS, among, as_text, quoted

ORDERS = ("day-first", "month-first")
_TIME = r"(?:[ T,]+(?P<time>\d{1,2}:\d\d.*))?$"
_SHORT = r"^(?P<a>\d{1,2})[-/. ]+(?P<b>\d{1,2})[-/. ]+(?P<year>\d{4}|\d\d)" + _TIME
_ZONE = r"(:\d\d(?:\.\d+)?) ?(?:Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)$"
_MONTHS = {
    "Jan": "januar|jänner|janvier|janv|enero|ene|gennaio|gen|janeiro|januari",
    "Feb": "februar|février|févr|febrero|febbraio|fevereiro|fev|februari",
    "Mar": "märz|mär|mrz|mars|marzo|março|maart|mrt",
    "Apr": "avril|avr|abril|abr|aprile",
    "May": "mai|mayo|maggio|mag|maio|mei",
    "Jun": "juni|juin|junio|giugno|giu|junho",
    "Jul": "juli|juillet|juil|julio|luglio|lug|julho",
    "Aug": "août|agosto|ago|augustus",
    "Sep": "septembre|septiembre|settembre|set|setembro",
    "Oct": "oktober|okt|octobre|octubre|ottobre|ott|outubro|out",
    "Nov": "novembre|noviembre|novembro",
    "Dec": "dezember|dez|décembre|déc|diciembre|dic|dicembre|dezembro",
}
_LOOKS = re.compile(
    r"\d{4}[-/.年]\d{1,2}(?:[-/.月]\d{1,2}.*)?|\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}(?:[ T].*)?"
    r"|\d{1,2}\.?[ -]?[^\W\d]{3,10}\.?[ -]?\d{2,4}(?:[ :].*)?"
    r"|[^\W\d]{3,9}\.? (?:\d{1,2},? )?\d{4}.*"
)


def looks_like_date(cell: str) -> bool:
    return _LOOKS.fullmatch(cell[:60]) is not None


def parse_dates(cells: pa.Array, name: str, order: str | None) -> tuple[pd.Series, str]:
    """The dates, on the clock they were written in, and the day and month order if it mattered."""
    if pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
        local = pc.local_timestamp(cells) if getattr(cells.type, "tz", None) else cells
        return local.cast(pa.timestamp("us"), safe=False).to_pandas(), ""
    text = as_text(cells)
    text = pc.if_else(among(text, GAPS | MAYBE_GAPS), None, text)
    if pc.all(pc.match_substring_regex(text, r"^\d{4}-\d\d-\d\d")).as_py():
        try:
            return text.cast(pa.timestamp("us")).to_pandas(), ""
        except pa.ArrowInvalid:
            pass
    encoded = text.dictionary_encode()
    written = encoded.dictionary.to_pandas()
    dates, used = _parse_distinct(written, name, order)
    unread = written[dates.isna()]
    if len(unread) or not len(written):
        found = (
            f"holds {quoted(unread.iloc[0])}, which is not a date" if len(unread) else "is empty"
        )
        raise InputError(
            f"{quoted(name)} {found}. Write dates like 2025-03-31, or choose another column "
            "with --date."
        )
    return pa.array(dates.astype("datetime64[us]")).take(encoded.indices).to_pandas(), used


def _parse_distinct(written: pd.Series, name: str, order: str | None) -> tuple[pd.Series, str]:
    numbers = pd.to_numeric(written.str.replace(",", "."), errors="coerce")
    if len(written) and numbers.notna().all():
        return _from_numbers(numbers.astype(float)), ""
    text = written.str.replace(_ZONE, r"\1", regex=True)
    text = text.str.replace(r"^(\d{4})[年./](\d{1,2})[月./](\d{1,2})日?", r"\1-\2-\3", regex=True)
    text = text.str.replace(r"^(\d\d[A-Za-z]{3}\d{2,4}):", r"\1 ", regex=True)  # SAS
    parts = text.str.extract(_SHORT)
    short = parts["a"].notna()
    used = ""
    if short.any():
        parts = parts[short]
        used = order or _order(parts, written[short], name)
        day, month = (parts["a"], parts["b"]) if used == ORDERS[0] else (parts["b"], parts["a"])
        year = parts["year"].astype(int)
        year = year.where(year > 99, year + np.where(year < 70, 2000, 1900)).astype(str)
        clock = (" " + parts["time"]).fillna("")
        text[short] = year + "-" + month.str.zfill(2) + "-" + day.str.zfill(2) + clock
    dates = _to_dates(text, "ISO8601")
    rest = text[dates.isna() & text.str.contains(r"\d{4}|\d\W+\w+\W+\d\d|\d[A-Za-z]{3}\d\d")]
    # The general parser would swap an impossible month with the day rather than refuse it.
    rest = rest[~rest.str.contains(r"^\d{4}-(?:1[3-9]|[2-9]\d)-")]
    if len(rest) and _to_dates(_in_english(rest[:20]), "mixed").notna().all():
        dates[rest.index] = _to_dates(_in_english(rest), "mixed")
    return dates, used


def _in_english(text: pd.Series) -> pd.Series:
    for month, names in _MONTHS.items():
        text = text.str.replace(rf"(?i)(^|[ .-])(?:{names})\.?([ -])", rf"\1{month}\2", regex=True)
    return text.str.replace(" de ", " ")


def _to_dates(text: pd.Series, form: str) -> pd.Series:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        dates = pd.to_datetime(text, format=form, errors="coerce", utc=True)
    return dates.dt.tz_localize(None).astype("datetime64[us]")


def _order(parts: pd.DataFrame, written: pd.Series, name: str) -> str:
    first, second = parts["a"].astype(int), parts["b"].astype(int)
    if (first > 12).any() or (first == second).all():
        return ORDERS[0]
    if (second > 12).any():
        return ORDERS[1]
    example = quoted(written[first != second].iloc[0])
    raise Question(
        f"In {quoted(name)}, {example} could start with the day or the month. Which comes first?",
        "date_order",
        ORDERS,
    )


def _from_numbers(numbers: pd.Series) -> pd.Series:
    """20250331, 202503, 2025, a spreadsheet's day number, or time since 1970."""
    low, high = numbers.min(), numbers.max()
    if (numbers % 1 == 0).all():
        for form, scale in (("%Y%m%d", 10_000), ("%Y%m", 100), ("%Y", 1)):
            if 1900 * scale <= low and high < 2200 * scale:
                return _to_dates(numbers.astype("int64").astype(str), form)
    if low >= 20_000 and high < 80_000:
        return pd.to_datetime(numbers, unit="D", origin="1899-12-30").dt.round("s")
    for unit, scale in (("s", 1), ("ms", 10**3), ("us", 10**6), ("ns", 10**9)):
        if 3e8 * scale <= low and high < 5e9 * scale:
            return pd.to_datetime(numbers, unit=unit)
    return pd.Series(pd.NaT, index=numbers.index)
