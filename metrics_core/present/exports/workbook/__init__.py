"""A workbook for finance, whose costs and cheapest row are formulas on the cost assumptions."""

import io
from collections.abc import Sequence
from functools import partial

from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport, Report
from metrics_core.notes import Remedy
from metrics_core.present.exports.disclosure import for_sending
from metrics_core.present.exports.workbook import bands, costs, summary, thresholds
from metrics_core.present.exports.workbook.sheet import Sheet
from metrics_core.present.exports.workbook.table import table_of


def workbook(
    report: Report, question: str = "", decided: Sequence[str] = (), *, exact: bool = False
) -> bytes:
    """Unless it is `exact`, no single case can be worked out from it."""
    import xlsxwriter

    if not isinstance(report, BinaryReport):
        raise InputError(
            "The workbook is a table of rules, so it needs a file with two classes.",
            Remedy("Take the HTML report instead", "format", "html"),
        )
    report = for_sending(report, exact=exact)
    file, table = io.BytesIO(), table_of(report)
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = partial(Sheet, book, say=report.say.keeping(question))
        front, assumptions, rows = map(sheet, ("Summary", "Costs", "Thresholds"))
        costs.write(assumptions, table)
        thresholds.write(rows, table)
        summary.write(front, table, question, decided)
        if report.model.bands:
            bands.write(sheet("Bands"), report)
        if report.model.ks is not None:
            bands.write_scores(sheet("Scores"), report)
        if report.model.net_benefit and report.sweep.has_both_classes:
            bands.write_benefit(sheet("Net benefit"), report)
    return file.getvalue()
