"""A figure and its 95% range for each group, period, class or model."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import plotly.graph_objects as go

from metrics_core.evaluation import MulticlassReport, Report
from metrics_core.evaluation.across.declines import falls
from metrics_core.evaluation.across.over_time import changes_in
from metrics_core.evaluation.across.segments import SHARES, Breakdown, Measured
from metrics_core.formats import about, percent, quantity
from metrics_core.present.figures.labels import label_axis, short
from metrics_core.present.figures.style import baseline, figure, literal, tint
from metrics_core.present.outcomes import MAIN, MUTED, OUTCOMES
from metrics_core.present.words import breakdowns, comparison
from metrics_core.present.words.breakdowns import with_range

MOST_CLASSES = 15
_MOST_GROUPS = 32
Writer = Callable[[float | None], str]


class Dot(NamedTuple):
    label: str
    reading: Measured
    marked: bool = False


def _traces(dots: Sequence[Dot], write: Writer, mark: str, across: bool) -> list[dict[str, Any]]:
    place, value = ("y", "x") if across else ("x", "y")
    traces = []
    for marked, colour in ((False, MAIN), (True, OUTCOMES["fn"].colour)):
        own = [
            (n, dot, dot.reading.value, dot.reading.interval or (dot.reading.value,) * 2)
            for n, dot in enumerate(dots)
            if dot.marked == marked and dot.reading.value is not None
        ]
        traces.append(
            {
                "name": mark,
                "showlegend": marked,
                place: [n for n, *_ in own],
                value: [middle for _, _, middle, _ in own],
                f"error_{value}": {
                    "array": [high - middle for _, _, middle, (_, high) in own],
                    "arrayminus": [middle - low for _, _, middle, (low, _) in own],
                    "color": tint(colour, 0.55),
                    "thickness": 3,
                    "width": 0,
                },
                "mode": "markers",
                "marker": {"color": colour, "size": 12 if marked else 9, "symbol": 2 * marked},
                "cliponaxis": False,
                "hovertext": [
                    f"{short(dot.label, 60)}<br>{literal(with_range(dot.reading, write))}"
                    for _, dot, *_ in own
                ],
                "hoverinfo": "text",
            }
        )
    return traces


def _value_axis(title: str, is_share: bool) -> dict[str, Any]:
    numbers = {"tickformat": ".2~%"} if is_share else {"exponentformat": "none"}
    return {"title": title, "rangemode": "tozero", "separatethousands": True, **numbers}


def _rows(
    dots: Sequence[Dot], write: Writer, axis: dict[str, Any], line: tuple[str, float | None]
) -> go.Figure:
    name, level = line
    guide = [] if level is None else [baseline(name, [level] * 2, [-0.5, len(dots) - 0.5], MUTED)]
    return figure(
        [*guide, *_traces(dots, write, "Clearly worse", across=True)],
        axis,
        {
            **label_axis([dot.label for dot in dots], 18, downward=True),
            "showgrid": True,
            "ticklabelstandoff": 6,
        },
        height=110 + len(dots) * (40 if len(dots) < 8 else 24),
        showlegend=True,
    )


def by_group(report: Report, whole: Breakdown, key: str) -> go.Figure:
    """One measure for each segment, or over time."""
    write, groups = breakdowns.writer(key, report), whole.groups
    said = partial(breakdowns.as_said, key, report=report, whole=whole)
    overall, title = said(whole.overall[key]).value, breakdowns.name_of(key, report, whole)
    axis = _value_axis(f"{title}, with 95% range", key in SHARES)
    name = literal(f"Overall: {write(overall)}")
    if not groups.unit:
        dots = [Dot(s.value, said(s.readings[key]), key in s.stands_out) for s in whole.slices]
        if len(dots) > _MOST_GROUPS:  # the worst, and then the largest
            worst = [part.value for part, _ in breakdowns.worst_first(whole)]
            ranks = [
                (worst.index(s.value) if s.stands_out else len(worst), -s.cases)
                for s in whole.slices
            ]
            shown = sorted(range(len(dots)), key=ranks.__getitem__)[:_MOST_GROUPS]
            axis["title"] += f". {len(shown)} of {len(dots):,} groups"
            dots = [dots[n] for n in sorted(shown)]
        return _rows(dots, write, axis, (name, overall))
    fallen = {period for fall in falls(report, groups) for period in fall.later}
    mark = "Model got worse" if fallen else "Changed beyond chance"
    fallen = fallen or {period for change in changes_in(report, whole) for period in change.later}
    dated = whole.slices[: groups.dated]
    dots = [Dot(s.value, said(s.readings[key]), n in fallen) for n, s in enumerate(dated)]
    time = label_axis([dot.label for dot in dots])
    time |= {part: time[part][:: len(dots) // 13 + 1] for part in ("tickvals", "ticktext")}
    guide = [] if overall is None else [baseline(name, time["range"], [overall] * 2, MUTED)]
    title = "Week starting" if groups.unit == "week" else ""
    traces = [*guide, *_traces(dots, write, mark, across=False)]
    drawn = figure(traces, {**time, "title": title}, axis, height=340, showlegend=True)
    return drawn.update_yaxes(title_standoff=24)


def recall_by_class(report: MulticlassReport) -> go.Figure:
    """The weakest classes first."""
    table = report.confusion
    dots = [
        Dot(result.label, Measured(result.recall, interval))
        for result, interval in zip(table.classes, report.recall_intervals, strict=True)
        if result.actual
    ]
    dots.sort(key=lambda dot: dot.reading.value or 0.0)
    axis = _value_axis("Share recognised, with 95% range", is_share=True)
    average = table.balanced_accuracy
    return _rows(
        dots[:MOST_CLASSES], percent, axis, (f"Average class: {percent(average)}", average)
    )


def gains(report: Report) -> go.Figure | None:
    """What each rival gains on the main model, in money if there are costs."""
    rivals = comparison.comparable(report)
    in_money = any(rival.expected_saving for rival in rivals)
    found = [(r.name, r.expected_saving if in_money else r.gain) for r in rivals]
    dots = [
        Dot(
            name, Measured(gain.value, gain.interval), comparison.side(gain, len(report.rivals)) < 0
        )
        for name, gain in found
        if gain
    ]
    if not dots:
        return None
    measure = comparison.measure(report)
    title = f"{'Fall' if measure == 'MAE' else 'Rise'} in {measure}"
    is_share = measure == "accuracy" and not in_money
    axis = _value_axis(f"{'Saving on new cases' if in_money else title}, with 95% range", is_share)

    def write(value: float | None) -> str:
        if in_money:
            return about(value, report.words.unit)
        return percent(value) if is_share else quantity(value)

    return _rows(dots, write, axis, (f"Same as {short(report.predictions.model.name)}", 0.0))
