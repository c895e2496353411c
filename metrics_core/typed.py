"""Reading a number that someone typed. `typedNumber` in present/panel/formats.js does the same.

Only a lone mark before three digits, as in 1,200 or 2.500, can be read in two ways. The decimal
mark of the person's language settles that, and every box shows what was understood.
"""

import math
import re
import unicodedata
from functools import lru_cache

from metrics_core.formats import plain

_GROUPS = r"[1-9]\d{0,2}(?:@\d{3})+|[1-9]\d?(?:@\d\d)+@\d{3}"  # the second is India's
_FORM = r"(?:(GROUPS)|(\d*))(?:#(\d*))?(e[+-]?\d+)?".replace("GROUPS", _GROUPS)


@lru_cache(64)
def decimal_mark(language: str | None) -> str:
    """For a browser's language, such as de-DE: a comma or a point."""
    from babel import Locale, UnknownLocaleError
    from babel.numbers import get_decimal_symbol

    for tag in (language or "", (language or "").partition("-")[0]):
        try:
            return "," if get_decimal_symbol(Locale.parse(tag, sep="-")) == "," else "."
        except (UnknownLocaleError, ValueError):
            continue
    return "."


def typed_number(text: str, mark: str = ".", unit: str = "") -> float | None:
    """None unless it is one finite number, perhaps with its `unit` or a currency sign.

    A box whose unit is "%" takes that sign and no currency; any other refuses it.

    >>> [typed_number(text, ",") for text in ("12,50", "2.500 €", "1,200", "1,200.5", "2k")]
    [12.5, 2500.0, 1.2, 1200.5, None]
    """
    bare, unit = (unicodedata.normalize("NFKC", part).lower().strip() for part in (text, unit))
    if unit and bare.endswith(unit):
        bare = bare.removesuffix(unit)
    elif unit:
        bare = bare.removeprefix(unit)
    signs = "" if unit == "%" else "".join(c for c in bare if unicodedata.category(c) == "Sc")
    bare = bare.strip(f" {signs}").replace("\u2212", "-")
    sign, bare = bare[: bare.startswith(("-", "+"))], bare[bare.startswith(("-", "+")) :]
    bare = re.sub("['\u2019]", " ", bare.strip(f" {signs}"))
    other = "," if mark == "." else "."
    for group, point in ((other, mark), (mark, other), (" ", mark), (" ", other)):
        form = _FORM.replace("@", re.escape(group)).replace("#", re.escape(point))
        if found := re.fullmatch(form, bare, re.ASCII):
            grouped, whole, part, power = found.groups("")
            if grouped or whole or part:
                digits = grouped.replace(group, "") or whole or "0"
                value = float(f"{sign}{digits}.{part or 0}{power}")
                return value + 0.0 if math.isfinite(value) else None
    return None


def for_box(value: float, mark: str = ".") -> str:
    """What to put in a box, so that it is read back as the same number."""
    return plain(value).replace(".", mark)


def read_as(value: float, mark: str = ".", unit: str = "") -> str:
    """Spaces part the thousands, since either mark would leave the same doubt.

    >>> read_as(2500.5, ",", "EUR").replace("\u202f", "_")
    'Read as 2_500,5 EUR.'
    """
    whole, point, part = for_box(value, mark).partition(mark)
    spaced = re.sub(r"(?<=\d)(?=(\d{3})+$)", "\u202f", whole)
    return f"Read as {spaced}{point}{part}{'' if unit[:1] in ('', '%') else ' '}{unit}."
