"""The live panel's data for a page that has no Python behind it to correct the answer."""

import json
from typing import Any

import numpy as np

from metrics_core.analysis.thinning import thinned
from metrics_core.evaluation import BinaryReport
from metrics_core.present.exports.shortlist import SLACK, close_enough, named_steps
from metrics_core.present.panel.data import panel_data, rows_at

MOST_ROWS = 25_000  # a slider still follows the pointer with this many
_MOST_BYTES = 4_500_000


def offline_data(report: BinaryReport) -> tuple[dict[str, Any], float]:
    """The data, and how far above the exact least cost its answers can be, as a share."""
    sweep = report.sweep
    slack = 0.0 if len(sweep) <= MOST_ROWS else SLACK
    while True:
        steps = np.arange(len(sweep))
        if slack:
            steps = np.union1d(close_enough(report, slack), thinned(sweep, 2000))
        rows = list(rows_at(sweep, steps.tolist()).values())
        # Scores like 1e-300 are long when written out, so a count of rows does not bound the size.
        if len(json.dumps(rows, separators=(",", ":"))) <= _MOST_BYTES:
            break
        slack = slack * 2 or SLACK
    marks = {name: int(steps.searchsorted(step)) for name, step in named_steps(report).items()}
    given = [line.id for line in report.scenario.costs]
    return panel_data(report) | {"rows": rows, "marks": marks, "given": given}, slack
