"""Each period's saving, against what the earlier periods promised."""

import plotly.graph_objects as go

from metrics_core.analysis.uncertainty.backtest import Backtest
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import money
from metrics_core.present.figures.labels import label_axis
from metrics_core.present.figures.style import figure, literal
from metrics_core.present.outcomes import MAIN, OUTCOMES
from metrics_core.present.words import backtest as words

_MOST_LABELS = 12


def backtest(report: BinaryReport, found: Backtest) -> go.Figure:
    labels = [period.period for period in found.periods]
    promised, realised = words.per_1000(found)
    unit = report.words.unit
    hover = [
        literal(f"{label}: promised {money(ahead, unit)}, saved {money(came, unit)}")
        for label, ahead, came in zip(labels, promised, realised, strict=True)
    ]
    shared = {"x": list(range(len(labels))), "hovertext": hover, "hoverinfo": "text"}
    traces = [
        {**shared, "type": "bar", "name": "Saved", "y": realised, "marker": {"color": MAIN}},
        {
            **shared,
            "name": "Promised beforehand",
            "y": promised,
            "mode": "lines+markers",
            "line": {"color": OUTCOMES["fp"].colour, "dash": "dot"},
            "marker": {"size": 9},
        },
    ]
    time, step = label_axis(labels, 16), (len(labels) - 1) // _MOST_LABELS + 1
    time |= {part: time[part][::step] for part in ("tickvals", "ticktext")}
    saving = {"title": words.measure(report), "tickformat": ",~r", "rangemode": "tozero"}
    return figure(traces, time, saving, 300, bargap=0.45)
