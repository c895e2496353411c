"""A set of costs and limits, and its JSON form."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, asdict, field, fields, replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_serializer, model_validator
from pydantic.dataclasses import dataclass

from metrics_core.errors import InputError
from metrics_core.scenario import valid
from metrics_core.scenario.costs import CLASS_COST, Assumption, ClassCost, Cost, Name
from metrics_core.scenario.documents import parse_json, read_up_to
from metrics_core.scenario.limits import LimitFields, Share
from metrics_core.scenario.upgrades import FORMAT, upgraded
from metrics_core.scenario.valid import LARGEST, Switch
from metrics_core.scenario.words import Word, Words

MOST_LINES = 100
LONGEST_REASON = 2000
LARGEST_FILE = 2**20
NO_ACTION = "none"

Figure = tuple[Cost | Assumption, str]  # what holds a number that people argue about, and its field


def _countable(value: float) -> float:
    """The square of a smaller volume or prevalence would underflow."""
    if value < 1e-12:
        raise InputError(f"{value:g} is too small to count with.")
    return value


def _actions(given: Sequence[str]) -> tuple[str, ...]:
    actions = valid.distinct(given)
    if len(actions) > 2:
        raise InputError(f"There are {len(actions)} actions. Give one, or two: the milder first.")
    if NO_ACTION in (name.casefold() for name in actions):
        raise InputError(f"“{NO_ACTION}” stands for no action. Give the action another name.")
    return actions


def _with_ids(costs: Sequence[Cost]) -> tuple[Cost, ...]:
    """Ids come from names, so that the same line in two people's files is known to be the same."""
    lines = list(costs)
    if len(lines) > MOST_LINES:
        raise InputError(f"There are {len(lines)} cost lines. Combine some: {MOST_LINES} is most.")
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


def _linked(lines: Sequence[Cost]) -> tuple[Cost, ...]:
    """Gives each line the figures of the one that it is the `same_as`."""
    leaders = {line.id: line for line in lines if not line.same_as}

    def follow(line: Cost) -> Cost:
        if leader := leaders.get(line.same_as):
            return replace(
                line, each=leader.each, per_amount=leader.per_amount, column=leader.column
            )
        raise InputError(
            f"“{line.name or line.on}” is the 'same_as' “{line.same_as}”, and no line with figures "
            "of its own has that id. Correct it."
        )

    return tuple(follow(line) if line.same_as else line for line in lines)


Positive = Annotated[float, Field(strict=True, gt=0)]


