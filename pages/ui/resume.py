"""Finding a tab's work again after a reload, or opening the file that `serve` was given."""

import json
import os
from collections import OrderedDict
from functools import cache
from threading import Lock

import streamlit as st

from metrics_core.evaluation import evaluate
from metrics_core.ingest import load, open_table
from metrics_core.scenario import Scenario
from pages.ui import project, state, widgets

_MOST_TABS = 8
_MOST_ROWS = 5_000_000  # over all tabs but the latest

_recent: OrderedDict[str, state.Work] = OrderedDict()
_lock = Lock()


@cache
def _given(start: str) -> state.Work:
    given = json.loads(start)
    table = open_table(given["file"], sheet=given["options"].get("sheet"))
    report = evaluate(load(table, **given["options"]), Scenario.from_dict(given["scenario"]))
    proposals = tuple(map(Scenario.from_dict, given["proposals"]))
    return state.Work(report, table, given["options"], proposals=proposals)


def restore() -> None:
    if "tab" in st.session_state:
        return
    # A copied address starts from the same work, and then goes its own way under a new id.
    st.session_state["tab"] = state.fresh_id()
    work, saved = _recent.get(st.query_params.get("tab", "")), st.query_params.get("project")
    if saved:
        widgets.attempt(project.open_saved, saved)
    elif work:
        state.put(work)
    elif state.current() is None and (start := os.environ.get("THRESHOLD_DESK_START")):
        widgets.attempt(lambda: state.put(_given(start)))


def remember() -> None:
    work, tab = state.current(), st.session_state["tab"]
    if work is None:
        return
    with _lock:
        _recent[tab] = work
        _recent.move_to_end(tab)
        while len(_recent) > _MOST_TABS or _rows_besides(work) > _MOST_ROWS:
            _recent.popitem(last=False)
    address = {"project": work.project.id} if work.project else {"tab": tab}
    if st.query_params.to_dict() != address:
        st.query_params.from_dict(address)


def _rows_besides(latest: state.Work) -> int:
    files = {work.predictions for work in _recent.values()} - {latest.predictions}
    return sum(predictions.rows for predictions in files)
