"""Finding a tab's work again after a reload, or opening the file that `serve` was given."""

from collections import OrderedDict
from functools import cache
from threading import Lock
from typing import NamedTuple

import streamlit as st

from metrics_core import opening
from pages.ui import internals
from pages.ui.kit import widgets
from pages.ui.server import gate
from pages.ui.session import project, state

_MOST_CLOSED = 8  # tabs, whose work is kept in case they come back
_MOST_ROWS = 5_000_000  # in the files that only closed tabs have


class _Tab(NamedTuple):
    work: state.Work
    session: str


_recent: OrderedDict[str, _Tab] = OrderedDict()  # the first is the first to be forgotten
_lock = Lock()


@cache
def _given(start: opening.Launch) -> state.Work:
    return state.Work(*start.read(), proposals=start.proposals)


def _open_given(start: opening.Launch) -> None:
    gate.claim()
    state.put(_given(start))


def restore() -> None:
    if "tab" in st.session_state:
        return
    before, saved, work = st.query_params.get("tab", ""), st.query_params.get("project"), None
    with _lock:
        if before in _recent:
            work = _recent[before].work
            _recent.move_to_end(before, last=False)  # it lives on here, so it is missed least
    if saved and not (work and work.project and work.project.id == saved):
        widgets.attempt(project.open_saved, saved)
    elif work:
        state.put(work)
    elif state.current() is None and (start := opening.handed()):
        widgets.attempt(_open_given, start)
    # A copied address starts from the same work, and then goes its own way under a new id. This
    # comes last, so that a run which is cut short by another is tried again.
    st.session_state["tab"] = state.fresh_id()


def remember() -> None:
    work, tab = state.current(), st.session_state["tab"]
    if work is None:
        return
    with _lock:
        _recent[tab] = _Tab(work, internals.session_id())
        _recent.move_to_end(tab)
        closed = [name for name, other in _recent.items() if name != tab and _is_closed(other)]
        while len(closed) > _MOST_CLOSED or _rows_only_in(closed) > _MOST_ROWS:
            del _recent[closed.pop(0)]
    address = {"project": work.project.id, "tab": tab} if work.project else {"tab": tab}
    if step := st.query_params.get("step"):
        address["step"] = step
    if st.query_params.to_dict() != address:
        st.query_params.from_dict(address)


def _is_closed(tab: _Tab) -> bool:
    return not internals.is_connected(tab.session)


def _rows_only_in(closed: list[str]) -> int:
    in_use = {tab.work.predictions for name, tab in _recent.items() if name not in closed}
    return sum(file.rows for file in {_recent[name].work.predictions for name in closed} - in_use)
