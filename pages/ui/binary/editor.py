"""The analyst's cost editor: the live panel, and what is done with what it sends."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from metrics_core.errors import InputError
from metrics_core.evaluation import BinaryReport
from metrics_core.evaluation.calendar import volumes
from metrics_core.lazy import remembered
from metrics_core.present.panel import panel_data, starts_data, with_edits, with_start
from metrics_core.present.words import cost_lines, in_view
from pages.ui.kit.panel import live_panel
from pages.ui.session import sizes, state


def _apply(edits: Any) -> None:
    work: state.Work = st.session_state["work"]
    edits = edits if isinstance(edits, dict) else {}
    is_behind = edits.get("revision") != work.revision
    if is_behind:  # another control has just changed the scenario, and its terms must stand
        edits = {key: value for key, value in edits.items() if key != "terms"}
    try:
        scenario = with_edits(work.scenario, edits, analyst=True)
        if "start" in edits:
            scenario = with_start(scenario, edits["start"], work.predictions)
        sizes.set_scenario(scenario, from_panel=True)
    except InputError as error:
        if "start" in edits:
            raise
        # Left as it is, the panel would go on pricing terms that no other page has.
        state.update(revision=work.revision + 1)
        raise InputError(error.note.after("That change was undone. ")) from None
    if is_behind or "start" in edits:
        state.update(revision=work.revision + 1)


def _apply_and_confirm(edits: Any) -> None:
    """For a page that does not go on to show the lines."""
    _apply(edits)
    report = st.session_state["work"].report
    scenario, words = report.scenario, report.words
    parts = [*(line for line in scenario.costs if line.has_own_figure), *scenario.assumptions]
    said = [cost_lines.sentence(part, words) for part in parts]
    if said := said + cost_lines.limits(scenario, words, report.scope):
        st.session_state["done"] = f"Taken as: {'; '.join(said)}."


def show(
    report: BinaryReport,
    notes: Sequence[dict[str, Any]] = (),
    *,
    only_start: bool = False,
    estimated: bool = True,
) -> None:
    work: state.Work = st.session_state["work"]
    columns = sizes.on_offer(work)
    extra = {
        "revision": work.revision,
        "slot": work.project.id if work.project else work.key,
        "notes": list(notes),
        "columns": columns,
        "starts": starts_data(report, columns),
        "volumes": remembered(report.predictions, volumes),
        "onlyStart": only_start,
        "source": in_view.source(report),
    }
    apply = _apply_and_confirm if only_start else _apply
    live_panel(
        f"panel-{work.key}", panel_data(report, analyst=True, estimated=estimated) | extra, apply
    )
