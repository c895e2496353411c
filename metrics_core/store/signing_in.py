"""Verified names, from OpenID Connect or from a sign-in proxy, and which of them are analysts."""

import base64
import hmac
import ipaddress
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from metrics_core.errors import InputError
from metrics_core.notes import Remedy

Endpoint = tuple[str, int]  # a connection's address and port at one end
Network = ipaddress.IPv4Network | ipaddress.IPv6Network

_VOUCHER_SECONDS = 30 * 24 * 3600  # as long as Streamlit remembers a sign-in


def _ip(host: str | None) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        address = ipaddress.ip_address(host or "")
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_loopback(host: str | None) -> bool:
    address = _ip(host)
    return host == "localhost" if address is None else address.is_loopback


def _listed(variable: str) -> list[str]:
    return [entry.strip() for entry in os.environ.get(variable, "").split(",") if entry.strip()]


def _folded(name: str) -> str:
    """Only ASCII loses its case, since other letters can lower to it: the Kelvin sign to k."""
    return name.encode(errors="replace").lower().decode()


def _network(given: str) -> Network:
    try:
        network = ipaddress.ip_network(given, strict=False)
    except ValueError:
        raise InputError(
            f"The proxy's address '{given}' is not one. Write it like 10.0.0.5 or 10.0.0.0/24."
        ) from None
    if network.prefixlen == 0:
        raise InputError(f"With '{given}' as the proxy, anyone could claim any name. Narrow it.")
    return network


@dataclass(frozen=True)
class SignIn:
    """How people sign in, if they do. A proxy's header comes before any provider."""

    header: str = ""  # in lower case: where a sign-in proxy puts each visitor's name
    proxies: tuple[Network, ...] = ()  # where that proxy is, if not on this machine
    providers: tuple[str, ...] = ()  # of OpenID Connect
    analysts: frozenset[str] = frozenset()  # in lower case

    @classmethod
    def from_environment(cls, address: str | None, providers: tuple[str, ...] = ()) -> "SignIn":
        """`address` is where the server is meant to listen. `is_proxy` does not rely on it."""
        header = os.environ.get("THRESHOLD_DESK_USER_HEADER", "")
        proxies = tuple(map(_network, _listed("THRESHOLD_DESK_TRUSTED_PROXY")))
        if header and not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*", header):
            raise InputError(
                f"'{header}' is not the name of a header. Write it like X-Remote-User."
            )
        if header and not (proxies or is_loopback(address)):
            raise InputError(
                "Names from a sign-in proxy can be trusted only if nobody can go round the proxy. "
                "That is so if the server listens on loopback.",
                Remedy("Listen there", "address", "127.0.0.1"),
                Remedy("Or give the proxy's address", "trusted_proxy"),
            )
        if proxies and not header:
            text = "A proxy is trusted only for the names that it sends."
            raise InputError(text, Remedy("Say which header holds them", "user_header"))
        analysts = frozenset(_folded(name) for name in _listed("THRESHOLD_DESK_ANALYSTS"))
        return cls(header.lower(), proxies, () if header else providers, analysts)

    @property
    def is_required(self) -> bool:
        return bool(self.header or self.providers)

    def lists(self, name: str) -> bool:
        return _folded(name) in self.analysts

    def name_in(self, headers: Iterable[tuple[str, str]]) -> str:
        """The proxy's name for a visitor, or "". Of two, one would be the visitor's own."""
        given = [value for name, value in headers if name.lower() == self.header]
        if len(given) != 1:
            return ""
        # HTTP hands its bytes over as Latin-1, and proxies send UTF-8.
        return given[0].encode("latin-1", "replace").decode("utf-8", "backslashreplace").strip()

    def is_proxy(self, client: Endpoint | None, server: Endpoint | None, forwarded: str) -> bool:
        """Whether a connection is from the proxy. `forwarded` is its X-Forwarded-For."""
        if not self.proxies:  # only this machine can reach a loopback address
            return server is not None and is_loopback(server[0])
        if client is None:
            return False
        # uvicorn can be told to put that header in the client's place, and anyone can write it.
        host, port = client
        if not port or f"{host}:" in forwarded or f"{host}]" in forwarded:
            return False
        address = _ip(host)
        return address is not None and any(address in network for network in self.proxies)


def names_in_claims(claims: Mapping[str, Any]) -> list[str]:
    """Those that the provider vouches for. A display name is not one: people choose their own."""
    email, username = claims.get("email"), claims.get("preferred_username")
    is_verified = str(claims.get("email_verified", True)).lower() == "true"
    if email and "@" in str(username):  # it could be someone else's address
        username = None
    names = (email if is_verified else None, username, claims.get("sub"))
    return list(dict.fromkeys(str(name).strip() for name in names if name))


def _signature(text: str, key: str) -> str:
    return hmac.new(key.encode(), f"voucher {text}".encode(errors="replace"), "sha256").hexdigest()


def voucher_for(name: str, key: str, now: float) -> str:
    """Proof that `name` signed in, which any server with the same key can check."""
    encoded = base64.b16encode(name.encode(errors="replace")).decode()
    text = f"{encoded}.{int(now) + _VOUCHER_SECONDS}"
    return f"{text}.{_signature(text, key)}"


def vouched_name(voucher: str, key: str, now: float) -> str:
    """Empty if the voucher is forged or too old."""
    text, _, signature = voucher.rpartition(".")
    if not hmac.compare_digest(signature.encode(errors="replace"), _signature(text, key).encode()):
        return ""
    encoded, expiry = text.split(".")
    return base64.b16decode(encoded).decode() if now < int(expiry) else ""
