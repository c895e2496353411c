"""What becomes of the proposals when new terms are published."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from metrics_core.decision.meeting.meeting import Meeting, Submitted
from metrics_core.scenario import Scenario
from metrics_core.scenario.proposal import (
    Part,
    cases_of,
    figures,
    in_place_of,
    linked,
    name_key,
    parts,
)

Pair = tuple[str, str]  # the id of the analyst's line, and the name of someone's own


@dataclass(frozen=True)
class Overlap:
    """A new line on the same cases as someone's own. If they are one cost, it is paid once."""

    ours: Part
    theirs: Part
    names: tuple[str, ...]
    likely: bool  # what is taken if the analyst does not say

    @property
    def pair(self) -> Pair:
        return self.ours.id, name_key(self.theirs.name)


def has_begun(meeting: Meeting) -> bool:
    """Whether anyone but the analyst is involved, so that edits must be kept as a draft."""
    said = meeting.proposals or meeting.motion or meeting.responses or meeting.latest
    return bool(meeting.project.link or said)


def _candidates(meeting: Meeting, entry: Submitted, after: Scenario) -> Iterator[Overlap]:
    before = meeting.project.scenario
    old, ids = {(p.id, cases_of(p, before)) for p in parts(before)}, {p.id for p in parts(after)}
    was_ours = {line.id for line in (*before.costs, *entry.starting.costs)}
    changes = linked(after, entry.proposal.changes)
    taken = {part.id for part in changes}
    for ours in parts(after):
        if (ours.id, cases_of(ours, after)) in old or ours.id in taken:
            continue
        for theirs, stored in zip(changes, entry.proposal.changes, strict=True):
            if theirs.id in ids or cases_of(theirs, after) != cases_of(ours, after):
                continue
            fewer, more = sorted((set(name_key(c.name).split()) for c in (ours, theirs)), key=len)
            unnamed = not more or stored.id in was_ours or figures(ours) == figures(theirs)
            yield Overlap(ours, theirs, (entry.proposal.name,), fewer <= more if fewer else unnamed)


def overlaps(meeting: Meeting, after: Scenario) -> list[Overlap]:
    """What to ask the analyst before `after` is published. Equal names need no asking."""
    found: dict[Pair, Overlap] = {}
    for entry in meeting.proposals:
        for new in _candidates(meeting, entry, after):
            if (old := found.setdefault(new.pair, new)) is not new:
                found[new.pair] = replace(old, names=(*old.names, *new.names))
    return list(found.values())


def carried(
    meeting: Meeting, after: Scenario, same: Collection[Pair] | None = None
) -> dict[int, tuple[Part, ...]]:
    """Each proposal's changes under new terms. Only their ids and names can differ."""
    if same is None:
        same = {overlap.pair for overlap in overlaps(meeting, after) if overlap.likely}
    result = {}
    for entry in meeting.proposals:
        changes = list(linked(after, entry.proposal.changes))
        for overlap in _candidates(meeting, entry, after):
            free = overlap.theirs in changes and all(c.id != overlap.ours.id for c in changes)
            if overlap.pair in same and free:
                joined = in_place_of(overlap.ours, overlap.theirs)
                changes[changes.index(overlap.theirs)] = joined
        result[entry.id] = tuple(changes)
    return result


def renamed(edits: Sequence[Part], before: Sequence[Part], after: Sequence[Part]) -> list[Part]:
    """Unsent edits of a proposal, taken along when its changes are `carried`."""
    bare, taken = Scenario(), {part.id for part in edits}
    moves = {(a.id, cases_of(a, bare)): b for a, b in zip(before, after, strict=True)}
    moved = ((part, moves.get((part.id, cases_of(part, bare)))) for part in edits)
    return [in_place_of(to, part) if to and to.id not in taken else part for part, to in moved]
