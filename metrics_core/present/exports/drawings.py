"""The matrix and curves as plain HTML and SVG, which print, and show where scripts are blocked."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from metrics_core.analysis.metrics import divide
from metrics_core.analysis.point import Point
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import capital, count, money, percent
from metrics_core.present.outcomes import OUTCOMES
from metrics_core.present.trace import trace_of

_LEFT, _TOP, _WIDTH, _HEIGHT = 58, 12, 266, 200  # the plot's place in the template's viewBox


@dataclass(frozen=True)
class Curve:
    title: str
    across: str
    up: str
    line: str
    guessing: str
    marks: dict[str, tuple[float, float]]


def named_points(report: BinaryReport) -> dict[str, Point]:
    named = {"Today": report.current, "Recommended": report.recommended}
    return {name: point for name, point in named.items() if point}


def matrix(report: BinaryReport, point: Point) -> list[tuple[str, list[dict[str, Any]]]]:
    """A row for each actual class, its cells shaded by their share of it."""

    def cell(key: str, row: tuple[str, str]) -> dict[str, Any]:
        share = divide(getattr(point, key), sum(getattr(point, other) for other in row))
        cost = report.prices.in_cell(point.totals, key) if report.prices else 0
        verb = "gains" if cost < 0 else "costs"
        return {
            "key": key,
            "name": OUTCOMES[key].name,
            "cases": count(getattr(point, key)),
            "share": percent(share),
            "shade": round(10 + 36 * (share or 0)),
            "cost": f"{verb} {money(abs(cost), report.words.unit)}" if cost else "",
        }

    return [
        (capital(report.words.many(noun)), [cell(key, row) for key in row])
        for noun, row in (("positive", ("tp", "fn")), ("negative", ("fp", "tn")))
    ]


def _place(x: Any, y: Any) -> tuple[Any, Any]:
    return np.round(_LEFT + x * _WIDTH, 1), np.round(_TOP + (1 - y) * _HEIGHT, 1)


def _path(x: Any, y: Any, *, steps: bool = False) -> str:
    (x0, y0), *rest = dict.fromkeys(zip(*_place(np.array(x), np.array(y)), strict=True))
    return f"M{x0} {y0}" + "".join(f"V{b}H{a}" if steps else f"L{a} {b}" for a, b in rest)


def curves(report: BinaryReport) -> list[Curve]:
    sweep, words = report.sweep, report.words
    if not (report.has_score and sweep.has_both_classes):
        return []
    trace, rate, points = trace_of(sweep), report.positive_rate, named_points(report)
    caught = f"{capital(words.many('positive'))} caught"
    return [
        Curve(
            "Precision and recall",
            caught,
            "Flags that are right",
            _path(trace.recall, np.r_[trace.precision[1], trace.precision[1:]], steps=True),
            _path([0, 1], [rate, rate]),
            {name: _place(p.recall, p.precision) for name, p in points.items() if p.flagged},
        ),
        Curve(
            "ROC",
            f"{capital(words.many('negative'))} flagged",
            caught,
            _path(trace.false_alarm_rate, trace.recall),
            _path([0, 1], [0, 1]),
            {name: _place(p.fp / sweep.negatives, p.recall) for name, p in points.items()},
        ),
        Curve(
            "Gains",
            f"{capital(words.many('case'))} flagged",
            caught,
            _path(trace.share_flagged, trace.recall),
            _path([0, 1], [0, 1]),
            {name: _place(p.flagged / sweep.total, p.recall) for name, p in points.items()},
        ),
    ]


def ticks() -> list[tuple[str, float, float]]:
    return [(percent(share), *_place(share, share)) for share in (0, 0.25, 0.5, 0.75, 1)]
