"""What a page needs before it can answer. Without it the page ends, saying what to do."""

from metrics_core.evaluation import BinaryReport
from pages.ui.kit import widgets
from pages.ui.session import state


def work(question: str) -> state.Work:
    message = "Load a predictions file, or open a sample, first."
    return state.current() or widgets.empty(question, message)


def binary(question: str) -> BinaryReport:
    report = work(question).report
    if not isinstance(report, BinaryReport):
        message = "This page is for a file with two classes."
        widgets.empty(question, message, "pages/overview.py", "Overview")
    return report
