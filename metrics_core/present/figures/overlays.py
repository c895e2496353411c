"""Several curves on one chart: rival models, or each class against the rest."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from metrics_core.analysis.ranking.overlays import Overlay
from metrics_core.formats import ratio
from metrics_core.present.figures.labels import short
from metrics_core.present.figures.style import SHARE_AXIS, baseline, figure
from metrics_core.present.outcomes import MAIN, MUTED, SECOND

# Dashes differ too, so that no line is known by its colour alone.
_LINES = (
    (MAIN, "solid"),
    ("#E69F00", "dash"),
    ("#009E73", "dashdot"),
    (SECOND, "longdash"),
    ("#D55E00", "solid"),
    ("#56B4E9", "longdashdot"),
)
MOST_CURVES = len(_LINES)


def _line(position: int, name: str, area: float | None, x: Any, y: Any, shape: str) -> Any:
    colour, dash = _LINES[position]
    return {
        "name": f"{short(name)}: {ratio(area)}",
        "x": np.asarray(x, np.float32),
        "y": np.asarray(y, np.float32),
        "mode": "lines",
        "line": {"color": colour, "dash": dash, "width": 2.2, "shape": shape},
        "hovertemplate": f"{short(name)}<br>%{{x:.1%}} across, %{{y:.1%}} up<extra></extra>",
    }


def precision_recall(curves: Sequence[Overlay]) -> go.Figure:
    lines = [
        _line(
            n,
            c.name,
            c.average_precision,
            np.r_[0, c.recall],
            np.r_[c.precision[0], c.precision],
            "vh",
        )
        for n, c in enumerate(curves[:MOST_CURVES])
    ]
    if len(rates := {curve.positive_rate for curve in curves}) == 1:
        lines.append(baseline("Guessing", [0, 1], [*rates, *rates], MUTED))
    x, y = "Recall: the share caught", "Precision: flags that are right"
    return figure(lines, {**SHARE_AXIS, "title": x}, {**SHARE_AXIS, "title": y}, showlegend=True)


def roc(curves: Sequence[Overlay]) -> go.Figure:
    lines = [
        _line(n, c.name, c.roc_auc, np.r_[0, c.false_alarm_rate], np.r_[0, c.recall], "linear")
        for n, c in enumerate(curves[:MOST_CURVES])
    ]
    return figure(
        [*lines, baseline("Guessing", [0, 1], [0, 1], MUTED)],
        {**SHARE_AXIS, "title": "False-alarm rate"},
        {**SHARE_AXIS, "title": "Recall: the share caught"},
    )
