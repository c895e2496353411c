"""The one judgement of some later cases: a file, a period of one, or a kept month."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from metrics_core.analysis.drift.summary import FLAGGED, PASSED, RuleSummary
from metrics_core.analysis.drift.tests import CHANCE, DriftTest, differ, is_short
from metrics_core.analysis.uncertainty.significance import z_of_shares
from metrics_core.decision.check.promise import Promise, is_workload
from metrics_core.decision.check.unscored import Unscored, scores_missing


@dataclass(frozen=True)
class Observed:
    """All that the tests need of some cases."""

    totals: RuleSummary  # of those with a score and, unless none has one, an outcome
    everyone: RuleSummary | None = None  # of all with a score, where that is more
    unscored: Unscored = field(default_factory=Unscored)

    @property
    def whole(self) -> RuleSummary:
        return self.everyone or self.totals

    @property
    def uneven(self) -> bool:
        """Whether having an outcome goes with being flagged, which bends all that rests on one."""
        if self.everyone is None:
            return False
        some, whole = (totals.share(FLAGGED, PASSED) for totals in (self.totals, self.everyone))
        return differ(some.mean or 0, whole.mean or 0, 1.25) and abs(z_of_shares(some, whole)) > 3

    def __add__(self, other: Observed) -> Observed:
        known, whole = self.totals + other.totals, self.whole + other.whole
        unscored = self.unscored.plus(other.unscored)
        if known.has_outcomes and whole.cases > known.cases:
            return Observed(known, whole, unscored)
        return Observed(whole, None, unscored)


@dataclass(frozen=True)
class Judged:
    """A file, one period, or a run of them."""

    first: str
    last: str
    observed: Observed
    promise: Promise
    tests: Sequence[DriftTest]
    found_in: tuple[str, str] | None = None  # what failed, if not from `first` to `last`

    @property
    def totals(self) -> RuleSummary:
        return self.observed.totals

    @property
    def holds(self) -> bool:
        return not any(test.fails for test in self.tests)

    @property
    def trusted(self) -> Sequence[DriftTest]:
        """On outcomes that are not typical, only the tests that need none."""
        if not self.observed.uneven:
            return self.tests
        sure = ["scores_shifted", *(one.key for one in self.promise.limits if is_workload(one))]
        return [test for test in self.tests if test.code in sure]

    @property
    def in_doubt(self) -> bool:
        """Whether it fails on such outcomes alone."""
        return not self.holds and not any(test.fails for test in self.trusted)

    @property
    def arrived(self) -> bool:
        """Whether its outcomes can be taken for those of all its cases."""
        is_bent = self.observed.uneven or any(map(is_short, self.tests))
        return self.totals.has_outcomes and not is_bent

    @property
    def figures(self) -> dict[str, float]:
        """As `Promise.figures`. The workload is that of every case, with an outcome or not."""
        known = {} if self.observed.uneven else self.promise.figures(self.totals)
        return known | self.promise.figures(self.observed.whole)


def tests_of(
    promise: Promise, observed: Observed, chance: float = CHANCE, since: RuleSummary | None = None
) -> list[DriftTest]:
    """`since` is as in `Promise.tests`."""
    own = promise.tests(observed.totals, chance, since) if observed.totals.mass else []
    found = {test.code: test for test in own}
    # The workload and the scores are those of every case, whether its outcome is in or not.
    for test in promise.tests(observed.everyone, chance) if observed.everyone else ():
        if test.code != "scores_shifted" or test.fails or observed.uneven:
            found[test.code] = test  # or else a shift shows better among the negatives
    if promise.marks is not None:
        missing = scores_missing(
            observed.unscored, observed.totals, observed.whole.cases, promise.record.file, chance
        )
        if shifts := [*missing, *filter(None, [found.get("scores_shifted")])]:
            found["scores_shifted"] = max(shifts, key=lambda test: (test.fails, test.worse))
    return list(found.values())
