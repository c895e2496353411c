"""A set of costs and limits, and its JSON form."""

from __future__ import annotations

import json
import math
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from metrics_core.errors import InputError
from metrics_core.formats import listed
from metrics_core.scenario import valid
from metrics_core.scenario.costs import LONGEST_NAME, Assumption, ClassCost, Cost
from metrics_core.scenario.documents import built, parse_json, read_up_to
from metrics_core.scenario.words import LONGEST_WORD, Words

FORMAT = 2  # the newest. A scenario that uses nothing new is written as format 1
MOST_LINES = 100
LONGEST_REASON = 2000
LARGEST_FILE = 2**20
CEILINGS = ("capacity", "budget", "max_share")
FLOORS = ("min_recall", "min_precision", "min_specificity", "min_npv")
NO_ACTION = "none"

_SMALLEST = 1e-12  # of a volume or a prevalence: squares of less would vanish
# field: (what to call it, lowest, highest, whether the ends themselves are refused)
_RANGES = {
    "threshold": ("threshold", -sys.float_info.max, sys.float_info.max, False),
    "beta": ("beta", 0, 1e6, True),
    "capacity": ("capacity", 0, valid.LARGEST, False),
    "budget": ("budget", 0, valid.LARGEST, False),
    "max_share": ("maximum share", 0, 1, False),
    **{key: (key.replace("min_", "minimum "), 0, 1, False) for key in FLOORS},
    "volume": ("volume", 0, valid.LARGEST, True),
    "prevalence": ("prevalence", 0, 1, True),
}
_LENGTHS = {
    "name": LONGEST_NAME,
    "period": LONGEST_WORD,
    "job": LONGEST_WORD,
    "reason": LONGEST_REASON,
}
_CHOICES = {"today": ("", "nothing"), "rule": ("threshold", "per_case")}
Figure = tuple[Cost | Assumption, str]  # what holds a number that people argue about, and its field


