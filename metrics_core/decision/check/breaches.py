"""The tests of some later cases against what a record promised."""

import math
from collections.abc import Iterator
from dataclasses import replace

from metrics_core.analysis.choose.limits import Limit
from metrics_core.analysis.choose.prices import prices_of
from metrics_core.analysis.choose.sensitivity import NEAR
from metrics_core.analysis.drift.summary import CHOICES, FLAGGED, PASSED, RuleSummary
from metrics_core.analysis.drift.tests import CHANCE, DriftTest, changes, drift_test, known
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Cell
from metrics_core.analysis.uncertainty.costs import CLASSES
from metrics_core.analysis.uncertainty.significance import FEWEST_CASES, z_of_means, z_of_shares
from metrics_core.analysis.uncertainty.totals import Totals, combined
from metrics_core.analysis.uncertainty.variance import NO_EFFECT, Z
from metrics_core.decision.check.promise import Promise, is_workload
from metrics_core.decision.summaries import COLUMN
from metrics_core.measures import AMOUNT, column_of

# How large a change must be to matter, however sure it is.
_SAVING_LOST = 0.25  # as a share of the promised saving
_COLUMN_MOVED = 0.5  # as a share of the larger mean: so halved, or doubled


def tests_against(
    promise: Promise, now: RuleSummary, chance: float = CHANCE, since: RuleSummary | None = None
) -> list[DriftTest]:
    """`since` is cases from between the record's and these, which add to what is usual."""
    then = promise.then if since is None or not since.has_outcomes else promise.then + since
    prevalence = promise.record.agreed.prevalence
    found = changes(then, now, promise.marks, chance, prevalence, promise.own_rate)
    found += _column_shifted(promise, now, chance)
    can_price = promise.can_price(now)
    if can_price and promise.cost is not None:
        found.append(_cost_rose(promise, now, promise.cost, chance))
        found += _saving_fell(promise, now, chance)
    # A sample that lacks a class cannot be reweighted. A file with no outcomes is taken as it is.
    as_it_comes = promise.prevalence is None or not now.has_outcomes
    for limit in promise.limits:
        if can_price or (as_it_comes and is_workload(limit)):
            found += _limit_broken(promise, limit, now, chance)
    return found


def _z(gap: float, *errors: float) -> float:
    return gap / math.hypot(*errors, 1e-9 * abs(gap), 1e-300)


def _recorded_error(promise: Promise, reach: float, code: str) -> float:
    """The standard error per case behind a recorded interval, without its design effect."""
    inflation = promise.then.effects.get(code, NO_EFFECT).inflation
    return reach / (Z * math.sqrt(inflation)) / promise.record.cases


def _cost_rose(promise: Promise, now: RuleSummary, promised: float, chance: float) -> DriftTest:
    expected, scales = promise.record.expected, now.scales(promise.prevalence)
    rise = now.total("cost", scales) / now.mass - promised
    error, error_then = promise.errors(now, now.by_class("cost", scales))
    if expected:  # a file that lacks the rare costly cases also understates its variance
        low, high = expected.cost_interval
        error_then = max(error_then, _recorded_error(promise, (high - low) / 2, "cost_rose"))
    z = max(_z(rise, error, error_then), _mistakes_rose(promise, now, promised))
    z = now.effect_since(promise.then, "cost_rose").adjusted(z)
    matters = rise > (NEAR - 1) * max(0.0, now.total("loss", scales) / now.mass - rise)
    cost = 1000 * (promised + rise)
    return drift_test("cost_rose", cost, 1000 * promised, matters and abs(rise) > 1e-12, z, chance)


def _mistakes_rose(promise: Promise, now: RuleSummary, promised: float) -> float:
    """The z score of the cost with every case at its class's mean amount.

    A few large amounts can make the money so noisy that it hides a plain rise in mistakes.
    """
    record, scales, before, classes = promise.record, now.scales(promise.prevalence), 0.0, []
    for side, positive in enumerate(CLASSES):
        totals = Totals(now.sums["cases"][side])
        for choice in CHOICES:
            each = now.by_class(f"all {choice}")[side].mean or 0.0
            mass, squares = now.sums["choices"][side, choice]
            totals += Totals(0, mass, squares, mass, squares, squares).times(each)
            cell = LinearForm({Cell(choice, positive): 1.0})
            before += each * (promise.share_then(cell, FLAGGED + PASSED - cell).mean or 0.0)
        classes.append(totals.reweighted(scales[side]))
    optimism = max(0.0, promised - (record.outcomes.cost or 0.0) / record.cases)
    rise = (classes[0].total + classes[1].total) / now.mass - before - optimism
    return _z(rise, *promise.errors(now, classes))


