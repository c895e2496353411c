"""What a record promised, and the same figures for later cases."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from metrics_core.analysis.choose.limits import Limit, Limits
from metrics_core.analysis.drift.effects import from_stored
from metrics_core.analysis.drift.summary import CHOICES, FLAGGED, PASSED, RuleSummary
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Cell
from metrics_core.analysis.uncertainty.costs import CLASSES
from metrics_core.analysis.uncertainty.totals import Totals
from metrics_core.analysis.uncertainty.variance import variance_of
from metrics_core.decision.record import Record
from metrics_core.decision.summaries import COLUMN, summarise
from metrics_core.evaluation.automation import with_class_costs
from metrics_core.lazy import lazy
from metrics_core.policy import AsPredicted, Bands, Everything, Nothing, Threshold
from metrics_core.predictions import Predictions

FEWEST_TO_JUDGE = 7  # cases of the rarer class. If fewer are expected, none may occur by chance
_WORK = LinearForm.of((Cell(1, positive), 1.0) for positive in CLASSES)  # of two actions, the first


def _known(**figures: float | None) -> dict[str, float]:
    return {name: value for name, value in figures.items() if value is not None}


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
    def saving(self) -> float | None:
        """For each case. None unless there is one, over a rule that later cases can be put to."""
        expected = self.record.expected
        is_applicable = self.cuts_before or self.record.earlier_rule
        if expected is None or (expected.saving or 0.0) <= 0 or not is_applicable:
            return None
        return (expected.saving or 0.0) / self.record.cases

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
            sums = file.totals.model_dump(include=names, exclude_unset=True)
            sums |= {COLUMN + measure: own for measure, own in file.column_totals.items()}
            return replace(RuleSummary.from_dict(sums), effects=from_stored(file.design_effects))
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
            Nothing.rule: [never],
            Everything.rule: [-never],
            Threshold.rule: [point.threshold],
            Bands.rule: [action.threshold for action in point.actions or ()],
        }
        cuts = kinds.get(point.rule)
        return tuple(never if cut is None else cut for cut in cuts) if cuts else None

    def summarise(self, rows: Predictions) -> RuleSummary:
        """What the tests need of some later rows."""
        rows = with_class_costs(rows, self.record.agreed)
        policy, baseline = self.record.policy, None
        if earlier := self.record.earlier_rule:
            baseline = earlier.choices(rows)
        elif cuts := self.cuts_before:
            scores, lower = rows.model.values, policy.score.lower_is_positive
            reached = [(scores <= cut if lower else scores >= cut).view(np.int8) for cut in cuts]
            baseline = sum(reached[1:], reached[0])
        return summarise(rows, self.record.agreed, policy, self.marks or (), baseline)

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

    def is_too_small(self, now: RuleSummary) -> bool:
        """Whether so few of the rarer class are found or due that no failure could show."""
        rate = self.then.rate.mean or 0.0
        due = now.cases * min(rate, 1 - rate) if 0 < rate < 1 else now.cases
        return max(due, now.sums["cases"].min()) < FEWEST_TO_JUDGE

    def errors(self, now: RuleSummary, classes: Sequence[Totals]) -> tuple[float, float]:
        """Standard errors of a mean per case: on these cases, and on as many as the record had.

        They take the rows as independent.
        """
        sizes = [now.sums["cases"], self.then.sums["cases"]]
        if self.prevalence is None or not now.has_both_classes:  # else each class's size is fixed
            classes, sizes = [classes[0] + classes[1]], [size.sum() for size in sizes]
        variances = np.array([variance_of(own).plain for own in classes]) / now.mass**2
        as_then = variances * sizes[0] / np.maximum(sizes[1], 1)
        return math.sqrt(variances.sum()), math.sqrt(as_then.sum())


def is_workload(limit: Limit) -> bool:
    """Whether it can be judged without outcomes."""
    return not limit.is_floor and all(
        limit.inside.rates(choice, True) == limit.inside.rates(choice, False) for choice in CHOICES
    )
