"""A decision followed over time: the periods of one file, or the checks that were kept."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import accumulate
from operator import add
from typing import Any, NamedTuple

from metrics_core.analysis.drift.tests import CHANCE
from metrics_core.decision.check.judging import Judged, tests_of
from metrics_core.decision.check.periods import Period
from metrics_core.decision.check.promise import Promise
from metrics_core.decision.record import Record
from metrics_core.lazy import lazy

_SHARE = 1 / 3  # of one check's false alarms, that all periods may add, and as much the drift


class LeftOut(NamedTuple):
    """A kept month that overlaps one which counts instead."""

    entry: Kept
    by: Kept
    period: Judged


def _judged(part: Period, promise: Promise, chance: float = CHANCE) -> Judged:
    own = Judged(
        part.label, part.label, part.observed, promise, tests_of(promise, part.observed, chance)
    )
    if part.failure is None or not own.holds:
        return own
    tests = {test.code: test for test in (*own.tests, *part.failure.tests)}
    return replace(own, tests=[*tests.values()], found_in=(part.failure.first, part.failure.last))


def _for_all(periods: Sequence[Judged]) -> Promise:
    """A run is held to its periods' mean volume, and is reweighted unless none of them was."""
    promises = [period.promise for period in periods]
    if len({(promise.volume, promise.own_rate) for promise in promises}) == 1:
        return promises[0]
    sizes = [max(1, period.observed.whole.cases) for period in periods]
    volume = sum(size * own.cases for size, own in zip(sizes, promises, strict=True)) / sum(sizes)
    return Promise(promises[0].record, volume, all(promise.own_rate for promise in promises))


@dataclass(frozen=True)
class History:
    promise: Promise  # for what was promised. Each part is judged by its own
    parts: Sequence[tuple[Period, Promise]]  # oldest first
    at_once: bool = True  # as one verdict, so that more periods must not mean more false alarms
    left_out: Sequence[LeftOut] = ()

    @lazy
    def periods(self) -> list[Judged]:
        """A stray case or two with no score make no period."""
        chance = CHANCE * _SHARE / max(1, len(self.parts)) if self.at_once else CHANCE
        each = (_judged(part, promise, chance) for part, promise in self.parts)
        return [period for period in each if period.totals.mass or not period.holds]

    @lazy
    def settled(self) -> list[Judged]:
        """The periods whose outcomes are in."""
        return [p for p in self.periods if p.arrived and p.promise.can_price(p.totals)]

    @property
    def undated(self) -> list[str]:
        """The kept files that cannot be placed in time, nor searched for cases that they share."""
        return [part.label for part, _ in self.parts if not part.span]

    @lazy
    def drift(self) -> Judged | None:
        """The latest periods taken together, from where that shows a change most clearly."""
        # A small period with no positive is still evidence, which it would flatter to leave out.
        runs = self._runs([period for period in self.periods if period.arrived] or self.periods)
        return max(runs, key=lambda run: max(test.z for test in run.tests), default=None)

    def _runs(self, periods: Sequence[Judged]) -> Iterator[Judged]:
        earlier = [None, *accumulate(period.totals for period in periods)]
        later = [*accumulate(period.observed for period in reversed(periods))][::-1]
        for start in range(len(periods) - 1):
            chance = CHANCE * (_SHARE if self.at_once else 1) / (len(periods) - 1)
            promise, observed = _for_all(periods[start:]), later[start]
            tests = [s for s in tests_of(promise, observed, chance, earlier[start]) if s.fails]
            # One bad period among sound ones is no drift.
            rest = [period for period in periods[start:] if period.holds]
            if tests and rest:
                sound = tests_of(_for_all(rest), reduce(add, (period.observed for period in rest)))
                worse = {test.code for test in sound if test.worse}
                if tests := [test for test in tests if test.code in worse]:
                    yield Judged(periods[start].first, periods[-1].last, observed, promise, tests)

    @property
    def holds(self) -> bool:
        return all(period.holds for period in self.periods) and self.drift is None

    @property
    def saving(self) -> float | None:
        """On the settled periods, over the rule before or, failing one, over flagging nothing."""
        if self.promise.cost is None or not self.settled:
            return None
        scaled = [(p.totals, p.totals.scales(p.promise.prevalence)) for p in self.settled]
        return sum(own.total("before", by) - own.total("cost", by) for own, by in scaled)


@dataclass(frozen=True)
class Kept:
    """A check as it is stored: totals for each month or, without dates, for the whole file."""

    name: str
    sha256: str
    parts: Sequence[Period]
    volume: float | None = None
    own_rate: bool = False
    all_zero: Sequence[str] = ()  # as in `Check`

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "parts": [part.to_dict() for part in self.parts]}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Kept:
        parts = [Period.from_dict(part) for part in data["parts"]]
        terms = data["volume"], data["own_rate"], tuple(data.get("all_zero", ()))
        return cls(data["name"], data["sha256"], parts, *terms)


def _overlap(one: Period, other: Period) -> bool:
    a, b = one.span, other.span
    return a is not None and b is not None and a[0] <= b[1] and b[0] <= a[1]


def _without_overlaps(kept: Sequence[Kept]) -> Iterator[tuple[Period, Kept, Kept | None]]:
    """Each part, its entry, and any entry that counts in its place.

    Totals cannot be divided, so parts that may share one case never both count.
    """

    def claim(found: tuple[int, Period]) -> tuple[int, ...]:
        n, part = found
        days = (part.span[1].date() - part.span[0].date()).days if part.span else 0
        totals = part.observed.totals
        return totals.has_outcomes, not part.observed.uneven, totals.mass > 0, days, n

    parts = [(n, part) for n, entry in enumerate(kept) for part in entry.parts]
    counted = list[tuple[int, Period]]()
    for n, part in sorted(parts, key=claim, reverse=True):
        rival = next((kept[m] for m, other in counted if m != n and _overlap(part, other)), None)
        counted += [(n, part)] * (rival is None)
        yield part, kept[n], rival


def history_of(record: Record, kept: Sequence[Kept]) -> History:
    """`kept` is in the order of keeping, which files without dates stay in."""
    promises = {(e.volume, e.own_rate): Promise(record, e.volume, e.own_rate) for e in kept}
    months, left_out = dict[object, tuple[Period, Promise]](), list[LeftOut]()
    dated = (found for found in _without_overlaps(kept) if found[0].span)
    for part, entry, rival in sorted(dated, key=lambda found: found[0].span or ()):
        promise = promises[terms := (entry.volume, entry.own_rate)]
        if rival:
            left_out.append(LeftOut(entry, rival, _judged(part, promise)))
            continue
        if (key := (part.label, part.observed.totals.has_outcomes, terms)) in months:
            so_far = months[key][0]
            part = replace(
                part,
                observed=so_far.observed + part.observed,
                failure=part.failure or so_far.failure,
            )
        months[key] = part, promise
    undated = [(p, promises[e.volume, e.own_rate]) for e in kept for p in e.parts if not p.span]
    if len({part.label for part, _ in undated}) < len(undated):  # a job's files may share one name
        numbered = enumerate(undated, 1)
        undated = [(replace(p, label=f"{p.label} ({n})"), own) for n, (p, own) in numbered]
    return History(Promise(record), [*months.values(), *undated], False, left_out)
