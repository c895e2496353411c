"""The server's door: cookies, the analyst's key, and what is refused before Streamlit sees it."""

import os
import secrets
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import quote, unquote, urlencode, urlsplit

import streamlit as st
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import config

from metrics_core.errors import InputError
from metrics_core.store import Store, Visit, home_folder
from metrics_core.store.access import (
    Site,
    analyst_key,
    checked_public_url,
    checked_user_header,
    is_loopback,
)
from pages.ui.server import cookies, news, personal
from pages.ui.server.lobby import Lobby

_PAGES = {path.stem for path in Path(__file__).parents[2].glob("*.py")}
_VISITOR_COOKIE = "threshold_desk_visitor"


def site() -> Site:
    public = os.environ.get("THRESHOLD_DESK_PUBLIC_URL")
    header, address = os.environ.get("THRESHOLD_DESK_USER_HEADER"), st.get_option("server.address")
    return Site(
        address,
        st.get_option("server.port"),
        checked_public_url(public) if public else None,
        analyst_key(home_folder()),
        checked_user_header(header, address) if header else "",
    )


def _key_cookie(here: Site) -> str:
    return f"threshold_desk_key_{here.port}"  # browsers share cookies between ports


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self._app, self._lobby = app, Lobby()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        here = site()
        request = HTTPConnection(scope := _within_base(scope, here))
        headers = dict(request.headers)
        client, key = request.client and request.client.host, request.cookies.get(_key_cookie(here))
        analyst = here.admits_analyst(headers, client, key)
        if refusal := _refusal(request, here, analyst):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            return await PlainTextResponse(refusal, 403)(scope, receive, send)
        if scope["type"] == "websocket" and not analyst:
            return await self._lobby.serve(self._app, scope, receive, send)
        if scope["type"] == "http":
            if scope["path"].endswith(news.PATH):
                return await (await news.answer(request))(scope, receive, send)
            if scope["path"].endswith(personal.PATH):
                return await (await personal.answer(request))(scope, receive, send)
            if "key" in request.query_params:
                return await _take_key(request, here)(scope, receive, send)
            if _VISITOR_COOKIE not in request.cookies and "text/html" in headers.get("accept", ""):
                send = _with_visitor_cookie(request, send)
        return await self._app(scope, receive, send)


def _within_base(scope: Scope, here: Site) -> Scope:
    """One kind of proxy passes the public URL's path on, and another strips it. Both are served."""
    path, public = scope["path"], unquote(urlsplit(here.public_url or "").path)
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    kept = next((p for p in (public, base) if p and f"{path}/".startswith(f"{p}/")), "")
    if kept == base:
        return scope
    path = base + path.removeprefix(kept) or "/"
    return {**scope, "path": path, "raw_path": quote(path).encode()}


def _refusal(request: HTTPConnection, here: Site, analyst: bool) -> str:
    if here.user_header and not here.user(request.headers.items()):
        return "Sign in first: open this through your organisation's address for it."
    # Left to Streamlit, an unknown origin makes it ask an outside service for its address.
    if not here.allows_origin(dict(request.headers)):
        return "Unknown origin."
    if "/_stcore/upload_file" in request.scope["path"] and not analyst:
        return "Only the analyst can upload."
    return ""


def _take_key(request: HTTPConnection, here: Site) -> Response:
    """Move the key from the address bar into a cookie."""
    rest = [(name, value) for name, value in request.query_params.multi_items() if name != "key"]
    # Relative, since only the browser knows the whole path for sure.
    path = "./" + quote(request.scope["path"].rpartition("/")[2])
    response = RedirectResponse(f"{path}?{urlencode(rest)}".removesuffix("?"), 303)
    if here.is_key(request.query_params["key"].strip()):
        # Other apps on this host have other paths, and must not be sent the key.
        # With no path, the browser takes the folder of the address that it used.
        ours = urlsplit(here.public_url or own_url(here)).path or None
        if ours:
            response.delete_cookie(_key_cookie(here))
        cookies.give(response, request, _key_cookie(here), here.key, ours)
    return response


