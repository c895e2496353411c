"""One person's view of the costs, kept as their differences from the analyst's lines."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from metrics_core.errors import InputError
from metrics_core.scenario import checks
from metrics_core.scenario.costs import LONGEST_NAME, Cost
from metrics_core.scenario.scenario import LONGEST_REASON, Scenario

MOST_PROJECT_LINES = 40
MOST_OWN_LINES = 10  # that one proposal may add


def person(name: object) -> str:
    if not (checked := checks.text(name, "The name", LONGEST_NAME)):
        raise InputError("Give a name or a department: it is kept with what you send.")
    return checked


@dataclass(frozen=True)
class Proposal:
    name: str
    changes: tuple[Cost, ...] = ()  # lines revalued or stood by, by the analyst's ids, or added
    reason: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", person(self.name))
        object.__setattr__(self, "reason", checks.text(self.reason, "The reason", LONGEST_REASON))

    @classmethod
    def of(cls, scenario: Scenario, base: Sequence[Cost], held: Collection[str] = ()) -> "Proposal":
        """From a proposal file, which holds full values."""
        return cls(scenario.name, changes_from(base, scenario.costs, held), scenario.reason)

    def on(self, base: Sequence[Cost]) -> Scenario:
        return Scenario(applied(base, self.changes), name=self.name, reason=self.reason)


def applied(base: Sequence[Cost], changes: Sequence[Cost]) -> list[Cost]:
    """Untouched lines follow the analyst. A changed line that the analyst removed stays."""
    theirs = {line.id: line for line in changes}
    lines = []
    for line in base:
        change = theirs.pop(line.id, line)
        lines.append(replace(line, each=change.each, per_amount=change.per_amount))
    return lines + list(theirs.values())


def changes_from(
    base: Sequence[Cost], costs: Sequence[Cost], held: Collection[str] = ()
) -> tuple[Cost, ...]:
    """The changes that make `base` cost what `costs` do. A line that was left out becomes zero.

    A line whose id is in `held` is stood by: it is a change even if its figures are the same.
    """
    left, matches = list(costs), {}
    # A file written by hand has no ids of ours, so names and then outcomes are tried too.
    for same in (
        lambda ours, theirs: ours.id == theirs.id,
        lambda ours, theirs: ours.name.casefold() == theirs.name.casefold(),
        lambda ours, theirs: True,
    ):
        for line in base:
            found = [other for other in left if other.on == line.on and same(line, other)]
            if len(found) == 1 and line.id not in matches:
                matches[line.id] = found[0]
                left.remove(found[0])
    if len(left) > MOST_OWN_LINES:
        raise InputError(f"A proposal can add {MOST_OWN_LINES} cost lines at most. Combine some.")
    changes = []
    for line in base:
        theirs = matches.get(line.id, Cost(line.on))
        if line.id in held or (theirs.each, theirs.per_amount) != (line.each, line.per_amount):
            changes.append(replace(line, each=theirs.each, per_amount=theirs.per_amount))
    ours = {line.id for line in base}
    added = [replace(line, id="") if line.id in ours else line for line in left]
    return (*changes, *Scenario([*base, *added]).costs[len(base) :])