@dataclass(frozen=True)
class Scenario:
    """Everything about a decision that is not in the predictions file.

    >>> Scenario([Cost("fp", 4), Cost("fn", 180)], capacity=400).to_dict()["format"]
    1
    """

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
    # From here on, format 2.
    assumptions: Sequence[Assumption] = ()
    actions: Sequence[str] = ()  # one or two names, the milder first
    budget: float | None = None
    max_share: float | None = None
    min_specificity: float | None = None
    min_npv: float | None = None
    sure: bool = False  # floors must be met by their 95% lower bounds
    today: str = ""  # "nothing" if nothing is flagged today, and no threshold is given
    rule: str = "threshold"  # which kind of rule to recommend
    job: str = ""  # the start that it came from, which words the limits

    __pydantic_config__ = valid.STRICT

    def __post_init__(self) -> None:
        for key, (name, low, high, exclusive) in _RANGES.items():
            if (value := getattr(self, key)) is not None or key == "beta":
                checked = valid.number(value, f"The {name}", low, high, exclusive=exclusive)
                if key in ("volume", "prevalence") and checked < _SMALLEST:
                    raise InputError(f"The {name} of {checked:g} is too small to count with.")
                object.__setattr__(self, key, checked)
        for key, longest in _LENGTHS.items():
            object.__setattr__(self, key, valid.text(getattr(self, key), f"The {key}", longest))
        for key, known in _CHOICES.items():
            if getattr(self, key) not in known:
                options = listed([f"'{name}'" for name in known if name], "or")
                given = valid.quoted(getattr(self, key))
                raise InputError(f"The scenario's '{key}' cannot be {given}. Use {options}.")
        object.__setattr__(self, "costs", _with_ids(self.costs))
        object.__setattr__(self, "class_costs", tuple(self.class_costs))
        object.__setattr__(self, "assumptions", tuple(self.assumptions))
        object.__setattr__(self, "actions", _actions(self.actions))
        self._check_names()

    def _check_names(self) -> None:
        if not all(isinstance(entry, Assumption) for entry in self.assumptions):
            raise InputError("Each assumption must be an Assumption, such as Assumption('Fee', 9).")
        valid.names([entry.name for entry in self.assumptions], "The scenario", LONGEST_NAME)
        values = {entry.name: entry.value for entry in self.assumptions}
        for line in self.costs:
            this = f"The cost line “{line.name or line.on}”"
            for name in line.assumptions:
                if name not in values:
                    raise InputError(
                        f"{this} uses “{name}”, which is not among the assumptions. Add it there, "
                        "or correct the name."
                    )
                if name in line.unless:
                    valid.number(values[name], f"“{name}” is a rate, under 'unless', and", 0, 1)
            if line.action and line.action not in self.actions:
                raise InputError(
                    f"{this} is for “{line.action}”, which is not among the actions. Add it "
                    "there, or correct the name."
                )
            if line.action and line.on in ("fn", "tn"):
                raise InputError(f"{this} is for cases that get no action. Remove its 'action'.")
            valid.number(self.factor(line), f"The product of the assumptions in “{line.name}”")
        for line in (
            self.spending if self.budget is not None else [c for c in self.costs if c.spend]
        ):
            if min(line.each * self.factor(line), line.per_amount * self.factor(line)) < 0:
                raise InputError(
                    f"The cost line “{line.name or line.on}” counts as spending and is a gain. "
                    "Spending cannot be negative: mark only what is paid out as 'spend'."
                )

    def factor(self, line: Cost) -> float:
        """What a line's assumptions multiply it by."""
        values = {entry.name: entry.value for entry in self.assumptions}
        return math.prod([*(values[n] for n in line.times), *(1 - values[n] for n in line.unless)])

    def choice(self, line: Cost) -> int:
        """Which cases a line is for: 0 for those that get no action, else the action's number."""
        if line.on in ("fn", "tn"):
            return 0
        return self.actions.index(line.action) + 1 if line.action else 1

    @property
    def has_two_actions(self) -> bool:
        return len(self.actions) == 2

    @property
    def costs_in_full(self) -> list[Cost]:
        """For a reader. With two actions, a line that names neither is for the first alone."""
        first = self.actions[0] if self.has_two_actions else ""
        return [replace(c, action=c.action or first) if self.choice(c) else c for c in self.costs]

    @property
    def spending(self) -> list[Cost]:
        """The lines that a budget is for."""
        marked = [line for line in self.costs if line.spend]
        return marked or [line for line in self.costs if line.on == "flagged"]

    @property
    def columns(self) -> tuple[str, ...]:
        """The file's columns that cost lines name."""
        return tuple(dict.fromkeys(line.column for line in self.costs if line.column))

    @property
    def figures(self) -> list[Figure]:
        """The numbers that people argue about. Each, alone, moves the cost in a straight line."""
        own = [line for line in self.costs if not line.only_combines]
        used = {name for line in self.costs for name in line.assumptions}
        return [
            *((line, key) for line in own for key in ("each", "per_amount") if getattr(line, key)),
            *((entry, "value") for entry in self.assumptions if entry.name in used),
        ]

    def with_figure(self, figure: Figure, value: float) -> Scenario:
        holder, key = figure
        part = "costs" if isinstance(holder, Cost) else "assumptions"
        entries = [
            replace(entry, **{key: value}) if entry.id == holder.id else entry
            for entry in getattr(self, part)
        ]
        return replace(self, **{part: entries})  # type: ignore[arg-type]

    def with_costs_of(self, other: Scenario) -> Scenario:
        """These limits, volume and actions, with someone else's cost lines and assumptions."""
        return replace(self, costs=other.costs, assumptions=other.assumptions)

    @property
    def is_priced(self) -> bool:
        return any((line.each or line.per_amount) and self.factor(line) for line in self.costs)

    @property
    def limits(self) -> dict[str, float]:
        """Those that are set. A floor of zero is none."""
        given = {key: getattr(self, key) for key in (*CEILINGS, *FLOORS)}
        return {k: v for k, v in given.items() if v or (v is not None and k in CEILINGS)}

    @property
    def has_limits(self) -> bool:
        return bool(self.limits)

    def to_dict(self) -> dict[str, Any]:
        """The JSON form, without the fields that are at their defaults."""
        blank, names = Scenario(), [entry.name for entry in fields(self)]
        given = {k: _plain(v) for k in names if (v := getattr(self, k)) != getattr(blank, k)}
        newer = given.keys() & set(names[names.index("assumptions") :])
        return {"format": 2 if newer or not all(c.is_plain for c in self.costs) else 1, **given}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, ensure_ascii=False) + "\n"

    @classmethod
    def from_dict(cls, data: object) -> Scenario:
        if isinstance(data, dict):
            version = data.get("format", FORMAT)
            if version not in (1, 2) or isinstance(version, bool):
                raise InputError(
                    f"The scenario has format {valid.quoted(version)}, and this release reads "
                    f"formats 1 and 2. If a newer release saved it, upgrade Threshold Desk."
                )
            # An emailed proposal's "reference" says which project it is for.
            data = _without_nulls(
                {k: v for k, v in data.items() if k not in ("format", "reference")}
            )
        return built(cls, data, "The scenario")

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
            raise InputError(error.note.after(f"{Path(path).name}: ")) from None


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(entry) for entry in value]
    if isinstance(value, Cost | Assumption):
        return value.to_dict()
    return asdict(value) if isinstance(value, Words | ClassCost) else value


def _without_nulls(value: Any, depth: int = 3) -> Any:
    """In a scenario's file, null means that a field is not given."""
    if depth and isinstance(value, dict):
        return {k: _without_nulls(v, depth - 1) for k, v in value.items() if v is not None}
    if depth and isinstance(value, list | tuple):
        return [_without_nulls(entry, depth - 1) for entry in value]
    return value


def _actions(given: object) -> tuple[str, ...]:
    actions = valid.names(given, "The scenario's 'actions'", LONGEST_WORD)
    if len(actions) > 2:
        raise InputError(f"There are {len(actions)} actions. Give one, or two: the milder first.")
    if NO_ACTION in (name.casefold() for name in actions):
        raise InputError(f"“{NO_ACTION}” stands for no action. Give the action another name.")
    return actions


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
