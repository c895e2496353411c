"""The server's door: cookies, the analyst's key, and what is refused before Streamlit sees it."""

import hashlib
import os
import re
import secrets
import socket
import threading
import time
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import quote, unquote, urlencode, urlsplit

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from metrics_core.errors import InputError
from metrics_core.store import Store, StoreError, Visit
from metrics_core.store.access import (
    PASS_VARIABLE,
    FirstUse,
    Site,
    checked_public_url,
    checked_user_header,
    is_loopback,
    is_same_secret,
)
from pages.ui import internals
from pages.ui.server import cookies, news, personal
from pages.ui.server.lobby import Lobby

_PAGES = {path.stem for path in Path(__file__).parents[2].glob("*.py")}
_VISITOR_COOKIE = "threshold_desk_visitor"
# All that can be fetched without the key: a page's empty shell, and what draws and connects it.
# On a deep link the browser also looks for the server under the page's own address.
_PUBLIC = re.compile(
    rf"(/({'|'.join(_PAGES)}))?"
    rf"(/?|/static/.+|/favicon\.png|/manifest\.json|/_stcore/(health|host-config)"
    rf"|{news.PATH}|{personal.PATH})"
)
_first_use = FirstUse(lambda: Store().is_empty())
# Stand-ins for the key that work once. Other users can read the command line of a browser.
_tickets: set[str] = set()


def site() -> Site:
    public = os.environ.get("THRESHOLD_DESK_PUBLIC_URL")
    header, address = os.environ.get("THRESHOLD_DESK_USER_HEADER"), st.get_option("server.address")
    return Site(
        address,
        st.get_option("server.port"),
        checked_public_url(public) if public else None,
        Store().database.key(),
        checked_user_header(header, address) if header else "",
    )


def _key_cookie(here: Site) -> str:
    """Browsers share cookies between ports, so each store's key has a cookie of its own."""
    return f"threshold_desk_key_{hashlib.sha256(here.key.encode()).hexdigest()[:8]}"


def _base_path() -> str:
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self._app, self._lobby = app, Lobby()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        try:
            here = site()
        except StoreError as error:  # the key is in a database that is down
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1013})
            return await PlainTextResponse(str(error), 503)(scope, receive, send)
        request = HTTPConnection(scope := _within_base(scope, here))
        refusal = _refusal(request, here)
        if scope["type"] == "websocket":
            if refusal:
                return await send({"type": "websocket.close", "code": 1008})
            if await _is_from_analyst(request, here):
                return await self._app(scope, receive, send)
            return await self._lobby.serve(self._app, scope, receive, send)
        is_public = _PUBLIC.fullmatch(scope["path"].removeprefix(_base_path()))
        if not (refusal or is_public or await _is_from_analyst(request, here)):
            refusal = "This address needs the analyst's key."
        if refusal:
            return await PlainTextResponse(refusal, 403)(scope, receive, send)
        if scope["path"].endswith(news.PATH):
            return await (await news.answer(request))(scope, receive, send)
        if scope["path"].endswith(personal.PATH):
            return await (await personal.answer(request))(scope, receive, send)
        if "key" in request.query_params:
            return await _take_key(request, here)(scope, receive, send)
        return await self._app(scope, receive, _with_cookies(request, here, send))


def _is_local(request: HTTPConnection, here: Site) -> bool:
    return here.is_local(dict(request.headers), request.client and request.client.host)


async def _is_from_analyst(request: HTTPConnection, here: Site) -> bool:
    if here.is_key(request.cookies.get(_key_cookie(here))):
        return True
    browser = request.cookies.get(_VISITOR_COOKIE)
    if not (browser and _is_local(request, here)):
        return False
    return await run_in_threadpool(_first_use.admits, browser)


def _within_base(scope: Scope, here: Site) -> Scope:
    """One kind of proxy passes the public URL's path on, and another strips it. Both are served."""
    path, public = scope["path"], unquote(urlsplit(here.public_url or "").path)
    base = _base_path()
    kept = next((p for p in (public, base) if p and f"{path}/".startswith(f"{p}/")), "")
    if kept == base:
        return scope
    path = base + path.removeprefix(kept) or "/"
    return {**scope, "path": path, "raw_path": quote(path).encode()}


