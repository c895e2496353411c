"""A decision followed over time: the periods of one file, or the checks that were kept."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import reduce
from itertools import accumulate
from operator import add
from typing import Any

from metrics_core.analysis.drift.signs import CHANCE, Sign, is_short
from metrics_core.analysis.drift.totals import Totals
from metrics_core.decision.check.promise import Promise
from metrics_core.decision.record import Record
from metrics_core.lazy import lazy

_SHARE = 1 / 3  # of one check's false alarms, that all periods may add, and as much the drift


@dataclass(frozen=True)
class Period:
    label: str
    totals: Totals
    span: tuple[datetime, datetime] | None = None  # its first and last case

    def to_dict(self) -> dict[str, Any]:
        return {
            "label": self.label,
            "sums": self.totals.to_dict(),
            "has_outcomes": self.totals.has_outcomes,
            "span": self.span and [end.isoformat() for end in self.span],
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Period:
        ends = [datetime.fromisoformat(end) for end in data["span"] or ()]
        totals = Totals.from_dict(data["sums"], data["has_outcomes"])
        return cls(data["label"], totals, (ends[0], ends[1]) if ends else None)


@dataclass(frozen=True)
class Judged:
    """One period, or a run of them."""

    first: str
    last: str
    totals: Totals
    signs: Sequence[Sign]

    @property
    def holds(self) -> bool:
        return not any(sign.fails for sign in self.signs)


@dataclass(frozen=True)
class History:
    promise: Promise
    parts: Sequence[Period]  # oldest first
    at_once: bool = True  # as one verdict, so that more periods must not mean more false alarms

    @lazy
    def periods(self) -> list[Judged]:
        chance = CHANCE * _SHARE / max(1, len(self.parts)) if self.at_once else CHANCE
        return [
            Judged(part.label, part.label, part.totals, self.promise.signs(part.totals, chance))
            for part in self.parts
        ]

    @lazy
    def settled(self) -> list[Judged]:
        """The periods whose outcomes are in."""
        return [
            period
            for period in self.periods
            if self.promise.can_price(period.totals) and not any(map(is_short, period.signs))
        ]

    @lazy
    def drift(self) -> Judged | None:
        """The latest periods taken together, from where that shows a change most clearly."""
        # A small period with no positive is still evidence, which it would flatter to leave out.
        arrived = [p for p in self.periods if p.totals.has_outcomes]
        runs = self._runs([p for p in arrived if not any(map(is_short, p.signs))] or self.periods)
        return max(runs, key=lambda run: max(sign.z for sign in run.signs), default=None)

    def _runs(self, periods: Sequence[Judged]) -> Iterator[Judged]:
        totals = [period.totals for period in periods]
        earlier = [None, *accumulate(totals)]
        later = [*accumulate(reversed(totals))][::-1]
        for start in range(len(periods) - 1):
            chance = CHANCE * (_SHARE if self.at_once else 1) / (len(periods) - 1)
            signs = [s for s in self.promise.signs(later[start], chance, earlier[start]) if s.fails]
            # One bad period among sound ones is no drift.
            rest = [period.totals for period in periods[start:] if period.holds]
            if signs and rest:
                worse = {sign.code for sign in self.promise.signs(reduce(add, rest)) if sign.worse}
                if signs := [sign for sign in signs if sign.code in worse]:
                    yield Judged(periods[start].first, periods[-1].last, later[start], signs)

    @property
    def holds(self) -> bool:
        return all(period.holds for period in self.periods) and self.drift is None

    @property
    def saving(self) -> float | None:
        """On the settled periods, over the rule before or, failing one, over flagging nothing."""
        if self.promise.cost is None or not self.settled:
            return None
        totals = [period.totals for period in self.settled]
        scaled = [(own, own.scales(self.promise.prevalence)) for own in totals]
        return sum(own.total("before", by) - own.total("cost", by) for own, by in scaled)


@dataclass(frozen=True)
class Kept:
    """A check as it is stored: totals for each month or, without dates, for the whole file."""

    name: str
    sha256: str
    parts: Sequence[Period]
    volume: float | None = None
    own_rate: bool = False

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "parts": [part.to_dict() for part in self.parts]}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Kept:
        parts = [Period.from_dict(part) for part in data["parts"]]
        return cls(data["name"], data["sha256"], parts, data["volume"], data["own_rate"])


def counted_parts(kept: Sequence[Kept]) -> list[list[Period]]:
    """For each check, its parts that no other covers: one with outcomes, or else a later one."""

    def is_covered(part: Period, n: int) -> bool:
        middle = part.span and part.span[0] + (part.span[1] - part.span[0]) / 2
        others = (
            p
            for m, other in enumerate(kept)
            for p in other.parts
            if m != n and (p.totals.has_outcomes, m) > (part.totals.has_outcomes, n)
        )
        return any(middle and p.span and p.span[0] <= middle <= p.span[1] for p in others)

    return [[p for p in entry.parts if not is_covered(p, n)] for n, entry in enumerate(kept)]


def history_of(record: Record, kept: Sequence[Kept]) -> History:
    """`kept` is in the order of keeping, which files without dates stay in."""
    parts = [part for own in counted_parts(kept) for part in own]
    months: dict[tuple[str, bool], list[Totals]] = {}
    for part in sorted((p for p in parts if p.span), key=lambda p: p.span or ()):
        months.setdefault((part.label, part.totals.has_outcomes), []).append(part.totals)
    dated = [Period(label, reduce(add, totals)) for (label, _), totals in months.items()]
    undated = [part for part in parts if not part.span]
    if len({part.label for part in undated}) < len(undated):  # a job's files may share one name
        undated = [replace(p, label=f"{p.label} ({n})") for n, p in enumerate(undated, 1)]
    promise = Promise(record, kept[-1].volume, kept[-1].own_rate)
    return History(promise, [*dated, *undated], at_once=False)
