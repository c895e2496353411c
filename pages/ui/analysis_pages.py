"""The pages that examine the loaded file, and when each applies."""

from collections.abc import Callable
from typing import NamedTuple

from metrics_core.evaluation import BinaryReport, MulticlassReport, RegressionReport, Report


class Entry(NamedTuple):
    name: str  # of the file in pages/, and its address
    title: str
    icon: str
    applies: Callable[[Report], bool] = lambda report: True


def is_binary(report: Report) -> bool:
    return isinstance(report, BinaryReport)


def is_regression(report: Report) -> bool:
    return isinstance(report, RegressionReport)


def has_curves(report: Report) -> bool:
    if isinstance(report, MulticlassReport):
        return report.scores is not None
    return isinstance(report, BinaryReport) and report.has_score


def is_from_a_file(report: Report) -> bool:
    """Four typed counts have no other column to compare with or to divide by."""
    return bool(report.predictions.options)


ANALYSIS = (
    Entry("overview", "Overview", "flag"),
    Entry("costs", "Costs", "tune"),
    Entry("matrix", "Confusion matrix", "grid_view", lambda report: not is_regression(report)),
    Entry("errors", "Errors", "scatter_plot", is_regression),
    Entry("curves", "Curves", "show_chart", has_curves),
    Entry("segments", "Segments", "stacked_bar_chart", is_from_a_file),
    Entry("compare", "Compare", "compare_arrows", is_from_a_file),
)
