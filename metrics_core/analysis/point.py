"""What happens under one rule."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from metrics_core.analysis.metrics import METRICS, Counts
from metrics_core.analysis.prices import CELLS, Prices
from metrics_core.analysis.totals import Totals

Rule = Literal["threshold", "all", "none", "as_predicted", "per_case"]


def tidy(value: float) -> float:
    """A whole number as an int, so that JSON shows 290 rather than 290.0."""
    return int(value) if float(value).is_integer() else float(value)


@dataclass(frozen=True)
class Point:
    """The four outcomes of a rule, its metrics and its cost. What is undefined is None."""

    rule: Rule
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
    totals: Totals = field(repr=False, compare=False)

    @classmethod
    def of(
        cls,
        totals: Totals,
        rule: Rule,
        threshold: float | None,
        prices: Prices | None = None,
        beta: float = 1.0,
    ) -> Point:
        tp, fp, fn, tn = (float(totals.cases(cell)) for cell in CELLS)
        counts = Counts(tp, fp, fn, tn, beta)
        return cls(
            rule,
            threshold,
            tidy(tp + fp),
            tidy(tp),
            tidy(fp),
            tidy(fn),
            tidy(tn),
            **{key: metric.compute(counts) for key, metric in METRICS.items()},
            cost=None if prices is None else money(prices.at(totals)),
            amount_caught=money(totals.amount("tp")) if totals.sweep.has_amounts else None,
            totals=totals,
        )

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "totals"}


def money(value: Any) -> float:
    """A sum without the dust of binary arithmetic: 12784.42, not 12784.420000000002."""
    return float(f"{float(value):.14g}") + 0.0
