"""What all figures share. Text and grid colours are left to the page's theme."""

import html
from typing import Any

import plotly.graph_objects as go

from metrics_core.glossary import Glossary

SHARE_AXIS = {"tickformat": ".0%", "range": [-0.02, 1.03]}


def literal(text: str) -> str:
    """Plotly reads HTML in ticks, legends and hovers, and fills in %{...} in templates."""
    return html.escape(text, quote=False).replace("%", "&#37;").replace("$", "&#36;")


def reworded(drawn: go.Figure, say: Glossary) -> go.Figure:
    return go.Figure(say(drawn.to_dict())) if say.terms else drawn


def tint(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity})"


def figure(
    traces: list[dict[str, Any]],
    x: dict[str, Any],
    y: dict[str, Any],
    height: int = 380,
    **layout: Any,
) -> go.Figure:
    """Traces and axes are plain dicts. An axis's "title" is escaped here."""

    def axis(given: dict[str, Any]) -> dict[str, Any]:
        title = {"text": literal(given.get("title", "")), "standoff": 12}
        return {"fixedrange": True, "zeroline": False, "automargin": True, **given, "title": title}

    return go.Figure(
        traces,
        {
            "height": height,
            "margin": {"l": 8, "r": 12, "t": 8, "b": 8},
            "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
            "hovermode": "closest",
            "dragmode": False,
            "xaxis": axis(x),
            "yaxis": axis(y),
            **layout,
        },
    )


def baseline(name: str, x: list[float], y: list[float], colour: str) -> dict[str, Any]:
    line = {"color": colour, "dash": "dot", "width": 1.5}
    return {"name": name, "x": x, "y": y, "mode": "lines", "line": line, "hoverinfo": "skip"}