def _refusal(request: HTTPConnection, here: Site) -> str:
    if here.user_header and not here.user(request.headers.items()):
        return "Sign in first: open this through your organisation's address for it."
    # Left to Streamlit, an unknown origin makes it ask an outside service for its address.
    if not here.allows_origin(dict(request.headers)):
        return "Unknown origin."
    return ""


def _earns_key(offered: str, here: Site) -> bool:
    if offered in _tickets:
        _tickets.remove(offered)
        return True
    stand_in = os.environ.get(PASS_VARIABLE)
    return here.is_key(offered) or bool(stand_in and is_same_secret(offered, stand_in))


def _give_key(response: Response, request: HTTPConnection, here: Site) -> None:
    # Other apps on this host have other paths, and must not be sent the key.
    # With no path, the browser takes the folder of the address that it used.
    ours = urlsplit(here.public_url or own_url(here)).path or None
    if ours:
        response.delete_cookie(_key_cookie(here))
    cookies.give(response, request, _key_cookie(here), here.key, ours)


def _take_key(request: HTTPConnection, here: Site) -> Response:
    """Move the key from the address bar into a cookie."""
    rest = [(name, value) for name, value in request.query_params.multi_items() if name != "key"]
    # Relative, since only the browser knows the whole path for sure.
    path = "./" + quote(request.scope["path"].rpartition("/")[2])
    response = RedirectResponse(f"{path}?{urlencode(rest)}".removesuffix("?"), 303)
    if _earns_key(request.query_params["key"].strip(), here):
        _give_key(response, request, here)
    return response


def _with_cookies(request: HTTPConnection, here: Site, send: Send) -> Send:
    """With a page, a new browser gets its secret, and the server's first browser gets the key."""
    if "text/html" not in request.headers.get("accept", ""):
        return send
    carrier, browser = Response(), request.cookies.get(_VISITOR_COOKIE)
    if browser is None:
        cookies.give(carrier, request, _VISITOR_COOKIE, secrets.token_urlsafe(24))
    elif _first_use.is_first(browser) and _is_local(request, here):
        _give_key(carrier, request, here)
    added = [header for header in carrier.raw_headers if header[0] == b"set-cookie"]

    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [*message["headers"], *added]
        await send(message)

    return sending


def _has_key(here: Site) -> bool:
    if not st.context.headers:  # the visitor has gone, or this is AppTest, which has no server
        return here.is_private and internals.is_app_test()
    return here.is_key(st.context.cookies.get(_key_cookie(here)))


def _is_local_tab(here: Site) -> bool:
    headers = {name.lower(): value for name, value in st.context.headers.items()}
    return here.is_local(headers, st.context.ip_address or "127.0.0.1")  # None means loopback


def is_analyst() -> bool:
    here = site()
    return _has_key(here) or (_is_local_tab(here) and _first_use.admits(_visitor_secret()))


def claim() -> None:
    """Call this before the server comes to hold anything, which from then on needs the key."""
    here = site()
    if _has_key(here):
        _first_use.end()
    elif not (_is_local_tab(here) and _first_use.claim(_visitor_secret())):
        raise InputError("Another browser has just saved something here, so this needs the key.")


def collect_key() -> None:
    """A websocket cannot set a cookie, so the first browser fetches a page to be given the key."""
    if not _has_key(site()) and _first_use.is_first(_visitor_secret()):
        fetch = 'fetch(location.pathname, {headers: {Accept: "text/html"}, cache: "no-store"})'
        st.html(f"<script>{fetch}.catch(() => null)</script>", unsafe_allow_javascript=True)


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
    url = f"{here.public_url or own_url(here)}/"
    print("Threshold Desk is running (Ctrl+C stops it). The analyst's address:")
    print(f"  {url}?key={here.key}")
    print("Keep it to yourself. Stakeholders get their link from the Agree page.", flush=True)
    if not url.startswith("https") and not is_loopback(here.address):
        print("Traffic is not encrypted; docs/sharing.md shows how to add HTTPS.", flush=True)
    if not st.get_option("server.headless"):
        _tickets.add(ticket := secrets.token_urlsafe(24))
        threading.Timer(0.5, webbrowser.open, [f"{url}?key={ticket}"]).start()
