"""A decision's later file, on its way to a check or a new round. It does not replace the work."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from metrics_core.decision.record import Record
from metrics_core.ingest import Table
from pages.ui.session import state

_SLOT = "later-file"


@dataclass(frozen=True)
class LaterFile:
    source: bytes | Table
    name: str
    record: Record | None  # what it was given for. None until a decision is chosen
    options: Mapping[str, Any] = field(default_factory=dict)  # how it differs from the record's
    is_for_new_round: bool = False
    fits_model: bool = False  # a check found its scores to be like the record's
    key: str = field(default_factory=state.fresh_id)  # for the keys of its widgets


def current() -> LaterFile | None:
    return st.session_state.get(_SLOT)


def put(file: LaterFile | None) -> None:
    st.session_state[_SLOT] = file
    st.session_state.pop("later-results", None)


def update(**changes: Any) -> None:
    if file := current():
        st.session_state[_SLOT] = replace(file, **changes)
