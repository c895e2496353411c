"""What is answered or refused before Streamlit sees a request."""

import re
import secrets
from urllib.parse import quote, unquote, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from metrics_core.store import StoreError
from metrics_core.store.access import Site
from pages.ui.server import cookies, keys, news, openid, personal
from pages.ui.server.lobby import Lobby
from pages.ui.server.site import PAGES, base_path, site

_HEALTH = "/_stcore/health"
# All that a visitor can fetch: a page's empty shell, what draws and connects it, and signing in.
# On a deep link the browser also looks for the server under the page's own address.
_PUBLIC = re.compile(
    rf"(/({'|'.join(PAGES)}))?"
    rf"(/?|/static/.+|/favicon\.png|/manifest\.json|{_HEALTH}|/_stcore/host-config"
    rf"|{news.PATH}|{personal.PATH})"
    rf"|{openid.VOUCHER_PATH}|{'|'.join(openid.LOGIN_PATHS)}"
)
_NOT_FROM_PROXY = "Sign in first: open this through your organisation's address for it."
_REFUSED, _TRY_LATER = 1008, 1013  # why a websocket is closed


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self._app, self._lobby = app, Lobby()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if scope["type"] == "http" and scope["path"] in (_HEALTH, base_path() + _HEALTH):
            # A host asks this from anywhere, and a restart would not mend a database that is down.
            return await self._app(_with_path(scope, base_path() + _HEALTH), receive, send)
        try:
            here = site()
        except StoreError as error:  # the key is in a database that is down
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": _TRY_LATER})
            return await PlainTextResponse(str(error), 503)(scope, receive, send)
        request = HTTPConnection(scope := _within_base(scope, here))
        if scope["type"] == "websocket":
            if _refusal(request, here):
                return await send({"type": "websocket.close", "code": _REFUSED})
            if await _is_from_analyst(request, here):
                return await self._app(scope, receive, send)
            return await self._lobby.serve(self._app, scope, receive, send)
        path = scope["path"].removeprefix(base_path())
        if own := await _own_answer(request, path, here):
            return await own(scope, receive, send)
        return await self._app(scope, receive, _amending(request, path, here, send))


async def _own_answer(request: HTTPConnection, path: str, here: Site) -> Response | None:
    if refusal := _refusal(request, here):
        return PlainTextResponse(refusal, 403)
    if not (_PUBLIC.fullmatch(path) or await _is_from_analyst(request, here)):
        return PlainTextResponse("This address needs the analyst's key.", 403)
    if path.endswith(news.PATH):
        return await news.answer(request)
    if path.endswith(personal.PATH):
        return await personal.answer(request)
    if path == openid.VOUCHER_PATH:
        return openid.take_voucher(request, here)
    if "key" in request.query_params:
        return keys.take_key(request, here)
    return None


def _refusal(request: HTTPConnection, here: Site) -> str:
    sign_in = here.sign_in
    if sign_in.header:
        ends = request.scope.get("client"), request.scope.get("server")
        forwarded = ",".join(request.headers.getlist("x-forwarded-for"))
        if not (sign_in.is_proxy(*ends, forwarded) and sign_in.name_in(request.headers.items())):
            return _NOT_FROM_PROXY
    # Left to Streamlit, an unknown origin makes it ask an outside service for its address.
    if not here.allows_origin(dict(request.headers)):
        return "Unknown origin."
    return ""


def _is_local(request: HTTPConnection, here: Site) -> bool:
    return here.is_local(dict(request.headers), request.client and request.client.host)


async def _is_from_analyst(request: HTTPConnection, here: Site) -> bool:
    if keys.has_key(request.cookies, here):
        return True
    if here.sign_in.header:
        return here.sign_in.lists(here.sign_in.name_in(request.headers.items()))
    if here.sign_in.providers:
        return openid.is_vouched_for(request.cookies, here)
    browser = request.cookies.get(keys.VISITOR_COOKIE)
    if not (browser and _is_local(request, here)):
        return False
    return await run_in_threadpool(keys.first_use.admits, browser)


def _with_path(scope: Scope, path: str) -> Scope:
    return {**scope, "path": path, "raw_path": quote(path).encode()}


def _within_base(scope: Scope, here: Site) -> Scope:
    """One kind of proxy passes the public URL's path on, and another strips it. Both are served."""
    path, public, base = scope["path"], unquote(urlsplit(here.public_url or "").path), base_path()
    kept = next((p for p in (public, base) if p and f"{path}/".startswith(f"{p}/")), "")
    return scope if kept == base else _with_path(scope, base + path.removeprefix(kept) or "/")


def _amending(request: HTTPConnection, path: str, here: Site, send: Send) -> Send:
    """With a page, a new browser gets its secret, and the server's first browser gets the key."""
    if "text/html" not in request.headers.get("accept", ""):
        return send
    carrier, browser = Response(), request.cookies.get(keys.VISITOR_COOKIE)
    if browser is None:
        cookies.give(carrier, request, keys.VISITOR_COOKIE, secrets.token_urlsafe(24))
    elif keys.first_use.is_first(browser) and _is_local(request, here):
        keys.give_key(carrier, request, here)
    if here.sign_in.providers:
        openid.amend(carrier, request, path, here)
    added = [header for header in carrier.raw_headers if header[0] in (b"set-cookie", b"location")]

    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            own = message["headers"]
            if "location" in carrier.headers:
                own = [header for header in own if header[0] != b"location"]
            message["headers"] = [*own, *added]
        await send(message)

    return sending
