"""What everyone sees first, on a server where people sign in through OpenID Connect."""

from importlib.util import find_spec

import streamlit as st

from pages.ui.kit import text
from pages.ui.server import gate
from pages.ui.server.site import site

if gate.awaits_voucher():
    text.answer("Threshold Desk", "Signing you in…")
    gate.send_voucher()
elif find_spec("authlib") is None:
    text.answer(
        "Threshold Desk",
        "Signing in is set up, but not installed.",
        "Whoever runs this server needs to run: pip install 'streamlit[auth]'",
    )
else:
    text.answer(
        "Threshold Desk",
        "Sign in to go on.",
        "Use your organisation's account. What you send here goes under its name.",
    )
    for provider in site().sign_in.providers:
        label = "Sign in" if provider == "default" else f"Sign in with {provider.capitalize()}"
        if st.button(text.literal(label), type="primary", disabled=gate.cookies_are_blocked()):
            st.login(provider)
