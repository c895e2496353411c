"""The matrix and curves as plain HTML and SVG, which print, and show where scripts are blocked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from metrics_core.analysis.choose.point import Point
from metrics_core.analysis.tables.separation import round_steps
from metrics_core.evaluation import BinaryReport
from metrics_core.evaluation.automation import Automation
from metrics_core.formats import capital, count, fractional, money, percent, plain
from metrics_core.present.class_scores import scores_of
from metrics_core.present.matrix_cells import CellTotals, row_of
from metrics_core.present.outcomes import OUTCOMES
from metrics_core.present.trace import accuracy_by_share, trace_of
from metrics_core.present.words import automation
from metrics_core.present.words import backtest as backtest_words

_LEFT, _TOP, _WIDTH, _HEIGHT = 58, 12, 266, 200  # the plot's place in the template's viewBox
Ticks = Sequence[tuple[str, float]]  # each label, and its share of the way along the axis
_SHARES = tuple((percent(share), share) for share in (0, 0.25, 0.5, 0.75, 1))


class Stroke(NamedTuple):
    style: str  # a class in page.css
    path: str
    name: str = ""  # for a key under its own picture


@dataclass(frozen=True)
class Drawing:
    title: str
    across: str
    up: str
    lines: list[Stroke]
    marks: dict[str, tuple[float, float]] = field(default_factory=dict)
    ticks_across: Ticks = _SHARES
    ticks_up: Ticks = _SHARES


def named_points(report: BinaryReport) -> dict[str, Point]:
    named = {report.baseline.label: report.current, "Recommended": report.recommended}
    return {name: point for name, point in named.items() if point}


def matrix(report: BinaryReport, point: Point) -> list[tuple[str, list[dict[str, Any]]]]:
    """A row for each actual class and a cell for each choice, shaded by its share of the row."""

    def cell(held: CellTotals) -> dict[str, Any]:
        verb = "gains" if held.cost < 0 else "costs"
        return {
            "key": held.outcome,
            "name": OUTCOMES[held.outcome].name,
            "cases": count(held.cases),
            "share": percent(held.share),
            "shade": round(10 + 36 * (held.share or 0)),
            "cost": f"{verb} {money(abs(held.cost), report.words.unit)}" if held.cost else "",
        }

    return [
        (capital(report.words.many(noun)), [*map(cell, row_of(report, point, noun == "positive"))])
        for noun in ("positive", "negative")
    ]


def _place(x: Any, y: Any) -> tuple[Any, Any]:
    return np.round(_LEFT + x * _WIDTH, 1), np.round(_TOP + (1 - y) * _HEIGHT, 1)


def _path(x: Any, y: Any, *, steps: bool = False) -> str:
    (x0, y0), *rest = dict.fromkeys(zip(*_place(np.array(x), np.array(y)), strict=True))
    return f"M{x0} {y0}" + "".join(f"V{b}H{a}" if steps else f"L{a} {b}" for a, b in rest)


def accuracy(report: BinaryReport) -> Drawing | None:
    """Automation's picture. Its axis starts a little under the accuracy of automating all."""
    if not (report.predictions.automates and report.model.has_curves):
        return None
    shares, accuracies = accuracy_by_share(report)
    reach = next(size for size in (0.04, 0.1, 0.2, 0.4, 1) if size >= report.model.positive_rate)

    def height(value: Any) -> Any:
        return np.maximum(0, 1 - (1 - value) / reach)

    named = {name: Automation.of(point) for name, point in named_points(report).items()}
    return Drawing(
        automation.PICTURE,
        f"Share of {report.words.many('case')} automated",
        "Answers that are right",
        [Stroke("model", _path(shares, height(accuracies)))],
        {
            name: _place(own.automated_share, height(own.accuracy))
            for name, own in named.items()
            if own.accuracy is not None
        },
        ticks_up=[(percent(1 - reach * (1 - at), 0), at) for at in (0, 0.5, 1)],
    )


