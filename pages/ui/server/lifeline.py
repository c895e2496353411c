"""Catching up after a dropped connection, on every page. lifeline.js does the work."""

import secrets
from pathlib import Path

import streamlit as st

_SCRIPT = Path(__file__).with_name("lifeline.js").read_text("utf-8")


def mount() -> None:
    """Outside any fragment: a new session knows none, and would ignore a request to rerun one."""
    session = st.session_state.setdefault("lifeline-session", secrets.token_hex(8))
    st.components.v2.component("lifeline", js=_SCRIPT)(
        key="lifeline", data={"session": session}, on_again_change=lambda: None
    )
