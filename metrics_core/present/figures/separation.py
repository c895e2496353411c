"""The two classes' scores with the cuts on them, and the decision curve."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from metrics_core.analysis.choose.point import Point
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import plain
from metrics_core.present.class_scores import scores_of
from metrics_core.present.figures.labels import short
from metrics_core.present.figures.style import baseline, figure, tint
from metrics_core.present.outcomes import MAIN, MUTED, OUTCOMES, SECOND


def class_scores(report: BinaryReport, point: Point | None) -> go.Figure:
    shown = scores_of(report, point)
    styles = ((MAIN, 2.5), (OUTCOMES["tn"].colour, 1))
    traces: list[dict[str, Any]] = [
        {
            "name": short(name),
            "x": np.repeat(shown.edges, 2).tolist(),
            "y": [0, *np.repeat(shares, 2).tolist(), 0],
            "mode": "lines",
            "fill": "tozeroy",
            "fillcolor": tint(colour, 0.25),
            "line": {"color": colour, "width": width},
            "hovertemplate": "%{y:.1%} near %{x:.3~r}<extra></extra>",
        }
        for (name, shares), (colour, width) in zip(shown.classes, styles, strict=True)
    ]
    for (name, cut), dash in zip(shown.cuts, ("dash", "solid"), strict=False):
        place = min(max(cut, min(shown.edges)), max(shown.edges))
        line = baseline(short(name, 40), [place, place], [0, shown.top], SECOND)
        traces.append(line | {"line": {"color": SECOND, "dash": dash, "width": 2.5}})
    axis: dict[str, Any] = {"title": "Score", "exponentformat": "none"}
    if shown.is_log:
        axis = {"title": "Score (log scale)", "type": "log", "tickvals": shown.powers}
        axis["ticktext"] = [plain(tick) for tick in shown.powers]
    up = {"title": "Share of the class", "tickformat": ".1~%", "range": [0, shown.top]}
    return figure(traces, axis, up, 320)


def decision_curve(report: BinaryReport) -> go.Figure:
    """Flagging everything falls without end, so the axis stops a little under zero."""
    curve = report.model.net_benefit or []
    x, top = [b.threshold for b in curve], 100 * report.model.positive_rate or 1
    model = {
        "name": "Model",
        "x": x,
        "y": [100 * b.model for b in curve],
        "mode": "lines",
        "line": {"color": MAIN, "width": 2.5},
        "hovertemplate": "%{y:.2f} at %{x:.0%}<extra></extra>",
    }
    everything = baseline("Flag everything", x, [100 * b.all for b in curve], SECOND)
    everything["line"] |= {"dash": "dash", "width": 2}
    return figure(
        [model, everything, baseline("Flag nothing", [0, 1], [0, 0], MUTED)],
        {"title": "Threshold probability", "tickformat": ".0%", "range": [0, 1]},
        {
            "title": f"Net benefit per 100 {report.words.many('case')}",
            "range": [-0.25 * top, 1.05 * top],
        },
        340,
    )
