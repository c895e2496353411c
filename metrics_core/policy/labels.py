"""A label as a table may hold it, once a reader has decided what type its column has."""

import math
from collections.abc import Sequence

from metrics_core.formats import plain

# What a label turns into when a CSV reader decides that its column is boolean.
_AS_BOOLEAN = {
    **dict.fromkeys(("t", "y", "yes"), ("true",)),
    **dict.fromkeys(("f", "n", "no"), ("false",)),
    "true": ("1",),
    "false": ("0",),
    "1": ("true",),
    "0": ("false",),
}


def forms_of(spellings: Sequence[str]) -> list[str]:
    """The labels in lower case, and as they read once stored as numbers or booleans."""
    forms = []
    for spelling in (s.strip(ends) for s in spellings for ends in (None, " ")):  # as TRIM does
        only_ascii = spelling.encode().lower().decode()  # SQLite lowers no other letters
        one_by_one = "".join(letter.lower()[0] for letter in spelling)  # İ is i, and Σ never ς
        forms += [spelling.lower(), only_ascii, one_by_one, *_AS_BOOLEAN.get(spelling.lower(), ())]
        if math.isfinite(number := _number(spelling)):
            forms += [plain(number), repr(number)]
    return list(dict.fromkeys(forms))


def decimals_of(spellings: Sequence[str]) -> list[str]:
    """The labels that are numbers, each with a decimal point and no zero after its last digit."""
    numbers = [plain(number) for number in map(_number, spellings) if math.isfinite(number)]
    return list(dict.fromkeys(number if "." in number else f"{number}." for number in numbers))


def _number(label: str) -> float:
    try:
        return float(label.replace("−", "-").replace(",", "."))
    except ValueError:
        return math.nan
