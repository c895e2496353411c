"""The backtest's chart, for a file with dates."""

from metrics_core.evaluation import BinaryReport
from metrics_core.present.figures.backtest import backtest
from metrics_core.present.words import backtest as words
from pages.ui.kit import text, widgets


def show(report: BinaryReport) -> None:
    if found := report.uncertainty.backtest:
        with widgets.fold(words.TITLE):
            text.say(words.summary(report, found))
            widgets.chart(backtest(report, found), words.TITLE, key="backtest")
