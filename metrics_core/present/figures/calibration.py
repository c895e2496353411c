"""Whether the probabilities mean what they say."""

import math
from typing import Any

import plotly.graph_objects as go

from metrics_core.analysis.probabilities.calibration import Calibration
from metrics_core.formats import capital, count, percent
from metrics_core.present.figures.style import SHARE_AXIS, baseline, figure, literal
from metrics_core.present.outcomes import MAIN, MUTED, OUTCOMES
from metrics_core.scenario import Words


def _chance_of(words: Words, usual: str) -> str:
    return "Chance of a wrong answer (1 − confidence)" if words.automates else usual


def reliability(fit: Calibration, words: Words) -> go.Figure:
    """Rare positives get square-root axes, which spread the low bins and can still show zero."""
    stretch = fit.positive_rate < 0.15
    place = math.sqrt if stretch else float
    axis: dict[str, Any] = SHARE_AXIS
    if stretch:
        ticks = [0, 0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 1]
        axis = {
            **axis,
            "tickvals": [place(t) for t in ticks],
            "ticktext": [percent(t) for t in ticks],
        }
    bins = fit.bins
    observed = {
        "name": "Observed, with its 95% range",
        "x": [place(b.predicted) for b in bins],
        "y": [place(b.observed) for b in bins],
        "error_y": {
            "array": [place(b.interval[1]) - place(b.observed) for b in bins],
            "arrayminus": [place(b.observed) - place(b.interval[0]) for b in bins],
            "thickness": 1.5,
        },
        "mode": "markers+lines",
        "marker": {"size": 9},
        "line": {"color": MAIN, "width": 1.5},
        "hovertext": [
            f"{count(b.cases)} cases<br>the model says {percent(b.predicted)}<br>"
            f"the real rate is {percent(b.observed)}"
            for b in bins
        ],
        "hoverinfo": "text",
    }
    return figure(
        [observed, baseline("Perfect", [0, 1], [0, 1], MUTED)],
        {**axis, "title": _chance_of(words, "What the model says")},
        {**axis, "title": "What happened"},
        height=400,
    )


def score_distribution(fit: Calibration, words: Words) -> go.Figure:
    """Each class's own shares, since by count the rarer would be invisible."""
    bands = [f"{percent(b.low)} to {percent(b.high)}" for b in fit.bins]
    bars = []
    for noun, cell, pattern in (("positive", "fn", ""), ("negative", "tn", "/")):
        masses = [b.mass * (b.observed if noun == "positive" else 1 - b.observed) for b in fit.bins]
        bars.append(
            {
                "type": "bar",
                "orientation": "h",
                "name": literal(capital(words.many(noun))),
                "y": bands,
                "x": [mass / (sum(masses) or 1) for mass in masses],
                "marker": {
                    "color": MAIN if cell == "fn" else OUTCOMES[cell].colour,
                    "pattern": {"shape": pattern},
                },
                "hovertemplate": "%{x:.1%} score %{y}<extra></extra>",
            }
        )
    return figure(
        bars,
        {"title": "Share of the class", "tickformat": ".0%"},
        {"title": _chance_of(words, "Score"), "type": "category"},
        height=400,
    )
