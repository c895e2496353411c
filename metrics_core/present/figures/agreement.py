"""Everyone's cost curve on one chart, for a rule that is one cut."""

import math
from itertools import cycle
from typing import Any

import numpy as np
import plotly.graph_objects as go

from metrics_core.analysis.choose.prices import prices_of
from metrics_core.evaluation import BinaryReport
from metrics_core.evaluation.binary.agreement import Agreement
from metrics_core.formats import capital, count
from metrics_core.present.figures.style import figure, literal
from metrics_core.present.outcomes import MAIN, MUTED, SECOND
from metrics_core.present.trace import trace_of
from metrics_core.present.words.meeting import is_profit

_LINES = (
    (MAIN, "solid"),
    (SECOND, "dash"),
    ("#9A7B4F", "dot"),
    ("#56B4E9", "dashdot"),
    (MUTED, "longdash"),
)


def has_curves(report: BinaryReport) -> bool:
    """The curves run over single cuts, so they would misplace any other kind of compromise."""
    middle = report.agreement
    return bool(middle and middle.compromise.policy.cuts and not report.actions)


def cost_curves(report: BinaryReport, agreement: Agreement) -> go.Figure:
    sweep, words, stands = report.sweep, report.words, agreement.proposals
    # Fewer points each as proposals grow in number, so that the page stays light.
    steps = trace_of(report, 500 if len(stands) <= 12 else 120).steps
    marked = [sweep.step_at(p.totals) for p in (agreement.compromise, *(s.best for s in stands))]
    log = report.model.positive_rate < 0.1 and sweep.total > 200
    totals = sweep.totals(np.union1d(steps, marked)[int(log) :])
    traces: list[dict[str, Any]] = []
    highest, lowest = -math.inf, 0.0
    profit = is_profit(stand.best.cost for stand in stands)
    sign, kind = (-1, "profit") if profit else (1, "cost")
    for proposal, stand, (colour, dash) in zip(
        report.proposals, stands, cycle(_LINES), strict=False
    ):
        costs, own = prices_of(proposal).at(totals), stand.best.cost or 0
        highest = max(highest, min(costs.max(), own + 1.5 * max(abs(own), stand.given_up)))
        lowest = min(lowest, costs.min())
        shared = {"legendgroup": stand.name, "name": literal(stand.name)}
        traces += [
            {
                **shared,
                "x": totals.flagged.astype(np.float32),
                "y": sign * costs,
                "mode": "lines",
                "line": {"color": colour, "dash": dash, "width": 2.2},
                "hovertemplate": "%{x:,.0f} flagged<br>" + kind + " %{y:,.0f}",
            },
            {
                **shared,
                "x": [stand.best.flagged],
                "y": [sign * own],
                "mode": "markers",
                "marker": {"color": colour, "size": 12, "symbol": "diamond"},
                "showlegend": False,
                "hovertemplate": "Own best: %{x:,.0f} flagged<br>" + kind + " %{y:,.0f}",
            },
        ]
    left = max(float(totals.flagged[0]), sweep.positives / 30) if log else 0.0
    place = (lambda value: math.log10(max(value, left))) if log else float
    middle = max(agreement.compromise.flagged, left)
    upright = {"yref": "paper", "y0": 0, "y1": 1}
    shapes = [
        {
            **upright,
            "type": "line",
            "x0": middle,
            "x1": middle,
            "line": {"color": MUTED, "width": 2},
        }
    ]
    if report.limits.capacity is not None:
        edge = max(report.limits.capacity, left)
        barred = {
            "label": {"text": "Over capacity", "textposition": "top right"},
            "fillcolor": "rgba(128,138,150,0.18)",
            "line": {"width": 0},
            "layer": "below",
        }
        shapes.append(
            {**upright, "type": "rect", "x0": edge, "x1": max(edge, sweep.total), **barred}
        )
    axis = {"title": f"{capital(words.many('case'))} flagged", "tickformat": ",~f"}
    if log:
        axis |= {"title": axis["title"] + " (log scale)", "type": "log", "dtick": 1}  # type: ignore[dict-item]
    name = "Compromise" if len(stands) > 1 else "Best"
    label = f"<b>{name}: {count(agreement.compromise.flagged)}</b>"
    return figure(
        traces,
        {**axis, "range": [place(left), place(sweep.total)]},
        {
            "title": f"{capital(kind)} {report.scope}",
            "tickformat": ",~f",
            "range": sorted([sign * lowest * 1.1, sign * (max(highest, 0) * 1.1 or 1)]),
        },
        height=340,
        shapes=shapes,
        annotations=[
            {
                "x": place(middle),
                "y": 0,
                "yref": "paper",
                "yanchor": "bottom",
                "xanchor": "right"
                if place(middle) - place(left) > 0.4 * (place(sweep.total) - place(left))
                else "left",
                "text": label,
                "showarrow": False,
            }
        ],
        showlegend=len(stands) <= 12,
    )
