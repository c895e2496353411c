"""The lines that say who is signed in, or that nobody can be from here."""

from html import escape
from urllib.parse import urlencode

import streamlit as st

from pages.ui.kit import text
from pages.ui.server import gate
from pages.ui.server.site import site


def sign_out_button() -> None:
    """A proxy has its own way out, if any."""
    if site().sign_in.providers and st.button("Sign out", type="tertiary"):
        st.logout()


def signed_in_line() -> None:
    if name := gate.user():
        text.say(f"Signed in as {name}.", quiet=True)
        sign_out_button()


def own_tab_notice() -> None:
    if not gate.cookies_are_blocked():
        return
    text.notice(
        "Cookies are blocked here, as they are inside another site's page, so the app cannot "
        "recognise you. Open it in its own tab. If it is in one, allow cookies for it.",
        "warning",
    )
    address = escape(f"?{urlencode(st.query_params.to_dict())}")
    st.html(f'<a href="{address}" target="_blank" rel="noopener">Open in its own tab</a>')
