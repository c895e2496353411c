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
    words, traces, notes = report.words, [], []
    for row, (noun, cells) in enumerate(zip(("positive", "negative"), _LAYOUT, strict=True)):
        for column, cell in enumerate(cells):
            outcome, cases = OUTCOMES[cell], getattr(point, cell)
            share = divide(cases, sum(getattr(point, other) for other in cells))
            lines = [f"{formats.percent(share)} of the row"]
            if report.prices:
                cost = report.prices.in_cell(point.totals, cell)
                verb = "gains" if cost < 0 else "costs"
                lines.append(literal(f"{verb} {formats.money(abs(cost), words.unit)}"))
            name = f"<b>{outcome.name}</b>" + (f" ({outcome.code})" if codes else "")
            # Annotations take the theme's text colour, which a heatmap's own text does not.
            place = {"x": column, "y": row, "showarrow": False}
            notes += [
                {**place, "text": name, "yshift": 40, "font": {"size": 14}},
                {
                    **place,
                    "text": f"<b>{formats.count(cases)}</b>",
                    "yshift": 12,
                    "font": {"size": 24},
                },
                {
                    **place,
                    "text": "<br>".join(lines),
                    "yshift": -6,
                    "yanchor": "top",
                    "font": {"size": 13},
                },
            ]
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
                    "hovertemplate": f"{outcome.name}: {formats.percent(share)} of all "
                    f"{literal(words.many(noun))}<extra></extra>",
                }
            )
    rows = [literal(formats.capital(words.many(noun))) for noun in ("positive", "negative")]
    bare = {"tickvals": [0, 1], "showgrid": False, "ticks": "", "tickfont": {"size": 14}}
    return figure(
        traces,
        {**bare, "ticktext": ["Flagged", "Not flagged"], "side": "top", "range": [-0.5, 1.5]},
        {**bare, "ticktext": rows, "range": [1.5, -0.5], "tickangle": -90},
        height=370,
        annotations=notes,
    )
