"""How this server was started, and its addresses."""

import os
from functools import cache
from pathlib import Path

import streamlit as st

from metrics_core.store import Store
from metrics_core.store.access import Site, checked_public_url
from metrics_core.store.signing_in import SignIn

PAGES = {path.stem for path in Path(__file__).parents[2].glob("*.py")}


@cache
def _providers() -> tuple[str, ...]:
    """Those in Streamlit's own [auth] settings. One that has no section of its own is "default"."""
    try:
        auth = st.secrets.get("auth") or {}
    except FileNotFoundError:  # there is no secrets file
        return ()
    named = [name for name, own in auth.items() if hasattr(own, "get") and own.get("client_id")]
    if "client_id" in auth or (auth and not named):
        return ("default", *named)
    return tuple(named)


def site() -> Site:
    public, address = os.environ.get("THRESHOLD_DESK_PUBLIC_URL"), st.get_option("server.address")
    return Site(
        address,
        st.get_option("server.port"),
        checked_public_url(public) if public else None,
        Store().database.key(),
        SignIn.from_environment(address, _providers()),
    )


def base_path() -> str:
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def own_url(here: Site) -> str:
    """Where this machine reaches the server."""
    host = "localhost" if here.address in (None, "", "0.0.0.0", "::") else str(here.address)
    return f"http://{f'[{host}]' if ':' in host else host}:{here.port}{base_path()}"
