"""What the server adds to `st.login`.

Only a page can see who has signed in, and uploads and downloads pass no page. So a page gives an
analyst's browser a signed voucher, which the server exchanges for a cookie. Streamlit also ends
every sign-in at the first page, so the address that was asked for is kept in a cookie.
"""

import json
import time
from collections.abc import Mapping
from urllib.parse import parse_qsl, quote, unquote, urlencode

import streamlit as st
from starlette.requests import HTTPConnection
from starlette.responses import Response

from metrics_core.store.access import Site
from metrics_core.store.signing_in import vouched_name, voucher_for
from pages.ui.server import cookies, keys
from pages.ui.server.site import PAGES

VOUCHER_PATH = "/_voucher"
LOGIN_PATHS = ("/auth/login", "/auth/logout", "/oauth2callback")
_ADDRESS_COOKIE = "threshold_desk_address"


def is_vouched_for(given: Mapping[str, str], here: Site) -> bool:
    """The list is consulted each time, so taking a name off it ends that voucher."""
    voucher = given.get(keys.cookie_name(here, "analyst"), "")
    return here.sign_in.lists(vouched_name(voucher, here.key, time.time()))


def send_voucher(name: str, here: Site) -> None:
    """Then reload, so that the page's connection is made as an analyst's too."""
    request = {"method": "POST", "headers": {"Voucher": voucher_for(name, here.key, time.time())}}
    script = (
        f'fetch(".{VOUCHER_PATH}", {json.dumps(request)})'
        ".then((reply) => reply.ok && location.reload())"
    )
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def take_voucher(request: HTTPConnection, here: Site) -> Response:
    voucher, name = request.headers.get("voucher", ""), keys.cookie_name(here, "analyst")
    if not is_vouched_for({name: voucher}, here):
        return Response(status_code=403)
    response = Response(status_code=204)
    cookies.give(response, request, name, voucher, keys.cookie_path(here) or "/")
    return response


def amend(response: Response, request: HTTPConnection, path: str, here: Site) -> None:
    """Put on `response` the headers to add to Streamlit's own reply."""
    folder = keys.cookie_path(here) or "/"
    if path in LOGIN_PATHS:  # whoever signs in next is not vouched for yet
        response.delete_cookie(keys.cookie_name(here, "analyst"), folder)
    if path == "/oauth2callback":
        page, _, query = unquote(request.cookies.get(_ADDRESS_COOKIE, "")).partition("?")
        page = page if page in PAGES else ""  # a cookie must not lead to another site
        response.headers["location"] = f"./{page}?{urlencode(parse_qsl(query))}".removesuffix("?")
    elif path.strip("/") in ("", *PAGES):
        address = quote(f"{path.strip('/')}?{request.url.query}", safe="")
        cookies.give(response, request, _ADDRESS_COOKIE, address, folder, seconds=3600)