def curves(report: BinaryReport) -> list[Drawing]:
    sweep, words = report.sweep, report.words
    if not report.model.has_curves:
        return []
    trace, rate, points = trace_of(report), report.model.positive_rate, named_points(report)
    caught = f"{capital(words.many('positive'))} caught"
    return [
        Drawing(
            "Precision and recall",
            caught,
            "Flags that are right",
            [
                Stroke("guessing", _path([0, 1], [rate, rate])),
                Stroke(
                    "model",
                    _path(trace.recall, np.r_[trace.precision[1], trace.precision[1:]], steps=True),
                ),
            ],
            {name: _place(p.recall, p.precision) for name, p in points.items() if p.flagged},
        ),
        Drawing(
            "ROC",
            f"{capital(words.many('negative'))} flagged",
            caught,
            [
                Stroke("guessing", _path([0, 1], [0, 1])),
                Stroke("model", _path(trace.false_alarm_rate, trace.recall)),
            ],
            {name: _place(p.fp / sweep.negatives, p.recall) for name, p in points.items()},
        ),
        Drawing(
            "Gains",
            f"{capital(words.many('case'))} flagged",
            caught,
            [
                Stroke("guessing", _path([0, 1], [0, 1])),
                Stroke("model", _path(trace.share_flagged, trace.recall)),
            ],
            {name: _place(p.flagged / sweep.total, p.recall) for name, p in points.items()},
        ),
    ]


def scores_and_benefit(report: BinaryReport) -> list[Drawing]:
    if not (report.has_score and report.sweep.has_both_classes):
        return []
    return [_class_scores(report), *([_decision_curve(report)] if report.model.net_benefit else [])]


def backtest(report: BinaryReport) -> Drawing | None:
    if (found := report.uncertainty.backtest) is None:
        return None
    promised, realised = (np.array(values) for values in backtest_words.per_1000(found))
    low = 1.1 * min(0.0, promised.min(), realised.min())
    high = 1.1 * max(0.0, promised.max(), realised.max()) or 1.0
    size = len(found.periods)
    edges = np.repeat(np.linspace(0, 1, size + 1), 2)[1:-1]

    def steps(values: Any) -> str:
        return _path(edges, (np.repeat(values, 2) - low) / (high - low))

    labels = [(period.period, (n + 0.5) / size) for n, period in enumerate(found.periods)]
    return Drawing(
        backtest_words.TITLE,
        "Period",
        backtest_words.measure(report),
        [
            Stroke("model", steps(realised), "Saved"),
            Stroke("cut dashed", steps(promised), "Promised"),
        ],
        ticks_across=labels[:: (size - 1) // 3 + 1],
        ticks_up=_round_ticks(low, high, fractional),
    )


def _round_ticks(low: float, high: float, write: Callable[[float], str]) -> Ticks:
    values = round_steps(low, high, 5).tolist()
    return [(write(v), (v - low) / (high - low)) for v in values if low <= v <= high]


def _class_scores(report: BinaryReport) -> Drawing:
    shown = scores_of(report, report.recommended or report.current)
    scale: Any = np.log10 if shown.is_log else np.asarray
    low, high = float(scale(min(shown.edges))), float(scale(max(shown.edges)))

    def along(score: Any) -> Any:
        inside = np.clip(score, min(shown.edges), max(shown.edges))
        return (scale(inside) - low) / (high - low)

    x = along(np.repeat(shown.edges, 2))
    lines = [
        Stroke(style, _path(x, np.r_[0, np.repeat(shares, 2), 0] / shown.top), name)
        for style, (name, shares) in zip(("model filled", "filled"), shown.classes, strict=True)
    ]
    for style, (name, cut) in zip(("cut dashed", "cut"), shown.cuts, strict=False):
        lines.append(Stroke(style, _path([along(cut)] * 2, [0, 1]), name))
    across = _round_ticks(low, high, plain)
    if shown.is_log:
        across = [(plain(tick), along(tick)) for tick in shown.powers]
    return Drawing(
        "The scores of each class",
        "Score" + (" (log scale)" if shown.is_log else ""),
        "Share of the class",
        lines,
        ticks_across=across[:: 1 + (max(len(label) for label, _ in across) > 7)] if across else [],
        ticks_up=_round_ticks(0, shown.top, percent),
    )


def _decision_curve(report: BinaryReport) -> Drawing:
    curve, top = report.model.net_benefit or [], 105 * report.model.positive_rate
    low, x = -top / 4, [benefit.threshold for benefit in curve]

    def path(values: Sequence[float]) -> str:
        return _path(x, (np.maximum(100 * np.array(values), 50 * low) - low) / (top - low))

    return Drawing(
        "Decision curve",
        "Threshold probability",
        f"Net benefit per 100 {report.words.many('case')}",
        [
            Stroke("model", path([benefit.model for benefit in curve]), "Model"),
            Stroke("cut dashed", path([benefit.all for benefit in curve]), "Flag everything"),
            Stroke("guessing", path([0] * len(x)), "Flag nothing"),
        ],
        ticks_up=_round_ticks(low, top, plain),
    )
