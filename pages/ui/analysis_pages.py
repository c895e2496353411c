"""The pages that examine the loaded file, and when each applies."""

from collections.abc import Callable
from typing import NamedTuple

from metrics_core.evaluation import BinaryReport, Report


class Entry(NamedTuple):
    name: str  # of the file in pages/, and its address
    title: str
    icon: str
    applies: Callable[[Report], bool] = lambda report: True


def is_binary(report: Report) -> bool:
    return isinstance(report, BinaryReport)


ANALYSIS = (
    Entry("overview", "Overview", "flag"),
    Entry("matrix", "Confusion matrix", "grid_view"),
    Entry("curves", "Curves", "show_chart", lambda r: isinstance(r, BinaryReport) and r.has_score),
    Entry("costs", "Costs", "tune"),
    Entry(
        "calibration",
        "Calibration",
        "straighten",
        lambda r: isinstance(r, BinaryReport) and r.has_probabilities,
    ),
)
