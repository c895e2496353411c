import os
from dataclasses import replace

import pytest

import metrics_core as mc
from metrics_core.store.access import Site, analyst_key, checked_public_url, checked_user_header

LOCAL = Site("127.0.0.1", 8501, None, "the key")
DIRECT = {"host": "localhost:8501", "origin": "http://localhost:8501"}


def test_on_loopback_no_key_is_needed():
    assert LOCAL.admits_analyst(DIRECT, "127.0.0.1", None)
    assert replace(LOCAL, address="::1").admits_analyst({"host": "[::1]:8501"}, "::1", None)


@pytest.mark.parametrize(
    ("site", "headers", "client"),
    [
        (replace(LOCAL, address="0.0.0.0"), DIRECT, "127.0.0.1"),
        (replace(LOCAL, address=None), DIRECT, "127.0.0.1"),
        (replace(LOCAL, public_url="https://desk.example"), DIRECT, "127.0.0.1"),
        (LOCAL, DIRECT, "192.0.2.1"),
        (LOCAL, {"host": "desk.example:8501"}, "127.0.0.1"),
        (LOCAL, {"host": "localhost:8443"}, "127.0.0.1"),
        (LOCAL, {"host": "localhost:x"}, "127.0.0.1"),
        (LOCAL, {**DIRECT, "origin": "http://localhost:3000"}, "127.0.0.1"),
        *(
            (LOCAL, {**DIRECT, name: "x"}, "127.0.0.1")
            for name in ("forwarded", "x-forwarded-for", "x-real-ip", "via")
        ),
    ],
)
def test_anything_else_needs_the_key(site, headers, client):
    assert [
        site.admits_analyst(headers, client, key) for key in (None, "", "the kéy", "the key")
    ] == [False, False, False, True]


def test_the_key_outlives_a_restart_and_is_private(home):
    key = analyst_key(home)
    analyst_key.cache_clear()
    assert analyst_key(home) == key != analyst_key(home / "other")
    assert os.name == "nt" or (home / "analyst.key").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "url", ["desk.example", "ftp://desk.example", "http://x:port", "http://x/?a=1"]
)
def test_a_public_url_must_be_a_web_address(url):
    with pytest.raises(mc.InputError, match="plain web address"):
        checked_public_url(url)


def test_a_sign_in_header_must_come_once_and_only_on_loopback(cli):
    site = replace(LOCAL, user_header="x-user")
    given = [[], [("X-User", " ")], [("X-User", "a"), ("x-user", "b")], [("X-User", "ana")]]
    assert [site.user(headers) for headers in given] == ["", "", "", "ana"]
    assert not site.admits_analyst(DIRECT, "127.0.0.1", None)
    with pytest.raises(mc.InputError, match="listens on loopback"):
        checked_user_header("X-User", "0.0.0.0")
    assert cli("serve", "--user-header", "X User").status == 2
