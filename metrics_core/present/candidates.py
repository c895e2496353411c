"""The rules that a slider or a spreadsheet prices, as rows of totals, and the rows that price them.

The live panel, the offline report and the workbook all take these columns and coefficients, and
only ever multiply the two.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, TypeVar

import numpy as np

from metrics_core.analysis.choose.limits import Limits, parts_of
from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.choose.prices import prices_of
from metrics_core.analysis.ranking.forms import LinearForm
from metrics_core.analysis.ranking.ledger import Cell, Ledger
from metrics_core.analysis.ranking.ordering import Indices
from metrics_core.evaluation import BinaryReport
from metrics_core.evaluation.binary.kinds import OneCut
from metrics_core.formats import count, plain
from metrics_core.lazy import lazy, remembered
from metrics_core.measures import AMOUNT, CASES
from metrics_core.policy import AsDecided, AsPredicted, Everything, Nothing
from metrics_core.predictions import Floats
from metrics_core.scenario.limits import LIMITS

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Listed:
    """Some rules, in no particular order."""

    totals: Floats
    labels: list[str]
    ledgers: Sequence[Ledger]  # the same rules in order, each of one rule or of many
    bounds: list[tuple[str, str]] | None = None


@dataclass(frozen=True, eq=False)
class Candidates:
    """Rules from the fewest flagged to the most, and then those that are only there to compare."""

    cells: list[Cell]  # what each column of `totals` is
    marks: dict[str, int]  # the rows of the points that were asked for, by name
    choosable: int  # how many of the rows can be recommended
    statement: str  # what the set is, where it is not the thresholds. Otherwise empty
    parts: tuple[Listed, Listed]  # those points, and the rest, which outlasts a change of costs
    order: Indices  # of the rows, among both parts together

    def gathered(self, each: Callable[[Listed], Sequence[T]]) -> list[T]:
        both = [*each(self.parts[0]), *each(self.parts[1])]
        return [both[n] for n in self.order.tolist()]

    @lazy
    def totals(self) -> Floats:
        """A row for each rule."""
        return np.vstack([part.totals for part in self.parts])[self.order]

    @lazy
    def labels(self) -> list[str]:
        return self.gathered(lambda part: part.labels)

    def sure_of(self, limits: Limits, key: str) -> Floats:
        """The highest floor of one kind that each row is sure to meet. No linear form gives it."""
        free = limits.without(LIMITS).changed(spend=LinearForm())
        bounds = np.concatenate([remembered(p, _sure_of, free, key) for p in self.parts])
        # Six places keep a file small. A row that meets the present floor must still meet it.
        floor = getattr(limits, key) or 0.0
        short = np.maximum(np.floor(bounds * 1e6) / 1e6, np.where(bounds >= floor, floor, 0.0))
        return short[self.order]

    @property
    def bounds(self) -> list[tuple[str, str]]:
        """With two cuts: the threshold of each, as text. Empty where there is none."""
        return self.gathered(lambda part: part.bounds or [("", "")] * len(part.labels))

    def row(self, form: LinearForm) -> Floats:
        """A form's coefficient for each column."""
        return np.array([form.terms.get(cell, 0.0) for cell in self.cells])


def _sure_of(part: Listed, limits: Limits, key: str) -> Floats:
    return np.hstack([np.empty(0), *(limits.sure_of(key, ledger) for ledger in part.ledgers)])


def cells_of(report: BinaryReport) -> list[Cell]:
    measures = dict.fromkeys(
        [CASES, *([AMOUNT] if report.sweep.has_amounts else []), *report.problem.measures]
    )
    choices = (*range(1, report.limits.actions + 1), 0)
    return [Cell(n, side, m) for m, n, side in product(measures, choices, (True, False))]


def limit_forms(report: BinaryReport) -> dict[str, tuple[LinearForm, LinearForm | None]]:
    """For every kind of limit, set or not: the total that it caps, or a share's inside and outside.

    A budget's total is that of the spending lines, so it moves with their figures.
    """
    spend = prices_of(report.scenario, report.scenario.spending)
    return {key: parts_of(key, report.limits.actions, spend) for key in LIMITS}


def _totals(ledger: Ledger, cells: Sequence[Cell]) -> Floats:
    return np.column_stack(np.broadcast_arrays(*(ledger.total(cell) for cell in cells)))


