"""The thresholds that an export keeps, so that it can find the cheapest for other costs alone."""

import numpy as np

from metrics_core.analysis.ranking.ordering import Indices
from metrics_core.evaluation import BinaryReport
from metrics_core.measures import CASES
from metrics_core.present.candidates import cells_of

SLACK = 0.0009  # under the 0.1% that is promised


def _answered(report: BinaryReport) -> list[int]:
    """The steps that Python has answered with. A rule that is no threshold has none."""
    points = (report.current, report.choice.best_cuts, report.choice.at_capacity)
    return [report.sweep.step_at(point.totals) for point in points if point and point.policy.cuts]


def _within_limits(report: BinaryReport, steps: Indices) -> Indices:
    """Those steps, the nearest allowed one at or before each, and the ends of the sweep."""
    parts = [steps, np.array([0, len(report.sweep) - 1, *_answered(report)])]
    if report.scenario.has_limits:
        allowed = np.flatnonzero(report.limits.allow(report.sweep.totals()))
        before = np.searchsorted(allowed, steps, "right") - 1
        parts += [allowed[before[before >= 0]], allowed[:1]]
    return np.unique(np.concatenate(parts))


def turning_points(report: BinaryReport) -> Indices:
    """The steps on either side of each catch.

    Only negatives are added between them. The cost there moves one way, unless flagging some
    negatives gains while flagging others loses, so the cheapest step is one of these.
    """
    rises = np.flatnonzero(np.diff(report.sweep.totals().positive_rows))
    return _within_limits(report, np.r_[rises, rises + 1, len(report.sweep) - 1])


def close_enough(report: BinaryReport, slack: float) -> Indices:
    """Steps of which one costs at most `slack` more than the cheapest, whatever the costs are.

    Each step is followed by a kept one at which no flagged total has grown by more than that
    share. The totals of what is passed only shrink, so no sum of losses grows by more either.
    """
    sweep, totals = report.sweep, report.sweep.totals()
    sides = ((sweep.positive, totals.positive_rows), (sweep.negative, totals.negative_rows))
    columns = [side.mass_upto(rows) for side, rows in sides]
    for measure in {cell.measure for cell in cells_of(report)} - {CASES}:
        columns += [side.size_upto(measure, rows) for side, rows in sides]
    kept, step = [], 0
    while step < len(sweep):
        reach = min(column.searchsorted(column[step] * (1 + slack), "right") for column in columns)
        step = max(int(reach), step + 1)
        kept.append(step - 1)
    return _within_limits(report, np.array(kept))
