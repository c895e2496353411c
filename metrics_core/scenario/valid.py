"""Valid numbers, texts and names from what people type, or a refusal worded for them."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

from metrics_core.errors import InputError

LARGEST = 1e15  # beyond this a float no longer holds whole numbers, let alone pennies
# For pydantic. A misspelt key is refused: ignoring it would drop a cost.
STRICT = {"extra": "forbid", "strict": True, "allow_inf_nan": False}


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
        span = (
            f"above {low:,.16g} and below {high:,.16g}"
            if exclusive
            else f"from {low:,.16g} to {high:,.16g}"
        )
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


def names(value: object, what: str, longest: int) -> tuple[str, ...]:
    if isinstance(value, str) or not isinstance(value, Sequence):
        raise InputError(f"{what} must be a list of names, not {quoted(value)}.")
    found = tuple(text(name, what, longest) for name in value)
    for position, name in enumerate(found):
        if not name or name in found[:position]:
            fault = f"names “{name}” twice" if name else "has an empty name"
            raise InputError(f"{what} {fault}. Correct that.")
    return found
