"""Tests of whether the model, its scores or the world has changed. JSON calls them signs."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist

from metrics_core.analysis.drift.summary import AS_IS, FLAGGED, PASSED, RuleSummary, share_of_parts
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Cell
from metrics_core.analysis.uncertainty.costs import Scales
from metrics_core.analysis.uncertainty.significance import (
    FEWEST_CASES,
    critical_z,
    p_value,
    z_of_shares,
)
from metrics_core.analysis.uncertainty.totals import Totals
from metrics_core.analysis.uncertainty.variance import DesignEffect

CHANCE = 0.004  # the significance level of one test

# How large a change must be to matter, however sure it is: a ratio of odds, and of misranked pairs.
_RATE, _RECALL, _SHIFT, _MISRANKED = 4 / 3, 1.25, 1.5, 1.1
_LEAST_FALL = 0.01  # of recall or ROC AUC
_NEGATIVES = (0.0, 1.0)


@dataclass(frozen=True)
class Shares:
    of_negatives: bool  # or else of all cases
    action: int = 0  # those that get this action or a stronger one,
    score: float | None = None  # or else those that reach this score


@dataclass(frozen=True)
class DriftTest:
    """Costs are per 1,000 cases, a capacity or budget is per period, and positives are counted."""

    code: str
    value: float
    reference: float  # what was allowed, or expected
    worse: bool  # by enough to matter
    beyond_noise: bool
    z: float = 0.0  # by how many standard errors it is worse
    shares: Shares | None = None  # for shifted scores, what `value` and `reference` are
    column: str | None = None  # for a shifted column, its name

    @property
    def fails(self) -> bool:
        return self.worse and self.beyond_noise


def _bonferroni(comparisons: int, z: float) -> float:
    """The z score with a Bonferroni correction for so many comparisons."""
    return -NormalDist().inv_cdf(min(0.5, comparisons * p_value(z) / 2)) if z < 30 else z


def drift_test(
    code: str, value: float, reference: float, worse: bool, z: float, chance: float
) -> DriftTest:
    return DriftTest(
        code, float(value), float(reference), bool(worse), bool(z > critical_z(chance)), float(z)
    )


def known(share: float, beside: Totals) -> Totals:
    """A share with next to no noise of its own, to set a measured one against."""
    return Totals.of_trials(share, 1e6 * max(1.0, beside.cases))


def _outweighs(one: float, other: float, ratio: float) -> bool:
    """Whether the odds of one share are more than `ratio` times those of the other."""
    return one * (1 - other) > ratio * other * (1 - one)


def differ(one: float, other: float, ratio: float) -> bool:
    return _outweighs(one, other, ratio) or _outweighs(other, one, ratio)


def rate_changed(
    usual: Sequence[Totals], now: RuleSummary, effect: DesignEffect, chance: float
) -> DriftTest:
    """Against the nearest of the rates that the file could rightly have."""
    rate = now.rate
    then = min(usual, key=lambda other: abs(z_of_shares(rate, other)))
    share, due = rate.mean or 0.0, then.mean or 0.0
    z = _bonferroni(2, effect.adjusted(abs(z_of_shares(rate, then))))
    worse = differ(share, due, _RATE)
    if share:
        return drift_test("rate_changed", share * now.mass, due * now.mass, worse, z, chance)
    # A file whose outcomes have not arrived would otherwise look like a very cheap month.
    sure = math.exp(-due * now.cases / max(1.0, effect.ratio)) < chance / 3
    return DriftTest("no_positives", 0, due * now.mass, due > 0, sure, z)


def recall_fell(then: RuleSummary, now: RuleSummary, chance: float) -> Iterator[DriftTest]:
    before, after = then.recall, now.recall
    if before.mean is not None and after.mean is not None:
        worse = (
            _outweighs(before.mean, after.mean, _RECALL) and before.mean - after.mean > _LEAST_FALL
        )
        z = now.effect_since(then, "recall_fell").adjusted(z_of_shares(before, after))
        yield drift_test("recall_fell", after.mean, before.mean, worse, z, chance)


def ranking_fell(then: RuleSummary, now: RuleSummary, chance: float) -> Iterator[DriftTest]:
    """Scores that only run backwards have not lost their order, and need no retraining."""
    weight, total, variance = now.sums.get("ranking", (0, 0, 0))
    if weight < FEWEST_CASES / 2:
        return
    area, spread = total / weight, variance / weight
    earlier, earlier_total, earlier_variance = then.sums.get("ranking", (0, 0, 0))
    is_known = earlier >= FEWEST_CASES / 2
    # Without an earlier ROC AUC, the rule's recall and false-alarm rate give a lower bound.
    before = (1 + (then.recall.mean or 0) - (then.false_alarm_rate.mean or 0)) / 2
    before = earlier_total / earlier if is_known else before
    effect = now.effect_since(then, "ranking_fell")
    backwards = effect.adjusted((0.5 - area) * math.sqrt(12 * weight))  # against random scores
    if before > 0.55 and area < 0.45 and backwards > critical_z(chance):
        yield drift_test("scores_reversed", area, before, True, backwards, chance)
        area = 1 - area
    if is_known:
        # A small sample can understate its variance, so each side gets the larger one per case.
        spread = max(spread, earlier_variance / earlier, 1e-12)
        z = effect.adjusted((before - area) / math.sqrt(spread / weight + spread / earlier))
        worse = before - area > _LEAST_FALL and 1 - area > _MISRANKED * (1 - before)
        yield drift_test("ranking_fell", area, before, worse, z, chance)


def _reaching(totals: RuleSummary, marks: int, scales: Scales) -> Iterator[Totals]:
    """The share that is flagged, that gets a second action, and that reaches each mark."""
    second = LinearForm.of((Cell(2, positive), 1.0) for positive in (True, False))
    yield totals.share(FLAGGED, PASSED, scales)
    yield totals.share(second, FLAGGED + PASSED - second, scales)
    for mark in range(marks):
        beyond = totals.sums["beyond"][:, mark]
        yield share_of_parts(beyond, totals.classes - beyond, scales)


def scores_shifted(
    then: RuleSummary,
    now: RuleSummary,
    marks: Sequence[float],
    scales: tuple[Scales, Scales],
    chance: float,
) -> Iterator[DriftTest]:
    """At the rule's own cut if it shows there, and otherwise where it shows most."""
    marks = marks if "beyond" in then and "beyond" in now else ()
    sides = (_reaching(t, len(marks), s) for t, s in zip((then, now), scales, strict=True))
    found, comparisons = [], 2 * (2 + len(marks))
    effect = now.effect_since(then, "scores_shifted")
    places = [(1, None), (2, None), *((0, mark) for mark in marks)]
    for place, before, after in zip(places, *sides, strict=True):
        if before.mean is not None and after.mean is not None:
            z = effect.adjusted(abs(z_of_shares(before, after)))
            worse = differ(before.mean, after.mean, _SHIFT)
            shift = drift_test(
                "scores_shifted",
                after.mean,
                before.mean,
                worse,
                _bonferroni(comparisons, z),
                chance,
            )
            found.append(replace(shift, shares=Shares(scales[0] == _NEGATIVES, *place)))
    if found:
        yield found[0] if found[0].fails else max(found, key=lambda s: (s.fails, s.worse, s.z))


