"""The matrix of one rule: each actual class against each choice."""

from typing import Any, NamedTuple

import plotly.graph_objects as go

from metrics_core import formats
from metrics_core.analysis.choose.point import Point
from metrics_core.evaluation import BinaryReport
from metrics_core.present.figures.labels import short
from metrics_core.present.figures.style import figure, literal, tint
from metrics_core.present.matrix_cells import choice_heads, row_of
from metrics_core.present.outcomes import OUTCOMES, Outcome


class _Box(NamedTuple):
    outcome: Outcome
    share: float | None
    cases: str
    detail: str


def _boxes(report: BinaryReport, point: Point, small: bool) -> list[_Box]:
    """Row by row, with the strongest choice first."""
    boxes = []
    for held in (*row_of(report, point, True), *row_of(report, point, False)):
        detail = formats.percent(held.share) + ("" if small else " of the row")
        if report.problem.unknown:
            detail = "that are known"
        if report.prices and not small:
            money = literal(formats.money(abs(held.cost), report.words.unit))
            detail += f"<br>{'gains' if held.cost < 0 else 'costs'} {money}"
        cases = f"<b>{literal(formats.count(held.cases))}</b>"
        boxes.append(_Box(OUTCOMES[held.outcome], held.share, cases, detail))
    return boxes


def matrix_change(report: BinaryReport, point: Point) -> list[Any]:
    """What turns a drawn matrix into this point's: the arguments of `Plotly.update`."""
    boxes = _boxes(report, point, small=False)
    texts = [text for box in boxes for text in (box.cases, box.detail)]
    shades = [[[round(box.share or 0, 3)]] for box in boxes]
    return [{"z": shades}, {f"annotations[{n}].text": text for n, text in enumerate(texts)}]


def confusion_matrix(
    report: BinaryReport, point: Point, *, codes: bool = True, small: bool = False
) -> go.Figure:
    """Shaded by share of the actual class: by count, skewed data is one dark cell."""
    heads = choice_heads(report)
    tight = small or bool(report.actions)
    traces, figures, names = [], [], []
    for number, box in enumerate(_boxes(report, point, small)):
        row, column = divmod(number, len(heads))
        colour = box.outcome.colour
        name = f"<b>{box.outcome.name}</b>"
        if codes and not tight:
            name += f" ({box.outcome.code})"
        # Annotations take the theme's text colour, which a heatmap's own text does not.
        place = {"x": column, "y": row, "showarrow": False, "font": {"size": 12 if tight else 14}}
        large = {"size": 19 if tight else 24}
        names.append({**place, "text": name, "yshift": 24 if small else 40})
        figures += [
            {**place, "text": box.cases, "yshift": 1 if small else 12, "font": large},
            {**place, "text": box.detail, "yshift": -12 if small else -6, "yanchor": "top"},
        ]
        traces.append(
            {
                "type": "heatmap",
                "name": box.outcome.name,
                "x": [column],
                "y": [row],
                "z": [[box.share or 0]],
                "zmin": 0,
                "zmax": 1,
                "xgap": 6,
                "ygap": 6,
                "colorscale": [[0, tint(colour, 0.1)], [1, tint(colour, 0.62)]],
                "showscale": False,
                "hoverinfo": "skip",
            }
        )
    rows = [formats.capital(report.words.many(noun)) for noun in ("positive", "negative")]

    def axis(labels: list[str], most: int) -> dict[str, Any]:
        ticks = {"tickvals": list(range(len(labels))), "ticktext": [short(t, most) for t in labels]}
        return {
            **ticks,
            "showgrid": False,
            "ticks": "",
            "automargin": False,
            "tickfont": {"size": 12 if small else 14},
        }

    return figure(
        traces,
        axis(heads, 14) | {"side": "top", "range": [-0.5, len(heads) - 0.5], "tickangle": 0},
        axis(rows, 18 if small else 24) | {"range": [1.5, -0.5], "tickangle": -90},
        height=370,
        margin={"l": 24, "r": 4, "t": 24, "b": 4},
        annotations=figures + names,
    )
