"""What each rule costs, by how many cases it flags."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from metrics_core.analysis.ranking.thinning import thinned
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import capital
from metrics_core.predictions import Floats
from metrics_core.present.figures.curves import Marks, marked, plot
from metrics_core.present.outcomes import MAIN, MUTED
from metrics_core.present.words.verdict import in_profit


def costs_by_cut(report: BinaryReport) -> tuple[Floats, Floats, Floats]:
    """At each cut: the cases flagged, the cost, and that cost where the limits allow, else NaN.

    With two actions each first cut has the cheapest second one.
    """
    assert report.prices
    sweep = report.sweep
    steps = thinned(sweep, 150 if report.actions else 400)
    if best := report.best:
        ends = (best.totals, best.totals.rule_in) if report.actions else (best.totals,)
        steps = np.union1d(steps, [sweep.step_at(end) for end in ends])
    first = np.arange(len(steps))
    single = ledger = sweep.totals(steps)
    if report.actions:
        first, second = np.tril_indices(len(steps))
        ledger = sweep.totals(steps[first], steps[second])
    costs = report.prices.at(ledger)
    least, allowed = np.full(len(steps), np.nan), np.full(len(steps), np.nan)
    np.fmin.at(least, first, costs)
    np.fmin.at(allowed, first, np.where(report.limits.allow(ledger), costs, np.nan))
    return single.flagged, np.where(np.isnan(allowed), least, allowed), allowed


def cost_curve(report: BinaryReport, marks: Marks) -> go.Figure:
    flagged, costs, allowed = costs_by_cut(report)
    sign, unit = -1 if in_profit(report) else 1, report.words.unit
    # As in the live panel: rare positives get a log scale, and the dearest end is cut off.
    log = report.model.positive_rate < 0.1 and report.sweep.total > 200
    least = float(max(report.sweep.positives / 30, report.sweep.total / 1e5)) if log else 0.0
    shown = [point.cost or 0 for point in marks.values()]
    low = min(costs.min(), *shown or [np.inf])
    reach = max([abs(low) * (1.1 if sign < 0 else 2), *((cost - low) * 1.3 for cost in shown)])
    high = min(max([costs.max(), *shown]), low + reach) if reach else costs.max()
    span = (high - low) or 1.0
    ends = sorted(sign * end for end in (low - 0.1 * span if low < 0 else 0, high + 0.05 * span))

    def line(name: str, values: Floats, **style: Any) -> dict[str, Any]:
        seen = flagged >= least
        return {
            "name": name,
            "x": flagged[seen],
            "y": sign * values[seen],
            "mode": "lines",
            "line": style,
            "hovertemplate": "%{x:,.0f} flagged<br>%{y:,.6~r}<extra></extra>",
        }

    barred = [line("Outside the limits", costs, color=MUTED, width=1.5, dash="dash")]
    across: dict[str, Any] = {"title": f"{capital(report.words.many('case'))} flagged"}
    if log:
        across = {"title": f"{across['title']} (log scale)", "type": "log", "dtick": 1}
    return plot(
        [
            *barred * bool(np.isnan(allowed).any()),
            line("By the score", allowed, color=MAIN, width=2.5),
            *marked(marks, lambda point: (max(point.flagged, least), sign * (point.cost or 0))),
        ],
        across | {"tickformat": ",~r"},
        {
            "title": ("Profit" if sign < 0 else "Cost") + (f" ({unit})" if unit else ""),
            "range": ends,
            "exponentformat": "B" if span >= 1 else "none",
        },
    )
