"""Personal links, with which a stakeholder carries on in another browser.

The secret follows a #, which browsers send to no server and so to no log. A small page takes it out
of the address bar, exchanges it for a cookie, and goes on to the link that everyone shares.
"""

import hashlib
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, Response

from metrics_core.errors import InputError
from metrics_core.store import Store, Visit
from pages.ui.server import cookies

PATH = "/personal"
_PAGE = Path(__file__).with_name("personal.html")
_INCOMPLETE = "This personal link is incomplete or wrong. Copy the whole of it again."


def cookie_name(link: str) -> str:
    digest = hashlib.sha256(link.encode(errors="replace")).hexdigest()
    return f"threshold_desk_personal_{digest[:16]}"


def address(base_url: str, link: str, key: str) -> str:
    return f"{base_url}{PATH}#{link}.{key}"


def way_out(link: str) -> str:
    """The relative address at which a browser forgets the personal link that it opened."""
    return address(".", link, "forget")


async def answer(request: HTTPConnection) -> Response:
    if request.scope["method"] != "POST":
        return HTMLResponse(_PAGE.read_text("utf-8"))
    link, _, key = request.headers.get("personal-link", "").partition(".")
    response = PlainTextResponse(link)
    if key == "forget":
        response.delete_cookie(cookie_name(link))
        return response
    try:
        known = bool(key) and await run_in_threadpool(Visit(Store(), link, "").carry_on, key)
        if not known:
            raise InputError(_INCOMPLETE)
    except InputError as error:
        return PlainTextResponse(str(error), 403)
    cookies.give(response, request, cookie_name(link), key)
    return response