def _cut_labels(report: BinaryReport, steps: Indices) -> list[str]:
    sweep = report.sweep
    ends = {len(sweep) - 1: Everything.label, 0: Nothing.label} if not report.actions else {0: ""}
    return [
        ends.get(
            step, plain(report.score.shown(cut or 0.0)) if report.has_score else AsPredicted.label
        )
        for step, cut in zip(steps.tolist(), sweep.written(steps), strict=True)
    ]


def _listing(report: BinaryReport, ledger: Ledger, labels: list[str], bounds: Any = None) -> Listed:
    return Listed(_totals(ledger, cells_of(report)), labels, [ledger], bounds)


def _at_steps(report: BinaryReport, steps: Indices) -> Listed:
    return _listing(report, report.sweep.totals(steps), _cut_labels(report, steps))


def _at_points(report: BinaryReport, points: Sequence[Point]) -> Listed:
    policies = [report.problem.policy_of(p.totals) if p.policy.cuts else p.policy for p in points]
    each = [_listing(report, point.totals, []) for point in points]
    bounds: Any = [
        tuple("" if cut is None else plain(report.score.shown(cut)) for cut in policy.thresholds)
        for policy in policies
    ]
    totals = np.reshape([one.totals for one in each], (len(points), len(cells_of(report))))
    return Listed(
        totals, [policy.label for policy in policies], [point.totals for point in points], bounds
    )


def _at_pairs(report: BinaryReport, first: Indices, second: Indices) -> Listed:
    sweep, ordered = report.sweep, list(zip(first.tolist(), second.tolist(), strict=True))
    steps = np.union1d(first, second)
    written = dict(zip(steps.tolist(), _cut_labels(report, steps), strict=True))
    mild, strong = report.actions
    labels = [
        ", ".join(
            ([f"{mild} {written[i]}"] if i > j else [])
            + ([f"{strong} {written[j]}"] if j > 0 else [])
        )
        or Nothing.label
        for i, j in ordered
    ]
    bounds = [(written[i], written[j]) for i, j in ordered]
    return _listing(report, sweep.totals(first, second), labels, bounds)


def by_one_cut(report: BinaryReport) -> bool:
    """Whether the candidates are thresholds. If not, they are a stated set, and take no steps."""
    return isinstance(report.choice.kind, OneCut)


def _alternatives(report: BinaryReport) -> tuple[Listed, str]:
    found = report.choice.kind.alternatives()
    if found.points:
        return _at_points(report, found.points), found.description
    if report.actions:
        return _at_pairs(report, *found.steps), found.description
    return _at_steps(report, *found.steps), found.description


def _listed(report: BinaryReport, steps: Indices | None) -> tuple[Listed, str]:
    if not by_one_cut(report):
        return remembered(report, _alternatives)
    if steps is not None:
        return _at_steps(report, steps), ""
    by = report.problem.measures, report.sweep.scales, report.score  # no cost changes these
    return remembered(report.sweep.merged, _thinned_alternatives, report, by=by)


def _thinned_alternatives(_: object, report: BinaryReport) -> tuple[Listed, str]:
    return _alternatives(report)


def candidates(
    report: BinaryReport, points: dict[str, Point | None], steps: Indices | None = None
) -> Candidates:
    """With `points` among them. For one cut, `steps` says which; by default about 2,000."""
    named = {name: point for name, point in points.items() if point}
    own, (rest, kind) = _at_points(report, list(named.values())), _listed(report, steps)
    totals = np.vstack([own.totals, rest.totals])
    # A rule of another kind than the recommended, such as today's decisions, is only compared.
    by_cuts = report.choice.kind.follows_score
    apart = np.zeros(len(totals), bool)
    apart[: len(named)] = [
        isinstance(p.policy, AsDecided)
        or (by_cuts and not p.policy.cuts)
        or (not by_cuts and p.policy.is_tuned and bool(p.policy.cuts))
        for p in named.values()
    ]
    cases = totals[:, : 2 * report.limits.actions]
    order = np.lexsort((cases[:, 2:].sum(axis=1), cases.sum(axis=1), apart))
    rows = np.column_stack([apart, totals])[order]
    is_new = np.r_[True, (rows[1:] != rows[:-1]).any(axis=1)]
    places = np.empty(len(order), np.intp)
    places[order] = np.cumsum(is_new) - 1
    choosable = int(np.count_nonzero(~apart[order[is_new]]))
    marks = dict(zip(named, places.tolist(), strict=False))
    statement = kind and f"{count(choosable)} {kind}"
    return Candidates(cells_of(report), marks, choosable, statement, (own, rest), order[is_new])
