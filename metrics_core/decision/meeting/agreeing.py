"""Assembling the costs that are put forward: for each part, one of the figures in play."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from metrics_core.decision.meeting.meeting import Meeting
from metrics_core.scenario import Cost, Scenario
from metrics_core.scenario.proposal import (
    Part,
    cases_of,
    in_place_of,
    linked,
    name_key,
    parts,
    standing,
    with_parts,
)


@dataclass(frozen=True)
class Version:
    line: Part | None  # None leaves the line out
    backers: tuple[str, ...] = ()  # those who gave or stand by it
    starting: bool = False


@dataclass(frozen=True)
class FigureToAgree:
    line: Part  # as it first appears
    versions: tuple[Version, ...]
    default: Version


@dataclass(frozen=True)
class InPlay:
    """One line or assumption, and each holder's version of it, all under one id and name."""

    first: Part
    is_published: bool
    held: dict[int, Part]  # by the holder's position
    ids: dict[int, str]  # what each of them calls it


def in_play(base: Scenario, holders: Sequence[Sequence[Part]]) -> list[InPlay]:
    """The published parts, and then the additions. The same addition counts once."""
    groups: dict[object, InPlay] = {p.id: InPlay(p, True, {}, {}) for p in parts(base)}
    for position, theirs in enumerate(holders):
        for part in linked(base, theirs):
            key: object = part.id
            if isinstance(part, Cost) and key not in groups:
                key = cases_of(part, base), name_key(part.name)
                key = (key, part.id) if key in groups and position in groups[key].held else key
            group = groups.setdefault(key, InPlay(part, False, {}, {}))
            group.held[position], group.ids[position] = in_place_of(group.first, part), part.id
    return list(groups.values())


def _last_figures(meeting: Meeting) -> Sequence[Part]:
    """What was last put forward, without whatever has been published afresh since."""
    if meeting.motion is None:
        return ()
    now, then = meeting.project.scenario, meeting.motion.published
    given = {part.id for part in parts(then)}
    kept = {part.id for part in parts(then) if part in parts(now)}
    new = {cases_of(part, now) for part in parts(now) if part not in parts(then)}
    last = linked(then, parts(meeting.motion.scenario))
    return standing(
        now, [p for p in last if p.id in kept or not (p.id in given or cases_of(p, now) in new)]
    )


def choices(meeting: Meeting) -> list[FigureToAgree]:
    """For each part, the starting value or any proposed. What was last put forward is default."""
    base, full = meeting.project.scenario, meeting.scenarios()
    changes = {entry.id: entry.proposal.changes for entry in meeting.proposals}
    holders = [*(standing(base, changes[key]) for key in full), _last_figures(meeting)]
    names, found = [scenario.name for scenario in full.values()], []
    used = {
        n for c in (*base.costs, *chain(*holders)) if isinstance(c, Cost) for n in c.assumptions
    }
    for group in in_play(base, holders):
        is_line = isinstance(group.first, Cost)
        if not (is_line or group.first.name in used):
            continue
        start = group.first if group.is_published or not is_line else None
        versions = {
            line: Version(
                line,
                tuple(name for n, name in enumerate(names) if line and group.held.get(n) == line),
                group.is_published and line == start,
            )
            for line in (start, *group.held.values())
        }
        default = versions[group.held.get(len(names), start)]
        found.append(FigureToAgree(group.first, tuple(versions.values()), default))
    return found


def agreed(meeting: Meeting, picked: Iterable[Version]) -> Scenario:
    published = meeting.project.scenario
    chosen = [version.line for version in picked if version.line]
    ours = {part.id for part in parts(published)}
    lines = [c if c.id in ours else replace(c, id="") for c in chosen if isinstance(c, Cost)]
    used = {name for line in lines for name in line.assumptions}
    values = {
        part.id: part for part in (*published.assumptions, *chosen) if not isinstance(part, Cost)
    }
    needed = [part for part in values.values() if part.id in ours or part.name in used]
    return with_parts(published, [*lines, *needed])