def changes(
    then: RuleSummary,
    now: RuleSummary,
    marks: Sequence[float] | None,
    chance: float = CHANCE,
    prevalence: float | None = None,
    own_rate: bool = False,
) -> list[DriftTest]:
    """`marks` is None for a rule that does not read the model.

    With a `prevalence`, the earlier cases are a sample. The later ones may be a sample like it or
    be as they come, unless `own_rate` says that they are the latter.
    """

    def shift(*readings: tuple[Scales, Scales]) -> list[DriftTest]:
        """The weakest result, since a shift must show under every weighting of the cases."""
        if marks is None:
            return []
        found = ([*scores_shifted(then, now, marks, scales, chance)] for scales in readings)
        return min(found, key=lambda tests: [(s.fails, s.worse) for s in tests])

    everyone = [(then.scales(prevalence), AS_IS)]
    if not own_rate:
        everyone.append((AS_IS, AS_IS))
    if not now.has_outcomes:
        return shift(*everyone)
    usual = [] if prevalence is None else [known(prevalence, now.rate)]
    if not (usual and own_rate):
        usual.append(then.rate)
    rate = rate_changed(usual, now, now.effect_since(then, "rate_changed"), chance)
    if rate.code == "no_positives":
        return [rate, *shift(*everyone)]
    # Among the negatives, since more positives or a worse model would move the scores of all.
    # But positives whose outcomes are still to come would move the negatives'.
    shifted = shift((_NEGATIVES, _NEGATIVES), *(everyone if is_short(rate) else ()))
    ranking = [] if marks is None else [*ranking_fell(then, now, chance)]
    # With no area to compare, the share caught takes that test's allowance, and a little more.
    alone = all(found.code != "ranking_fell" for found in ranking)
    return [*ranking, *recall_fell(then, now, chance * (4 if alone else 1)), rate, *shifted]


def is_short(found: DriftTest) -> bool:
    """Whether it says that outcomes may be missing."""
    return (
        found.code in ("no_positives", "rate_changed")
        and found.fails
        and found.value < found.reference
    )
