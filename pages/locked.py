"""What a visitor sees with neither the analyst's key nor a stakeholder's link."""

from html import escape

import streamlit as st

from pages.ui.kit import text
from pages.ui.server import account, gate
from pages.ui.server.site import site

if site().sign_in.analysts and (name := gate.user()):
    text.answer(
        "Threshold Desk",
        f"You are signed in as {name}, who is not an analyst here.",
        "If you were asked for your view, open the whole link that you were sent. To be an "
        "analyst, ask whoever runs this server.",
    )
    account.sign_out_button()
    st.stop()

text.answer(
    "Threshold Desk",
    "This page needs the analyst's key.",
    "If you were asked for your view, open the whole link that you were sent. If you are the "
    "analyst, open the address that was printed when the app started, or give the key from it.",
)
# A plain form, because the key must reach the server in a request that can set a cookie.
carried = "".join(
    f'<input type="hidden" name="{name}" value="{escape(st.query_params[name])}">'
    for name in ("project", "tab", "step")
    if name in st.query_params
)
st.html(
    '<form method="get" class="td-key"><label>Key <input name="key" type="password" required>'
    f"</label>{carried}<button>Open</button></form>"
)
