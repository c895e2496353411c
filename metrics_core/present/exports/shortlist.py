"""The thresholds that an export keeps, so that it can find the cheapest for other costs alone."""

import numpy as np

from metrics_core.analysis.ordering import Indices
from metrics_core.evaluation import BinaryReport

SLACK = 0.0009  # under the 0.1% that is promised


def named_steps(report: BinaryReport) -> dict[str, int]:
    """The steps that Python has answered with, by the live panel's names for them."""
    points = {"today": report.current, "best": report.recommended, "capacity": report.at_capacity}
    return {name: report.sweep.step_at(point.totals) for name, point in points.items() if point}


def _within_limits(report: BinaryReport, steps: Indices) -> Indices:
    """Those steps, the nearest allowed one at or before each, and the ends of the sweep."""
    parts = [steps, np.array([0, len(report.sweep) - 1, *named_steps(report).values()])]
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
    if sweep.has_amounts:
        columns += [side.size_upto(rows) for side, rows in sides]
    kept, step = [], 0
    while step < len(sweep):
        reach = min(column.searchsorted(column[step] * (1 + slack), "right") for column in columns)
        step = max(int(reach), step + 1)
        kept.append(step - 1)
    return _within_limits(report, np.array(kept))
