"""Checks on single values, worded for the person who typed them."""

import difflib
from collections.abc import Collection, Mapping
from numbers import Real
from typing import Any

from metrics_core.errors import InputError
from metrics_core.formats import listed

LARGEST = 1e15  # beyond this a float no longer holds whole numbers, let alone pennies


def quoted(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def number(
    value: object,
    what: str,
    low: float = -LARGEST,
    high: float = LARGEST,
    *,
    exclusive: bool = False,
) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or value != value:
        raise InputError(f"{what} must be a number, such as 3.5 or 0.25, not {quoted(value)}.")
    found: Any = value
    if not low <= found <= high or (exclusive and found in (low, high)):
        span = f"above {low:g} and below {high:g}" if exclusive else f"from {low:g} to {high:g}"
        hint = " Write a percentage as a share: 0.95 for 95%." if high == 1 < found else ""
        raise InputError(f"{what} must be {span}, not {quoted(value)}.{hint}")
    return float(found)


def text(value: object, what: str, longest: int) -> str:
    if not isinstance(value, str):
        raise InputError(f"{what} must be text, not {quoted(value)}.")
    if len(value) > longest:
        raise InputError(f"{what} has {len(value):,} characters. Shorten it to {longest:,}.")
    # Half a surrogate pair is valid in JSON, but cannot be printed or stored.
    return value.encode("utf-8", "replace").decode().strip()


def fields(
    value: object, what: str, known: Collection[str], required: Collection[str] = ()
) -> dict[str, Any]:
    """A JSON object's entries. A misspelt key is refused: ignoring it would drop a cost."""
    if not isinstance(value, Mapping):
        raise InputError(f"{what} must be an object in curly brackets, not {quoted(value)}.")
    for key in value:
        if key not in known:
            close = difflib.get_close_matches(str(key), list(known), n=1)
            remedy = f"Did you mean '{close[0]}'?" if close else f"Use {listed(list(known), 'or')}."
            raise InputError(f"{what} has an unknown field {quoted(key)}. {remedy}")
    given = {key: entry for key, entry in value.items() if entry is not None}
    for key in required:
        if key not in given:
            raise InputError(f"{what} lacks the field '{key}'. Add it.")
    return given
