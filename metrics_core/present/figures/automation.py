"""How accurate the automated answers are, as more of the cases are automated."""

import plotly.graph_objects as go

from metrics_core.analysis.choose.point import Point
from metrics_core.evaluation import BinaryReport
from metrics_core.evaluation.automation import Automation
from metrics_core.present.figures.curves import Marks, marked, plot
from metrics_core.present.figures.style import SHARE_AXIS, baseline
from metrics_core.present.outcomes import MAIN, MUTED
from metrics_core.present.trace import accuracy_by_share


def accuracy_curve(report: BinaryReport, marks: Marks) -> go.Figure:
    shares, accuracies = accuracy_by_share(report)

    def place(point: Point) -> tuple[float, float | None]:
        own = Automation.of(point)
        return own.automated_share, own.accuracy

    line = {
        "name": "By the confidence",
        "x": shares,
        "y": accuracies,
        "mode": "lines",
        "line": {"color": MAIN, "width": 2.5},
        "hovertemplate": "%{x:.0%} automated<br>%{y:.1%} of them right<extra></extra>",
    }
    target = report.scenario.min_npv
    floor = [baseline("Target", [0, 1], [target, target], MUTED)] if target else []
    # The first few answers can be all wrong by chance, which would flatten the rest.
    lowest = min(accuracies[shares >= 0.05].min(), target or 1.0)
    margin = max(0.005, (1 - lowest) / 10)
    return plot(
        [line, *floor, *marked(marks, place)],
        SHARE_AXIS | {"title": f"Share of {report.words.many('case')} automated"},
        {
            "title": "Answers that are right",
            "tickformat": ".1~%",
            "range": [lowest - margin, 1 + margin],
        },
    )
