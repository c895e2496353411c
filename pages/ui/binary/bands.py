"""The table of bands, the two classes' scores, and the decision curve."""

from functools import partial
from typing import Any

import streamlit as st

from metrics_core.evaluation import BinaryReport
from metrics_core.present.exports.bands import bands_csv
from metrics_core.present.figures import separation
from metrics_core.present.words import bands
from metrics_core.typed import for_box
from pages.ui.kit import boxes, text, widgets
from pages.ui.session import state

_WAYS = ("Tenths", "My own cuts")


def _setting(work: state.Work, name: str, usual: object) -> dict[str, Any]:
    return widgets.bound(name, work.settings.get(name, usual), partial(state.set_setting, name))


def _cuts(work: state.Work, report: BinaryReport) -> list[float] | None:
    """None for tenths."""
    st.radio("Bands", _WAYS, horizontal=True, **_setting(work, "band-way", _WAYS[0]))
    if work.settings.get("band-way") != _WAYS[1]:
        return None
    cuts, mark = work.settings.get("band-cuts") or bands.suggested_cuts(report), boxes.mark()

    def keep() -> None:
        typed = bands.typed_cuts(st.session_state["band-cuts"], mark)
        state.set_setting("band-cuts", typed)

    # A slip is explained here, and left in the box to be mended.
    if not (problem := st.session_state.pop("band-problem", None)):
        st.session_state["band-cuts"] = "; ".join(for_box(cut, mark) for cut in cuts)
    st.text_input(
        "Cuts, with a space or a semicolon between them",
        key="band-cuts",
        on_change=widgets.attempt_at,
        args=("band-problem", keep),
    )
    if problem:
        text.notice(problem, "error")
    return list(cuts)


def _table(work: state.Work, report: BinaryReport) -> None:
    known, top = bands.columns(report), st.container()
    picked = bands.chosen(report, work.settings.get("band-columns"))
    left, right = st.columns([2, 3], gap="medium")
    with left:
        cuts = _cuts(work, report)
    with right:
        st.multiselect(
            "Measures",
            list(known),
            wrap=True,
            format_func=report.say({key: own.title for key, own in known.items()}).__getitem__,
            **widgets.bound(
                "band-columns", list(picked), partial(state.set_setting, "band-columns")
            ),
        )
    rows, ranges = bands.rows(report, cuts), bool(work.settings.get("band-ranges"))
    with top:
        text.say(bands.answer(report, rows))
    text.table(bands.table(rows, picked, ranges))
    text.say(bands.note(report, picked, ranges), quiet=True)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.toggle("Show 95% ranges", **_setting(work, "band-ranges", False))
        csv = partial(bands_csv, report, rows, picked)
        st.download_button("Download this table", csv, "bands.csv", "text/csv", on_click="ignore")
    with widgets.fold("What each measure means, and its other names"):
        text.table(bands.glossary(known))


def show(work: state.Work) -> None:
    report = work.report
    if not (isinstance(report, BinaryReport) and report.has_score):
        return
    with widgets.folded("Each band of scores", "bands-fold") as fold:
        if fold.open:
            _table(work, report)
    if report.sweep.has_both_classes:
        title = "The scores of each class"
        with widgets.folded(title, "class-scores-fold") as fold:
            if fold.open:
                text.say("The less they overlap, the better any cut can part them.")
                widgets.chart(separation.class_scores(report, state.in_view(report)), title)


def decision_curve(work: state.Work) -> None:
    report = work.report
    if (
        isinstance(report, BinaryReport)
        and report.model.net_benefit
        and report.sweep.has_both_classes
    ):
        text.heading("Decision curve", bands.benefit(report))
        widgets.chart(separation.decision_curve(report), "Decision curve")
