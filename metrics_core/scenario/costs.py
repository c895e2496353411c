"""One thing that costs money, or saves it, and the named numbers that such lines share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from metrics_core.errors import InputError
from metrics_core.formats import listed
from metrics_core.scenario import valid

# What a line can be charged on, and the cells of the confusion matrix that it covers.
OUTCOMES = {
    "fp": ("fp",),
    "fn": ("fn",),
    "tp": ("tp",),
    "tn": ("tn",),
    "flagged": ("tp", "fp"),
}
DIRECTIONS = ("under", "over")  # regression: for each unit too low or too high
LONGEST_NAME = 80
_SINCE_FORMAT_2 = ("column", "times", "unless", "spend", "action")


@dataclass(frozen=True)
class Cost:
    """A cost line: `each` for every case with this outcome, plus `per_amount` times its amount.

    A gain is a negative cost. `id` stays the same when the line is renamed or corrected; a
    scenario gives one to a line that has none.

    >>> Cost("fn", each=25, per_amount=1).to_dict()
    {'on': 'fn', 'each': 25.0, 'per_amount': 1.0, 'name': '', 'id': ''}
    """

    on: str
    each: float = 0.0
    per_amount: float = 0.0
    name: str = ""
    id: str = ""
    column: str = ""  # what `per_amount` multiplies, if not the amount
    times: Sequence[str] = ()  # assumptions that multiply the line
    unless: Sequence[str] = ()  # assumptions of which one minus each does
    spend: bool = False  # counts towards the budget
    action: str = ""  # which of the scenario's actions, if not the first

    __pydantic_config__ = valid.STRICT

    def __post_init__(self) -> None:
        known = [*OUTCOMES, *DIRECTIONS]
        if self.on not in known:
            raise InputError(
                f"A cost cannot be on {valid.quoted(self.on)}. Use {listed(known, 'or')}."
            )
        for key in ("each", "per_amount"):
            object.__setattr__(self, key, valid.number(getattr(self, key), f"A cost's '{key}'"))
        for key in ("name", "id", "action"):
            value = valid.text(getattr(self, key), f"A cost's '{key}'", LONGEST_NAME)
            object.__setattr__(self, key, value)
        valid.text(self.column, "A cost's 'column'", 1000)
        for key in ("times", "unless"):
            names = valid.names(getattr(self, key), f"A cost's '{key}'", LONGEST_NAME)
            object.__setattr__(self, key, names)
        # Used twice, an assumption would no longer move the cost in a straight line.
        valid.names([*self.times, *self.unless], "A cost line", LONGEST_NAME)

    @property
    def assumptions(self) -> tuple[str, ...]:
        return (*self.times, *self.unless)

    @property
    def is_plain(self) -> bool:
        """Whether scenario format 1 can hold it."""
        return not any(getattr(self, key) for key in _SINCE_FORMAT_2)

    @property
    def only_combines(self) -> bool:
        """Whether it has no figure of its own, and is just a product of assumptions."""
        return (
            bool(self.assumptions)
            and abs(self.each) + abs(self.per_amount) == 1
            and not (self.each and self.per_amount)
        )

    def to_dict(self) -> dict[str, Any]:
        used = {k: v for k, v in vars(self).items() if v or k not in _SINCE_FORMAT_2}
        return {key: list(v) if isinstance(v, tuple) else v for key, v in used.items()}


@dataclass(frozen=True)
class Assumption:
    """A named number that cost lines share: a rate, or a sum.

    >>> Assumption("A leaver accepts", 0.3).is_rate, Assumption("The offer", 20).is_rate
    (True, False)
    """

    name: str
    value: float
    is_rate: bool | None = None  # shown as a percentage; by default, if it starts from 0 to 1

    __pydantic_config__ = valid.STRICT

    def __post_init__(self) -> None:
        name = valid.text(self.name, "An assumption's name", LONGEST_NAME)
        if not name:
            raise InputError("An assumption needs a name, by which cost lines refer to it.")
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "value", valid.number(self.value, f"The assumption “{name}”"))
        if self.is_rate is None:
            object.__setattr__(self, "is_rate", 0 <= self.value <= 1)

    @property
    def id(self) -> str:
        """Beside the ids of cost lines, in what a person changes or stands by."""
        return f"assumption:{self.name}"

    def to_dict(self) -> dict[str, Any]:
        usual = self.is_rate == (0 <= self.value <= 1)
        return {k: v for k, v in vars(self).items() if k != "is_rate" or not usual}


@dataclass(frozen=True)
class ClassCost:
    """With several classes: the cost of predicting one class when the truth is another."""

    actual: str
    predicted: str
    each: float

    __pydantic_config__ = valid.STRICT

    def __post_init__(self) -> None:
        object.__setattr__(self, "each", valid.number(self.each, "A class cost's 'each'"))
        for key in ("actual", "predicted"):
            valid.text(getattr(self, key), f"A class cost's '{key}'", 1000)
