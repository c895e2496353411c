"""The rows of the threshold table, and the values that its formulas start with."""

from dataclasses import dataclass

import numpy as np

from metrics_core.analysis.ordering import Indices
from metrics_core.analysis.prices import Prices
from metrics_core.analysis.thinning import thinned
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import plain
from metrics_core.predictions import Floats
from metrics_core.present.exports.shortlist import (
    SLACK,
    close_enough,
    named_steps,
    turning_points,
)
from metrics_core.present.outcomes import OUTCOMES

EVERY_STEP_UP_TO = 1_000
MOST_ROWS = 8_000


@dataclass(frozen=True, eq=False)
class Table:
    thresholds: list[str | float]
    heads: list[str]  # of the totals that costs are charged on: cases, then any amounts
    totals: Floats  # a row for each threshold
    prices: Floats  # one for each of `heads`
    costs: Floats
    allowed: Indices
    best: int | None
    today: int | None
    slack: float  # how far above the exact least cost the cheapest row can be, for other costs
    count_style: str

    @property
    def flagged(self) -> Floats:
        return self.totals[:, 0] + self.totals[:, 2]


def shown(threshold: float) -> str | float:
    """As text where a spreadsheet's 15 digits would change which cases it flags."""
    return threshold if len(plain(abs(threshold))) <= 16 else plain(threshold)


def _steps(report: BinaryReport) -> tuple[Indices, float]:
    sweep = report.sweep
    if len(sweep) <= EVERY_STEP_UP_TO:
        return np.arange(len(sweep)), 0.0
    steps, slack = turning_points(report), 0.0
    while len(steps) > MOST_ROWS:
        slack = slack * 1.5 or SLACK
        steps = close_enough(report, slack)
    return np.union1d(steps, thinned(sweep, 120)), slack


def table_of(report: BinaryReport) -> Table:
    sweep, prices = report.sweep, report.prices or Prices.of([])
    steps, slack = _steps(report)
    totals = sweep.totals(steps)
    heads = [outcome.name for outcome in OUTCOMES.values()]
    columns = [totals.cases(cell) for cell in OUTCOMES]
    rates = [prices.each[cell] for cell in OUTCOMES]
    if sweep.has_amounts:
        heads += [f"Amount: {name.lower()}" for name in heads]
        columns += [totals.amount(cell) for cell in OUTCOMES]
        rates += [prices.per_amount[cell] for cell in OUTCOMES]
    names: list[str | float] = [
        shown(threshold or 0.0) if report.has_score else "as predicted"
        for threshold in sweep.written(steps)
    ]
    names[0], names[-1] = "none", "all"
    rows = {name: int(steps.searchsorted(step)) for name, step in named_steps(report).items()}
    return Table(
        names,
        heads,
        np.column_stack(columns),
        np.array(rates),
        prices.at(totals),
        np.flatnonzero(report.limits.allow(totals)),
        rows.get("best") if any(rates) else None,
        rows.get("today"),
        slack,
        "whole" if (np.array(columns[:4]) % 1 == 0).all() else "fraction",
    )
