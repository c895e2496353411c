"""The confusion matrix of several classes."""

import numpy as np
import plotly.graph_objects as go

from metrics_core.evaluation import MulticlassReport
from metrics_core.formats import count, percent
from metrics_core.present.figures.labels import label_axis, short
from metrics_core.present.figures.style import figure, tint
from metrics_core.present.outcomes import OUTCOMES

MOST_CLASSES = 50
WITH_NUMBERS = 12


def class_matrix(report: MulticlassReport, most: int = MOST_CLASSES) -> go.Figure:
    """Shaded by share of the actual class. With too many classes, the most confused are shown."""
    table = report.confusion
    shown = table.most_confused(most)
    labels, size = [table.labels[code] for code in shown], len(shown)
    cases, sizes = table.matrix[np.ix_(shown, shown)], table.actual[shown, None]
    shares = np.divide(cases, sizes, out=np.zeros_like(cases), where=sizes > 0)
    right = np.eye(size, dtype=bool)
    # Mistakes have their own scale: beside the diagonal, even the worst would be too pale to see.
    worst = max(0.05, float(shares[~right].max(initial=0.0)))
    shade = np.where(right, shares, -shares / worst).astype(np.float32)
    good, bad = OUTCOMES["tp"].colour, OUTCOMES["fn"].colour
    strongest = 0.62 if size <= WITH_NUMBERS else 1.0
    # Invisible marks keep names that look like numbers, or like each other, apart on the axes.
    names = [short(label, 60) + "\u200b" * (n + 1) for n, label in enumerate(labels)]
    heatmap = {
        "type": "heatmap",
        "z": shade,
        "zmin": -1,
        "zmax": 1,
        "colorscale": [
            [0, tint(bad, strongest)],
            [0.5 - 1e-9, tint(bad, 0.07)],
            [0.5, tint(OUTCOMES["tn"].colour, 0.07)],
            [0.5 + 1e-9, tint(good, 0.07)],
            [1, tint(good, strongest)],
        ],
        "showscale": False,
        **dict.fromkeys(("xgap", "ygap"), 3 if size <= WITH_NUMBERS else 1),
        "x": names,
        "y": names,
        "customdata": np.dstack([cases, shares]).round(4).tolist(),
        "hovertemplate": "%{y}, taken for %{x}<br>%{customdata[0]:,.1~f}: "
        "%{customdata[1]:.1~%} of the class<extra></extra>",
    }
    # Annotations take the theme's text colour; a heatmap's own text picks black or white blindly.
    numbers = [
        {
            "x": int(column),
            "y": int(row),
            "text": f"<b>{count(float(cases[row, column]))}</b>"
            + (f"<br>{percent(float(shares[row, column]))}" if size <= 7 else ""),
            "showarrow": False,
            "font": {"size": 13 if size <= 7 else 10},
        }
        for row, column in (np.argwhere(cases) if size <= WITH_NUMBERS else ())
    ]
    ticks = {"type": "category", "tickvals": names, "tickfont": {"size": 13 if size <= 20 else 11}}
    upright = {"tickangle": -90} if size > WITH_NUMBERS else {}
    return figure(
        [heatmap],
        {**label_axis(labels, 16), **ticks, **upright, "side": "top", "title": "Predicted"},
        {**label_axis(labels, 16, downward=True), **ticks, "title": "Actual"},
        height=int(np.clip(130 + 58 * size, 320, max(560, 150 + 15 * size))),
        annotations=numbers,
    )