def _with_visitor_cookie(request: HTTPConnection, send: Send) -> Send:
    carrier = Response()
    cookies.give(carrier, request, _VISITOR_COOKIE, secrets.token_urlsafe(24))
    cookie = [header for header in carrier.raw_headers if header[0] == b"set-cookie"]

    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [*message["headers"], *cookie]
        await send(message)

    return sending


def is_analyst() -> bool:
    here, headers = site(), {name.lower(): value for name, value in st.context.headers.items()}
    if not headers:  # the visitor has gone, or else this is Streamlit's AppTest, with no server
        return here.is_private and bool(config.get_option("global.appTest"))
    client = st.context.ip_address or "127.0.0.1"  # Streamlit gives None for loopback
    return here.admits_analyst(headers, client, st.context.cookies.get(_key_cookie(here)))


def user() -> str:
    """The name from the sign-in proxy, or "" where there is no such proxy."""
    here = site()
    if here.user_header and not (name := here.user(st.context.headers.items())):
        raise InputError("You are not signed in. Reload the page.")
    return name if here.user_header else ""


def _visitor_secret() -> str:
    """What makes a proposal this browser's own. With cookies blocked, it lasts for this visit."""
    cookie = st.context.cookies.get(_VISITOR_COOKIE)
    if isinstance(cookie, str) and len(cookie) >= 32:
        return cookie
    return st.session_state.setdefault("visitor", secrets.token_urlsafe(24))


def visit(store: Store, link: str, seat: int | None = None) -> tuple[Visit, bool]:
    """This browser's visit, and whether a personal link made it that of another browser.

    A `seat` is one of the people who share this browser, and sets any personal link aside.
    """
    if name := user():
        return Visit(store, link, "", user=name), False
    found = Visit(store, link, _visitor_secret() + (f" {seat}" if seat else ""))
    own, key = found.owner, st.context.cookies.get(personal.cookie_name(link))
    carried = seat is None and isinstance(key, str) and found.carry_on(key)
    return found, carried and found.owner != own


def base_url() -> str:
    """The public URL, else the address that this browser used, else this machine's name."""
    here, used = site(), urlsplit(st.context.url or "")
    own = own_url(here)
    if here.public_url:
        return here.public_url
    parent, _, last = used.path.rstrip("/").rpartition("/")
    folder = parent if last in _PAGES else used.path.rstrip("/")  # a proxy's prefix, if any
    if used.hostname and (not is_loopback(used.hostname) or folder != urlsplit(own).path):
        return f"{used.scheme}://{used.netloc}{folder}"
    return own if here.is_private else own.replace("localhost", socket.gethostname())


def own_url(here: Site) -> str:
    """Where this machine reaches the server."""
    host = "localhost" if here.address in (None, "", "0.0.0.0", "::") else str(here.address)
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"http://{f'[{host}]' if ':' in host else host}:{here.port}/{base}".rstrip("/")


@asynccontextmanager
async def announce(app: object) -> AsyncIterator[None]:
    with suppress(InputError):  # the first page to use the store says what is wrong with it
        Store().tidy()
    here = site()
    url = f"{here.public_url or own_url(here)}/"
    if here.is_private:
        print(f"Threshold Desk is at {url}  (Ctrl+C stops it)")
        print(f"Through a proxy or tunnel, the analyst's key is {here.key}", flush=True)
    else:
        url += f"?key={here.key}"
        print(f"Threshold Desk is running (Ctrl+C stops it). The analyst's address:\n  {url}")
        print("Keep it to yourself. Stakeholders get their link from the Agree page.", flush=True)
        if not url.startswith("https") and not is_loopback(here.address):
            print("Traffic is not encrypted; docs/sharing.md shows how to add HTTPS.", flush=True)
    if not st.get_option("server.headless"):
        threading.Timer(0.5, webbrowser.open, [url]).start()
    yield
