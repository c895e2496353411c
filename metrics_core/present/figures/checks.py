"""Share caught, workload and cost against what a decision promised: once, or over time."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from metrics_core.decision.check import Check
from metrics_core.decision.check.history import History
from metrics_core.present.figures.labels import label_axis, short
from metrics_core.present.figures.style import baseline, figure, literal
from metrics_core.present.outcomes import MAIN, MUTED, OUTCOMES
from metrics_core.present.words import checks
from metrics_core.present.words.checks import PromisedFigure

Panel = tuple[list[dict[str, Any]], dict[str, Any], dict[str, Any]]  # traces, and its two axes


def _stacked(
    measures: Sequence[PromisedFigure], panels: Sequence[Panel], each: int, gap: int
) -> go.Figure:
    """One under another, each below its name. `each` and `gap` are in pixels."""
    height, traces, names = each * len(panels), [], []
    axes: dict[str, Any] = {}
    for n, (measure, (own, x, y)) in enumerate(zip(measures, panels, strict=True)):
        number, top = str(n + 1) * bool(n), 1 - (n * each + gap) / height
        fixed = {"fixedrange": True, "zeroline": False, "automargin": True}
        domain = [1 - (n + 1) / len(panels), top]
        axes[f"xaxis{number}"] = {**fixed, **x, "anchor": f"y{number}"}
        axes[f"yaxis{number}"] = {**fixed, **y, "anchor": f"x{number}", "domain": domain}
        traces += [{**trace, "xaxis": f"x{number}", "yaxis": f"y{number}"} for trace in own]
        place = {"xref": "paper", "yref": "paper", "x": 0, "y": top, "yanchor": "bottom"}
        names.append({**place, "text": f"<b>{literal(measure.name)}</b>", "showarrow": False})
    return figure(traces, {}, {}, height + 40, annotations=names, **axes)


def against_promise(check: Check) -> go.Figure:
    measures, panels = checks.whole(check), list[Panel]()
    for measure in measures:
        values = [measure.promised, measure.values[0] or 0.0]
        bars = {
            "type": "bar",
            "orientation": "h",
            "x": values,
            "y": [0, 1],
            "text": [literal(measure.write(value)) for value in values],
            "textposition": "outside",
            "cliponaxis": False,
            "marker": {"color": [MUTED, MAIN]},
            "showlegend": False,
            "hoverinfo": "skip",
        }
        ends = [1.3 * min(0, *values), 1.3 * max(1e-9, *values)]
        rows = label_axis(["Promised", "This file"], downward=True) | {"ticklabelstandoff": 6}
        panels.append(([bars], {"visible": False, "range": ends}, rows))
    return _stacked(measures, panels, 78, 28)


def over_time(history: History) -> go.Figure:
    periods = history.periods
    measures, panels = checks.measures(history.promise, periods), list[Panel]()
    time = label_axis([period.first for period in periods], 16)
    time |= {part: time[part][:: len(periods) // 13 + 1] for part in ("tickvals", "ticktext")}
    for n, measure in enumerate(measures):
        found = {
            "name": "Found",
            "x": list(range(len(periods))),
            "y": measure.values,
            "mode": "lines+markers",
            "line": {"color": MAIN},
            "cliponaxis": False,
            "hovertext": [
                f"{short(period.first, 60)}<br>{literal(measure.written(value))}"
                for period, value in zip(periods, measure.values, strict=True)
            ],
            "hoverinfo": "text",
        }
        failed = {
            **found,
            "name": "A test failed",
            "y": [v if p.fails else None for p, v in zip(periods, measure.values, strict=True)],
            "mode": "markers",
            "marker": {"color": OUTCOMES["fn"].colour, "size": 12, "symbol": "diamond"},
        }
        traces = [baseline("Promised", time["range"], [measure.promised] * 2, MUTED), found]
        if any(period.fails for period in periods):
            traces.append(failed)
        values = [0, measure.promised, *filter(None, measure.values)]
        axis = {"range": [1.15 * min(values), 1.15 * max(values) or 1], "nticks": 4}
        axis |= {"tickformat": ".2~%"} if measure.is_share else {"tickformat": ",~r"}
        last = n == len(measures) - 1
        own = [{**trace, "showlegend": not n} for trace in traces]
        panels.append((own, {**time, "showticklabels": last}, axis))
    drawn = _stacked(measures, panels, 135, 34)
    return drawn.update_layout(height=drawn.layout.height + 40, legend={"itemclick": False})
