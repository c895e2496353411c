"""What the server prints as it starts, and the browser that it opens."""

import threading
import time
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st

from metrics_core.store import Store, StoreError
from metrics_core.store.access import Site
from metrics_core.store.signing_in import is_loopback
from metrics_core.store.volumes import LOST_ON_RESTART, is_lost_on_restart
from pages.ui.server import keys
from pages.ui.server.site import own_url, site


@asynccontextmanager
async def announce(app: object) -> AsyncIterator[None]:
    with suppress(StoreError):  # the first page to use the store says what is wrong with it
        Store().is_empty()  # upgrades an earlier store, and makes its files private
    try:
        _announce(site())
    except StoreError as error:
        print(f"{error} The analyst's address is printed once it answers.", flush=True)
        threading.Thread(target=_announce_once_reachable, daemon=True).start()
    yield


def _announce_once_reachable() -> None:
    while True:
        time.sleep(2)
        with suppress(StoreError):
            return _announce(site())


def _announce(here: Site) -> None:
    url, sign_in = f"{here.public_url or own_url(here)}/", here.sign_in
    if sign_in.analysts and sign_in.is_required:  # a host's logs have many readers
        lines = [f"Threshold Desk is at {url}  (Ctrl+C stops it). Analysts sign in."]
    else:
        lines = [
            "Threshold Desk is running (Ctrl+C stops it). The analyst's address:",
            f"  {url}?key={here.key}",
            "Keep it to yourself. Stakeholders get their link from the Agree page.",
        ]
    if sign_in.analysts and not sign_in.is_required:
        lines.append("THRESHOLD_DESK_ANALYSTS does nothing until there is a way to sign in.")
    if not url.startswith("https") and not is_loopback(here.address):
        lines.append("Traffic is not encrypted, unless your host or a proxy adds HTTPS.")
    if is_lost_on_restart(Store().database):
        lines.append(LOST_ON_RESTART)
    print("\n".join(lines), flush=True)
    if not st.get_option("server.headless"):
        threading.Timer(0.5, webbrowser.open, [f"{url}?key={keys.new_ticket()}"]).start()
