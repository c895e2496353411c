"""One thing that costs money, or saves it, and the named numbers that such lines share."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import AfterValidator
from pydantic.dataclasses import dataclass

from metrics_core.errors import InputError
from metrics_core.formats import listed
from metrics_core.scenario.valid import (
    CONFIG,
    PRINTABLE,
    Label,
    Number,
    Switch,
    distinct,
    quoted,
    refuses_as,
    trimmed,
)

# What a line can be charged on, and the cells of the confusion matrix that it covers.
OUTCOMES = {
    "fp": ("fp",),
    "fn": ("fn",),
    "tp": ("tp",),
    "tn": ("tn",),
    "flagged": ("tp", "fp"),
}
DIRECTIONS = ("under", "over")  # regression: for each unit too low or too high
# Automation's names for two of the outcomes, each with what to call its line.
OF_AUTOMATION = {"referred": ("flagged", "Referral"), "wrong": ("fn", "Wrong answer")}
CLASS_COST = "class cost"  # as a line's column: what the class costs give for each case's answer
LONGEST_NAME = 80
_ALWAYS_WRITTEN = ("on", "each", "per_amount", "name", "id")

Name = Annotated[str, trimmed(LONGEST_NAME), PRINTABLE]
Names = Annotated[Sequence[Name], AfterValidator(distinct)]


@refuses_as("A cost")
@dataclass(frozen=True, config=CONFIG)
class Cost:
    """A cost line: `each` for every case with this outcome, plus `per_amount` times its amount.

    A gain is a negative cost. `id` stays the same when the line is renamed or corrected; a
    scenario gives one to a line that has none.

    >>> Cost("fn", each=25, per_amount=1).to_dict()
    {'on': 'fn', 'each': 25.0, 'per_amount': 1.0, 'name': '', 'id': ''}
    """

    on: Name
    each: Number = 0.0
    per_amount: Number = 0.0
    name: Name = ""
    id: Name = ""
    column: Label = ""  # what `per_amount` multiplies, if not the amount
    times: Names = ()  # assumptions that multiply the line
    unless: Names = ()  # assumptions of which one minus each does
    spend: Switch | None = None  # counts towards the budget. For None, see `Scenario.spending`
    action: Name = ""  # which of the scenario's actions, if not the first
    same_as: Name = ""  # the id of a line whose `each`, `per_amount` and `column` it takes

    def __post_init__(self) -> None:
        if self.on in OF_AUTOMATION:
            on, name = OF_AUTOMATION[self.on]
            object.__setattr__(self, "on", on)
            object.__setattr__(self, "name", self.name or name)
        known = [*OUTCOMES, *DIRECTIONS, *OF_AUTOMATION]
        if self.on not in known:
            raise InputError(f"A cost cannot be on {quoted(self.on)}. Use {listed(known, 'or')}.")
        # Used twice, an assumption would no longer move the cost in a straight line.
        distinct(self.assumptions)

    @property
    def assumptions(self) -> tuple[str, ...]:
        return (*self.times, *self.unless)

    @property
    def only_combines(self) -> bool:
        """Whether it is just a product of assumptions."""
        return (
            bool(self.assumptions)
            and abs(self.each) + abs(self.per_amount) == 1
            and not (self.each and self.per_amount)
        )

    @property
    def has_own_figure(self) -> bool:
        return not (self.only_combines or self.same_as)

    def to_dict(self) -> dict[str, Any]:
        return {
            key: list(value) if isinstance(value, tuple) else value
            for key, value in vars(self).items()
            if key in _ALWAYS_WRITTEN or value not in (None, "", ())
        }


@refuses_as("An assumption")
@dataclass(frozen=True, config=CONFIG)
class Assumption:
    """A named number that cost lines share: a rate, or a sum.

    >>> Assumption("A leaver accepts", 0.3).is_rate, Assumption("The offer", 20).is_rate
    (True, False)
    """

    name: Name
    value: Number
    is_rate: Switch | None = None  # shown as a percentage; by default, if it starts from 0 to 1

    def __post_init__(self) -> None:
        if not self.name:
            raise InputError("An assumption needs a name, by which cost lines refer to it.")
        if self.is_rate is None:
            object.__setattr__(self, "is_rate", 0 <= self.value <= 1)

    @property
    def id(self) -> str:
        """Beside the ids of cost lines, in what a person changes or stands by."""
        return f"assumption:{self.name}"

    def to_dict(self) -> dict[str, Any]:
        usual = self.is_rate == (0 <= self.value <= 1)
        return {k: v for k, v in vars(self).items() if k != "is_rate" or not usual}


@refuses_as("A class cost")
@dataclass(frozen=True, config=CONFIG)
class ClassCost:
    """With several classes: the cost of predicting one class when the truth is another."""

    actual: Label
    predicted: Label
    each: Number
