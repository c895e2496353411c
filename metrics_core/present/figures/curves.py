"""What any threshold trades away."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from metrics_core import formats
from metrics_core.analysis.metrics import divide
from metrics_core.analysis.point import Point
from metrics_core.evaluation import BinaryReport
from metrics_core.present.figures.style import SHARE_AXIS, baseline, figure, literal
from metrics_core.present.outcomes import MAIN, MUTED, OUTCOMES, SECOND
from metrics_core.present.trace import Trace, trace_of
from metrics_core.present.verdict import short_rule

Marks = Mapping[str, Point]

# Shapes and sizes differ, so that the markers can be told apart without colour and when they meet.
_MARKERS = {
    "Today": {"symbol": "square", "size": 15, "color": MUTED},
    "Recommended": {"symbol": "diamond", "size": 12, "color": OUTCOMES["tp"].colour},
    "In view": {"symbol": "circle-open", "size": 26, "color": SECOND, "line": {"width": 2.5}},
}


def marks_of(report: BinaryReport, in_view: Point | None = None) -> Marks:
    named = {"Today": report.current, "Recommended": report.recommended, "In view": in_view}
    return {name: point for name, point in named.items() if point}


def _curve(trace: Trace, name: str, x: Any, y: Any, start: int = 0, **line: Any) -> dict[str, Any]:
    """Invisible markers make the line clickable. A click's threshold is its "text"."""
    return {
        "name": name,
        "x": np.asarray(x[start:], np.float32),
        "y": np.asarray(y[start:], np.float32),
        "mode": "lines+markers",
        "marker": {"opacity": 0, "size": 8},
        "selected": {"marker": {"opacity": 0}},
        "line": {"color": MAIN, "width": 2.5, **line},
        "text": trace.labels[start:],
        "customdata": np.column_stack([trace.tp + trace.fp, trace.tp, trace.fp])[start:],
        "hovertemplate": "Threshold %{text}<br>%{customdata[0]:,.0f} flagged<br>"
        "%{customdata[1]:,.0f} caught<br>%{customdata[2]:,.0f} false alarms<extra></extra>",
    }


def _marked(marks: Marks, place: Callable[[Point], tuple[Any, Any]]) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "x": [place(point)[0]],
            "y": [place(point)[1]],
            "mode": "markers",
            "marker": _MARKERS[name],
            "unselected": {"marker": {"opacity": 1}},
            "cliponaxis": False,
            "hovertemplate": f"{name}: {short_rule(point)}<br>{formats.count(point.flagged)} "
            f"flagged<br>{formats.count(point.tp)} caught<extra></extra>",
        }
        for name, point in marks.items()
        if None not in place(point)
    ]


def _caught_axis(report: BinaryReport) -> dict[str, Any]:
    return {**SHARE_AXIS, "title": f"Recall: {report.words.many('positive')} caught"}


def precision_recall(report: BinaryReport, marks: Marks) -> go.Figure:
    trace, rate = trace_of(report.sweep), report.positive_rate
    # Steps, because average precision is their area. The first reaches back to no recall.
    precision = np.r_[trace.precision[1], trace.precision[1:]]
    return figure(
        [
            {**_curve(trace, "Model", trace.recall, precision, shape="vh"), "showlegend": False},
            baseline("Guessing", [0, 1], [rate, rate], MUTED),
            *_marked(marks, lambda point: (point.recall, point.precision)),
        ],
        _caught_axis(report),
        {**SHARE_AXIS, "title": "Precision: flags that are right"},
    )


def roc(report: BinaryReport, marks: Marks) -> go.Figure:
    trace = trace_of(report.sweep)
    return figure(
        [
            {**_curve(trace, "Model", trace.false_alarm_rate, trace.recall), "showlegend": False},
            baseline("Guessing", [0, 1], [0, 1], MUTED),
            *_marked(marks, lambda point: (divide(point.fp, point.fp + point.tn), point.recall)),
        ],
        {**SHARE_AXIS, "title": f"False alarms: {report.words.many('negative')} flagged"},
        _caught_axis(report),
    )


def gains(report: BinaryReport, marks: Marks) -> go.Figure:
    trace, total = trace_of(report.sweep), report.sweep.total
    return figure(
        [
            {**_curve(trace, "Model", trace.share_flagged, trace.recall), "showlegend": False},
            baseline("Guessing", [0, 1], [0, 1], MUTED),
            *_marked(marks, lambda point: (point.flagged / total, point.recall)),
        ],
        {**SHARE_AXIS, "title": f"Share of {report.words.many('case')} flagged"},
        _caught_axis(report),
    )


def against_threshold(report: BinaryReport, marks: Marks) -> go.Figure:
    """Skewed probabilities get a log axis: a linear one hides everything under 0.05."""
    trace = trace_of(report.sweep)
    cuts = np.array(trace.thresholds, float)
    above_zero = cuts[cuts > 0]
    log = report.has_probabilities and len(above_zero) > 1 and np.median(above_zero) < 0.2
    axis: dict[str, Any] = {"title": "Threshold"}
    if log:
        low = max(above_zero.min(), min(1e-4, np.median(above_zero) / 10))
        ticks = [10.0**power for power in range(0, -13, -1)] + ([0.03, 0.3] if low > 5e-4 else [])
        axis = {
            "title": "Threshold (log scale)",
            "type": "log",
            "range": [np.log10(low), 0.05],
            "tickvals": ticks,
            "ticktext": [literal(formats.plain(tick)) for tick in ticks],
        }
    return figure(
        [
            _curve(trace, "Recall", cuts, trace.recall, 1),
            _curve(
                trace,
                "Precision",
                cuts,
                trace.precision,
                1,
                color=OUTCOMES["fp"].colour,
                dash="dash",
            ),
            *_marked(marks, lambda point: (point.threshold, point.recall)),
        ],
        axis,
        {**SHARE_AXIS, "title": "Recall and precision"},
    )
