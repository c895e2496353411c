"""What a record promised, and the tests that some later totals break it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from metrics_core.analysis.choose.limits import Limit, Limits
from metrics_core.analysis.choose.prices import losses_of, prices_of
from metrics_core.analysis.choose.sensitivity import NEAR
from metrics_core.analysis.drift.summary import (
    CHOICES,
    CLASSES,
    FLAGGED,
    PASSED,
    RuleSummary,
    Scales,
)
from metrics_core.analysis.drift.tests import CHANCE, DriftTest, changes, drift_test, known
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Cell, Ledger
from metrics_core.analysis.ranking.sweep import Sweep
from metrics_core.analysis.uncertainty.significance import z_of_shares
from metrics_core.analysis.uncertainty.totals import Totals
from metrics_core.analysis.uncertainty.variance import Interval, Z, variance_of
from metrics_core.decision.record import Record
from metrics_core.lazy import lazy
from metrics_core.policy import AsPredicted, Bands, Everything, Threshold

_WORK = LinearForm.of((Cell(1, positive), 1.0) for positive in CLASSES)  # of two actions, the first


def _known(**figures: float | None) -> dict[str, float]:
    return {name: value for name, value in figures.items() if value is not None}


def error_of(interval: Interval) -> float:
    return (interval[1] - interval[0]) / (2 * Z)


def _z(gap: float, *errors: float) -> float:
    return gap / math.hypot(*errors, 1e-9 * abs(gap), 1e-300)


@dataclass(frozen=True)
class Promise:
    record: Record
    volume: float | None = None  # the cases that a capacity or budget must now cover
    own_rate: bool = False  # later files keep their own share of positives

    @property
    def cases(self) -> float:
        return self.record.cases if self.volume is None else self.volume

    @property
    def prevalence(self) -> float | None:
        """What later files are reweighted to."""
        return None if self.own_rate else self.record.agreed.prevalence

    @property
    def cost(self) -> float | None:
        """For each case."""
        total = (self.record.expected or self.record.outcomes).cost
        return None if total is None else total / self.record.cases

    @property
    def marks(self) -> Sequence[float] | None:
        """None if the rule does not read the model."""
        if not self.record.policy.needs:
            return None
        return self.record.file.totals.marks if self.record.file.totals else ()

    @lazy
    def limits(self) -> list[Limit]:
        return Limits.of(self.record.agreed).each

    @lazy
    def then(self) -> RuleSummary:
        """Of the record's own file. For a record without totals, as far as its counts give them."""
        file, point = self.record.file, self.record.outcomes
        if file.totals:
            names = {"cases", "choices", "beyond", "ranking"}
            return RuleSummary.from_dict(file.totals.model_dump(include=names, exclude_unset=True))
        hits = point.actions[1].positives if point.actions else 0
        alarms = point.actions[1].cases - hits if point.actions else 0
        counts = np.array(
            [[point.fn, point.tp - hits, hits], [point.tn, point.fp - alarms, alarms]]
        ).clip(0)
        cases = np.array([[file.positives], [file.cases - file.positives]])
        mass = counts.sum(axis=1, keepdims=True)
        if self.record.agreed.prevalence is not None:
            counts, mass = counts * cases / np.maximum(mass, 1e-300), cases
        choices = np.stack([counts, counts * mass / np.maximum(cases, 1)], axis=-1)
        return RuleSummary.from_dict({"cases": cases[:, 0], "choices": choices})

    def share_then(self, inside: LinearForm, outside: LinearForm) -> Totals:
        return self.then.share(inside, outside, self.then.scales(self.record.agreed.prevalence))

    @property
    def cuts_before(self) -> tuple[float, ...] | None:
        """Of the rule that the decision replaced, if that can be applied to later cases."""
        if (point := self.record.today) is None:
            return None
        never = -math.inf if self.record.policy.score.lower_is_positive else math.inf
        kinds: dict[str, list[float | None]] = {
            AsPredicted.rule: list(AsPredicted.cuts),
            Everything.rule: [-never],
            Threshold.rule: [point.threshold],
            Bands.rule: [action.threshold for action in point.actions or ()],
        }
        cuts = kinds.get(point.rule)
        return tuple(never if cut is None else cut for cut in cuts) if cuts else None

    def totals(self, ledger: Ledger, scores: Sweep, has_outcomes: bool = True) -> RuleSummary:
        """What the tests need of some cases. `ledger` is the rule's, and `scores` the model's."""
        agreed, reads = self.record.agreed, self.record.policy.needs == "score"
        totals = RuleSummary.of(ledger, scores if reads else None, self.marks or ())
        if agreed.costs:
            prices, nothing = prices_of(agreed), (scores.turned(-math.inf),)
            forms = {"cost": prices, "loss": losses_of(agreed)}
            forms["spend"] = prices_of(agreed, agreed.spending)
            forms |= {f"all {choice}": _for_all(prices, choice) for choice in CHOICES}
            for name, form in forms.items():
                totals = totals.with_money(name, form, ledger)
            totals = totals.with_money("before", prices, scores.at(*self.cuts_before or nothing))
        return replace(totals, has_outcomes=has_outcomes)

    def tests(
        self, now: RuleSummary, chance: float = CHANCE, since: RuleSummary | None = None
    ) -> list[DriftTest]:
        """`since` is cases from between the record's and these, which add to what is usual."""
        then = self.then if since is None or not since.has_outcomes else self.then + since
        found = changes(then, now, self.marks, chance, self.record.agreed.prevalence, self.own_rate)
        judged = self.can_price(now)
        if judged and self.cost is not None:
            found.append(self._cost_rose(now, self.cost, chance))
        # A sample that lacks a class cannot be reweighted. A file with no outcomes is no sample.
        as_it_comes = self.prevalence is None or not now.has_outcomes
        for limit in self.limits:
            if judged or (as_it_comes and is_workload(limit)):
                found += self._broken(limit, now, chance)
        return found

    @lazy
    def promised(self) -> dict[str, float]:
        """The share caught, and the workload and cost of one case, where each is known."""
        workload = self.share_then(_WORK, FLAGGED + PASSED - _WORK).mean or 0.0
        return _known(recall=self.then.recall.mean, workload=workload, cost=self.cost)

    def figures(self, now: RuleSummary) -> dict[str, float]:
        """As `promised`, for later cases."""
        scales, priced = now.scales(self.prevalence), self.can_price(now) and "cost" in now
        return _known(
            recall=now.recall.mean,
            workload=now.share(_WORK, FLAGGED + PASSED - _WORK, scales).mean,
            cost=now.total("cost", scales) / now.mass if priced else None,
        )

    def can_price(self, now: RuleSummary) -> bool:
        """Whether there are outcomes enough for figures that rest on both classes."""
        lacks = self.prevalence is not None or self.then.sums["cases"][0] > 0
        return now.has_outcomes and (now.has_both_classes or not lacks)

    def errors(self, now: RuleSummary, classes: Sequence[Totals]) -> tuple[float, float]:
        """Of a mean for each case: on these cases, and on as many as the record had."""
        sizes = [now.sums["cases"], self.then.sums["cases"]]
        if self.prevalence is None or not now.has_both_classes:  # else each class's size is fixed
            classes, sizes = [classes[0] + classes[1]], [size.sum() for size in sizes]
        variances = np.array([variance_of(own).plain for own in classes]) / now.mass**2
        as_then = variances * sizes[0] / np.maximum(sizes[1], 1)
        return math.sqrt(variances.sum()), math.sqrt(as_then.sum())

    def _cost_rose(self, now: RuleSummary, promised: float, chance: float) -> DriftTest:
        record, scales = self.record, now.scales(self.prevalence)
        rise = now.total("cost", scales) / now.mass - promised
        error, then = self.errors(now, now.money("cost", scales))
        if record.expected:  # a file that lacks the rare dear cases understates its noise as well
            then = max(then, error_of(record.expected.cost_interval) / record.cases)
        z = max(_z(rise, error, then), self._mistakes_rose(now, scales, promised))
        matters = rise > (NEAR - 1) * max(0.0, now.total("loss", scales) / now.mass - rise)
        cost = 1000 * (promised + rise)
        return drift_test(
            "cost_rose", cost, 1000 * promised, matters and abs(rise) > 1e-12, z, chance
        )

    def _mistakes_rose(self, now: RuleSummary, scales: Scales, promised: float) -> float:
        """The same test with every case at its class's mean amount.

        A few large amounts can make the money so noisy that it hides a plain rise in mistakes.
        """
        record, before, classes = self.record, 0.0, []
        for side, positive in enumerate(CLASSES):
            totals = Totals(now.sums["cases"][side])
            for choice in CHOICES:
                each = now.money(f"all {choice}")[side].mean or 0.0
                mass, squares = now.sums["choices"][side, choice]
                totals += Totals(0, mass, squares, each * mass, each * squares, each**2 * squares)
                cell = LinearForm({Cell(choice, positive): 1.0})
                before += each * (self.share_then(cell, FLAGGED + PASSED - cell).mean or 0.0)
            classes.append(totals.reweighted(scales[side]))
        optimism = max(0.0, promised - (record.outcomes.cost or 0.0) / record.cases)
        rise = (classes[0].total + classes[1].total) / now.mass - before - optimism
        return _z(rise, *self.errors(now, classes))

    def _broken(self, limit: Limit, now: RuleSummary, chance: float) -> Iterator[DriftTest]:
        """A rule that was agreed although it broke a limit is held to what it did then.

        A cut is often set right at its limit, on a sample, and is then truly a little past it half
        the time. So to fail, it must be clearly past both the limit and the record's own figure.
        """
        scales, way = now.scales(self.prevalence), -1 if limit.is_floor else 1
        per_then, per = (self.record.cases, self.cases) if limit.outside is None else (1.0, 1.0)
        if limit.key == "budget":
            value = now.total("spend", scales) / now.mass
            then = (self.record.outcomes.spend or 0.0) / per_then
        else:
            outside = limit.outside or FLAGGED + PASSED - limit.inside
            after = now.share(limit.inside, outside, scales)
            before = self.share_then(limit.inside, outside)
            if after.mean is None:
                return
            value, then = after.mean, before.mean or 0.0
        allowed = way * max(way * limit.value, way * then * per_then)
        edge = allowed / per
        usual = way * min(way * then, way * edge)
        if limit.key == "budget":
            errors = self.errors(now, now.money("spend", scales))
            z = min(_z(value - edge, errors[0]), _z(value - usual, *errors))
        else:
            against = known(min(edge, 1.0), after), Totals.of_trials(usual, before.cases)
            z = min(way * z_of_shares(after, other) for other in against)
        yield drift_test(
            limit.key, value * per, allowed, way * (value - edge) > 1e-9 * edge, z, chance
        )


def is_workload(limit: Limit) -> bool:
    """Whether it can be judged without outcomes."""
    return not limit.is_floor and all(
        limit.inside.rates(choice, True) == limit.inside.rates(choice, False) for choice in CHOICES
    )


def _for_all(prices: LinearForm, choice: int) -> LinearForm:
    """What the cases would cost if they all got one choice."""
    own = [(cell, rate) for cell, rate in prices.terms.items() if cell.choice == choice]
    return LinearForm.of((cell._replace(choice=n), rate) for cell, rate in own for n in CHOICES)