@valid.refuses_as("The scenario")
@dataclass(frozen=True, config=valid.CONFIG)
class Scenario(LimitFields):
    """Everything about a decision that is not in the predictions file.

    The limits, such as `capacity` and `min_recall`, are the fields of `LimitFields`. As a field of
    a pydantic model, a scenario is read from a document of any format and written in the newest.

    >>> Scenario([Cost("fp", 4), Cost("fn", 180)], capacity=400).limits
    {'capacity': 400.0}
    """

    costs: Annotated[Sequence[Cost], AfterValidator(_with_ids), AfterValidator(_linked)] = ()
    threshold: Annotated[float, Field(strict=True)] | None = None  # in use today
    _: KW_ONLY
    sure: Switch = True  # floors must be met by their 95% lower bounds
    beta: Annotated[Positive, Field(lt=1e6)] = 1.0
    # Cases per period, and the positive rate in production.
    volume: Annotated[Positive, Field(lt=LARGEST), AfterValidator(_countable)] | None = None
    prevalence: Annotated[Positive, Field(lt=1), AfterValidator(_countable)] | None = None
    period: Word = ""  # what to call that period: month
    name: Name = ""
    reason: Annotated[str, valid.trimmed(LONGEST_REASON), valid.PRINTABLE] = ""
    words: Words = field(default_factory=Words)
    class_costs: Annotated[Sequence[ClassCost], AfterValidator(tuple)] = ()
    assumptions: Annotated[Sequence[Assumption], AfterValidator(tuple)] = ()
    actions: Annotated[Sequence[Word], AfterValidator(_actions)] = ()  # one or two, milder first
    today: Literal["", "nothing", "everything"] = ""  # what is flagged, if no threshold is given
    min_accuracy: Share = None  # automation's name for `min_npv`, which a report moves it to
    rule: Literal["threshold", "per_case"] = "threshold"  # which kind of rule to recommend
    job: Word = ""  # the start that it came from, which words the limits

    @model_validator(mode="before")
    @classmethod
    def _from_document(cls, given: Any) -> Any:
        return upgraded(given) if isinstance(given, dict) else given

    @model_serializer
    def _to_document(self) -> dict[str, Any]:
        return self.to_dict()

    def __post_init__(self) -> None:
        valid.distinct([entry.name for entry in self.assumptions])
        for line in self.costs:
            self._check_line(line)
        for line in self.spending:
            is_gain = min(line.each * self.factor(line), line.per_amount * self.factor(line)) < 0
            if is_gain and (line.spend or self.budget is not None):
                raise InputError(
                    f"The cost line “{line.name or line.on}” counts as spending and is a gain. "
                    "Spending cannot be negative: mark only what is paid out as 'spend'."
                )

    def _check_line(self, line: Cost) -> None:
        values = {entry.name: entry.value for entry in self.assumptions}
        this = f"The cost line “{line.name or line.on}”"
        for name in line.assumptions:
            if name not in values:
                raise InputError(
                    f"{this} uses “{name}”, which is not among the assumptions. Add it there, "
                    "or correct the name."
                )
            if name in line.unless and not 0 <= values[name] <= 1:
                raise InputError(
                    f"“{name}” is a rate, under 'unless', and must be from 0 to 1, not "
                    f"{values[name]:g}. Write a percentage as a share: 0.95 for 95%."
                )
        if line.action and line.action not in self.actions:
            raise InputError(
                f"{this} is for “{line.action}”, which is not among the actions. Add it "
                "there, or correct the name."
            )
        if line.action and line.on in ("fn", "tn"):
            raise InputError(f"{this} is for cases that get no action. Remove its 'action'.")
        if not abs(self.factor(line)) <= LARGEST:
            raise InputError(f"{this} has assumptions whose product is too large to count with.")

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
        """The lines that a budget is for: those marked or, if none is, those on flagged cases."""
        marked = [line for line in self.costs if line.spend]
        return marked or [c for c in self.costs if c.on == "flagged" and c.spend is None]

    @property
    def columns(self) -> tuple[str, ...]:
        """The file's columns that cost lines name."""
        named = (line.column for line in self.costs if line.column)
        derived = CLASS_COST if self.class_costs else ""
        return tuple(dict.fromkeys(name for name in named if name != derived))

    @property
    def figures(self) -> list[Figure]:
        """The numbers that people argue about. Each, alone, moves the cost in a straight line."""
        own = [line for line in self.costs if line.has_own_figure]
        used = {name for line in self.costs for name in line.assumptions}
        return [
            *((line, key) for line in own for key in ("each", "per_amount") if getattr(line, key)),
            *((entry, "value") for entry in self.assumptions if entry.name in used),
        ]

    def with_figure(self, figure: Figure, value: float) -> Self:
        holder, key = figure
        part = "costs" if isinstance(holder, Cost) else "assumptions"
        entries = [
            replace(entry, **{key: value}) if entry.id == holder.id else entry
            for entry in getattr(self, part)
        ]
        return replace(self, **{part: entries})  # type: ignore[arg-type]

    def with_costs_of(self, other: "Scenario") -> Self:
        """These limits, volume and actions, with someone else's cost lines and assumptions."""
        return replace(self, costs=other.costs, assumptions=other.assumptions)

    @property
    def is_priced(self) -> bool:
        return any((line.each or line.per_amount) and self.factor(line) for line in self.costs)

    def to_dict(self) -> dict[str, Any]:
        """The JSON form. A field at its default is left out, but for `sure` beside a floor."""
        blank, names = Scenario(), [entry.name for entry in fields(self)]
        given = {k: _plain(v) for k in names if (v := getattr(self, k)) != getattr(blank, k)}
        if self.has_floors:
            given["sure"] = self.sure
        return {"format": FORMAT, **given}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, ensure_ascii=False) + "\n"

    @classmethod
    def from_dict(cls, data: object) -> Self:
        return valid.checked(cls, data, "The scenario")

    @classmethod
    def from_json(cls, content: str | bytes) -> Self:
        if len(content) > LARGEST_FILE:
            raise InputError("That is over 1 MB, too large to be a scenario. Choose the JSON file.")
        return cls.from_dict(parse_json(content, "The scenario"))

    @classmethod
    def read(cls, path: str | Path) -> Self:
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
