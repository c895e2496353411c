"""How far off predicted numbers are, and what that costs."""

import numpy as np
import plotly.graph_objects as go

from metrics_core.analysis.residuals.shapes import Cloud
from metrics_core.evaluation import RegressionReport
from metrics_core.formats import count, money, percent, quantity
from metrics_core.present.figures.style import baseline, figure, literal
from metrics_core.present.outcomes import MAIN, MUTED, OUTCOMES
from metrics_core.present.words.buffers import AXES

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


def cost_by_buffer(report: RegressionReport) -> go.Figure:
    chosen, curve, unit = report.recommended, report.curve, report.words.unit
    assert chosen
    best, (title, factor) = chosen.policy.value, AXES[chosen.policy.kind]
    reach = max(curve.margin, 0.6 * abs(best))
    # Evenly spaced values only, since the others are single cases' errors.
    values = np.union1d(np.linspace(min(0, best) - reach, max(0, best) + reach, 81), [0, best])
    costs = np.interp(values, curve.values, curve.costs(report.unit_costs)) * report.scale
    line = {
        "x": values * factor,
        "y": costs,
        "mode": "lines",
        "line": {"color": MAIN, "width": 2.5},
        "showlegend": False,
        "hovertemplate": "Add %{x:,.4~r}<br>Cost %{y:,.6~r}<extra></extra>",
    }
    marks = [
        {
            "name": literal(f"{name}: {money(cost, unit)}"),
            "x": [value * factor],
            "y": [cost],
            "mode": "markers",
            "marker": {"symbol": symbol, "size": 13, "color": colour},
            "hoverinfo": "skip",
            "cliponaxis": False,
        }
        for name, value, cost, symbol, colour in (
            ("As predicted", 0.0, report.cost, "square", MUTED),
            ("Recommended", best, chosen.cost, "diamond", OUTCOMES["tp"].colour),
        )
    ]
    return figure(
        [line, *marks],
        {**_NUMBERS, "title": title},
        {**_NUMBERS, "title": f"Cost {report.scope}", "rangemode": "tozero"},
    )


def coverage_by_size(report: RegressionReport) -> go.Figure:
    groups = report.coverage[:-1]
    bars = [
        {
            "type": "bar",
            "name": name,
            "x": [literal(own.forecasts) for own in groups],
            "y": shares,
            "text": [percent(share) for share in shares],
            "textposition": "outside",
            "cliponaxis": False,
            "marker": {"color": colour},
            "hoverinfo": "skip",
        }
        for name, shares, colour in (
            ("Now", [own.before for own in groups], MUTED),
            ("With the buffer", [own.after for own in groups], MAIN),
        )
    ]
    covered = f"Share of {report.words.many('case')} covered"
    return figure(
        bars,
        {"title": "Size of forecast", "type": "category"},
        {"title": covered, "tickformat": ".0%", "range": [0, 1.05]},
        height=320,
    )
