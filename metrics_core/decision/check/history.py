"""A decision followed over time: the periods of one file, or the checks that were kept."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from itertools import accumulate
from operator import add
from typing import Any, NamedTuple

from metrics_core.analysis.drift.tests import CHANCE
from metrics_core.decision.check.judging import Judged, Span, Verdict, tests_of
from metrics_core.decision.check.periods import Period
from metrics_core.decision.check.promise import Promise
from metrics_core.decision.record import Record
from metrics_core.lazy import lazy

_SHARE = 1 / 3  # of a check's significance level: for all the periods, and again for the drift


class Superseded(NamedTuple):
    """A kept month that overlaps one which counts instead."""

    entry: Kept
    by: Kept
    period: Judged


def _judged(part: Period, promise: Promise, chance: float = CHANCE) -> Judged:
    tests = tests_of(promise, part.observed, chance)
    own = Judged(part.label, part.label, part.observed, promise, tests, span=part.span)
    if part.failure is None or own.fails:
        return own
    by_code = {test.code: test for test in (*own.tests, *part.failure.tests)}
    return replace(own, tests=[*by_code.values()], found_in=(part.failure.first, part.failure.last))


def _span(periods: Sequence[Judged]) -> Span | None:
    first, last = periods[0].span, periods[-1].span
    return (first[0], last[1]) if first and last else None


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
    left_out: Sequence[Superseded] = ()

    @lazy
    def periods(self) -> list[Judged]:
        """A period in which no case has a score is left out, unless it fails."""
        chance = CHANCE * _SHARE / max(1, len(self.parts)) if self.at_once else CHANCE
        each = (_judged(part, promise, chance) for part, promise in self.parts)
        return [period for period in each if period.totals.mass or period.fails]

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
        # A small period with no positive is still evidence, so it is not left out.
        runs = self._runs([period for period in self.periods if period.arrived] or self.periods)
        return max(runs, key=lambda run: max(test.z for test in run.tests), default=None)

    def _runs(self, periods: Sequence[Judged]) -> Iterator[Judged]:
        earlier = [None, *accumulate(period.totals for period in periods)]
        later = [*accumulate(period.observed for period in reversed(periods))][::-1]
        for start in range(len(periods) - 1):
            chance = CHANCE * (_SHARE if self.at_once else 1) / (len(periods) - 1)
            promise, observed = _for_all(periods[start:]), later[start]
            tests = [s for s in tests_of(promise, observed, chance, earlier[start]) if s.fails]
            # It counts as drift only if the periods that pass singly are also worse together.
            rest = [period for period in periods[start:] if not period.fails]
            if tests and rest:
                sound = tests_of(_for_all(rest), reduce(add, (period.observed for period in rest)))
                worse = {test.code for test in sound if test.worse}
                if tests := [test for test in tests if test.code in worse]:
                    first, last = periods[start].first, periods[-1].last
                    yield Judged(first, last, observed, promise, tests, span=_span(periods[start:]))

    @property
    def ever_failed(self) -> bool:
        return any(period.fails for period in self.periods) or self.drift is not None

    @lazy
    def _telling(self) -> list[Judged]:
        """The periods, without a stub that is too small to say anything."""
        return [p for p in self.periods if p.fails or not p.is_too_small] or self.periods

    @property
    def latest(self) -> Judged:
        return self._telling[-1]

    @lazy
    def failure(self) -> Judged | None:
        """What fails the rule as it now stands. An earlier failure that was mended does not."""
        # A period that awaits its outcomes must not hide the last one with outcomes, and a file
        # without dates may be older than the last one with them.
        dated = [period for period in self._telling if period.span]
        runs = [self.latest]
        for periods in (dated, self._telling):
            runs += [*periods[-1:], *[period for period in periods if period.arrived][-1:]]
        return next((run for run in runs if run.fails), self.drift)

    @property
    def verdict(self) -> Verdict:
        """Of the rule as it now stands."""
        if self.failure:
            return "fails"
        if not self.latest.is_too_small:
            return self.latest.verdict
        together = reduce(add, (period.observed for period in self.periods))
        return replace(self.latest, observed=together).verdict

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
    warnings: Sequence[str] = ()  # about the file
    verdict: Verdict | None = None  # None in entries from before there were three

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "parts": [part.to_dict() for part in self.parts]}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Kept:
        parts = [Period.from_dict(part) for part in data["parts"]]
        zeros = [f"“{name}” is zero in every row." for name in data.get("all_zero", ())]
        terms = data["volume"], data["own_rate"], tuple(data.get("warnings", zeros))
        return cls(data["name"], data["sha256"], parts, *terms, data.get("verdict"))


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
        if rival is None:
            counted.append((n, part))
        yield part, kept[n], rival


def history_of(record: Record, kept: Sequence[Kept]) -> History:
    """`kept` is in the order of keeping, which files without dates stay in."""

    @cache
    def promise_for(volume: float | None, own_rate: bool) -> Promise:
        return Promise(record, volume, own_rate)

    months, left_out = dict[object, tuple[Period, Promise]](), list[Superseded]()
    dated = (found for found in _without_overlaps(kept) if found[0].span)
    for part, entry, rival in sorted(dated, key=lambda found: found[0].span or ()):
        promise = promise_for(*(terms := (part.volume or entry.volume, entry.own_rate)))
        if rival:
            left_out.append(Superseded(entry, rival, _judged(part, promise)))
            continue
        key = part.label, part.observed.totals.has_outcomes, None if part.volume else terms
        if key in months:
            so_far, held_to = months[key]
            part = _joined(so_far, part)
            promise = max(held_to, promise, key=lambda own: own.cases)
        months[key] = part, promise
    undated = [
        (n, part, promise_for(entry.volume, entry.own_rate))
        for n, entry in enumerate(kept)
        for part in entry.parts
        if not part.span
    ]
    if len({part.label for _, part, _ in undated}) < len(undated):  # a job's files may share a name
        undated = [
            (n, replace(part, label=f"{part.label} ({number})"), promise)
            for number, (n, part, promise) in enumerate(undated, 1)
        ]
    # A file without dates counts as the latest only if it was kept after every dated one.
    last_dated = max((n for n, e in enumerate(kept) if any(p.span for p in e.parts)), default=-1)
    earlier = [(part, promise) for n, part, promise in undated if n < last_dated]
    later = [(part, promise) for n, part, promise in undated if n > last_dated]
    return History(Promise(record), [*earlier, *months.values(), *later], False, left_out)


def _joined(first: Period, second: Period) -> Period:
    """Two files' parts of one month."""
    assert first.span and second.span
    return replace(
        second,
        observed=first.observed + second.observed,
        span=(first.span[0], second.span[1]),
        failure=second.failure or first.failure,
    )
