"""The cookies that show a browser to be an analyst's, and how a browser comes by them."""

import hashlib
import os
import secrets
from collections.abc import Mapping
from urllib.parse import quote, urlencode, urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response

from metrics_core.store import Store
from metrics_core.store.access import PASS_VARIABLE, FirstUse, Site, is_same_secret
from pages.ui.server import cookies
from pages.ui.server.site import own_url

VISITOR_COOKIE = "threshold_desk_visitor"

first_use = FirstUse(lambda: Store().is_empty())
_tickets: set[str] = set()


def new_ticket() -> str:
    """A stand-in for the key that works once. Other users can read a browser's command line."""
    _tickets.add(ticket := secrets.token_urlsafe(24))
    return ticket


def cookie_name(here: Site, kind: str = "key") -> str:
    """Browsers share cookies between ports, so each store has cookies of its own."""
    return f"threshold_desk_{kind}_{hashlib.sha256(here.key.encode()).hexdigest()[:8]}"


def cookie_path(here: Site) -> str | None:
    """Other apps on this host have other paths, and must not be sent these cookies.

    With None, the browser takes the folder of the address that it used.
    """
    return urlsplit(here.public_url or own_url(here)).path or None


def has_key(given: Mapping[str, str], here: Site) -> bool:
    return here.is_key(given.get(cookie_name(here)))


def give_key(response: Response, request: HTTPConnection, here: Site) -> None:
    if path := cookie_path(here):
        response.delete_cookie(cookie_name(here))
    cookies.give(response, request, cookie_name(here), here.key, path)


def _earns_key(offered: str, here: Site) -> bool:
    if offered in _tickets:
        _tickets.remove(offered)
        return True
    stand_in = os.environ.get(PASS_VARIABLE)
    return here.is_key(offered) or bool(stand_in and is_same_secret(offered, stand_in))


def take_key(request: HTTPConnection, here: Site) -> Response:
    """Move the key from the address bar into a cookie."""
    rest = [(name, value) for name, value in request.query_params.multi_items() if name != "key"]
    # Relative, since only the browser knows the whole path for sure.
    path = "./" + quote(request.scope["path"].rpartition("/")[2])
    response = RedirectResponse(f"{path}?{urlencode(rest)}".removesuffix("?"), 303)
    if _earns_key(request.query_params["key"].strip(), here):
        give_key(response, request, here)
    return response
