"""Which cost is worth arguing about: the shortest bar."""

import math
import textwrap
from collections.abc import Sequence

import plotly.graph_objects as go

from metrics_core.analysis.choose.sensitivity import CostRange
from metrics_core.present.figures.style import baseline, figure, literal
from metrics_core.present.outcomes import MAIN, MUTED
from metrics_core.present.words import answers
from metrics_core.scenario import Words

_REACH = 4  # doublings shown on either side of today's figure


def _doublings(value: float, span: CostRange) -> float:
    return max(-_REACH, min(_REACH, math.log2(value / span.value))) if value else -_REACH


def cost_ranges(spans: Sequence[CostRange], words: Words) -> go.Figure:
    ends = [(_doublings(span.low, span), _doublings(span.high, span), span) for span in spans]
    ends.sort(key=lambda entry: entry[1] - entry[0])
    bars = [
        {
            "x": [low, high],
            "y": [row, row],
            "mode": "lines+text",
            "line": {"color": MAIN, "width": 16},
            "text": [
                literal(f" {answers.figure_value(span, end, words) if end < math.inf else 'any'} ")
                for end in (span.low, span.high)
            ],
            "textposition": ["middle left", "middle right"],
            "cliponaxis": False,
            "hovertext": literal(answers.cost_range(span, words)),
            "hoverinfo": "text",
        }
        for row, (low, high, span) in enumerate(ends)
    ]
    names = [
        "<br>".join(map(literal, textwrap.wrap(answers.figure_name(span, words), 18)))
        for _, _, span in ends
    ]
    return figure(
        [*bars, baseline("Your figure", [0, 0], [-0.5, len(ends) - 0.5], MUTED)],
        {
            "range": [-_REACH - 1.3, _REACH + 1.3],
            "tickvals": [-4, -2, 0, 2, 4],
            "ticktext": ["÷16", "÷4", "yours", "×4", "×16"],
            "tickangle": 0,
        },
        {
            "tickvals": list(range(len(ends))),
            "ticktext": names,
            "range": [len(ends) - 0.5, -0.5],
            "showgrid": False,
        },
        height=70 + 55 * len(ends),
        showlegend=False,
    )
