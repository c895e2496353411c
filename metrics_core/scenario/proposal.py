"""One person's view of the costs, kept as their differences from the analyst's."""

import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import Any

from metrics_core.errors import InputError
from metrics_core.scenario import valid
from metrics_core.scenario.costs import LONGEST_NAME, Assumption, Cost
from metrics_core.scenario.scenario import LONGEST_REASON, Scenario

MOST_PROJECT_LINES = 40
MOST_OWN_LINES = 10  # that one proposal may add
Part = Cost | Assumption  # what a person can revalue, stand by or add


def person(name: object) -> str:
    if not (checked := valid.text(name, "The name", LONGEST_NAME)):
        raise InputError("Give a name or a department: it is kept with what you send.")
    return checked


def name_key(name: str) -> str:
    """Equal for two ways of typing one name."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def parts(scenario: Scenario) -> list[Part]:
    return [*scenario.costs, *scenario.assumptions]


def part_from(given: Mapping[str, Any]) -> Part:
    """The reverse of a part's `to_dict`."""
    return Assumption(**given) if "value" in given else Cost(**given)


def with_parts(scenario: Scenario, given: Iterable[Part]) -> Scenario:
    given = list(given)
    costs = [part for part in given if isinstance(part, Cost)]
    return replace(
        scenario, costs=costs, assumptions=[p for p in given if isinstance(p, Assumption)]
    )


def figures(part: Part) -> dict[str, Any]:
    names = ("value",) if isinstance(part, Assumption) else ("each", "per_amount")
    return {name: getattr(part, name) for name in names}


def cases_of(part: Part, terms: Scenario) -> tuple[str, ...]:
    """What a line is charged on. Only a line on the same cases can stand in for another."""
    if isinstance(part, Assumption):
        return ()
    return part.on, "" if part.action in terms.actions[:1] else part.action


def in_place_of(ours: Part, theirs: Part) -> Part:
    """Their figures, and what they are figures of, under the analyst's id and name."""
    if isinstance(ours, Cost) and isinstance(theirs, Cost):
        same_as = ours.same_as if theirs.same_as else ""
        return replace(
            theirs,
            id=ours.id,
            name=ours.name,
            spend=ours.spend,
            action=ours.action,
            same_as=same_as,
        )
    return replace(ours, **figures(theirs))


@dataclass(frozen=True)
class Proposal:
    name: str
    changes: tuple[Part, ...] = ()  # revalued or stood by, under the analyst's ids, or added
    reason: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", person(self.name))
        object.__setattr__(self, "reason", valid.text(self.reason, "The reason", LONGEST_REASON))

    @classmethod
    def of(cls, scenario: Scenario, base: Scenario, held: Collection[str] = ()) -> "Proposal":
        """From a proposal file, which holds full values. `base` is the analyst's."""
        refuse_rates(scenario, base)
        return cls(scenario.name, changes_from(base, scenario, held), scenario.reason)

    def on(self, base: Scenario) -> Scenario:
        """Their costs in full, without the analyst's limits."""
        full = under(base, self.changes)
        return Scenario(name=self.name, reason=self.reason, actions=full.actions).with_costs_of(
            full
        )


def refuse_rates(edited: Scenario, before: Scenario) -> None:
    """A rate cannot be set beyond 100%. One that was saved so can stay as it is."""
    earlier = {entry.name: entry for entry in before.assumptions}
    for entry in edited.assumptions:
        old = earlier.get(entry.name)
        is_rate = entry.is_rate or (old and old.is_rate)
        if is_rate and abs(entry.value) > 1 and (old is None or old.value != entry.value):
            raise InputError(f"“{entry.name}” is a rate, and cannot be above 100%.")


def _label(part: Part) -> str:
    return name_key(part.name) if isinstance(part, Cost) else part.id  # lines spell it exactly


def linked(base: Scenario, changes: Sequence[Part]) -> tuple[Part, ...]:
    """The changes in order, each `in_place_of` the analyst's part that it replaces, if any.

    That is one on the same cases, with the same id or else the same name. Any other change is its
    author's own, and gets an id that none of the analyst's has.
    """
    free, found = parts(base), {}
    for key in (lambda part: part.id, _label):
        for position, theirs in enumerate(changes):
            if position in found or not key(theirs):
                continue
            wanted = key(theirs), cases_of(theirs, base)
            if ours := next((p for p in free if (key(p), cases_of(p, base)) == wanted), None):
                free.remove(ours)
                found[position] = in_place_of(ours, theirs)
    own = iter(_beside(base, [part for n, part in enumerate(changes) if n not in found]))
    return tuple(found.get(position) or next(own) for position in range(len(changes)))


