"""Moving the threshold in view."""

import json
import math
import zlib
from base64 import b64encode
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from metrics_core.analysis.choose.point import Point
from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport
from metrics_core.formats import capital, plain
from metrics_core.present.outcomes import MAIN
from metrics_core.present.panel import joined
from metrics_core.present.trace import threshold_stops
from metrics_core.present.words import verdict
from pages.ui.kit import widgets
from pages.ui.kit.panel import latest_edits, live_panel
from pages.ui.session import state

# The page at a point, as slider.js takes it: any of "answer", "measures" and "charts".
Preview = Callable[[BinaryReport, Point], dict[str, Any]]
_SCRIPT = joined("dom") + Path(__file__).with_name("slider.js").read_text("utf-8")


def set_view(view: state.View) -> None:
    state.update(view=view)


def _beyond(report: BinaryReport) -> float:
    """A threshold that flags nothing, which also gives a constant score two stops."""
    stops, lower = threshold_stops(report.sweep), report.sweep.lower_is_positive
    return float(math.ceil(stops[0]) - 1 if lower else math.floor(stops[-1]) + 1)


def _cuts(report: BinaryReport, point: Point) -> list[float]:
    """One for each action. A rule without cuts has those of the best that has them."""
    if not point.policy.cuts:
        point = report.choice.best_cuts or report.problem.flag_nothing
    cuts = point.policy.thresholds[: report.limits.actions]
    return [_beyond(report) if cut is None else cut for cut in cuts]


def moved(report: BinaryReport, point: Point, action: int, cut: float) -> state.View:
    """The view with one action's cut moved. It pushes the other's rather than pass it."""
    if not report.actions:
        return cut
    other = _cuts(report, point)[1 - action]
    milder, stronger = sorted((cut, other), reverse=report.sweep.lower_is_positive)
    return (milder, cut) if action else (cut, stronger)


def _slider(report: BinaryReport, action: int, label: str, preview: Preview) -> None:
    point, key = state.in_view(report), f"view-slider-{action}"
    own = _cuts(report, point)[action]
    named = (_cuts(report, p)[action] for p in (report.current, report.recommended) if p)
    cuts = sorted(
        {*threshold_stops(report.sweep), *named, own, _beyond(report)}, key=report.score.shown
    )
    before, known = st.session_state.get(f"{key}-stops", (None, {}))
    known = known if before == (report, preview) else {}

    def stop(cut: float) -> str:
        at = {"cut": cut, "label": plain(report.score.shown(cut))}
        if cut == own:  # so that coming back to it shows what was there
            return json.dumps(at | report.say(preview(report, point)))
        view = moved(report, point, action, cut)
        if (view, cut) not in known:
            known[view, cut] = json.dumps(
                at | report.say(preview(report, state.point_at(report, view)))
            )
        return known[view, cut]

    def apply(edits: Any) -> None:
        cut = edits.get("cut") if isinstance(edits, dict) else None
        if not (isinstance(cut, int | float) and math.isfinite(cut)):
            raise InputError("The threshold must be a number.")
        set_view(moved(report, state.in_view(report), action, float(cut)))

    edits, stops = latest_edits(key), f"[{','.join(map(stop, cuts))}]"
    data = {
        "stops": b64encode(zlib.compress(stops.encode(), 1)).decode(),  # they are much alike
        "position": cuts.index(own),
        "shown": plain(report.score.shown(own)) if point.policy.cuts else point.policy.label,
        "label": label,
        "colour": MAIN,
        "turn": edits.get("turn") if isinstance(edits, dict) else None,
    }
    st.session_state[f"{key}-stops"] = (report, preview), known if len(known) < 2000 else {}
    live_panel(key, data, apply, _SCRIPT, "mountSlider")


def control(report: BinaryReport, preview: Preview = lambda report, point: {}) -> None:
    """The slider moves by rank, so that it is as usable at 1% positives as at 50%."""
    if not report.has_score:
        return
    point = state.in_view(report)

    def typed(action: int, number: float | None) -> None:
        set_view(
            None if number is None else moved(report, point, action, report.score.typed(number))
        )

    labels = [f"{capital(name)} from" for name in report.actions] or ["Threshold in view"]
    for action, label in enumerate(labels):
        slider, box, buttons = st.columns([5, 1.6, 2.9], vertical_alignment="bottom")
        with slider:
            _slider(report, action, label, preview)
        with box:
            widgets.number_box(
                f"Or type it for “{report.actions[action]}”" if report.actions else "Or type it",
                f"view-box-{action}",
                report.score.shown(_cuts(report, point)[action]) if point.policy.cuts else None,
                partial(typed, action),
            )
    with buttons.container(horizontal=True):
        if report.current:
            st.button(report.baseline.label, on_click=set_view, args=("today",))
        if verdict.standing(report):
            st.button("Recommended", on_click=set_view, args=(None,))
