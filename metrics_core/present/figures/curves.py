"""What any threshold trades away."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from metrics_core import formats
from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.metrics import divide
from metrics_core.evaluation import BinaryReport
from metrics_core.present.figures.style import SHARE_AXIS, baseline, figure, literal
from metrics_core.present.outcomes import MAIN, MUTED, OUTCOMES, SECOND
from metrics_core.present.trace import Trace, trace_of
from metrics_core.present.words.verdict import short_rule, standing

Marks = Mapping[str, Point]
_CLICKABLE = 60

# Shapes and sizes differ, so that the markers can be told apart without colour and when they meet.
_BASELINE = {"symbol": "square", "size": 15, "color": MUTED}  # whatever it is called
_MARKERS = {
    "Recommended": {"symbol": "diamond", "size": 12, "color": OUTCOMES["tp"].colour},
    "In view": {"symbol": "circle-open", "size": 26, "color": SECOND, "line": {"width": 2.5}},
}
_SIGNS = {"Recommended": "◆", "In view": "◯"}


def marks_of(report: BinaryReport, in_view: Point | None = None) -> Marks:
    named = {
        report.baseline.label: report.current,
        "Recommended": standing(report),
        "In view": in_view,
    }
    return {name: point for name, point in named.items() if point}


def places(report: BinaryReport, point: Point) -> dict[str, tuple[Any, Any]]:
    """Where a point lies on each chart."""
    cut = None if point.threshold is None else report.score.shown(point.threshold)
    return {
        "precision_recall": (point.recall, point.precision),
        "roc": (divide(point.fp, point.fp + point.tn), point.recall),
        "against_threshold": (cut, point.recall),
        "gains": (point.flagged / report.sweep.total, point.recall),
    }


def _curve(
    trace: Trace, marks: Marks, name: str, x: Any, y: Any, along: Any = None, **line: Any
) -> list[dict[str, Any]]:
    """A line, and invisible markers on it to hover over and click.

    Only markers can be clicked, and they are slow to draw, so they are few and evenly spread.
    `along` is x as a share of its axis, where it is not one already.
    """
    across = np.nan_to_num(x if along is None else along)
    travelled = np.cumsum(np.hypot(np.diff(across[1:]), np.diff(y[1:])))
    spots = np.linspace(0, travelled[-1] if len(travelled) else 0, _CLICKABLE)
    picked = np.unique(np.searchsorted(np.r_[0, travelled], spots)) + 1
    # Plotly gives a click to the smallest marker in reach, so none lies beside a named one.
    for point in (point for mark, point in marks.items() if mark != "In view"):
        at = np.abs(trace.tp + trace.fp - point.flagged).argmin()
        picked = picked[~(np.hypot(across[picked] - across[at], y[picked] - y[at]) < 0.06)]
    drawn: dict[str, Any] = {
        "x": np.asarray(x, np.float32),
        "y": np.asarray(y, np.float32),
        "mode": "lines",
    }
    return [
        {
            **drawn,
            "name": name,
            "line": {"color": MAIN, "width": 2.5, **line},
            "hoverinfo": "skip",
        },
        {
            "x": drawn["x"][picked],
            "y": drawn["y"][picked],
            "mode": "markers",
            "marker": {"color": MAIN, "opacity": 0, "size": 8},
            "showlegend": False,
            "customdata": [trace.labels[n] for n in picked],  # a click's threshold, as text
            "text": [
                f"{formats.count(tp + fp)} flagged<br>{formats.count(tp)} caught<br>"
                f"{formats.count(fp)} false alarms"
                for tp, fp in zip(trace.tp[picked], trace.fp[picked], strict=True)
            ],
            "hovertemplate": "Threshold %{customdata}<br>%{text}<extra></extra>",
        },
    ]


def marked(marks: Marks, place: Callable[[Point], tuple[Any, Any]]) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "x": [place(point)[0]],
            "y": [place(point)[1]],
            "mode": "markers",
            "marker": _MARKERS.get(name, _BASELINE),
            "unselected": {"marker": {"opacity": 1}},
            "customdata": [name],
            "cliponaxis": False,
            "hoverinfo": "skip" if name == "In view" else "all",  # so that it takes no click
            "hovertemplate": ""
            if name == "In view"
            else f"{name}: {literal(short_rule(point))}<br>"
            f"{formats.count(point.flagged)} flagged<br>{formats.count(point.tp)} caught"
            "<extra></extra>",
        }
        for name, point in marks.items()
    ]


def plot(traces: list[dict[str, Any]], x: dict[str, Any], y: dict[str, Any]) -> go.Figure:
    """With fixed margins and no legend Plotly lays a chart out once, rather than three times.

    The page has one key for all its charts, and "key" gives a saved picture its own.
    """
    fixed = {"automargin": False}
    margin = {"l": 64, "r": 20, "t": 14, "b": 52}
    return figure(
        traces, x | fixed, y | fixed, 340, margin=margin, showlegend=False, meta={"key": True}
    )


def compact(chart: go.Figure) -> go.Figure:
    """For four charts side by side."""
    small = {"title": {"font": {"size": 12}, "standoff": 6}, "tickfont": {"size": 11}}
    return chart.update_layout(xaxis=small, yaxis=small, margin={"l": 50, "r": 16, "b": 42})


def key(marks: Marks) -> list[tuple[str, str, str]]:
    """(sign, colour, meaning) for one key that serves all of the charts."""
    shown = [
        (_SIGNS.get(name, "■"), str(_MARKERS.get(name, _BASELINE)["color"]), name) for name in marks
    ]
    return [*shown, ("┄", MUTED, "Guessing")]


def marker_changes(report: BinaryReport, point: Point) -> dict[str, list[Any]]:
    """What moves each chart's last marker to a point: the arguments of `Plotly.update`."""
    found = places(report, point).items()
    return {chart: [{"x": [[x]], "y": [[y]]}, {}, [-1]] for chart, (x, y) in found}


