"""A set of costs and limits, and its JSON form."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import MISSING, asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from metrics_core.errors import InputError
from metrics_core.scenario import checks
from metrics_core.scenario.costs import LONGEST_NAME, ClassCost, Cost
from metrics_core.scenario.words import LONGEST_WORD, Words

FORMAT = 1
MOST_LINES = 100
LONGEST_REASON = 2000
LARGEST_FILE = 2**20

# field: (lowest, highest, whether the ends themselves are refused)
_RANGES = {
    "threshold": (-sys.float_info.max, sys.float_info.max, False),
    "beta": (0, 1e6, True),
    "capacity": (0, checks.LARGEST, False),
    "min_recall": (0, 1, False),
    "min_precision": (0, 1, False),
    "volume": (0, checks.LARGEST, True),
    "prevalence": (0, 1, True),
}
_LENGTHS = {"name": LONGEST_NAME, "period": LONGEST_WORD, "reason": LONGEST_REASON}


@dataclass(frozen=True)
class Scenario:
    """Everything about a decision that is not in the predictions file."""

    costs: Sequence[Cost] = ()
    threshold: float | None = None  # in use today
    beta: float = 1.0
    capacity: float | None = None
    min_recall: float | None = None
    min_precision: float | None = None
    volume: float | None = None  # cases per period
    prevalence: float | None = None
    period: str = ""  # what to call that period: month
    name: str = ""
    reason: str = ""
    words: Words = field(default_factory=Words)
    class_costs: Sequence[ClassCost] = ()

    def __post_init__(self) -> None:
        for key, (low, high, exclusive) in _RANGES.items():
            if (value := getattr(self, key)) is not None or key == "beta":
                what = f"The {key.replace('min_', 'minimum ')}"
                checked = checks.number(value, what, low, high, exclusive=exclusive)
                object.__setattr__(self, key, checked)
        for key, longest in _LENGTHS.items():
            object.__setattr__(self, key, checks.text(getattr(self, key), f"The {key}", longest))
        object.__setattr__(self, "costs", _with_ids(self.costs))
        object.__setattr__(self, "class_costs", tuple(self.class_costs))

    @property
    def is_priced(self) -> bool:
        return any(line.each or line.per_amount for line in self.costs)

    @property
    def has_limits(self) -> bool:
        return self.capacity is not None or bool(self.min_recall or self.min_precision)

    def to_dict(self) -> dict[str, Any]:
        """The JSON form, without the fields that are at their defaults."""
        blank = asdict(Scenario())
        given = {key: value for key, value in asdict(self).items() if value != blank[key]}
        lists: dict[str, Any] = {
            key: list(given[key]) for key in ("costs", "class_costs") if key in given
        }
        return {"format": FORMAT, **given, **lists}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, ensure_ascii=False) + "\n"

    @classmethod
    def from_dict(cls, data: object) -> Scenario:
        version = data.get("format", FORMAT) if isinstance(data, dict) else FORMAT
        if version != FORMAT or isinstance(version, bool):
            raise InputError(
                f"The scenario has format {checks.quoted(version)}, and this release reads format "
                f"{FORMAT}. If a newer release saved it, upgrade Threshold Desk."
            )
        given = checks.fields(data, "The scenario", ["format", *(f.name for f in fields(cls))])
        given.pop("format", None)
        for key, kind in (("costs", Cost), ("class_costs", ClassCost)):
            entries = given.get(key, [])
            if not isinstance(entries, list | tuple):
                raise InputError(f"The scenario's '{key}' must be a list in square brackets.")
            given[key] = [
                _build(kind, entry, f"Entry {position} of '{key}'")
                for position, entry in enumerate(entries, 1)
            ]
        given["words"] = _build(Words, given.get("words", {}), "The scenario's 'words'")
        return cls(**given)

    @classmethod
    def from_json(cls, content: str | bytes) -> Scenario:
        if len(content) > LARGEST_FILE:
            raise InputError("That is over 1 MB, too large to be a scenario. Choose the JSON file.")
        return cls.from_dict(parse_json(content, "The scenario"))

    @classmethod
    def read(cls, path: str | Path) -> Scenario:
        content = read_up_to(path, LARGEST_FILE + 1)
        try:
            return cls.from_json(content)
        except InputError as error:
            raise InputError(f"{Path(path).name}: {error}") from None


def read_up_to(path: str | Path, size: int) -> bytes:
    try:
        with Path(path).open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def parse_json(content: str | bytes, what: str) -> Any:
    """JSON as editors save it. A repeated key is refused, as one of its values would be lost."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        entries: dict[str, Any] = {}
        for key, value in pairs:
            if key in entries:
                raise InputError(f"{what} gives {checks.quoted(key)} twice. Remove one.")
            entries[key] = value
        return entries

    if isinstance(content, bytes):
        raw = content
        try:
            content = raw.decode(json.detect_encoding(raw))
        except UnicodeDecodeError:
            content = raw.decode("cp1252", "replace")
    try:
        return json.loads(content.removeprefix("\ufeff"), object_pairs_hook=unique)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{what} is not valid JSON: {error.msg} at line {error.lineno}, column {error.colno}. "
            "Correct it there."
        ) from None
    except InputError:
        raise
    except (RecursionError, ValueError):
        raise InputError(f"{what} is not JSON that can be read. Save it again.") from None


def _build(kind: Any, entry: object, what: str) -> Any:
    required = [f.name for f in fields(kind) if f.default is MISSING]
    given = checks.fields(entry, what, [f.name for f in fields(kind)], required)
    try:
        return kind(**given)
    except InputError as error:
        raise InputError(f"{what}: {error}") from None


def _with_ids(costs: Iterable[Cost]) -> tuple[Cost, ...]:
    """Ids come from names, so that the same line in two people's files is known to be the same."""
    lines = list(costs)
    if len(lines) > MOST_LINES:
        raise InputError(f"There are {len(lines)} cost lines. Combine some: {MOST_LINES} is most.")
    if not all(isinstance(line, Cost) for line in lines):
        raise InputError("Each cost must be a Cost, such as Cost('fn', each=25).")
    taken = [line.id for line in lines if line.id]
    if len(set(taken)) < len(taken):
        raise InputError("Two cost lines have the same 'id'. Change or remove one of the ids.")
    for position, line in enumerate(lines):
        if not line.id:
            stem = "-".join([line.on, *re.findall(r"\w+", line.name.casefold())])[:60]
            options = [stem, *(f"{stem}-{n}" for n in range(2, MOST_LINES + 2))]
            taken.append(next(option for option in options if option not in taken))
            lines[position] = replace(line, id=taken[-1])
    return tuple(lines)
