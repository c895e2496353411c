"""What the user said about a file."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

from metrics_core.errors import InputError
from metrics_core.formats import listed
from metrics_core.ingest.cells.text import quoted

CHOICES = {
    "task": ("binary", "multiclass", "regression"),
    "score_is": ("as-written", "percent", "confidence"),
    "missing_amount": ("leave-out", "median", "zero"),
    "unreadable": ("leave-out",),
    "blank_outcome": ("no", "leave-out"),
    "unlisted": ("negative", "leave-out"),
    "decimal": ("point", "comma"),
    "date_order": ("day-first", "month-first"),
}
_LISTS = ("score", "predicted", "segment", "reverse", "keep", "leave_out", "no_score")


@dataclass(frozen=True)
class Options:
    """None leaves a choice to detection. An empty name or list says there is no such column."""

    actual: str | None = None
    score: tuple[str, ...] | None = None
    predicted: tuple[str, ...] | None = None
    positive: str | None = None
    predicted_positive: str | None = None
    amount: str | None = None
    count: str | None = None
    weight: str | None = None
    lower_is_positive: bool = False
    reverse: tuple[str, ...] | None = None
    id: str | None = None
    task: str | None = None
    segment: tuple[str, ...] | None = None
    date: str | None = None
    keep: tuple[str, ...] | None = None
    score_is: str | None = None
    leave_out: tuple[str, ...] | None = None
    blank_outcome: str | None = None
    unlisted: str | None = None
    no_score: tuple[str, ...] | None = None
    class_order: str | None = None
    missing_amount: str | None = None
    unreadable: str | None = None
    decimal: str | None = None
    date_order: str | None = None

    @classmethod
    def of(cls, given: dict[str, Any]) -> Options:
        values: dict[str, Any] = {}
        for name, value in given.items():
            if value is None:
                continue
            if name in _LISTS:
                several = isinstance(value, Iterable) and not isinstance(value, str)
                texts = (str(item) for item in (value if several else [value]))
                values[name] = tuple(dict.fromkeys(text for text in texts if text))
            else:
                values[name] = bool(value) if name == "lower_is_positive" else str(value)
            if name in CHOICES and value not in CHOICES[name]:
                raise InputError(
                    f"--{name.replace('_', '-')} cannot be {quoted(value)}. "
                    f"Choose {listed(CHOICES[name], 'or')}."
                )
        return cls(**values)

    def to_dict(self) -> dict[str, Any]:
        values = ((field.name, getattr(self, field.name)) for field in fields(self))
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in values
            if value is not None and value is not False
        }
