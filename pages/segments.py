"""Who is it failing, and is it getting worse?"""

import streamlit as st

from metrics_core.evaluation import BinaryReport
from metrics_core.evaluation.across.segments import breakdown, period_groups, segment_groups
from metrics_core.present.figures import ranges
from metrics_core.present.words import breakdowns, gaps, verdict
from pages.ui.binary import backtest, in_view
from pages.ui.kit import text, widgets
from pages.ui.session import needs, project, rereading, state

QUESTION = "Who is it failing, and is it getting worse?"

work = needs.work(QUESTION)
report, predictions = work.report, work.predictions
segments = {groups.column: groups for groups in segment_groups(predictions)}
date = predictions.columns.get("date")
ready = [*segments, *([date] if date else [])]
spare = rereading.spare_columns(work, "id")
offered = list(dict.fromkeys([*ready, *spare]))
if not offered:
    widgets.empty(
        QUESTION,
        "Load a file that has a column to divide by, such as a region or a date."
        + rereading.why_absent(work),
    )


def choose(name: str | None) -> None:
    st.session_state["divided-by"] = name
    if name is None or name in ready:
        return
    if spare[name] == "date":
        rereading.reread(date=name, date_order=None)
    else:
        # Segments are saved and exported, so one that was only tried makes way for the next.
        tried = st.session_state.get("tried-segment")
        rereading.reread(segment=[*(other for other in segments if other != tried), name])
        st.session_state["tried-segment"] = name


column = st.session_state.get("divided-by")
if column not in ready:
    failed = (w.groups.column for w in report.segments if any(p.stands_out for p in w.slices))
    column = next(iter([*failed, *ready]), None)
over_time = column is not None and column == date
groups = segments.get(column or "")
if over_time:
    groups = period_groups(predictions, st.session_state.get("period-unit"))

rule = state.in_view(report) if isinstance(report, BinaryReport) else None
whole, other_gaps = None, ""
if groups is None:
    text.answer(QUESTION, "Choose a column to divide the cases by, or a date to follow them by.")
else:
    with st.spinner("Dividing the cases…"):
        whole = breakdown(report, groups, rule)
        headline, detail = (breakdowns.period_answer if groups.unit else breakdowns.segment_answer)(
            report, whole
        )
    if not over_time and any(part.stands_out for part in whole.slices):
        detail, other_gaps = "", detail
    text.answer(QUESTION, headline, detail)

by, shown, per = st.columns(3)
by.selectbox(
    "Divide by",
    offered,
    index=None,
    placeholder="Choose a column",
    **widgets.bound("by", column, choose),
)
rereading.ask(work)
project.offer_columns()
if whole is None:
    st.stop()

measures, leading = list(whole.overall), breakdowns.leading_measure(report, whole)
names = {key: text.said(breakdowns.name_of(key, report, whole)) for key in measures}
key = shown.selectbox(
    "Show",
    measures,
    index=measures.index(leading) if leading else 0,
    format_func=names.__getitem__,
)
if over_time:
    per.selectbox(
        "For each",
        whole.groups.units,
        **widgets.bound(
            "per", whole.groups.unit, lambda u: st.session_state.update({"period-unit": u})
        ),
    )
title, note = f"{names[key]} by “{column}”", breakdowns.meaning(key, report, whole)
if isinstance(report, BinaryReport) and rule:
    title += f", when you {verdict.rule(rule, report)}"
    note += f" The rule in view is to {verdict.rule(rule, report)}."
widgets.chart(ranges.by_group(report, whole, key), title)
text.say(note, quiet=True)
if isinstance(report, BinaryReport):
    in_view.control(report)
with widgets.fold("The other gaps, and all the figures" if other_gaps else "All the figures"):
    text.say(other_gaps)
    text.table(breakdowns.table(report, whole))
    text.say(breakdowns.table_note(report, whole), quiet=True)
if over_time and isinstance(report, BinaryReport):
    backtest.show(report)
with st.spinner("Trying a cut for each group…"):
    text.say(gaps.own_cuts(report, whole))
