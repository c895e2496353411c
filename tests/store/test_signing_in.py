"""Whose name is believed, and who is an analyst."""

import asyncio

import pytest
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

import metrics_core as mc
from metrics_core.store.access import Site
from metrics_core.store.signing_in import SignIn, names_in_claims, vouched_name, voucher_for

PROXY, STRANGER, OUTWARD, LOOPBACK = (
    "10.0.0.5",
    "192.0.2.9",
    ("10.0.0.2", 8501),
    ("127.0.0.1", 8501),
)


@pytest.fixture
def configured(monkeypatch):
    def start(address="127.0.0.1", **settings):
        for name, value in settings.items():
            monkeypatch.setenv(f"THRESHOLD_DESK_{name.upper()}", value)
        return SignIn.from_environment(address)

    return start


def test_a_header_must_come_once(configured):
    sign_in = configured(user_header="X-User")
    given = [[], [("X-User", " ")], [("X-User", "a"), ("x-user", "b")], [("X-User", "ana")]]
    assert [sign_in.name_in(headers) for headers in given] == ["", "", "", "ana"]
    assert not Site("127.0.0.1", 8501, None, "key", sign_in).is_private


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"user_header": "X User"}, "not the name of a header"),
        ({"user_header": "X-User", "address": "0.0.0.0"}, "listens on loopback"),
        ({"user_header": "X-User", "trusted_proxy": "proxy.example"}, "is not one"),
        ({"user_header": "X-User", "trusted_proxy": "0.0.0.0/0"}, "anyone could claim"),
        ({"trusted_proxy": PROXY}, "which header"),
    ],
)
def test_settings_that_would_not_verify_anything_are_refused(configured, cli, settings, cause):
    with pytest.raises(mc.InputError, match=cause):
        configured(**settings)
    assert cause in cli("serve", "--address", settings.get("address", "127.0.0.1")).err


def test_with_no_proxy_named_the_connection_must_arrive_on_loopback(configured):
    """Under `uvicorn --host 0.0.0.0`, Streamlit's own setting still says 127.0.0.1."""
    sign_in = configured(user_header="X-User")
    assert sign_in.is_proxy((STRANGER, 0), LOOPBACK, STRANGER)  # nginx here, for a visitor there
    assert not sign_in.is_proxy(("127.0.0.1", 0), OUTWARD, "127.0.0.1")


def as_uvicorn_gives(client, forwarded, trusted):
    scope = {
        "type": "http",
        "client": client,
        "headers": [(b"x-forwarded-for", forwarded.encode())],
    }

    async def app(*_):
        pass

    asyncio.run(ProxyHeadersMiddleware(app, trusted)(scope, None, None))
    return scope["client"], OUTWARD, forwarded


@pytest.mark.parametrize("trusted", ["", "*"])
@pytest.mark.parametrize("claim", [PROXY, f"{PROXY}:80", f"{PROXY}:080", f"[::ffff:{PROXY}]:80"])
def test_a_forwarding_header_cannot_pass_for_the_proxy(configured, claim, trusted):
    sign_in = configured("0.0.0.0", user_header="X-User", trusted_proxy="10.0.0.4/30, ::1")
    assert not sign_in.is_proxy(*as_uvicorn_gives((STRANGER, 5000), claim, trusted))
    assert sign_in.is_proxy(*as_uvicorn_gives((PROXY, 5000), STRANGER, ""))


def test_the_list_of_analysts(configured):
    sign_in = configured(analysts=" Kay@Example.com, zoë ,")
    names = ["kay@example.COM", "Zoë", "\N{KELVIN SIGN}ay@example.com", "kay", ""]
    assert list(map(sign_in.lists, names)) == [True, True, False, False, False]


@pytest.mark.parametrize(
    ("claims", "names"),
    [
        ({"email": "a@x", "email_verified": True, "preferred_username": "a"}, ["a@x", "a", "7"]),
        ({"preferred_username": "a@x"}, ["a@x", "7"]),
        ({"email": "a@x", "email_verified": "false", "preferred_username": "a@x"}, ["7"]),
        ({"email": "b@x", "preferred_username": "a@x", "name": "a@x"}, ["b@x", "7"]),
    ],
)
def test_only_what_a_provider_vouches_for_is_a_name(claims, names):
    assert names_in_claims({"sub": 7, **claims}) == names


def test_a_voucher_is_for_one_name_one_store_and_a_month():
    voucher, day = voucher_for("zoë@x", "key", 0), 24 * 3600
    assert vouched_name(voucher, "key", 29 * day) == "zoë@x"
    edited = voucher_for("boss", "key", 0).split(".")[0] + "." + voucher.partition(".")[2]
    for given in ((voucher, "key", 31 * day), (voucher, "other", 0), (edited, "key", 0)):
        assert vouched_name(*given) == ""
    assert [vouched_name(junk, "key", 0) for junk in ("", "a.b.c", "é")] == [""] * 3
