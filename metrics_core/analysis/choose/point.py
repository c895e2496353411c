"""What happens under one rule."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from metrics_core.analysis.choose.prices import prices_of
from metrics_core.analysis.metrics import METRICS, Counts
from metrics_core.analysis.ranking.ledger import OUTCOME_CELLS, Cell, Ledger
from metrics_core.decimals import round_sum
from metrics_core.policy import FlagPolicy
from metrics_core.scenario import Scenario


def tidy(value: float) -> float:
    """A whole number as an int, so that JSON shows 290 rather than 290.0."""
    return int(value) if float(value).is_integer() else float(value)


@dataclass(frozen=True)
class Acted:
    """The cases that get one of two actions."""

    name: str
    threshold: float | None
    cases: float
    positives: float


@dataclass(frozen=True)
class Point:
    """The four outcomes of a rule, its metrics and its cost. What is undefined is None."""

    rule: str  # the kind of its policy
    threshold: float | None
    flagged: float
    tp: float
    fp: float
    fn: float
    tn: float
    precision: float | None
    recall: float | None
    specificity: float | None
    accuracy: float | None
    balanced_accuracy: float | None
    f1: float | None
    fbeta: float | None
    mcc: float | None
    cost: float | None
    amount_caught: float | None
    totals: Ledger = field(repr=False, compare=False)
    policy: FlagPolicy = field(repr=False)
    npv: float | None
    lift: float | None
    lr_positive: float | None
    lr_negative: float | None
    spend: float | None
    actions: tuple[Acted, ...] | None

    @classmethod
    def of(cls, policy: FlagPolicy, ledger: Ledger, scenario: Scenario) -> Point:
        tp, fp, fn, tn = (float(ledger.cases(cell)) for cell in OUTCOME_CELLS)
        counts = Counts(tp, fp, fn, tn, scenario.beta)
        spending = prices_of(scenario, scenario.spending)
        return cls(
            policy.rule,
            policy.threshold,
            tidy(tp + fp),
            tidy(tp),
            tidy(fp),
            tidy(fn),
            tidy(tn),
            **{key: metric.compute(counts) for key, metric in METRICS.items()},
            cost=round_sum(prices_of(scenario).at(ledger)) if scenario.costs else None,
            amount_caught=round_sum(ledger.amount("tp")) if ledger.sweep.has_amounts else None,
            totals=ledger,
            policy=policy,
            spend=round_sum(spending.at(ledger)) if scenario.costs else None,
            actions=_acted(policy, ledger) or None,
        )

    def is_same(self, other: Point | None) -> bool:
        """Whether both treat the file's cases alike."""
        if other is None:
            return False
        if not (self.policy.cuts and other.policy.cuts):
            return self.policy == other.policy
        return all(
            self.totals.span(1, side) == other.totals.span(1, side) for side in (True, False)
        )

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in ("totals", "policy")}


def _acted(policy: FlagPolicy, ledger: Ledger) -> tuple[Acted, ...]:
    found = []
    for number, (name, threshold) in enumerate(zip(policy.actions, policy.thresholds), 1):  # noqa: B905
        hits, alarms = (float(ledger.total(Cell(number, side))) for side in (True, False))
        found.append(Acted(name, threshold, tidy(hits + alarms), tidy(hits)))
    return tuple(found)
