"""One thing that costs money, or saves it."""

from dataclasses import dataclass

from metrics_core.errors import InputError
from metrics_core.formats import listed
from metrics_core.scenario import checks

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


@dataclass(frozen=True)
class Cost:
    """A cost line: `each` for every case with this outcome, plus `per_amount` times its amount.

    A gain is a negative cost. `id` stays the same when the line is renamed or corrected; a
    scenario gives one to a line that has none.
    """

    on: str
    each: float = 0.0
    per_amount: float = 0.0
    name: str = ""
    id: str = ""

    def __post_init__(self) -> None:
        known = [*OUTCOMES, *DIRECTIONS]
        if self.on not in known:
            raise InputError(
                f"A cost cannot be on {checks.quoted(self.on)}. Use {listed(known, 'or')}."
            )
        for key in ("each", "per_amount"):
            object.__setattr__(self, key, checks.number(getattr(self, key), f"A cost's '{key}'"))
        for key in ("name", "id"):
            value = checks.text(getattr(self, key), f"A cost's '{key}'", LONGEST_NAME)
            object.__setattr__(self, key, value)


@dataclass(frozen=True)
class ClassCost:
    """With several classes: the cost of predicting one class when the truth is another."""

    actual: str
    predicted: str
    each: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "each", checks.number(self.each, "A class cost's 'each'"))
        for key in ("actual", "predicted"):
            checks.text(getattr(self, key), f"A class cost's '{key}'", 1000)
