"""The confusion matrix of one threshold."""

import plotly.graph_objects as go

from metrics_core import formats
from metrics_core.analysis.metrics import divide
from metrics_core.analysis.point import Point
from metrics_core.evaluation import BinaryReport
from metrics_core.present.figures.style import figure, literal, tint
from metrics_core.present.outcomes import OUTCOMES

_LAYOUT = (("tp", "fn"), ("fp", "tn"))


def confusion_matrix(report: BinaryReport, point: Point, *, codes: bool = True) -> go.Figure:
    """Shaded by share of the actual class: by count, skewed data is one dark cell."""
    words, traces = report.words, []
    for row, (noun, cells) in enumerate(zip(("positive", "negative"), _LAYOUT, strict=True)):
        for column, cell in enumerate(cells):
            outcome, cases = OUTCOMES[cell], getattr(point, cell)
            share = divide(cases, sum(getattr(point, other) for other in cells))
            lines = [
                f"<b>{outcome.name}</b>" + (f" ({outcome.code})" if codes else ""),
                f"<span style='font-size:1.6em'><b>{formats.count(cases)}</b></span>",
                f"{formats.percent(share)} of the row",
            ]
            if report.prices:
                cost = report.prices.in_cell(point.totals, cell)
                verb = "gains" if cost < 0 else "costs"
                lines.append(literal(f"{verb} {formats.money(abs(cost), words.unit)}"))
            traces.append(
                {
                    "type": "heatmap",
                    "name": outcome.name,
                    "x": [column],
                    "y": [row],
                    "z": [[share or 0]],
                    "zmin": 0,
                    "zmax": 1,
                    "xgap": 6,
                    "ygap": 6,
                    "colorscale": [[0, tint(outcome.colour, 0.1)], [1, tint(outcome.colour, 0.62)]],
                    "showscale": False,
                    "text": [["<br>".join(lines)]],
                    "hovertemplate": f"{outcome.name}: {formats.percent(share)} of all "
                    f"{literal(words.many(noun))}<extra></extra>",
                }
            )
    # Annotations take the theme's text colour; a heatmap's own text picks black or white blindly.
    notes = [
        {"x": t["x"][0], "y": t["y"][0], "text": t["text"][0][0], "showarrow": False}
        for t in traces
    ]
    rows = [literal(formats.capital(words.many(noun))) for noun in ("positive", "negative")]
    bare = {"tickvals": [0, 1], "showgrid": False, "ticks": "", "tickfont": {"size": 14}}
    return figure(
        traces,
        {**bare, "ticktext": ["Flagged", "Not flagged"], "side": "top", "range": [-0.5, 1.5]},
        {**bare, "ticktext": rows, "range": [1.5, -0.5], "tickangle": -90},
        height=370,
        annotations=[{**note, "font": {"size": 14}} for note in notes],
    )
