"""The one judgement of some later cases: a file, a period of one, or a kept month."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from metrics_core.analysis.drift.signs import CHANCE, Sign, differ, is_short
from metrics_core.analysis.drift.totals import FLAGGED, PASSED, Totals
from metrics_core.analysis.uncertainty.tally import share_excess
from metrics_core.decision.check.promise import Promise, is_workload
from metrics_core.decision.check.unscored import Unscored, scores_missing


@dataclass(frozen=True)
class Seen:
    """All that the signs need of some cases."""

    totals: Totals  # of those with a score and, unless none has one, an outcome
    everyone: Totals | None = None  # of all with a score, where that is more
    unscored: Unscored = field(default_factory=Unscored)

    @property
    def whole(self) -> Totals:
        return self.everyone or self.totals

    @property
    def uneven(self) -> bool:
        """Whether having an outcome goes with being flagged, which bends all that rests on one."""
        if self.everyone is None:
            return False
        some, whole = (totals.share(FLAGGED, PASSED) for totals in (self.totals, self.everyone))
        return differ(some.mean or 0, whole.mean or 0, 1.25) and abs(share_excess(some, whole)) > 3

    def __add__(self, other: Seen) -> Seen:
        known, whole = self.totals + other.totals, self.whole + other.whole
        unscored = self.unscored.plus(other.unscored)
        if known.has_outcomes and whole.cases > known.cases:
            return Seen(known, whole, unscored)
        return Seen(whole, None, unscored)


@dataclass(frozen=True)
class Judged:
    """A file, one period, or a run of them."""

    first: str
    last: str
    seen: Seen
    promise: Promise
    signs: Sequence[Sign]
    found_in: tuple[str, str] | None = None  # what failed, if not from `first` to `last`

    @property
    def totals(self) -> Totals:
        return self.seen.totals

    @property
    def holds(self) -> bool:
        return not any(sign.fails for sign in self.signs)

    @property
    def trusted(self) -> Sequence[Sign]:
        """On outcomes that are not typical, only the signs that need none."""
        if not self.seen.uneven:
            return self.signs
        sure = ["scores_shifted", *(one.key for one in self.promise.limits if is_workload(one))]
        return [sign for sign in self.signs if sign.code in sure]

    @property
    def in_doubt(self) -> bool:
        """Whether it fails on such outcomes alone."""
        return not self.holds and not any(sign.fails for sign in self.trusted)

    @property
    def arrived(self) -> bool:
        """Whether its outcomes can be taken for those of all its cases."""
        is_bent = self.seen.uneven or any(map(is_short, self.signs))
        return self.totals.has_outcomes and not is_bent

    @property
    def figures(self) -> dict[str, float]:
        """As `Promise.figures`. The workload is that of every case, with an outcome or not."""
        known = {} if self.seen.uneven else self.promise.figures(self.totals)
        return known | self.promise.figures(self.seen.whole)


def signs_of(
    promise: Promise, seen: Seen, chance: float = CHANCE, since: Totals | None = None
) -> list[Sign]:
    """`since` is as in `Promise.signs`."""
    own = promise.signs(seen.totals, chance, since) if seen.totals.mass else []
    found = {sign.code: sign for sign in own}
    # The workload and the scores are those of every case, whether its outcome is in or not.
    for sign in promise.signs(seen.everyone, chance) if seen.everyone else ():
        if sign.code != "scores_shifted" or sign.fails or seen.uneven:
            found[sign.code] = sign  # or else a shift shows better among the negatives
    if promise.marks is not None:
        missing = scores_missing(
            seen.unscored, seen.totals, seen.whole.cases, promise.record.file, chance
        )
        if shifts := [*missing, *filter(None, [found.get("scores_shifted")])]:
            found["scores_shifted"] = max(shifts, key=lambda sign: (sign.fails, sign.worse))
    return list(found.values())
