"""What a visitor sees with neither the analyst's key nor a stakeholder's link."""

import streamlit as st

from pages.ui.kit import text

text.answer(
    "Threshold Desk",
    "This page needs the analyst's key.",
    "If you were asked for your view, open the whole link that you were sent. If you are the "
    "analyst, the key was printed when the app started.",
)
# A plain form, because the key must reach the server in a request that can set a cookie.
st.html(
    '<form method="get" class="td-key"><label>Key <input name="key" type="password" required>'
    "</label><button>Open</button></form>"
)
