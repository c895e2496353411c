"""A workbook for finance, whose costs and cheapest row are formulas on the cost assumptions."""

import io

from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport, Report
from metrics_core.present.exports.workbook import costs, summary, thresholds
from metrics_core.present.exports.workbook.sheet import Sheet
from metrics_core.present.exports.workbook.table import table_of


def workbook(report: Report, question: str = "", decided: str = "") -> bytes:
    import xlsxwriter

    if not isinstance(report, BinaryReport):
        raise InputError(
            "The workbook is a table of thresholds, so it needs a file with two classes. "
            "Take the HTML report instead (--format html)."
        )
    file, table = io.BytesIO(), table_of(report)
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        front, assumptions, rows = (Sheet(book, n) for n in ("Summary", "Costs", "Thresholds"))
        costs.write(assumptions, report, table)
        thresholds.write(rows, report, table)
        summary.write(front, report, table, question, decided)
    return file.getvalue()
