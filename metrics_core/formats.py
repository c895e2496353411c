"""Numbers as people write them."""

import json
import math
import re
from collections.abc import Callable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

DASH = "–"
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)


def _fixed(value: float, places: int) -> str:
    # Halves round up, as in a spreadsheet and in the live panel's script.
    rounded = _WIDE.quantize(Decimal(f"{value:.15g}"), Decimal(1).scaleb(-places))
    return f"{rounded.copy_abs() if rounded == 0 else rounded:,f}"


def count(value: float | None) -> str:
    """12,784. Weighted and scaled counts are rounded, but never to none: <1."""
    if value is None:
        return DASH
    return "<1" if 1e-9 < value < 0.5 else _fixed(value, 0)


def fractional(value: float | None) -> str:
    """For a count per 1,000, an expected count or a working: under ten it keeps a decimal."""
    if value is None:
        return DASH
    return _fixed(value, 1).removesuffix(".0") if abs(value) < 10 else _fixed(value, 0)


def counted(value: float, one: str, many: str) -> str:
    """1 payment, 2 payments."""
    text = count(value)
    return f"{text} {one if text in ('1', '<1') else many}"


def with_unit(text: str, unit: str) -> str:
    """A currency sign goes before the number and a word after it: £12, 12 hours."""
    if not unit:
        return text
    if unit[-1].isalpha():
        return f"{text} {unit}"
    return f"-{unit}{text[1:]}" if text.startswith("-") else unit + text


def money(value: float | None, unit: str = "", *, exact: bool = False) -> str:
    """12,784, or with `exact` 12,784.42. Small sums always keep their decimals."""
    if value is None:
        return DASH
    if 0 < abs(value) < 0.1:
        return with_unit(plain(float(f"{value:.2g}")), unit)
    text = _fixed(value, 2 if exact or abs(value) < 100 else 0)
    return with_unit(text if exact else text.removesuffix(".00"), unit)


def price(value: float, unit: str = "") -> str:
    """A figure that someone typed, with nothing rounded away: 3.50, 25, 0.004."""
    whole, _, part = f"{Decimal(repr(float(value))).normalize(_WIDE):,f}".partition(".")
    return with_unit(f"{whole}.{part:0<2}" if part else whole, unit)


def about(value: float | None, unit: str = "", span: Sequence[float] | None = None) -> str:
    """Two significant figures, for an estimate: 42,000.

    Give the estimate's interval as `span`, and a narrow one gets the figures that it needs.
    """
    if value is None or value == 0:
        return money(value, unit)
    places = 1 - math.floor(math.log10(abs(value)))
    if span and abs(value) < (span[1] - span[0]) / 200:
        return money(0, unit)
    if span and span[1] > span[0]:
        places = max(places, min(places + 10, -math.floor(math.log10((span[1] - span[0]) / 5))))
    return money(float(_fixed(value, places).replace(",", "")), unit)


def result(cost: float, unit: str = "", span: Sequence[float] | None = None) -> str:
    """A total with its direction in words: "a cost of 12", "a profit of 12".

    With `span`, even an empty one, it is an estimate: "a profit of about 42,000".
    """
    size = money(abs(cost), unit) if span is None else f"about {about(abs(cost), unit, span)}"
    return f"a {'profit' if cost < 0 else 'cost'} of {size}"


def percent(share: float | None, places: int | None = None) -> str:
    """91% or 1.8%. Never 0% or 100% for a share that is neither."""
    if share is None:
        return DASH
    value = share * 100
    if places is None:
        places = 0 if 10 <= abs(value) <= 99 or abs(value) >= 100 or value == 0 else 1
    while places < 9 and share not in (0, 1) and abs(round(value, places)) in (0, 100):
        places += 1
    return _fixed(value, places).removesuffix(".0") + "%"


def share(value: float) -> str:
    """A share that someone typed, with nothing rounded away: 87.5%, 99.99%."""
    return f"{plain(float(f'{value * 100:.12g}'))}%"


def ratio(value: float | None, places: int = 3) -> str:
    """0.948."""
    return DASH if value is None else _fixed(value, places)


def quantity(value: float | None, figures: int = 3, *, signed: bool = False) -> str:
    """At least so many significant figures: 1,204, 120, 3.83, 0.00568."""
    if value is None:
        return DASH
    if value and not 1e-9 < abs(value) < 1e15:
        return f"{value:{'+' if signed else ''}.{figures}g}"
    text = ratio(value, max(0, figures - 1 - math.floor(math.log10(abs(value) or 1))))
    text = text.rstrip("0").removesuffix(".") if "." in text else text
    return f"+{text}" if signed and value > 0 else text


def plain(value: float | None) -> str:
    """Every digit and no exponent, for a threshold that will be copied: 0.017."""
    if value is None:
        return DASH
    return f"{Decimal(repr(float(value) + 0.0)).normalize(_WIDE):f}"


def span(
    ends: Sequence[float], write: Callable[[float], str] = percent, form: str = "{} to {}"
) -> str:
    """Two ends, never written alike: shares get more places, and anything else is said once.

    >>> span((0.12, 0.15)), span((0.956, 0.964)), span((40.1, 40.3), count)
    ('12% to 15%', '95.6% to 96.4%', 'about 40')
    """
    low, high = written = tuple(map(write, ends))
    if ends[0] == ends[1]:
        return low
    for places in (1, 2, 3) if low == percent(ends[0]) or low == percent(ends[0], 1) else ():
        if written[0] == written[1]:
            written = tuple(percent(end, places) for end in ends)
    return form.format(*written) if written[0] != written[1] else f"about {high}"


def listed(items: Sequence[str], last: str = "and") -> str:
    """a, b and c."""
    return "".join(items) if len(items) < 2 else f"{', '.join(items[:-1])} {last} {items[-1]}"


def capital(text: str) -> str:
    """Upper-case the first letter and leave the rest, unlike str.capitalize."""
    return text[:1].upper() + text[1:]


def a(noun: str) -> str:
    """The noun with its article."""
    vowel = noun[:1].lower() in "aeiou" and not noun.lower().startswith(("use", "uni", "eu"))
    return f"an {noun}" if vowel else f"a {noun}"


def printable(text: str) -> str:
    """Control characters in a label must not act on a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def as_json(data: dict[str, Any]) -> str:
    return json.dumps(data, indent=2, allow_nan=False) + "\n"