def _saving_fell(promise: Promise, now: RuleSummary, chance: float) -> Iterator[DriftTest]:
    """The cost can stay as promised while the baseline's falls, which leaves nothing saved."""
    promised, expected = promise.saving, promise.record.expected
    if promised is None or "saving" not in now:
        return
    scales = now.scales(promise.prevalence)
    saved = now.total("saving", scales) / now.mass
    error, error_then = promise.errors(now, now.by_class("saving", scales))
    if expected and expected.saving is not None and expected.saving_interval:
        reach = expected.saving - expected.saving_interval[0]
        error_then = max(error_then, _recorded_error(promise, reach, "saving_fell"))
    # A file that lacks the rare large cases saves less and also looks steadier.
    error = max(error, error_then * math.sqrt(promise.then.cases / max(1, now.cases)))
    shortfall = promised - saved
    z = now.effect_since(promise.then, "saving_fell").adjusted(_z(shortfall, error, error_then))
    matters = shortfall > _SAVING_LOST * promised
    yield drift_test("saving_fell", 1000 * saved, 1000 * promised, matters, z, chance)


def _column_shifted(promise: Promise, now: RuleSummary, chance: float) -> Iterator[DriftTest]:
    """For the columns that the costs read: the one whose mean, in either class, has moved most."""
    then, record = promise.then, promise.record
    effect = now.effect_since(then, "column_shifted")
    measures = [m for m in prices_of(record.agreed).measures() if COLUMN + m in now]
    level, found = chance / max(1, 4 * len(measures)), []  # two-sided, in two classes
    for measure in measures:
        key, name = COLUMN + measure, column_of(measure) or record.file.columns.get(AMOUNT, AMOUNT)
        everyone = combined(now.by_class(key))
        if key not in then:  # an older record: all that can be told is a column of zeros
            if not everyone.second and everyone.cases >= FEWEST_CASES:
                found.append(DriftTest("column_shifted", 0.0, 0.0, True, True, column=str(name)))
            continue
        pairs = list(zip(then.by_class(key), now.by_class(key), strict=True))
        if not now.has_outcomes:
            pairs = [
                (combined(then.by_class(key, then.scales(record.agreed.prevalence))), everyone)
            ]
        for before, after in pairs:
            if before.mean is not None and after.mean is not None:
                was, mean = before.mean, after.mean
                matters = abs(mean - was) > _COLUMN_MOVED * max(abs(was), abs(mean))
                z = effect.adjusted(abs(z_of_means(after, before)))
                test = drift_test("column_shifted", mean, was, matters, z, level)
                found.append(replace(test, column=str(name)))
    if found:
        yield max(found, key=lambda test: (test.fails, test.worse, test.z))


def _limit_broken(
    promise: Promise, limit: Limit, now: RuleSummary, chance: float
) -> Iterator[DriftTest]:
    """A rule that was agreed although it broke a limit is held to what it did then.

    A cut is often set right at its limit, on a sample, and is then truly a little past it half
    the time. So to fail, it must be clearly past both the limit and the record's own figure.
    """
    record, scales = promise.record, now.scales(promise.prevalence)
    way = -1 if limit.is_floor else 1
    per_then, per = (record.cases, promise.cases) if limit.outside is None else (1.0, 1.0)
    if limit.key == "budget":
        value = now.total("spend", scales) / now.mass
        then = (record.outcomes.spend or 0.0) / per_then
    else:
        outside = limit.outside or FLAGGED + PASSED - limit.inside
        after = now.share(limit.inside, outside, scales)
        before = promise.share_then(limit.inside, outside)
        if after.mean is None:
            return
        value, then = after.mean, before.mean or 0.0
    allowed = way * max(way * limit.value, way * then * per_then)
    edge = allowed / per
    usual = way * min(way * then, way * edge)
    if limit.key == "budget":
        errors = promise.errors(now, now.by_class("spend", scales))
        z = min(_z(value - edge, errors[0]), _z(value - usual, *errors))
    else:
        against = known(min(edge, 1.0), after), Totals.of_trials(usual, before.cases)
        z = min(way * z_of_shares(after, other) for other in against)
    z = now.effect_since(promise.then, limit.key).adjusted(z)
    yield drift_test(limit.key, value * per, allowed, way * (value - edge) > 1e-9 * edge, z, chance)