def _beside(base: Scenario, added: Sequence[Part]) -> list[Part]:
    ours, own = {part.id for part in parts(base)}, []
    for part in added:
        if isinstance(part, Cost) and (not part.id or part.id in ours):
            stem = Scenario([Cost(part.on, name=part.name)]).costs[0].id
            ids = chain([stem], (f"{stem}-{n}" for n in count(2)))
            taken = ours | {other.id for other in added}
            part = replace(part, id=next(key for key in ids if key not in taken))
        ours.add(part.id)
        own.append(part)
    return own


def applied(published: Scenario, changes: Sequence[Part]) -> Scenario:
    """The published scenario, limits and all, with one person's changes, or else an error.

    What they left alone follows the analyst. A changed line that the analyst removed stays.
    """
    theirs = {part.id: part for part in linked(published, changes)}
    ours = [theirs.pop(part.id, part) for part in parts(published)]
    return with_parts(published, [*ours, *theirs.values()]) if changes else published


def standing(published: Scenario, changes: Sequence[Part]) -> tuple[Part, ...]:
    """The changes that can still be priced. One for an action that has gone, say, has lapsed."""
    changes = linked(published, changes)
    with suppress(InputError):
        applied(published, changes)
        return changes
    kept: list[Part] = []
    for part in sorted(changes, key=lambda part: isinstance(part, Cost)):
        with suppress(InputError):
            applied(published, [*kept, part])
            kept.append(part)
    return tuple(part for part in changes if part in kept)


def under(published: Scenario, changes: Sequence[Part]) -> Scenario:
    """As `applied`, leaving out what has lapsed."""
    try:
        return applied(published, changes)
    except InputError:
        return applied(published, standing(published, changes))


def without(base: Scenario, changes: Sequence[Part], left: Sequence[Part]) -> tuple[Part, ...]:
    """One person's changes, less the figures that another had `left` on the screen."""
    ours, theirs, own = {p.id: p for p in parts(base)}, {p.id: p for p in linked(base, left)}, []
    for part in linked(base, changes):
        if (before := theirs.get(part.id)) is None:
            own.append(part)
        elif typed := {f: v for f, v in figures(part).items() if v != getattr(before, f)}:
            own.append(replace(ours.get(part.id) or _at_zero(part), **typed))
    return tuple(own)


def _at_zero(part: Part) -> Part:
    zeros: dict[str, Any] = dict.fromkeys(figures(part), 0)
    if isinstance(part, Cost):
        zeros["same_as"] = ""
    return replace(part, **zeros)


def changes_from(base: Scenario, full: Scenario, held: Collection[str] = ()) -> tuple[Part, ...]:
    """The changes that make `base` cost what `full` does. A line that was left out becomes zero.

    A part whose id is in `held` is stood by: it is a change even if its figures are the same.
    """
    left, matches = parts(full), {}
    # A file written by hand has no ids of ours, so names and then outcomes are tried too.
    for key in (lambda part: part.id, _label, lambda part: isinstance(part, Cost) or part.id):
        for ours in parts(base):
            found = [
                p for p in left if (key(p), cases_of(p, base)) == (key(ours), cases_of(ours, base))
            ]
            if len(found) == 1 and ours.id not in matches:
                matches[ours.id] = in_place_of(ours, found[0])
                left.remove(found[0])
    if len(left) > MOST_OWN_LINES:
        raise InputError(f"A proposal can add {MOST_OWN_LINES} cost lines at most. Combine some.")
    # An addition beside a line of the same name would otherwise be taken to replace it.
    namesakes = {(cases_of(part, base), _label(part)) for part in left if part.name}
    changes = []
    for ours in parts(base):
        theirs = matches.get(ours.id) or (_at_zero(ours) if isinstance(ours, Cost) else ours)
        if isinstance(theirs, Cost) and theirs.same_as:
            continue  # it follows whichever line it takes its figures from
        if theirs != ours or ours.id in held or (cases_of(ours, base), _label(ours)) in namesakes:
            changes.append(theirs)
    return (*changes, *_beside(base, left))
