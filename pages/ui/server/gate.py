"""Who is at this tab: an analyst, a stakeholder, or someone who has yet to sign in."""

import secrets
import socket
from urllib.parse import urlsplit

import streamlit as st

from metrics_core.errors import InputError
from metrics_core.store import Store, Visit
from metrics_core.store.access import Site
from metrics_core.store.signing_in import is_loopback, names_in_claims
from pages.ui import internals
from pages.ui.server import keys, openid, personal
from pages.ui.server.site import PAGES, own_url, site


def _names(here: Site) -> list[str]:
    """What the person who has signed in is known by. The first is the one to show."""
    if here.sign_in.header:
        name = here.sign_in.name_in(st.context.headers.items())
        return [name] if name else []
    if here.sign_in.providers and st.user.get("is_logged_in"):
        return names_in_claims(st.user.to_dict())
    return []


def must_sign_in() -> bool:
    here = site()
    return here.sign_in.is_required and not _names(here)


def user() -> str:
    """The verified name, or "" where nobody signs in."""
    if must_sign_in():
        raise InputError("You are not signed in. Reload the page.")
    return next(iter(_names(site())), "")


def _listed_name(here: Site) -> str:
    return next(filter(here.sign_in.lists, _names(here)), "")


def awaits_voucher() -> bool:
    """Whether this is an analyst whose browser cannot yet upload or download. See openid.py."""
    here = site()
    if here.sign_in.header or not _listed_name(here):
        return False
    return not openid.is_vouched_for(st.context.cookies, here)


def send_voucher() -> None:
    openid.send_voucher(_listed_name(site()), site())


def _has_key(here: Site) -> bool:
    if not st.context.headers:  # the visitor has gone, or this is AppTest, which has no server
        return here.is_private and internals.is_app_test()
    return keys.has_key(st.context.cookies, here)


def _is_local(here: Site) -> bool:
    headers = {name.lower(): value for name, value in st.context.headers.items()}
    return here.is_local(headers, st.context.ip_address or "127.0.0.1")  # None means loopback


def is_analyst() -> bool:
    here = site()
    if _has_key(here) or _listed_name(here):
        return True
    return _is_local(here) and keys.first_use.admits(_visitor_secret())


def claim() -> None:
    """Call this before the server comes to hold anything, which from then on needs the key."""
    here = site()
    if _has_key(here) or _listed_name(here):
        keys.first_use.end()
    elif not (_is_local(here) and keys.first_use.claim(_visitor_secret())):
        raise InputError("Another browser has just saved something here, so this needs the key.")


def collect_key() -> None:
    """A websocket cannot set a cookie, so the first browser fetches a page to be given the key."""
    if not _has_key(site()) and keys.first_use.is_first(_visitor_secret()):
        fetch = 'fetch(location.pathname, {headers: {Accept: "text/html"}, cache: "no-store"})'
        st.html(f"<script>{fetch}.catch(() => null)</script>", unsafe_allow_javascript=True)


def cookies_are_blocked() -> bool:
    """Every page sets one, and a browser sends none from inside another site's frame."""
    return bool(st.context.headers) and keys.VISITOR_COOKIE not in st.context.cookies


def _visitor_secret() -> str:
    """What makes a proposal this browser's own. With cookies blocked, it lasts for this visit."""
    cookie = st.context.cookies.get(keys.VISITOR_COOKIE)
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
    folder = parent if last in PAGES else used.path.rstrip("/")  # a proxy's prefix, if any
    if used.hostname and (not is_loopback(used.hostname) or folder != urlsplit(own).path):
        return f"{used.scheme}://{used.netloc}{folder}"
    if is_loopback(here.address):
        return own
    return own.replace("localhost", socket.gethostname())
