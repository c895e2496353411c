"""The one judgement of some later cases: a file, a period of one, or a kept month."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from metrics_core.analysis.drift.summary import FLAGGED, PASSED, RuleSummary
from metrics_core.analysis.drift.tests import CHANCE, DriftTest, differ, is_short
from metrics_core.analysis.uncertainty.significance import FEWEST_CASES, z_of_shares
from metrics_core.decision.check.breaches import tests_against
from metrics_core.decision.check.promise import Promise
from metrics_core.decision.check.unscored import Unscored, scores_missing

Verdict = Literal["holds", "fails", "inconclusive"]
Span = tuple[datetime, datetime]  # a first and a last case


@dataclass(frozen=True)
class Observed:
    """All that the tests need of some cases."""

    totals: RuleSummary  # of those with a score and, unless none has one, an outcome
    everyone: RuleSummary | None = None  # of all with a score, where that is more
    unscored: Unscored = field(default_factory=Unscored)
    of_untypical_file: bool = False  # a period can be too small to show that by itself

    @property
    def whole(self) -> RuleSummary:
        return self.everyone or self.totals

    @property
    def uneven(self) -> bool:
        """Whether having an outcome goes with being flagged, which biases whatever needs one."""
        if self.everyone is None or self.of_untypical_file:
            return self.everyone is not None
        some, whole = (totals.share(FLAGGED, PASSED) for totals in (self.totals, self.everyone))
        return differ(some.mean or 0, whole.mean or 0, 1.25) and abs(z_of_shares(some, whole)) > 3

    def __add__(self, other: Observed) -> Observed:
        known, whole = self.totals + other.totals, self.whole + other.whole
        unscored = self.unscored.plus(other.unscored)
        if known.has_outcomes and whole.cases > known.cases:
            return Observed(
                known, whole, unscored, self.of_untypical_file or other.of_untypical_file
            )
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
    span: Span | None = None

    @property
    def totals(self) -> RuleSummary:
        return self.observed.totals

    @property
    def fails(self) -> bool:
        return any(test.fails for test in self.tests)

    @property
    def is_too_small(self) -> bool:
        return self.promise.is_too_small(self.totals)

    @property
    def verdict(self) -> Verdict:
        if self.fails:
            return "fails"
        lacks_a_class = self.totals.has_outcomes and not self.promise.can_price(self.totals)
        if self.is_too_small or self.observed.uneven or lacks_a_class:
            return "inconclusive"
        return "holds"

    @property
    def holds(self) -> bool:
        return self.verdict == "holds"

    @property
    def arrived(self) -> bool:
        """Whether its outcomes can be taken for those of all its cases."""
        is_biased = self.observed.uneven or any(map(is_short, self.tests))
        return self.totals.has_outcomes and not is_biased

    @property
    def figures(self) -> dict[str, float]:
        """As `Promise.figures`. The workload is that of every case, with an outcome or not."""
        known = {} if self.observed.uneven else self.promise.figures(self.totals)
        return known | self.promise.figures(self.observed.whole)


def tests_of(
    promise: Promise, observed: Observed, chance: float = CHANCE, since: RuleSummary | None = None
) -> list[DriftTest]:
    """Untypical outcomes are not judged. `since` is as in `tests_against`."""
    is_usable = observed.totals.mass and not observed.uneven
    own = tests_against(promise, observed.totals, chance, since) if is_usable else []
    found = {test.code: test for test in own}
    # The workload and the scores are those of every case, whether its outcome is in or not.
    for test in tests_against(promise, observed.everyone, chance) if observed.everyone else ():
        if test.code == "column_shifted":
            continue  # an amount may arrive with its outcome, and is filled in until then
        # A shift shows better among the negatives, so that test stays unless this one fails.
        if test.code != "scores_shifted" or test.fails or test.code not in found:
            found[test.code] = test
    if promise.marks is not None:
        missing = scores_missing(
            observed.unscored, observed.totals, observed.whole.cases, promise.record.file, chance
        )
        if shifts := [*missing, *filter(None, [found.get("scores_shifted")])]:
            found["scores_shifted"] = max(shifts, key=lambda test: (test.fails, test.worse))
    # A handful of cases can be far off by chance, which the normal approximation does not allow.
    return (
        list(found.values())
        if observed.whole.cases + observed.unscored.case >= FEWEST_CASES
        else []
    )
