"""The one place where the baseline is set, and the link to it."""

import streamlit as st

from metrics_core.evaluation import BinaryReport
from metrics_core.evaluation.binary.today import decisions_column
from metrics_core.present.words import in_view, rules, verdict
from pages.ui.kit import text, widgets
from pages.ui.session import rereading, state

_TODAY = {
    "threshold": "A threshold",
    "nothing": "Nothing is flagged",
    "column": "A column holds the decisions",
}
_OF_AUTOMATION = {
    "nothing": "Everything is automated",
    "everything": "People do it all",
    **{kind: _TODAY[kind] for kind in ("threshold", "column")},
}


def _threshold_box(report: BinaryReport) -> None:
    def apply(number: float | None) -> None:
        threshold = None if number is None else report.problem.typed_as_today(number)
        state.change_scenario(threshold=threshold, today="")

    known = (
        None
        if report.problem.baseline_threshold is None or report.baseline.is_assumed
        else report.score.shown(report.problem.baseline_threshold)
    )
    widgets.number_box(
        "Threshold in use today", "costs-today", known, apply, width=320, placeholder="Not given"
    )


def _choices(report: BinaryReport) -> None:
    if report.baseline.source == "decision" and report.current:
        rule = verdict.rule(report.current, report)
        text.say(f"The baseline is {report.baseline.name}, which is to {rule}.", rules.swap(report))
        return
    work, column = st.session_state["work"], decisions_column(report.predictions, report.scenario)
    now = (
        "column"
        if column
        else report.scenario.today or "nothing"
        if report.problem.baseline_threshold is None and report.current
        else "threshold"
    )
    wanted = st.session_state.get(f"today-kind-{work.key}", now)

    def choose(kind: str) -> None:
        st.session_state.pop(f"today-kind-{work.key}", None)
        # With no default threshold to fall back on, that choice waits for a number.
        if kind == "column" or (
            kind == "threshold" and report.predictions.automates and not column
        ):
            st.session_state[f"today-kind-{work.key}"] = kind
            return
        if column:
            rereading.reread(today_column="", today_flagged=None)
        state.change_scenario(today="" if kind == "threshold" else kind, threshold=None)

    spare = [name for name, kind in rereading.spare_columns(work).items() if kind != "date"]
    labels = _OF_AUTOMATION if report.predictions.automates else _TODAY
    if now == "everything":
        labels = {"everything": "Everything is flagged"} | labels
    kinds = [kind for kind in labels if kind != "column" or column or (spare and work.table)]
    st.radio(
        "What is done today?",
        kinds,
        format_func=labels.__getitem__,
        horizontal=True,
        **widgets.bound("today-kind", wanted, choose),
    )
    if wanted == "column":
        st.selectbox(
            "The column of decisions",
            list(dict.fromkeys([*filter(None, [column]), *spare])),
            index=None,
            width=320,
            **widgets.bound(
                "today-column",
                column or None,
                lambda name: rereading.reread(today_column=name, today_flagged=None),
            ),
        )
        rereading.ask(work)
    elif wanted == "threshold" and report.has_score:
        _threshold_box(report)
    if column and report.current:
        text.say(f"Today's policy is to {verdict.rule(report.current, report)}.", quiet=True)
    text.say(rules.swap(report))


def control(report: BinaryReport) -> None:
    """A button that names the baseline, and opens to change it."""
    if st.query_params.get("step") == "baseline":
        del st.query_params["step"]
        st.session_state["baseline"] = True
    label = text.literal(text.said(f"Baseline: {in_view.baseline(report)}"))
    with st.popover(label, key="baseline", on_change="rerun") as box:
        if box.open:
            _choices(report)


def link(label: str) -> None:
    widgets.link_to_step("costs", "baseline", label)
