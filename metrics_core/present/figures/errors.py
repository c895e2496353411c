"""How far off predicted numbers are, and what that costs."""

import numpy as np
import plotly.graph_objects as go

from metrics_core.analysis.residuals.shapes import Cloud
from metrics_core.evaluation import RegressionReport
from metrics_core.formats import count, money, percent, quantity
from metrics_core.present.figures.style import baseline, figure, literal
from metrics_core.present.outcomes import MAIN, MUTED, OUTCOMES

_NUMBERS = {"exponentformat": "none", "separatethousands": True}


def predicted_against_actual(report: RegressionReport, cloud: Cloud | None = None) -> go.Figure:
    cloud = cloud or report.cloud
    ends = [float(end(np.r_[cloud.actual, cloud.predicted])) for end in (np.min, np.max)]
    # Where the columns barely overlap, a full diagonal would squeeze the dots into a corner.
    shared = [
        max(cloud.actual.min(), cloud.predicted.min()),
        min(cloud.actual.max(), cloud.predicted.max()),
    ]
    ends = [float(end) for end in shared] if shared[0] < shared[1] else ends
    marker: dict[str, object] = {"color": MAIN, "size": 5 if len(cloud.cases) > 200 else 8}
    order = np.argsort(cloud.cases, kind="stable")
    if (crowd := cloud.cases.max() / cloud.cases.min()) >= 10:
        ticks = cloud.cases.min() * 10.0 ** np.arange(int(np.log10(crowd)) + 1)
        marker |= {
            "color": np.log10(cloud.cases[order]).astype(np.float32),
            "colorscale": [[0, "#56B4E9"], [0.5, MAIN], [1, "#E69F00"]],
            "colorbar": {
                "title": {"text": "Cases"},
                "thickness": 10,
                "tickvals": np.log10(ticks).tolist(),
                "ticktext": [count(tick) for tick in ticks.tolist()],
            },
        }
    dots = {
        "x": cloud.actual[order],
        "y": cloud.predicted[order],
        "customdata": cloud.cases[order].astype(np.float32),
        "mode": "markers",
        "marker": {**marker, "opacity": 0.8},
        "showlegend": False,
        "hovertemplate": "Actual %{x:,.5~r}<br>Predicted %{y:,.5~r}<br>Cases: "
        "%{customdata:,.6~r}<extra></extra>",
    }
    return figure(
        [dots, baseline("Exactly right", ends, ends, MUTED)],
        {**_NUMBERS, "title": "Actual"},
        {**_NUMBERS, "title": "Predicted"},
    )


def error_distribution(report: RegressionReport) -> go.Figure:
    spread = report.spread
    starts, stops = spread.edges[:-1], spread.edges[1:]
    sides = (
        ("Too low", starts < 0, OUTCOMES["fn"].colour, spread.below),
        ("Right or too high", starts >= 0, MAIN, spread.above),
    )
    bars = [
        {
            "type": "bar",
            "name": name + (f" ({percent(beyond)} are off the chart)" if beyond else ""),
            "x": (starts + stops)[used] / 2,
            "y": spread.shares[used],
            "width": (stops - starts)[used] * 0.92,
            "marker": {"color": colour},
            "hovertext": [
                f"{quantity(low, 6)} to {quantity(high, 6)}: {percent(share)}"
                for low, high, share in np.c_[starts, stops, spread.shares][used].tolist()
            ],
            "hoverinfo": "text",
        }
        for name, used, colour, beyond in sides
    ]
    return figure(
        bars,
        {**_NUMBERS, "title": "Error: predicted minus actual"},
        {"title": f"Share of {report.words.many('case')}", "tickformat": ".1~%"},
        barmode="overlay",
    )


def cost_by_adjustment(report: RegressionReport) -> go.Figure:
    offsets, costs = report.cost_curve()
    unit = report.words.unit
    line = {
        "x": offsets,
        "y": costs,
        "mode": "lines",
        "line": {"color": MAIN, "width": 2.5},
        "showlegend": False,
        "hovertemplate": "Add %{x:,.4~r}<br>Cost %{y:,.6~r}<extra></extra>",
    }
    marks = [
        {
            "name": literal(f"{name}: {money(cost, unit)}"),
            "x": [offset],
            "y": [cost],
            "mode": "markers",
            "marker": {"symbol": symbol, "size": 13, "color": colour},
            "hoverinfo": "skip",
            "cliponaxis": False,
        }
        for name, offset, cost, symbol, colour in (
            ("As predicted", 0.0, report.cost, "square", MUTED),
            ("Cheapest", report.best_offset, report.best_cost, "diamond", OUTCOMES["tp"].colour),
        )
    ]
    return figure(
        [line, *marks],
        {**_NUMBERS, "title": "Added to every prediction"},
        {**_NUMBERS, "title": f"Cost {report.scope}", "rangemode": "tozero"},
    )
