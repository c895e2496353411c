"""The live panel's data for a page that has no Python behind it to correct the answer."""

from typing import Any

import numpy as np

from metrics_core.analysis.ranking.thinning import thinned
from metrics_core.evaluation import BinaryReport
from metrics_core.present.candidates import by_one_cut
from metrics_core.present.exports.shortlist import SLACK, close_enough
from metrics_core.present.panel.data import panel_data
from metrics_core.scenario.proposal import parts

MOST_ROWS = 25_000  # a slider still follows the pointer with this many
_MOST_BYTES = 4_500_000


def offline_data(report: BinaryReport) -> tuple[dict[str, Any], float]:
    """The data and, for one cut, how far above the least cost its answers can be, as a share.

    For any other kind of rule, the data's "statement" says which rules it holds.
    """
    given = [part.id for part in parts(report.scenario)]
    if not by_one_cut(report):
        return panel_data(report) | {"given": given}, 0.0
    sweep = report.sweep
    slack = 0.0 if len(sweep) <= MOST_ROWS else SLACK
    while True:
        steps = np.arange(len(sweep))
        if slack:
            steps = np.union1d(close_enough(report, slack), thinned(sweep, 2000))
        data = panel_data(report, steps=steps)
        # Scores like 1e-300 are long when written out, so a count of rows does not bound the size.
        if len(data["rows"]) <= _MOST_BYTES:
            return data | {"given": given}, slack
        slack = slack * 2 or SLACK