def _caught_axis(report: BinaryReport) -> dict[str, Any]:
    return {**SHARE_AXIS, "title": f"Recall: {report.words.many('positive')} caught"}


def precision_recall(report: BinaryReport, marks: Marks) -> go.Figure:
    trace, rate = trace_of(report), report.model.positive_rate
    # Steps, because average precision is their area. The first reaches back to no recall.
    precision = np.r_[trace.precision[1], trace.precision[1:]]
    return plot(
        [
            *_curve(trace, marks, "Model", trace.recall, precision, shape="vh"),
            baseline("Guessing", [0, 1], [rate, rate], MUTED),
            *marked(marks, lambda point: places(report, point)["precision_recall"]),
        ],
        _caught_axis(report),
        {**SHARE_AXIS, "title": "Precision: flags that are right"},
    )


def roc(report: BinaryReport, marks: Marks) -> go.Figure:
    trace = trace_of(report)
    return plot(
        [
            *_curve(trace, marks, "Model", trace.false_alarm_rate, trace.recall),
            baseline("Guessing", [0, 1], [0, 1], MUTED),
            *marked(marks, lambda point: places(report, point)["roc"]),
        ],
        {**SHARE_AXIS, "title": f"False alarms: {report.words.many('negative')} flagged"},
        _caught_axis(report),
    )


def gains(report: BinaryReport, marks: Marks) -> go.Figure:
    trace = trace_of(report)
    return plot(
        [
            *_curve(trace, marks, "Model", trace.share_flagged, trace.recall),
            baseline("Guessing", [0, 1], [0, 1], MUTED),
            *marked(marks, lambda point: places(report, point)["gains"]),
        ],
        {**SHARE_AXIS, "title": f"Share of {report.words.many('case')} flagged"},
        _caught_axis(report),
    )


def against_threshold(report: BinaryReport, marks: Marks) -> go.Figure:
    """Skewed probabilities get a log axis: a linear one hides everything under 0.05."""
    trace = trace_of(report)
    cuts = np.array(trace.thresholds, float)
    above_zero = cuts[cuts > 0]
    top = report.score.source.divisor
    log = (
        report.problem.has_probabilities
        and len(above_zero) > 1
        and np.median(above_zero) < 0.2 * top
    )
    axis: dict[str, Any] = {"title": "Threshold"}
    along = cuts / (np.ptp(cuts[1:]) or 1)
    dashed: dict[str, Any] = {"color": OUTCOMES["fp"].colour, "dash": "dash"}
    if log:
        low = max(above_zero.min(), min(1e-4 * top, np.median(above_zero) / 10))
        ticks = [10.0**power for power in range(2, -13, -1) if 10.0**power <= top]
        ticks += [3 * top / 100, 3 * top / 10] if low > 5e-4 * top else []
        along = np.log(np.maximum(cuts, low)) / np.log(top / low)
        axis = {
            "title": "Threshold (log scale)",
            "type": "log",
            "range": [np.log10(low), np.log10(top) + 0.05],
            "tickvals": ticks,
            "ticktext": [literal(formats.plain(tick)) for tick in ticks],
        }
    return plot(
        [
            *_curve(trace, marks, "Recall", cuts, trace.recall, along),
            *_curve(trace, marks, "Precision", cuts, trace.precision, along, **dashed),
            *marked(marks, lambda point: places(report, point)["against_threshold"]),
        ],
        axis,
        {**SHARE_AXIS, "title": "Recall and precision"},
    )
