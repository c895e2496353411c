"""The sheets that no cost changes: the tenths, the scores of each class, the decision curve."""

from functools import partial
from itertools import pairwise

from metrics_core.evaluation import BinaryReport
from metrics_core.formats import capital, listed, quantity, span
from metrics_core.present.class_scores import scores_of
from metrics_core.present.exports.workbook.sheet import Sheet, letter
from metrics_core.present.outcomes import MAIN, OUTCOMES, SECOND
from metrics_core.present.words import bands, measures

_HEAD = 6


def write(sheet: Sheet, report: BinaryReport) -> None:
    keys = dict.fromkeys([*bands.usual_columns(report), *bands.columns(report)])
    picked, rows = bands.chosen(report, (key for key in keys if key != "cost")), bands.rows(report)
    series = sorted(bands.series(rows, picked), key=lambda one: "95%" in one.name)
    sheet.page.set_landscape()
    sheet.page.set_column(0, 0, 36)
    sheet.page.set_column(1, len(series), 13)
    sheet.page.freeze_panes(0, 1)
    sheet.page.set_row(_HEAD - 1, 62)
    sheet.put("A1", "Each tenth of the scores", "heading")
    sheet.put("B1", bands.answer(report, rows))
    shown = measures.of_separation(report)
    for row, measure, value in zip(
        (3, 4), shown, (report.model.ks, report.model.gini), strict=True
    ):
        sheet.put(f"A{row}", measure.name)
        sheet.put(f"B{row}", value, "ratio")
        sheet.put(f"D{row}", measure.meaning, "quiet")
    sheet.put(f"A{_HEAD}", "Score", "head")
    for row, entry in enumerate(rows, _HEAD + 1):
        sheet.put(f"A{row}", entry.scores)
    for position, (name, style, values) in enumerate(series, 1):
        sheet.put(f"{letter(position)}{_HEAD}", name, "head right")
        for row, value in enumerate(values, _HEAD + 1):
            sheet.put(f"{letter(position)}{row}", value, style)
    below = _HEAD + len(rows) + 2
    sheet.put(f"A{below}", bands.note(report, picked), "quiet")
    for row, column in enumerate(picked.values(), below + 2):
        also = f" Also called: {', '.join(column.also)}." if column.also else ""
        sheet.put(f"A{row}", column.name)
        sheet.put(f"B{row}", capital(column.meaning) + also, "quiet")


def write_scores(sheet: Sheet, report: BinaryReport) -> None:
    shown = scores_of(report, report.recommended)
    cuts = listed([name for name, _ in shown.cuts])
    sheet.page.set_column("A:C", 28)
    sheet.paragraph(
        1,
        "C",
        "The share of each class with each score. The first and last rows also hold any scores "
        "beyond them." + (f" Recommended as exported: {cuts}." if cuts else ""),
    )
    labels = [span(ends, partial(quantity, figures=4)) for ends in pairwise(shown.edges)]
    columns = [("Score", labels), *((name, shares.tolist()) for name, shares in shown.classes)]
    for column, (name, values) in zip("ABC", columns, strict=True):
        sheet.put(f"{column}3", name, "head right")
        for row, value in enumerate(values, 4):
            sheet.put(f"{column}{row}", value, "rate")
    chart, last = sheet.book.add_chart({"type": "column"}), len(labels) + 2
    for place, colour in ((1, MAIN), (2, OUTCOMES["tn"].colour)):
        across, up = ([sheet.name, 3, n, last, n] for n in (0, place))
        look = {"name": [sheet.name, 2, place], "fill": {"color": colour}, "gap": 20}
        chart.add_series({"categories": across, "values": up, **look})
    chart.set_y_axis({"name": "Share of the class", "num_format": "0%"})
    chart.set_legend({"position": "bottom"})
    sheet.page.insert_chart("E3", chart, {"x_scale": 1.5, "y_scale": 1.4})


def write_benefit(sheet: Sheet, report: BinaryReport) -> None:
    curve = report.model.net_benefit or []
    sheet.page.set_column("A:C", 28)
    sheet.paragraph(1, "C", bands.benefit(report))
    for column, name in zip(
        "ABC", ("Threshold probability", "Model", "Flag everything"), strict=True
    ):
        sheet.put(f"{column}3", name, "head right")
    for row, benefit in enumerate(curve, 4):
        sheet.put(f"A{row}", benefit.threshold, "rate")
        sheet.put(f"B{row}", benefit.model, "fine")
        sheet.put(f"C{row}", benefit.all, "fine")
    chart, last = sheet.book.add_chart({"type": "scatter", "subtype": "straight"}), len(curve) + 2
    for place, line in ((1, {"color": MAIN}), (2, {"color": SECOND, "dash_type": "dash"})):
        across, up = ([sheet.name, 3, n, last, n] for n in (0, place))
        head = [sheet.name, 2, place]
        chart.add_series({"name": head, "categories": across, "values": up, "line": line})
    top = report.model.positive_rate
    chart.set_x_axis(
        {
            "name": "Threshold probability",
            "min": 0,
            "max": 1,
            "num_format": "0%",
            "label_position": "low",
        }
    )
    chart.set_y_axis({"name": "Net benefit", "min": -top / 4, "max": top, "num_format": "0.000"})
    chart.set_legend({"position": "bottom"})
    sheet.page.insert_chart("E3", chart)
