"""The rows of the table of rules, and the values that its formulas start with."""

from dataclasses import dataclass

import numpy as np

from metrics_core.analysis.choose.prices import prices_of
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Cell
from metrics_core.analysis.ranking.ordering import Indices
from metrics_core.analysis.ranking.thinning import thinned
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import capital
from metrics_core.lazy import lazy
from metrics_core.measures import CASES, column_of
from metrics_core.policy import AsDecided, AsPredicted, ByGain, Everything, Nothing
from metrics_core.predictions import Floats
from metrics_core.present.candidates import Candidates, by_one_cut, candidates
from metrics_core.present.exports.shortlist import SLACK, close_enough, turning_points
from metrics_core.present.matrix_cells import outcome_of
from metrics_core.present.outcomes import OUTCOMES
from metrics_core.present.words import verdict
from metrics_core.scenario.limits import FLOORS

EVERY_STEP_UP_TO = 1_000
MOST_ROWS = 8_000
SAME = "1E-13"  # closer than this share, two sums differ only by rounding
_WORDS = {kind.label for kind in (Nothing, Everything, AsPredicted, AsDecided)}


def name_of(measure: str) -> str:
    return column_of(measure) or "amount"


@dataclass(frozen=True, eq=False)
class RuleTable:
    """The candidates, with their columns in the order of the confusion matrix."""

    report: BinaryReport
    rules: Candidates
    slack: float  # how far above the exact least cost the cheapest row can be, for other costs

    @lazy
    def is_plain(self) -> bool:
        """Without assumptions, columns, a second action or spending to show."""
        scenario = self.report.scenario
        has_spending = scenario.budget is not None or any(line.spend for line in scenario.costs)
        return not (scenario.assumptions or scenario.columns or self.report.actions or has_spending)

    @lazy
    def sure_of(self) -> dict[str, Floats]:
        """Where floors must be sure: the highest of each kind that each row is sure to meet."""
        if not self.report.scenario.sure:
            return {}
        return {key: self.rules.sure_of(self.report.limits, key) for key in FLOORS}

    @lazy
    def measures(self) -> list[str]:
        return list(dict.fromkeys(cell.measure for cell in self.rules.cells))

    @lazy
    def cells(self) -> list[Cell]:
        return sorted(
            self.rules.cells, key=lambda c: (self.measures.index(c.measure), not c.positive)
        )

    @lazy
    def totals(self) -> Floats:
        return self.rules.totals[:, [self.rules.cells.index(cell) for cell in self.cells]]

    def row(self, form: LinearForm) -> Floats:
        return self.rules.row(form)[[self.rules.cells.index(cell) for cell in self.cells]]

    @lazy
    def heads(self) -> list[str]:
        heads = []
        for cell in self.cells:
            name = OUTCOMES[outcome_of(cell)].name
            if cell.measure != CASES:
                name = f"{capital(name_of(cell.measure))}: {name.lower()}"
            actions = self.report.actions
            heads.append(
                f"{name} ({actions[cell.choice - 1]})" if actions and cell.choice else name
            )
        return heads

    @lazy
    def labels(self) -> list[str | float]:
        if not self.rules.statement:
            return [as_cell(label) for label in self.rules.labels]
        ours = self.rules.marks.get("best")
        return [
            label + (", as recommended" if n == ours else ", at other figures")
            if label == ByGain.label
            else label
            for n, label in enumerate(self.rules.labels)
        ]

    @lazy
    def prices(self) -> Floats:
        return self.row(self.report.prices or LinearForm())

    @lazy
    def spending(self) -> Floats:
        return self.row(prices_of(self.report.scenario, self.report.scenario.spending))

    @lazy
    def costs(self) -> Floats:
        return self.totals @ self.prices

    @lazy
    def flagged(self) -> Floats:
        return self.totals @ self.row(LinearForm.counting(tp=1, fp=1))

    @lazy
    def sign(self) -> int:
        """What a cost is multiplied by to be shown: gains are shown as profit."""
        return -1 if verdict.in_profit(self.report) else 1

    @property
    def money(self) -> str:
        return "Cost" if self.sign > 0 else "Profit"

    @property
    def best(self) -> int | None:
        return self.rules.marks.get("best")

    @property
    def today(self) -> int | None:
        return self.rules.marks.get("today")

    @lazy
    def counts(self) -> int:
        """How many of the columns count cases."""
        return sum(cell.measure == CASES for cell in self.cells)

    @lazy
    def count_style(self) -> str:
        return "whole" if (self.totals[:, : self.counts] % 1 == 0).all() else "fraction"


def as_cell(label: str) -> str | float:
    """A threshold as a number, unless a spreadsheet's 15 digits would change what it flags."""
    return label if label in _WORDS or len(label.lstrip("-")) > 16 else float(label)


def _steps(report: BinaryReport) -> tuple[Indices | None, float]:
    sweep = report.sweep
    if not by_one_cut(report):
        return None, 0.0
    if len(sweep) <= EVERY_STEP_UP_TO:
        return np.arange(len(sweep)), 0.0
    steps, slack = turning_points(report), 0.0
    while len(steps) > MOST_ROWS:
        slack = slack * 1.5 or SLACK
        steps = close_enough(report, slack)
    return np.union1d(steps, thinned(sweep, 120)), slack


def table_of(report: BinaryReport) -> RuleTable:
    steps, slack = _steps(report)
    points = {"best": report.recommended, "today": report.current}
    return RuleTable(report, candidates(report, points, steps), slack)
