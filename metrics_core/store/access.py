"""Who counts as the analyst. The rules live here, apart from any web framework."""

import hmac
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from threading import Lock
from urllib.parse import urlsplit

from metrics_core.errors import InputError
from metrics_core.store.signing_in import SignIn, is_loopback

# Holds a stand-in for the key that lasts as long as one server, for a link in a notebook.
PASS_VARIABLE = "THRESHOLD_DESK_PASS"
_PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "x-original-", "via", "cf-")


def is_same_secret(offered: str | None, secret: str) -> bool:
    return hmac.compare_digest((offered or "").encode(errors="replace"), secret.encode())


def checked_public_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or parts.query or parts.fragment or parts.username:
        raise InputError(
            f"The public URL '{url}' is not a plain web address. Write it like "
            "https://desk.example.com or http://desk.example.com:8501."
        )
    return url.rstrip("/")


@dataclass(frozen=True)
class Site:
    """How the server was started."""

    address: str | None
    port: int
    public_url: str | None
    key: str
    sign_in: SignIn = field(default_factory=SignIn)

    @property
    def is_private(self) -> bool:
        is_for_a_team = self.public_url or self.sign_in.is_required or self.sign_in.analysts
        return is_loopback(self.address) and not is_for_a_team

    def is_key(self, offered: str | None) -> bool:
        return is_same_secret(offered, self.key)

    def is_local(self, headers: Mapping[str, str], client: str | None) -> bool:
        """Whether nothing in a request hints at another machine. `headers` has lower-case names.

        Another user of this machine, or a tunnel, can pass this test. It therefore admits a
        browser only while there is nothing to disclose: see `FirstUse`.
        """
        try:
            host = urlsplit("//" + headers.get("host", ""))
            addressed_here = is_loopback(host.hostname) and (host.port or 80) == self.port
        except ValueError:
            return False
        return (
            self.is_private
            and addressed_here
            and is_loopback(client)
            and self.allows_origin(headers)
            and not any(name.startswith(_PROXY_HEADERS) for name in headers)
        )

    def allows_origin(self, headers: Mapping[str, str]) -> bool:
        """Only our own pages may open a connection, not another site in the same browser."""
        if "origin" not in headers:
            return True
        ours = (headers.get("host"), urlsplit(self.public_url or "").netloc or None)
        return headers["origin"].partition("://")[2] in ours


class FirstUse:
    """While a server holds nothing, a local browser needs no key.

    The first browser to save something, or to open the file that the server was given, ends that
    and is given the key. A browser is known by the secret in its cookie.
    """

    def __init__(self, store_is_empty: Callable[[], bool]) -> None:
        self._store_is_empty = store_is_empty
        self._first: str | None = None
        self._lock = Lock()

    def is_first(self, browser: str | None) -> bool:
        return bool(self._first) and is_same_secret(browser, self._first or "")

    def admits(self, browser: str | None) -> bool:
        if self._first is not None:
            return self.is_first(browser)
        try:
            return self._store_is_empty()
        except InputError:  # a store that cannot be read may hold projects
            return False

    def claim(self, browser: str) -> bool:
        """Whether this browser is the first."""
        with self._lock:
            if self.admits(browser):
                self._first = browser
            return self.is_first(browser)

    def end(self) -> None:
        """Someone who has the key was the first."""
        with self._lock:
            if self._first is None:
                self._first = ""
